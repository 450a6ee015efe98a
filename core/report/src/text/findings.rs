use std::collections::{BTreeMap, HashSet};
use std::io::{self, Write};

use imvar_api::Figure;
use imvar_engine::{Finding, Severity};
use indexmap::IndexMap;

use super::{BOLD, DIM, plain};

/// More than this many objects of one image are past reading. JSON has them all.
pub(super) const MOST_OBJECTS: usize = 40;
/// Where there are that many, a few findings stand for all like them, so that a common change hides no rare one.
const MOST_ALIKE: usize = 3;

/// Writes findings under their objects, in the order of each object's worst. What another accounts for is left out.
pub fn write(out: &mut dyn Write, findings: &[Finding]) -> io::Result<()> {
    let mut shown: Vec<_> = findings.iter().filter(|finding| finding.explained_by.is_none()).collect();
    let mut alike = BTreeMap::<_, usize>::new();
    if shown.iter().map(|finding| finding.index).collect::<HashSet<_>>().len() > MOST_OBJECTS {
        shown.retain(|&finding| {
            let count = alike.entry((&finding.metric, finding.part.as_deref())).or_default();
            *count += 1;
            *count <= MOST_ALIKE
        });
    }
    let left_out = by_object(out, &shown)?;
    let common = alike.into_iter().filter(|&(_, count)| count > MOST_ALIKE);
    for ((metric, part), count) in common.take(MOST_OBJECTS) {
        let part = part.map(|part| format!(" in {}", plain(part))).unwrap_or_default();
        writeln!(out, "  … and {} more of {}{part}", Figure((count - MOST_ALIKE) as f64), plain(metric))?;
    }
    if left_out > 0 {
        writeln!(out, "  … and {} more objects; --format json lists them all", Figure(left_out as f64))?;
    }
    Ok(())
}

/// Returns how many objects there was no room for.
fn by_object(out: &mut dyn Write, findings: &[&Finding]) -> io::Result<usize> {
    let mut objects = IndexMap::<_, Vec<_>>::new();
    for finding in findings {
        objects.entry((plain(finding.object.as_deref().unwrap_or_default()), finding.index)).or_default().push(finding);
    }
    let left_out = objects.split_off(objects.len().min(MOST_OBJECTS)).len();

    let width = objects.keys().map(|(name, _)| name.chars().count()).max().unwrap_or_default();
    for ((name, _), findings) in &objects {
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
    Ok(left_out)
}
