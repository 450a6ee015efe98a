//! How near to a ball each region is. A lesion that grows lobes or spikes loses sphericity at the same volume.

use std::f64::consts::PI;

use imvar_api::{Grid, Harmless, Invariant, Metric, Metrics, Result, Run, Scene, Space, voxels};

const SPHERICITY: Metric = Metric::new("sphericity", "sphericity", "")
    .means("The surface of a ball of the region's volume, over the region's own: 1 for a ball");

/// Wadell's sphericity, of regions that have a volume.
#[derive(Debug, Default)]
pub struct Sphericity;

impl Invariant for Sphericity {
    const NAME: &str = env!("CARGO_PKG_NAME");
    const VERSION: &str = env!("CARGO_PKG_VERSION");
    const ABOUT: &str = env!("CARGO_PKG_DESCRIPTION");
    const METRICS: &[Metric] = &[SPHERICITY];
    const SPACES: &[Space] = &[Space::VOXELS];
    const UNMOVED_BY: &[Harmless] = Harmless::ALL;

    fn measure(&self, scene: &Scene, out: &mut Metrics) -> Result<()> {
        let grid = scene.grid().filter(|grid| !grid.is_flat()).ok_or("sphericity needs an image of several slices")?;
        for region in scene.objects().filter(|region| !region.runs().is_empty()) {
            let volume = voxels::count(region.runs()) as f64 * grid.voxel_size();
            out.record(region, SPHERICITY, (36.0 * PI * volume * volume).cbrt() / surface(region.runs(), grid));
        }
        Ok(())
    }
}

/// Averaged over all directions, a staircase of voxel faces has 3/2 of the area of the smooth surface that it stands
/// for. So this suits organs, and flatters a box that lies along the grid.
fn surface(runs: &[Run], grid: &Grid) -> f64 {
    let facing = |shift| voxels::count(&voxels::difference(runs, runs, shift)) as f64;
    let one_way = [runs.len() as f64, facing([1, 0]), facing([0, 1])];
    let faces: f64 =
        one_way.iter().zip(grid.spacing()).map(|(count, step)| 2.0 * count * grid.voxel_size() / step).sum();
    faces / 1.5
}

imvar_api::export!(Sphericity);

#[cfg(test)]
mod tests {
    use imvar_api::testing::{block, measure, scan};

    use super::*;

    #[test]
    fn a_ball_is_round_and_a_rod_is_not() -> Result<()> {
        let ball = block([0..1, 0..61, 0..61]).filter_map(|run| {
            let [y, z] = [run.row, run.slice].map(|index| f64::from(index) - 30.0);
            let half = (900.0 - y * y - z * z).max(0.0).sqrt().round() as u32;
            (half > 0).then_some(Run { start: 30 - half, end: 30 + half, ..run })
        });
        let round = measure(&Sphericity, &scan([1.0; 3], ball))?.values(SPHERICITY)[0];
        let long = measure(&Sphericity, &scan([1.0; 3], block([0..200, 0..2, 0..2])))?.values(SPHERICITY)[0];
        assert!((round - 1.0).abs() < 0.02 && long < 0.4, "{round}, {long}");
        Ok(())
    }
}
