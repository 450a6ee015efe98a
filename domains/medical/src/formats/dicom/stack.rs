//! Stacks frames into a grid, by their positions.

use std::collections::HashSet;
use std::ops::Range;

use glam::DVec3;
use imvar_api::{Figure, Grid};

use super::frame::Frame;
use crate::formats::pixel_grid;

/// A slice may be this share of a step from its place. Positions are written with few decimals.
const EVEN: f64 = 0.05;
/// Frames that are nearer than this are at one position.
const SAME_PLACE_MM: f64 = 1e-3;
/// Frames agree on their spacing and their directions to this share.
const ALIKE: f64 = 1e-3;

/// A gap that is this many times as wide as those beside it has lost a slice.
const LONE_GAP: f64 = 1.5;
/// Of the widest gap between uneven slices to the narrowest. A head has thin slices at its base, by a factor of 2 to 4.
const MOST_UNEVEN: f64 = 8.0;

pub(super) struct Stack {
    pub(super) grid: Grid,
    pub(super) is_oriented: bool,
    /// The slices that each frame fills: one, unless the frames are unevenly spaced.
    pub(super) spans: Vec<Range<u32>>,
    /// The millimetres between neighbours, if they are.
    pub(super) uneven_gaps: Vec<f64>,
}

/// Where frames lie along their stack. With a tilted gantry, the step is not along the normal.
struct Layout {
    origin: DVec3,
    step: DVec3,
    spans: Vec<Range<u32>>,
    uneven_gaps: Vec<f64>,
}

impl Layout {
    fn even(origin: DVec3, step: DVec3, indices: impl IntoIterator<Item = u32>) -> Self {
        let spans = indices.into_iter().map(|index| index..index.saturating_add(1)).collect();
        Self { origin, step, spans, uneven_gaps: Vec::new() }
    }
}

impl Stack {
    /// A segmentation `may_skip` the slices on which it has nothing.
    pub(super) fn new(frames: &[Frame], [columns, rows]: [u64; 2], may_skip: bool) -> Result<Self, String> {
        let first = &frames[0];
        let in_plane = |frame: &Frame| {
            let ([along, down], [across, between]) =
                (frame.directions.unwrap_or([DVec3::X, DVec3::Y]), frame.spacing.unwrap_or([1.0; 2]));
            [along * across, down * between]
        };
        let [along, down] = in_plane(first);
        let is_alike =
            |frame| in_plane(frame).into_iter().zip([along, down]).all(|(a, b)| a.distance(b) <= ALIKE * b.length());
        if !frames.iter().all(is_alike) {
            return Err("its slices differ in spacing or orientation. Is a scout image among them?".to_owned());
        }
        let normal = along.cross(down).normalize_or_zero();
        let positions: Option<Vec<_>> = frames.iter().map(|frame| frame.position).collect();
        let has_step = positions.is_some() || frames.len() == 1 || first.stated_step.is_some();
        // The gaps between its frames say little, and the step of a lone frame nothing.
        let stated = first.stated_step.or(first.thickness).filter(|_| may_skip && positions.is_some());
        let Layout { origin, step, spans, uneven_gaps } = if let Some(positions) = positions {
            by_position(&positions, normal, stated, may_skip)?
        } else {
            let indices = frames.chunk_by(|a, b| a.segment == b.segment).flat_map(|segment| 0..segment.len() as u32);
            Layout::even(first.position.unwrap_or_default(), normal * first.stated_step.unwrap_or(1.0), indices)
        };
        let mut seen = HashSet::new();
        if !frames.iter().zip(&spans).all(|(frame, span)| seen.insert((frame.segment, span.start))) {
            return Err("it has several slices at one position, such as points in time. Keep one of each.".to_owned());
        }
        // One frame of a segmentation in space is a volume, so it gets an empty slice beside it.
        let slices = spans.iter().map(|span| u64::from(span.end)).max().unwrap_or_default();
        let grid = pixel_grid([columns, rows, if stated.is_some() { slices.max(2) } else { slices }])?;
        let (steps, is_physical) =
            ([along, down, step].map(|step| step.to_array()), first.spacing.is_some() && has_step);
        let grid = if is_physical { Grid { origin: origin.to_array(), steps, is_physical, ..grid } } else { grid };
        Ok(Self { grid, is_oriented: is_physical && first.directions.is_some(), spans, uneven_gaps })
    }
}

