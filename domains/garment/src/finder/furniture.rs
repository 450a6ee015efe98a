//! Rectangles that belong to the sheet and to no piece: scale boxes and page frames.

use kurbo::Rect;

use super::recognise::{Rectangle, rectangle};
use super::{Boxes, parallel};
use crate::conventions::MM_PER_INCH;
use crate::drawing::{Label, Purpose, Stroke};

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

/// Takes the furniture out of the rings, and what is written on a scale box out of the labels.
pub(super) fn remove(rings: &mut Vec<Stroke>, loose: &[Stroke], labels: &mut Vec<Label>, page: Option<Rect>) {
    let label_boxes = Boxes::new(labels.iter().map(|label| Rect::from_points(label.at, label.at)));
    let scale_boxes = take(rings, |ring, shape, others| {
        let captions = label_boxes.overlapping(ring.bounds.inflate(CAPTION_MM, CAPTION_MM));
        others.iter().filter_map(|other| rectangle(other)).any(|other| are_metric_and_imperial(shape, other))
            || captions.into_iter().any(|label| calls_it_a_scale_box(&labels[label].text, shape))
    });
    labels.retain(|label| !scale_boxes.iter().any(|scale_box| scale_box.bounds.contains(label.at)));
    take(rings, |ring, shape, others| is_frame(ring, shape, others, loose, page));
}

/// A caption may stand this far beside its box.
const CAPTION_MM: f64 = 15.0;

/// Takes out the rectangles for which a test holds, given the other rings that overlap them.
fn take(rings: &mut Vec<Stroke>, test: impl Fn(&Stroke, Rectangle, &[&Stroke]) -> bool) -> Vec<Stroke> {
    let boxes = Boxes::new(rings.iter().map(|ring| ring.bounds));
    let holds = |(index, ring): (usize, &Stroke)| {
        let is_said_to_be_a_piece = ring.pen.claim.or(ring.pen.hint) == Some(Purpose::SeamLine);
        rectangle(ring).filter(|_| !is_said_to_be_a_piece).is_some_and(|shape| {
            let others = boxes.overlapping(ring.bounds).filter(|&other| other != index).map(|other| &rings[other]);
            test(ring, shape, &others.collect::<Vec<_>>())
        })
    };
    let mut verdicts = rings.iter().enumerate().map(holds).collect::<Vec<_>>().into_iter();
    rings.extract_if(.., |_| verdicts.next() == Some(true)).collect()
}

/// Four inches are 1.6% more than ten centimetres, at whatever scale the sheet is. No allowance is that narrow.
fn are_metric_and_imperial(a: Rectangle, b: Rectangle) -> bool {
    let differ_so = |x: f64, y: f64| ((x / y).max(y / x) - 4.0 * MM_PER_INCH / 100.0).abs() < 0.002;
    let are_concentric = a.axis.midpoint().distance(b.axis.midpoint()) < 0.01 * a.width;
    are_concentric && differ_so(a.length(), b.length()) && differ_so(a.width, b.width)
}

/// Whether a caption names a test square, or says nothing but the size of this square.
fn calls_it_a_scale_box(caption: &str, shape: Rectangle) -> bool {
    const NAMES: [&str; 7] =
        ["test square", "test box", "scale box", "scale check", "check scale", "should measure", "calibrat"];
    const LARGEST_MM: f64 = 160.0;
    if shape.length() > LARGEST_MM {
        return false;
    }
    let caption = caption.to_lowercase();
    let words = caption.split(|it: char| !it.is_alphabetic()).filter(|word| !word.is_empty());
    let is_only_a_size =
        words.into_iter().all(|word| ["x", "by", "mm", "cm", "in", "inch", "inches", "square"].contains(&word));
    let has_unit = ["mm", "cm", "in", "\""].iter().any(|unit| caption.contains(unit));
    let mut numbers =
        caption.split(|it: char| !it.is_ascii_digit() && it != '.').filter_map(|it| it.parse::<f64>().ok());
    // Loosely, since the box is there for sheets whose scale is off.
    let is_the_side =
        |number: f64| [1.0, 10.0, MM_PER_INCH].iter().any(|unit| (number * unit / shape.width - 1.0).abs() < 0.1);
    let is_square = shape.length() < 1.01 * shape.width;
    NAMES.iter().any(|name| caption.contains(name))
        || (is_square && is_only_a_size && has_unit && numbers.any(is_the_side))
}

fn is_frame(ring: &Stroke, shape: Rectangle, others: &[&Stroke], loose: &[Stroke], page: Option<Rect>) -> bool {
    let is_paper =
        PAPER_MM.iter().any(|(width, length)| (shape.width - width).abs().max((shape.length() - length).abs()) < 0.5);
    let fills_page = page.map_or(others.len() > 1, |page| {
        ring.bounds.width() >= 0.85 * page.width() && ring.bounds.height() >= 0.85 * page.height()
    });
    if !is_paper && !fills_page {
        return false;
    }
    // What follows tells a frame from a rectangular piece of the same size.
    let covered: f64 = others.iter().map(|other| other.bounds.intersect(ring.bounds).area()).sum();
    let is_on = |other: &Stroke, stroke: &Stroke| other.bounds.contains(stroke.bounds.center());
    let is_its_seam_line = |inner: &&Stroke| {
        let holds_the_rest = others.iter().all(|other| is_on(inner, other));
        let is_edge_of_page = page.is_some_and(|page| ring.bounds.inflate(1.0, 1.0).contains_rect(page));
        holds_the_rest && !is_edge_of_page && parallel::is_allowance_of(&ring.points, &inner.points)
    };
    let is_its_grainline =
        |line: &Stroke| line.pen.has_arrows && is_on(ring, line) && !others.iter().any(|it| is_on(it, line));
    covered >= 0.03 * ring.bounds.area() && !others.iter().any(is_its_seam_line) && !loose.iter().any(is_its_grainline)
}
