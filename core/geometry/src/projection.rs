//! The place on a segment that is nearest to a point.

use kurbo::{Line, Point};

/// The share of a segment that lies before the place on it nearest to a point.
pub(crate) fn share(line: Line, point: Point) -> f64 {
    let direction = line.p1 - line.p0;
    let (ahead, whole) = (direction.dot(point - line.p0), direction.length_squared());
    if ahead <= 0.0 {
        0.0
    } else if ahead >= whole {
        1.0
    } else {
        ahead / whole
    }
}

pub(crate) fn foot(line: Line, point: Point) -> Point {
    line.p0 + (line.p1 - line.p0) * share(line, point)
}
