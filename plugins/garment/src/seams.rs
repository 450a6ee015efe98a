//! The length of each seam. Seams that are sewn together must keep their lengths, even where the shape may change.

use imvar_api::{Affine, Comparison, Figure, Harmless, Invariant, Metric, Metrics, Result, Role, Scene};
use imvar_geometry::{common_stretches, length, stations};

use crate::stretches::seam_lines;

const LENGTH: Metric = Metric::new("seam_length_mm", "length", "mm").means("The length of each seam");
const CHANGE: Metric =
    Metric::new("seam_change_mm", "change in a seam's length", "mm").means("How much longer each seam has become");

/// How far apart two exports of one shape may put a corner.
const SLACK_MM: f64 = 0.5;

/// Each seam's length, and its signed change.
#[derive(Debug, Default)]
pub(crate) struct Seams;

impl Invariant for Seams {
    const NAME: &str = "seams";
    const ABOUT: &str = "The length of each seam";
    const METRICS: &[Metric] = &[LENGTH, CHANGE];
    const FOLLOWS_INK: bool = true;
    const UNMOVED_BY: &[Harmless] = Harmless::ALL;

    fn measure(&self, scene: &Scene, out: &mut Metrics) -> Result<()> {
        for piece in scene.objects() {
            for seam in piece.paths_of(Role::SEAM) {
                out.record(piece, LENGTH, seam.length()).part(seam.label());
            }
        }
        Ok(())
    }

    fn compare(&self, comparison: &Comparison, out: &mut Metrics) -> Result<()> {
        for pair in comparison.pairs() {
            let names: Vec<_> = pair.baseline.paths_of(Role::SEAM).map(|seam| seam.label()).collect();
            let (before, after) = (seam_lines(pair.baseline, Affine::IDENTITY), seam_lines(pair.candidate, pair.fit()));
            for stretch in common_stretches(&before, after, SLACK_MM) {
                let name = stretch.sides.iter().map(|&side| names[side]).collect::<Vec<_>>().join(" + ");
                let was = length(&stretch.first);
                let change = length(&stretch.second) - was;
                let mut annotation = out.record(pair, CHANGE, change);
                annotation.part(&name).field(LENGTH.name).change_from(was);
                if let Some(middle) = stations(&stretch.first, 1).next().filter(|_| change.abs() > 0.01) {
                    let way = if change > 0.0 { "longer" } else { "shorter" };
                    let [by, was, is] = [change.abs(), was, was + change].map(Figure);
                    annotation.phrase("{} is {} mm {}", &[&name, &by, &way]).aside(&format!(", {was} → {is}"));
                    annotation.at(middle.point).explained_by("deviation_mm");
                }
            }
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use imvar_api::testing::{compare, scene};

    use super::*;

    fn trapezium(hem: f64, waist: f64) -> Scene<'static> {
        let corners = [(hem, 0.0), (0.0, 0.0), (0.0, 600.0), (waist, 600.0), (hem, 0.0)];
        scene(|piece| {
            for (ends, name) in corners.windows(2).zip(["hem", "centre", "waist", "side"]) {
                piece.path(Role::SEAM, ends.iter().copied()).label(name);
            }
        })
    }

    #[test]
    fn changes_that_cancel_in_the_perimeter_show_seam_by_seam() {
        let recorded = compare(&Seams, &trapezium(203.0, 197.0), &trapezium(197.0, 203.0)).unwrap();
        assert_eq!(recorded.values(CHANGE), [-6.0, 0.0, 6.0, 0.0]);
        let changed = recorded.readings(CHANGE).filter(|reading| reading.value().abs() > 1.0);
        let changed: Vec<_> = changed.map(|reading| (reading.part(), reading.baseline())).collect();
        assert_eq!(changed, [(Some("hem"), Some(203.0)), (Some("waist"), Some(197.0))]);
    }
}
