//! Long segments that lie side by side. If they are slanted, each one's box covers all the others, and rules none out.

use kurbo::{Line, Point, Rect};

use crate::polyline::{bounds, union};
use crate::projection::squared_distance;

/// Some segments, known by where they start and where they end.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Bundle([Rect; 2]);

impl Bundle {
    pub(crate) fn of(lines: &(impl Iterator<Item = Line> + Clone)) -> Self {
        Self([0, 1].map(|end| bounds(lines.clone().map(|line| ends(line)[end]))))
    }

    pub(crate) fn union(self, other: Self) -> Self {
        Self([0, 1].map(|end| union(self.0[end], other.0[end])))
    }

    pub(crate) fn capsule(self) -> Capsule {
        let [at_start, at_end] = self.0.map(|area| area.size().to_vec2().length());
        Capsule { axis: Line::new(self.0[0].center(), self.0[1].center()), radius: at_start.max(at_end) / 2.0 }
    }
}

/// The places within a radius of a segment. It holds all of a [`Bundle`].
#[derive(Clone, Copy, Debug)]
pub(crate) struct Capsule {
    axis: Line,
    radius: f64,
}

impl Capsule {
    /// Whether it may rule out more than a box does. Around short segments it is round, and does not.
    pub(crate) fn is_long(&self) -> bool {
        self.axis.length() > self.radius
    }

    /// The square of its distance from a point.
    #[inline]
    pub(crate) fn squared_distance(&self, point: Point) -> f64 {
        (squared_distance(self.axis, point).sqrt() - self.radius).max(0.0).powi(2)
    }
}

/// Orders segments so that the first and the second half of `room` are each a bundle, and likewise their halves.
pub(crate) fn sort(lines: &mut [(Line, usize)], room: usize) {
    /// So many tell well enough which way the segments spread most.
    const SAMPLES: usize = 32;
    let half = room / 2;
    if lines.len() <= 1 {
        return;
    } else if lines.len() <= half {
        return sort(lines, half);
    }
    let Bundle([starts, stops]) = Bundle::of(&lines.iter().step_by(lines.len().div_ceil(SAMPLES)).map(|it| it.0));
    let spreads = [starts.width(), starts.height(), stops.width(), stops.height()];
    let widest = (0..4).max_by(|&a, &b| spreads[a].total_cmp(&spreads[b])).unwrap_or_default();
    // Each axis has a copy of the selection, in which reading the key takes no branch.
    match widest {
        0 => select(lines, half, |[start, _]| start.x),
        1 => select(lines, half, |[start, _]| start.y),
        2 => select(lines, half, |[_, stop]| stop.x),
        _ => select(lines, half, |[_, stop]| stop.y),
    }
    let (first, second) = lines.split_at_mut(half);
    sort(first, half);
    sort(second, half);
}

fn select(lines: &mut [(Line, usize)], count: usize, key: impl Fn([Point; 2]) -> f64) {
    lines.select_nth_unstable_by(count, |a, b| key(ends(a.0)).total_cmp(&key(ends(b.0))));
}

/// In one order, whichever way it was drawn.
#[inline]
fn ends(Line { p0, p1 }: Line) -> [Point; 2] {
    if p0.x < p1.x || (p0.x <= p1.x && p0.y <= p1.y) { [p0, p1] } else { [p1, p0] }
}
