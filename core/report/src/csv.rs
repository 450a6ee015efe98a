//! Results as CSV, for a spreadsheet or for pandas.

use std::collections::BTreeSet;
use std::io::{self, Write};

use imvar_engine::{Finding, Measured, MetricValues, Severity};

use crate::text::verdict_word;
use crate::{Cohort, Report};

const HEADER: [&str; 15] = [
    "case",
    "verdict",
    "group",
    "object",
    "part",
    "plugin",
    "metric",
    "kind",
    "value",
    "limit",
    "unit",
    "severity",
    "explained_by",
    "message",
    "group_summary",
];

/// Writes the results of a comparison: a row for each finding, one for each case that has none, and one for each file
/// that was passed over.
pub fn report(out: &mut dyn Write, report: &Report) -> io::Result<()> {
    let mut sheet = csv::Writer::from_writer(out);
    sheet.write_record(HEADER).map_err(io_error)?;
    let groups = report.memberships();
    for case in &report.cases {
        let (group, summary) = groups.get(case.name.as_str()).map_or(("", ""), |group| (&group.id, &group.summary));
        let start = [case.name.as_str(), verdict_word(case.verdict), group].map(text);
        let none = message_only(case.error.as_deref().unwrap_or_default());
        for cells in case.findings.iter().map(cells).chain(case.findings.is_empty().then_some(none)) {
            sheet.write_record(start.iter().chain(&cells).chain([&text(summary)])).map_err(io_error)?;
        }
    }
    for file in &report.passed_over {
        let start = [&file.path, "passed_over", ""].map(text);
        sheet.write_record(start.iter().chain(&message_only(&file.why())).chain([&text("")])).map_err(io_error)?;
    }
    sheet.flush()
}

/// Writes a row for each case and region. A number that was not measured is an empty cell.
pub fn cohort(out: &mut dyn Write, cohort: &Cohort) -> io::Result<()> {
    let (mut sheet, columns) = (csv::Writer::from_writer(out), cohort.columns());
    let header = ["case", "region", "verdict", "status"].into_iter().chain(columns.iter().map(String::as_str));
    sheet.write_record(header.map(text)).map_err(io_error)?;
    for row in &cohort.rows {
        let start = [text(&row.case), name(&row.region), text(verdict_word(row.verdict)), text(row.fate.word())];
        let numbers = columns.iter().map(|column| measurement(row.number(column)));
        sheet.write_record(start.into_iter().chain(numbers)).map_err(io_error)?;
    }
    sheet.flush()
}

/// Writes a row for each object, with a column for each metric. An image with no objects has one row, of its own
/// metrics or its error.
pub fn measurements(out: &mut dyn Write, files: &[Measured]) -> io::Result<()> {
    let mut rows: Vec<(&Measured, &str, &MetricValues)> = Vec::new();
    for file in files {
        rows.extend(file.objects.iter().map(|object| (file, object.name.as_str(), &object.metrics)));
        rows.extend(file.objects.is_empty().then_some((file, "", &file.metrics)));
    }
    let columns: BTreeSet<_> = rows.iter().flat_map(|(.., metrics)| metrics.iter().map(|(name, _)| name)).collect();
    let mut sheet = csv::Writer::from_writer(out);
    let header = ["path", "object"].into_iter().chain(columns.iter().copied()).chain(["error"]);
    sheet.write_record(header.map(text)).map_err(io_error)?;
    for (file, object, metrics) in rows {
        let numbers = columns.iter().map(|column| measurement(metrics.get(column)));
        let error = text(file.error.as_deref().unwrap_or_default());
        sheet
            .write_record([text(&file.path), name(object)].into_iter().chain(numbers).chain([error]))
            .map_err(io_error)?;
    }
    sheet.flush()
}

/// To six decimals, but for what is too small to show in those, as a cell's volume in mm³ is.
fn measurement(value: Option<f64>) -> String {
    const SMALL: f64 = 1e-2;
    let written = |value: f64| if value.abs() < SMALL { (value as f32 + 0.0).to_string() } else { number(value) };
    value.map(written).unwrap_or_default()
}

fn number(number: f64) -> String {
    ((number * 1e6).round() / 1e6).to_string()
}

/// A label may be below 0, and is no formula.
fn name(cell: &str) -> String {
    if cell.parse::<i64>().is_ok() { cell.to_owned() } else { text(cell) }
}

fn message_only(message: &str) -> [String; 11] {
    let mut cells: [String; 11] = Default::default();
    cells[10] = text(message);
    cells
}

fn cells(finding: &Finding) -> [String; 11] {
    let optional = |cell: &Option<String>| text(cell.as_deref().unwrap_or_default());
    [
        optional(&finding.object),
        optional(&finding.part),
        text(&finding.plugin),
        text(&finding.metric),
        optional(&finding.kind),
        number(finding.value),
        number(finding.limit),
        text(&finding.unit),
        text(if finding.severity == Severity::Note { "note" } else { "review" }),
        optional(&finding.explained_by),
        text(&finding.message),
    ]
}

/// A spreadsheet would run a cell that starts like a formula. An apostrophe in front keeps it text.
fn text(cell: &str) -> String {
    if cell.trim_start().starts_with(['=', '+', '-', '@']) { format!("'{cell}") } else { cell.to_owned() }
}

/// Keeps the kind of the error, by which a closed pipe is known.
fn io_error(error: csv::Error) -> io::Error {
    match error.into_kind() {
        csv::ErrorKind::Io(error) => error,
        other => io::Error::other(format!("{other:?}")),
    }
}
