//! Sorts out the short lines of a raster: the letters of a text, or marks of their own.

use imvar_geometry::{Segments, clusters};

use super::lines::{Line, Look};
use crate::diagonal;

/// No letter is larger, nor any part of a logo.
const LARGEST_MM: f64 = 40.3;

/// Short lines that crowd together are lettering or a picture, unless each of them is a notch on a long line
/// that is no arrow.
pub(super) fn mark(lines: &mut [Line], pixel_mm: f64) {
    const FEWEST: usize = 3;
    /// Letters are no further apart than this, and a share of their size.
    const APART: (f64, f64) = (1.5, 0.2);
    const TOUCHES_MM: f64 = 0.7;
    let (short, long): (Vec<_>, Vec<_>) =
        (0..lines.len()).partition(|&it| diagonal(lines[it].bounds()) * pixel_mm <= LARGEST_MM);
    let edges = long.iter().map(|&it| &lines[it]).filter(|line| line.look != Look::Arrow);
    let edges = Segments::of_all(edges.map(|line| line.points.iter().copied()));
    let surroundings = |line: &Line| {
        let reach = APART.0 / pixel_mm + APART.1 * diagonal(line.bounds());
        line.bounds().inflate(reach, reach)
    };
    let areas: Vec<_> = short.iter().map(|&it| surroundings(&lines[it])).collect();
    for cluster in clusters(&areas, 0.0, |_, _| true) {
        let crowd: Vec<_> = cluster.into_iter().map(|index| short[index]).collect();
        let is_a_notch =
            |&it: &usize| lines[it].points.iter().any(|&point| edges.distance(point) * pixel_mm <= TOUCHES_MM);
        if crowd.len() >= FEWEST && !crowd.iter().all(is_a_notch) {
            crowd.into_iter().for_each(|it| lines[it].is_clutter = true);
        }
    }
}
