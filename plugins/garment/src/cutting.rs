//! The cutting instructions: how many of a piece, from what, and laid which way.

use imvar_api::piece::Piece;
use imvar_api::{Aspect, Comparison, Figure, Harmless, Invariant, Metric, Metrics, Pair, Result, Scene};

const QUANTITY: Metric = Metric::new("cut_quantity", "cut quantity", "").means("How many to cut, in all materials");
const QUANTITY_CHANGE: Metric =
    Metric::new("cut_quantity_change", "change in the cut quantity", "").means("How many more are to be cut");
const CHANGED: Metric = Metric::new("cutting_changed", "change in the cutting instructions", "")
    .means("1 for another material or way of laying the piece");

/// Cut quantity, material, and "mirrored" or "on fold", where the file states them.
#[derive(Debug, Default)]
pub(crate) struct Cutting;

impl Invariant for Cutting {
    const NAME: &str = "cutting";
    const ABOUT: &str = "How many of each piece to cut, and from what";
    const METRICS: &[Metric] = &[QUANTITY, QUANTITY_CHANGE, CHANGED];
    const FOLLOWS_INK: bool = true;
    const UNMOVED_BY: &[Harmless] = Harmless::ALL;

    fn measure(&self, scene: &Scene, out: &mut Metrics) -> Result<()> {
        for object in scene.objects() {
            if let Some(quantity) = object.piece().quantity() {
                out.record(object, QUANTITY, quantity as f64);
            }
        }
        Ok(())
    }

    fn compare(&self, comparison: &Comparison, out: &mut Metrics) -> Result<()> {
        for pair in comparison.pairs() {
            compare(pair, comparison.both_state(Aspect::Cutting), out);
        }
        Ok(())
    }
}

/// An instruction that only one version has counts if the other `could_state` it.
fn compare(pair: Pair, could_state: bool, out: &mut Metrics) {
    let pieces = [pair.baseline.piece(), pair.candidate.piece()];
    let quantities = pieces.map(|piece| piece.quantity().map(|quantity| quantity as f64));
    let materials = pieces.map(Piece::material);
    if let [Some(was), Some(is)] = quantities {
        let mut annotation = out.record(pair, QUANTITY_CHANGE, is - was);
        annotation.field(QUANTITY.name).change_from(was).phrase("cut quantity {} → {}", &[&Figure(was), &Figure(is)]);
        if let [Some(was), Some(is)] = &materials
            && was != is
        {
            annotation.aside(&format!(": {was} → {is}"));
        }
    } else if quantities != [None; 2] && could_state {
        let state = if quantities[0].is_some() { "gone" } else { "new" };
        let mut annotation = out.record(pair, CHANGED, 1.0);
        annotation.kind(state).field(QUANTITY.name).old_and_new(quantities[0], quantities[1]);
        annotation.phrase("the cutting instruction is {}", &[&state]);
        return;
    }
    // A change of the quantity names both materials, and accounts for the mirroring, since one piece has none.
    let has_both_materials = materials.iter().all(Option::is_some);
    let is_only_mirroring = quantities.contains(&Some(1.0))
        && pieces.iter().all(|piece| !piece.cutting.is_on_fold && !piece.cutting.is_on_bias);
    let parts =
        [("material", materials, has_both_materials), ("cutting", pieces.map(Piece::cut_as), is_only_mirroring)];
    for (part, [was, is], is_in_quantity) in parts {
        if was != is && (could_state || (was.is_some() && is.is_some())) {
            let mut annotation = out.record(pair, CHANGED, 1.0);
            annotation.part(part).field(part).old_and_new(was.as_deref(), is.as_deref());
            let [was, is] = [&was, &is].map(|value| value.as_deref().unwrap_or("not stated"));
            annotation.phrase("{}: {} → {}", &[&part, &was, &is]);
            if is_in_quantity {
                annotation.explained_by(QUANTITY_CHANGE.name);
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use imvar_api::piece::Material;
    use imvar_api::testing::compare;
    use imvar_api::{SceneBuilder, Space};

    use super::*;

    fn cut(format: &str, quantity: i64, material: Option<&str>) -> Scene<'static> {
        let (mut scene, mut piece) = (SceneBuilder::new(Space::PLANE, format), Piece::default());
        piece.cutting.quantity = Some(quantity).into();
        piece.cutting.materials.extend(material.map(|name| Material { name: name.into(), ..Material::default() }));
        scene.object("front").piece(piece);
        scene.finish()
    }

    #[test]
    fn gives_the_old_and_the_new_instruction() {
        let recorded = compare(&Cutting, &cut("a", 2, Some("lining")), &cut("a", 1, None)).unwrap();
        assert_eq!(
            recorded.each(QUANTITY_CHANGE, |reading| (reading.baseline(), reading.value())),
            [(Some(2.0), -1.0)]
        );
        assert_eq!(recorded.each(CHANGED, |reading| reading.old_and_new()), [Some([r#""lining""#, "null"])]);
    }

    #[test]
    fn across_formats_only_what_both_state_counts() {
        let recorded = compare(&Cutting, &cut("a", 2, Some("lining")), &cut("b", 1, None)).unwrap();
        assert_eq!((recorded.values(QUANTITY_CHANGE), recorded.values(CHANGED)), (vec![-1.0], vec![]));
    }
}
