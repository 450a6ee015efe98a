//! How far the seam line moved at each step along it.

use imvar_api::{Point, Vec2};
use imvar_geometry::{
    Gap, Nearest, Segments, Station, Stretch, agree_point_for_point, common_stretches, length, stations,
};

use crate::stretches::SLACK_MM;

/// Exports of one shape stay this near each other.
pub(super) const NOISE_MM: f64 = 0.1;
/// Every vertex is looked at too, so nothing is missed between two steps.
pub(super) const STEP_MM: f64 = 3.0;
/// A longer outline gets longer steps.
const MOST_STEPS: f64 = 4000.0;

/// A short length of the baseline's seam line.
#[derive(Clone, Copy)]
pub(super) struct Step {
    /// The index of its seam.
    pub(super) seam: usize,
    pub(super) heading: Vec2,
    /// How far it moved out; less than 0 if it moved in. A seam that only grew or shrank has not moved.
    pub(super) outward: f64,
    /// The widest gap between the outlines here. At a corner, that may be more than either seam moved.
    pub(super) gap: Gap,
}

/// The steps once around a piece, of which each version is given as its seams and as its whole outline.
pub(super) fn around(seams: [Vec<Vec<Point>>; 2], outlines: [&Segments; 2]) -> Vec<Step> {
    let [before, after] = seams;
    let step_mm = STEP_MM.max(before.iter().chain(&after).map(|seam| length(seam)).sum::<f64>() / 2.0 / MOST_STEPS);
    let stretches = common_stretches(&before, after, SLACK_MM / 2.0);
    let (mut steps, mut overhangs) = (Vec::new(), Vec::new());
    for stretch in &stretches {
        let (own, [at_start, at_end]) = along(stretch, &before, outlines, step_mm);
        overhangs.extend(at_start.map(|overhang| (steps.len(), overhang)));
        steps.extend(own);
        overhangs.extend(at_end.map(|overhang| (steps.len(), overhang)));
    }
    // What a seam gained or lost at a corner belongs to the seam that moved more there.
    for (corner, Offset { outward, gap }) in overhangs {
        // Two steps to each side, as the one at the corner may be too short to show a move.
        let beside =
            (corner + 2 * steps.len()..).take(4).filter_map(|index| index.checked_sub(2)?.checked_rem(steps.len()));
        let Some(mover) = beside.max_by(|&a, &b| steps[a].outward.abs().total_cmp(&steps[b].outward.abs())) else {
            break;
        };
        let step = &mut steps[mover];
        if gap.distance > step.gap.distance + NOISE_MM / 10.0 {
            step.gap = gap;
            step.outward = if step.outward.abs() > NOISE_MM { step.outward } else { outward };
        }
    }
    steps
}

/// How far a point of one outline is from the other.
#[derive(Clone, Copy)]
struct Offset {
    outward: f64,
    /// From the baseline to the candidate.
    gap: Gap,
}

/// Measures how far the points along one outline are from the other.
struct Probe<'o> {
    other: &'o Segments,
    is_candidate: bool,
    /// The segment that was nearest last.
    guess: usize,
    /// A point and its distance, which is the radius of a disc that is all inside the other outline or all outside.
    disc: (Point, f64),
    is_inside: bool,
}

