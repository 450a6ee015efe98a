//! Colours that changed wherever they were.

use imvar_api::picture::{COLOURS, Picture};
use imvar_api::{Comparison, Figure, Harmless, Invariant, Metric, Metrics, Result, Space};

const RESTYLED: Metric = Metric::new("restyled_pct", "share that has new colours", "%")
    .of_scene()
    .means("How much of the picture has a colour that changed wherever it was");

/// A message names so many colours. The finding's `old` and `new` have them all.
const MOST_NAMED: usize = 3;

#[derive(Debug, Default)]
pub(crate) struct Restyle;

impl Invariant for Restyle {
    const NAME: &str = "restyle";
    const ABOUT: &str = "The colours of a picture that changed wherever they were";
    const METRICS: &[Metric] = &[RESTYLED];
    const UNMOVED_BY: &[Harmless] = Harmless::ALL;
    const SPACES: &[Space] = &[Space::PIXELS];

    fn compare(&self, comparison: &Comparison, out: &mut Metrics) -> Result<()> {
        let Picture { restyle, restyled_share, .. } = Picture::of(comparison.candidate());
        let percent = 100.0 * restyled_share.min(1.0);
        let mut annotation = out.total(RESTYLED, percent);
        if restyle.is_empty() {
            return Ok(());
        }
        let (old, new): (Vec<_>, Vec<_>) = restyle.iter().map(|own| (own.old.to_string(), own.new.to_string())).unzip();
        let named: Vec<_> = old.iter().zip(&new).take(MOST_NAMED).map(|(old, new)| format!("{old} → {new}")).collect();
        let others = Some(old.len() - named.len()).filter(|&count| count > 0).map(|count| format!(" and {count} more"));
        annotation.kind("restyled").field(COLOURS).old_and_new_columns(&old, &new);
        annotation.phrase("the picture is restyled: {}% of it has new colours", &[&Figure(percent)]);
        annotation.aside(&format!(", {}{}", named.join(", "), others.unwrap_or_default()));
        Ok(())
    }
}
