//! Stacks frames into a grid, by their positions.

use std::collections::HashSet;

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

pub(super) struct Stack {
    pub(super) grid: Grid,
    pub(super) is_oriented: bool,
    /// The slice that each frame is.
    pub(super) indices: Vec<u32>,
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
        let (origin, step, indices) = if let Some(positions) = positions {
            by_position(&positions, normal, stated, may_skip)?
        } else {
            let indices = frames.chunk_by(|a, b| a.segment == b.segment).flat_map(|segment| 0..segment.len() as u32);
            (first.position.unwrap_or_default(), normal * first.stated_step.unwrap_or(1.0), indices.collect())
        };
        let mut seen = HashSet::new();
        if !frames.iter().zip(&indices).all(|(frame, index)| seen.insert((frame.segment, index))) {
            return Err("it has several slices at one position, such as points in time. Keep one of each.".to_owned());
        }
        // One frame of a segmentation in space is a volume, so it gets an empty slice beside it.
        let slices = indices.iter().max().map_or(0, |&last| u64::from(last) + 1);
        let grid = pixel_grid([columns, rows, if stated.is_some() { slices.max(2) } else { slices }])?;
        let (steps, is_physical) =
            ([along, down, step].map(|step| step.to_array()), first.spacing.is_some() && has_step);
        let grid = if is_physical { Grid { origin: origin.to_array(), steps, is_physical, ..grid } } else { grid };
        Ok(Self { grid, is_oriented: is_physical && first.directions.is_some(), indices })
    }
}

/// The first slice's position, the step, and each frame's slice. With a tilted gantry, the step is not along the normal.
fn by_position(
    positions: &[DVec3],
    normal: DVec3,
    stated: Option<f64>,
    may_skip: bool,
) -> Result<(DVec3, DVec3, Vec<u32>), String> {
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
    let indices = positions.iter().map(index).collect::<Option<_>>().ok_or_else(|| match sorted.len() {
        1 => "its frames lie beside each other, and so make no volume.".to_owned(),
        _ => format!(
            "its slices are from {} to {} mm apart, or out of line. Is one missing?",
            Figure(least),
            Figure(most)
        ),
    })?;
    Ok((origin, step, indices))
}
