//! A shape as points on the sheet. One that is part of a symbol is flattened once, and then only shifted.

use std::rc::Rc;

use imvar_engine::ReadError;
use imvar_geometry::bounds;
use kurbo::{Affine, Point, Rect, Vec2};
use roxmltree::Node;

use super::element::fault;
use super::viewport::Frame;
use super::walk::{Context, Walk};
use crate::Stroke;
use crate::area::Rings;
use crate::flatten::is_flat;
use crate::memo::{Input, Memo};
use crate::plotter::Subpath;

thread_local! {
    static SYMBOLS: Memo<Symbol> = Memo::default();
}

/// What a shape's style decides of its geometry.
#[derive(Clone, Copy)]
pub(super) struct Manner {
    pub(super) has_fill: bool,
    /// A fill closes its shape, whether or not the path does.
    pub(super) is_fill_only: bool,
    /// Whether a line of no length shows.
    pub(super) has_caps: bool,
}

pub(super) struct Figure {
    pub(super) lines: Vec<Stroke<()>>,
    /// What its fill covers, if it has one that covers anything.
    pub(super) rings: Option<Rings>,
}

/// A figure with its first point at the origin.
struct Symbol {
    figure: Figure,
    /// That point, in the shape's own units.
    start: Point,
    bounds: Rect,
    points: usize,
}

impl Walk<'_> {
    pub(super) fn figure(&mut self, shape: Node, manner: Manner, context: &Context) -> Result<Figure, ReadError> {
        let to_sheet = context.frame.to_sheet;
        if context.symbol.is_none() {
            let subpaths = self.subpaths(shape, context)?;
            return self.flatten(shape, &subpaths, manner, to_sheet);
        }
        let input = input(shape, manner, &context.frame);
        let (symbol, new_points) = if let Some(known) = SYMBOLS.with(|symbols| symbols.get(&input)) {
            let points = known.points;
            (known, points)
        } else {
            (self.new_symbol(shape, manner, context, input)?, 0)
        };
        let shift = (to_sheet * symbol.start).to_vec2();
        self.flattener.admit(new_points, symbol.bounds, shift).map_err(|problem| fault(shape, problem))?;
        let lines = symbol.figure.lines.iter().map(|line| line.clone().shifted(shift));
        Ok(Figure { lines: lines.collect(), rings: symbol.figure.rings.as_ref().map(|rings| rings.shifted(shift)) })
    }

    fn new_symbol(
        &mut self,
        shape: Node,
        manner: Manner,
        context: &Context,
        input: Input,
    ) -> Result<Rc<Symbol>, ReadError> {
        let subpaths = self.subpaths(shape, context)?;
        let start = subpaths.first().and_then(|subpath| subpath.elements[0].end_point()).unwrap_or_default();
        let to_origin = context.frame.to_sheet.with_translation(Vec2::ZERO).pre_translate(-start.to_vec2());
        let counted = self.flattener.count();
        let figure = self.flatten(shape, &subpaths, manner, to_origin)?;
        let points = self.flattener.count() - counted;
        let bounds = figure.lines.iter().fold(bounds([Point::ZERO]), |whole, line| whole.union(line.bounds));
        let bytes = 2 * points * size_of::<Point>() + size_of_val(&figure.lines[..]);
        Ok(SYMBOLS.with(|symbols| symbols.keep(input, Symbol { figure, start, bounds, points }, bytes)))
    }

    fn flatten(
        &mut self,
        shape: Node,
        subpaths: &[Subpath],
        Manner { has_fill, is_fill_only, has_caps }: Manner,
        to_sheet: Affine,
    ) -> Result<Figure, ReadError> {
        let (mut lines, mut rings) = (Vec::with_capacity(subpaths.len()), Vec::new());
        for subpath in subpaths.iter().filter(|subpath| has_caps || !subpath.ends.is_empty()) {
            let points = self.points(shape, subpath, to_sheet, is_fill_only)?;
            let has_an_inside = (has_fill || is_fill_only) && !is_flat(&points);
            if has_fill && has_an_inside {
                rings.push([&points, &points[..1]].concat());
            }
            if has_an_inside || !is_fill_only {
                lines.push(Stroke::new(points, subpath.ends.len(), ()));
            }
        }
        Ok(Figure { lines, rings: (!rings.is_empty()).then(|| rings.into()) })
    }
}

/// All that a figure depends on but its place.
fn input(shape: Node, Manner { has_fill, is_fill_only, has_caps }: Manner, frame: &Frame) -> Input {
    let (mut input, &Frame { to_sheet, viewport, dpi, font_size }) = (Input::default(), frame);
    [has_fill, is_fill_only, has_caps].into_iter().for_each(|flag| input.flag(flag));
    to_sheet.as_coeffs()[..4].iter().chain(&[dpi, font_size]).for_each(|&number| input.number(number));
    input.text(shape.tag_name().name());
    for attribute in shape.attributes().filter(|attribute| attribute.namespace().is_none()) {
        input.text(attribute.name());
        input.text(attribute.value());
        if attribute.value().trim_end().ends_with('%') {
            input.number(viewport.width);
            input.number(viewport.height);
        }
    }
    input
}

#[cfg(test)]
mod tests {
    use kurbo::Rect;

    use crate::{Drawing, Options, svg};

    fn read(side: u32, symbol: &str, uses: &str) -> Result<Drawing, imvar_engine::ReadError> {
        let page = format!(r#"width="{side}mm" height="{side}mm" viewBox="0 0 {side} {side}""#);
        let file = format!(r#"<svg {page}><defs><g id="s" stroke="black">{symbol}</g></defs>{uses}</svg>"#);
        svg::read(file.as_bytes(), &Options::default())
    }

    fn boxes(side: u32, symbol: &str, uses: &str) -> Vec<Rect> {
        read(side, symbol, uses).unwrap().strokes.iter().map(|stroke| stroke.bounds.round()).collect()
    }

    #[test]
    fn a_symbol_that_was_read_before_follows_its_own_file() {
        let (line, uses) = (r#"<line x1="1" x2="10%"/>"#, r##"<use href="#s" x="5"/><use href="#s" y="-7"/>"##);
        assert_eq!(boxes(100, line, uses), [Rect::new(6.0, 0.0, 15.0, 0.0), Rect::new(1.0, 7.0, 10.0, 7.0)]);
        assert_eq!(boxes(200, line, uses)[0], Rect::new(6.0, 0.0, 25.0, 0.0));
        assert_eq!(boxes(100, &line.replace("10", "30"), uses)[0], Rect::new(6.0, 0.0, 35.0, 0.0));
        assert_eq!(boxes(100, line, r##"<use href="#s" transform="scale(2)"/>"##), [Rect::new(2.0, 0.0, 20.0, 0.0)]);
    }

    #[test]
    fn it_is_where_a_symbol_is_placed_that_must_be_in_reach() {
        let far = r#"<path d="M2000000 0h10"/>"#;
        assert_eq!(boxes(100, far, r##"<use href="#s" x="-2000000"/>"##), [Rect::new(0.0, 0.0, 10.0, 0.0)]);
        assert!(read(100, far, r##"<use href="#s"/>"##).is_err());
    }
}
