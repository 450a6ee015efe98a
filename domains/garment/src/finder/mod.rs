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
mod index;
pub(crate) mod nest;
mod notches;
mod owners;
pub(crate) mod parallel;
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
use crate::sheet::{Label, Pen, Purpose, Sheet, Stroke};
use classify::Setting;
use index::{Index, spot};
use owners::{Owner, Owners};
use scale::Scale;
use shells::Shell;

/// Adds the pieces on a sheet to those that its format has `stated`, and gives each what lies on it.
pub(crate) fn find(mut sheet: Sheet, stated: Vec<Piece>, rest: &mut Rest) -> Result<Vec<Piece>, ReadError> {
    let (groups, conventions) = (sheet.groups, sheet.conventions);
    let titles = titles(&sheet.labels);
    let written = Index::new(titles.iter().copied(), spot);
    figures::set_pictures_aside(&mut sheet.strokes, rest);
    grids::set_aside(&mut sheet, &written, rest);
    let (layers, strokes) = (sheet.layers(), &mut sheet.strokes);
    let scale = Scale::of(strokes.iter().chain(stated.iter().map(|piece| &piece.outline)));
    figures::join_dashes(strokes, scale);
    // The dots of a symbol are no letters, and the letter O is no symbol.
    let mut symbols = symbols::take(strokes, scale, |ring| ring.pen.style != StrokeStyle::FillOnly);
    arrows::assemble(strokes, scale);
    arrows::set_dimensions_aside(strokes, &sheet.labels, rest);
    figures::set_lettering_aside(strokes, rest);
    symbols.extend(symbols::take(strokes, scale, |ring| ring.pen.style == StrokeStyle::FillOnly));

    let arrows = strokes.iter().filter(|it| it.pen.has_arrows);
    let clues = Index::new(arrows.clone().map(|it| it.centre).chain(titles), spot);
    // Where the words are outlines, only the grainlines say how many pieces there are.
    let grainlines = arrows.filter_map(recognise::straight).map(|line| line.midpoint());
    let titles = if sheet.labels.is_empty() { Index::new(grainlines, spot) } else { written };
    let (mut candidates, open) = candidates::find(strokes, &layers, &titles, scale);
    let nest = nest::find(&mut candidates, &open, &mut sheet, &layers, &mut symbols, scale, rest);
    let mut used = furniture::set_aside(&mut candidates, &mut sheet, &stated, &clues, rest);

    let mut owners: Vec<_> = stated.iter().map(|piece| Owner::new(piece, None)).collect();
    let (first, mut pieces) = (stated.len(), stated);
    for shell in shells::outermost(candidates, &clues, scale)? {
        let (grade, piece) = (shell.outer.grade, piece_of(shell, &sheet.strokes, &mut used));
        owners.push(Owner::new(&piece, grade));
        pieces.push(piece);
    }
    take_out(&mut sheet.strokes, &[used, nest.legend].concat());

    let owners = Owners::new(owners, groups);
    let has_notch_symbols = symbols::tell_eyelets(&mut symbols, &owners);
    // On a sheet that has a symbol for notches, a short stroke at the edge is something else, such as a bar tack.
    let scale = if has_notch_symbols { Scale { notch: 0.0, ..scale } } else { scale };
    for symbol in symbols {
        let own = owners.of_symbol(&symbol.strokes[0]);
        share(symbol, &own, |owner, it, _| pieces[owner].signs.push(it), |it| rest.add_sign(it));
    }
    let mut strokes_of = vec![Vec::new(); pieces.len()];
    for stroke in sheet.strokes {
        let own = owners.of_stroke(&stroke);
        let give =
            |owner: usize, it: Stroke, is_a_copy| strokes_of[owner].push(it.map_pen(|pen| Pen { is_a_copy, ..pen }));
        share(stroke, &own, give, |it| rest.add_lines([it]));
    }
    for (own, label) in owners.of_labels(&sheet.labels, &nest.layers, &pieces).iter().zip(sheet.labels) {
        share(label, own, |owner, it, _| pieces[owner].labels.push(it), |it| rest.add_text(it, false));
    }
    for (index, (piece, strokes)) in pieces.iter_mut().zip(strokes_of).enumerate() {
        let Owner { outline, grade, .. } = &owners.all[index];
        piece.id = owners.name_of(index, &conventions.glossary).map(str::to_owned);
        grade.iter().for_each(|it| piece.set_size(it.nest, &nest.names[it.size]));
        let setting = Setting { outline, scale, groups, owns_all: false };
        rest.add_lines(classify::classify(piece, strokes, &setting).into_iter().filter(|stray| !stray.pen.is_a_copy));
    }
    let found = pieces.split_off(first);
    pieces.extend(evidence::weigh(found, groups, conventions, rest));
    Ok(pieces)
}

/// Gives an item to its first owner, and a copy to each other one, with whether it is a copy.
fn share<T: Clone>(item: T, owners: &[usize], mut give: impl FnMut(usize, T, bool), unowned: impl FnOnce(T)) {
    let Some((&first, others)) = owners.split_first() else { return unowned(item) };
    others.iter().for_each(|&owner| give(owner, item.clone(), true));
    give(first, item, false);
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
        let is_off = |end: Point| !line.edge().is_within(end, imvar_drawing::TOUCHING_MM);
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

/// Takes out the items with some indices.
fn take_out<T>(items: &mut Vec<T>, indices: &[usize]) -> Vec<T> {
    let mut flags = vec![false; items.len()];
    indices.iter().for_each(|&index| flags[index] = true);
    extract(items, &flags)
}
