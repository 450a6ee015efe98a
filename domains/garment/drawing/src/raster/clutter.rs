//! Sorts out the short lines of a raster: the letters of a text, or marks of their own.

use imvar_geometry::{Boxes, Segments, clusters};
use kurbo::Rect;

use super::lines::{Line, Look};
use crate::diagonal;

/// No letter is larger, nor any part of a logo.
const LARGEST_MM: f64 = 40.3;

pub(super) fn mark(lines: &mut [Line], pixel_mm: f64) {
    mark_crowds(lines, pixel_mm);
    mark_contours(lines, pixel_mm);
    mark_specks(lines, pixel_mm);
}

/// Short lines that crowd together are lettering or a picture, unless each of them is a notch on a long line
/// that is no arrow.
fn mark_crowds(lines: &mut [Line], pixel_mm: f64) {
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

/// A winding line that many strokes of a picture end on is part of that picture.
fn mark_contours(lines: &mut [Line], pixel_mm: f64) {
    const FEWEST_ENDS: usize = 6;
    const MEETS_MM: f64 = 1.0;
    const FEWEST_POINTS: usize = 10;
    let crowded = lines.iter().filter(|line| line.is_clutter);
    let ends: Vec<_> = crowded.flat_map(|line| [line.points[0], line.points[line.points.len() - 1]]).collect();
    let places = Boxes::new(ends.iter().map(|&end| Rect::from_points(end, end)));
    let could_be =
        |it: &&mut Line| it.points.len() >= FEWEST_POINTS && diagonal(it.bounds()) * pixel_mm <= 1.5 * LARGEST_MM;
    for line in lines.iter_mut().filter(|it| !it.is_clutter).filter(could_be) {
        let own = Segments::new(line.points.iter().copied());
        let met = places.overlapping(line.bounds()).filter(|&it| own.distance(ends[it]) * pixel_mm <= MEETS_MM);
        line.is_clutter = met.count() >= FEWEST_ENDS;
    }
}

/// Of hairline lettering a coarse raster keeps only specks, which lie too far apart to be a crowd.
fn mark_specks(lines: &mut [Line], pixel_mm: f64) {
    /// Smaller than any mark that is meant to be seen.
    const SPECK_MM: f64 = 2.0;
    /// The height of a line of small print, and the space below it.
    const BESIDE_MM: f64 = 8.0;
    let lettering = Boxes::new(lines.iter().filter(|line| line.is_clutter).map(Line::bounds));
    for line in lines.iter_mut().filter(|line| line.is_apart && diagonal(line.bounds()) * pixel_mm <= SPECK_MM) {
        line.is_clutter |= lettering.near(line.points[0], BESIDE_MM / pixel_mm).next().is_some();
    }
}
