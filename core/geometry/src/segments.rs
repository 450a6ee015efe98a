//! Fast questions about a set of straight segments.

use std::ops::{ControlFlow, Range};

use kurbo::{Line, Point, Rect};
use wide::{CmpLe, CmpLt, f64x4};

use crate::bundle;
use crate::hierarchy::{Hierarchy, LEAF, Lanes};
use crate::polyline::bounds;
use crate::projection::{foot, share, squared_distance};

/// Up to here, to try all the lines takes less time than to sort their segments.
const FEW_LINES: usize = 200;

/// The segments of some lines, under a tree of boxes.
///
/// Neighbours along a line are neighbours in space, so the tree is built in one pass with no sorting. That is what
/// makes it cheaper than an R-tree for an outline that is asked only a few hundred questions.
#[derive(Clone, Debug)]
pub struct Segments {
    lines: Vec<Line>,
    tree: Hierarchy,
}

/// The place on some [`Segments`] that is nearest to a point.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Nearest {
    /// The place.
    pub point: Point,
    /// Its distance from the point that was asked about.
    pub distance: f64,
    /// The index of the segment that it is on.
    pub segment: usize,
}

/// A place where a probe crosses one of some [`Segments`].
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Hit {
    /// The share of the probe that lies before it, from 0 to 1.
    pub along: f64,
    /// The index of the segment.
    pub segment: usize,
    /// Whether the segment comes from the probe's right.
    pub leftward: bool,
}

impl Segments {
    /// The segments of one line, in its order. A lone point counts as a segment of no length.
    pub fn new(points: impl IntoIterator<Item = Point>) -> Self {
        let mut lines = Vec::new();
        join(points, &mut lines);
        Self::of_lines(lines)
    }

    /// The segments of any number of lines, in no particular order.
    pub fn of_all(lines: impl IntoIterator<Item = impl IntoIterator<Item = Point>>) -> Self {
        let (mut segments, mut runs) = (Vec::new(), Vec::new());
        for line in lines {
            let start = segments.len();
            join(line, &mut segments);
            runs.extend(Some(start..segments.len()).filter(|run| !run.is_empty()));
        }
        if runs.len() <= 1 {
            return Self::of_lines(segments);
        } else if runs.len() > FEW_LINES {
            return Self::numbered(segments.into_iter().zip(0..).collect()).0;
        }
        // Unrelated lines come in any order. From left to right, their boxes overlap less.
        runs.sort_by(|a, b| segments[a.start].p0.x.total_cmp(&segments[b.start].p0.x));
        let mut lines = Vec::with_capacity(segments.len());
        for run in &mut runs {
            lines.extend_from_slice(&segments[run.clone()]);
            *run = lines.len() - run.len()..lines.len();
        }
        Self { tree: Hierarchy::of_runs(&lines, &runs), lines }
    }

    /// The segments of any number of lines, with the number that came with each one's line.
    pub fn of_numbered_lines(lines: &[(&[Point], usize)]) -> (Self, Vec<usize>) {
        /// Along a curve of this many points, neighbours lie together, so it is enough to put the curves in order.
        const CURVE: usize = 3 * LEAF;
        /// Any more might lie around each other in such numbers that their boxes rule nothing out.
        const MOST_CURVES: usize = 2000;
        let count = lines.iter().map(|(points, _)| points.len()).sum::<usize>();
        let are_many = lines.len() > if count >= CURVE * lines.len() { MOST_CURVES } else { FEW_LINES };
        let diagonal = |points: &[Point]| {
            let area = bounds(points.iter().copied());
            Line::new(area.origin(), (area.x1, area.y1))
        };
        let mut order: Vec<_> = lines.iter().map(|(points, _)| diagonal(points)).zip(0..).collect();
        if !are_many {
            bundle::sort(&mut order, lines.len().next_power_of_two());
        }
        let (mut segments, mut numbers, mut runs) = (Vec::with_capacity(count), Vec::with_capacity(count), Vec::new());
        for (points, number) in order.into_iter().map(|(_, line)| lines[line]) {
            join(points.iter().copied(), &mut segments);
            runs.push(numbers.len()..segments.len());
            numbers.resize(segments.len(), number);
        }
        if are_many {
            return Self::numbered(segments.into_iter().zip(numbers).collect());
        }
        (Self { tree: Hierarchy::of_runs(&segments, &runs), lines: segments }, numbers)
    }

