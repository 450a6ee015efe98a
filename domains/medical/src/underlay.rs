//! The scan that a report draws regions on.

use std::path::Path;

use imvar_engine::{Backdrop, Underlay};

use crate::formats::{self, Volume};
use crate::options::Options;
use crate::values::{Values, refuse_segmentation};

/// This share of the voxels at either end is past black or white, so that metal and padding leave the rest visible.
const CLIPPED: f64 = 0.005;
/// Enough voxels to find those ends.
const SAMPLE: usize = 100_000;

/// The scan that the profile names beside a mask, or else the image itself.
pub(crate) fn read(path: &Path, options: &Options) -> Underlay {
    let (mut underlay, hints) = (Underlay::default(), options.hints(path, 1));
    let layout = formats::read(path, &hints, &mut |_| Ok(()));
    if let Ok(own) = &layout {
        underlay.slice_numbers = vec![None; own.grid.size[2] as usize];
        own.slices.iter().for_each(|slice| underlay.slice_numbers[slice.index as usize] = slice.number);
        underlay.grid = Some(own.grid);
    }
    if let Some((scan, file)) = options.scan(path, 1) {
        match Values::read_scan(&file, &hints).and_then(showable) {
            Ok(volume) => return Underlay { source: Some(scan), backdrop: Some(backdrop(volume)), ..underlay },
            Err(why) => underlay.warning = Some(format!("The scan {scan} is not shown: {why}")),
        }
    }
    // Before its values are read: those of a segmentation would take a whole image's room for each segment.
    let values = layout.and_then(|own| refuse_segmentation(&own)).and_then(|()| Values::read(path, &hints));
    match values.and_then(showable) {
        Ok(volume) => underlay.backdrop = Some(backdrop(volume)),
        Err(why) => _ = underlay.warning.get_or_insert(format!("The image is not shown: {why}")),
    }
    underlay
}

fn showable(Values(volume): Values) -> Result<Volume<Vec<f32>>, String> {
    if volume.has_burned_in_text {
        return Err("its header says that text is burned into it, which may be a name.".to_owned());
    }
    Ok(volume)
}

fn backdrop(Volume { grid, slices, .. }: Volume<Vec<f32>>) -> Backdrop {
    let mut values = Vec::with_capacity(slices.iter().map(|slice| slice.content.len()).sum());
    slices.into_iter().for_each(|slice| values.extend(slice.content));

    let sample = values.iter().copied().step_by((values.len() / SAMPLE) | 1);
    let mut sample: Vec<_> = sample.filter(|value| value.is_finite()).collect();
    sample.sort_by(f32::total_cmp);
    let clipped = (sample.len() as f64 * CLIPPED) as usize;
    let window = [sample.get(clipped), sample.iter().nth_back(clipped)].map(|end| *end.unwrap_or(&0.0));
    Backdrop { grid, values, window }
}
