//! How a hunt hands over what it found.

use std::collections::HashMap;
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};

use anyhow::Context;
use imvar_engine::Case;
use imvar_hunt::{Fault, Found, Stopped, Test};
use imvar_report::text::{counted, plain};
use imvar_report::{Report, html};
use imvar_suite::Hunted;
use schemars::JsonSchema;
use serde::Serialize;

use crate::output::{self, Exit, Format};

/// How many of the fittest tests the JSON lists. The hunt's folder has them all.
const BEST: usize = 10;

/// How many of a fault's further symptoms the text lists.
const ALSO: usize = 3;

pub(crate) struct HuntResults<'a> {
    /// As it was typed.
    pub(crate) model: &'a str,
    pub(crate) hunted: &'a Hunted<'a>,
    pub(crate) folder: &'a Path,
}

#[derive(Serialize, JsonSchema)]
#[schemars(rename = "Hunt")]
pub(crate) struct Output<'a> {
    /// How much of the budget was used.
    runs: usize,
    stopped: Stopped,
    /// The distinct faults, in the order in which they were found.
    failures: &'a [Fault],
    failing_tests: usize,
    /// The fittest tests.
    best: &'a [Test],
}

impl HuntResults<'_> {
    pub(crate) fn present(&self, format: Format, pages: Option<&Path>) -> anyhow::Result<Exit> {
        let Found { runs, stopped, faults, tests, .. } = &self.hunted.found;
        let failing_tests = tests.iter().filter(|test| !test.failures.is_empty()).count();
        let best = &tests[..tests.len().min(BEST)];
        let document = Output { runs: *runs, stopped: *stopped, failures: faults, failing_tests, best };
        format.print(&document, |out| self.text(out))?;

        let mut closing = vec![format!("Tests, ranked: {}", shown(&self.folder.join("tests.json")))];
        closing.extend(self.pictures(pages)?.map(|page| format!("Pictures: {}", shown(&page))));
        let command = format!("imvar hunt {}", shlex::try_quote(&plain(self.model))?);
        if !matches!(stopped, Stopped::Budget | Stopped::Exhausted) {
            closing.push(format!("To use the whole budget: {command} --resume --keep-going"));
        }
        if !faults.is_empty() {
            closing.push(format!("Next: {command} --add, to store the faults as cases"));
        }
        match format {
            Format::Text => output::print(|out| closing.iter().try_for_each(|line| writeln!(out, "{line}")))?,
            Format::Json => closing.iter().for_each(output::note),
        }
        Ok(if faults.is_empty() { Exit::Passed } else { Exit::NeedsPerson })
    }

    fn text(&self, out: &mut dyn Write) -> io::Result<()> {
        let Found { runs, stopped, faults, .. } = &self.hunted.found;
        for (number, fault) in (1..).zip(faults) {
            writeln!(out, "fault {number}  {}\n  {}", plain(&fault.message), plain(&imvar::fault_conditions(fault)))?;
            fault.also.iter().take(ALSO).try_for_each(|also| writeln!(out, "  also {}", plain(also)))?;
            if fault.also.len() > ALSO {
                writeln!(out, "  and {}", counted(fault.also.len() - ALSO, "other symptom"))?;
            }
            write!(out, "  in {}, first in run {}", counted(fault.failing_tests, "test"), fault.first_run)?;
            if fault.first_message == fault.message {
                writeln!(out)?;
            } else {
                writeln!(out, ": {}", plain(&fault.first_message))?;
            }
        }
        let tally = if faults.is_empty() { "No fault".to_owned() } else { counted(faults.len(), "fault") };
        writeln!(out, "{tally} in {}. The search ended because {stopped}.", counted(*runs, "run"))
    }

    fn pictures(&self, asked: Option<&Path>) -> anyhow::Result<Option<PathBuf>> {
        let (mut cases, mut drawn) = (Vec::new(), HashMap::new());
        for (case, versions) in imvar::fault_pictures(self.hunted)? {
            drawn.extend(versions.map(|versions| (case.name.clone(), versions)));
            cases.push(case);
        }
        cases.retain(|case| asked.is_some() || drawn.contains_key(&case.name));
        if cases.is_empty() && asked.is_none() {
            return Ok(None);
        }
        let (folder, drawn) = (asked.map_or_else(|| self.folder.join("report"), Path::to_owned), Mutex::new(drawn));
        let versions = |case: &Case| {
            let mut drawn = drawn.lock().unwrap_or_else(PoisonError::into_inner);
            drawn.remove(&case.name).ok_or_else(|| "Nothing was drawn.".to_owned())
        };
        let page = html::write(&folder, &Report::of_faults(cases), versions);
        page.map(Some).with_context(|| unwritable(&folder))
    }
}

/// Refuses a folder that cannot take the pictures now, and not after hours of work.
pub(crate) fn prepare(folder: &Path) -> anyhow::Result<()> {
    html::prepare(folder).with_context(|| unwritable(folder))
}

fn unwritable(folder: &Path) -> String {
    format!("{}: the pictures cannot be written there", folder.display())
}

/// From the current folder, if it is in there.
fn shown(path: &Path) -> String {
    let here = std::env::current_dir().unwrap_or_default();
    plain(&path.strip_prefix(here).unwrap_or(path).to_string_lossy())
}
