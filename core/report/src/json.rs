//! Results as JSON.

use std::io::{self, Write};

use imvar_engine::{Case, Measured, Verdict};
use serde::Serialize;

use crate::Group;
use crate::report::{Band, Report};

/// Rises only if a key is taken away or changes its meaning. New keys may come at any time.
const SCHEMA: u32 = 1;

/// Writes what `measure` or `check` found.
pub fn files(out: &mut dyn Write, files: &[Measured]) -> io::Result<()> {
    #[derive(Serialize)]
    struct Body<'a> {
        files: &'a [Measured],
    }
    document(out, &Body { files })
}

/// Writes the results of a comparison.
pub fn report(out: &mut dyn Write, report: &Report) -> io::Result<()> {
    #[derive(Serialize)]
    struct Body<'a> {
        verdict: Verdict,
        cases: &'a [Case],
        groups: &'a [Group],
        left_out: usize,
        #[serde(skip_serializing_if = "Option::is_none")]
        bands: Option<&'a [Band]>,
    }
    let bands = report.bands.as_ref().map(|(_, bands)| bands.as_slice());
    let Report { cases, groups, left_out, .. } = report;
    document(out, &Body { verdict: report.verdict(), cases, groups, left_out: *left_out, bands })
}

/// Writes any command's results, under the schema's number.
pub fn document(out: &mut dyn Write, body: &impl Serialize) -> io::Result<()> {
    #[derive(Serialize)]
    struct Document<T> {
        schema: u32,
        #[serde(flatten)]
        body: T,
    }
    serde_json::to_writer_pretty(&mut *out, &Document { schema: SCHEMA, body })?;
    writeln!(out)
}