    /// Any segments, put in an order that suits them, with the number that each came with in that order.
    pub fn numbered(mut lines: Vec<(Line, usize)>) -> (Self, Vec<usize>) {
        let room = lines.len().next_power_of_two();
        bundle::sort(&mut lines, room);
        let (lines, numbers): (Vec<_>, _) = lines.into_iter().unzip();
        (Self { tree: Hierarchy::new(&lines).with_bundles(&lines), lines }, numbers)
    }

    /// These segments, in their order. Questions are quick if those that are near each other come together.
    pub fn of_lines(lines: Vec<Line>) -> Self {
        Self { tree: Hierarchy::new(&lines), lines }
    }

    /// The segments.
    pub fn lines(&self) -> &[Line] {
        &self.lines
    }

    /// The box around them all.
    pub fn bounds(&self) -> Rect {
        self.tree.bounds()
    }

    /// The distance to the nearest segment; infinite if there is none.
    pub fn distance(&self, point: Point) -> f64 {
        self.nearest(point).map_or(f64::INFINITY, |nearest| nearest.distance)
    }

    /// Whether any segment is within `reach` of a point, which is quicker to tell than how far the nearest is.
    pub fn is_within(&self, point: Point, reach: f64) -> bool {
        let is_near = |(_, line)| squared_distance(line, point) <= reach * reach;
        let mut try_leaf =
            |leaf| if self.leaf(leaf).any(is_near) { ControlFlow::Break(()) } else { ControlFlow::Continue(()) };
        self.tree.visit_near(point, reach, &mut try_leaf).is_break()
    }

    /// The nearest place, if there is any segment.
    pub fn nearest(&self, point: Point) -> Option<Nearest> {
        self.improve(point, (f64::INFINITY, 0))
    }

    /// Like [`nearest`](Self::nearest), and faster the nearer the segment `guess` is.
    pub fn nearest_from(&self, point: Point, guess: usize) -> Option<Nearest> {
        self.improve(point, (squared_distance(*self.lines.get(guess)?, point), guess))
    }

    /// The nearest place, given the best segment so far with the square of its distance.
    fn improve(&self, point: Point, (mut squared, mut nearest): (f64, usize)) -> Option<Nearest> {
        self.tree.search(point, &mut squared, &mut |leaf, least| {
            let distances = self.leaf(leaf).map(|(segment, line)| (squared_distance(line, point), segment));
            (*least, nearest) = distances.fold((*least, nearest), |best, own| if own.0 < best.0 { own } else { best });
        });
        let place = foot(*self.lines.get(nearest)?, point);
        Some(Nearest { point: place, distance: (place - point).length_squared().sqrt(), segment: nearest })
    }

    /// The nearest place on a ring that is reached by sliding along it from the segment `start`, only ever coming nearer.
    #[inline]
    pub(crate) fn nearest_along(&self, point: Point, start: usize) -> Option<Nearest> {
        let on = |line: Line| {
            let share = share(line, point);
            let place = line.p0 + (line.p1 - line.p0) * share;
            (share, place, (place - point).length_squared())
        };
        let (mut segment, (mut share, mut place, mut squared)) = (start, on(*self.lines.get(start)?));
        while share <= 0.0 || share >= 1.0 {
            let next = if share <= 0.0 { segment.checked_sub(1).unwrap_or(self.lines.len() - 1) } else { segment + 1 };
            let next = if next == self.lines.len() { 0 } else { next };
            match on(self.lines[next]) {
                nearer if nearer.2 < squared => (segment, (share, place, squared)) = (next, nearer),
                _ => break,
            }
        }
        Some(Nearest { point: place, distance: squared.sqrt(), segment })
    }

    /// Calls `found` with each segment that comes within `reach` of a point, and the share of it before its nearest place.
    pub fn within(&self, point: Point, reach: f64, mut found: impl FnMut(usize, f64)) {
        let _ = self.tree.visit_near(point, reach, &mut |leaf| {
            let near = self.leaf(leaf).filter(|&(_, line)| squared_distance(line, point) <= reach * reach);
            near.for_each(|(segment, line)| found(segment, share(line, point)));
            ControlFlow::Continue(())
        });
    }

