//! Draws a shape, and its markers.

use std::rc::Rc;

use imvar_engine::ReadError;
use kurbo::{Affine, PathEl, Point};
use roxmltree::Node;

use super::element::fault;
use super::figure::{Figure, Manner};
use super::style::{MARKERS, Property, Style};
use super::walk::{Context, Walk};
use super::{markers, shapes};
use crate::paint::Paint;
use crate::plotter::Subpath;
use crate::visibility::Painting;
use crate::{Dashes, Pen, StrokeStyle, Tip, Unread};

/// The attribute by which a path names the seam that it traces.
const SEAM_ATTRIBUTE: &str = "data-seam";

impl<'a> Walk<'a> {
    pub(super) fn shape(&mut self, element: Node<'a, 'a>, context: &Context<'a>) -> Result<(), ReadError> {
        let style = &context.style;
        let paints = [style.stroke(&self.targets), style.fill(&self.targets)];
        let [line, fill] = paints.map(|paint| paint.map(|paint| paint.faded(context.opacity)));
        // A seam's name is usually on a path that is not painted, since the outline is there already.
        let is_read = line.or(fill).is_some() || element.has_attribute(SEAM_ATTRIBUTE);
        let has_markers = style.is_visible()
            && !["rect", "circle", "ellipse"].contains(&element.tag_name().name())
            && MARKERS.iter().any(|&marker| style.some(marker).is_some());
        if is_read {
            self.paint(element, [line, fill], context)?;
        }
        if has_markers {
            let subpaths = self.subpaths(element, context)?;
            self.markers(&subpaths, context)?;
        }
        Ok(())
    }

    fn paint(&mut self, shape: Node, [line, fill]: [Option<Paint>; 2], context: &Context) -> Result<(), ReadError> {
        let Context { ref style, ref frame, group, symbol, tip, .. } = *context;
        let seam = shape.attribute(SEAM_ATTRIBUTE).map(str::to_owned);
        let [is_lined, is_filled] = [line, fill].map(|paint| paint.is_some_and(Paint::shows_on_paper));
        let is_straight = |subpath: &Subpath| matches!(subpath.elements[..], [_, PathEl::LineTo(_)]);
        let is_fill_only = match line {
            None => seam.is_none(),
            Some(_) => is_filled && !is_lined && !self.subpaths(shape, context)?.iter().all(is_straight),
        };
        let manner = Manner { has_fill: fill.is_some(), is_fill_only, has_caps: style.has_caps() };
        let Figure { lines, rings } = self.figure(shape, manner, context)?;
        let fill_width_mm = rings.as_ref().filter(|_| is_fill_only).map(|rings| rings.mean_width_mm);
        let width_mm = fill_width_mm.unwrap_or_else(|| line_width(context) * frame.scale());
        let fill = fill.zip(rings).map(|(paint, rings)| {
            let order = self.canvas.next(context.clip.as_ref());
            self.canvas.fill(order, paint, rings, style.rule(Property::FillRule))
        });
        let order = self.canvas.next(context.clip.as_ref());
        let tiles = style.some(Property::Fill).and_then(|fill| self.targets.linked(fill));
        let tiles = tiles.filter(|tiles| is_filled && tiles.has_tag_name("pattern"));
        let pen = Pen {
            style: if is_fill_only {
                StrokeStyle::FillOnly
            } else {
                line.map_or(StrokeStyle::Solid, |_| style.stroke_style())
            },
            width_mm,
            dashes: Dashes::of(style.dash_lengths().iter().map(|length| length * frame.scale())),
            colour: crate::digest(style.get(Property::Stroke)),
            is_filled,
            is_tiled: tiles.is_some(),
            is_white: !is_lined && (!is_filled || fill.is_none()) && seam.is_none(),
            painting: Painting { order, line: line.filter(|_| !is_fill_only), fill, is_off: false },
            group,
            symbol,
            tip,
            seam,
            ..Pen::default()
        };

        let first = self.drawing.strokes.len();
        for line in lines {
            let stroke = line.map_pen(|()| pen.clone());
            self.canvas.cover_with(&stroke);
            if let Some(clip) = &context.clip {
                self.expansion.spend(shape, (stroke.points.len() * clip.cost()) as u64)?;
                self.drawing.strokes.extend(clip.cut(stroke));
            } else {
                self.drawing.strokes.push(stroke);
            }
        }
        tiles.into_iter().for_each(|tiles| self.tile(tiles, first, group));
        Ok(())
    }

