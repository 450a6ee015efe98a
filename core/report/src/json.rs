//! Results as JSON, and the JSON Schemas that they keep to.

use std::io::{self, BufWriter, Write};

use imvar_engine::{Case, Measured, Verdict};
use schemars::generate::SchemaSettings;
use schemars::{JsonSchema, Schema};
use serde::Serialize;

use crate::report::{Band, Report};
use crate::{Group, PassedOver};

const SCHEMA: u32 = 1;

#[derive(Serialize, JsonSchema)]
struct Document<T> {
    /// Rises only if a key is taken away or changes its meaning. New keys may come at any time.
    #[schemars(extend("const" = SCHEMA))]
    schema: u32,
    #[serde(flatten)]
    body: T,
}

/// What `measure` or `check` found.
#[derive(Serialize, JsonSchema)]
pub struct Files<'a> {
    #[serde(rename = "files")]
    measured: &'a [Measured],
    /// The files in the folders that were not read.
    passed_over: &'a [PassedOver],
    /// Only of a suite's baselines, whose paths are the names of their cases: those with like defects, worst first.
    #[serde(skip_serializing_if = "Option::is_none")]
    groups: Option<&'a [Group]>,
}

/// The results of `compare`, `run` or `merge`.
#[derive(Serialize, JsonSchema)]
pub struct Results<'a> {
    /// The worst of any case.
    verdict: Verdict,
    /// In the order of their names.
    cases: &'a [Case],
    /// Worst first. Each case that is new or needs review is in exactly one.
    groups: &'a [Group],
    /// How many cases of the suite were not run.
    left_out: usize,
    /// How many baselines of the suite break its profile, or cannot be read. Only a run counts them.
    breaking_baselines: usize,
    /// The files in the folders of `compare` that were not read. A run has none.
    passed_over: &'a [PassedOver],
    /// Only if the profile has `[bands]`.
    #[serde(skip_serializing_if = "Option::is_none")]
    bands: Option<&'a [Band]>,
}

/// Writes [`Files`], of images and folders.
pub fn files(out: &mut dyn Write, files: &[Measured], passed_over: &[PassedOver]) -> io::Result<()> {
    document(out, &Files { measured: files, passed_over, groups: None })
}

/// Writes [`Files`], of a suite's baselines.
pub fn baselines(out: &mut dyn Write, files: &[Measured], groups: &[Group]) -> io::Result<()> {
    document(out, &Files { measured: files, passed_over: &[], groups: Some(groups) })
}

/// Writes [`Results`].
pub fn report(out: &mut dyn Write, report: &Report) -> io::Result<()> {
    let bands = report.bands.as_ref().map(|(_, bands)| bands.as_slice());
    let (Report { cases, groups, passed_over, .. }, &Report { left_out, breaking_baselines, .. }) = (report, report);
    document(
        out,
        &Results { verdict: report.verdict(), cases, groups, left_out, breaking_baselines, passed_over, bands },
    )
}

/// Writes any command's results, under the schema's number.
pub fn document(out: &mut dyn Write, body: &(impl Serialize + JsonSchema)) -> io::Result<()> {
    // JSON is written a few bytes at a time, which is slow through a trait object.
    let mut out = BufWriter::new(out);
    serde_json::to_writer_pretty(&mut out, &Document { schema: SCHEMA, body })?;
    writeln!(out)?;
    out.flush()
}

/// The JSON Schema of a [`document`] with this body.
pub fn schema<T: JsonSchema>() -> Schema {
    let mut schema = SchemaSettings::draft07().for_serialize().into_generator().into_root_schema_for::<Document<T>>();
    schema.insert("title".to_owned(), T::schema_name().into());
    schema
}
