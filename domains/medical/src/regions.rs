//! From values to regions: by label, or by a range.

use std::collections::{BTreeMap, HashSet};
use std::path::Path;

use imvar_api::{Figure, Run, Scene, SceneBuilder, Space, scan, voxels};

use crate::formats::{self, Slice};
use crate::options::Options;
use crate::samples::Samples;

/// The name of the one region of a range.
const OF_RANGE: &str = "region";

const MOST_LABELS: usize = 65_535;
/// At 16 bytes each. A threshold through the noise of a whole-body scan has a tenth of this.
const MOST_RUNS: usize = 200_000_000;
/// A label that was stored scaled, in single precision, is this near to whole.
const WHOLE: f64 = 1e-4;

pub(crate) fn read(path: &Path, options: &Options) -> Result<Scene<'static>, String> {
    let mut count = 0;
    let mut volume = formats::read(path, options, &mut |samples| {
        let runs = runs(samples, options)?;
        count += runs.len();
        Some(runs).filter(|_| count <= MOST_RUNS).ok_or_else(|| too_many(MOST_RUNS, "runs of voxels"))
    })?;
    if volume.is_fractional && options.range.is_none() {
        return Err("it holds probabilities, not labels. Say which count, with `reader.min`.".to_owned());
    }

    let named = options.names.keys().filter(|_| options.range.is_none());
    let mut regions: BTreeMap<_, Vec<_>> = named.map(|&label| (label, Vec::new())).collect();
    volume.slices.sort_by_key(|slice| slice.index);
    for Slice { index, segment, content, .. } in volume.slices {
        for (label, run) in content {
            regions.entry(segment.unwrap_or(label)).or_default().push(Run { slice: index, ..run });
        }
        if regions.len() > MOST_LABELS {
            return Err(too_many(MOST_LABELS, "labels"));
        }
    }

    let mut scene = SceneBuilder::new(Space::VOXELS, volume.format);
    scene.grid(volume.grid).attribute(scan::ORIENTED, volume.is_oriented);
    let mut taken = HashSet::new();
    for (label, mut runs) in regions {
        if options.min_size > 0.0 {
            runs = without_specks(&runs, options.min_size / volume.grid.voxel_size());
        }
        let segment = volume.segments.get(&label);
        let is_of_range = options.range.is_some() && volume.segments.is_empty();
        let name = options.names.get(&label).filter(|_| !is_of_range);
        if runs.is_empty() && name.is_none() {
            continue;
        }
        let name = match name.or(segment.filter(|it| options.uses_segment_names && !it.is_empty())) {
            Some(name) if taken.insert(name) => name.clone(),
            Some(name) => format!("{name} {label}"),
            None if is_of_range => OF_RANGE.to_owned(),
            None => label.to_string(),
        };
        let mut region = scene.object(&name);
        region.attribute(scan::LABEL, label).runs(runs);
        segment.inspect(|segment| _ = region.attribute(scan::SEGMENT, segment.as_str()));
    }
    Ok(scene.finish())
}

fn too_many(most: usize, what: &str) -> String {
    format!(
        "it is past the limit of {} {what}. If it is no label image, give `reader.min` and `reader.max`.",
        Figure(most as f64)
    )
}

/// The runs of one slice, each with its label.
fn runs(samples: &Samples, options: &Options) -> Result<Vec<(i64, Run)>, String> {
    let mut runs: Vec<(i64, Run)> = Vec::new();
    samples.stretches(|row, start, end, value| {
        let label = match &options.range {
            Some(range) => range.contains(&value).into(),
            None if value == 0.0 || value.is_nan() => 0,
            None if (value - value.round()).abs() <= WHOLE => value.round() as i64,
            None => {
                return Err("its values are not whole numbers, and so no labels. Give `reader.min` and `reader.max`.");
            }
        };
        match runs.last_mut() {
            Some((last, run)) if *last == label && run.row == row && run.end == start => run.end = end,
            _ if label != 0 => runs.push((label, Run { slice: 0, row, start, end })),
            _ => {}
        }
        Ok(())
    })?;
    Ok(runs)
}

fn without_specks(runs: &[Run], fewest_voxels: f64) -> Vec<Run> {
    let numbers = voxels::component_numbers(runs);
    let mut sizes = vec![0.0; numbers.iter().max().map_or(0, |last| last + 1)];
    runs.iter().zip(&numbers).for_each(|(run, &number)| sizes[number] += f64::from(run.end - run.start));
    let is_kept = |number: usize| sizes[number] >= fewest_voxels * (1.0 - 1e-6);
    runs.iter().zip(numbers.iter().copied()).filter(|&(_, number)| is_kept(number)).map(|(run, _)| *run).collect()
}
