//! Results as CSV, for a spreadsheet: a row for each finding, one for each case that has none, and one for each
//! file that was passed over.

use std::io::{self, Write};

use imvar_engine::{Finding, Severity};

use crate::Report;
use crate::text::verdict_word;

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

/// Writes the results of a comparison.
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

fn message_only(message: &str) -> [String; 11] {
    let mut cells: [String; 11] = Default::default();
    cells[10] = text(message);
    cells
}

fn cells(finding: &Finding) -> [String; 11] {
    let optional = |cell: &Option<String>| text(cell.as_deref().unwrap_or_default());
    let number = |number: f64| ((number * 1e6).round() / 1e6).to_string();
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
