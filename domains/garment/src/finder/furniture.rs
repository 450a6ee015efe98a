//! Rectangles that belong to the sheet and to no piece: test squares, grids and frames.

use imvar_drawing::{Group, MM_PER_INCH};
use imvar_geometry::{Boxes, Segments};
use kurbo::Rect;

use super::recognise::{Rectangle, rectangle};
use super::{extract, mending, parallel};
use crate::piece::cutting;
use crate::rest::{Kind, Rest};
use crate::sheet::{Label, Purpose, Stroke};

/// A caption may stand this far beside its box.
const CAPTION_MM: f64 = 15.0;

/// Takes test squares, with what is written on them, grids and frames out of the rings.
pub(super) fn set_aside(
    rings: &mut Vec<Stroke>,
    loose: &[Stroke],
    labels: &mut Vec<Label>,
    page: Option<Rect>,
    groups: &[Group],
    rest: &mut Rest,
) {
    let label_boxes = Boxes::new(labels.iter().map(|label| Rect::from_points(label.at, label.at)));
    let captions = |ring: &Stroke| label_boxes.overlapping(ring.bounds.inflate(CAPTION_MM, CAPTION_MM));
    // Two boxes that differ as inches and centimetres do say what they are as plainly as a caption.
    let named = take(rings, |ring, shape, others| {
        others.iter().filter_map(|other| rectangle(other)).any(|other| are_metric_and_imperial(shape, other))
            || captions(ring).any(|label| names_a_test_square(&labels[label].text, shape))
    });
    let guessed = take(rings, |ring, shape, _| captions(ring).any(|label| gives_its_size(&labels[label].text, shape)));

    for (squares, is_sure) in [(named, true), (guessed, false)] {
        squares.into_iter().for_each(|square| rest.add_figure(Kind::TestSquare, is_sure, mending::undo(square)));
    }

    let (mut is_caption, mut taken) = (vec![false; labels.len()], Vec::new());
    for (is_sure, square) in rest.test_squares() {
        let area = Segments::new(square.points.iter().copied());
        // A square may lie on a piece, and over what is written there.
        let is_own = |label: &Label| {
            let names_it = || rectangle(square).is_some_and(|shape| names_a_test_square(&label.text, shape));
            (area.encloses(label.at) || names_it()) && !cutting::is_instruction(&label.text)
        };
        for label in captions(square).filter(|&label| is_own(&labels[label])) {
            taken.extend((!std::mem::replace(&mut is_caption[label], true)).then(|| (labels[label].clone(), is_sure)));
        }
    }
    taken.into_iter().for_each(|(label, is_sure)| rest.add_text(label, is_sure));
    extract(labels, &is_caption);
    for grid in
        take(rings, |ring, _, others| ring.pen.is_tiled && others.iter().any(|it| ring.bounds.contains_rect(it.bounds)))
    {
        rest.add_figure(Kind::Grid, groups[grid.pen.group].tags().any(Kind::names_a_grid), vec![grid]);
    }
    for frame in take(rings, |ring, shape, others| is_frame(ring, shape, others, loose, page)) {
        rest.add_figure(Kind::Frame, false, mending::undo(frame));
    }
}

/// Takes out the rectangles for which a test holds, given the other rings that overlap them.
fn take(rings: &mut Vec<Stroke>, test: impl Fn(&Stroke, Rectangle, &[&Stroke]) -> bool) -> Vec<Stroke> {
    /// A test square may lie on both lines of each size of a nest. What is inside still more rings is left as a line.
    const MOST_AROUND: usize = 64;
    let boxes = Boxes::new(rings.iter().map(|ring| ring.bounds));
    let holds = |(index, ring): (usize, &Stroke)| {
        let is_buried = || boxes.near(ring.bounds.origin(), 0.0).nth(MOST_AROUND).is_some();
        rectangle(ring).filter(|_| ring.pen.said() != Some(Purpose::SeamLine) && !is_buried()).is_some_and(|shape| {
            let others = boxes.overlapping(ring.bounds).filter(|&other| other != index).map(|other| &rings[other]);
            test(ring, shape, &others.collect::<Vec<_>>())
        })
    };
    let verdicts: Vec<_> = rings.iter().enumerate().map(holds).collect();
    extract(rings, &verdicts)
}

/// Four inches are 1.6% more than ten centimetres, at whatever scale the sheet is. No allowance is that narrow.
fn are_metric_and_imperial(a: Rectangle, b: Rectangle) -> bool {
    const RATIO: f64 = 4.0 * MM_PER_INCH / 100.0;
    /// What coordinates in hundredths of a millimetre do to that, and to the centres as a share of the width.
    const ROUNDING: (f64, f64) = (0.002, 0.01);
    let differ_so = |x: f64, y: f64| ((x / y).max(y / x) - RATIO).abs() < ROUNDING.0;
    let are_concentric = a.axis.midpoint().distance(b.axis.midpoint()) < ROUNDING.1 * a.width;
    are_concentric && differ_so(a.length(), b.length()) && differ_so(a.width, b.width)
}

