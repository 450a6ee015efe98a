//! How much two versions of a region overlap.

mod patches;

use imvar_api::scan::{CommonGrid, Sampling};
use imvar_api::{
    Comparison, Figure, Grid, Harmless, Invariant, Metric, Metrics, Pair, Result, Run, Space, Worst, voxels,
};

const DICE: Metric = Metric::new("dice", "Dice overlap", "")
    .means("Twice the shared voxels over those of both versions: 1 if they are the same")
    .if_missed(Worst::Zero);
const PATCH: Metric = Metric::new("patch_voxels", "size of a changed patch", "")
    .means("The largest patch that a region gained, and that it lost, with 4 × 4 voxels in some plane");

/// Each says more of a change than that there is a patch.
const TELLING: [&str; 6] =
    ["hausdorff_voxels", "components_new", "components_gone", "volume_mm3", "area_mm2", "size_px"];

/// Twice the voxels that both versions have, over the sum of their voxels; and the solid patches where they differ.
#[derive(Debug, Default)]
pub(crate) struct Overlap;

impl Invariant for Overlap {
    const NAME: &str = "overlap";
    const ABOUT: &str = "The Dice overlap of two regions";
    const METRICS: &[Metric] = &[DICE, PATCH];
    const UNMOVED_BY: &[Harmless] = Harmless::ALL;
    const SPACES: &[Space] = &[Space::VOXELS];

    fn compare(&self, comparison: &Comparison, out: &mut Metrics) -> Result<()> {
        let (baseline, candidate) = (comparison.baseline(), comparison.candidate());
        if candidate.scan().is_image {
            return Ok(());
        }
        let alone = comparison.removed().map(|it| (it, "removed")).chain(comparison.added().map(|it| (it, "added")));
        for (region, cause) in alone.filter(|(it, _)| !it.object.runs().is_empty()) {
            out.record(region, DICE, 0.0).explained_by(cause);
        }
        let Some((common, own)) = CommonGrid::of(comparison).zip(baseline.grid()) else { return Ok(()) };
        for pair in comparison.pairs() {
            let [before, after] = common.both(pair);
            if before == after {
                out.record(pair, DICE, 1.0);
                continue;
            }
            let (lost, count) = (voxels::difference(&before, &after, [0, 0]), voxels::count(&before));
            let dice = 2.0 * (count - voxels::count(&lost)) as f64 / (count + voxels::count(&after)) as f64;
            let mut annotation = out.record(pair, DICE, dice);
            annotation.phrase("Dice overlap is {}", &[&format!("{dice:.3}")]);
            if let Some(sampling) = Sampling::of_surfaces(baseline) {
                annotation.uncertain_by(loss_by_resampling(pair.baseline.runs(), &sampling));
            } else if !common.is_resampled() {
                record_patch(pair, "lost", &lost, own, out);
                record_patch(pair, "gained", &voxels::difference(&after, &before, [0, 0]), own, out);
            }
        }
        Ok(())
    }
}

/// It goes by the baseline, so that a ragged candidate cannot widen its own limit. A miss is never allowed for.
fn loss_by_resampling(runs: &[Run], sampling: &Sampling) -> f64 {
    const MOST: f64 = 0.75;
    let changed = sampling.shifted_voxels(runs) + sampling.size_error(runs);
    ((changed / (2 * voxels::count(runs)).max(1) as f64).min(MOST) * 1e3).ceil() / 1e3
}

fn record_patch(pair: Pair, kind: &str, changed: &[Run], grid: &Grid, out: &mut Metrics) {
    let Some(patch) = patches::largest(changed) else { return };
    let (count, middle) = (voxels::count(&patch) as f64, voxels::centroid(&patch, grid));
    let place: Vec<_> =
        middle[..if grid.is_flat() { 2 } else { 3 }].iter().map(|it| (it.round() + 0.0).to_string()).collect();
    let mut annotation = out.record(pair, PATCH, count);
    annotation
        .kind(kind)
        .at(middle)
        .phrase("it {} a solid patch of {} voxels at ({})", &[&kind, &Figure(count), &place.join(", ")]);
    TELLING.into_iter().for_each(|metric| _ = annotation.explained_by(metric));
}

#[cfg(test)]
mod tests {
    use imvar_api::testing::{block, compare, scan};

    use super::*;

    #[test]
    fn a_block_that_moves_by_a_quarter_keeps_three() {
        let [before, after] = [0..4, 1..5].map(|columns| scan([1.0; 3], block([columns, 0..3, 0..2])));
        assert_eq!(compare(&Overlap, &before, &after).unwrap().values(DICE), [0.75]);
    }
}