impl<'o> Probe<'o> {
    fn new(outlines: [&'o Segments; 2], is_candidate: bool) -> Self {
        let other = outlines[usize::from(!is_candidate)];
        Self { other, is_candidate, guess: 0, disc: (Point::ZERO, f64::NEG_INFINITY), is_inside: false }
    }

    fn offset(&mut self, point: Point) -> Option<Offset> {
        let Nearest { point: to, distance, segment } = self.other.nearest_from(point, self.guess)?;
        let (gap, mut outward) = (Gap { distance, from: point, to }, 0.0);
        if distance > NOISE_MM {
            if point.distance(self.disc.0) >= self.disc.1 + distance {
                self.is_inside = self.other.encloses(point);
            }
            self.disc = (point, distance);
            outward = if self.is_inside == self.is_candidate { -distance } else { distance };
        }
        self.guess = segment;
        Some(Offset { outward, gap: if self.is_candidate { gap.reversed() } else { gap } })
    }
}

impl Offset {
    fn keep_in(self, widest: &mut Option<Self>) {
        if widest.is_none_or(|widest| self.gap.distance > widest.gap.distance) {
            *widest = Some(self);
        }
    }
}

/// The steps of a stretch, and the most that either version of it overhangs the other at its start and at its end.
fn along(
    stretch: &Stretch,
    seams: &[Vec<Point>],
    outlines: [&Segments; 2],
    step_mm: f64,
) -> (Vec<Step>, [Option<Offset>; 2]) {
    // Each with how far along the stretch it ends.
    let (mut places, mut passed) = (Vec::new(), 0.0);
    for &seam in &stretch.sides {
        let (line, count) = (&seams[seam], (length(&seams[seam]) / step_mm).ceil() as usize);
        let half = length(line) / count as f64 / 2.0;
        places.extend(stations(line, count).map(|station| (passed + station.along + half, seam, station)));
        passed += length(line);
    }
    if places.is_empty() || has_stayed(stretch) {
        let step = |(_, seam, Station { point, heading, .. })| Step {
            seam,
            heading,
            outward: 0.0,
            gap: Gap { distance: 0.0, from: point, to: point },
        };
        return (places.into_iter().map(step).collect(), [None; 2]);
    }
    let (mut offsets, mut overhangs) = (vec![None; places.len()], [None; 2]);
    let rulers = [&stretch.first, &stretch.second].map(|line| Ruler::new(line));
    let step_at = |place: f64| places.partition_point(|(end, ..)| *end < place).min(places.len() - 1);
    for (is_candidate, line) in [(false, &stretch.first), (true, &stretch.second)] {
        let (other, mut previous) = (&rulers[usize::from(!is_candidate)], None::<(usize, Offset)>);
        let (mut probe, mut on_ruler) = (Probe::new(outlines, is_candidate), 0);
        for (along, point) in samples(line, step_mm / 2.0) {
            let Some(offset) = probe.offset(point) else { continue };
            let place = other.place(point, &mut on_ruler);
            if !(NOISE_MM / 10.0..other.length - NOISE_MM / 10.0).contains(&place) {
                offset.keep_in(&mut overhangs[usize::from(place > other.length / 2.0)]);
                continue;
            }
            let step = step_at(if is_candidate { place } else { along });
            offset.keep_in(&mut offsets[step]);
            // Inside a bend, neighbours on one line lie opposite places far apart on the other. What is between moved too.
            if let Some((from, earlier)) = previous.replace((step, offset)) {
                let lesser = if earlier.gap.distance < offset.gap.distance { earlier } else { offset };
                offsets.iter_mut().take(step).skip(from + 1).for_each(|between| lesser.keep_in(between));
            }
        }
    }
    let step = |((_, seam, Station { heading, .. }), offset): (_, Option<Offset>)| {
        offset.map(|Offset { outward, gap }| Step { seam, heading, outward, gap })
    };
    (places.into_iter().zip(offsets).filter_map(step).collect(), overhangs)
}

/// Whether it is drawn point for point as it was, so that there is nothing to measure.
fn has_stayed(Stretch { first, second, .. }: &Stretch) -> bool {
    agree_point_for_point(first.iter().copied(), second.iter().copied(), NOISE_MM / 10.0)
}

/// The vertices of a line and enough points between them, in order, each with how far along it is.
fn samples(line: &[Point], spacing: f64) -> Vec<(f64, Point)> {
    let (mut samples, mut passed) = (Vec::new(), 0.0);
    for ends in line.windows(2) {
        let length = ends[0].distance(ends[1]);
        let count = (length / spacing).ceil() as usize;
        let shares = (0..count).map(|index| index as f64 / count as f64);
        samples.extend(shares.map(|share| (passed + share * length, ends[0].lerp(ends[1], share))));
        passed += length;
    }
    samples.extend(line.last().map(|&end| (passed, end)));
    samples
}

/// Tells how far along a line a point lies.
struct Ruler {
    segments: Segments,
    /// How far along each segment starts.
    starts: Vec<f64>,
    length: f64,
}

impl Ruler {
    fn new(line: &[Point]) -> Self {
        let (segments, mut starts, mut length) = (Segments::new(line.iter().copied()), Vec::new(), 0.0);
        for segment in segments.lines() {
            starts.push(length);
            length += segment.length();
        }
        Self { segments, starts, length }
    }

    /// `guess` is the segment that was nearest to the point before.
    fn place(&self, point: Point, guess: &mut usize) -> f64 {
        let Some(Nearest { point: foot, segment, .. }) = self.segments.nearest_from(point, *guess) else { return 0.0 };
        *guess = segment;
        self.starts[segment] + self.segments.lines()[segment].p0.distance(foot)
    }
}
