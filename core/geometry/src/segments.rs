//! Fast questions about a set of straight segments.

use kurbo::{Line, Point, Rect};

use crate::bundle::{self, Bundle};
use crate::polyline::{bounds, union};
use crate::projection::{foot, share, squared_distance};

/// Segments under one box of the lowest level. Testing a few is cheaper than descending to each.
const LEAF: usize = 4;
/// Up to here, to try all the lines takes less time than to sort their segments.
const FEW_LINES: usize = 200;

/// The segments of some lines, under a tree of boxes.
///
/// Neighbours along a line are neighbours in space, so the tree is built in one pass with no sorting. That is what
/// makes it cheaper than an R-tree for an outline that is asked only a few hundred questions.
#[derive(Clone, Debug)]
pub struct Segments {
    lines: Vec<Line>,
    /// A binary heap: box `n` covers boxes `2n` and `2n + 1`, and the second half are the leaves.
    boxes: Vec<Rect>,
    /// One for each box if there are many lines, and else none.
    bundles: Vec<Bundle>,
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
        Self::of_lines(joined(points))
    }

    /// The segments of any number of lines, in no particular order.
    pub fn of_all(lines: impl IntoIterator<Item = impl IntoIterator<Item = Point>>) -> Self {
        let mut lines: Vec<_> = lines.into_iter().map(joined).filter(|line| !line.is_empty()).collect();
        if lines.len() > FEW_LINES {
            return Self::numbered(lines.into_iter().flatten().zip(0..).collect()).0;
        }
        // Unrelated lines come in any order. From left to right, their boxes overlap less.
        lines.sort_by(|a, b| a[0].p0.x.total_cmp(&b[0].p0.x));
        Self::of_lines(if lines.len() == 1 { lines.remove(0) } else { lines.concat() })
    }

    /// The segments of any number of lines, with the number that came with each one's line.
    pub fn of_numbered_lines(lines: &[(&[Point], usize)]) -> (Self, Vec<usize>) {
        /// Along a curve of this many points, neighbours lie together, so it is enough to put the curves in order.
        const CURVE: usize = 3 * LEAF;
        /// Any more might lie around each other in such numbers that their boxes rule nothing out.
        const MOST_CURVES: usize = 2000;
        let count = lines.iter().map(|(points, _)| points.len()).sum::<usize>();
        if lines.len() > if count >= CURVE * lines.len() { MOST_CURVES } else { FEW_LINES } {
            let segments = |&(points, number): &(&[Point], usize)| {
                joined(points.iter().copied()).into_iter().zip(std::iter::repeat(number))
            };
            return Self::numbered(lines.iter().flat_map(segments).collect());
        }
        let diagonal = |points: &[Point]| {
            let area = bounds(points.iter().copied());
            Line::new(area.origin(), (area.x1, area.y1))
        };
        let mut order: Vec<_> = lines.iter().map(|(points, _)| diagonal(points)).zip(0..).collect();
        bundle::sort(&mut order, lines.len().next_power_of_two());
        let (mut segments, mut numbers) = (Vec::with_capacity(count), Vec::with_capacity(count));
        for (points, number) in order.into_iter().map(|(_, line)| lines[line]) {
            join(points.iter().copied(), &mut segments);
            numbers.resize(segments.len(), number);
        }
        (Self::of_lines(segments), numbers)
    }

    /// Any segments, put in an order that suits them, with the number that each came with in that order.
    pub fn numbered(mut lines: Vec<(Line, usize)>) -> (Self, Vec<usize>) {
        let room = lines.len().next_power_of_two();
        bundle::sort(&mut lines, room);
        let (lines, numbers): (Vec<_>, _) = lines.into_iter().unzip();
        let bundles = heap(&lines, |leaf| Bundle::of(&leaf.iter().copied()), Bundle::union);
        (Self { bundles, ..Self::of_lines(lines) }, numbers)
    }

    /// These segments, in their order. Questions are quick if those that are near each other come together.
    pub fn of_lines(lines: Vec<Line>) -> Self {
        let around = |lines: &[Line]| lines.iter().map(|line| bounds([line.p0, line.p1])).fold(bounds([]), union);
        Self { boxes: heap(&lines, around, union), bundles: Vec::new(), lines }
    }

    /// The segments.
    pub fn lines(&self) -> &[Line] {
        &self.lines
    }

    /// The box around them all.
    pub fn bounds(&self) -> Rect {
        self.boxes[1]
    }

    /// The distance to the nearest segment; infinite if there is none.
    pub fn distance(&self, point: Point) -> f64 {
        self.nearest(point).map_or(f64::INFINITY, |nearest| nearest.distance)
    }

    /// Whether any segment is within `reach` of a point, which is quicker to tell than how far the nearest is.
    pub fn is_within(&self, point: Point, reach: f64) -> bool {
        self.reaches(1, point, reach * reach)
    }

    fn reaches(&self, node: usize, point: Point, squared: f64) -> bool {
        self.least_squared(node, point) <= squared
            && match self.leaf(node) {
                Some(mut leaf) => leaf.any(|(_, line)| squared_distance(line, point) <= squared),
                None => self.reaches(2 * node, point, squared) || self.reaches(2 * node + 1, point, squared),
            }
    }

    /// No segment under a node is nearer to a point than the root of this.
    #[inline]
    fn least_squared(&self, node: usize, point: Point) -> f64 {
        let by_box = squared_distance_to_box(self.boxes[node], point);
        self.bundles.get(node).map_or(by_box, |bundle| bundle.least_squared(point, by_box))
    }

    /// The nearest place, if there is any segment.
    pub fn nearest(&self, point: Point) -> Option<Nearest> {
        let mut best = (f64::INFINITY, 0);
        self.search(1, point, &mut best);
        self.place(point, best.1)
    }

    /// Like [`nearest`](Self::nearest), and faster the nearer the segment `guess` is.
    pub fn nearest_from(&self, point: Point, guess: usize) -> Option<Nearest> {
        let mut best = (squared_distance(*self.lines.get(guess)?, point), guess);
        // Climbing from the guess, all that is left to search at each level is the sibling.
        let mut node = self.boxes.len() / 2 + guess / LEAF;
        self.search(node, point, &mut best);
        while node > 1 {
            if self.least_squared(node ^ 1, point) < best.0 {
                self.search(node ^ 1, point, &mut best);
            }
            node /= 2;
        }
        self.place(point, best.1)
    }

    fn place(&self, from: Point, segment: usize) -> Option<Nearest> {
        let point = foot(*self.lines.get(segment)?, from);
        Some(Nearest { point, distance: (point - from).length_squared().sqrt(), segment })
    }

    /// The nearest place on a ring that is reached by sliding along it from the segment `start`, only ever coming nearer.
    pub(crate) fn nearest_along(&self, point: Point, start: usize) -> Option<Nearest> {
        let at = |segment: usize| {
            let line = *self.lines.get(segment)?;
            let share = share(line, point);
            let place = line.p0 + (line.p1 - line.p0) * share;
            Some((segment, share, place, (place - point).length_squared()))
        };
        let (mut best, count) = (at(start)?, self.lines.len());
        loop {
            let (segment, share, place, squared) = best;
            let next = match share {
                1.0.. if segment + 1 == count => at(0),
                1.0.. => at(segment + 1),
                ..=0.0 => at(segment.checked_sub(1).unwrap_or(count - 1)),
                _ => None,
            };
            match next.filter(|next| next.3 < squared) {
                Some(nearer) => best = nearer,
                None => return Some(Nearest { point: place, distance: squared.sqrt(), segment }),
            }
        }
    }

    fn search(&self, node: usize, point: Point, best: &mut (f64, usize)) {
        if let Some(leaf) = self.leaf(node) {
            for (segment, line) in leaf {
                let squared = squared_distance(line, point);
                if squared < best.0 {
                    *best = (squared, segment);
                }
            }
            return;
        }
        let child = |child: usize| (self.least_squared(child, point), child);
        let (left, right) = (child(2 * node), child(2 * node + 1));
        let (nearer, farther) = if left.0 <= right.0 { (left, right) } else { (right, left) };
        if nearer.0 < best.0 {
            self.search(nearer.1, point, best);
        }
        if farther.0 < best.0 {
            self.search(farther.1, point, best);
        }
    }

    /// Calls `found` with each segment that comes within `reach` of a point, and the share of it before its nearest place.
    pub fn within(&self, point: Point, reach: f64, mut found: impl FnMut(usize, f64)) {
        self.gather(1, point, reach * reach, &mut found);
    }

    fn gather(&self, node: usize, point: Point, squared: f64, found: &mut impl FnMut(usize, f64)) {
        match self.leaf(node) {
            _ if self.least_squared(node, point) > squared => {}
            Some(leaf) => leaf
                .filter(|&(_, line)| squared_distance(line, point) <= squared)
                .for_each(|(segment, line)| found(segment, share(line, point))),
            None => [2 * node + 1, 2 * node].into_iter().for_each(|child| self.gather(child, point, squared, found)),
        }
    }

    /// Calls `found` wherever a segment crosses the probe. Passing through a vertex counts once.
    pub fn crossings(&self, probe: Line, mut found: impl FnMut(Hit)) {
        self.cross(1, &probe, &Rect::from_points(probe.p0, probe.p1), &mut found);
    }

    #[inline]
    fn may_cross(&self, node: usize, probe: &Line, reach: &Rect) -> bool {
        let (area, direction) = (self.boxes[node], probe.p1 - probe.p0);
        let half_breadth = || (direction.x.abs() * area.height() + direction.y.abs() * area.width()) * 0.5;
        // The factor keeps a box whose corner the probe only just touches.
        area.overlaps(*reach) && direction.cross(area.center() - probe.p0).abs() <= half_breadth() * (1.0 + 1e-9)
    }

    fn cross(&self, node: usize, probe: &Line, reach: &Rect, found: &mut impl FnMut(Hit)) {
        let Some(leaf) = self.leaf(node) else {
            for child in [2 * node, 2 * node + 1] {
                if self.may_cross(child, probe, reach) {
                    self.cross(child, probe, reach, found);
                }
            }
            return;
        };
        let direction = probe.p1 - probe.p0;
        for (segment, line) in leaf {
            let (before, after) = (direction.cross(line.p0 - probe.p0), direction.cross(line.p1 - probe.p0));
            if (before > 0.0) != (after > 0.0) {
                let along = (line.p0 - probe.p0).cross(line.p1 - line.p0) / (after - before);
                if (0.0..=1.0).contains(&along) {
                    found(Hit { along, segment, leftward: after > 0.0 });
                }
            }
        }
    }

    /// Whether the boxes of any two segments of a ring meet, other than those of neighbours.
    pub(crate) fn may_cross_itself(&self) -> bool {
        (1..self.boxes.len()).any(|node| match self.leaf(node) {
            Some(_) => self.may_meet(node, node),
            None => self.may_meet(2 * node, 2 * node + 1),
        })
    }

    /// For two nodes of one level.
    fn may_meet(&self, first: usize, second: usize) -> bool {
        if !self.boxes[first].overlaps(self.boxes[second]) {
            return false;
        }
        let Some(mut own) = self.leaf(first) else {
            return [(0, 0), (0, 1), (1, 0), (1, 1)].iter().any(|(a, b)| self.may_meet(2 * first + a, 2 * second + b));
        };
        own.any(|(index, line)| {
            let is_apart = |other: usize| (index + 2..index + self.lines.len() - 1).contains(&other);
            let mut others = self.leaf(second).into_iter().flatten().filter(|it| is_apart(it.0));
            others.any(|(_, other)| bounds([line.p0, line.p1]).overlaps(bounds([other.p0, other.p1])))
        })
    }

    /// Whether the segments, which must form rings, wind around a point.
    pub fn encloses(&self, point: Point) -> bool {
        self.winding(point) != 0
    }

    /// How many times the segments, which must form rings, go anticlockwise around a point.
    pub fn winding(&self, point: Point) -> i32 {
        if self.bounds().contains(point) { self.wind(1, point) } else { 0 }
    }

    /// Counts the crossings to the right of a point.
    fn wind(&self, node: usize, point: Point) -> i32 {
        let turn = |(_, Line { p0, p1 }): (usize, Line)| {
            let rise = i32::from(p1.y > point.y) - i32::from(p0.y > point.y);
            if (p0 - point).cross(p1 - p0) * f64::from(rise) >= 0.0 { rise } else { 0 }
        };
        if let Some(leaf) = self.leaf(node) {
            return leaf.map(turn).sum();
        }
        let below = |child: usize| {
            let area = self.boxes[child];
            if (area.y0..area.y1).contains(&point.y) && point.x <= area.x1 { self.wind(child, point) } else { 0 }
        };
        below(2 * node) + below(2 * node + 1)
    }

    #[inline]
    fn leaf(&self, node: usize) -> Option<impl Iterator<Item = (usize, Line)>> {
        let first = node.checked_sub(self.boxes.len() / 2)? * LEAF;
        let lines = self.lines.get(first..self.lines.len().min(first + LEAF)).unwrap_or_default();
        Some((first..).zip(lines.iter().copied()))
    }
}

