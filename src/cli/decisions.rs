//! What `accept`, `reject` and `undo` have in common.

use clap::Args;
use imvar::DecisionResults;
use imvar_engine::Catalog;
use imvar_report::text::counted;
use imvar_suite::Action;
use schemars::JsonSchema;
use serde::Serialize;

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
    pub(crate) action: Action,
    /// The names of the cases that it changed.
    pub(crate) cases: &'a [String],
}

impl DecisionArgs {
    pub(crate) fn decide(&self, catalog: &Catalog, action: Action) -> anyhow::Result<Exit> {
        let (suite, signature) = (suites::current()?, self.signature.signature()?);
        crate::runs::stop_on_request()?;
        let DecisionResults {
            decided, with_defect, held_back, from_earlier_runs, outdated, errors, unreadable, ..
        } = imvar::decide_with(catalog, &suite, action, &self.filter.filter(), &self.groups, &signature)?;
        let errors = errors + if self.all { unreadable } else { 0 };

        let done = match action {
            Action::Accept => "Accepted",
            Action::Reject => "Rejected",
            Action::Undo => "Undid the decision on",
        };
        let text = format!("{done} {}.", counted(decided.len(), "case"));
        self.format.print(&Decided { action, cases: &decided }, |out| writeln!(out, "{text}"))?;
        note_on(&with_defect, "with a defect became a baseline. `imvar undo` takes that back.");
        note_on(&held_back, "stayed out, being rejected or from an earlier run. A full name takes one in.");
        if !outdated.cases.is_empty() {
            let cases = counted(outdated.cases.len(), "stale candidate");
            output::error(format!("passed over {cases}: {}. Next: imvar run", outdated.why));
            return Ok(Exit::CouldNot);
        }
        if errors > 0 {
            output::error(format!("passed over {} with an error. Next: imvar status", counted(errors, "case")));
            return Ok(Exit::CouldNot);
        }
        if decided.is_empty() && from_earlier_runs > 0 {
            output::note("the last run left out the cases that await a decision. Next: imvar run");
            return Ok(Exit::NeedsPerson);
        }
        Ok(Exit::Passed)
    }
}

fn note_on(cases: &[String], predicate: &str) {
    if let [first, ..] = cases {
        output::note(format!("{} (first: {first}) {predicate}", counted(cases.len(), "case")));
    }
}
