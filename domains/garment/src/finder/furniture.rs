//! Rectangles that lie on pieces or around them, and belong to the sheet: test squares, squared paper and frames.

use imvar_drawing::MM_PER_INCH;
use imvar_geometry::Boxes;
use kurbo::{Point, Rect};

use super::candidates::Candidate;
use super::parallel::{ALLOWANCE_MM, is_allowance_of};
use super::places::Places;
use super::recognise::{Rectangle, rectangle};
use super::scale::{CROWD, LITTLE, NEARLY_ALL, ON_LINE_MM, ROUNDING};
use super::{evidence, extract};
use crate::conventions::Conventions;
use crate::piece::{Piece, cutting};
use crate::rest::{Kind, Rest};
use crate::sheet::{Label, Purpose, Sheet, Stroke};

/// Takes the furniture out of the candidates, and what lies on a `stated` piece. Returns the strokes that it used.
pub(super) fn set_aside(
    candidates: &mut Vec<Candidate>,
    sheet: &mut Sheet,
    stated: &[Piece],
    clues: &Places,
    rest: &mut Rest,
) -> Vec<usize> {
    let Sheet { strokes, labels, groups, page, conventions } = sheet;
    let rings: Vec<_> = candidates.iter().map(|it| &it.ring).chain(stated.iter().map(|it| &it.outline)).collect();
    let boxes = Boxes::new(rings.iter().map(|ring| ring.bounds));
    let places = Boxes::new(labels.iter().map(|label| Rect::from_points(label.at, label.at)));
    let captions = |ring: &Stroke| places.overlapping(ring.bounds.inflate(ALLOWANCE_MM, ALLOWANCE_MM));
    let near = |index: usize| boxes.overlapping(rings[index].bounds).filter(move |&other| other != index).take(CROWD);
    let is_in = |inner: &Stroke, ring: &Stroke| inner.size() < ring.size() && ring.edge().encloses(inner.centre);
    let stated_near = |index: usize| near(index).filter(|&other| other >= candidates.len()).map(|other| rings[other]);

    // Each kind comes with whether it is sure.
    let kind = |index: usize| {
        let ring = rings[index];
        match evidence::told(ring, &[], groups, conventions) {
            Some(is_piece) => return (!is_piece).then_some((Kind::Shape, true)),
            None if stated_near(index).any(|piece| is_in(piece, ring)) => return Some((Kind::Frame, false)),
            None => {}
        }
        let shape = rectangle(ring).filter(|_| ring.pen.said() != Some(Purpose::SeamLine))?;
        let others: Vec<_> = near(index).map(|other| rings[other]).collect();
        let says = |test: &dyn Fn(&str) -> bool| captions(ring).any(|label| test(&labels[label].text));
        let is_small = shape.length() <= Kind::LARGEST_TEST_SQUARE_MM;
        if others.iter().filter_map(|other| rectangle(other)).any(|other| are_metric_and_imperial(shape, other))
            || (is_small && says(&|text| conventions.glossary.names_a_test_square(text)))
        {
            Some((Kind::TestSquare, true))
        } else if is_small && says(&|text| gives_its_size(text, shape)) {
            Some((Kind::TestSquare, false))
        } else if ring.pen.is_tiled && others.iter().any(|it| ring.bounds.contains_rect(it.bounds)) {
            Some((Kind::Grid, groups[ring.pen.group].tags().any(Kind::names_a_grid)))
        } else {
            let could_be = candidates[index].grade.is_none();
            (could_be && is_frame(ring, shape, &others, clues, *page, conventions)).then_some((Kind::Frame, false))
        }
    };
    let (mut used, mut is_gone) = (Vec::new(), Vec::new());
    for (index, Candidate { ring, sources, .. }) in candidates.iter().enumerate() {
        let kind = kind(index);
        is_gone.push(kind.is_some() || stated_near(index).any(|piece| is_in(ring, piece)));
        if let Some((kind, is_sure)) = kind {
            rest.add_figure(kind, is_sure, sources.iter().map(|&source| strokes[source].clone()).collect());
            used.extend(sources);
            if !is_sure {
                rest.add_doubt(
                    format!("{} \"{}\" is not taken as a piece", kind.noun(), evidence::handle(ring)),
                    ring.centre,
                );
            }
        }
    }

    // A square may lie on a piece, and over what is written there.
    let mut taken = vec![None; labels.len()];
    for (is_sure, square) in rest.test_squares() {
        let is_own = |Label { text, at, .. }: &Label| {
            (square.bounds.contains(*at) || conventions.glossary.names_a_test_square(text))
                && !cutting::is_instruction(text)
        };
        captions(square).filter(|&it| is_own(&labels[it])).for_each(|it| _ = taken[it].get_or_insert(is_sure));
    }
    let flags: Vec<_> = taken.iter().map(Option::is_some).collect();
    extract(labels, &flags)
        .into_iter()
        .zip(taken.into_iter().flatten())
        .for_each(|(it, is_sure)| rest.add_text(it, is_sure));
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

/// A frame has no marks of its own. Either what it holds has them, or it has the size of the paper.
fn is_frame(
    ring: &Stroke,
    shape: Rectangle,
    others: &[&Stroke],
    clues: &Places,
    page: Option<Rect>,
    conventions: &Conventions,
) -> bool {
    let is_paper = conventions
        .glossary
        .paper_mm
        .iter()
        .any(|[width, length]| (shape.width - width).abs().max((shape.length() - length).abs()) < ON_LINE_MM);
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
    if theirs.len() > own.len() && (fills_page || (own.is_empty() && covered >= LITTLE)) {
        return true;
    }
    let has_pieces = covered >= LITTLE || held.iter().any(|it| is_paper || !super::recognise::is_box(it));
    (is_paper || fills_page)
        && parallel.is_empty()
        && own.len() <= theirs.len()
        && has_pieces
        && covered >= LITTLE * LITTLE
}
