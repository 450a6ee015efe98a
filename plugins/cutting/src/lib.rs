//! The cutting instructions: how many of a piece, from what, and laid which way.

use imvar_api::{Comparison, Figure, Harmless, Invariant, Metric, Metrics, Object, Result, Scene, Value, piece};

const QUANTITY: Metric = Metric::new("cut_quantity", "cut quantity", "").means("How many to cut, in all materials");
const QUANTITY_CHANGE: Metric =
    Metric::new("cut_quantity_change", "change in the cut quantity", "").means("How many more are to be cut");
const CHANGED: Metric = Metric::new("cutting_changed", "change in the cutting instructions", "")
    .means("1 for another material or way of laying the piece");

/// Cut quantity, material, and "mirrored" or "on fold", where the file states them.
#[derive(Debug, Default)]
pub struct Cutting;

impl Invariant for Cutting {
    const NAME: &str = "cutting";
    const VERSION: &str = env!("CARGO_PKG_VERSION");
    const ABOUT: &str = env!("CARGO_PKG_DESCRIPTION");
    const METRICS: &[Metric] = &[QUANTITY, QUANTITY_CHANGE, CHANGED];
    const UNMOVED_BY: &[Harmless] = Harmless::ALL;

    fn measure(&self, scene: &Scene, out: &mut Metrics) -> Result<()> {
        for object in scene.objects() {
            if let Some(quantity) = quantity(object) {
                out.record(object, QUANTITY, quantity);
            }
        }
        Ok(())
    }

    fn compare(&self, comparison: &Comparison, out: &mut Metrics) -> Result<()> {
        for pair in comparison.pairs() {
            let quantities = [pair.baseline, pair.candidate].map(quantity);
            if let [Some(was), Some(is)] = quantities {
                let mut annotation = out.record(pair, QUANTITY_CHANGE, is - was);
                annotation.field(QUANTITY.name).change_from(was);
                annotation.phrase("cut quantity {} → {}", &[&Figure(was), &Figure(is)]);
                if let [Some(was), Some(is)] = [pair.baseline, pair.candidate].map(|it| stated(it, piece::MATERIAL))
                    && was != is
                {
                    annotation.aside(&format!(": {was} → {is}"));
                }
            } else if quantities != [None; 2] && comparison.is_same_format() {
                let state = if quantities[0].is_some() { "gone" } else { "new" };
                let mut annotation = out.record(pair, CHANGED, 1.0);
                annotation.kind(state).field(QUANTITY.name).old_and_new(quantities[0], quantities[1]);
                annotation.phrase("the cutting instruction is {}", &[&state]);
                continue;
            }
            for (key, part) in [(piece::MATERIAL, "material"), (piece::CUT_AS, "cutting")] {
                let [was, is] = [pair.baseline, pair.candidate].map(|object| stated(object, key));
                // What another format leaves out, it may have no place for.
                let is_comparable = comparison.is_same_format() || (was.is_some() && is.is_some());
                if was != is && is_comparable {
                    let mut annotation = out.record(pair, CHANGED, 1.0);
                    annotation.part(part).field(part).old_and_new(was, is);
                    let [was, is] = [was, is].map(|value| value.unwrap_or("not stated"));
                    annotation.phrase("{}: {} → {}", &[&part, &was, &is]);
                    // The quantity names both materials, and one piece cannot be mirrored.
                    let is_in_quantity = match key {
                        piece::MATERIAL => [pair.baseline, pair.candidate].iter().all(|&it| stated(it, key).is_some()),
                        _ => {
                            quantities.contains(&Some(1.0))
                                && [was, is].iter().all(|it| ["mirrored", "not stated"].contains(it))
                        }
                    };
                    if is_in_quantity {
                        annotation.explained_by(QUANTITY_CHANGE.name);
                    }
                }
            }
        }
        Ok(())
    }
}

fn quantity(object: Object) -> Option<f64> {
    object.attribute(piece::QUANTITY).and_then(Value::as_number)
}

fn stated<'s>(object: Object<'s>, key: &str) -> Option<&'s str> {
    object.attribute(key)?.as_text().filter(|text| !text.is_empty())
}

#[cfg(test)]
mod tests {
    use imvar_api::testing::compare;
    use imvar_api::{SceneBuilder, Space};

    use super::*;

    fn cut(format: &str, quantity: i64, material: Option<&str>) -> Scene<'static> {
        let mut scene = SceneBuilder::new(Space::PLANE, format);
        scene
            .object("front")
            .attribute(piece::QUANTITY, quantity)
            .attribute(piece::MATERIAL, material.unwrap_or_default());
        scene.finish()
    }

    #[test]
    fn gives_the_old_and_the_new_instruction() {
        let recorded = compare(&Cutting, &cut("a", 2, Some("lining")), &cut("a", 1, None)).unwrap();
        assert_eq!(recorded.words(QUANTITY_CHANGE), ["cut quantity 2 → 1"]);
        assert_eq!(recorded.words(CHANGED), ["material: lining → not stated"]);
    }

    #[test]
    fn across_formats_only_what_both_state_counts() {
        let recorded = compare(&Cutting, &cut("a", 2, Some("lining")), &cut("b", 1, None)).unwrap();
        assert_eq!((recorded.values(QUANTITY_CHANGE), recorded.values(CHANGED)), (vec![-1.0], vec![]));
    }
}
