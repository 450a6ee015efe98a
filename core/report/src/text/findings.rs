use std::io::{self, Write};

use imvar_engine::{Finding, Severity};
use indexmap::IndexMap;

use super::{BOLD, DIM, counted, plain, sentence};
use crate::digest::{Digest, MOST_OBJECTS};
use crate::words::in_places;

/// Writes findings under their objects, in the order of each object's worst. What another accounts for is left out.
/// Of very many, it writes a summary and those that stand out.
pub fn write(out: &mut dyn Write, findings: &[Finding]) -> io::Result<()> {
    let Some(digest) = Digest::of(findings) else {
        let own: Vec<_> = findings.iter().filter(|finding| finding.explained_by.is_none()).collect();
        return by_object(out, &own);
    };
    writeln!(out, "  {BOLD}{}{BOLD:#}", digest.headline())?;
    for kind in digest.kinds.iter().take(MOST_OBJECTS) {
        writeln!(out, "  {}\n    {DIM}such as {}{DIM:#}", plain(&kind.line()), plain(&sentence(kind.example())))?;
    }
    if digest.kinds.len() > MOST_OBJECTS {
        writeln!(out, "  … and {}", counted(digest.kinds.len() - MOST_OBJECTS, "more kind"))?;
    }
    if !digest.exceptions.is_empty() {
        writeln!(out, "  What stands out:")?;
    }
    by_object(out, &digest.exceptions)
}

fn by_object(out: &mut dyn Write, findings: &[&Finding]) -> io::Result<()> {
    // Seams may share a name, as a waist does on both sides of a dart, and then findings on them read alike.
    let mut objects = IndexMap::<_, IndexMap<_, usize>>::new();
    for finding in findings {
        let lines = objects.entry((plain(finding.object.as_deref().unwrap_or_default()), finding.index)).or_default();
        *lines.entry((&finding.message, finding.severity == Severity::Note)).or_default() += 1;
    }
    let left_out = objects.split_off(objects.len().min(MOST_OBJECTS)).len();

    let width = objects.keys().map(|(name, _)| name.chars().count()).max().unwrap_or_default();
    for ((name, _), lines) in &objects {
        for (line, (&(message, is_a_note), &places)) in lines.iter().enumerate() {
            write!(out, "  ")?;
            if !name.is_empty() {
                write!(out, "{BOLD}{:width$}{BOLD:#}  ", if line == 0 { name } else { "" })?;
            }
            let words = in_places(&plain(message), places);
            if is_a_note { writeln!(out, "{DIM}note: {words}{DIM:#}") } else { writeln!(out, "{words}") }?;
        }
    }
    if left_out > 0 {
        writeln!(out, "  … and {}; --format json lists them all", counted(left_out, "more object"))?;
    }
    Ok(())
}
