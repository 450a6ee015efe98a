//! Long segments that lie side by side. If they are slanted, each one's box covers all the others, and rules none out.

use kurbo::{Line, Point, Rect};

use crate::polyline::{bounds, union};
use crate::projection::foot;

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

    /// No segment of each of some bundles is nearer to a point than the root of this, which is at least what is `known`.
    #[inline(never)]
    pub(crate) fn least_squared<const N: usize>(bundles: &[Self; N], point: Point, known: [f64; N]) -> [f64; N] {
        std::array::from_fn(|index| {
            let Self(ends) = bundles[index];
            let axis = Line::new(ends[0].center(), ends[1].center());
            let [at_start, at_end] = ends.map(|area| area.size().to_vec2().length_squared());
            let distance = (foot(axis, point) - point).length() - at_start.max(at_end).sqrt() / 2.0;
            distance.max(0.0).powi(2).max(known[index])
        })
    }
}

/// Orders segments so that the first and the second half of `room` are each a bundle, and likewise their halves.
pub(crate) fn sort(lines: &mut [(Line, usize)], room: usize) {
    let half = room / 2;
    if lines.len() <= 1 {
        return;
    } else if lines.len() <= half {
        return sort(lines, half);
    }
    let Bundle([starts, stops]) = Bundle::of(&lines.iter().map(|it| it.0));
    let spreads = [starts.width(), starts.height(), stops.width(), stops.height()];
    let widest = (0..4).max_by(|&a, &b| spreads[a].total_cmp(&spreads[b])).unwrap_or_default();
    let key = |(line, _): &(Line, usize)| {
        let end = ends(*line)[widest / 2];
        [end.x, end.y][widest % 2]
    };
    lines.select_nth_unstable_by(half, |a, b| key(a).total_cmp(&key(b)));
    let (first, second) = lines.split_at_mut(half);
    sort(first, half);
    sort(second, half);
}

/// In one order, whichever way it was drawn.
fn ends(Line { p0, p1 }: Line) -> [Point; 2] {
    if (p0.x, p0.y) <= (p1.x, p1.y) { [p0, p1] } else { [p1, p0] }
}
