//! Follows one line over a set of segments, and finds the runs of it that lie on none.

use imvar_geometry::{Gap, Nearest, Segments};
use kurbo::{Line, ParamCurve, ParamCurveNearest, Point};

use super::LIMIT_MM;
use super::coverage::Way;

/// How exactly the end of a run is found.
const ACCURACY_MM: f64 = 0.04;

/// Whether a run beside some segment does not count.
type IsAGap<'g> = &'g dyn Fn(&[Point], usize) -> bool;

/// Goes along a line, in steps as long as the nearest segment of a target allows.
pub(super) struct Walk<'w> {
    target: &'w Segments,
    /// How near a segment must be to cover a place.
    reach: &'w dyn Fn(usize) -> f64,
    /// How far to look beyond the nearest segment, for a wider line that lies over it.
    pub(super) most_reach: f64,
    pub(super) is_a_gap: Option<IsAGap<'w>>,
    stops_early: bool,
    /// The segment that was nearest last, and the one that covered last.
    guess: usize,
    covering: Option<usize>,
    open: Option<(Vec<Point>, Gap)>,
    runs: Vec<(Vec<Point>, Gap)>,
}

impl<'w> Walk<'w> {
    /// Along an uncovered run. A hole in the target that lies between two steps is too short to be past any limit.
    pub(super) const SHORTEST_STEP_MM: f64 = 0.5;

    pub(super) fn new(target: &'w Segments, reach: &'w dyn Fn(usize) -> f64, stops_early: bool) -> Self {
        Self {
            target,
            reach,
            most_reach: 0.0,
            is_a_gap: None,
            stops_early,
            guess: 0,
            covering: None,
            open: None,
            runs: Vec::new(),
        }
    }

    /// Whether a target has all of a line.
    pub(super) fn stays_on(target: &'w Segments, reach: &'w dyn Fn(usize) -> f64, line: &[Point], way: Way) -> bool {
        let mut walk = Self::new(target, reach, true);
        walk.along(line.iter().map(|&point| way.motion * point));
        walk.finish().is_empty()
    }

    pub(super) fn along(&mut self, mut points: impl Iterator<Item = Point>) {
        let Some(mut from) = points.next() else { return };
        let mut nearest = self.visit(from);
        // How far the line may go on from the last place that was looked at, and surely stay clear of the target.
        let mut clear_mm = self.clearance(nearest);
        for to in points {
            if self.is_done() {
                return;
            }
            clear_mm -= from.distance(to);
            match &mut self.open {
                Some((run, _)) if clear_mm > 0.0 => run.push(to),
                _ => {
                    nearest = self.cross(Line::new(from, to), nearest);
                    clear_mm = self.clearance(nearest);
                }
            }
            from = to;
        }
    }

    /// Near the target, every vertex is looked at, since a plugin's limit may hang on the farthest.
    fn clearance(&self, nearest: Option<Nearest>) -> f64 {
        const NEAR_MM: f64 = 1.0;
        nearest.map_or(0.0, |nearest| (nearest.distance - self.most_reach.max(NEAR_MM)) / 2.0)
    }

    pub(super) fn finish(mut self) -> Vec<(Vec<Point>, Gap)> {
        self.close(None);
        self.runs
    }

    fn is_done(&self) -> bool {
        self.stops_early && (!self.runs.is_empty() || (self.open.is_some() && self.is_a_gap.is_none()))
    }

