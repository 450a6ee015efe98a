//! Follows lines through the junctions of a skeleton, as the pen that drew them went. Places are in pixels.

use imvar_geometry::Segments;
use kurbo::{Point, Vec2};

use super::bridges::{Bridge, Bridges};
use super::graph::Graph;
use super::ink::Bitmap;

/// A stretch of this length is part of no letter, and of no notch.
const LONG_MM: f64 = 15.0;
/// The cosine of 30°.
const STRAIGHT_ON: f64 = 0.87;

/// Each line, and whether it meets no other. Those with the most ink are followed first, so that an outline goes on
/// through the lettering that crosses it.
pub(super) fn walk_all(graph: &Graph, drawn: &Bitmap, pixel_mm: f64) -> Vec<(Vec<Point>, bool)> {
    let widths: Vec<_> = graph.stretches.iter().map(|stretch| drawn.width_along(&stretch.points)).collect();
    let ink = |stretch: usize| graph.stretches[stretch].length * widths[stretch].max(1.0);
    let mut order: Vec<_> = (0..widths.len()).collect();
    order.sort_by(|&a, &b| ink(b).total_cmp(&ink(a)));
    let mut walker =
        Walker { graph, bridges: Bridges::new(graph, pixel_mm), is_used: vec![false; widths.len()], widths, pixel_mm };
    order.into_iter().filter_map(|stretch| walker.walk(stretch)).collect()
}

struct Walker<'g> {
    graph: &'g Graph<'g>,
    bridges: Bridges<'g>,
    /// Of each stretch.
    widths: Vec<f64>,
    is_used: Vec<bool>,
    pixel_mm: f64,
}

/// Where a line is about to go on from.
#[derive(Clone, Copy)]
struct Course {
    tip: Point,
    heading: Vec2,
    /// The way that closes the line.
    home: Option<usize>,
    width: f64,
}

