use kurbo::{PathEl, Point};

use crate::drawing::{control_bounds, diagonal};
use crate::plotter::Subpath;

/// Whether one element is a picture, such as a logo: many closed shapes crowded into the largest of them.
///
/// A piece that is one element with its cut line and buttonholes has under five times its diagonal in lines.
pub(super) fn is_artwork(subpaths: &[Subpath]) -> bool {
    const FEWEST_SHAPES: usize = 6;
    const LEAST_LINE_PER_DIAGONAL: f64 = 7.0;
    if subpaths.len() < FEWEST_SHAPES {
        return false;
    }
    let is_curved =
        |subpath: &&Subpath| subpath.elements.iter().any(|it| matches!(it, PathEl::CurveTo(..) | PathEl::QuadTo(..)));
    if subpaths.iter().filter(is_curved).count() < FEWEST_SHAPES {
        return false;
    }
    let boxes = subpaths.iter().map(|subpath| control_bounds(&subpath.elements));
    let whole = boxes.clone().reduce(|a, b| a.union(b)).map_or(0.0, diagonal);
    let is_one_figure = boxes.map(diagonal).any(|size| size > 0.7 * whole);
    let chords = |subpath: &Subpath| {
        imvar_geometry::length(&subpath.elements.iter().filter_map(PathEl::end_point).collect::<Vec<Point>>())
    };
    is_one_figure && subpaths.iter().map(chords).sum::<f64>() > LEAST_LINE_PER_DIAGONAL * whole
}
