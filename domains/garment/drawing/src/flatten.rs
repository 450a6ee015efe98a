//! Curves as points.

use imvar_geometry::bounds;
use kurbo::{Affine, PathEl, Point, Rect, Shape};

use crate::diagonal;
use crate::plotter::Subpath;

/// A kilometre. Past this a coordinate is a generator's accident, and its curves would take millions of points.
const FARTHEST_MM: f64 = 1e6;
/// A graded nest of 150 pieces has some 30,000.
const MOST_POINTS: usize = 4_000_000;

/// Turns the subpaths of one file into points, up to a limit on them all.
#[derive(Debug, Default)]
pub(crate) struct Flattener {
    points: usize,
}

impl Flattener {
    /// The points of a subpath on the sheet. An error is the rest of a sentence about the path.
    pub(crate) fn points(&mut self, subpath: &Subpath, to_sheet: Affine, closes: bool) -> Result<Vec<Point>, String> {
        let closing = closes.then_some(PathEl::ClosePath);
        let subpath =
            &subpath.elements.iter().map(|&element| to_sheet * element).chain(closing).collect::<Vec<_>>()[..];
        let extent = control_bounds(subpath);
        if !subpath.iter().all(PathEl::is_finite) {
            return Err("has a coordinate that is not a finite number. Was a measurement missing?".into());
        }
        if [extent.x0, extent.y0, extent.x1, extent.y1].iter().any(|edge| edge.abs() > FARTHEST_MM) {
            return Err("reaches more than a kilometre from the origin. Was something divided by zero?".into());
        }

        let mut tolerance = None;
        let mut points: Vec<Point> = Vec::with_capacity(subpath.len());
        for &element in subpath {
            match (element, points.last()) {
                (PathEl::MoveTo(point) | PathEl::LineTo(point), _) => points.push(point),
                (PathEl::ClosePath, _) => points.extend(points.first().copied()),
                (curve, Some(&from)) => {
                    let tolerance = *tolerance.get_or_insert_with(|| flatness(subpath, diagonal(extent)));
                    kurbo::flatten([PathEl::MoveTo(from), curve], tolerance, |line| points.extend(line.end_point()));
                }
                (_, None) => {}
            }
            if self.points + points.len() > MOST_POINTS {
                return Err(format!("takes the sheet past the limit of {} million points", MOST_POINTS / 1_000_000));
            }
        }
        self.points += points.len();
        Ok(points)
    }
}

/// The box around a path's points and handles.
fn control_bounds(path: &[PathEl]) -> Rect {
    path.iter().fold(bounds([]), |extent, element| match *element {
        PathEl::MoveTo(end) | PathEl::LineTo(end) => extent.union_pt(end),
        PathEl::QuadTo(handle, end) => extent.union_pt(handle).union_pt(end),
        PathEl::CurveTo(first, second, end) => extent.union_pt(first).union_pt(second).union_pt(end),
        PathEl::ClosePath => extent,
    })
}

/// How far the points may stray from a curve.
///
/// Chords cut off two thirds of this times their length. So a share of the area over the perimeter keeps the area,
/// and with it the length, within that share of the truth, however small or slim the shape.
fn flatness(subpath: &[PathEl], size: f64) -> f64 {
    const SHARE: f64 = 1e-4;
    const COARSEST_MM: f64 = 0.01;
    const FINEST_MM: f64 = 1e-4;
    /// Nothing smaller is a piece; of a symbol, only the place and the rough shape matter.
    const SYMBOL_MM: f64 = 12.0;
    /// A line of more curves than this, which are on average shorter than this, is a letter or part of a picture.
    const INTRICATE: (usize, f64) = (8, 6.0);
    if size < SYMBOL_MM {
        return size / 200.0 + FINEST_MM;
    }
    let corners = subpath.iter().filter_map(PathEl::end_point);
    let chords: f64 = corners.clone().zip(corners.skip(1)).map(|(from, to)| from.distance(to)).sum();
    if subpath.len() > INTRICATE.0 && chords < INTRICATE.1 * subpath.len() as f64 {
        return COARSEST_MM;
    }
    let perimeter = subpath.perimeter(size / 100.0);
    let is_closed = subpath.last() == Some(&PathEl::ClosePath)
        || subpath
            .last()
            .and_then(PathEl::end_point)
            .zip(subpath[0].end_point())
            .is_some_and(|(a, b)| a.distance(b) < 1.0);
    let breadth = if is_closed { subpath.area().abs() / perimeter } else { perimeter / 4.0 };
    (SHARE * breadth).clamp(FINEST_MM, COARSEST_MM)
}

/// Whether all the points are in one line, so that there is nothing to fill.
pub(crate) fn is_flat(points: &[Point]) -> bool {
    const THINNEST_MM: f64 = 1e-3;
    let arms = points.iter().map(|&point| point - points[0]);
    let longest = arms.clone().max_by(|a, b| a.hypot2().total_cmp(&b.hypot2())).unwrap_or_default();
    arms.into_iter().all(|arm| arm.cross(longest).abs() <= THINNEST_MM * longest.length())
}
