//! All values of an image, for the jobs that need more than one slice at a time.

use std::array::from_fn;
use std::path::Path;

use glam::DVec3;
use imvar_api::{Figure, Grid, Run};

use crate::formats::{self, Hints, Volume};
use crate::samples::Samples;

/// At four bytes each.
pub(crate) const MOST_VALUES: usize = 400_000_000;

/// Each slice has its values row by row, and they are in order.
pub(crate) struct Values(pub(crate) Volume<Vec<f32>>);

impl Values {
    /// Of an image that is itself under test.
    pub(crate) fn read(path: &Path, hints: &Hints) -> Result<Self, String> {
        formats::read(path, hints, &mut keeping()).and_then(Self::new)
    }

    /// Of the scan beside a mask.
    pub(crate) fn read_scan(path: &Path, hints: &Hints) -> Result<Self, String> {
        formats::read_scan(path, hints, &mut keeping()).and_then(Self::new)
    }

    fn new(mut volume: Volume<Vec<f32>>) -> Result<Self, String> {
        refuse_segmentation(&volume)?;
        volume.slices.sort_by_key(|slice| slice.index);
        Ok(Self(volume))
    }

    pub(crate) fn all(&self) -> impl Iterator<Item = f32> {
        self.0.slices.iter().flat_map(|slice| &slice.content).copied()
    }

    /// Looks up the voxels of another grid, unless nothing relates the two.
    pub(crate) fn seen_from(&self, grid: &Grid) -> Option<Sampler<'_>> {
        let own = &self.0.grid;
        let has_one_spacing = (0..2).all(|axis| (own.spacing()[axis] / grid.spacing()[axis] - 1.0).abs() < 1e-3);
        let are_placed = own.is_physical && grid.is_physical;
        // Flat images are compared by row and column, wherever they lie.
        let is_by_index =
            if are_placed { own.is_flat() && grid.is_flat() && has_one_spacing } else { own.size == grid.size };
        if is_by_index {
            return Some(Sampler { values: self, first: DVec3::ZERO, steps: DVec3::AXES });
        }
        let index = |voxel| DVec3::from(own.index(grid.centre(voxel)));
        let steps = from_fn(|axis| index(from_fn(|other| u32::from(other == axis))) - index([0; 3]));
        (own.is_physical == grid.is_physical).then(|| Sampler { values: self, first: index([0; 3]), steps })
    }
}

/// A segmentation has a slice for each segment, and no one value at a place.
pub(crate) fn refuse_segmentation<T>(volume: &Volume<T>) -> Result<(), String> {
    if volume.slices.iter().any(|slice| slice.segment.is_some() || slice.layer > 0) || volume.slices.is_empty() {
        return Err("it is a segmentation. `reader.image` can name the scan that goes with it.".to_owned());
    }
    Ok(())
}

fn keeping() -> impl FnMut(&Samples) -> Result<Vec<f32>, String> {
    let mut count = 0;
    move |samples| {
        count += samples.bytes.len() / samples.coding.bytes;
        if count > MOST_VALUES {
            return Err(format!("it is past the limit of {} values.", Figure(MOST_VALUES as f64)));
        }
        Ok(samples.bytes.chunks_exact(samples.coding.bytes).map(|sample| samples.coding.value(sample) as f32).collect())
    }
}

pub(crate) struct Sampler<'v> {
    values: &'v Values,
    /// The other grid's first voxel and its steps, in this one's indices.
    first: DVec3,
    steps: [DVec3; 3],
}

impl Sampler<'_> {
    /// The nearest value to each voxel of a run; `None` outside the image.
    pub(crate) fn along(&self, run: Run) -> impl Iterator<Item = Option<f32>> {
        let Volume { grid, slices, .. } = &self.values.0;
        let start = self.first + self.steps[1] * f64::from(run.row) + self.steps[2] * f64::from(run.slice) + 0.5;
        (run.start..run.end).map(move |column| {
            let index = start + self.steps[0] * f64::from(column);
            let [column, row, slice] = (index.min_element() >= 0.0).then(|| index.as_uvec3().to_array())?;
            let at = (column < grid.size[0]).then(|| row as usize * grid.size[0] as usize + column as usize)?;
            slices.get(slice as usize)?.content.get(at).copied()
        })
    }
}