fn names_a_test_square(caption: &str, shape: Rectangle) -> bool {
    const NAMES: [&str; 14] = [
        "test square",
        "test box",
        "scale box",
        "scale check",
        "check scale",
        "should measure",
        "calibrat",
        "this square",
        "this box",
        "testquadrat",
        "kontrollquadrat",
        "carré test",
        "carré de contrôle",
        "cuadrado de prueba",
    ];
    // FreeSewing runs the words together where it has no translation.
    let caption = caption.to_lowercase().replace(' ', "");
    shape.length() <= Kind::LARGEST_TEST_SQUARE_MM && NAMES.iter().any(|name| caption.contains(&name.replace(' ', "")))
}

/// Whether a caption says nothing but the size of this square. It may as well be a patch.
fn gives_its_size(caption: &str, shape: Rectangle) -> bool {
    /// Loosely, since the box is there for sheets whose scale is off.
    const OFF_SCALE: f64 = 0.1;
    const OUT_OF_SQUARE: f64 = 1.01;
    if shape.length() > Kind::LARGEST_TEST_SQUARE_MM.min(OUT_OF_SQUARE * shape.width) {
        return false;
    }
    let caption = caption.to_lowercase();
    let mut words = caption.split(|it: char| !it.is_alphabetic()).filter(|word| !word.is_empty());
    let is_only_a_size = words.all(|word| ["x", "by", "mm", "cm", "in", "inch", "inches", "square"].contains(&word));
    let has_unit = ["mm", "cm", "in", "\""].iter().any(|unit| caption.contains(unit));
    let mut numbers =
        caption.split(|it: char| !it.is_ascii_digit() && it != '.').filter_map(|it| it.parse::<f64>().ok());
    let is_the_side =
        |number: f64| [1.0, 10.0, MM_PER_INCH].iter().any(|unit| (number * unit / shape.width - 1.0).abs() < OFF_SCALE);
    is_only_a_size && has_unit && numbers.any(is_the_side)
}

pub(super) fn is_paper(shape: Rectangle) -> bool {
    /// A4 to A0, Letter, Legal and Tabloid.
    const PAPER_MM: [(f64, f64); 8] = [
        (210., 297.),
        (297., 420.),
        (420., 594.),
        (594., 841.),
        (841., 1189.),
        (215.9, 279.4),
        (215.9, 355.6),
        (279.4, 431.8),
    ];
    const ROUNDING_MM: f64 = 0.5;
    PAPER_MM
        .iter()
        .any(|(width, length)| (shape.width - width).abs().max((shape.length() - length).abs()) < ROUNDING_MM)
}

fn is_frame(ring: &Stroke, shape: Rectangle, others: &[&Stroke], loose: &[Stroke], page: Option<Rect>) -> bool {
    /// Of the page's width and height, inside the widest usual margins.
    const FILLS: f64 = 0.85;
    /// Of its area: a sheet of paper with less on it is a piece with a mark; and pockets cover less of an apron.
    const COVERED: (f64, f64) = (0.03, 0.2);
    /// The diagonal of the largest pocket.
    const POCKET_MM: f64 = 400.0;
    /// Half a line's width, and rounding.
    const AT_EDGE_MM: f64 = 1.0;

    let held = others.iter().filter(|other| other.size() < ring.size());
    let fills_page = page.map_or(held.count() > 1, |page| {
        ring.bounds.width() >= FILLS * page.width() && ring.bounds.height() >= FILLS * page.height()
    });
    if !is_paper(shape) && !fills_page {
        return false;
    }
    // What follows tells a frame from a rectangular piece of the same size.
    let covered =
        others.iter().map(|other| other.bounds.intersect(ring.bounds).area()).sum::<f64>() / ring.bounds.area();
    let has_pieces = is_paper(shape) || covered >= COVERED.1 || others.iter().any(|other| other.size() > POCKET_MM);
    let is_on = |other: &Stroke, stroke: &Stroke| other.bounds.contains(stroke.bounds.center());
    let is_its_seam_line = |inner: &&Stroke| {
        let holds_the_rest = others.iter().all(|other| is_on(inner, other));
        let is_edge_of_page = page.is_some_and(|page| ring.bounds.inflate(AT_EDGE_MM, AT_EDGE_MM).contains_rect(page));
        let could_be = !is_edge_of_page || rectangle(inner).is_some();
        holds_the_rest && could_be && parallel::is_allowance_of(&ring.points, &inner.points)
    };
    let is_its_grainline =
        |line: &Stroke| line.pen.has_arrows && is_on(ring, line) && !others.iter().any(|it| is_on(it, line));
    covered >= COVERED.0 && has_pieces && !others.iter().any(is_its_seam_line) && !loose.iter().any(is_its_grainline)
}
