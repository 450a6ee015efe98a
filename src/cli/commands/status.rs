use std::collections::{BTreeMap, HashMap};
use std::io::{self, Write};

use clap::Args;
use imvar_report::text::{counted, plain, sentence};
use imvar_suite::{Decision, Inputs, State, StoredCase};
use indicatif::HumanCount;
use schemars::JsonSchema;
use serde::Serialize;

use crate::output::{self, Exit, Format};
use crate::suites::{self, FilterArgs};

/// List the suite's cases, and where each stands after the last run
#[derive(Debug, Args)]
#[command(after_help = "Examples:\n  imvar status\n  imvar status shirt/anna --format json")]
pub(super) struct Status {
    #[command(flatten)]
    filter: FilterArgs,

    /// List the cases that need nobody, too
    #[arg(long)]
    all: bool,

    /// How to print the results; JSON has every case's inputs and history
    #[arg(long, value_enum, default_value_t)]
    format: Format,
}

#[derive(Serialize, JsonSchema)]
#[schemars(rename = "Status")]
pub(super) struct Output<'a> {
    cases: Vec<Listed<'a>>,
}

#[derive(Serialize, JsonSchema)]
#[schemars(rename = "StoredCase")]
struct Listed<'a> {
    name: &'a str,
    model: &'a str,
    inputs: &'a Inputs,
    state: State,
    in_last_run: bool,
    /// What has changed since its waiting candidate was drawn.
    #[serde(skip_serializing_if = "Option::is_none")]
    stale: Option<&'a str>,
    /// The decision that gave it its present baseline.
    baseline: Option<&'a Decision>,
    /// Oldest first.
    history: &'a [Decision],
    error: Option<&'a str>,
    /// The end of what the generator printed.
    log: Option<&'a str>,
}

/// See [`imvar::stale_candidates`].
type Stale = HashMap<String, String>;

impl<'a> Listed<'a> {
    fn new(case: &'a StoredCase, stale: &'a Stale) -> Self {
        Self {
            name: case.name(),
            model: case.model(),
            inputs: case.inputs(),
            state: case.state(),
            in_last_run: case.in_last_run(),
            stale: stale.get(case.name()).map(String::as_str),
            baseline: case.baseline(),
            history: case.history(),
            error: case.outcome().and_then(|outcome| outcome.case.error.as_deref()),
            log: case.outcome().map(|outcome| outcome.log.as_str()),
        }
    }
}

impl Status {
    pub(super) fn run(&self) -> anyhow::Result<Exit> {
        let suite = suites::current()?.judged_as_last_run()?;
        let (all, filter) = (suite.cases()?, self.filter.filter());
        if suite.is_judged_otherwise() {
            output::note("the last run was judged with --profile or --set, and not by the suite's own profile");
        }
        let failed: Vec<_> = all.unreadable.into_iter().chain(suite.failure()?).collect();
        failed.iter().filter_map(|case| case.error.as_ref()).for_each(output::error);
        let cases = filter.select(all.stored)?;
        let stale = imvar::stale_candidates(&suite, &cases);
        let document = Output { cases: cases.iter().map(|case| Listed::new(case, &stale)).collect() };
        self.format.print(&document, |out| as_text(out, &cases, &stale, self.all || !filter.cases.is_empty()))?;
        let worst = cases.iter().map(|case| exit(case.state())).max().unwrap_or(Exit::Passed);
        Ok(if failed.is_empty() { worst } else { Exit::CouldNot })
    }
}

/// A case that has not run has not passed.
fn exit(state: State) -> Exit {
    match state {
        State::Error => Exit::CouldNot,
        State::Review | State::New | State::Rejected | State::NotRun => Exit::NeedsPerson,
        State::Accepted | State::Pass => Exit::Passed,
    }
}

fn word(state: State) -> &'static str {
    match state {
        State::Error => "error",
        State::Review => "review",
        State::New => "new",
        State::Rejected => "rejected",
        State::Accepted => "accepted",
        State::Pass => "pass",
        State::NotRun => "not run",
    }
}

fn as_text(out: &mut dyn Write, cases: &[StoredCase], stale: &Stale, lists_all: bool) -> io::Result<()> {
    if cases.is_empty() {
        return writeln!(out, "There are no cases. Next: imvar add MODEL --inputs FILE");
    }
    let mut by_state = BTreeMap::<_, Vec<_>>::new();
    for case in cases {
        by_state.entry(case.state()).or_default().push(case);
    }
    for (&state, cases) in by_state.iter().filter(|(state, _)| lists_all || **state <= State::Rejected) {
        for case in cases {
            let why = stale.get(case.name());
            let earlier = match state {
                _ if why.is_some() => " (stale)",
                _ if state == State::NotRun || case.in_last_run() => "",
                State::Pass => " (not affected)",
                _ => " (from an earlier run)",
            };
            let line = format!(
                "{:<8}  {}{earlier}  {}",
                word(state),
                case.name(),
                why.cloned().unwrap_or_else(|| remark(case))
            );
            writeln!(out, "{}", plain(line.trim_end()))?;
        }
    }
    let counts = by_state.iter().map(|(&state, cases)| format!("{} {}", HumanCount(cases.len() as u64), word(state)));
    writeln!(out, "{}: {}.", counted(cases.len(), "case"), counts.collect::<Vec<_>>().join(", "))?;
    let next = (!stale.is_empty())
        .then_some("imvar run")
        .or_else(|| suites::next_step(cases))
        .or(by_state.contains_key(&State::NotRun).then_some("imvar run"));
    next.map_or(Ok(()), |next| writeln!(out, "Next: {next}"))
}

/// The one thing most worth knowing of a case.
fn remark(case: &StoredCase) -> String {
    let judged = case.outcome().map(|outcome| &outcome.case);
    let remark = match case.state() {
        State::Error => judged.and_then(|judged| Some(judged.error.as_ref()?.lines().next()?.to_owned())),
        State::Review | State::New => judged.and_then(|judged| judged.findings.first()).map(sentence),
        _ => case.decision().or(case.baseline()).map(|decision| {
            let what = if case.decision().is_some() { "by" } else { "baseline by" };
            let why = decision.why.as_ref().map(|why| format!(": {why}")).unwrap_or_default();
            format!("{what} {}, {}{why}", decision.by, decision.at.strftime("%F"))
        }),
    };
    remark.unwrap_or_default()
}
