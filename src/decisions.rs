//! What `accept`, `reject` and `undo` have in common.

use anyhow::{bail, ensure};
use clap::Args;
use imvar_report::json;
use imvar_report::text::counted;
use imvar_suite::{Action, State, StoredCase};
use schemars::JsonSchema;
use serde::Serialize;

use crate::last_run::LastRun;
use crate::output::{self, Exit, Format};
use crate::suites::{self, FilterArgs, SignatureArgs};

#[derive(Debug, Args)]
#[command(group = clap::ArgGroup::new("which").args(["cases", "models", "groups", "all"]).multiple(true).required(true))]
pub(crate) struct DecisionArgs {
    #[command(flatten)]
    filter: FilterArgs,

    /// The cases of a group of the last run, by the id that the run printed
    #[arg(long = "group", value_name = "ID", conflicts_with_all = ["cases", "all"])]
    groups: Vec<String>,

    /// Every case of the last run that this applies to
    #[arg(long, conflicts_with = "cases")]
    all: bool,

    #[command(flatten)]
    signature: SignatureArgs,

    /// How to print the results
    #[arg(long, value_enum, default_value_t)]
    format: Format,
}

#[derive(Serialize, JsonSchema)]
pub(crate) struct Decided<'a> {
    action: Action,
    /// The names of the cases that it changed.
    cases: &'a [String],
}

impl DecisionArgs {
    pub(crate) fn decide(&self, action: Action) -> anyhow::Result<Exit> {
        let (suite, filter) = (suites::current()?, self.filter.filter());
        let (cases, unreadable) = if self.groups.is_empty() {
            let all = suite.cases()?;
            (all.stored, all.unreadable.len())
        } else {
            (LastRun::read(&suite, None)?.cases_in(&self.groups)?, 0)
        };
        let cases = filter.select(cases)?;
        ensure!(cases.iter().any(|case| case.outcome().is_some()), "there are no results yet. Next: imvar run");

        let (mut due, mut held_back, mut errors) = (Vec::new(), Vec::new(), if self.all { unreadable } else { 0 });
        for case in &cases {
            let is_named = filter.cases.iter().any(|name| name == case.name());
            match case.state() {
                State::Error if is_named => bail!("{}: it ended in an error, which cannot be decided on.", case.name()),
                State::Error => errors += usize::from(action == Action::Accept && case.in_last_run()),
                _ if is_named && case.outcome().is_none() => {
                    bail!("{}: it has no result. Next: imvar run", case.name())
                }
                _ if is_named || is_due(action, case) => due.push(case),
                State::Rejected if action == Action::Accept => held_back.push(case),
                State::New | State::Review if action != Action::Undo => held_back.push(case),
                _ => {}
            }
        }
        let shown: Vec<_> = due.iter().filter_map(|case| case.shown()).collect();
        let decided = suite.decide(action, &shown, &self.signature.signature()?)?;

        let done = match action {
            Action::Accept => "Accepted",
            Action::Reject => "Rejected",
            Action::Undo => "Undid the decision on",
        };
        output::print(|out| match self.format {
            Format::Text => writeln!(out, "{done} {}.", counted(decided.len(), "case")),
            Format::Json => json::document(out, &Decided { action, cases: &decided }),
        })?;
        due.retain(|case| action == Action::Accept && suites::is_new_with_defect(case));
        note_on(&due, "with a defect became a baseline. `imvar undo` takes that back.");
        note_on(&held_back, "stayed out, being rejected or from an earlier run. A full name takes one in.");
        if errors > 0 {
            output::error(format!("passed over {} with an error. Next: imvar status", counted(errors, "case")));
            return Ok(Exit::CouldNot);
        }
        Ok(Exit::Passed)
    }
}

fn note_on(cases: &[&StoredCase], predicate: &str) {
    if let [first, ..] = cases {
        output::note(format!("{} (first: {}) {predicate}", counted(cases.len(), "case"), first.name()));
    }
}

/// Whether a decision on many cases takes this one in. It never overturns another, nor reaches back to an earlier run.
fn is_due(action: Action, case: &StoredCase) -> bool {
    case.in_last_run()
        && match action {
            Action::Accept | Action::Reject => matches!(case.state(), State::New | State::Review),
            Action::Undo => case.decision().is_some(),
        }
}
