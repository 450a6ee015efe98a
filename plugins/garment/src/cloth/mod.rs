//! The length of cloth that an order needs, which is most of what a garment costs. The pieces are really laid out.

mod lay;
mod order;
mod shape;

use std::collections::BTreeMap;

use imvar_api::{Harmless, Invariant, Metric, Metrics, Result, Scene, Setting, SettingKind, Settings};
use shape::Shape;

const LENGTH: Metric = Metric::new("cloth_length_mm", "length", "mm")
    .of_scene()
    .means("How much of the roll the pieces take, for each material");

const WIDTH: Setting = Setting::new("width_mm", SettingKind::Number).means("The cloth's usable width; 1500 unless set");
const WIDTHS: Setting =
    Setting::new("widths_mm", SettingKind::Numbers).means("That of single materials, such as lining = 1400");

const USUAL_WIDTH_MM: f64 = 1500.0;
/// From a ribbon to a sailcloth.
const POSSIBLE_WIDTHS_MM: std::ops::RangeInclusive<f64> = 10.0..=10_000.0;
/// Of one material and size. An order has some dozens.
const MOST_COPIES: usize = 5000;

/// The length of a lay of all copies of all pieces, for each material and size.
#[derive(Debug, Default)]
pub(crate) struct Cloth {
    width_mm: Option<f64>,
    by_material: BTreeMap<String, f64>,
}

impl Invariant for Cloth {
    const NAME: &str = "cloth";
    const ABOUT: &str = "The length of cloth that an order needs";
    const METRICS: &[Metric] = &[LENGTH];
    const UNMOVED_BY: &[Harmless] = Harmless::ALL;
    const SETTINGS: &[Setting] = &[WIDTH, WIDTHS];

    fn configure(&mut self, settings: &Settings) -> Result<()> {
        self.width_mm = settings.number(WIDTH);
        self.by_material = settings.numbers(WIDTHS).into_iter().map(|(name, mm)| (order::material(name), mm)).collect();
        match self.width_mm.iter().chain(self.by_material.values()).find(|mm| !POSSIBLE_WIDTHS_MM.contains(mm)) {
            Some(mm) => Err(format!("a cloth cannot be {mm} mm wide. Give its width in millimetres.").into()),
            None => Ok(()),
        }
    }

    fn measure(&self, scene: &Scene, out: &mut Metrics) -> Result<()> {
        let mut lays = BTreeMap::<_, Vec<_>>::new();
        for piece in scene.objects() {
            let Some(shape) = Shape::of(piece) else { continue };
            for (material, count) in order::quantities(&piece.piece().cutting) {
                lays.entry((material, piece.layer())).or_default().push((shape.clone(), count));
            }
        }
        for ((material, size), pieces) in lays {
            if pieces.iter().map(|&(_, count)| count.min(MOST_COPIES + 1)).sum::<usize>() > MOST_COPIES {
                return Err(format!("it asks for more than {MOST_COPIES} pieces of {material}").into());
            }
            let width = self.by_material.get(&material).copied().or(self.width_mm).unwrap_or(USUAL_WIDTH_MM);
            let part = if size.is_empty() { material } else { format!("{material} in size {size}") };
            out.total(LENGTH, lay::length_mm(&pieces, width)).part(&part);
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use imvar_api::piece::{Cutting, Material, Piece};
    use imvar_api::testing::{configured, measure, rectangle, scene};
    use imvar_api::{ObjectBuilder, Role};

    use super::*;

    /// Of a piece 400 mm across and 1000 mm up.
    fn lengths(settings: &Settings, describe: impl Fn(&mut ObjectBuilder)) -> Vec<(String, f64)> {
        let scene = scene(|piece| {
            piece.ring(Role::OUTLINE, rectangle(0.0, 0.0, 400.0, 1000.0));
            describe(piece);
        });
        let recorded = measure(&configured::<Cloth>(settings).unwrap(), &scene).unwrap();
        recorded.readings(LENGTH).map(|it| (it.part().unwrap().to_owned(), it.value())).collect()
    }

    fn cut(quantity: i64, cutting: Cutting) -> Piece {
        Piece { cutting: Cutting { quantity: Some(quantity).into(), ..cutting }, ..Piece::default() }
    }

    fn length(quantity: i64, describe: impl Fn(&mut ObjectBuilder)) -> f64 {
        lengths(&Settings::default(), |piece| describe(piece.piece(cut(quantity, Cutting::default()))))[0].1
    }

    fn upright(piece: &mut ObjectBuilder) {
        piece.path(Role::GRAIN, [(200.0, 100.0), (200.0, 900.0)]);
    }

    #[test]
    fn copies_lie_side_by_side_along_the_grain() {
        let crosswise = |piece: &mut ObjectBuilder| _ = piece.path(Role::GRAIN, [(100.0, 500.0), (300.0, 500.0)]);
        let found = [length(3, upright), length(4, upright), length(4, crosswise), length(3, |_| {})];
        assert_eq!(found.map(|it| it as u32), [1000, 2000, 1600, 1000]);
    }

    #[test]
    fn a_fold_doubles_a_piece_and_its_allowance_counts() {
        let folded = |piece: &mut ObjectBuilder| _ = piece.path(Role::FOLD, [(0.0, 0.0), (0.0, 1000.0)]);
        let said_to_be =
            |piece: &mut ObjectBuilder| _ = piece.piece(cut(2, Cutting { is_on_fold: true, ..Cutting::default() }));
        let allowed =
            |piece: &mut ObjectBuilder| _ = piece.ring(Role::CUT_LINE, rectangle(-10.0, -30.0, 420.0, 1040.0));
        let found = [length(2, folded), length(2, said_to_be), length(1, allowed)];
        assert_eq!(found.map(|it| it as u32), [2000, 2000, 1040]);
    }

    #[test]
    fn each_material_has_its_own_count_and_width() {
        let settings = Settings::default().with(WIDTHS.name, serde_json::json!({ "Lining": 500 }));
        let found = lengths(&settings, |piece| {
            let materials = [("lining", 2), ("self", 3)]
                .map(|(name, share)| Material { name: name.into(), share: Some(share).into() });
            upright(piece.piece(cut(6, Cutting { materials: materials.to_vec().into(), ..Cutting::default() })));
        });
        assert_eq!(found, [("fabric".to_owned(), 2000.0), ("lining".to_owned(), 2000.0)]);
    }

    #[test]
    fn a_piece_that_is_wider_than_the_cloth_is_cut_in_panels() {
        assert_eq!(lengths(&Settings::default().with(WIDTH.name, 150), upright), [("fabric".to_owned(), 3000.0)]);
    }

    #[test]
    fn tapering_pieces_are_laid_head_to_tail() {
        let scene = scene(|piece| {
            piece.piece(cut(2, Cutting::default())).ring(Role::OUTLINE, [(0.0, 0.0), (950.0, 0.0), (475.0, 900.0)]);
            piece.path(Role::GRAIN, [(475.0, 100.0), (475.0, 500.0)]);
        });
        assert_eq!(measure(&Cloth::default(), &scene).unwrap().values(LENGTH), [900.0]);
    }
}
