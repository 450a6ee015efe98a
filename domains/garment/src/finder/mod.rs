//! Tells by geometry which lines of a drawing are pieces, and what every other line is for.
//!
//! A piece is an outermost solid ring. Ids, classes and labels are only hints, since exporters and optimisers lose them.

pub(crate) mod chains;
mod classify;
mod furniture;
mod owners;
pub(crate) mod parallel;
mod recognise;
mod rings;
mod symbols;

use imvar_engine::ReadError;
use kurbo::{Point, Rect};
use rstar::primitives::{GeomWithData, Rectangle};
use rstar::{AABB, RTree};

use crate::drawing::{Drawing, Stroke};
use crate::piece::Piece;
use owners::Owners;

pub(crate) fn find(drawing: Drawing) -> Result<Vec<Piece>, ReadError> {
    let Drawing { strokes, mut labels, groups, page, .. } = drawing;
    let sizes = Sizes::of(&strokes);
    let (symbols, strokes) = symbols::gather(strokes, sizes);
    // On a sheet that has a symbol for notches, a short stroke at the edge is something else, such as a bar tack.
    let sizes = if symbols.iter().any(symbols::Symbol::is_notch) { Sizes { notch: 0.0, ..sizes } } else { sizes };
    let (mut rings, mut loose) = rings::candidates(strokes, sizes);
    furniture::remove(&mut rings, &loose, &mut labels, page);
    let mut pieces = rings::outermost(rings, &mut loose, sizes)?;

    let owners = Owners::new(&pieces, &groups);
    let mut strokes_of = vec![Vec::new(); pieces.len()];
    for stroke in loose {
        let middle = stroke.start().midpoint(stroke.points[stroke.points.len() / 2]);
        if let Some(owner) =
            owners.of(stroke.pen.group, &[middle, stroke.start(), stroke.points[stroke.points.len() / 2]])
        {
            strokes_of[owner].push(stroke);
        }
    }
    for symbol in symbols {
        if let Some(owner) = owners.of(symbol.group, &[symbol.at]) {
            symbol.add_to(&mut pieces[owner]);
        }
    }
    for label in labels {
        if let Some(owner) = owners.of(label.group, &[label.at]) {
            pieces[owner].labels.push(label);
        }
    }
    for (index, (piece, strokes)) in pieces.iter_mut().zip(strokes_of).enumerate() {
        piece.id = owners.name_of(index).map(str::to_owned);
        classify::classify(piece, owners.outline(index), strokes, sizes);
    }
    Ok(pieces)
}

/// Gives a piece whose outline is known the other strokes that are on it, each in its role.
pub(crate) fn furnish(piece: &mut Piece, strokes: Vec<Stroke>) {
    let outline = imvar_geometry::Segments::new(piece.outline.points.iter().copied());
    let sizes = Sizes::of(std::slice::from_ref(&piece.outline));
    classify::classify(piece, &outline, strokes, sizes);
}

/// What counts as small. It follows the sheet where that is far from life size, so that a file at the wrong scale
/// still reads as the same pattern.
#[derive(Clone, Copy, Debug)]
struct Sizes {
    /// The least diagonal of a piece.
    piece: f64,
    /// The greatest diameter of a notch symbol, a button or a drill hole.
    symbol: f64,
    /// The greatest diagonal of a notch that is a plain stroke.
    notch: f64,
}

impl Sizes {
    fn of(strokes: &[Stroke]) -> Self {
        let largest = strokes.iter().map(Stroke::size).fold(0.0, f64::max);
        Self {
            piece: (0.05 * largest).min(14.0),
            symbol: 12.0_f64.clamp(0.03 * largest, 0.12 * largest),
            notch: 20.0_f64.clamp(0.015 * largest, 0.2 * largest),
        }
    }
}

/// Numbered boxes, to be found by place.
#[derive(Default)]
struct Boxes(RTree<GeomWithData<Rectangle<[f64; 2]>, usize>>);

impl Boxes {
    fn new(boxes: impl Iterator<Item = Rect>) -> Self {
        Self(RTree::bulk_load(boxes.enumerate().map(|(number, area)| Self::entry(number, area)).collect()))
    }

    fn insert(&mut self, number: usize, area: Rect) {
        self.0.insert(Self::entry(number, area));
    }

    fn overlapping(&self, area: Rect) -> impl Iterator<Item = usize> {
        self.0.locate_in_envelope_intersecting(Self::envelope(area)).map(|entry| entry.data)
    }

    fn near(&self, point: Point, reach: f64) -> impl Iterator<Item = usize> {
        self.overlapping(Rect::from_points(point, point).inflate(reach, reach))
    }

    fn entry(number: usize, area: Rect) -> GeomWithData<Rectangle<[f64; 2]>, usize> {
        GeomWithData::new(Self::envelope(area).into(), number)
    }

    fn envelope(area: Rect) -> AABB<[f64; 2]> {
        AABB::from_corners([area.x0, area.y0], [area.x1, area.y1])
    }
}
