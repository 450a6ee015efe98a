//! Draws a shape, and its markers.

use std::rc::Rc;

use imvar_engine::ReadError;
use kurbo::Point;
use roxmltree::Node;

use super::element::fault;
use super::style::{MARKERS, Paint, Property, Style};
use super::viewport::Frame;
use super::walk::{Context, Walk};
use super::{markers, shapes};
use crate::flatten::is_flat;
use crate::plotter::Subpath;
use crate::{Ink, Pen, Stroke, Tip, Unread};

/// The attribute by which a path names the seam that it traces.
const SEAM_ATTRIBUTE: &str = "data-seam";

impl<'a> Walk<'a> {
    pub(super) fn shape(&mut self, element: Node<'a, 'a>, context: &Context<'a>) -> Result<(), ReadError> {
        let Context { ref style, group, symbol, tip, .. } = *context;
        let (stroke, fill) = (style.stroke(&self.targets), style.fill(&self.targets));
        let seam = element.attribute(SEAM_ATTRIBUTE).map(str::to_owned);
        let (ink, paint) = match (stroke, fill) {
            // A seam's name is usually on a path that is not painted, since the outline is there already.
            (Paint::Nothing, _) if seam.is_some() => (Ink::Solid, Paint::Colour),
            (Paint::Nothing, fill) | (Paint::White, fill @ Paint::Colour) => (Ink::FillOnly, fill),
            (stroke, _) => (style.ink(), stroke),
        };
        let has_markers = style.is_visible()
            && !["rect", "circle", "ellipse"].contains(&element.tag_name().name())
            && MARKERS.iter().any(|&marker| style.some(marker).is_some());
        if paint == Paint::Nothing && !has_markers {
            return Ok(());
        }

        let subpaths = self.subpaths(element, context)?;
        let is_filled = fill == Paint::Colour;
        let tiles = style.some(Property::Fill).and_then(|fill| self.targets.linked(fill));
        let tiles = tiles.filter(|it| is_filled && it.has_tag_name("pattern"));
        let colour = crate::digest(style.get(Property::Stroke));
        let pen = Pen { ink, colour, is_filled, is_tiled: tiles.is_some(), group, symbol, tip, seam, ..Pen::default() };
        let first = self.drawing.strokes.len();
        for subpath in subpaths.iter().filter(|it| paint != Paint::Nothing && (style.has_caps() || !it.ends.is_empty()))
        {
            self.stroke(element, subpath, &pen, context)?;
        }
        if paint == Paint::White {
            self.whites.strokes.extend(first..self.drawing.strokes.len());
        }
        if let Some(tiles) = tiles {
            self.tile(tiles, first, group);
        }
        if has_markers { self.markers(&subpaths, context) } else { Ok(()) }
    }

    pub(super) fn points(
        &mut self,
        shape: Node,
        subpath: &Subpath,
        frame: &Frame,
        closes: bool,
    ) -> Result<Vec<Point>, ReadError> {
        self.flattener.points(subpath, frame.to_sheet, closes).map_err(|problem| fault(shape, problem))
    }

    fn stroke(&mut self, shape: Node, subpath: &Subpath, pen: &Pen, context: &Context) -> Result<(), ReadError> {
        // A fill closes its shape, whether or not the path does.
        let is_fill = pen.ink == Ink::FillOnly;
        let points = self.points(shape, subpath, &context.frame, is_fill)?;
        if is_fill && is_flat(&points) {
            return Ok(());
        }
        let stroke = Stroke::new(points, subpath.ends.len(), pen.clone());
        if let Some(clip) = &context.clip {
            self.expansion.spend(shape, (stroke.points.len() * clip.cost()) as u64)?;
            self.drawing.strokes.extend(clip.cut(stroke));
        } else {
            self.drawing.strokes.push(stroke);
        }
        Ok(())
    }

    /// A pattern is not drawn. Where it is all that shows of the latest shapes, they are only its frames.
    fn tile(&mut self, pattern: Node, first: usize, group: usize) {
        let unread = Unread::new("pattern fill", self.targets.fingerprint(pattern), group);
        let frames = self.drawing.strokes.extract_if(first.., |stroke| stroke.pen.ink == Ink::FillOnly);
        let frames: Vec<_> = frames.map(|stroke| Unread { frame: stroke.points, ..unread.clone() }).collect();
        self.drawing.unread.extend(if frames.is_empty() { vec![unread] } else { frames });
    }

    fn markers(&mut self, subpaths: &[Subpath], host: &Context<'a>) -> Result<(), ReadError> {
        let width = host.style.get(Property::StrokeWidth).and_then(|width| width.parse().ok());
        let width = width.map_or(1.0, |width| host.frame.resolve(width, 0.0));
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
                width: markers::follows_width(marker).then(|| width * to_sheet.determinant().abs().sqrt()),
            });

            self.open_markers.push(marker.id());
            let drawn = self.children(marker, &Context { frame, symbol: Some(context.group), tip, ..context });
            self.open_markers.pop();
            drawn?;
        }
        Ok(())
    }

    fn subpaths(&mut self, element: Node, context: &Context) -> Result<Rc<[Subpath]>, ReadError> {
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
