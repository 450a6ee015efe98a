//! Cuts a seam line into the stretches that moved, and tells a separate move from one that only goes along.

use imvar_api::Direction;
use imvar_geometry::Gap;

use super::profile::{NOISE_MM, Step};

/// A move has died away where it is less than this share of its largest.
const FADED: f64 = 0.5;

/// A stretch of one seam that moved one way.
pub(super) struct Shift {
    /// The index of its seam.
    pub(super) seam: usize,
    /// Where it is widest.
    pub(super) gap: Gap,
    pub(super) direction: Direction,
    /// It is no more than the continuation of a larger one, beyond a corner.
    pub(super) follows: bool,
}

/// The largest comes first.
pub(super) fn find(steps: &[Step]) -> Vec<Shift> {
    let is_alike = |a: &Step, b: &Step| a.seam == b.seam && a.outward.total_cmp(&0.0) == b.outward.total_cmp(&0.0);
    let runs: Vec<_> = steps.chunk_by(is_alike).flat_map(between_valleys).map(Run::new).collect();
    let mut order: Vec<_> = (0..runs.len()).filter(|&index| runs[index].peak > 0.0).collect();
    order.sort_by(|&a, &b| runs[b].gap.distance.total_cmp(&runs[a].gap.distance));

    // For each run that has a shift, the shift at the head of those that it follows.
    let (mut heads, mut shifts) = (vec![None; runs.len()], Vec::<Shift>::new());
    for index in order {
        let run = &runs[index];
        let neighbours = [(index + runs.len() - 1) % runs.len(), (index + 1) % runs.len()].into_iter().enumerate();
        let mut leaders = neighbours.filter(|&(end, other)| run.follows(&runs[other], end));
        let head: Option<usize> = leaders.find_map(|(_, other)| heads[other]);
        let direction = if run.ends[0].outward > 0.0 { Direction::Out } else { Direction::In };
        if let Some(head) = head.map(|head| &mut shifts[head])
            && head.direction != direction
            && run.peak >= FADED * head.gap.distance
        {
            head.direction = Direction::Both;
        }
        heads[index] = head.or(Some(shifts.len()));
        shifts.push(Shift { seam: run.ends[0].seam, gap: run.gap, direction, follows: head.is_some() });
    }
    shifts
}

/// Cuts steps apart wherever a move dies away and another begins.
fn between_valleys(steps: &[Step]) -> Vec<&[Step]> {
    let size = |index: usize| steps[index].outward.abs();
    let (mut parts, mut start, mut peak, mut valley) = (Vec::new(), 0, 0, 0);
    for index in 1..steps.len() {
        if size(valley) + NOISE_MM < FADED * size(peak).min(size(index)) {
            parts.push(&steps[start..valley]);
            (start, peak, valley) = (valley, index, index);
        } else if size(index) > size(peak) {
            (peak, valley) = (index, index);
        } else if size(index) < size(valley) {
            valley = index;
        }
    }
    parts.push(&steps[start..]);
    parts
}

/// Steps in a row, of one seam, that moved the same way or not at all.
struct Run {
    ends: [Step; 2],
    /// The most that it moved sideways.
    peak: f64,
    gap: Gap,
}

impl Run {
    fn new(steps: &[Step]) -> Self {
        let widest =
            steps.iter().map(|step| step.gap).fold(steps[0].gap, |a, b| if b.distance > a.distance { b } else { a });
        let peak = steps.iter().map(|step| step.outward.abs()).fold(0.0, f64::max);
        Self { ends: [steps[0], steps[steps.len() - 1]], peak, gap: widest }
    }

    fn is_strong_at(&self, end: usize) -> bool {
        self.ends[end].outward.abs() >= FADED * self.peak
    }

    /// Whether it turns about its other end.
    fn swings_at(&self, end: usize) -> bool {
        self.is_strong_at(end) && !self.is_strong_at(1 - end)
    }

    /// Whether it is one move with a larger one, which it meets at its start (0) or its end (1).
    fn follows(&self, larger: &Self, end: usize) -> bool {
        /// The cosine of 60°. Seams that are more nearly in line cannot move apart from each other where they meet.
        const IN_LINE: f64 = 0.5;
        /// The sine of 3°, by which a seam may be askew to the way that it was moved.
        const ASKEW: f64 = 0.05;
        let (own, other) = (self.ends[end], larger.ends[1 - end]);
        let cosine = own.heading.dot(other.heading).abs();
        let is_one_line =
            cosine > IN_LINE && self.is_strong_at(end) && other.outward.abs() >= FADED * own.outward.abs();
        let is_dragged = self.peak <= (cosine + ASKEW) * other.outward.abs();
        is_one_line || (self.swings_at(end) && (larger.swings_at(1 - end) || is_dragged))
    }
}
