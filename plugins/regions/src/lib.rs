//! The size of each region, and whether two scans have one grid.

use imvar_api::{Comparison, Figure, Grid, Harmless, Invariant, Metric, Metrics, Result, Scene, Space, voxels};

const PIXELS: Metric = Metric::new("pixel_count", "number of pixels", "").means("The pixels or voxels of a region");
const AREA: Metric = Metric::new("area_mm2", "area", "mm²").means("The area of a region in an image of one slice");
const VOLUME: Metric = Metric::new("volume_mm3", "volume", "mm³").means("The volume of a region");
const IN_PIXELS: Metric =
    Metric::new("size_px", "size", "px").means("The size of a region in an image that gives no spacing");
const GRID: Metric = Metric::new("grid_differs", "difference of the grids", "")
    .of_scene()
    .means("1 if the two versions do not lie on one grid");

/// Counts voxels, and gives their area or volume or, if the image has no spacing, their size in pixels.
#[derive(Debug, Default)]
pub struct Regions;

impl Invariant for Regions {
    const NAME: &str = "regions";
    const VERSION: &str = env!("CARGO_PKG_VERSION");
    const ABOUT: &str = env!("CARGO_PKG_DESCRIPTION");
    const METRICS: &[Metric] = &[PIXELS, AREA, VOLUME, IN_PIXELS, GRID];
    const UNMOVED_BY: &[Harmless] = Harmless::ALL;
    const SPACES: &[Space] = &[Space::VOXELS];

    fn measure(&self, scene: &Scene, out: &mut Metrics) -> Result<()> {
        let grid = scene.grid().ok_or("the scene has no grid")?;
        let size = if grid.is_flat() { AREA } else { VOLUME };
        for (metric, each) in [(PIXELS, 1.0), (if grid.is_physical { size } else { IN_PIXELS }, grid.voxel_size())] {
            let mut total = 0.0;
            for region in scene.objects() {
                let amount = voxels::count(region.runs()) as f64 * each;
                out.record(region, metric, amount);
                total += amount;
            }
            out.total(metric, total);
        }
        Ok(())
    }

    fn compare(&self, comparison: &Comparison, out: &mut Metrics) -> Result<()> {
        if let Some((before, after)) =
            comparison.baseline().grid().zip(comparison.candidate().grid()).filter(|(a, b)| a != b)
        {
            let [before, after] = [before, after].map(|grid| spacing(&grid.axial()));
            let how = if before == after {
                "are turned, or shifted by part of a voxel".to_owned()
            } else {
                format!("differ, {before} → {after}")
            };
            let mut annotation = out.total(GRID, 1.0);
            annotation.field("spacing").old_and_new(before.as_str(), after.as_str());
            annotation.phrase("the grids {}, so only sizes and places are compared", &[&how]);
        }
        Ok(())
    }
}

fn spacing(grid: &Grid) -> String {
    let steps = grid
        .spacing()
        .map(|step| if step < 0.1 { Figure(step).to_string() } else { ((step * 1e3).round() / 1e3).to_string() });
    if grid.is_physical {
        format!("{} mm", steps[..if grid.is_flat() { 2 } else { 3 }].join(" × "))
    } else {
        "no spacing".to_owned()
    }
}

#[cfg(test)]
mod tests {
    use imvar_api::testing::{block, compare, measure, scan};

    use super::*;

    #[test]
    fn a_block_has_the_volume_of_its_voxels_and_another_spacing_is_said() {
        let at = |spacing| scan(spacing, block([0..4, 0..3, 0..2]));
        assert_eq!(measure(&Regions, &at([0.5, 0.5, 3.0])).unwrap().values(VOLUME), [18.0, 18.0]);
        assert_eq!(
            compare(&Regions, &at([0.5, 0.5, 3.0]), &at([0.5, 0.5, 2.5])).unwrap().words(GRID),
            ["the grids differ, 0.5 × 0.5 × 3 mm → 0.5 × 0.5 × 2.5 mm, so only sizes and places are compared"]
        );
    }
}
