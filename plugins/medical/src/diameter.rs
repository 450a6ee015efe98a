//! The longest axial diameter of a region's lesions, and its centroid.

use glam::DVec3;
use imvar_api::scan::{Coarseness, Sampling};
use imvar_api::{Comparison, Figure, Harmless, Invariant, Metric, Metrics, Object, Result, Scene, Space, Spot, voxels};

use crate::axial;

const LONGEST: Metric = Metric::new("diameter_mm", "longest axial diameter", "mm")
    .means("Of the longest part in any axial slice, from edge to edge")
    .required();
const SUM: Metric = Metric::new("diameter_sum_mm", "sum of axial diameters", "mm")
    .means("The longest axial diameters of all parts, added up")
    .required();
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
        let mut total = 0.0;
        for region in scene.objects() {
            let diameters =
                axial::diameters(region.runs(), grid).ok_or("its grid is too skewed to have axial slices")?;
            let sum = diameters.iter().fold(0.0, |sum, diameter| sum + diameter);
            out.record(region, LONGEST, diameters.iter().copied().fold(0.0, f64::max));
            let mut annotation = out.record(region, SUM, sum);
            if let Some(diagonal) = Sampling::of_lesions(scene).map(|sampling| sampling.diagonal()) {
                // A lesion that is narrower than a voxel's diagonal can be missed.
                annotation.uncertain_by(diameters.iter().filter(|&&diameter| diameter < diagonal).sum());
            }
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
                if let Some((Coarseness(voxel), grid)) = Sampling::of_surfaces(comparison.baseline())
                    .map(|it| it.coarseness())
                    .zip(comparison.baseline().grid())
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
    fn the_centroid_of_a_block_is_its_middle() {
        let recorded = measure(&Diameter, &scan([0.5, 2.0, 3.0], block([2..6, 1..4, 0..2]))).unwrap();
        assert_eq!(CENTROID.map(|metric| recorded.values(metric)), [[1.75], [4.0], [1.5]]);
    }
}
