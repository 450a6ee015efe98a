//! Gives back its corners to a line that is known only roughly, as a traced one is.

use geo::Simplify;
use kurbo::{Line, Point};

/// The points of a line that Ramer–Douglas–Peucker keeps, at a tolerance.
pub(crate) fn simplified(points: &[Point], tolerance: f64) -> Vec<Point> {
    let line: geo::LineString = points.iter().map(|point| (point.x, point.y)).collect();
    line.simplify(tolerance).into_iter().map(|kept| Point::new(kept.x, kept.y)).collect()
}

/// A line [`simplified`] to a tolerance, and without the point at which it happened to start if it is a ring.
pub(crate) fn straightened(points: &[Point], tolerance: f64) -> Vec<Point> {
    simplified(&from_a_straight(simplified(points, tolerance)), tolerance)
}

/// A rough line, [`straightened`] and with its corners [`sharpened`].
pub(crate) fn redrawn(points: &[Point], tolerance: f64, blunt: f64) -> Vec<Point> {
    sharpened(&straightened(points, tolerance), blunt)
}

/// Replaces each run of short segments, up to `blunt` long in all, by the corner in which the long ones around it meet.
pub(crate) fn sharpened(points: &[Point], blunt: f64) -> Vec<Point> {
    sharpened_onto(points, blunt, |_| true)
}

/// The same, with only the corners that pass a test.
pub(crate) fn sharpened_onto(points: &[Point], blunt: f64, is_drawn: impl Fn(Point) -> bool) -> Vec<Point> {
    /// The cosine of 25°. A lesser turn is a curve.
    const TURN: f64 = 0.9;
    /// In lengths of `blunt`. The tip of an acute corner lies far out.
    const FARTHEST: f64 = 2.0;
    let (mut sharp, mut at) = (points[..1].to_vec(), 1);
    while at < points.len() {
        let before = Line::new(points[at - 1], points[at]);
        let within = (at..points.len() - 1).take_while(|&it| points[it].distance(points[at]) <= blunt).last();
        let corner = within.filter(|&last| last > at).and_then(|last| {
            let after = Line::new(points[last], points[last + 1]);
            let turns = (before.p1 - before.p0).normalize().dot((after.p1 - after.p0).normalize()) < TURN;
            let are_long = before.length().min(after.length()) > before.p1.distance(after.p0);
            let corner = before.crossing_point(after).filter(|&it| turns && are_long && is_drawn(it))?;
            (corner.distance(before.p1.midpoint(after.p0)) <= FARTHEST * blunt).then_some((corner, last))
        });
        let (point, last) = corner.unwrap_or((points[at], at));
        sharp.push(point);
        at = last + 1;
    }
    sharp
}

/// The same line from the middle of its longest segment, if it is a ring, so that no corner lies at its ends.
fn from_a_straight(mut points: Vec<Point>) -> Vec<Point> {
    if points.len() > 3 && points.first() == points.last() {
        let length = |at: &usize| points[*at].distance(points[at + 1]);
        let longest = (0..points.len() - 1).max_by(|a, b| length(a).total_cmp(&length(b))).unwrap_or_default();
        let middle = points[longest].midpoint(points[longest + 1]);
        points.pop();
        let count = points.len();
        points.rotate_left((longest + 1) % count);
        points.insert(0, middle);
        points.push(middle);
    }
    points
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_corner_that_was_cut_off_comes_back_and_a_curve_stays() {
        let line = |points: &[(f64, f64)]| points.iter().map(|&it| Point::from(it)).collect::<Vec<_>>();
        let blunt = line(&[(0., 0.), (5., 0.01), (9., 0.), (9.7, 0.3), (10., 1.), (10., 10.)]);
        assert_eq!(sharpened(&simplified(&blunt, 0.05), 2.0), line(&[(0., 0.), (10., 0.), (10., 10.)]));
        let curve = line(&[(0., 0.), (9., 0.), (10., 0.1), (19., 2.)]);
        assert_eq!(sharpened(&curve, 2.0), curve);
    }
}
