//! The number of pieces: the first of the four totals of the regression-testing paper.

use imvar_api::{Invariant, Metric, Metrics, Result, Scene};

const COUNT: Metric = Metric::new("piece_count", "number of pieces", "").of_scene();

/// The number of pieces on the sheet, in which each size of a graded piece counts.
#[derive(Debug, Default)]
pub struct Pieces;

impl Invariant for Pieces {
    const NAME: &str = "pieces";
    const METRICS: &[Metric] = &[COUNT];

    fn measure(&self, scene: &Scene, out: &mut Metrics) -> Result<()> {
        out.total(COUNT, scene.objects().len() as f64);
        Ok(())
    }
}
