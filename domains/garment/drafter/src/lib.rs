//! The built-in generator: drafts a sewing pattern from a Rhai script and one body's measurements.
//!
//! `script` gives a model its vocabulary and runs it, `pattern` is the geometry behind the words, and `sheet` lays
//! the finished pieces out as SVG. `instruments` traces a script on request. Lengths are in millimetres, with y downward.
//! `docs/drafter.md` is the modeller's manual.

mod error;
mod instruments;
mod pattern;
mod script;
mod sheet;

use std::path::Path;

pub use error::{DraftError, Place};
use imvar_trace::{Script, Trace, Tracing};
use instruments::Instruments;
use serde_json::{Map, Value};

/// Drafts a model for one set of inputs, and returns the pattern as a true-scale SVG.
///
/// `model` is relative to the suite's folder, and may import from anywhere inside it. The names of the inputs are in
/// lower case. The same scripts and inputs always give the same bytes, and any number of drafts may run at once.
pub fn draft(suite_folder: &Path, model: &Path, inputs: &Map<String, Value>) -> Result<String, DraftError> {
    draft_traced(suite_folder, model, inputs, Tracing::default()).0
}

/// Drafts as [`draft`] does, and also returns the trace, which ends early if the draft fails.
///
/// The order is that in which the pieces go onto the sheet. The script always runs as it is written.
pub fn draft_traced(
    suite_folder: &Path,
    model: &Path,
    inputs: &Map<String, Value>,
    tracing: Tracing,
) -> (Result<String, DraftError>, Trace) {
    let instruments = Instruments::at(tracing.priority);
    let svg = script::run(suite_folder, model, inputs, &instruments).map(|mut pattern| {
        tracing.order.arrange(&mut pattern.pieces);
        sheet::to_svg(&pattern)
    });
    (svg, instruments.finish())
}

/// What a model or a module holds, without running it. `None` if it cannot be read, or is no valid script.
pub fn survey(suite_folder: &Path, file: &str) -> Option<Script> {
    let chart = script::chart(suite_folder, file)?;
    Some(Script { parts: chart.part_ids().map(str::to_owned).collect(), branches: chart.branches() })
}