fn by_position(positions: &[DVec3], normal: DVec3, stated: Option<f64>, may_skip: bool) -> Result<Layout, String> {
    let mut sorted = positions.to_vec();
    sorted.sort_by(|a, b| a.dot(normal).total_cmp(&b.dot(normal)));
    sorted.dedup_by(|a, b| (*a - *b).dot(normal).abs() < SAME_PLACE_MM);
    let (origin, span) = (sorted[0], sorted[sorted.len() - 1] - sorted[0]);
    let gaps = sorted.windows(2).map(|pair| (pair[1] - pair[0]).dot(normal));
    let (least, most) = (gaps.clone().fold(f64::INFINITY, f64::min), gaps.clone().fold(0.0, f64::max));
    let steps = if may_skip {
        // Where the stated spacing goes into every gap, no two of the slices that are left need be neighbours.
        let goes_in =
            |step: &f64| gaps.clone().all(|gap| gap > step / 2.0 && (gap / step - (gap / step).round()).abs() < EVEN);
        let step = stated.filter(goes_in).unwrap_or(least);
        gaps.clone().map(|gap| (gap / step).round()).sum()
    } else {
        gaps.len() as f64
    };
    let step = if sorted.len() == 1 { normal * stated.unwrap_or(1.0) } else { span / steps };
    let index = |position: &DVec3| {
        let index = ((*position - origin).dot(normal) / step.dot(normal)).round();
        (position.distance(origin + step * index) <= EVEN * step.length()).then_some(index as u32)
    };
    let even =
        positions.iter().map(index).collect::<Option<Vec<_>>>().map(|indices| Layout::even(origin, step, indices));
    let uneven = || {
        (!may_skip && sorted.len() > 2 && most <= MOST_UNEVEN * least).then(|| uneven(positions, &sorted, normal))?
    };
    even.or_else(uneven).ok_or_else(|| match sorted.len() {
        1 => "its frames lie beside each other, and so make no volume.".to_owned(),
        _ => format!(
            "its slices are from {} to {} mm apart, or out of line. Is one missing?",
            Figure(least),
            Figure(most)
        ),
    })
}

/// Lays unevenly spaced frames on slices as close as the closest two, and gives each slice the nearest frame. `None` if
/// one is missing, or out of line.
fn uneven(positions: &[DVec3], sorted: &[DVec3], normal: DVec3) -> Option<Layout> {
    let (origin, whole) = (sorted[0], sorted[sorted.len() - 1] - sorted[0]);
    let height = |position: &DVec3| (*position - origin).dot(normal);
    let heights: Vec<_> = sorted.iter().map(height).collect();
    let gaps: Vec<_> = heights.windows(2).map(|pair| pair[1] - pair[0]).collect();
    let is_lone = |at: usize| {
        let beside = [at.wrapping_sub(1), at + 1].into_iter().filter_map(|other| gaps.get(other));
        gaps[at] >= LONE_GAP * beside.copied().fold(0.0, f64::max)
    };
    let least = gaps.iter().copied().fold(f64::INFINITY, f64::min);
    let count = (whole.dot(normal) / least - EVEN).ceil();
    let (step, rise) = (whole / count, whole.dot(normal) / count);
    let is_in_line = |position: &DVec3| position.distance(origin + step * height(position) / rise) <= EVEN * least;
    if (0..gaps.len()).any(is_lone) || !positions.iter().all(is_in_line) {
        return None;
    }
    // A slice midway between two frames goes to the earlier one, however their positions were rounded.
    let first_past_middle = |at: usize| (f64::midpoint(heights[at], heights[at + 1]) / rise + EVEN) as u32 + 1;
    let starts: Vec<_> =
        [0].into_iter().chain((0..gaps.len()).map(first_past_middle)).chain([count as u32 + 1]).collect();
    let span = |position| {
        let at = heights.partition_point(|&other| other < height(position) - SAME_PLACE_MM);
        Some(starts[at]..*starts.get(at + 1)?).filter(|span| !span.is_empty())
    };
    Some(Layout { origin, step, spans: positions.iter().map(span).collect::<Option<_>>()?, uneven_gaps: gaps })
}