    /// Calls `found` wherever a segment crosses the probe. Passing through a vertex counts once.
    pub fn crossings(&self, probe: Line, mut found: impl FnMut(Hit)) {
        let (reach, direction) = (Rect::from_points(probe.p0, probe.p1), probe.p1 - probe.p0);
        let may_cross = |Lanes { x0, y0, x1, y1 }| {
            let half_breadth = (direction.x.abs() * (y1 - y0) + direction.y.abs() * (x1 - x0)) * 0.5;
            let aside = direction.x * ((y0 + y1) * 0.5 - probe.p0.y) - direction.y * ((x0 + x1) * 0.5 - probe.p0.x);
            let overlap =
                |low: f64x4, high: f64x4, from: f64, to: f64| low.cmp_le(to) & f64x4::splat(from).cmp_le(high);
            // The factor keeps a box whose corner the probe only just touches.
            overlap(x0, x1, reach.x0, reach.x1)
                & overlap(y0, y1, reach.y0, reach.y1)
                & aside.abs().cmp_le(half_breadth * (1.0 + 1e-9))
        };
        self.tree.visit(may_cross, |leaf| {
            for (segment, line) in self.leaf(leaf) {
                let (before, after) = (direction.cross(line.p0 - probe.p0), direction.cross(line.p1 - probe.p0));
                if (before > 0.0) != (after > 0.0) {
                    let along = (line.p0 - probe.p0).cross(line.p1 - line.p0) / (after - before);
                    if (0.0..=1.0).contains(&along) {
                        found(Hit { along, segment, leftward: after > 0.0 });
                    }
                }
            }
        });
    }

    /// Whether the boxes of any two segments of a ring meet, other than those of neighbours.
    pub(crate) fn may_cross_itself(&self) -> bool {
        self.tree.any_meeting(&|[earlier, later]| {
            self.leaf(earlier).any(|(index, line)| {
                let is_apart = |other: usize| (index + 2..index + self.lines.len() - 1).contains(&other);
                let mut others = self.leaf(later.clone()).filter(|&(other, _)| is_apart(other));
                others.any(|(_, other)| bounds([line.p0, line.p1]).overlaps(bounds([other.p0, other.p1])))
            })
        })
    }

    /// Whether the segments, which must form rings, wind around a point.
    pub fn encloses(&self, point: Point) -> bool {
        self.winding(point) != 0
    }

    /// How many times the segments, which must form rings, go anticlockwise around a point.
    pub fn winding(&self, point: Point) -> i32 {
        // It counts the crossings to the right of the point.
        let turn = |(_, Line { p0, p1 }): (usize, Line)| {
            let rise = i32::from(p1.y > point.y) - i32::from(p0.y > point.y);
            if rise != 0 && (p0 - point).cross(p1 - p0) * f64::from(rise) >= 0.0 { rise } else { 0 }
        };
        let [x, y] = [point.x, point.y].map(f64x4::splat);
        let is_to_the_right = |area: Lanes| area.y0.cmp_le(y) & y.cmp_lt(area.y1) & x.cmp_le(area.x1);
        let mut turns = 0;
        if self.bounds().contains(point) {
            self.tree.visit(is_to_the_right, |leaf| turns += self.leaf(leaf).map(turn).sum::<i32>());
        }
        turns
    }

    #[inline]
    fn leaf(&self, segments: Range<usize>) -> impl Iterator<Item = (usize, Line)> {
        segments.clone().zip(self.lines[segments].iter().copied())
    }
}

fn join(points: impl IntoIterator<Item = Point>, lines: &mut Vec<Line>) {
    let (mut points, before) = (points.into_iter(), lines.len());
    let Some(mut last) = points.next() else { return };
    lines.extend(points.map(|point| Line::new(std::mem::replace(&mut last, point), point)));
    if lines.len() == before {
        lines.push(Line::new(last, last));
    }
}

#[cfg(test)]
mod tests {
    use std::f64::consts::TAU;

    use kurbo::{BezPath, Shape, Vec2};
    use proptest::prelude::*;

