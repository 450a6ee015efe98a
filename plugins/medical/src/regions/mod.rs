//! The size of each region, and whether two scans have one grid.

mod headers;

use headers::{CONFLICT, GRID, QFORM_ELSEWHERE, QFORM_MOVED, RENAMED};
use imvar_api::parts::Parts;
use imvar_api::scan::{RegionKind, Sampling};
use imvar_api::{Comparison, Figure, Grid, Harmless, Invariant, Metric, Metrics, Object, Result, Scene, Space, voxels};

const PIXELS: Metric = Metric::new("pixel_count", "number of pixels", "").means("The pixels or voxels of a region");
/// Each as it is measured, and as a comparison gives it for the baseline.
const AREA: [Metric; 2] = [
    Metric::new("area_mm2", "area", "mm²").means("The area of a region in an image of one slice").required(),
    Metric::new("baseline_area_mm2", "area in the baseline", "mm²").means("That area in the baseline"),
];
const VOLUME: [Metric; 2] = [
    Metric::new("volume_mm3", "volume", "mm³").means("The volume of a region").required(),
    Metric::new("baseline_volume_mm3", "volume in the baseline", "mm³").means("That volume in the baseline"),
];
const IN_PIXELS: [Metric; 2] = [
    Metric::new("size_px", "size", "px").means("The size of a region in an image that gives no spacing"),
    Metric::new("baseline_size_px", "size in the baseline", "px").means("That size in the baseline"),
];
const ORGAN_CHANGE: Metric = Metric::new("organ_change_pct", "change in the size of an organ", "%")
    .means("Of two visits: how much a region that is an organ has grown");

/// Counts voxels, and gives their area or volume or, if the image has no spacing, their size in pixels.
#[derive(Debug, Default)]
pub(crate) struct Regions;

impl Invariant for Regions {
    const NAME: &str = "regions";
    const ABOUT: &str = "The size of each region of a scan, and its grid";
    const METRICS: &[Metric] = &[
        PIXELS,
        AREA[0],
        VOLUME[0],
        IN_PIXELS[0],
        GRID,
        AREA[1],
        VOLUME[1],
        IN_PIXELS[1],
        CONFLICT,
        QFORM_MOVED,
        QFORM_ELSEWHERE,
        RENAMED,
        ORGAN_CHANGE,
    ];
    const UNMOVED_BY: &[Harmless] = Harmless::ALL;
    const SPACES: &[Space] = &[Space::VOXELS];

    fn measure(&self, scene: &Scene, out: &mut Metrics) -> Result<()> {
        let grid = scene.grid().ok_or("the scene has no grid")?;
        for (metric, each) in [(PIXELS, 1.0), (size_metrics(grid)[0], grid.voxel_size())] {
            let mut total = 0.0;
            for region in scene.objects() {
                let amount = voxels::count(region.runs()) as f64 * each;
                let mut annotation = out.record(region, metric, amount);
                sampling_error(region, scene, grid).inspect(|voxels| _ = annotation.uncertain_by(voxels * each));
                total += amount;
            }
            if !scene.scan().is_image {
                out.total(metric, total);
            }
        }
        Ok(())
    }

    fn compare(&self, comparison: &Comparison, out: &mut Metrics) -> Result<()> {
        headers::compare(comparison, out);
        let Some(grid) = comparison.baseline().grid() else { return Ok(()) };
        let (metric, size) = (size_metrics(grid)[1], |it: Object| voxels::count(it.runs()) as f64 * grid.voxel_size());
        comparison.pairs().for_each(|pair| _ = out.record(pair, metric, size(pair.baseline)));
        comparison.removed().for_each(|gone| _ = out.record(gone, metric, size(gone.object)));
        comparison.added().for_each(|new| _ = out.record(new, metric, 0.0));

        let Some(later) = comparison.candidate().grid().filter(|later| size_metrics(later) == size_metrics(grid))
        else {
            return Ok(());
        };
        for pair in comparison
            .pairs()
            .filter(|pair| pair.baseline.region().kind == RegionKind::Organ && size(pair.baseline) > 0.0)
        {
            let (before, after) =
                (size(pair.baseline), voxels::count(pair.candidate.runs()) as f64 * later.voxel_size());
            let (size, percent) = (size_metrics(grid)[0], (after / before - 1.0) * 100.0);
            let mut annotation = out.record(pair, ORGAN_CHANGE, percent);
            annotation.change_from(100.0).field(size.name).old_and_new(before, after).explained_by(size.name);
            let change = format!("{:+}", Figure(percent));
            annotation.phrase(
                "the organ's {} {} → {} {}, {}%",
                &[&size.label, &Figure(before), &Figure(after), &size.unit, &change],
            );
        }
        Ok(())
    }
}

/// By how many voxels a region's size may differ on the other version's grid, where the profile allows for that.
fn sampling_error(region: Object, scene: &Scene, grid: &Grid) -> Option<f64> {
    let of_lesions = |sampling: Sampling| {
        let parts = Parts::of(region.runs(), grid).all.into_iter().filter(|part| sampling.can_miss(part.size));
        parts.map(|part| sampling.lesion_error(part.size)).sum::<f64>() / grid.voxel_size()
    };
    let of_surfaces = Sampling::of_surfaces(scene).map(|sampling| sampling.size_error(region.runs()));
    of_surfaces
        .or_else(|| Sampling::of_lesions(scene).filter(|_| region.region().kind == RegionKind::Lesions).map(of_lesions))
}

fn size_metrics(grid: &Grid) -> [Metric; 2] {
    match (grid.is_physical, grid.is_flat()) {
        (false, _) => IN_PIXELS,
        (true, true) => AREA,
        (true, false) => VOLUME,
    }
}

#[cfg(test)]
mod tests {
    use imvar_api::testing::{block, compare, measure, scan};

    use super::*;

    #[test]
    fn a_block_has_the_volume_of_its_voxels_and_another_spacing_is_said() {
        let at = |step, slices| scan([0.5, 0.5, step], block([0..4, 0..3, 0..slices]));
        assert_eq!(measure(&Regions, &at(3.0, 2)).unwrap().values(VOLUME[0]), [18.0, 18.0]);
        let relabelled = compare(&Regions, &at(3.0, 2), &at(2.5, 2)).unwrap();
        assert_eq!(
            relabelled.each(CONFLICT, |reading| reading.old_and_new()),
            [Some([r#""0.5 × 0.5 × 3 mm""#, r#""0.5 × 0.5 × 2.5 mm""#])]
        );
        let resampled = compare(&Regions, &at(3.0, 2), &at(2.0, 3)).unwrap();
        assert_eq!([GRID, CONFLICT, VOLUME[1]].map(|it| resampled.values(it)), [vec![1.0], vec![], vec![18.0]]);
    }
}
