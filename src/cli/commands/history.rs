use std::io::{self, Write};

use clap::Args;
use imvar_engine::{Case, Catalog, Verdict};
use imvar_report::text::{self, plain};
use imvar_suite::{Action, Decision, HistoryEntry};
use schemars::JsonSchema;
use serde::Serialize;

use crate::output::{Exit, Format};
use crate::suites;

/// List who decided what on a case, when and why, and what each accept changed
#[derive(Debug, Args)]
#[command(after_help = "Example:\n  imvar history shirt/anna")]
pub(super) struct History {
    /// The case
    case: String,

    /// How to print the results
    #[arg(long, value_enum, default_value_t)]
    format: Format,
}

#[derive(Serialize, JsonSchema)]
#[schemars(rename = "History")]
pub(super) struct Output<'a> {
    case: &'a str,
    /// Oldest first.
    history: &'a [HistoryEntry],
}

impl History {
    pub(super) fn run(&self, catalog: &Catalog) -> anyhow::Result<Exit> {
        let suite = suites::current()?;
        let case = suites::one_case(&suite, &self.case)?;
        let history = suite.history(&case, &suite.profile(catalog)?);
        self.format.print(&Output { case: case.name(), history: &history }, |out| match &history[..] {
            [] => writeln!(out, "Nobody has decided on {} yet.", plain(case.name())),
            entries => entries.iter().try_for_each(|entry| as_text(out, entry)),
        })?;
        Ok(Exit::Passed)
    }
}

fn as_text(out: &mut dyn Write, entry: &HistoryEntry) -> io::Result<()> {
    let Decision { action, by, at, why, .. } = &entry.decision;
    let what = match action {
        Action::Accept => "accepted",
        Action::Reject => "rejected",
        Action::Undo => "undone",
    };
    let why = why.as_ref().map(|why| format!(": {why}")).unwrap_or_default();
    let now = if entry.is_baseline { "  (the baseline now)" } else { "" };
    writeln!(out, "{}  {}  {}{now}", entry.number, at.strftime("%F %R UTC"), plain(&format!("{what} by {by}{why}")))?;
    match &entry.change {
        Some(Case { error: Some(error), .. }) => writeln!(out, "  what it changed is not known: {}", plain(error)),
        Some(Case { verdict: Verdict::Pass, findings, .. }) if findings.is_empty() => {
            writeln!(out, "  nothing past the profile's limits")
        }
        Some(change) => text::findings(out, &change.findings),
        None if *action == Action::Accept => writeln!(out, "  the first baseline"),
        None => Ok(()),
    }
}
