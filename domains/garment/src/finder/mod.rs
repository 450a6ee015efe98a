//! Tells by geometry which lines of a drawing are pieces, and what every other line is for.
//!
//! Ids, classes, styles and labels are evidence, since exporters and optimisers lose them. Every stroke ends on a piece
//! or in the [`Rest`].
//!
//! | Module | Does |
//! |---|---|
//! | `figures`, `grids`, `symbols`, `arrows` | Make one thing of the strokes that draw one |
//! | `candidates`, with `chains`, `graph` and `sharing` | Find the closed lines |
//! | `nest` | Says which of them are sizes of one piece |
//! | `furniture`, `shells` | Take the outermost of each size, and the seam line in it |
//! | `owners`, `classify`, `notches` | Give each its marks and words |
//! | `evidence` | Says which of them are pieces |

mod arrows;
mod candidates;
pub(crate) mod chains;
mod classify;
mod evidence;
mod figures;
mod furniture;
mod graph;
mod grids;
pub(crate) mod nest;
mod notches;
mod owners;
pub(crate) mod parallel;
mod places;
pub(crate) mod recognise;
mod scale;
mod sharing;
mod shells;
mod symbols;

use imvar_api::Role;
use imvar_drawing::{Group, StrokeStyle};
use imvar_engine::ReadError;
use kurbo::Point;

use crate::piece::{Piece, Sign};
use crate::rest::Rest;
use crate::sheet::{Label, Purpose, Sheet, Stroke};
use classify::Setting;
use owners::Owners;
use places::Places;
use scale::Scale;
use shells::Shell;

/// Adds the pieces on a sheet to those that its format has `stated`, and gives each what lies on it.
pub(crate) fn find(mut sheet: Sheet, stated: Vec<Piece>, rest: &mut Rest) -> Result<Vec<Piece>, ReadError> {
    let (groups, conventions) = (sheet.groups, sheet.conventions);
    let mut titles = titles(&sheet.labels);
    grids::set_cells_aside(&mut sheet, &titles.iter().copied().collect(), rest);
    let (layers, strokes) = (sheet.layers(), &mut sheet.strokes);
    figures::set_pictures_aside(strokes, rest);
    grids::set_aside(strokes, groups, rest);
    let scale = Scale::of(strokes.iter().chain(stated.iter().map(|piece| &piece.outline)));
    figures::join_dashes(strokes, scale);
    // The dots of a symbol are no letters, and the letter O is no symbol.
    let mut symbols = symbols::take(strokes, scale, |ring| ring.pen.style != StrokeStyle::FillOnly);
    arrows::assemble(strokes, scale);
    arrows::set_dimensions_aside(strokes, &sheet.labels, rest);
    figures::set_lettering_aside(strokes, rest);
    symbols.extend(symbols::take(strokes, scale, |ring| ring.pen.style == StrokeStyle::FillOnly));

    let arrows = strokes.iter().filter(|it| it.pen.has_arrows);
    let clues: Places = arrows.clone().map(|it| it.centre).chain(titles.clone()).collect();
    // Where the words are outlines, only the grainlines say how many pieces there are.
    if sheet.labels.is_empty() {
        titles.extend(arrows.filter_map(recognise::straight).map(|line| line.midpoint()));
    }
    let (mut candidates, open) = candidates::find(strokes, &layers, &titles.into_iter().collect(), scale);
    let nest = nest::find(&mut candidates, &open, &mut sheet, &layers, &mut symbols, scale, rest);
    let mut used = furniture::set_aside(&mut candidates, &mut sheet, &stated, &clues, rest);
    let shells = shells::outermost(candidates, &clues, groups, scale)?;

    let first = stated.len();
    let grades = stated.iter().map(|_| None).chain(shells.iter().map(|shell| shell.outer.grade)).collect();
    let mut pieces = stated;
    pieces.extend(shells.into_iter().map(|shell| piece_of(shell, &sheet.strokes, &mut used)));
    let mut is_used = vec![false; sheet.strokes.len()];
    used.into_iter().chain(nest.legend.iter().copied()).for_each(|source| is_used[source] = true);
    extract(&mut sheet.strokes, &is_used);

    let owners = Owners::new(&pieces, grades, groups);
    let has_notch_symbols = symbols::tell_eyelets(&mut symbols, &owners);
    // On a sheet that has a symbol for notches, a short stroke at the edge is something else, such as a bar tack.
    let scale = if has_notch_symbols { Scale { notch: 0.0, ..scale } } else { scale };
    let strokes_of = owners.share_out(symbols, sheet.strokes, &mut pieces, rest);
    owners.share_out_labels(sheet.labels, &nest, &mut pieces, rest);
    for (index, (piece, strokes)) in pieces.iter_mut().zip(strokes_of).enumerate() {
        piece.id = owners.name_of(index, &conventions.glossary).map(str::to_owned);
        owners.grade_of(index).into_iter().for_each(|(number, size)| piece.set_size(number, &nest.names[size]));
        let setting = Setting { outline: owners.outline(index), scale, groups, owns_all: false };
        rest.add_lines(classify::classify(piece, strokes, &setting).into_iter().filter(|stray| !stray.pen.is_a_copy));
    }
    let found = pieces.split_off(first);
    pieces.extend(evidence::weigh(found, groups, conventions, rest));
    Ok(pieces)
}

