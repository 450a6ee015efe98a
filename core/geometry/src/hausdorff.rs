//! The largest distance between two sets of lines, wherever on a segment it falls.

use kurbo::{Line, Point};

use crate::projection::{foot, share, squared_distance};
use crate::segments::{Nearest, Segments};

/// A place on one set of lines, and the nearest place to it on another.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Gap {
    /// The distance between them.
    pub distance: f64,
    /// The place on the first set.
    pub from: Point,
    /// The place on the second.
    pub to: Point,
}

impl Gap {
    /// The same gap, seen from the other set.
    pub fn reversed(self) -> Self {
        Self { from: self.to, to: self.from, ..self }
    }
}

/// The Hausdorff distance: the widest gap from either set to the other. `None` if either is empty.
///
/// The true distance is at most `accuracy` more than the one returned.
///
/// ```
/// # use imvar_geometry::{Segments, hausdorff};
/// # use kurbo::Point;
/// let flat = Segments::new([(0.0, 0.0), (10.0, 0.0)].map(Point::from));
/// let peaked = Segments::new([(0.0, 0.0), (4.0, 3.0), (10.0, 0.0)].map(Point::from));
/// let gap = hausdorff(&flat, &peaked, 0.001).unwrap();
/// assert_eq!((gap.distance, gap.from, gap.to), (3.0, Point::new(4.0, 0.0), Point::new(4.0, 3.0)));
/// ```
pub fn hausdorff(first: &Segments, second: &Segments, accuracy: f64) -> Option<Gap> {
    // Most lines are drawn just as they were, which is far quicker to see than their distance.
    if let Some(vertex) = most_moved(first.lines(), second.lines(), accuracy) {
        return second.nearest(vertex).map(|it| Gap { distance: it.distance, from: vertex, to: it.point });
    }
    let there = farthest(first.lines(), second, accuracy)?;
    let back = farthest(second.lines(), first, accuracy)?.reversed();
    Some(if back.distance > there.distance { back } else { there })
}

/// The vertex of the first that is farthest from its like, if they have the same vertices to within `reach`.
fn most_moved(first: &[Line], second: &[Line], reach: f64) -> Option<Point> {
    let mut most = (0.0, first.first().filter(|_| first.len() == second.len())?.p0);
    for (own, other) in first.iter().zip(second).flat_map(|(a, b)| [(a.p0, b.p0), (a.p1, b.p1)]) {
        let squared = Some(own.distance_squared(other)).filter(|&it| it <= reach * reach)?;
        most = if squared > most.0 { (squared, own) } else { most };
    }
    Some(most.1)
}

/// The one of some points that is farthest from `target`. `None` if either is empty.
pub fn farthest_point(points: impl IntoIterator<Item = Point>, target: &Segments) -> Option<Gap> {
    let mut points = points.into_iter();
    let first = points.next()?;
    let mut last = End { point: first, nearest: target.nearest(first)? };
    let mut worst = last;
    for point in points {
        last = End::probe(point, last, worst, target)?;
        worst = worst.or_worse(last);
    }
    Some(worst.gap())
}

/// The place on `lines` that is farthest from `target`, to within `accuracy`. `None` if either is empty.
pub fn farthest(lines: &[Line], target: &Segments, accuracy: f64) -> Option<Gap> {
    let first = lines.first()?.p0;
    let mut last = End { point: first, nearest: target.nearest(first)? };
    let mut worst = last;
    let probe = |point, guess, worst| End::probe(point, guess, worst, target);

    // The vertices come first: the wider the gap that they show, the more stretches are ruled out unsplit.
    let mut stretches = Vec::new();
    for line in lines {
        let start = if line.p0 == last.point { last } else { probe(line.p0, last, worst)? };
        last = probe(line.p1, start, worst)?;
        worst = worst.or_worse(start).or_worse(last);
        if !stays_within(worst.nearest.distance + accuracy, start, last, target) {
            stretches.push((start, last));
        }
    }
    while let Some((start, end)) = stretches.pop() {
        if !stays_within(worst.nearest.distance + accuracy, start, end, target) {
            let middle = probe(split(start, end, target), start, worst)?;
            worst = worst.or_worse(middle);
            stretches.extend([(start, middle), (middle, end)]);
        }
    }
    Some(worst.gap())
}

#[derive(Clone, Copy)]
struct End {
    point: Point,
    nearest: Nearest,
}

impl End {
    /// A point with a near enough place close to the guess is not the worst, wherever its nearest place is.
    #[inline]
    fn probe(point: Point, guess: Self, worst: Self, target: &Segments) -> Option<Self> {
        let near = target.nearest_along(point, guess.nearest.segment)?;
        let is_cleared = near.distance <= worst.nearest.distance;
        Some(Self { point, nearest: if is_cleared { near } else { target.nearest_from(point, near.segment)? } })
    }

    fn gap(self) -> Gap {
        Gap { distance: self.nearest.distance, from: self.point, to: self.nearest.point }
    }

    fn or_worse(self, other: Self) -> Self {
        if other.nearest.distance > self.nearest.distance { other } else { self }
    }
}

/// Whether a stretch whose ends are within a reach of the target surely is so all along. The distance to any one segment
/// is convex, so it is largest at an end.
#[inline]
fn stays_within(reach: f64, start: End, end: End, target: &Segments) -> bool {
    let reaches =
        |near: End, far: End| squared_distance(target.lines()[near.nearest.segment], far.point) <= reach * reach;
    start.nearest.segment == end.nearest.segment || reaches(start, end) || reaches(end, start)
}

/// Opposite the vertex where the stretch passes from one segment to the next, both halves get tight bounds at once.
fn split(start: End, end: End, target: &Segments) -> Point {
    const TOO_NEAR_AN_END: f64 = 0.02;
    let vertex = foot(target.lines()[start.nearest.segment], end.point);
    let opposite = share(Line::new(start.point, end.point), vertex);
    let usable = (TOO_NEAR_AN_END..=1.0 - TOO_NEAR_AN_END).contains(&opposite);
    start.point.lerp(end.point, if usable { opposite } else { 0.5 })
}

#[cfg(test)]
mod tests {
    use std::f64::consts::{PI, TAU};

    use kurbo::Vec2;

    use super::*;

    fn polygon(radius: f64, sides: u32) -> Segments {
        let corner = |n| (Vec2::from_angle(TAU * f64::from(n % sides) / f64::from(sides)) * radius).to_point();
        Segments::new((0..=sides).map(corner))
    }

    #[test]
    fn a_hexagon_falls_short_of_its_circle_by_the_sagitta() {
        let gap = hausdorff(&polygon(100.0, 6), &polygon(100.0, 3600), 1e-4).unwrap();
        assert!((gap.distance - 100.0 * (1.0 - (PI / 6.0).cos())).abs() < 1e-3, "{gap:?}");
    }

    #[test]
    fn finds_a_gap_that_is_at_no_vertex() {
        let bridge = [Line::new((0.0, 0.0), (10.0, 0.0))];
        let banks =
            Segments::of_all([[(0.0, 0.0), (1.0, 0.0)], [(8.0, 0.0), (10.0, 0.0)]].map(|ends| ends.map(Point::from)));
        let gap = farthest(&bridge, &banks, 1e-6).unwrap();
        assert!((gap.distance - 3.5).abs() < 1e-5 && (gap.from.x - 4.5).abs() < 1e-5, "{gap:?}");
    }
}
