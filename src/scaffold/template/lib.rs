//! An imvar plugin. `cargo doc -p imvar-api --no-deps --open` shows all that it can use.

use imvar_api::{Harmless, Invariant, Metric, Metrics, Result, Role, Scene};

const CUT_LENGTH: Metric = Metric::new("cut_length_mm", "length to cut", "mm")
    .means("The length of a piece's cut line or, without one, of its seam line");

#[derive(Default)]
struct Plugin;

impl Invariant for Plugin {
    const NAME: &str = env!("CARGO_PKG_NAME");
    const VERSION: &str = env!("CARGO_PKG_VERSION");
    const ABOUT: &str = env!("CARGO_PKG_DESCRIPTION");
    const METRICS: &[Metric] = &[CUT_LENGTH];
    const UNMOVED_BY: &[Harmless] = Harmless::ALL;

    fn measure(&self, scene: &Scene, out: &mut Metrics) -> Result<()> {
        for piece in scene.objects() {
            let cut_lines = piece.paths_of(Role::CUT_LINE).map(|line| line.length());
            let seam_line = piece.outline().map_or(0.0, |line| line.length());
            let length = cut_lines.reduce(|a, b| a + b).unwrap_or(seam_line);
            out.record(piece, CUT_LENGTH, length);
        }
        Ok(())
    }
}

imvar_api::export!(Plugin);

#[cfg(test)]
mod tests {
    use super::*;
    use imvar_api::testing::{measure, rectangle, scene};

    #[test]
    fn the_knife_follows_the_cut_line() -> Result<()> {
        let scene = scene(|piece| {
            piece.ring(Role::OUTLINE, rectangle(0.0, 0.0, 100.0, 50.0));
            piece.ring(Role::CUT_LINE, rectangle(-10.0, -10.0, 120.0, 70.0));
        });
        assert_eq!(measure(&Plugin, &scene)?.values(CUT_LENGTH), [380.0]);
        Ok(())
    }
}
