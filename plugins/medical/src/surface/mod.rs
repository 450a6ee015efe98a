//! The distance between the surfaces of two versions of a region.
//!
//! A surface is the voxels that have a face towards the outside, and distances run between their centres.

mod distances;
mod nearest;

use std::fmt::Display;

use distances::Distances;
use imvar_api::scan::{Coarseness, CommonGrid, Sampling};
use imvar_api::{
    Comparison, Figure, Harmless, Invariant, Metric, Metrics, Pair, Result, Setting, SettingKind, Settings, Space,
    Worst, voxels,
};
use rayon::prelude::*;

const HAUSDORFF_MM: Metric = Metric::new("hausdorff_mm", "Hausdorff distance", "mm")
    .means("The largest distance between the two surfaces")
    .if_missed(Worst::Infinite);
const HD95_MM: Metric = Metric::new("hd95_mm", "HD95", "mm")
    .means("The larger of the two directions' 95th percentiles of distance between the surfaces")
    .if_missed(Worst::Infinite);
const HAUSDORFF_PX: Metric = Metric::new("hausdorff_px", "Hausdorff distance", "px")
    .means("The largest distance between the two surfaces, without a spacing")
    .if_missed(Worst::Infinite);
const HD95_PX: Metric = Metric::new("hd95_px", "HD95", "px")
    .means("The 95th percentile of distance between the surfaces, without a spacing")
    .if_missed(Worst::Infinite);
const IN_VOXELS: Metric = Metric::new("hausdorff_voxels", "Hausdorff distance in voxel diagonals", "")
    .means("The largest distance between the two surfaces, with each axis counted in its own voxels, in diagonals");
const SURFACE_DICE: Metric = Metric::new("surface_dice", "surface Dice", "")
    .means("The share of both surfaces that is within `tolerance_mm` of the other")
    .if_missed(Worst::Zero);

const TOLERANCE: Setting = Setting::new("tolerance_mm", SettingKind::Number)
    .means("How far apart two surfaces may be and still agree in `surface_dice`; in pixels without a spacing");
/// The usual one for organs at risk and in segmentation challenges is from 1 to 3.
const USUAL_TOLERANCE_MM: f64 = 2.0;

/// The Hausdorff distance, the larger of the two directions' 95th percentiles, and the surface Dice.
#[derive(Debug, Default)]
pub(crate) struct Surfaces {
    tolerance: Option<f64>,
}

impl Invariant for Surfaces {
    const NAME: &str = "surface";
    const ABOUT: &str = "The distance between the surfaces of two regions";
    const METRICS: &[Metric] = &[HAUSDORFF_MM, HD95_MM, HAUSDORFF_PX, HD95_PX, IN_VOXELS, SURFACE_DICE];
    const UNMOVED_BY: &[Harmless] = Harmless::ALL;
    const SETTINGS: &[Setting] = &[TOLERANCE];
    const SPACES: &[Space] = &[Space::VOXELS];

    fn configure(&mut self, settings: &Settings) -> Result<()> {
        self.tolerance = settings.number(TOLERANCE);
        if self.tolerance.is_some_and(|it| it < 0.0) {
            Err("`tolerance_mm` must not be below 0".into())
        } else {
            Ok(())
        }
    }

    fn compare(&self, comparison: &Comparison, out: &mut Metrics) -> Result<()> {
        if comparison.candidate().scan().is_image {
            return Ok(());
        }
        let alone = comparison.removed().map(|it| (it, "removed")).chain(comparison.added().map(|it| (it, "added")));
        for (region, cause) in alone.filter(|(it, _)| !it.object.runs().is_empty()) {
            out.record(region, SURFACE_DICE, 0.0).explained_by(cause);
        }
        let Some(common) = CommonGrid::of(comparison) else { return Ok(()) };
        let (grid, Coarseness(voxel)) = (common.grid(), common.coarseness());
        let (largest, usual) = if grid.is_physical { (HAUSDORFF_MM, HD95_MM) } else { (HAUSDORFF_PX, HD95_PX) };
        let sides = grid.spacing().into_iter().zip(voxel).take(if grid.is_flat() { 2 } else { 3 });
        let diagonal = sides.map(|(step, count)| step * count).fold(0.0, f64::hypot);
        let uncertainty = Sampling::of_surfaces(comparison.baseline()).map_or(0.0, |_| diagonal / 2.0);

        let pairs: Vec<_> = comparison.pairs().collect();
        let all: Vec<_> = pairs.par_iter().map(|&pair| Agreement::of(pair, &common)).collect();
        for (pair, agreement) in pairs.into_iter().zip(all) {
            match agreement {
                Agreement::Absent => {}
                Agreement::Missed => _ = out.record(pair, SURFACE_DICE, 0.0),
                Agreement::Same => {
                    [largest, usual, IN_VOXELS].into_iter().for_each(|metric| _ = out.record(pair, metric, 0.0));
                    out.record(pair, SURFACE_DICE, 1.0);
                }
                Agreement::Apart(both) => {
                    let [mut there, mut back] = *both;
                    let (most, in_voxels) =
                        (there.furthest.or_back(back.furthest), there.in_voxels.or_back(back.in_voxels));
                    let words: [&dyn Display; 3] = [&Figure(most.amount), &largest.unit, &Figure(in_voxels.amount)];
                    out.record(pair, largest, most.amount)
                        .at(most.spot)
                        .uncertain_by(uncertainty)
                        .phrase("the surface moved by up to {} {}", &words[..2]);
                    out.record(pair, usual, there.percentile_95().max(back.percentile_95())).uncertain_by(uncertainty);
                    // A step along all three axes is 1, whatever its last digits.
                    out.record(pair, IN_VOXELS, (in_voxels.amount * 1e4).round() / 1e4)
                        .at(in_voxels.spot)
                        .phrase("the surface moved by up to {} {}, or {} voxels", &words);
                    let tolerance = self.tolerance.unwrap_or(USUAL_TOLERANCE_MM);
                    let near = there.within(tolerance) + back.within(tolerance);
                    out.record(pair, SURFACE_DICE, near as f64 / (there.count + back.count) as f64);
                }
            }
        }
        Ok(())
    }
}

