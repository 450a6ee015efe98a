//! The built-in generator: drafts a sewing pattern from a Rhai script and one body's measurements.
//!
//! `script` gives a model its vocabulary and runs it, `pattern` is the geometry behind the words, and `sheet` lays
//! the finished pieces out as SVG. Lengths are in millimetres, with y downward. `docs/drafter.md` is the modeller's
//! manual.

mod error;
mod pattern;
mod script;
mod sheet;

use std::path::Path;

pub use error::{DraftError, Place};
use serde_json::{Map, Value};

/// Drafts a model for one set of inputs, and returns the pattern as a true-scale SVG.
///
/// `model` is relative to the suite's folder, and may import from anywhere inside it. The names of the inputs are in
/// lower case. The same scripts and inputs always give the same bytes, and any number of drafts may run at once.
pub fn draft(suite_folder: &Path, model: &Path, inputs: &Map<String, Value>) -> Result<String, DraftError> {
    script::run(suite_folder, model, inputs).map(|pattern| sheet::to_svg(&pattern))
}
