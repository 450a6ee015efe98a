//! The cloth that a pattern uses, which is most of what a garment costs.

use imvar_api::{
    Harmless, Invariant, Metric, Metrics, Object, Path, Result, Role, Scene, Setting, SettingKind, Settings,
};

const CLOTH: Metric =
    Metric::new("cloth_m2", "cloth used", "m²").means("The area inside the cut line, for all copies of a piece");
const ROLL: Metric = Metric::new("roll_length_m", "length of the roll", "m")
    .of_scene()
    .means("An estimate of how much of a roll the pieces take");

const WIDTH: Setting = Setting::new("roll_width_mm", SettingKind::Number).means("1500 unless set");
const WASTE: Setting = Setting::new("waste_pct", SettingKind::Number)
    .means("The share of the roll that falls between the pieces; 20 unless set");

/// Cloth consumption, in all materials together.
#[derive(Debug, Default)]
pub struct Cloth {
    usable_width_m: f64,
}

impl Invariant for Cloth {
    const NAME: &str = env!("CARGO_PKG_NAME");
    const VERSION: &str = env!("CARGO_PKG_VERSION");
    const ABOUT: &str = env!("CARGO_PKG_DESCRIPTION");
    const METRICS: &[Metric] = &[CLOTH, ROLL];
    const SETTINGS: &[Setting] = &[WIDTH, WASTE];
    const UNMOVED_BY: &[Harmless] = Harmless::ALL;

    fn configure(&mut self, settings: &Settings) -> Result<()> {
        let (width, waste) = (settings.number(WIDTH).unwrap_or(1500.0), settings.number(WASTE).unwrap_or(20.0));
        if width <= 0.0 || !(0.0..100.0).contains(&waste) {
            return Err("`roll_width_mm` must be above 0, and `waste_pct` from 0 to below 100.".into());
        }
        self.usable_width_m = width / 1000.0 * (1.0 - waste / 100.0);
        Ok(())
    }

    fn measure(&self, scene: &Scene, out: &mut Metrics) -> Result<()> {
        let mut total = 0.0;
        for piece in scene.objects() {
            let cloth = copies(piece) * area_mm2(piece) / 1e6;
            out.record(piece, CLOTH, cloth);
            total += cloth;
        }
        out.total(CLOTH, total);
        out.total(ROLL, total / self.usable_width_m);
        Ok(())
    }
}

/// A piece on the fold is drawn as half of itself.
fn copies(piece: Object) -> f64 {
    let quantity = piece.piece().quantity().unwrap_or(1) as f64;
    if piece.paths_of(Role::FOLD).next().is_some() { 2.0 * quantity } else { quantity }
}

/// The seam line stands in for a cut line that is missing or in scraps.
fn area_mm2(piece: Object) -> f64 {
    piece.paths_of(Role::CUT_LINE).chain(piece.outline()).map(enclosed).fold(0.0, f64::max)
}

/// An open line counts as closed by a straight one, as a cut line is by the fold.
fn enclosed(line: Path) -> f64 {
    let Some(start) = line.points().next() else { return 0.0 };
    line.points().zip(line.points().skip(1)).map(|(a, b)| (a - start).cross(b - start)).sum::<f64>().abs() / 2.0
}

imvar_api::export!(Cloth);

#[cfg(test)]
mod tests {
    use imvar_api::piece::{Cutting, Piece};
    use imvar_api::testing::{configured, measure, rectangle, scene};

    use super::*;

    #[test]
    fn copies_folds_and_waste_count() -> Result<()> {
        let scene = scene(|piece| {
            let cutting = Cutting { quantity: Some(2).into(), ..Cutting::default() };
            piece.piece(Piece { cutting, ..Piece::default() });
            piece.ring(Role::OUTLINE, rectangle(0.0, 10.0, 490.0, 480.0));
            piece.path(Role::CUT_LINE, [(0.0, 0.0), (500.0, 0.0), (500.0, 500.0), (0.0, 500.0)]);
            piece.path(Role::FOLD, [(0.0, 10.0), (0.0, 490.0)]);
        });
        let cloth: Cloth = configured(&Settings::default().with(WIDTH.name, 1000))?;
        let recorded = measure(&cloth, &scene)?;
        assert_eq!((recorded.values(CLOTH), recorded.values(ROLL)), (vec![1.0, 1.0], vec![1.25]));
        Ok(())
    }
}
