//! The scan that a report draws regions on.

use std::path::Path;

use imvar_api::Figure;
use imvar_engine::{Backdrop, Underlay};

use crate::formats::{self, Volume};
use crate::options::Options;

/// This share of the voxels at either end is past black or white, so that metal and padding leave the rest visible.
const CLIPPED: f64 = 0.005;
/// Enough voxels to find those ends.
const SAMPLE: usize = 100_000;
/// At five bytes each.
const MOST_VOXELS: usize = 400_000_000;

/// The scan that the profile names beside a mask, or else the image itself.
pub(crate) fn read(path: &Path, options: &Options) -> Underlay {
    let mut underlay = Underlay::default();
    if let Ok(own) = formats::read(path, options, &mut |_| Ok(())) {
        underlay.slice_numbers = vec![None; own.grid.size[2] as usize];
        own.slices.iter().for_each(|slice| underlay.slice_numbers[slice.index as usize] = slice.number);
        underlay.grid = Some(own.grid);
    }
    if let Some(scan) = options.image.as_ref().map(|image| image.replace("{name}", &formats::stem(path))) {
        match values(&path.with_file_name(&scan), options) {
            Ok(volume) => {
                underlay.source = Some(scan);
                return shaded(volume, underlay);
            }
            Err(why) => underlay.warning = Some(format!("The scan {scan} is not shown: {why}")),
        }
    }
    match values(path, options) {
        Ok(volume) => shaded(volume, underlay),
        Err(why) => {
            underlay.warning.get_or_insert(format!("The image is not shown: {why}"));
            underlay
        }
    }
}

fn values(path: &Path, options: &Options) -> Result<Volume<Vec<f32>>, String> {
    if !path.exists() {
        return Err("there is no such file.".to_owned());
    }
    let mut count = 0;
    let volume = formats::read(path, options, &mut |samples| {
        count += samples.bytes.len() / samples.coding.bytes;
        if count > MOST_VOXELS {
            return Err(format!("it has more than {} voxels.", Figure(MOST_VOXELS as f64)));
        }
        Ok(samples.bytes.chunks_exact(samples.coding.bytes).map(|sample| samples.coding.value(sample) as f32).collect())
    })?;
    if volume.has_burned_in_text {
        Err("its header says that text is burned into it, which may be a name.".to_owned())
    } else if volume.segments.is_empty() {
        Ok(volume)
    } else {
        Err("it is a segmentation. `reader.image` can name the scan to draw that on.".to_owned())
    }
}

fn shaded(Volume { grid, mut slices, .. }: Volume<Vec<f32>>, mut underlay: Underlay) -> Underlay {
    slices.sort_by_key(|slice| slice.index);
    let values = &mut underlay.values;
    values.reserve_exact(slices.iter().map(|slice| slice.content.len()).sum());
    slices.into_iter().for_each(|slice| values.extend(slice.content));

    let sample = values.iter().copied().step_by((values.len() / SAMPLE) | 1);
    let mut sample: Vec<_> = sample.filter(|value| value.is_finite()).collect();
    sample.sort_by(f32::total_cmp);
    let clipped = (sample.len() as f64 * CLIPPED) as usize;
    let [black, white] = [sample.get(clipped), sample.iter().nth_back(clipped)].map(|end| *end.unwrap_or(&0.0));
    let shade = |value: &f32| ((value - black) / (white - black).max(f32::MIN_POSITIVE) * 255.0) as u8;
    underlay.backdrop = Some(Backdrop { grid, greys: values.iter().map(shade).collect() });
    underlay.window = Some([black, white]);
    underlay
}