impl Walker<'_> {
    /// `None` if the stretch is part of an earlier line.
    fn walk(&mut self, stretch: usize) -> Option<(Vec<Point>, bool)> {
        if std::mem::replace(&mut self.is_used[stretch], true) {
            return None;
        }
        let mut points: Vec<_> = self.graph.points(2 * stretch).collect();
        let (mut is_apart, mut is_closed) = (true, false);
        for (mut way, home) in [(2 * stretch, Some(2 * stretch)), (2 * stretch + 1, None)] {
            while let Some(index) = self.graph.goal(way).filter(|_| !is_closed) {
                let junction = &self.graph.junctions[index];
                is_apart &= junction.ways.len() <= 2;
                let heading = match points[..] {
                    [first] | [first, _] => (junction.at - first).normalize(),
                    _ => -self.heading(points.iter().rev().copied()),
                };
                let course = Course { tip: points[points.len() - 1], heading, home, width: self.widths[stretch] };
                let (next, skipped) = if let Some(back) = self.round_a_tip(&mut points, index, course) {
                    (back, 0)
                } else if let Some(beyond) = self.bridge(&mut points, way, course) {
                    beyond
                } else if let Some(next) = self.onward(points.len(), index, course) {
                    points.extend(junction.is_exact.then_some(junction.at));
                    (next, 0)
                } else {
                    points.push(junction.at);
                    break;
                };
                is_closed = Some(next) == home;
                if is_closed {
                    points.drain(..skipped);
                    points.push(points[0]);
                } else {
                    points.extend(self.graph.points(next).skip(skipped));
                }
                (way, self.is_used[next / 2]) = (next, true);
            }
            points.reverse();
        }
        Some((points, is_apart))
    }

    /// Adds the line that leads over a tangle from the end of a way, and returns the way beyond it with the number of
    /// its points that are passed.
    fn bridge(&mut self, points: &mut Vec<Point>, way: usize, course: Course) -> Option<(usize, usize)> {
        /// How far the skeleton of a line strays from its middle, where another runs along it.
        const STRAYS_MM: f64 = 0.8;
        let graph = self.graph;
        let is_free =
            |next: usize| (!self.is_used[next / 2] || Some(next) == course.home) && !self.is_finer(next, course);
        let mut next = vec![graph.goal(way)?];
        let Bridge { way: beyond, points: bridge, skipped } = self.bridges.onward(way, is_free)?;
        let line = Segments::new(bridge.iter().copied());
        while let Some(junction) = next.pop() {
            for &under in &graph.junctions[junction].ways {
                let is_under = || graph.points(under).all(|point| line.distance(point) * self.pixel_mm <= STRAYS_MM);
                if !self.is_used[under / 2] && under / 2 != beyond / 2 && is_under() {
                    self.is_used[under / 2] = true;
                    next.extend(graph.goal(under));
                }
            }
        }
        points.truncate(points.len().saturating_sub(skipped[0]).max(1));
        points.extend(bridge);
        Some((beyond, skipped[1]))
    }

    fn free_ways(&self, junction: usize, course: Course) -> Vec<usize> {
        let ways = self.graph.junctions[junction].ways.iter().copied();
        ways.filter(|&way| !self.is_used[way / 2] || Some(way) == course.home).collect()
    }

    fn is_long(&self, way: usize) -> bool {
        self.graph.stretches[way / 2].length * self.pixel_mm >= LONG_MM
    }

    /// Towards the tip of a dart its two sides run into one. Adds that tip, and returns the way back from it.
    fn round_a_tip(&mut self, points: &mut Vec<Point>, junction: usize, course: Course) -> Option<usize> {
        /// The cosine of 40°.
        const ACUTE: f64 = 0.77;
        let graph = self.graph;
        let meeting = &graph.junctions[junction];
        let (stem, end, back) = match (&self.free_ways(junction, course)[..], meeting.ways.len()) {
            (&[back], 2) => (None, meeting.twig?, back),
            (&[a, b], 3) => {
                let (stem, back) = [(a, b), (b, a)].into_iter().find(|&(stem, _)| graph.goal(stem).is_none())?;
                (Some(stem), graph.points(stem).last()?, back)
            }
            _ => return None,
        };
        let outward = (end - meeting.at).normalize();
        let is_a_tip = points.len() as f64 * self.pixel_mm >= LONG_MM
            && outward.dot(course.heading) > ACUTE
            && self.heading(graph.points(back)).dot(course.heading) < -ACUTE;
        is_a_tip.then(|| {
            stem.into_iter().for_each(|stem| self.is_used[stem / 2] = true);
            points.push(end);
            back
        })
    }

    /// The way on from a junction, for a line that has so many points.
    fn onward(&self, count: usize, junction: usize, course: Course) -> Option<usize> {
        let (mut ways, all) = (self.free_ways(junction, course), self.graph.junctions[junction].ways.len());
        if all == 2 {
            return ways.first().copied();
        }
        let (is_first, has_come_far) = (ways.len() + 1 == all, count as f64 * self.pixel_mm >= LONG_MM);
        // A bold line turns a corner sooner than it becomes a fine one.
        if has_come_far && ways.iter().any(|&way| self.is_long(way) && !self.is_finer(way, course)) {
            ways.retain(|&way| !self.is_finer(way, course));
        }
        let straightest = ways.iter().map(|&way| (self.alignment(way, course), way));
        let straight_on = straightest.max_by(|a, b| a.0.total_cmp(&b.0)).filter(|it| it.0 >= STRAIGHT_ON);
        let round_a_corner = || match ways.iter().copied().filter(|&way| self.is_long(way)).collect::<Vec<_>>()[..] {
            [way] if has_come_far && is_first && self.is_a_corner(way, &ways) => Some(way),
            _ => None,
        };
        straight_on.map(|it| it.1).or_else(round_a_corner)
    }

    fn is_finer(&self, way: usize, course: Course) -> bool {
        /// An upright line is a whole number of pixels wide, so one more or less says nothing.
        const LEAST_PIXELS: f64 = 1.1;
        const SHARE: f64 = 0.7;
        const SHORTEST_MM: f64 = 3.0;
        self.graph.stretches[way / 2].length * self.pixel_mm >= SHORTEST_MM
            && self.widths[way / 2] < (SHARE * course.width).min(course.width - LEAST_PIXELS)
    }

    /// How well a way keeps to the course, as a cosine.
    fn alignment(&self, way: usize, course: Course) -> f64 {
        let goal = self.graph.goal(way).map(|it| self.graph.junctions[it].at);
        self.heading([course.tip].into_iter().chain(self.graph.points(way)).chain(goal)).dot(course.heading)
    }

    /// Whether no other way that is longer than a notch or an allowance is in line with this one.
    fn is_a_corner(&self, way: usize, ways: &[usize]) -> bool {
        let heading = |way| self.heading(self.graph.points(way));
        let goes_on =
            |other: usize| self.graph.goal(other).is_some() && heading(other).dot(heading(way)) < -STRAIGHT_ON;
        !ways.iter().any(|&other| other != way && goes_on(other))
    }

    fn heading(&self, mut points: impl Iterator<Item = Point>) -> Vec2 {
        const REACH_MM: f64 = 5.0;
        let first = points.next().unwrap_or_default();
        let (mut last, reach) = (first, (REACH_MM / self.pixel_mm).max(6.0));
        let far = points.find(|&point| {
            last = point;
            point.distance(first) >= reach
        });
        (far.unwrap_or(last) - first).normalize()
    }
}
