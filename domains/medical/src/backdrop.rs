//! A scan in shades of grey, for a report to draw regions on.

use std::path::Path;

use imvar_engine::Backdrop;

use crate::formats;
use crate::options::Options;

/// This share of the voxels at either end is past black or white, so that metal and padding leave the rest visible.
const CLIPPED: f64 = 0.005;
/// Enough voxels to find those ends.
const SAMPLE: usize = 100_000;
/// At five bytes each. A larger scan gets no backdrop.
const MOST_VOXELS: usize = 400_000_000;

/// The scan that the profile names beside a mask, or else the image itself. `None` if its pixels may show a name.
pub(crate) fn read(path: &Path, options: &Options) -> Option<Backdrop> {
    let name = path.file_name()?.to_string_lossy();
    let beside =
        options.image.as_ref().map(|image| image.replace("{name}", name.split('.').next().unwrap_or_default()));
    let beside = beside.map(|image| path.with_file_name(image)).filter(|image| image.exists());
    let mut count = 0;
    let volume = formats::read(beside.as_deref().unwrap_or(path), options, &mut |samples| {
        count += samples.bytes.len() / samples.coding.bytes;
        let values = samples.bytes.chunks_exact(samples.coding.bytes).map(|sample| samples.coding.value(sample) as f32);
        if count > MOST_VOXELS { Err(String::new()) } else { Ok(values.collect::<Vec<_>>()) }
    });
    let volume = volume.ok().filter(|volume| !volume.has_burned_in_text && volume.segments.is_empty())?;

    let all = volume.slices.iter().flat_map(|slice| &slice.content);
    let mut sample: Vec<_> = all.copied().step_by((count / SAMPLE) | 1).filter(|value| value.is_finite()).collect();
    sample.sort_by(f32::total_cmp);
    let clipped = (sample.len() as f64 * CLIPPED) as usize;
    let (black, white) = (*sample.get(clipped)?, sample[sample.len() - 1 - clipped]);
    let mut slices = volume.slices;
    slices.sort_by_key(|slice| slice.index);
    let shade = |value: f32| ((value - black) / (white - black).max(f32::MIN_POSITIVE) * 255.0) as u8;
    Some(Backdrop { grid: volume.grid, greys: slices.into_iter().flat_map(|slice| slice.content).map(shade).collect() })
}
