//! Tells by geometry which lines of a drawing are pieces, and what every other line is for.
//!
//! A piece is an outermost ring. Ids, classes and labels are only hints, since exporters and optimisers lose them. Every
//! step either uses a stroke, hands it on, or gives it to the [`Rest`].
//!
//! People draw in round numbers, so the thresholds lie a little off them. On one, rounding would decide.

mod artwork;
pub(crate) mod chains;
mod classify;
mod directions;
mod furniture;
mod grids;
mod lettering;
pub(crate) mod mending;
mod notches;
mod owners;
pub(crate) mod parallel;
pub(crate) mod recognise;
mod rings;
mod shells;
mod symbols;

use imvar_api::Role;
use imvar_drawing::{Group, StrokeStyle};
use imvar_engine::ReadError;
use imvar_geometry::Segments;

use crate::piece::Piece;
use crate::rest::Rest;
use crate::sheet::{Label, Sheet, Stroke};
use classify::Setting;
use owners::Owners;

/// A notch or a fold line that is this near to an edge is on it.
const ON_EDGE_MM: f64 = 0.5;

/// Adds the pieces on a sheet to those that its format has `stated`, and gives each what lies on it.
pub(crate) fn find(sheet: Sheet, stated: Vec<Piece>, rest: &mut Rest) -> Result<Vec<Piece>, ReadError> {
    let Sheet { mut strokes, mut labels, groups, page } = sheet;
    artwork::set_aside(&mut strokes, rest);
    grids::set_aside(&mut strokes, groups, rest);
    directions::set_aside_dimensions(&mut strokes, &labels, rest);
    let sizes = Sizes::of(strokes.iter().chain(stated.iter().map(|piece| &piece.outline)));
    // The dots of a symbol are no letters, and the letter O is no symbol.
    let mut symbols = symbols::take(&mut strokes, sizes, |ring| ring.pen.style != StrokeStyle::FillOnly);
    lettering::set_aside(&mut strokes, rest);
    symbols.extend(symbols::take(&mut strokes, sizes, |ring| ring.pen.style == StrokeStyle::FillOnly));
    // On a sheet that has a symbol for notches, a short stroke at the edge is something else, such as a bar tack.
    let sizes = if symbols.iter().any(|it| it.role == Role::NOTCH) { Sizes { notch: 0.0, ..sizes } } else { sizes };

    let (mut rings, mut loose) = rings::candidates(strokes, sizes);
    rings::leave_to(&stated, &mut rings, &mut loose, rest);
    furniture::set_aside(&mut rings, &loose, &mut labels, page, groups, rest);
    if stated.is_empty() {
        rings::add_dashed(&mut rings, &mut loose, &labels, sizes);
    }
    let mut pieces = stated;
    pieces.extend(shells::outermost(rings, &mut loose, groups, sizes)?);

    let owners = Owners::new(&pieces, groups);
    for symbol in symbols {
        let own = owners.of_symbol(&symbol);
        if own.is_empty() {
            rest.add_sign(symbol);
        } else {
            own.into_iter().for_each(|owner| pieces[owner].signs.push(symbol.clone()));
        }
    }
    let mut strokes_of = vec![Vec::new(); pieces.len()];
    for stroke in loose.into_iter().flat_map(mending::undo) {
        match owners.of_stroke(&stroke)[..] {
            [] => rest.add_lines([stroke]),
            [ref others @ .., last] => {
                others.iter().for_each(|&owner| strokes_of[owner].push(stroke.clone()));
                strokes_of[last].push(stroke);
            }
        }
    }
    share_out(labels, &owners, &mut pieces, rest);
    for (index, (piece, strokes)) in pieces.iter_mut().zip(strokes_of).enumerate() {
        piece.id = owners.name_of(index).map(str::to_owned);
        let setting = Setting { outline: owners.outline(index), sizes, groups, owns_all: false };
        rest.add_lines(classify::classify(piece, strokes, &setting));
    }
    Ok(pieces)
}

/// Gives a piece whose outline is known the other strokes that the format says are its own, each in its role.
pub(crate) fn furnish(piece: &mut Piece, strokes: Vec<Stroke>, groups: &[Group]) {
    let outline = Segments::new(piece.outline.points.iter().copied());
    let setting = Setting { outline: &outline, sizes: Sizes::of([&piece.outline]), groups, owns_all: true };
    let strays = classify::classify(piece, strokes, &setting);
    piece.inner_lines.extend(strays);
}

/// Text beside a piece is its own if it has none on it, or if it says how to cut. Else it is the sheet's.
fn share_out(labels: Vec<Label>, owners: &Owners, pieces: &mut [Piece], rest: &mut Rest) {
    let nearest: Vec<_> = labels.iter().map(|label| owners.of_label(label)).collect();
    let mut is_written_on: Vec<_> = pieces.iter().map(|piece| !piece.labels.is_empty()).collect();
    nearest.iter().flatten().for_each(|&(owner, is_sure)| is_written_on[owner] |= is_sure);
    for (label, owner) in labels.into_iter().zip(nearest) {
        let is_instruction = || crate::piece::cutting::is_instruction(&label.text);
        match owner.filter(|&(owner, is_sure)| is_sure || !is_written_on[owner] || is_instruction()) {
            Some((owner, _)) => pieces[owner].labels.push(label),
            None => rest.add_text(label, false),
        }
    }
}

/// What counts as small. It follows the sheet where that is far from life size, so that a file at the wrong scale
/// still reads as the same pattern.
#[derive(Clone, Copy, Debug)]
struct Sizes {
    /// The least size of a piece.
    piece: f64,
    /// The greatest diameter of a notch symbol, a button or a drill hole.
    symbol: f64,
    /// The greatest size of a notch that is a plain stroke.
    notch: f64,
}

impl Sizes {
    fn of<'s>(strokes: impl IntoIterator<Item = &'s Stroke>) -> Self {
        // Each is its size in life, and the least and the most that this may be of the largest stroke.
        /// The smallest pieces, such as a buttonhole's welt, are a centimetre square.
        const PIECE: (f64, f64, f64) = (13.9, 0.0, 0.05);
        /// A shirt button.
        const SYMBOL: (f64, f64, f64) = (12.3, 0.03, 0.12);
        /// A slit across a wide allowance.
        const NOTCH: (f64, f64, f64) = (20.3, 0.015, 0.2);
        let largest = strokes.into_iter().map(Stroke::size).fold(0.0, f64::max);
        let [piece, symbol, notch] =
            [PIECE, SYMBOL, NOTCH].map(|(in_life, least, most)| in_life.clamp(least * largest, most * largest));
        Self { piece, symbol, notch }
    }

    /// The greatest size of a symbol with all its parts, or of an arrowhead.
    fn figure(self) -> f64 {
        2.0 * self.symbol
    }
}

/// Takes out the items whose flag is set.
pub(crate) fn extract<T>(items: &mut Vec<T>, flags: &[bool]) -> Vec<T> {
    let mut flags = flags.iter();
    items.extract_if(.., |_| flags.next() == Some(&true)).collect()
}
