//! The number of pieces: the first of the four totals of the regression-testing paper.

use imvar_api::{Harmless, Invariant, Metric, Metrics, Result, Scene};

const COUNT: Metric =
    Metric::new("piece_count", "number of pieces", "").of_scene().means("The pieces, each size counted");

/// The number of pieces on the sheet, in which each size of a graded piece counts.
#[derive(Debug, Default)]
pub(crate) struct Pieces;

impl Invariant for Pieces {
    const NAME: &str = "pieces";
    const ABOUT: &str = "The number of pieces";
    const METRICS: &[Metric] = &[COUNT];
    const UNMOVED_BY: &[Harmless] = Harmless::ALL;

    fn measure(&self, scene: &Scene, out: &mut Metrics) -> Result<()> {
        out.total(COUNT, scene.objects().len() as f64);
        Ok(())
    }
}
