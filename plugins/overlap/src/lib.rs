//! How much two versions of a region overlap.

use imvar_api::{Comparison, Harmless, Invariant, Metric, Metrics, Result, Space, voxels};

const DICE: Metric = Metric::new("dice", "Dice overlap", "")
    .means("Twice the shared voxels over those of both versions: 1 if they are the same");

/// Twice the voxels that both versions have, over the sum of their voxels. It needs one grid.
#[derive(Debug, Default)]
pub struct Overlap;

impl Invariant for Overlap {
    const NAME: &str = "overlap";
    const VERSION: &str = env!("CARGO_PKG_VERSION");
    const ABOUT: &str = env!("CARGO_PKG_DESCRIPTION");
    const METRICS: &[Metric] = &[DICE];
    const UNMOVED_BY: &[Harmless] = Harmless::ALL;
    const SPACES: &[Space] = &[Space::VOXELS];

    fn compare(&self, comparison: &Comparison, out: &mut Metrics) -> Result<()> {
        if comparison.shared_grid().is_none() {
            return Ok(());
        }
        for pair in comparison.pairs() {
            let (before, after) = (pair.baseline.runs(), pair.candidate.runs());
            let (both, sum) = (
                voxels::count(&voxels::intersection(before, after, [0, 0])),
                voxels::count(before) + voxels::count(after),
            );
            let dice = if sum == 0 { 1.0 } else { 2.0 * both as f64 / sum as f64 };
            out.record(pair, DICE, dice).phrase("Dice overlap is {}", &[&format!("{dice:.3}")]);
        }
        for (alone, cause) in
            comparison.removed().map(|it| (it, "removed")).chain(comparison.added().map(|it| (it, "added")))
        {
            out.record(alone, DICE, 0.0).explained_by(cause);
        }
        Ok(())
    }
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
