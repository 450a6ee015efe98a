//! A volume as the means of blocks of some sizes. A coarse one shows the gross pose, and a fine one settles it.

use std::array::from_fn;

use glam::{DAffine3, DMat3, DVec3};
use imvar_api::{Grid, Run};

use crate::values::Values;

/// The blocks of each level are about this wide.
const BLOCKS_MM: [f64; 3] = [3.0, 6.0, 12.0];
/// A volume has at most about so many blocks along an axis, whatever its header says of their size.
const MOST_BLOCKS: u32 = 256;

/// Coarsest first.
pub(crate) struct Pyramid(pub(super) Vec<Level>);

pub(super) struct Level {
    pub(super) size: [usize; 3],
    /// From a block's indices to its centre.
    pub(super) placing: DAffine3,
    pub(super) values: Vec<f32>,
}

impl Pyramid {
    /// `None` if the scan is flat, or has no spacing.
    pub(crate) fn of_scan(Values(scan): &Values) -> Option<Self> {
        let grid = Some(&scan.grid).filter(|grid| grid.is_physical && !grid.is_flat())?;
        let slices = scan.slices.iter().map(|slice| &slice.content[..]);
        Some(Self::upon(Level::of(grid.size, placing(grid), slices, BLOCKS_MM[0])))
    }

    /// 1 in the runs, and 0 elsewhere.
    pub(super) fn of_runs<'r>(runs: impl Iterator<Item = &'r Run>, grid: &Grid) -> Self {
        let (mut level, block) = Level::empty(grid.size, placing(grid), BLOCKS_MM[0]);
        for run in runs {
            let row = level.row(run.row as usize / block[1], run.slice as usize / block[2]);
            (run.start..run.end).for_each(|column| row[column as usize / block[0]] += 1.0);
        }
        Self::upon(level.averaged(grid.size, block))
    }

    fn upon(finest: Level) -> Self {
        let coarser = |width| {
            let slices = finest.values.chunks(finest.size[0] * finest.size[1]);
            Level::of(finest.size.map(|size| size as u32), finest.placing, slices, width)
        };
        Self(vec![coarser(BLOCKS_MM[2]), coarser(BLOCKS_MM[1]), finest])
    }
}

fn placing(grid: &Grid) -> DAffine3 {
    DAffine3::from_mat3_translation(DMat3::from_cols_array_2d(&grid.steps), grid.origin.into())
}

impl Level {
    /// With how many voxels a block has along each axis.
    fn empty(voxels: [u32; 3], placing: DAffine3, width: f64) -> (Self, [usize; 3]) {
        let block: [_; 3] = from_fn(|axis| {
            let wanted = (width / placing.matrix3.col(axis).length()).round() as u32;
            wanted.min(voxels[axis] / 2).max(voxels[axis].div_ceil(MOST_BLOCKS)) as usize
        });
        let (size, scale) =
            (from_fn(|axis| (voxels[axis] as usize).div_ceil(block[axis])), DVec3::from(block.map(|it| it as f64)));
        let placing = placing * DAffine3::from_translation((scale - 1.0) / 2.0) * DAffine3::from_scale(scale);
        (Self { size, placing, values: vec![0.0; size.iter().product()] }, block)
    }

