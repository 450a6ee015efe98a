//! The number and the length of the lines drawn: two of the four totals of the regression-testing paper.

use imvar_api::{Harmless, Invariant, Metric, Metrics, Result, Role, Scene};

const COUNT: Metric =
    Metric::new("line_count", "number of lines", "").means("The lines and curves that the file draws");
const LENGTH: Metric = Metric::new("line_length_mm", "length of lines", "mm")
    .means("The length of outlines, cut lines, grainlines, folds and inner lines");

/// Seams only repeat the outline, and notches and marks are symbols.
const DRAWN: [Role; 6] = [Role::OUTLINE, Role::HOLE, Role::CUT_LINE, Role::GRAIN, Role::FOLD, Role::INNER_LINE];

/// The lines and curves of each piece, as the file draws them. The count changes when an exporter flattens curves.
#[derive(Debug, Default)]
pub(crate) struct Lines;

impl Invariant for Lines {
    const NAME: &str = "lines";
    const ABOUT: &str = "The number and length of the lines drawn";
    const METRICS: &[Metric] = &[COUNT, LENGTH];
    const UNMOVED_BY: &[Harmless] = Harmless::ALL;

    fn measure(&self, scene: &Scene, out: &mut Metrics) -> Result<()> {
        let (mut total_count, mut total_length) = (0, 0.0);
        for object in scene.objects() {
            let drawn = object.paths().filter(|path| DRAWN.contains(&path.role()));
            let (count, length) =
                drawn.fold((0, 0.0), |sum, path| (sum.0 + path.drawn_segments(), sum.1 + path.length()));
            out.record(object, COUNT, count as f64);
            out.record(object, LENGTH, length);
            total_count += count;
            total_length += length;
        }
        out.total(COUNT, total_count as f64);
        out.total(LENGTH, total_length);
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use imvar_api::testing::{measure, rectangle, scene};

    use super::*;

    #[test]
    fn counts_what_is_drawn_once() {
        let piece = scene(|piece| {
            piece.ring(Role::OUTLINE, rectangle(0.0, 0.0, 100.0, 50.0));
            piece.path(Role::SEAM, [(0.0, 0.0), (100.0, 0.0)]);
            piece.path(Role::INNER_LINE, [(10.0, 10.0), (13.0, 14.0), (16.0, 10.0)]).drawn_segments(1);
        });
        let recorded = measure(&Lines, &piece).unwrap();
        assert_eq!(recorded.values(COUNT), [5.0, 5.0]);
        assert_eq!(recorded.values(LENGTH), [310.0, 310.0]);
    }
}