    use super::*;

    fn point() -> impl Strategy<Value = Point> {
        (-100.0..100.0, -100.0..100.0).prop_map(Point::from)
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: proptest::test_runner::RngSeed::Fixed(1), ..Default::default() })]

        #[test]
        fn nearest_agrees_with_trying_every_segment(
            points in prop::collection::vec(point(), 1..60), query in point(), guess: prop::sample::Index
        ) {
            let segments = Segments::new(points);
            let least = segments.lines().iter().map(|&line| foot(line, query).distance(query)).fold(f64::MAX, f64::min);
            let found = segments.nearest_from(query, guess.index(segments.lines().len())).unwrap();
            prop_assert!((found.distance - least).abs() < 1e-9);
        }

        #[test]
        fn so_does_a_search_among_many_lines(
            lines in prop::collection::vec([point(), point()], 1..200), query in point(), reach in 0.0..9.0
        ) {
            let least = lines.iter().map(|&[a, b]| foot(Line::new(a, b), query).distance(query)).fold(f64::MAX, f64::min);
            let segments = Segments::of_all(lines);
            prop_assert!((segments.distance(query) - least).abs() < 1e-9);
            prop_assert_eq!(segments.is_within(query, reach), least <= reach);
        }

        #[test]
        fn each_segment_within_reach_is_found_once_with_the_number_of_its_line(
            lines in prop::collection::vec(prop::collection::vec(point(), 0..24), 0..300), query in point()
        ) {
            let edges = |(number, line): (usize, &Vec<Point>)| {
                let near = Segments::new(line.clone()).lines.into_iter().filter(|&edge| squared_distance(edge, query) <= 81.0);
                vec![number; near.count()]
            };
            let numbered: Vec<_> = lines.iter().map(Vec::as_slice).zip(0..).collect();
            let ((segments, numbers), mut found) = (Segments::of_numbered_lines(&numbered), Vec::new());
            segments.within(query, 9.0, |segment, _| found.push(numbers[segment]));
            found.sort_unstable();
            prop_assert_eq!(found, lines.iter().enumerate().flat_map(edges).collect::<Vec<_>>());
        }

        #[test]
        fn one_stray_vertex_on_a_circle_may_cross_it(count in 8..200_u32, stray: prop::sample::Index) {
            let corner = |index: u32| Vec2::from_angle(TAU * f64::from(index) / f64::from(count)).to_point();
            let mut ring: Vec<_> = (0..count).map(corner).collect();
            let may_cross = |ring: &[Point]| Segments::new(ring.iter().chain(&ring[..1]).copied()).may_cross_itself();
            prop_assert!(!may_cross(&ring));
            let stray = stray.get_mut(&mut ring);
            *stray = (stray.to_vec2() * -2.0).to_point();
            prop_assert!(may_cross(&ring));
        }

        #[test]
        fn encloses_agrees_with_kurbo(points in prop::collection::vec(point(), 3..40), query in point()) {
            let mut path = BezPath::new();
            path.move_to(points[0]);
            points[1..].iter().for_each(|&point| path.line_to(point));
            path.close_path();
            let ring = Segments::new(points.iter().chain(&points[..1]).copied());
            prop_assert_eq!(ring.encloses(query), path.contains(query));
        }
    }

    #[test]
    fn a_probe_through_a_vertex_crosses_once() {
        let roof = Segments::new([(0.0, 0.0), (1.0, 1.0), (2.0, 0.0)].map(Point::from));
        let mut hits = Vec::new();
        roof.crossings(Line::new((1.0, 0.0), (1.0, 4.0)), |hit| hits.push(hit.along));
        assert_eq!(hits, [0.25]);
    }

    #[test]
    fn a_search_from_no_place_ends() {
        let zigzag = Segments::new((0..99).map(|step| Point::new(f64::from(step), f64::from(step % 2))));
        assert!(zigzag.nearest_from(Point::new(f64::NAN, 0.0), 50).unwrap().distance.is_nan());
    }

    #[test]
    fn nothing_is_near_no_segments() {
        let none = Segments::new([]);
        assert_eq!(none.nearest(Point::ZERO), None);
        assert!(!none.encloses(Point::ZERO));
    }
}
