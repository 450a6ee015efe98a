//! What the commands that work on a suite have in common.

use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

use anyhow::{Context, bail};
use clap::Args;
use imvar_report::text::{counted, plain};
use imvar_suite::{Filter, Row, Rows, Signature, State, StoredCase, Suite};

use crate::output;

/// The suite that the current folder is in.
pub(crate) fn current() -> anyhow::Result<Suite> {
    Suite::find(Path::new("."))?.with_context(|| format!("there is no {} here or above. Next: imvar init", Suite::FILE))
}

/// The case that a name stands for, if that is just one.
pub(crate) fn one_case(suite: &Suite, name: &str) -> anyhow::Result<StoredCase> {
    let filter = Filter { cases: vec![name.to_owned()], wildcards: true, ..Filter::default() };
    match &filter.select(suite.cases()?.stored)?[..] {
        [case] => Ok(case.clone()),
        many => bail!("`{name}` names {}. Give one as MODEL/NAME.", counted(many.len(), "case")),
    }
}

/// Reads a file of inputs; `-` is standard input.
pub(crate) fn read_rows(file: &Path, suite: Option<&Suite>) -> anyhow::Result<Vec<Row>> {
    Ok(read(file, |source, name| Row::read_all(source, name, suite))?.rows)
}

/// Likewise, and goes on past a row that cannot be read.
pub(crate) fn read_each_row(file: &Path, suite: Option<&Suite>) -> anyhow::Result<Rows> {
    read(file, |source, name| Row::read_each(source, name, suite))
}

fn read(file: &Path, parse: impl FnOnce(Box<dyn Read>, &Path) -> imvar_suite::Result<Rows>) -> anyhow::Result<Rows> {
    let (name, source): (_, Box<dyn Read>) = if file == Path::new("-") {
        (Path::new("standard input"), Box::new(io::stdin()))
    } else {
        (file, Box::new(File::open(file).with_context(|| format!("{}: cannot be read", file.display()))?))
    };
    let rows = parse(source, name)?;
    rows.notes.iter().for_each(|note| output::note(format!("{}: {note}", name.display())));
    Ok(rows)
}

#[derive(Debug, Args)]
pub(crate) struct FilterArgs {
    /// Cases: shirt/anna, or anna for every model; * and ? are wildcards
    #[arg(value_name = "CASE")]
    cases: Vec<String>,

    /// Only the cases of this model, by its path or its stem
    #[arg(long = "model", value_name = "MODEL")]
    models: Vec<String>,
}

impl FilterArgs {
    /// The name, if all that was given is one without a wildcard.
    pub(crate) fn plain_name(&self) -> Option<&str> {
        match &self.cases[..] {
            [name] if self.models.is_empty() && !name.contains(['*', '?']) => Some(name),
            _ => None,
        }
    }

    pub(crate) fn filter(&self) -> Filter {
        Filter { cases: self.cases.clone(), models: self.models.clone(), wildcards: true }
    }
}

#[derive(Debug, Args)]
pub(crate) struct SignatureArgs {
    /// Who decides [default: your login name]
    #[arg(long, value_name = "WHO")]
    by: Option<String>,

    /// The reason, for the case's history
    #[arg(long, value_name = "TEXT")]
    why: Option<String>,
}

impl SignatureArgs {
    pub(crate) fn signature(&self) -> anyhow::Result<Signature> {
        Ok(Signature { by: who(self.by.as_deref())?, why: self.why.clone() })
    }

    pub(crate) fn is_given(&self) -> bool {
        self.by.is_some() || self.why.is_some()
    }
}

/// The name that goes with a decision.
pub(crate) fn who(by: Option<&str>) -> anyhow::Result<String> {
    by.map_or_else(whoami::fallible::username, |by| Ok(by.to_owned())).context("say who you are, with --by")
}

/// What to type before a command for the suite in a folder.
pub(crate) fn entering(folder: &Path) -> anyhow::Result<String> {
    let folder = plain(&folder.to_string_lossy());
    Ok(if folder == "." { String::new() } else { format!("cd {} && ", shlex::try_quote(&folder)?) })
}

/// What to do next, if these cases call for anything.
pub(crate) fn next_step(cases: &[StoredCase]) -> Option<&'static str> {
    // Neither the review page nor a decision on many cases reaches back to an earlier run.
    let is_out_of_reach = |case: &StoredCase| !case.in_last_run() && matches!(case.state(), State::Review | State::New);
    let within_reach = || cases.iter().filter(|case| !is_out_of_reach(case));
    match within_reach().map(StoredCase::state).min() {
        Some(State::Error) => Some("mend what failed, then imvar run"),
        Some(State::Review) => Some("imvar review"),
        Some(State::New) if within_reach().any(imvar::is_new_with_defect) => Some("imvar review"),
        Some(State::New) => Some("imvar review, or imvar accept --all"),
        Some(State::Rejected) => Some("mend the models of the rejected cases, then imvar run"),
        _ => cases.iter().any(is_out_of_reach).then_some("imvar run"),
    }
}