    fn of<'v>(voxels: [u32; 3], placing: DAffine3, slices: impl Iterator<Item = &'v [f32]>, width: f64) -> Self {
        let (mut level, block) = Self::empty(voxels, placing, width);
        for (slice, values) in slices.enumerate() {
            for (row, values) in values.chunks(voxels[0] as usize).enumerate() {
                for (sum, values) in level.row(row / block[1], slice / block[2]).iter_mut().zip(values.chunks(block[0]))
                {
                    *sum += values.iter().filter(|value| value.is_finite()).sum::<f32>();
                }
            }
        }
        level.averaged(voxels, block)
    }

    /// The last block along an axis may have fewer voxels.
    fn averaged(mut self, voxels: [u32; 3], block: [usize; 3]) -> Self {
        let count = |axis: usize, index: usize| block[axis].min(voxels[axis] as usize - index * block[axis]);
        for (line, sums) in self.values.chunks_mut(self.size[0]).enumerate() {
            let rows = count(1, line % self.size[1]) * count(2, line / self.size[1]);
            sums.iter_mut().enumerate().for_each(|(column, sum)| *sum /= (rows * count(0, column)) as f32);
        }
        self
    }

    fn row(&mut self, row: usize, slice: usize) -> &mut [f32] {
        &mut self.values[(slice * self.size[1] + row) * self.size[0]..][..self.size[0]]
    }

    fn centre(&self, at: usize) -> DVec3 {
        let [columns, rows, _] = self.size;
        self.placing
            .transform_point3([at % columns, at / columns % rows, at / columns / rows].map(|it| it as f64).into())
    }

    /// Of what is brighter than the mean, which is the body and not the air around it.
    pub(super) fn centre_of_mass(&self) -> DVec3 {
        let mean = self.values.iter().sum::<f32>() / self.values.len() as f32;
        let bright = self.values.iter().enumerate().filter(|&(_, &value)| value > mean);
        let (sum, count) =
            bright.fold((DVec3::ZERO, 0.0), |(sum, count), (at, _)| (sum + self.centre(at), count + 1.0));
        sum / f64::max(count, 1.0)
    }

    /// Some blocks at its edges, spread over all of those, each with its value.
    pub(super) fn edges(&self, most: usize) -> Vec<(DVec3, f64)> {
        let [columns, rows, slices] = self.size;
        let strides = [1, columns, columns * rows];
        let lengths: [_; 3] = from_fn(|axis| self.placing.matrix3.col(axis).length() as f32);
        let lines = (1..slices - 1).flat_map(|slice| (1..rows - 1).map(move |row| (slice * rows + row) * columns));
        let steepness = |at: usize| {
            let slope =
                |axis: usize| (self.values[at + strides[axis]] - self.values[at - strides[axis]]) / lengths[axis];
            (slope(0).powi(2) + slope(1).powi(2) + slope(2).powi(2), at)
        };
        let mut blocks: Vec<_> = lines.flat_map(|line| line + 1..line + columns - 1).map(steepness).collect();
        // Noise is below the mean of the squares, and so are the few edges that say nothing.
        let usual = blocks.iter().map(|&(squared, _)| f64::from(squared)).sum::<f64>() / blocks.len() as f64;
        blocks.retain(|&(squared, _)| f64::from(squared) > usual);
        let spread = blocks.iter().step_by(blocks.len().div_ceil(most).max(1));
        spread.map(|&(_, at)| (self.centre(at), f64::from(self.values[at]))).collect()
    }

    /// The value between the blocks at some indices, and its slope along each axis. `None` outside.
    pub(super) fn sample(&self, index: DVec3) -> Option<(f64, DVec3)> {
        let last = DVec3::from(self.size.map(|size| size as f64 - 1.0));
        if !(index.cmpge(DVec3::ZERO) & index.cmplt(last)).all() {
            return None;
        }
        let ([column, row, slice], share) = (index.to_array().map(|it| it as usize), index.fract());
        let along_row = |rows: usize, slices: usize| {
            let at = ((slice + slices) * self.size[1] + row + rows) * self.size[0] + column;
            let [first, next] = [self.values[at], self.values[at + 1]].map(f64::from);
            (first + (next - first) * share.x, next - first)
        };
        let in_slice = |slices: usize| {
            let ((first, first_slope), (next, next_slope)) = (along_row(0, slices), along_row(1, slices));
            DVec3::new(
                first_slope + (next_slope - first_slope) * share.y,
                next - first,
                first + (next - first) * share.y,
            )
        };
        let (below, above) = (in_slice(0), in_slice(1));
        let between = below.lerp(above, share.z);
        Some((between.z, between.with_z(above.z - below.z)))
    }
}
