//! The distance between the surfaces of two versions of a region.
//!
//! A surface is the voxels that have a face towards the outside, and distances run between their centres.

mod nearest;

use glam::DVec3;
use imvar_api::{Comparison, Figure, Grid, Harmless, Invariant, Metric, Metrics, Result, Run, Space, Spot, voxels};
use nearest::Tree;
use rayon::prelude::*;

const HAUSDORFF_MM: Metric =
    Metric::new("hausdorff_mm", "Hausdorff distance", "mm").means("The largest distance between the two surfaces");
const HD95_MM: Metric = Metric::new("hd95_mm", "HD95", "mm")
    .means("The larger of the two directions' 95th percentiles of distance between the surfaces");
const HAUSDORFF_PX: Metric = Metric::new("hausdorff_px", "Hausdorff distance", "px")
    .means("The largest distance between the two surfaces, without a spacing");
const HD95_PX: Metric = Metric::new("hd95_px", "HD95", "px")
    .means("The 95th percentile of distance between the surfaces, without a spacing");
const IN_VOXELS: Metric = Metric::new("hausdorff_voxels", "Hausdorff distance in voxel diagonals", "")
    .means("The largest distance between the two surfaces, in voxel diagonals");

/// The Hausdorff distance, and the larger of the two directions' 95th percentiles. It needs one grid.
#[derive(Debug, Default)]
pub struct Surface;

impl Invariant for Surface {
    const NAME: &str = "surface";
    const VERSION: &str = env!("CARGO_PKG_VERSION");
    const ABOUT: &str = env!("CARGO_PKG_DESCRIPTION");
    const METRICS: &[Metric] = &[HAUSDORFF_MM, HD95_MM, HAUSDORFF_PX, HD95_PX, IN_VOXELS];
    const UNMOVED_BY: &[Harmless] = Harmless::ALL;
    const SPACES: &[Space] = &[Space::VOXELS];

    fn compare(&self, comparison: &Comparison, out: &mut Metrics) -> Result<()> {
        let Some(grid) = comparison.shared_grid() else { return Ok(()) };
        let (largest, usual) = if grid.is_physical { (HAUSDORFF_MM, HD95_MM) } else { (HAUSDORFF_PX, HD95_PX) };
        let diagonal =
            grid.spacing()[..if grid.is_flat() { 2 } else { 3 }].iter().fold(0.0, |sum: f64, &step| sum.hypot(step));
        let pairs: Vec<_> = comparison
            .pairs()
            .filter(|pair| !pair.baseline.runs().is_empty() && !pair.candidate.runs().is_empty())
            .collect();
        let distances: Vec<_> = pairs
            .par_iter()
            .map(|pair| Distances::both_ways(pair.baseline.runs(), pair.candidate.runs(), grid))
            .collect();
        for (pair, distances) in pairs.into_iter().zip(distances) {
            let Some((there, back)) = distances else {
                [largest, usual, IN_VOXELS].into_iter().for_each(|metric| _ = out.record(pair, metric, 0.0));
                continue;
            };
            let reversed = Spot { from: back.spot.to, to: back.spot.from };
            let (most, spot) = if back.most > there.most { (back.most, reversed) } else { (there.most, there.spot) };
            out.record(pair, largest, most)
                .at(spot)
                .phrase("the surface moved by up to {} {}", &[&Figure(most), &largest.unit]);
            out.record(pair, usual, there.percentile_95.max(back.percentile_95));
            out.record(pair, IN_VOXELS, most / diagonal).at(spot).phrase(
                "the surface moved by up to {} {}, which is {} voxels",
                &[&Figure(most), &largest.unit, &Figure(most / diagonal)],
            );
        }
        Ok(())
    }
}

/// From each voxel of one surface to the nearest of another.
struct Distances {
    most: f64,
    spot: Spot,
    percentile_95: f64,
}

impl Distances {
    /// `None` if the regions are the same.
    fn both_ways(before: &[Run], after: &[Run], grid: &Grid) -> Option<(Self, Self)> {
        (before != after).then(|| {
            let (before, after) = rayon::join(|| voxels::border(before, grid), || voxels::border(after, grid));
            rayon::join(|| Self::between(&before, &after, grid), || Self::between(&after, &before, grid))
        })
    }

    fn between(from: &[Run], to: &[Run], grid: &Grid) -> Self {
        let centres = |runs| voxels::each(runs).map(|voxel| DVec3::from_array(grid.centre(voxel)));
        // Where the surfaces meet, the distance is 0 and needs no search.
        let apart = voxels::difference(from, to, [0, 0]);
        let tree = Tree::new(centres(if apart.is_empty() { &[] } else { to }).collect());
        let (mut most, mut spot) = (0.0, Spot { from: grid.origin, to: grid.origin });
        let mut nearest = DVec3::INFINITY;
        let measure = |place: DVec3| {
            nearest = tree.nearest(place, nearest);
            let distance = place.distance(nearest);
            if distance > most {
                (most, spot) = (distance, Spot { from: place.to_array(), to: nearest.to_array() });
            }
            distance
        };
        let mut distances: Vec<_> = centres(&apart).map(measure).collect();
        distances.sort_unstable_by(f64::total_cmp);

        let count = voxels::count(from) as usize;
        let ranked =
            |rank: f64| (rank as usize).checked_sub(count - distances.len()).map_or(0.0, |rank| distances[rank]);
        let rank = 0.95 * (count - 1) as f64;
        Self { most, spot, percentile_95: ranked(rank) + (ranked(rank.ceil()) - ranked(rank)) * rank.fract() }
    }
}

#[cfg(test)]
mod tests {
    use imvar_api::testing::{block, compare, scan};

    use super::*;

    #[test]
    fn a_speck_far_away_moves_the_largest_distance_and_not_the_percentile() {
        let organ = || block([0..10, 0..10, 0..10]);
        let (before, after) =
            (scan([1.0, 1.0, 2.0], organ()), scan([1.0, 1.0, 2.0], organ().chain(block([12..13, 0..1, 11..12]))));
        let recorded = compare(&Surface, &before, &after).unwrap();
        assert_eq!((recorded.values(HAUSDORFF_MM), recorded.values(HD95_MM)), (vec![5.0], vec![0.0]));
        assert_eq!(
            recorded.readings(HAUSDORFF_MM).next().unwrap().spot(),
            Some(Spot { from: [9., 0., 18.], to: [12., 0., 22.] })
        );
    }

    #[test]
    fn the_percentile_is_interpolated() {
        let [before, after] = [0..1, 0..11].map(|columns| scan([1.0; 3], block([columns, 0..1, 0..1])));
        assert_eq!(compare(&Surface, &before, &after).unwrap().values(HD95_MM), [9.5]);
    }
}
