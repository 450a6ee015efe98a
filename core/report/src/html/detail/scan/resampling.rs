//! Lays a region on the grid that it is drawn on.

use std::array::from_fn;

use imvar_api::{Grid, Run, voxels};

/// The box around a slanting run grows with the square of its length, so a run is taken this many voxels at a time.
const STRETCH: u32 = 16;

/// Where the grids differ, each voxel of the one takes after the nearest of the other.
pub(super) fn on_grid(runs: &[Run], own: &Grid, grid: &Grid) -> Vec<Run> {
    if own.axial() == *grid {
        return voxels::regridded(runs, own, grid).unwrap_or_default();
    }
    let mut found = Vec::new();
    for run in runs {
        for start in (run.start..run.end).step_by(STRETCH as usize) {
            cover(Run { start, end: run.end.min(start + STRETCH), ..*run }, own, grid, &mut found);
        }
    }
    super::joined(found)
}

/// Adds the voxels of `grid` whose centres lie in a run of `own`.
fn cover(run: Run, own: &Grid, grid: &Grid, found: &mut Vec<Run>) {
    let faces = [[run.start, run.end], [run.row, run.row + 1], [run.slice, run.slice + 1]]
        .map(|ends| ends.map(|end| f64::from(end) - 0.5));
    let corners: [_; 8] = from_fn(|corner| grid.index(own.place(from_fn(|axis| faces[axis][corner >> axis & 1]))));
    let [columns, rows, slices] = from_fn(|axis| {
        let along = corners.map(|corner| corner[axis]).into_iter();
        let (least, most) = (along.clone().fold(f64::MAX, f64::min), along.fold(f64::MIN, f64::max));
        least.floor() as u32..((most.ceil() + 1.0) as u32).min(grid.size[axis])
    });
    for (slice, row) in slices.flat_map(|slice| rows.clone().map(move |row| (slice, row))) {
        let is_inside = |&column: &u32| {
            let index = own.index(grid.centre([column, row, slice]));
            index.iter().zip(faces).all(|(index, [from, to])| (from..to).contains(index))
        };
        // A line passes through a box once.
        let (first, last) = (columns.clone().find(is_inside), columns.clone().rfind(is_inside));
        found.extend(first.zip(last).map(|(start, last)| Run { slice, row, start, end: last + 1 }));
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_voxel_of_a_finer_and_slanting_grid_takes_after_the_nearest() {
        let steps = [[1.0, 0.0, 0.0], [0.0, 1.0, 0.0], [0.0, 0.0, 2.0]];
        let own = Grid { size: [50, 6, 3], origin: [0.0; 3], steps, is_physical: true };
        let steps = [[0.61, 0.07, 0.0], [-0.07, 0.61, 0.0], [0.0, 0.0, 0.9]];
        let grid = Grid { size: [90, 24, 8], origin: [-1.013, -7.021, -0.53], steps, ..own };
        let runs = [Run { slice: 0, row: 2, start: 3, end: 45 }, Run { slice: 1, row: 3, start: 0, end: 2 }];

        let region: Vec<_> = voxels::each(&runs).map(|voxel| voxel.map(f64::from)).collect();
        let all = (0..8).flat_map(|slice| (0..24).flat_map(move |row| (0..90).map(move |column| [column, row, slice])));
        let nearest: Vec<_> = all.filter(|&it| region.contains(&own.index(grid.centre(it)).map(f64::round))).collect();
        assert!(nearest.len() > 100);
        assert_eq!(voxels::each(&on_grid(&runs, &own, &grid)).collect::<Vec<_>>(), nearest);
    }
}
