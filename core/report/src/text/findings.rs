use std::collections::HashMap;
use std::io::{self, Write};

use imvar_engine::{Finding, Severity};

use super::{BOLD, DIM, plain};

/// More than this many objects of one image are past reading. JSON has them all.
pub(super) const MOST_OBJECTS: usize = 40;

/// Writes findings under their objects, in the order of each object's worst. What another accounts for is left out.
pub fn write(out: &mut dyn Write, findings: &[Finding]) -> io::Result<()> {
    let mut objects: Vec<(String, Vec<&Finding>)> = Vec::new();
    let mut places = HashMap::new();
    for finding in findings.iter().filter(|finding| finding.cause.is_none()) {
        let place = *places.entry((&finding.object, finding.index)).or_insert_with(|| {
            objects.push((finding.object.as_deref().map(plain).unwrap_or_default(), Vec::new()));
            objects.len() - 1
        });
        objects[place].1.push(finding);
    }
    let left_out = objects.split_off(objects.len().min(MOST_OBJECTS)).len();
    let width = objects.iter().map(|(name, _)| name.chars().count()).max().unwrap_or_default();

    for (name, findings) in &objects {
        for (line, finding) in findings.iter().enumerate() {
            write!(out, "  ")?;
            if !name.is_empty() {
                write!(out, "{BOLD}{:width$}{BOLD:#}  ", if line == 0 { name } else { "" })?;
            }
            match finding.severity {
                Severity::Review => writeln!(out, "{}", plain(&finding.message))?,
                Severity::Note => writeln!(out, "{DIM}note: {}{DIM:#}", plain(&finding.message))?,
            }
        }
    }
    if left_out > 0 {
        writeln!(out, "  … and {left_out} more; --format json lists them all")?;
    }
    Ok(())
}