/// The place of each block of cutting words.
fn titles(labels: &[Label]) -> Vec<Point> {
    let mut titles: Vec<_> = labels.iter().filter(|label| evidence::is_a_clue(&label.text)).collect();
    titles.dedup_by(|next, first| next.at.distance(first.at) <= parallel::ALLOWANCE_MM + 4.0 * first.up.length());
    titles.into_iter().map(|label| label.at).collect()
}

/// Notes the strokes that a shell is drawn with as `used`.
fn piece_of(Shell { outer, seam_line, .. }: Shell, strokes: &[Stroke], used: &mut Vec<usize>) -> Piece {
    let (outline, cut_line) = match seam_line {
        // An allowance that was laid to the wrong side of its seam line.
        Some(inner) if inner.ring.pen.hint == Some(Purpose::CutLine) && outer.ring.pen.hint != inner.ring.pen.hint => {
            (outer, Some(inner))
        }
        Some(inner) => (inner, Some(outer)),
        None => (outer, None),
    };
    let (mut overshooting, mut folds) = (Vec::new(), Vec::new());
    for line in cut_line.iter().chain([&outline]) {
        used.extend(&line.sources);
        folds.extend(line.fold.map(|fold| Sign::symbol(Role::FOLD, "", [fold.p0, fold.p1], Vec::new())));
        let parts = line.sources.iter().map(|&source| &strokes[source]).filter(|it| !it.is_ring());
        let edge = std::cell::LazyCell::new(|| line.ring.edge());
        let is_off = |end: Point| !edge.is_within(end, imvar_drawing::TOUCHING_MM);
        overshooting.extend(parts.filter(|it| is_off(it.start()) || is_off(it.end())).cloned());
    }
    let mut piece = Piece::new(outline.ring, cut_line.map(|it| it.ring).into_iter().collect());
    (piece.gap, piece.details) = (outline.gap, overshooting);
    piece.is_open = outline.closure == candidates::Closure::Open;
    piece.signs.extend(folds.pop());
    piece
}

/// Gives a piece whose outline is known the other strokes that the format says are its own, each in its role.
pub(crate) fn furnish(piece: &mut Piece, mut strokes: Vec<Stroke>, groups: &[Group]) {
    let (outline, scale) = (piece.outline.edge(), Scale::of([&piece.outline].into_iter()));
    arrows::assemble(&mut strokes, scale);
    let strays = classify::classify(piece, strokes, &Setting { outline: &outline, scale, groups, owns_all: true });
    piece.inner_lines.extend(strays);
}

/// Takes out the items whose flag is set.
pub(crate) fn extract<T>(items: &mut Vec<T>, flags: &[bool]) -> Vec<T> {
    let mut flags = flags.iter();
    items.extract_if(.., |_| flags.next() == Some(&true)).collect()
}
