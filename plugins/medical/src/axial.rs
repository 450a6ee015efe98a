//! The longest axial diameter of a lesion, from edge to edge.

use glam::{DVec2, DVec3};
use imvar_api::{Grid, Run, voxels};

/// That of each connected part. `None` if the grid is too skewed to have axial slices.
pub(crate) fn diameters(runs: &[Run], grid: &Grid) -> Option<Vec<f64>> {
    // Which way round the axes of a slice run makes no difference to a diameter.
    let is_axial = [1.0, -1.0].iter().any(|way| DVec3::from(grid.axial().steps[2]) * way == grid.steps[2].into());
    let axial = if is_axial { *grid } else { grid.axial() };
    let parts = voxels::components(&voxels::regridded(runs, grid, &axial)?);
    Some(parts.iter().map(|lesion| diameter(lesion, &axial)).collect())
}

fn diameter(lesion: &[Run], grid: &Grid) -> f64 {
    let in_slice = |runs: &[Run]| {
        let rows = runs.chunk_by(|a, b| a.row == b.row);
        let left = outermost(rows.clone().map(|row| (row[0].start, row[0].row)), -1.0);
        let right = outermost(rows.map(|row| (row[row.len() - 1].end - 1, row[0].row)), 1.0);
        let corners: Vec<_> = left.iter().chain(&right).map(|it| DVec3::from(grid.place([it.x, it.y, 0.0]))).collect();
        let from = |(index, corner): (usize, &DVec3)| {
            corners[..index].iter().map(|&other| corner.distance_squared(other)).fold(0.0, f64::max)
        };
        corners.iter().enumerate().map(from).fold(0.0, f64::max)
    };
    lesion.chunk_by(|a, b| a.slice == b.slice).map(in_slice).fold(0.0, f64::max).sqrt()
}

/// One side of a convex hull, from the column and row of the voxel that each row has on that side.
fn outermost(voxels: impl Iterator<Item = (u32, u32)>, outward: f64) -> Vec<DVec2> {
    let mut side: Vec<DVec2> = Vec::new();
    for (column, row) in voxels {
        // The middles of a voxel's edges, through which a traced contour runs. Corners would add up to a voxel.
        for edge in [-DVec2::Y, outward * DVec2::X, DVec2::Y] {
            let next = DVec2::new(column.into(), row.into()) + edge / 2.0;
            while let [.., before, last] = side[..]
                && outward * (last - before).perp_dot(next - last) <= 0.0
            {
                side.pop();
            }
            side.push(next);
        }
    }
    side
}

#[cfg(test)]
mod tests {
    use imvar_api::testing::scan;

    use super::*;

    #[test]
    fn a_ragged_lesion_is_as_long_as_its_two_furthest_edges_are_apart() {
        for seed in 1..40 {
            let run = |row: u32| Run { slice: 0, row, start: row * seed % 7, end: 8 + row * row * seed % 11 };
            let (runs, ragged): (Vec<_>, _) = ((0..=seed % 13).map(run).collect(), scan([0.5, 2.0, 3.0], []));
            let grid = ragged.grid().unwrap();
            let middles = |[x, y, _]: [u32; 3]| {
                [(0.5, 0.0), (-0.5, 0.0), (0.0, 0.5), (0.0, -0.5)]
                    .map(|(across, up)| DVec3::from(grid.place([f64::from(x) + across, f64::from(y) + up, 0.0])))
            };
            let all: Vec<_> = voxels::each(&runs).flat_map(middles).collect();
            let longest = all.iter().flat_map(|a| all.iter().map(|b| a.distance(*b))).fold(0.0, f64::max);
            assert!((diameter(&runs, grid) - longest).abs() < 1e-9, "{seed}");
        }
    }
}