enum Agreement {
    /// Neither version has a voxel.
    Absent,
    /// One has none.
    Missed,
    Same,
    /// From the baseline to the candidate, and back.
    Apart(Box<[Distances; 2]>),
}

impl Agreement {
    fn of(pair: Pair, common: &CommonGrid) -> Self {
        let ([before, after], grid, Coarseness(voxel)) = (common.both(pair), common.grid(), common.coarseness());
        match (before.is_empty(), after.is_empty()) {
            (true, true) => Self::Absent,
            (true, false) | (false, true) => Self::Missed,
            _ if before == after => Self::Same,
            _ => {
                let (before, after) = rayon::join(|| voxels::border(&before, grid), || voxels::border(&after, grid));
                let between = |from, to| Distances::between(from, to, grid, voxel);
                Self::Apart(Box::new(rayon::join(|| between(&before, &after), || between(&after, &before)).into()))
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use imvar_api::Spot;
    use imvar_api::testing::{block, compare, scan};

    use super::*;

    #[test]
    fn a_speck_far_away_moves_the_largest_distance_and_not_the_percentile() {
        let organ = || block([0..10, 0..10, 0..10]);
        let (before, after) =
            (scan([1.0, 1.0, 2.0], organ()), scan([1.0, 1.0, 2.0], organ().chain(block([12..13, 0..1, 11..12]))));
        let recorded = compare(&Surfaces::default(), &before, &after).unwrap();
        assert_eq!((recorded.values(HAUSDORFF_MM), recorded.values(HD95_MM)), (vec![5.0], vec![0.0]));
        assert_eq!(
            recorded.readings(HAUSDORFF_MM).next().unwrap().spot(),
            Some(Spot { from: [9., 0., 18.], to: [12., 0., 22.] })
        );
    }

    #[test]
    fn on_thick_slices_a_pixel_is_a_voxel_and_so_is_a_slice() {
        let in_voxels = |before: Vec<_>, after: Vec<_>| {
            let [before, after] = [before, after].map(|runs| scan([0.7, 0.7, 5.0], voxels::joined(runs)));
            compare(&Surfaces::default(), &before, &after).unwrap().values(IN_VOXELS)[0] * 3_f64.sqrt()
        };
        let slab = |columns| block([0..columns, 0..20, 0..1]).collect::<Vec<_>>();
        assert!((in_voxels(slab(20), slab(27)) - 7.0).abs() < 1e-3);
        // One more voxel on the ledge is 6 pixels from the step, and touches the slice below.
        let stepped: Vec<_> = slab(20).into_iter().chain(block([0..5, 0..20, 1..2])).collect();
        assert!(in_voxels(stepped.clone(), stepped.into_iter().chain(block([10..11, 9..10, 1..2])).collect()) < 1.74);
    }

    #[test]
    fn surface_dice_counts_the_voxels_within_the_tolerance() {
        let [before, after] = [0..1, 0..9].map(|columns| scan([1.0; 3], block([columns, 0..1, 0..1])));
        assert_eq!(compare(&Surfaces { tolerance: Some(3.0) }, &before, &after).unwrap().values(SURFACE_DICE), [0.5]);
    }

    #[test]
    fn the_percentile_is_interpolated() {
        let [before, after] = [0..1, 0..11].map(|columns| scan([1.0; 3], block([columns, 0..1, 0..1])));
        assert_eq!(compare(&Surfaces::default(), &before, &after).unwrap().values(HD95_MM), [9.5]);
    }
}
