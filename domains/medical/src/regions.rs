//! From values to regions: by label, or by a range.

use std::collections::{BTreeMap, HashSet};
use std::path::Path;

use imvar_api::{Figure, Grid, Run, voxels};

use crate::formats::{self, Hints, LAYER_LABELS, Slice, Volume};
use crate::intensity;
use crate::labels::{Labelled, Labeller, NoMask};
use crate::mask::{Mask, Region};
use crate::options::Options;

/// The name of the one region of a range.
const OF_RANGE: &str = "region";

const MOST_LABELS: usize = 65_535;
/// At 16 bytes each. A threshold through the noise of a whole-body scan has a tenth of this.
const MOST_RUNS: usize = 200_000_000;

/// The inner error says that the image is sound, and no mask.
pub(crate) fn read(path: &Path, options: &Options, hints: &Hints) -> Result<Result<Mask, NoMask>, String> {
    let (mut labeller, mut count, mut no_mask) = (Labeller::new(options), 0, None);
    let volume = formats::read(path, hints, &mut |samples| {
        let found = labeller.label(samples).map_err(|why| no_mask = Some((why, samples.coding.is_share)));
        let found = found.map_err(|()| String::new())?;
        count += found.runs.len();
        Some(found).filter(|_| count <= MOST_RUNS).ok_or_else(|| too_many(MOST_RUNS, "runs of voxels"))
    });
    let is_fractional = no_mask.map_or_else(|| volume.as_ref().is_ok_and(|it| it.is_fractional), |(_, it)| it);
    if is_fractional && options.range.is_none() {
        return Err("it holds probabilities, not labels. Say which count, as with `reader.min = 0.5`.".to_owned());
    } else if let Some((why, _)) = no_mask {
        return Ok(Err(why));
    }
    let volume = volume?;
    let has_values = labeller.has_shades() || volume.is_fractional;
    let mut mask = regions(volume, options, has_values && labeller.has_all_values())?;
    if has_values && !labeller.has_all_values() {
        mask.scan.why_image_unread = Some("the region has too many voxels.".into()).into();
    }
    Ok(Ok(mask))
}

fn regions(mut volume: Volume<Labelled>, options: &Options, has_values: bool) -> Result<Mask, String> {
    let mut mask = Mask::new(&volume);
    let is_of_range = options.range.is_some() && volume.slices.iter().all(|slice| slice.segment.is_none());
    let is_layered = volume.slices.iter().any(|slice| slice.layer > 0);
    let named = options.names.keys().filter(|_| options.range.is_none());
    let mut regions: BTreeMap<_, (Vec<_>, Vec<_>)> = named.map(|&label| (label, Default::default())).collect();
    volume.slices.sort_by_key(|slice| slice.index);
    for Slice { index, segment, layer, content: Labelled { runs, values }, .. } in volume.slices {
        let offset = if is_of_range { 0 } else { layer * LAYER_LABELS };
        for (label, run) in runs {
            if is_layered && !(1..LAYER_LABELS).contains(&label) {
                return Err(format!("it has layers, and a label that is not from 1 to {}.", LAYER_LABELS - 1));
            }
            regions.entry(segment.unwrap_or(label + offset)).or_default().0.push(Run { slice: index, ..run });
        }
        if has_values && !is_layered && !values.is_empty() {
            regions.entry(segment.unwrap_or(1)).or_default().1.extend(values);
        }
        if regions.len() > MOST_LABELS {
            return Err(too_many(MOST_LABELS, "labels"));
        }
    }

    let mut taken = HashSet::new();
    for (label, (mut runs, mut values)) in regions {
        runs = if is_layered { voxels::joined(runs) } else { runs };
        if options.min_size > 0.0 {
            let is_kept = kept(&runs, &mask.grid, options.min_size);
            let mut of_voxels = runs.iter().zip(&is_kept).flat_map(|(run, &it)| (run.start..run.end).map(move |_| it));
            values.retain(|_| of_voxels.next() == Some(true));
            runs = runs.iter().zip(&is_kept).filter(|&(_, &it)| it).map(|(run, _)| *run).collect();
        }
        let segment = volume.segments.get(&label).filter(|_| !is_of_range);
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
        let (label, segment, intensity) = (Some(label), segment.cloned(), intensity::statistics(values));
        mask.regions.push(Region { name, label, segment, runs, intensity, ..Region::default() });
    }
    Ok(mask)
}

fn too_many(most: usize, what: &str) -> String {
    format!(
        "it is past the limit of {} {what}. If it is no mask, give `reader.min` and `reader.max`, or `reader.kind`.",
        Figure(most as f64)
    )
}

/// For each run, whether its part is at least of a size, which is in the grid's unit.
fn kept(runs: &[Run], grid: &Grid, least: f64) -> Vec<bool> {
    let numbers = voxels::component_numbers(runs);
    let mut sizes = vec![0.0; numbers.iter().max().map_or(0, |last| last + 1)];
    runs.iter().zip(&numbers).for_each(|(run, &number)| sizes[number] += f64::from(run.end - run.start));
    numbers.into_iter().map(|number| sizes[number] * grid.voxel_size() >= least * (1.0 - 1e-6)).collect()
}

pub(crate) fn without_specks(mut runs: Vec<Run>, grid: &Grid, least: f64) -> Vec<Run> {
    if least > 0.0 {
        let mut is_kept = kept(&runs, grid, least).into_iter();
        runs.retain(|_| is_kept.next() == Some(true));
    }
    runs
}
