//! Draws one pattern, outside any run.

use std::path::Path;

use anyhow::Context;
use imvar_suite::{Inputs, Suite};
use imvar_trace::Tracing;

use crate::GENERATOR;

/// Draws a model's script with the built-in drafter, and returns the SVG.
///
/// `inputs` is given the suite that the model is in, whose settings say how to read a file of inputs.
pub fn draft(model: &Path, inputs: impl FnOnce(Option<&Suite>) -> anyhow::Result<Inputs>) -> anyhow::Result<String> {
    let draw = GENERATOR.context("this imvar was built without the drafter")?.draw;
    let model = dunce::canonicalize(model).with_context(|| format!("{}: cannot be read", model.display()))?;
    let beside = model.parent().unwrap_or(Path::new("."));
    // The model's own suite, from wherever this is called. Without one, its imports start from its folder.
    let suite = Suite::find(beside)?;
    let folder = suite.as_ref().map_or(beside, Suite::folder);

    let (svg, _) = draw(folder, model.strip_prefix(folder)?, &inputs(suite.as_ref())?, Tracing::default());
    Ok(svg?)
}