    /// Goes to the end of a segment, from its start whose nearest place is known. Returns that of its end.
    fn cross(&mut self, line: Line, mut nearest: Option<Nearest>) -> Option<Nearest> {
        let (whole, mut along) = (line.length(), 0.0);
        // How long a leap is worth trying. It shrinks quickly where leaps fail, as they do in a crowd of lines.
        let mut stride = whole;
        while let Some(Nearest { distance, segment, .. }) = nearest.filter(|_| !self.is_done()) {
            let (other, reach) = (self.target.lines()[segment], (self.reach)(segment));
            // The distance to one segment is convex, so what holds at both ends of a step holds all along it.
            let is_within =
                |along: f64, most: f64| other.nearest(line.eval(along / whole), 0.0).distance_sq <= most * most;
            // How far it is to the place opposite the far end of that segment.
            let opposite = [other.p0, other.p1].map(|end| (end - line.p0).dot(line.p1 - line.p0) / whole);
            let opposite = opposite[0].max(opposite[1]).clamp(along, whole);
            let step = along + Self::SHORTEST_STEP_MM.max((distance - reach) / 2.0);
            let landing = opposite.min(along + stride);
            stride *= 1.25;
            if distance > reach && landing > step {
                let span = line.subsegment(along / whole..landing / whole);
                match self.leap(span, segment) {
                    Some(end) if landing >= whole => return self.note(line.p1, Some(end)),
                    Some(end) => {
                        (along, nearest) = (landing, self.note(span.p1, Some(end)));
                        continue;
                    }
                    None => stride = (landing - along) / 3.0,
                }
            }
            along = if distance > reach {
                let runs_alongside = opposite > step && is_within(opposite, distance + ACCURACY_MM);
                let stays_clear =
                    || !is_within(opposite, distance - ACCURACY_MM) && !is_within(step, distance - ACCURACY_MM);
                // A line that keeps within the least limit of one segment hides nothing that needs review.
                let shares = [1.0, 0.5, 0.125, 0.03].map(|share| along + share * (opposite - along));
                let stays_near = |&end: &f64| distance <= LIMIT_MM && end > step && is_within(end, LIMIT_MM);
                if runs_alongside && stays_clear() {
                    opposite
                } else {
                    shares.into_iter().find(stays_near).unwrap_or(step)
                }
            } else if is_within(whole, reach) {
                self.covering = Some(segment);
                return Some(Nearest { point: line.p1, distance: 0.0, segment });
            } else if opposite > along + ACCURACY_MM && is_within(opposite, reach) {
                opposite + ACCURACY_MM
            } else {
                let (mut inside, mut outside) = (along, whole);
                while outside - inside > ACCURACY_MM {
                    let middle = f64::midpoint(inside, outside);
                    *if is_within(middle, reach) { &mut inside } else { &mut outside } = middle;
                }
                outside
            };
            if along >= whole {
                break;
            }
            nearest = self.visit(line.eval(along / whole));
        }
        self.visit(line.p1)
    }

    /// The nearest place to the end of an uncovered span that keeps clear of the segment nearest to its start, if no other
    /// is nearer there. The span is then farthest from the target at one of its ends, and needs no steps between them.
    fn leap(&self, span: Line, segment: usize) -> Option<Nearest> {
        let other = self.target.lines()[segment];
        let side = |place: Point| (other.p1 - other.p0).cross(place - other.p0) > 0.0;
        let reach = (self.reach)(segment).max(self.most_reach);
        let own =
            self.nearest_on(segment, span.p1).filter(|own| own.distance > reach && side(span.p0) == side(span.p1))?;
        self.target.nearest_from(span.p1, segment).filter(|end| end.distance >= own.distance - ACCURACY_MM)
    }

    fn visit(&mut self, place: Point) -> Option<Nearest> {
        self.note(place, self.next_segment_at(place).or_else(|| self.target.nearest_from(place, self.guess)))
    }

