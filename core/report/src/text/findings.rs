use std::collections::{BTreeMap, HashMap, HashSet};
use std::io::{self, Write};

use imvar_api::Figure;
use imvar_engine::{Finding, Severity};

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
    let mut objects: Vec<(String, Vec<&Finding>)> = Vec::new();
    let mut places = HashMap::new();
    for finding in findings {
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
    Ok(left_out)
}
