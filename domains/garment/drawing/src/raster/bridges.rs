//! Where a line goes on beyond the lettering or the symbol that is drawn over it. The skeleton is a tangle there, but
//! the line's own ink is whole. Places are in pixels.

use imvar_geometry::Boxes;
use kurbo::{CubicBez, ParamCurve, Point, Rect, Vec2};

use super::graph::Graph;

/// How far from a junction thinning may bend a line: a little where another crosses it, more where that grazes it.
const BENT_MM: [f64; 3] = [1.5, 4.5, 9.0];
/// A line has no sure direction over less.
const HEADING_MM: f64 = 5.5;
/// Along a line of small print.
const LONGEST_MM: f64 = 80.0;

/// A place where a way is clear of the junction that it starts from.
#[derive(Clone, Copy)]
struct Pier {
    way: usize,
    /// The points before it.
    skipped: usize,
    at: Point,
    heading: Vec2,
}

pub(super) struct Bridge {
    /// The way beyond it.
    pub(super) way: usize,
    /// They stand for so many points at the end of the way before it, and at the start of that beyond.
    pub(super) points: Vec<Point>,
    pub(super) skipped: [usize; 2],
}

pub(super) struct Bridges<'g> {
    graph: &'g Graph<'g>,
    /// By their ways.
    piers: Vec<Pier>,
    places: Boxes,
    pixel_mm: f64,
}

impl<'g> Bridges<'g> {
    pub(super) fn new(graph: &'g Graph<'g>, pixel_mm: f64) -> Self {
        let pier = |way: usize, bent_mm: f64| {
            let [skipped, reach] = [bent_mm, HEADING_MM].map(|length| (length / pixel_mm) as usize);
            // The pier at its other end needs room too.
            graph.goal(way ^ 1).filter(|_| graph.stretches[way / 2].points.len() > 2 * skipped + reach)?;
            let mut points = graph.points(way).skip(skipped);
            let at = points.next()?;
            Some(Pier { way, skipped, at, heading: (points.nth(reach - 1)? - at).normalize() })
        };
        let piers: Vec<_> =
            (0..2 * graph.stretches.len()).flat_map(|way| BENT_MM.map(|it| pier(way, it))).flatten().collect();
        let places = Boxes::new(piers.iter().map(|pier| Rect::from_points(pier.at, pier.at)));
        Self { graph, piers, places, pixel_mm }
    }

    /// The shortest that goes on smoothly from the end of a way to a free one, with ink all along.
    pub(super) fn onward(&self, way: usize, is_free: impl Fn(usize) -> bool) -> Option<Bridge> {
        /// The cosine of 20°.
        const IN_LINE: f64 = 0.94;
        let own =
            self.piers[self.piers.partition_point(|it| it.way < way ^ 1)..].iter().take_while(|it| it.way == way ^ 1);
        let spans = own.flat_map(|from| {
            self.places.near(from.at, LONGEST_MM / self.pixel_mm).map(move |to| (from, &self.piers[to]))
        });
        let is_in_line = |(from, to): &(&Pier, &Pier)| {
            let chord = (to.at - from.at).normalize();
            to.way != from.way
                && is_free(to.way)
                && chord.dot(-from.heading) >= IN_LINE
                && chord.dot(to.heading) >= IN_LINE
        };
        let mut spans: Vec<_> = spans.filter(is_in_line).collect();
        spans.sort_by(|a, b| a.0.at.distance(a.1.at).total_cmp(&b.0.at.distance(b.1.at)).then(a.1.way.cmp(&b.1.way)));
        spans.into_iter().find_map(|(from, to)| {
            Some(Bridge { way: to.way, points: self.inked_curve(from, to)?, skipped: [from.skipped, to.skipped] })
        })
    }

    fn inked_curve(&self, from: &Pier, to: &Pier) -> Option<Vec<Point>> {
        let span = from.at.distance(to.at);
        // A heading that is a little off takes a long curve off its line, so flatter ones are tried first.
        let mut curves = [0.0, 0.2, 1.0 / 3.0].into_iter().map(|pull| {
            let [first, second] = [from, to].map(|pier| pier.at - pier.heading * span * pull);
            let curve = CubicBez::new(from.at, first, second, to.at);
            (1..span as usize).map(move |step| curve.eval(step as f64 / span))
        });
        curves.find(|points| points.clone().all(|point| self.graph.ink.is_ink(point))).map(Iterator::collect)
    }
}
