//! Rectangles that lie on pieces or around them, and belong to the sheet: test squares, squared paper and frames.

use std::collections::BTreeMap;

use imvar_drawing::MM_PER_INCH;
use kurbo::{Point, Rect};

use super::candidates::Candidate;
use super::index::{Index, spot};
use super::parallel::{ALLOWANCE_MM, is_allowance_of};
use super::recognise::{Rectangle, is_box, rectangle};
use super::scale::{CROWD, LITTLE, MOST, NEARLY_ALL, ON_LINE_MM, ROUNDING};
use super::{evidence, extract, take_out};
use crate::conventions::Conventions;
use crate::piece::{Piece, cutting};
use crate::rest::{Kind, Rest};
use crate::sheet::{Label, Purpose, Sheet, Stroke};

/// Takes the furniture out of the candidates, and what lies on a `stated` piece. Returns the strokes that it used.
pub(super) fn set_aside(
    candidates: &mut Vec<Candidate>,
    sheet: &mut Sheet,
    stated: &[Piece],
    clues: &Index<Point>,
    rest: &mut Rest,
) -> Vec<usize> {
    let Sheet { strokes, labels, groups, page, conventions } = sheet;
    let stated = Index::new(stated.iter().map(|piece| &piece.outline), |ring| ring.bounds);
    let rings = Index::new(candidates.iter().map(|it| &it.ring), |ring| ring.bounds);
    let places = Index::new(0..labels.len(), |label| spot(labels[label].at));
    let captions = |ring: &Stroke| places.within(ring.bounds.inflate(ALLOWANCE_MM, ALLOWANCE_MM));
    let is_in = |inner: &Stroke, ring: &Stroke| inner.size() < ring.size() && ring.edge().encloses(inner.centre);

    // Each kind comes with whether it is sure.
    let kind = |Candidate { ring, grade, .. }: &Candidate| {
        match evidence::told(ring, &[], groups, conventions) {
            Some(is_piece) => return (!is_piece).then_some((Kind::Shape, true)),
            None if stated.within(ring.bounds).any(|piece| is_in(piece, ring)) => return Some((Kind::Frame, false)),
            None => {}
        }
        let shape = rectangle(ring).filter(|_| ring.pen.said() != Some(Purpose::SeamLine))?;
        let others: Vec<_> = rings.within(ring.bounds).filter(|&it| !std::ptr::eq(it, ring)).take(CROWD).collect();
        let is_small = shape.length() <= Kind::LARGEST_TEST_SQUARE_MM;
        let says = |test: &dyn Fn(&str) -> bool| is_small && captions(ring).any(|label| test(&labels[label].text));
        let has_a_twin = others.iter().filter_map(|it| rectangle(it)).any(|it| are_metric_and_imperial(shape, it));
        if (has_a_twin && (is_small || grade.is_none())) || says(&|text| conventions.glossary.names_a_test_square(text))
        {
            Some((Kind::TestSquare, true))
        } else if says(&|text| gives_its_size(text, shape)) {
            Some((Kind::TestSquare, false))
        } else if ring.pen.is_tiled && others.iter().any(|it| ring.bounds.contains_rect(it.bounds)) {
            Some((Kind::Grid, groups[ring.pen.group].tags().any(Kind::names_a_grid)))
        } else {
            let is_a_frame = grade.is_none() && is_frame(ring, shape, &others, clues, *page, conventions);
            is_a_frame.then_some((Kind::Frame, false))
        }
    };
    let (mut used, mut is_gone) = (Vec::new(), Vec::new());
    for candidate @ Candidate { ring, sources, .. } in candidates.iter() {
        let kind = kind(candidate);
        is_gone.push(kind.is_some() || stated.within(ring.bounds).take(CROWD).any(|piece| is_in(ring, piece)));
        let Some((kind, is_sure)) = kind else { continue };
        rest.add_figure(kind, is_sure, sources.iter().map(|&source| strokes[source].clone()).collect());
        used.extend(sources);
        if !is_sure {
            let doubt = format!("{} \"{}\" is not taken as a piece", kind.noun(), evidence::handle(ring));
            rest.add_doubt(doubt, ring.centre);
        }
    }

    // A square may lie on a piece, and over what is written there.
    let mut taken = BTreeMap::new();
    for (is_sure, square) in rest.test_squares() {
        let is_own = |Label { text, at, .. }: &Label| {
            (square.bounds.contains(*at) || conventions.glossary.names_a_test_square(text))
                && !cutting::is_instruction(text)
        };
        captions(square).filter(|&it| is_own(&labels[it])).for_each(|it| _ = taken.entry(it).or_insert(is_sure));
    }
    let (taken, are_sure): (Vec<_>, Vec<_>) = taken.into_iter().unzip();
    take_out(labels, &taken).into_iter().zip(are_sure).for_each(|(label, is_sure)| rest.add_text(label, is_sure));
    extract(candidates, &is_gone);
    used
}

