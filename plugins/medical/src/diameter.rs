//! The longest axial diameter of a region's lesions, and its centroid.

use glam::{DVec2, DVec3};
use imvar_api::scan::Coarseness;
use imvar_api::{
    Comparison, Figure, Grid, Harmless, Invariant, Metric, Metrics, Object, Result, Run, Scene, Space, Spot, voxels,
};

const LONGEST: Metric = Metric::new("diameter_mm", "longest axial diameter", "mm")
    .means("Of the longest part in any axial slice, from edge to edge");
const SUM: Metric = Metric::new("diameter_sum_mm", "sum of axial diameters", "mm")
    .means("The longest axial diameters of all parts, added up");
const CENTROID: [Metric; 3] = [
    Metric::new("centroid_x_mm", "centroid, towards the left", "mm")
        .means("The mean place of the voxels, towards the patient's left"),
    Metric::new("centroid_y_mm", "centroid, towards the back", "mm")
        .means("The mean place of the voxels, towards the patient's back"),
    Metric::new("centroid_z_mm", "centroid, towards the head", "mm")
        .means("The mean place of the voxels, towards the patient's head"),
];
const SHIFT: Metric = Metric::new("centroid_shift_mm", "shift of the centroid", "mm")
    .means("How far the mean place of the voxels has moved");
const SHIFT_IN_VOXELS: Metric = Metric::new("centroid_shift_voxels", "shift of the centroid in voxels", "")
    .means("Where limits allow for two grids: that shift along its longest axis, in voxels of the coarser");

/// Measures each connected part in the axial slice where it is longest, from edge to edge. It needs a spacing.
#[derive(Debug, Default)]
pub(crate) struct Diameter;

impl Invariant for Diameter {
    const NAME: &str = "diameter";
    const ABOUT: &str = "The longest axial diameter and the centroid of a region";
    const METRICS: &[Metric] = &[LONGEST, SUM, CENTROID[0], CENTROID[1], CENTROID[2], SHIFT, SHIFT_IN_VOXELS];
    const UNMOVED_BY: &[Harmless] = &[Harmless::Order];
    const SPACES: &[Space] = &[Space::VOXELS];

    fn measure(&self, scene: &Scene, out: &mut Metrics) -> Result<()> {
        let Some(grid) = scene.grid().filter(|grid| grid.is_physical) else { return Ok(()) };
        // Which way round the axes of a slice run makes no difference to a diameter.
        let is_axial = [1.0, -1.0].iter().any(|way| DVec3::from(grid.axial().steps[2]) * way == grid.steps[2].into());
        let (axial, mut total) = (if is_axial { *grid } else { grid.axial() }, 0.0);
        for region in scene.objects() {
            let runs =
                voxels::regridded(region.runs(), grid, &axial).ok_or("its grid is too skewed to have axial slices")?;
            let diameters: Vec<_> = voxels::components(&runs).iter().map(|lesion| diameter(lesion, &axial)).collect();
            let sum = diameters.iter().fold(0.0, |sum, diameter| sum + diameter);
            out.record(region, LONGEST, diameters.into_iter().fold(0.0, f64::max));
            out.record(region, SUM, sum);
            total += sum;
            for (metric, millimetres) in CENTROID.into_iter().zip(centroid(region, scene).into_iter().flatten()) {
                out.record(region, metric, millimetres);
            }
        }
        out.total(SUM, total);
        Ok(())
    }

    fn compare(&self, comparison: &Comparison, out: &mut Metrics) -> Result<()> {
        for pair in comparison.pairs() {
            let centroids =
                centroid(pair.baseline, comparison.baseline()).zip(centroid(pair.candidate, comparison.candidate()));
            if let Some((from, to)) = centroids {
                let shift = DVec3::from(from).distance(to.into());
                out.record(pair, SHIFT, shift)
                    .at(Spot { from, to })
                    .phrase("the centroid moved {} mm", &[&Figure(shift)]);
                // Resampling blurs a surface by a voxel, and leaves the centroid within half of one.
                if let Some((Coarseness(voxel), grid)) =
                    Coarseness::in_scene(comparison.baseline()).zip(comparison.baseline().grid())
                {
                    let steps = ((DVec3::from(grid.index(to)) - DVec3::from(grid.index(from))) / DVec3::from(voxel))
                        .abs()
                        .max_element();
                    out.record(pair, SHIFT_IN_VOXELS, steps)
                        .at(Spot { from, to })
                        .explained_by("hausdorff_voxels")
                        .phrase("the centroid moved {} mm, or {} voxels", &[&Figure(shift), &Figure(steps)]);
                }
            }
        }
        Ok(())
    }
}

fn centroid(region: Object, scene: &Scene) -> Option<[f64; 3]> {
    scene
        .grid()
        .filter(|grid| grid.is_physical && !region.runs().is_empty())
        .map(|grid| voxels::centroid(region.runs(), grid))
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
    use imvar_api::testing::{block, measure, scan};

    use super::*;

    #[test]
    fn each_lesion_is_measured_across_its_slices_and_never_along_the_body() {
        let lesions = scan([0.5, 2.0, 3.0], block([0..20, 0..1, 0..30]).chain(block([40..41, 0..3, 0..1])));
        let recorded = measure(&Diameter, &lesions).unwrap();
        assert_eq!((recorded.values(LONGEST), recorded.values(SUM)), (vec![10.0], vec![16.0, 16.0]));
    }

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

    #[test]
    fn the_centroid_of_a_block_is_its_middle() {
        let recorded = measure(&Diameter, &scan([0.5, 2.0, 3.0], block([2..6, 1..4, 0..2]))).unwrap();
        assert_eq!(CENTROID.map(|metric| recorded.values(metric)), [[1.75], [4.0], [1.5]]);
    }
}
