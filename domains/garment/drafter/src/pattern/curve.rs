//! Curves, by their control points or by the way that they leave and arrive.

use kurbo::{PathEl, Point, Vec2};

use super::{Path, Result, SAME_POINT_MM, within_reach};

/// How far the drawn line may stray from the true curve: a fiftieth of what `imvar compare` allows a seam line.
const FLATNESS_MM: f64 = 0.01;

/// A cubic Bézier curve.
pub(crate) fn bezier(start: Point, first: Point, second: Point, end: Point) -> Result<Path> {
    let mut points = vec![start];
    let curve = [PathEl::MoveTo(start), PathEl::CurveTo(within_reach(first)?, within_reach(second)?, end)];
    kurbo::flatten(curve, FLATNESS_MM, |element| points.extend(element.end_point()));
    Path::new(points)
}

/// What a French curve draws between two points, given the unit vector along it at either end or both.
///
/// An end that is left free bends like the other, which makes an arc of a circle.
pub(crate) fn french(start: Point, leaving: Option<Vec2>, end: Point, arriving: Option<Vec2>) -> Result<Path> {
    let chord = direction(start, end)?;
    let mirrored = |heading: Vec2| 2.0 * heading.dot(chord) * chord - heading;
    let leaving = leaving.or(arriving.map(mirrored)).unwrap_or(chord);
    let arriving = arriving.unwrap_or(mirrored(leaving));
    if leaving.dot(chord).min(arriving.dot(chord)) < -SAME_POINT_MM / start.distance(end) {
        return Err("a heading points away from the other end of the curve".into());
    }
    // The handle of a circular arc. Each is sized by the other end's angle, which keeps a lopsided curve from bulging.
    let handle = |other: Vec2| 2.0 * start.distance(end) / (3.0 * (1.0 + other.dot(chord)));
    bezier(start, start + leaving * handle(arriving), end - arriving * handle(leaving), end)
}

/// The unit vector from one point to another.
pub(crate) fn direction(from: Point, to: Point) -> Result<Vec2> {
    if from.distance(to) < SAME_POINT_MM {
        return Err(format!("both points are at {from:.1}, so they give no direction"));
    }
    Ok((to - from).normalize())
}