/// Four inches are 1.6% more than ten centimetres, at whatever scale the sheet is. No allowance is that narrow.
fn are_metric_and_imperial(a: Rectangle, b: Rectangle) -> bool {
    let differ_so = |x: f64, y: f64| ((x / y).max(y / x) - 4.0 * MM_PER_INCH / 100.0).abs() < ROUNDING / 4.0;
    let are_concentric = a.axis.midpoint().distance(b.axis.midpoint()) < ROUNDING * a.width;
    are_concentric && differ_so(a.length(), b.length()) && differ_so(a.width, b.width)
}

/// Whether a caption says nothing but the size of this square, loosely, since the square is there for sheets whose
/// scale is off. It may as well be a patch.
fn gives_its_size(caption: &str, shape: Rectangle) -> bool {
    let caption = caption.to_lowercase();
    let words = crate::words::split(&caption);
    let (numbers, words): (Vec<_>, Vec<_>) = words.iter().partition(|word| word.parse::<f64>().is_ok());
    let units = [("mm", 1.0), ("cm", 10.0), ("in", MM_PER_INCH)];
    let is_the_side = |(unit, mm): &(&str, f64)| {
        let mut sides = numbers.iter().filter_map(|it| it.parse::<f64>().ok()).map(|it| it * mm / shape.width);
        words.iter().any(|word| word == unit) && sides.any(|ratio| ratio.min(ratio.recip()) > NEARLY_ALL)
    };
    shape.length() <= (1.0 + ROUNDING) * shape.width
        && words.iter().all(|word| ["x", "by", "square", "mm", "cm", "in"].contains(&word.as_ref()))
        && units.iter().any(is_the_side)
}

/// A frame has no marks of its own. What it holds has them, or it has the size of the paper, or it is a length of cloth.
fn is_frame(
    ring: &Stroke,
    shape: Rectangle,
    others: &[&Stroke],
    clues: &Index<Point>,
    page: Option<Rect>,
    conventions: &Conventions,
) -> bool {
    let has_the_size = |[a, b]: &[f64; 2]| (shape.width - a).abs().max((shape.length() - b).abs()) < ON_LINE_MM;
    let is_paper = conventions.glossary.paper_mm.iter().any(has_the_size);
    let is_parallel = |inner: &&Stroke| {
        others.iter().all(|it| it.size() >= inner.size() || inner.bounds.contains(it.centre))
            && is_allowance_of(&ring.points, &inner.points)
    };
    let (parallel, held): (Vec<&Stroke>, Vec<_>) =
        others.iter().copied().filter(|it| is_paper || it.size() < ring.size()).partition(is_parallel);
    let covered = held.iter().map(|it| it.bounds.intersect(ring.bounds).area()).sum::<f64>() / ring.bounds.area();
    let clues = clues.within(ring.bounds).filter(|_| !held.is_empty());
    let (theirs, own): (Vec<Point>, Vec<_>) = clues.partition(|&clue| held.iter().any(|it| it.bounds.contains(clue)));
    // Inside the widest usual margins.
    let fills = |side: f64, of: f64| (side / of - 1.0).abs() <= LITTLE;
    let fills_page = page.map_or(held.len() > 1, |it| {
        fills(ring.bounds.width(), it.width()) && fills(ring.bounds.height(), it.height())
    });
    let has_pieces = covered >= LITTLE || held.iter().any(|it| is_paper || !is_box(it));
    let is_bare = parallel.is_empty() && own.len() <= theirs.len();
    (own.is_empty() && is_packed_with(ring, &held))
        || (theirs.len() > own.len() && (fills_page || (own.is_empty() && covered >= LITTLE)))
        || ((is_paper || fills_page) && is_bare && has_pieces && covered >= LITTLE * LITTLE)
}

/// Whether several shapes fill a rectangle from edge to edge, as the pieces in a marker do.
fn is_packed_with(ring: &Stroke, held: &[&Stroke]) -> bool {
    let share = |area: Rect| area.intersect(ring.bounds).area() / ring.bounds.area();
    let boxes = held.iter().map(|it| it.bounds).filter(|&area| share(area) <= MOST);
    boxes.clone().map(share).sum::<f64>() >= MOST
        && boxes.reduce(|all, area| all.union(area)).is_some_and(|all| share(all) >= NEARLY_ALL)
        && !held.iter().all(|it| is_box(it))
}
