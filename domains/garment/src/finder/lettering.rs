//! Text that was turned into outlines. It cannot be read, and its letters are neither holes nor notches.

use imvar_drawing::Ink;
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
        |it: &Stroke| it.pen.ink == Ink::FillOnly && it.pen.said().is_none() && it.size() <= LETTERING_MM;
    // With nothing larger on the sheet, they are the pieces.
    if strokes.iter().all(is_small_fill) {
        return;
    }
    let fills = strokes.iter().enumerate().filter(|(_, it)| is_small_fill(it) && it.pen.tip.is_none());
    let rings: Vec<_> = fills.map(|(index, stroke)| Ring::new(index, stroke)).collect();

    let mut is_letter = vec![false; strokes.len()];
    for text in texts(&rings).into_iter().filter(|text| is_varied(text)) {
        let date = date(&text);
        let (date, others): (Vec<&Ring>, Vec<_>) = text.iter().partition(|ring| date.contains(&ring.stroke));
        for (kind, rings) in [(Kind::Date, date), (Kind::Lettering, others)] {
            rings.iter().for_each(|ring| is_letter[ring.stroke] = true);
            rest.add_figure(kind, kind == Kind::Date, rings.iter().map(|ring| strokes[ring.stroke].clone()).collect());
        }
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

    fn holds(&self, other: &Self) -> bool {
        other.radius < self.radius && self.centre.distance(other.centre) < self.radius - other.radius / 2.0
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

/// The strokes of a short row that has a year in it, which is known by its start: a 2, a 0 and the same 2.
fn date(text: &[&Ring]) -> Vec<usize> {
    /// Of "Wednesday 30 September 2026". A longer row says more than the date.
    const MOST_RINGS: usize = 40;
    /// Bounds the search. A longer text is an essay.
    const MOST_SEARCHED: usize = 1000;
    /// In radii of the zero: how far the middle of a comma or a dot is off the row, and less than the next row is.
    const HALF_ROW: f64 = 1.3;
    let zeros = text.iter().filter(|ring| text.len() <= MOST_SEARCHED && is_zero(ring, text));
    let Some((zero, along)) = zeros.into_iter().find_map(|zero| Some((zero, between_twos(zero, text)?))) else {
        return Vec::new();
    };
    let row = text.iter().filter(|ring| along.cross(ring.centre - zero.centre).abs() <= HALF_ROW * zero.radius);
    Some(row.map(|ring| ring.stroke).collect::<Vec<_>>()).filter(|row| row.len() <= MOST_RINGS).unwrap_or_default()
}

/// A smooth oval, slimmer than any letter O, with one hole in its middle.
fn is_zero(ring: &Ring, text: &[&Ring]) -> bool {
    /// Its width over its height.
    const SLIMNESS: std::ops::Range<f64> = 0.5..0.8;
    /// The square of the length over the area is 12.6 for a circle, and 14.9 for the slimmest such oval.
    const SMOOTH: f64 = 15.5;
    const OFF_CENTRE: f64 = 0.08;
    SLIMNESS.contains(&(ring.area / (std::f64::consts::PI * ring.radius.powi(2))))
        && ring.length.powi(2) <= SMOOTH * ring.area
        && text.iter().any(|hole| ring.holds(hole) && hole.centre.distance(ring.centre) <= OFF_CENTRE * ring.radius)
}

/// The direction of the row, if the two nearest neighbours of a zero are alike, as tall as it, and without holes.
fn between_twos(zero: &Ring, text: &[&Ring]) -> Option<kurbo::Vec2> {
    /// The corners of a 2 reach further than a zero does, by about this much.
    const RADIUS: std::ops::Range<f64> = 0.9..1.35;
    /// Digits are narrower than they are tall.
    const PITCH: f64 = 2.0;
    let is_beside = |it: &&&Ring| (zero.radius..PITCH * zero.radius).contains(&it.centre.distance(zero.centre));
    let is_two = |it: &&&Ring| RADIUS.contains(&(it.radius / zero.radius)) && !text.iter().any(|hole| it.holds(hole));
    match text.iter().filter(is_beside).filter(is_two).collect::<Vec<_>>()[..] {
        [a, b] if a.is_like(b) => Some((b.centre - a.centre).normalize()),
        _ => None,
    }
}