/// What is known of the segments under each node.
fn heap<T: Copy>(lines: &[Line], of_leaf: impl Fn(&[Line]) -> T, union: impl Fn(T, T) -> T) -> Vec<T> {
    let leaves = lines.len().div_ceil(LEAF).next_power_of_two();
    let mut nodes = vec![of_leaf(&[]); 2 * leaves];
    for (leaf, lines) in nodes[leaves..].iter_mut().zip(lines.chunks(LEAF)) {
        *leaf = of_leaf(lines);
    }
    for node in (1..leaves).rev() {
        nodes[node] = union(nodes[2 * node], nodes[2 * node + 1]);
    }
    nodes
}

fn joined(points: impl IntoIterator<Item = Point>) -> Vec<Line> {
    let mut lines = Vec::new();
    join(points, &mut lines);
    lines
}

fn join(points: impl IntoIterator<Item = Point>, lines: &mut Vec<Line>) {
    let (mut points, before) = (points.into_iter(), lines.len());
    let Some(mut last) = points.next() else { return };
    lines.extend(points.map(|point| Line::new(std::mem::replace(&mut last, point), point)));
    if lines.len() == before {
        lines.push(Line::new(last, last));
    }
}

#[inline]
fn squared_distance_to_box(area: Rect, point: Point) -> f64 {
    // `f64::max` would spend as long again on NaN, which never gets here.
    let larger = |a: f64, b: f64| if a > b { a } else { b };
    let x = larger(larger(area.x0 - point.x, point.x - area.x1), 0.0);
    let y = larger(larger(area.y0 - point.y, point.y - area.y1), 0.0);
    x * x + y * y
}

#[cfg(test)]
mod tests {
    use kurbo::{BezPath, Shape};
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
    fn nothing_is_near_no_segments() {
        let none = Segments::new([]);
        assert_eq!(none.nearest(Point::ZERO), None);
        assert!(!none.encloses(Point::ZERO));
    }
}
