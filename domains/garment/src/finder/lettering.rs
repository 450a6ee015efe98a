//! Text that was turned into outlines. It cannot be read, and its letters are neither holes nor notches.

use imvar_drawing::StrokeStyle;
use imvar_geometry::{clusters, length, signed_area};
use kurbo::{Point, Rect};

use crate::rest::{Kind, Rest};
use crate::sheet::Stroke;

/// No letter is larger.
pub(super) const LETTERING_MM: f64 = 40.3;
/// Two letters are in one text if their centres are within this many radii of the larger, as across a space.
const NEIGHBOURS: f64 = 3.2;

/// One ring of a letter, described in a way that does not depend on how the text is turned.
struct Ring {
    stroke: usize,
    centre: Point,
    radius: f64,
    length: f64,
    area: f64,
}

pub(super) fn set_aside(strokes: &mut Vec<Stroke>, rest: &mut Rest) {
    let is_small_fill =
        |it: &Stroke| it.pen.style == StrokeStyle::FillOnly && it.pen.said().is_none() && it.size() <= LETTERING_MM;
    // With nothing larger on the sheet, they are the pieces.
    if strokes.iter().all(is_small_fill) {
        return;
    }
    let fills = strokes.iter().enumerate().filter(|(_, it)| is_small_fill(it) && it.pen.tip.is_none());
    let rings: Vec<_> = fills.map(|(index, stroke)| Ring::new(index, stroke)).collect();

    let mut is_letter = vec![false; strokes.len()];
    for text in texts(&rings).into_iter().filter(|text| is_varied(text)) {
        text.iter().for_each(|ring| is_letter[ring.stroke] = true);
        rest.add_figure(Kind::Lettering, false, text.iter().map(|ring| strokes[ring.stroke].clone()).collect());
    }
    super::extract(strokes, &is_letter);
}

impl Ring {
    fn new(index: usize, stroke: &Stroke) -> Self {
        let (centre, radius) = (stroke.centre, stroke.size() / 2.0);
        Self { stroke: index, centre, radius, length: length(&stroke.points), area: signed_area(&stroke.points).abs() }
    }

    fn is_like(&self, other: &Self) -> bool {
        const ROUNDING: f64 = 0.01;
        (self.length - other.length).abs() <= ROUNDING * self.length
            && (self.area - other.area).abs() <= ROUNDING * self.area
    }

    fn surroundings(&self) -> Rect {
        Rect::from_center_size(self.centre, (2.0 * NEIGHBOURS * self.radius, 2.0 * NEIGHBOURS * self.radius))
    }
}

/// The sets of rings that follow each other closely.
fn texts(rings: &[Ring]) -> Vec<Vec<&Ring>> {
    let are_neighbours = |a: usize, b: usize| {
        rings[a].centre.distance(rings[b].centre) <= NEIGHBOURS * rings[a].radius.max(rings[b].radius)
    };
    let texts = clusters(&rings.iter().map(Ring::surroundings).collect::<Vec<_>>(), 0.0, are_neighbours);
    texts.iter().map(|text| text.iter().map(|&index| &rings[index]).collect()).collect()
}

/// A row of holes or of notches repeats one or two shapes.
fn is_varied(text: &[&Ring]) -> bool {
    let second = text.iter().find(|ring| !ring.is_like(text[0]));
    second.is_some_and(|second| text.iter().any(|ring| !ring.is_like(text[0]) && !ring.is_like(second)))
}
