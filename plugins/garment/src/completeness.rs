//! What a cutter expects on every piece. Shops differ in that, so no built-in profile demands any of it.

use imvar_api::{Harmless, Invariant, Metric, Metrics, Result, Role, Scene};

const ALLOWANCE: Metric =
    Metric::new("allowance_missing", "lack of an allowance", "").means("1 if the piece has no cut line");
const GRAIN: Metric =
    Metric::new("grainline_missing", "lack of a grainline", "").means("1 if it has neither a grainline nor a fold");
const NAME: Metric = Metric::new("name_missing", "lack of a name", "").means("1 if no name is written on it");
const QUANTITY: Metric =
    Metric::new("quantity_missing", "lack of a quantity", "").means("1 if it does not say how many to cut");

/// Whether each piece has an allowance, a grainline, a name and a quantity.
#[derive(Debug, Default)]
pub(crate) struct Completeness;

impl Invariant for Completeness {
    const NAME: &str = "completeness";
    const ABOUT: &str = "Whether each piece has an allowance, a grainline, a name and a quantity";
    const METRICS: &[Metric] = &[ALLOWANCE, GRAIN, NAME, QUANTITY];
    const FOLLOWS_INK: bool = true;
    const UNMOVED_BY: &[Harmless] = Harmless::ALL;

    fn measure(&self, scene: &Scene, out: &mut Metrics) -> Result<()> {
        for piece in scene.objects() {
            let has = |role| piece.paths_of(role).next().is_some();
            let demands = [
                (ALLOWANCE, has(Role::CUT_LINE), "allowance"),
                (GRAIN, has(Role::GRAIN) || has(Role::FOLD), "grainline"),
                (NAME, piece.piece().label().is_some(), "name"),
                (QUANTITY, piece.piece().quantity().is_some(), "quantity"),
            ];
            for (metric, is_met, noun) in demands {
                out.record(piece, metric, f64::from(!is_met)).phrase("the piece has no {}", &[&noun]);
            }
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use imvar_api::testing::{measure, rectangle, scene};

    use super::*;

    #[test]
    fn a_fold_gives_the_grain() {
        let piece = scene(|piece| {
            piece.ring(Role::OUTLINE, rectangle(0.0, 0.0, 200.0, 300.0));
            piece.path(Role::FOLD, [(0.0, 0.0), (0.0, 300.0)]);
        });
        let recorded = measure(&Completeness, &piece).unwrap();
        assert_eq!(
            [ALLOWANCE, GRAIN, NAME, QUANTITY].map(|metric| recorded.values(metric)),
            [[1.0], [0.0], [1.0], [1.0]]
        );
    }
}
