//! Pictures, such as a logo that has lost its name.

use imvar_drawing::diagonal;
use imvar_geometry::length;

use crate::rest::{Kind, Rest};
use crate::sheet::Stroke;

pub(super) fn set_aside(strokes: &mut Vec<Stroke>, rest: &mut Rest) {
    let elements = strokes.chunk_by(|a, b| a.pen.group == b.pen.group);
    let flags: Vec<_> = elements.flat_map(|element| std::iter::repeat_n(is_artwork(element), element.len())).collect();
    for picture in super::extract(strokes, &flags).chunk_by(|a, b| a.pen.group == b.pen.group) {
        rest.add_figure(Kind::Picture, false, picture.to_vec());
    }
}

/// Whether one element is many closed, curved shapes that are crowded into the largest of them.
fn is_artwork(element: &[Stroke]) -> bool {
    const FEWEST_SHAPES: usize = 6;
    /// The largest shape spans this share of the whole, as no letter of a word does.
    const ONE_FIGURE: f64 = 0.7;
    /// A piece that is one element with its cut line and buttonholes has under five times its diagonal in lines.
    const LEAST_LINE_PER_DIAGONAL: f64 = 7.0;
    /// A larger line drawing is more likely a piece with many holes.
    const LARGEST_UNFILLED_MM: f64 = 200.0;
    /// A ring with more is a curve that a plot has as straight lines.
    const MOST_CORNERS: usize = 12;
    let is_curved_ring =
        |it: &&Stroke| it.is_ring() && (it.points.len() > it.segments + 2 || it.segments > MOST_CORNERS);
    let pen = &element[0].pen;
    let could_be = pen.is_filled || element.iter().all(|stroke| stroke.size() <= LARGEST_UNFILLED_MM);
    if pen.claim.is_some() || !could_be || element.iter().filter(is_curved_ring).count() < FEWEST_SHAPES {
        return false;
    }
    let whole = diagonal(element.iter().fold(element[0].bounds, |whole, it| whole.union(it.bounds)));
    element.iter().any(|it| it.size() > ONE_FIGURE * whole)
        && element.iter().map(|it| length(&it.points)).sum::<f64>() > LEAST_LINE_PER_DIAGONAL * whole
}
