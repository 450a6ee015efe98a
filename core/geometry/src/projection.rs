//! The place on a segment that is nearest to a point.

use kurbo::{Line, Point};

/// The share of a segment that lies before the place on it nearest to a point.
#[inline]
pub(crate) fn share(line: Line, point: Point) -> f64 {
    let direction = line.p1 - line.p0;
    let share = direction.dot(point - line.p0) / direction.length_squared();
    // This compiles to no branch, which a search would mispredict, and takes the NaN of a segment of no length for 0.
    let share = if share > 0.0 { share } else { 0.0 };
    if share < 1.0 { share } else { 1.0 }
}

#[inline]
pub(crate) fn foot(line: Line, point: Point) -> Point {
    line.p0 + (line.p1 - line.p0) * share(line, point)
}

#[inline]
pub(crate) fn squared_distance(line: Line, point: Point) -> f64 {
    (foot(line, point) - point).length_squared()
}
