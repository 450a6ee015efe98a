use std::collections::BTreeSet;
use std::io::{self, Write};

use imvar_api::Figure;
use imvar_engine::{Measured, MetricValues, Part, Verdict};

use super::{BOLD, DIM, Heading, findings, plain, tally};

/// Writes the images that have defects, worst first, then a tally.
pub fn checks(out: &mut dyn Write, files: &[Measured]) -> io::Result<()> {
    let excess = |file: &Measured| file.findings.first().map_or(0.0, imvar_engine::Finding::excess);
    let mut shown: Vec<_> = files.iter().filter(|file| files.len() == 1 || file.verdict() != Verdict::Pass).collect();
    shown.sort_by(|a, b| b.verdict().cmp(&a.verdict()).then(excess(b).total_cmp(&excess(a))));
    for file in shown {
        writeln!(out, "{}", Heading(file.verdict(), &file.path))?;
        findings::write(out, &file.findings)?;
    }
    writeln!(out, "{}", tally(&files.iter().map(Measured::verdict).collect::<Vec<_>>(), "file"))
}

/// Writes every metric of every image that could be measured, under the names that a profile uses.
pub fn measurements(out: &mut dyn Write, files: &[Measured]) -> io::Result<()> {
    for (index, file) in files.iter().filter(|file| file.error.is_none()).enumerate() {
        writeln!(out, "{}{BOLD}{}{BOLD:#}", if index > 0 { "\n" } else { "" }, plain(&file.path))?;
        write_metrics(out, "  ", &file.metrics, &file.parts)?;
        for object in &file.objects {
            writeln!(out, "  {BOLD}{}{BOLD:#}", plain(&object.name))?;
            write_metrics(out, "    ", &object.metrics, &object.parts)?;
        }
        findings::write(out, &file.findings)?;
        file.doubts.iter().try_for_each(|doubt| writeln!(out, "  {DIM}note: {}{DIM:#}", plain(doubt)))?;
    }
    Ok(())
}

fn write_metrics(out: &mut dyn Write, indent: &str, metrics: &MetricValues, parts: &[Part]) -> io::Result<()> {
    let by_part: BTreeSet<_> = parts.iter().map(|part| part.metric.as_str()).collect();
    wrapped(out, indent, values(metrics.iter().filter(|(metric, _)| !by_part.contains(metric))))?;
    for metric in by_part {
        writeln!(out, "{indent}{DIM}{}:{DIM:#}", plain(metric))?;
        let parts = parts.iter().filter(|part| part.metric == metric);
        wrapped(out, &format!("{indent}  "), values(parts.map(|part| (part.name.as_str(), part.value))))?;
    }
    Ok(())
}

fn values<'v>(values: impl IntoIterator<Item = (&'v str, f64)>) -> Vec<String> {
    values.into_iter().map(|(name, value)| format!("{} {}", plain(name), Figure(value))).collect()
}

/// Fills lines with whole items.
fn wrapped(out: &mut dyn Write, indent: &str, items: Vec<String>) -> io::Result<()> {
    const COLUMNS: usize = 100;
    const GAP: &str = "   ";
    let mut lines: Vec<String> = Vec::new();
    for item in items {
        match lines.last_mut() {
            Some(line) if line.len() + GAP.len() + item.len() <= COLUMNS => line.extend([GAP, &item]),
            _ => lines.push(format!("{indent}{item}")),
        }
    }
    lines.iter().try_for_each(|line| writeln!(out, "{line}"))
}
