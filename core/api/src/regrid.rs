//! Two scans whose voxels are not each other's, laid on one grid in the patient's space.

use std::array::from_fn;
use std::borrow::Cow;

use crate::{Comparison, Grid, Pair, Run, voxels};

/// Of the finer grid, across the extent of the coarser. More means that a header has its unit wrong.
const MOST_ROWS: f64 = 2e7;
/// Of the finer grid, in one voxel of the coarser. A PET has some 3,000 of a fine CT, so more is a wrong unit too.
const MOST_IN_A_VOXEL: f64 = 1e5;
/// Past this many voxels from each other, the indices of two grids would not fit their type.
const FURTHEST: f64 = 1e9;
/// In voxels. A centre that lies on a face then falls on the same side of it everywhere, however it was rounded.
const NUDGE: f64 = 1e-4;

/// The grid on which the voxels of two scans are held against each other: their own, or else the finer of the two.
#[derive(Clone, Copy, Debug)]
pub struct CommonGrid {
    grid: Grid,
    own: [Grid; 2],
}

impl CommonGrid {
    /// `None` if nothing relates the two: one has no spacing, say, or they are flat and in different planes.
    pub fn of(comparison: &Comparison) -> Option<Self> {
        Self::between([comparison.baseline().grid()?, comparison.candidate().grid()?])
    }

    /// Likewise, of the baseline's grid and the candidate's.
    pub fn between(grids: [&Grid; 2]) -> Option<Self> {
        let own = grids.map(|grid| *grid);
        let [fine, coarse] = if own[1].voxel_size() < own[0].voxel_size() { [own[1], own[0]] } else { own };
        if fine == coarse {
            return Some(Self { grid: fine, own });
        } else if !fine.is_physical
            || !coarse.is_physical
            || fine.is_flat() != coarse.is_flat()
            || coarse.voxel_size() > MOST_IN_A_VOXEL * fine.voxel_size()
        {
            return None;
        }
        let depth = if coarse.is_flat() { [0.0; 2] } else { faces(0, coarse.size[2]) };
        let ends = extent([faces(0, coarse.size[0]), faces(0, coarse.size[1]), depth], &coarse, &fine);
        let span = |axis: usize| ends[axis][1] - ends[axis][0] + 1.0;
        let is_near = ends.as_flattened().iter().all(|index| index.abs() < FURTHEST);
        let is_in_plane = !fine.is_flat() || ends[2].iter().all(|slice| slice.abs() < 0.5);
        let least = ends.map(|[least, _]| least.ceil().min(0.0));
        let size =
            from_fn(|axis| (ends[axis][1].floor().max(f64::from(fine.size[axis] - 1)) - least[axis] + 1.0) as u32);
        let grid = Grid { size, origin: fine.place(least), ..fine };
        (is_near && is_in_plane && span(1) * span(2) <= MOST_ROWS).then_some(Self { grid, own })
    }

    /// It holds both versions whole.
    pub fn grid(&self) -> &Grid {
        &self.grid
    }

    /// Whether the versions' own grids differ.
    pub fn is_resampled(&self) -> bool {
        self.own[0] != self.own[1]
    }

    /// Some voxels of the baseline, which is side 0, or of the candidate, on this grid.
    pub fn lay<'r>(&self, runs: &'r [Run], side: usize) -> Cow<'r, [Run]> {
        if self.own[side] == self.grid { runs.into() } else { resampled(runs, &self.own[side], &self.grid).into() }
    }

    /// Both versions of a region on this grid.
    pub fn both<'s>(&self, pair: Pair<'s>) -> [Cow<'s, [Run]>; 2] {
        [self.lay(pair.baseline.runs(), 0), self.lay(pair.candidate.runs(), 1)]
    }

    /// How long the voxels of either version are on this grid.
    pub fn coarseness(&self) -> Coarseness {
        Coarseness::of(&self.grid, self.own.each_ref())
    }
}

/// For each axis of a grid, how many of its voxels one voxel of the coarser of two scans is long; at least 1.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Coarseness(pub [f64; 3]);

impl Coarseness {
    /// Of two scans, along the axes of a grid.
    pub fn of(grid: &Grid, scans: [&Grid; 2]) -> Self {
        let lengths = scans.map(|scan| {
            let steps: [_; 3] = from_fn(|axis| grid.index(from_fn(|way| grid.origin[way] + scan.steps[axis][way])));
            from_fn::<_, 3, _>(|axis| steps.iter().fold(0.0, |sum: f64, step| sum.hypot(step[axis])))
        });
        Self(from_fn(|axis| lengths[0][axis].max(lengths[1][axis]).max(1.0)))
    }
}