    /// Takes note of a place, given the nearest to it.
    fn note(&mut self, place: Point, mut nearest: Option<Nearest>) -> Option<Nearest> {
        if nearest.is_some_and(|nearest| ((self.reach)(nearest.segment)..self.most_reach).contains(&nearest.distance)) {
            self.target.within(place, self.most_reach, |segment, _| {
                nearest =
                    self.nearest_on(segment, place).filter(|other| other.distance <= (self.reach)(segment)).or(nearest);
            });
        }
        self.guess = nearest.map_or(0, |nearest| nearest.segment);
        match nearest {
            Some(Nearest { distance, segment, .. }) if distance <= (self.reach)(segment) => {
                self.close(Some(segment));
                self.covering = Some(segment);
            }
            _ => {
                let (distance, to) =
                    nearest.map_or((f64::INFINITY, place), |nearest| (nearest.distance, nearest.point));
                let gap = Gap { distance, from: place, to };
                let (points, widest) = self.open.get_or_insert_with(|| (Vec::new(), gap));
                points.push(place);
                *widest = if distance > widest.distance { gap } else { *widest };
            }
        }
        nearest
    }

    /// A line that lies on the target mostly goes on along the segment before or after the last.
    fn next_segment_at(&self, place: Point) -> Option<Nearest> {
        let last = self.covering.filter(|_| self.open.is_none())?;
        let neighbours =
            [last, last + 1, last.wrapping_sub(1)].into_iter().filter_map(|segment| self.nearest_on(segment, place));
        neighbours
            .min_by(|a, b| a.distance.total_cmp(&b.distance))
            .filter(|nearest| nearest.distance <= ACCURACY_MM / 2.0)
    }

    fn nearest_on(&self, segment: usize, place: Point) -> Option<Nearest> {
        let line = self.target.lines().get(segment)?;
        let point = line.eval(line.nearest(place, 0.0).t);
        Some(Nearest { point, distance: (point - place).length_squared().sqrt(), segment })
    }

    /// Ends the open run, where the segment `next` takes over. A gap may end on a line that only crosses, so the segment
    /// before it counts as well.
    fn close(&mut self, next: Option<usize>) {
        let is_a_gap = |run: &[Point]| {
            let mut beside = [next, self.covering].into_iter().flatten();
            self.is_a_gap.is_some_and(|is_a_gap| beside.any(|segment| is_a_gap(run, segment)))
        };
        if let Some(run) = self.open.take().filter(|(points, _)| !is_a_gap(points)) {
            self.runs.push(run);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The first and the last x of each run of a line along the x axis, and its distance, to a millimetre.
    fn runs(target: &[&[(f64, f64)]]) -> Vec<[f64; 3]> {
        let target = Segments::of_all(target.iter().map(|line| line.iter().map(|&point| Point::from(point))));
        let mut walk = Walk::new(&target, &|_| 0.2, false);
        walk.along([Point::ZERO, Point::new(100.0, 0.0)].into_iter());
        let ends = |(points, gap): (Vec<Point>, Gap)| [points[0].x, points[points.len() - 1].x, gap.distance];
        walk.finish().into_iter().map(|run| ends(run).map(f64::round)).collect()
    }

    #[test]
    fn how_the_target_is_split_does_not_matter() {
        assert!(runs(&[&[(100.0, 0.1), (70.0, 0.0)], &[(-9.0, 0.0), (33.0, -0.1), (70.0, 0.0)]]).is_empty());
    }

    #[test]
    fn a_hole_between_two_vertices_is_a_run() {
        assert_eq!(runs(&[&[(0.0, 0.0), (40.0, 0.0)], &[(42.4, 0.0), (100.0, 0.0)]]), [[40.0, 42.0, 1.0]]);
    }

    #[test]
    fn the_widest_gap_is_found_where_one_segment_hands_over_to_another() {
        let crossing: [&[_]; 2] = [&[(0.0, 1.0), (100.0, 9.0)], &[(0.0, -9.0), (100.0, -1.0)]];
        assert_eq!(runs(&crossing), [[0.0, 100.0, 5.0]]);
    }

    #[test]
    fn a_line_beside_the_target_is_one_run() {
        assert_eq!(runs(&[&[(0.0, 3.0), (100.0, 3.0)]]), [[0.0, 100.0, 3.0]]);
    }
}
