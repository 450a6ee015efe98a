//! What two headers say differently about the same voxels.

use imvar_api::scan::{CommonGrid, Sampling};
use imvar_api::{Comparison, Figure, Grid, Metric, Metrics};

pub(super) const GRID: Metric = Metric::new("grid_differs", "difference of the grids", "")
    .of_scene()
    .means("1 if the two versions do not lie on one grid");
pub(super) const CONFLICT: Metric = Metric::new("grids_conflict", "conflict of the grids", "")
    .of_scene()
    .means("1 if no resampling accounts for two grids: nothing relates them, or only the header has changed");
pub(super) const QFORM_MOVED: Metric = Metric::new("qform_moved_mm", "move of the qform", "mm")
    .of_scene()
    .means("How far a NIfTI's qform has moved against its sform");
pub(super) const QFORM_ELSEWHERE: Metric = Metric::new("qform_elsewhere_mm", "move of the qform", "mm")
    .of_scene()
    .means("The same, where the qform is of another space: it puts the volume wholly beside its place by the sform");
pub(super) const RENAMED: Metric = Metric::new("segment_renamed", "renaming of the segment", "")
    .means("1 if a segmentation calls a region's segment something else now");

/// Tags give a spacing as a ratio of whole numbers, which writers round differently.
const SAME_SPACING: f64 = 1e-3;

pub(super) fn compare(comparison: &Comparison, out: &mut Metrics) {
    grids(comparison, out);
    qforms(comparison, out);
    for pair in comparison.pairs() {
        let names = [pair.baseline, pair.candidate].map(|object| object.region().segment.as_ref().into_option());
        // A name is free text from a header, which no output shows unless the profile asks for it.
        if let [Some(old), Some(new)] =
            names.map(|name| name.filter(|name| !name.is_empty()).map(|name| name.to_lowercase()))
            && old != new
        {
            let words = "its segment has another name now; `reader.segment_names = true` pairs regions by name";
            out.record(pair, RENAMED, 1.0).kind("renamed").phrase(words, &[]);
        }
    }
}

fn grids(comparison: &Comparison, out: &mut Metrics) {
    let scenes = [comparison.baseline(), comparison.candidate()];
    let stated = scenes.map(|scene| scene.scan().stated_spacing.into_option());
    let [Some(before), Some(after)] = scenes.map(|scene| scene.grid()) else { return };
    if before == after {
        if let [Some(old), Some(new)] = stated
            && old.iter().zip(new).any(|(old, new)| (new - old).abs() > SAME_SPACING * old)
        {
            let [old, new] = [old, new].map(|steps| millimetres(steps, before));
            let mut annotation = out.total(CONFLICT, 1.0);
            annotation.field("spacing").old_and_new(old.as_str(), new.as_str());
            annotation.phrase("the file's tags give another voxel size, {} → {}", &[&old, &new]);
        }
        if let Some(apart) = scenes[1].scan().placed_apart_mm.into_option() {
            out.total(CONFLICT, 1.0)
                .kind("moved")
                .phrase("the slice lies up to {} mm from where it did", &[&Figure(apart)]);
        }
        return;
    }
    let [old, new] = [before, after].map(|grid| spacing(&grid.axial()));
    // A visit's grid is turned with the patient, which its pose tells of.
    if old == new && scenes[1].scan().pose.is_some() {
        return;
    }
    let how = if old == new {
        "are turned, or shifted by part of a voxel".to_owned()
    } else {
        format!("differ, {old} → {new}")
    };
    let has_voxels = comparison.pairs().any(|pair| !pair.baseline.runs().is_empty());
    let conflict = if scenes[1].scan().is_image {
        Some("the grids {}, so each value is held against the nearest one")
    } else if CommonGrid::of(comparison).is_none() {
        Some("the grids {}, and have no space in common, so only sizes and places are compared")
    } else if has_voxels && comparison.pairs().all(|pair| pair.baseline.runs() == pair.candidate.runs()) {
        Some("the grids {}, but the voxels are the same: only the header has changed")
    } else {
        None
    };
    let resampled = match Sampling::of_surfaces(scenes[0]) {
        Some(_) => "the grids {}, so regions are compared in the patient's space, with limits for the coarser grid",
        None => "the grids {}, so regions are compared in the patient's space",
    };
    for (metric, form) in conflict.map(|it| (CONFLICT, it)).into_iter().chain([(GRID, conflict.unwrap_or(resampled))]) {
        let mut annotation = out.total(metric, 1.0);
        annotation.field("spacing").old_and_new(old.as_str(), new.as_str()).phrase(form, &[&how]);
        if metric == GRID {
            annotation.explained_by(CONFLICT.name);
        }
    }
}

fn qforms(comparison: &Comparison, out: &mut Metrics) {
    let scenes = [comparison.baseline(), comparison.candidate()];
    let qforms = scenes.map(|scene| scene.scan().qform.into_option());
    let [old, new] = qforms.map(Option::unwrap_or_default);
    let shifts = old.shift_mm.into_iter().zip(new.shift_mm).chain([(old.furthest_mm, new.furthest_mm)]);
    let moved = shifts.map(|(old, new)| (new - old).abs()).fold(0.0, f64::max);
    if moved > 0.0 {
        let is_elsewhere = qforms.iter().flatten().all(|qform| qform.is_elsewhere);
        out.total(if is_elsewhere { QFORM_ELSEWHERE } else { QFORM_MOVED }, moved).phrase(
            "the qform moved {} mm against the sform; imvar follows the sform, and ITK may not",
            &[&Figure(moved)],
        );
    }
}

fn spacing(grid: &Grid) -> String {
    if grid.is_physical { millimetres(grid.spacing(), grid) } else { "no spacing".to_owned() }
}

fn millimetres(steps: [f64; 3], grid: &Grid) -> String {
    let steps =
        steps.map(|step| if step < 0.1 { Figure(step).to_string() } else { ((step * 1e3).round() / 1e3).to_string() });
    format!("{} mm", steps[..if grid.is_flat() { 2 } else { 3 }].join(" × "))
}