/// The voxels of one grid whose centres lie in a region of another.
pub fn resampled(runs: &[Run], from: &Grid, to: &Grid) -> Vec<Run> {
    /// The box around a slanting run grows with the square of its length, so a run is taken so many voxels at a time.
    const STRETCH: u32 = 32;
    let first = from.index(to.origin).map(|index| index + NUDGE);
    let steps = to.steps.map(|step| from.index(from_fn(|axis| from.origin[axis] + step[axis])));
    let mut found = Vec::new();
    for (run, start) in
        runs.iter().flat_map(|run| (run.start..run.end).step_by(STRETCH as usize).map(move |it| (run, it)))
    {
        let end = run.end.min(start + STRETCH);
        let bounds = [faces(start, end), faces(run.row, run.row + 1), faces(run.slice, run.slice + 1)];
        let ends = extent(bounds, from, to);
        let within =
            |axis: usize| ends[axis][0].floor() as u32..((ends[axis][1].ceil() + 1.0) as u32).min(to.size[axis]);
        for (slice, row) in within(2).flat_map(|slice| within(1).map(move |row| (slice, row))) {
            // A row passes through a box once, between the last face that it enters by and the first that it leaves by.
            let (mut enters, mut leaves) = (0.0, f64::from(to.size[0]));
            for (axis, [low, high]) in bounds.into_iter().enumerate() {
                let at = first[axis] + f64::from(row) * steps[1][axis] + f64::from(slice) * steps[2][axis];
                let [a, b] = [low, high].map(|face| (face - at) / steps[0][axis]);
                (enters, leaves) = (a.min(b).max(enters), a.max(b).min(leaves));
            }
            let (start, end) = (enters.ceil() as u32, leaves.ceil() as u32);
            found.extend((start < end).then_some(Run { slice, row, start, end }));
        }
    }
    voxels::joined(found)
}

fn faces(start: u32, end: u32) -> [f64; 2] {
    [start, end].map(|index| f64::from(index) - 0.5)
}

/// The least and the greatest index in one grid, of a box in the indices of another.
fn extent(bounds: [[f64; 2]; 3], from: &Grid, to: &Grid) -> [[f64; 2]; 3] {
    let corners: [_; 8] = from_fn(|corner| to.index(from.place(from_fn(|axis| bounds[axis][corner >> axis & 1]))));
    from_fn(|axis| {
        corners.iter().fold([f64::MAX, f64::MIN], |[least, most], it| [least.min(it[axis]), most.max(it[axis])])
    })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::block;

    const OWN: Grid = Grid {
        size: [50, 6, 3],
        origin: [0.0; 3],
        steps: [[1., 0., 0.], [0., 1., 0.], [0., 0., 2.]],
        is_physical: true,
    };

    #[test]
    fn each_voxel_of_a_finer_and_slanting_grid_takes_after_the_nearest() {
        let steps = [[0.61, 0.07, 0.0], [-0.07, 0.61, 0.0], [0.0, 0.0, 0.9]];
        let grid = Grid { size: [90, 24, 8], origin: [-1.013, -7.021, -0.53], steps, ..OWN };
        let runs = [Run { slice: 0, row: 2, start: 3, end: 45 }, Run { slice: 1, row: 3, start: 0, end: 2 }];

        let region: Vec<_> = voxels::each(&runs).map(|voxel| voxel.map(f64::from)).collect();
        let all = (0..8).flat_map(|slice| (0..24).flat_map(move |row| (0..90).map(move |column| [column, row, slice])));
        let nearest: Vec<_> = all.filter(|&it| region.contains(&OWN.index(grid.centre(it)).map(f64::round))).collect();
        assert!(nearest.len() > 100);
        assert_eq!(voxels::each(&resampled(&runs, &OWN, &grid)).collect::<Vec<_>>(), nearest);
    }

    #[test]
    fn centres_on_the_faces_are_neither_lost_nor_counted_twice() {
        let steps = [[-0.5, 0.0, 0.0], [0.0, 0.5, 0.0], [0.0, 0.0, 1.0]];
        let halved = Grid { size: [100, 12, 6], origin: [49.0, 0.0, 0.0], steps, ..OWN };
        let runs: Vec<_> = block([3..45, 1..4, 1..2]).collect();
        assert_eq!(voxels::count(&resampled(&runs, &OWN, &halved)), 8 * voxels::count(&runs));
        assert_eq!(Coarseness::of(&halved, [&halved, &OWN]), Coarseness([2.0; 3]));
    }
}
