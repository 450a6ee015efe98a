//! The cut line: an outline, moved outward by a width that may differ from side to side.

use i_overlay::core::fill_rule::FillRule;
use i_overlay::float::simplify::SimplifyShape;
use imvar_geometry::signed_area;
use kurbo::{Line, Point, Vec2};

/// A corner is cut off where it would run on for more than this many allowances. Corners down to 53° stay whole.
const MITRE_LIMIT: f64 = 2.0;
/// Below this sine two sides are in line, and where they meet is only noise.
const IN_LINE: f64 = 1e-9;

/// A straight stretch of an outline, with its allowance.
#[derive(Clone, Copy, Debug)]
pub(super) struct Side {
    pub(super) line: Line,
    pub(super) width: f64,
}

impl Side {
    fn heading(self) -> Vec2 {
        (self.line.p1 - self.line.p0).normalize()
    }

    fn shift(self) -> Vec2 {
        self.heading().turn_90() * -self.width
    }
}

/// How the cut line gets round one vertex.
struct Corner {
    points: Vec<Point>,
    /// How much it takes off the cut line before it, and after it.
    trims: [f64; 2],
}

impl Corner {
    fn is_trimming(&self) -> bool {
        self.trims.iter().any(|&trim| trim > 0.0)
    }
}

/// The ring around some sides, which run end to end in either direction and close.
pub(super) fn cut_line(mut sides: Vec<Side>) -> Vec<Point> {
    if signed_area(&sides.iter().map(|side| side.line.p0).collect::<Vec<_>>()) < 0.0 {
        sides = sides.into_iter().rev().map(|side| Side { line: side.line.reversed(), ..side }).collect();
    }
    let count = sides.len();
    let corners: Vec<_> = (0..count).map(|index| corner(sides[(index + count - 1) % count], sides[index])).collect();

    // Where a wide allowance ends against a narrow one, the last few vertices of a curve lie beyond the corner.
    let mut is_trimmed = vec![false; count];
    for (index, corner) in corners.iter().enumerate() {
        let vertex = sides[index].line.p0;
        for (trim, step) in corner.trims.into_iter().zip([count - 1, 1]) {
            let neighbours = (1..count).map(|steps| (index + steps * step) % count);
            let is_beyond = |&it: &usize| sides[it].line.p0.distance(vertex) < trim && !corners[it].is_trimming();
            neighbours.take_while(is_beyond).for_each(|it| is_trimmed[it] = true);
        }
    }
    let kept = corners.into_iter().zip(is_trimmed).filter(|(_, is_trimmed)| !is_trimmed);
    without_loops(kept.flat_map(|(corner, _)| corner.points))
}

fn corner(before: Side, after: Side) -> Corner {
    let (vertex, turn) = (after.line.p0, before.heading().cross(after.heading()));
    let (end, start) = (vertex + before.shift(), vertex + after.shift());
    let plain = |points| Corner { points, trims: [0.0; 2] };
    if turn.abs() < IN_LINE {
        return plain(vec![end, start]);
    }
    // How far each moved side must run on to meet the other.
    let runs = [(start - end).cross(after.heading()) / turn, before.heading().cross(start - end) / turn];
    let mitre = end + before.heading() * runs[0];
    let limit = MITRE_LIMIT * before.width.max(after.width);
    if turn < 0.0 {
        let fits = runs[0].abs() <= before.line.length() / 2.0 && runs[1].abs() <= after.line.length() / 2.0;
        // The detour by the vertex makes a loop inside the allowance, whatever else overlaps there.
        plain(if fits && runs[0].max(runs[1]) <= 0.0 { vec![mitre] } else { vec![end, vertex, start] })
    } else if runs.iter().all(|run| run.abs() <= limit) {
        Corner { points: vec![mitre], trims: runs.map(|run| (-run).max(0.0)) }
    } else if runs.iter().all(|&run| run > 0.0) {
        plain(vec![end + before.heading() * runs[0].min(limit), start - after.heading() * runs[1].min(limit)])
    } else {
        plain(vec![end, start])
    }
}

/// The outer boundary of all that a ring winds around. Scissors cannot reach a hole, so holes are dropped.
fn without_loops(ring: impl Iterator<Item = Point>) -> Vec<Point> {
    let ring: Vec<_> = ring.map(|point| [point.x, point.y]).collect();
    let boundaries = ring.simplify_shape(FillRule::NonZero).into_iter().flatten();
    let rings = boundaries.map(|it| it.iter().chain(it.first()).map(|&[x, y]| Point::new(x, y)).collect::<Vec<_>>());
    rings.max_by(|a, b| signed_area(a).abs().total_cmp(&signed_area(b).abs())).unwrap_or_default()
}