    pub(super) fn points(
        &mut self,
        shape: Node,
        subpath: &Subpath,
        to_sheet: Affine,
        closes: bool,
    ) -> Result<Vec<Point>, ReadError> {
        self.flattener.points(subpath, to_sheet, closes).map_err(|problem| fault(shape, problem))
    }

    /// A pattern is not drawn. Where it is all that shows of the latest shapes, they are only its frames.
    fn tile(&mut self, pattern: Node, first: usize, group: usize) {
        let unread = Unread::new("pattern fill", self.targets.fingerprint(pattern), group);
        let frames = self.drawing.strokes.extract_if(first.., |stroke| stroke.pen.style == StrokeStyle::FillOnly);
        let frames: Vec<_> = frames.map(|stroke| Unread { frame: stroke.points, ..unread.clone() }).collect();
        self.drawing.unread.extend(if frames.is_empty() { vec![unread] } else { frames });
    }

    fn markers(&mut self, subpaths: &[Subpath], host: &Context<'a>) -> Result<(), ReadError> {
        let width = line_width(host);
        for vertex in markers::vertices(subpaths) {
            let marker = host.style.some(vertex.property).and_then(|link| self.targets.linked(link));
            // A marker on a line within itself is not drawn again.
            let is_open = |marker: &Node| self.open_markers.contains(&marker.id());
            let Some(marker) = marker.filter(|it| it.has_tag_name("marker") && !is_open(it)) else { continue };
            self.expansion.admit(marker, &self.targets)?;

            // It inherits from where it is defined.
            let mut style = Style::default();
            for ancestor in marker.ancestors().skip(1).filter(Node::is_element).collect::<Vec<_>>().into_iter().rev() {
                style = self.cascade.style(ancestor, &style)?;
            }
            let Some(mut context) = self.enter(marker, &Context { style: Rc::new(style), ..host.clone() })? else {
                continue;
            };
            let (viewport, room, frame) = markers::frames(marker, &vertex, host.frame, width)?;
            if frame.to_sheet.determinant() == 0.0 || room.is_zero_area() {
                continue;
            }
            context.confine(viewport, room);
            let to_sheet = host.frame.to_sheet;
            let tip = (vertex.property != Property::MarkerMid).then(|| Tip {
                line: host.group,
                is_start: vertex.property == Property::MarkerStart,
                at: to_sheet * vertex.at,
                width: markers::follows_width(marker).then(|| width * host.frame.scale()),
            });

            self.open_markers.push(marker.id());
            let drawn = self.children(marker, &Context { frame, symbol: Some(context.group), tip, ..context });
            self.open_markers.pop();
            drawn?;
        }
        Ok(())
    }

    pub(super) fn subpaths(&mut self, element: Node, context: &Context) -> Result<Rc<[Subpath]>, ReadError> {
        if let Some(subpaths) = self.reused_shapes.get(&element.id()) {
            return Ok(Rc::clone(subpaths));
        }
        let subpaths = Rc::from(shapes::subpaths(element, &context.frame)?);
        // A percentage depends on where the shape is placed.
        if context.symbol.is_some() && !element.attributes().any(|attribute| attribute.value().ends_with('%')) {
            self.reused_shapes.insert(element.id(), Rc::clone(&subpaths));
        }
        Ok(subpaths)
    }
}

/// In the element's own units.
fn line_width(context: &Context) -> f64 {
    let width = context.style.get(Property::StrokeWidth).and_then(|width| width.parse().ok());
    width.map_or(1.0, |width| context.frame.resolve(width, 0.0))
}
