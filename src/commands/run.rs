use std::collections::BTreeMap;
use std::num::NonZeroUsize;
use std::sync::atomic::{AtomicBool, Ordering};
use std::thread;

use anyhow::{Context, anyhow, ensure};
use clap::Args;
use imvar_engine::{Case, Catalog, Listing, Profile, Verdict};
use imvar_report::text::counted;
use imvar_report::{Report, json, text};
use imvar_suite::{Error, Finished, RunOptions, StoredCase, Suite};

use crate::built_in;
use crate::output::{self, Exit, Format};
use crate::progress::RunProgress;
use crate::suites::{self, FilterArgs};

/// Set by Ctrl-C, and by a request to terminate.
static STOP: AtomicBool = AtomicBool::new(false);

/// Generate the suite's cases and compare them with their baselines
#[derive(Debug, Args)]
#[command(after_help = "Example:\n  imvar run --model shirt --jobs 8")]
pub(super) struct Run {
    #[command(flatten)]
    filter: FilterArgs,

    /// How many cases to run at once [default: one for each core]
    #[arg(long, short, value_name = "N")]
    jobs: Option<NonZeroUsize>,

    /// Go on with the last run: do only the cases that it did not finish
    #[arg(long, conflicts_with_all = ["cases", "models", "twice"])]
    resume: bool,

    /// Generate each flagged case again, to expose a generator that is not deterministic
    #[arg(long)]
    twice: bool,

    /// List the cases that pass, too
    #[arg(long)]
    all: bool,

    /// How to print the results
    #[arg(long, value_enum, default_value_t)]
    format: Format,
}

impl Run {
    pub(super) fn run(&self, catalog: &Catalog) -> anyhow::Result<Exit> {
        let suite = suites::current()?;
        let profile = suite.profile(catalog)?;
        let Finished { cases, unfinished, left_out, .. } = self.execute(&suite, &profile)?;
        ensure!(unfinished == 0, "stopped with {} to go. Next: imvar run --resume", counted(unfinished, "case"));

        let report = Report::new(cases, profile.bands());
        tell_errors(report.cases());
        let left_out = (left_out > 0).then(|| format!("This run left out {}.", counted(left_out, "other case")));
        let next = if report.verdict() == Verdict::Pass { None } else { next_step(&suite)? };
        let closing = left_out.as_deref().into_iter().chain(next);
        match self.format {
            Format::Text => output::print(|out| {
                text::report(out, &report, if self.all { Listing::All } else { Listing::Differing })?;
                closing.into_iter().try_for_each(|line| writeln!(out, "{line}"))
            })?,
            Format::Json => {
                output::print(|out| json::report(out, &report))?;
                closing.for_each(output::note);
            }
        }
        Ok(report.verdict().into())
    }

    fn execute(&self, suite: &Suite, profile: &Profile) -> anyhow::Result<Finished> {
        let run = if self.resume {
            imvar_suite::Run::resume(suite)?
        } else {
            imvar_suite::Run::new(suite, &self.filter.filter(), self.twice)?
        };
        ctrlc::set_handler(|| STOP.store(true, Ordering::Relaxed)).context("Ctrl-C cannot be handled")?;
        let progress = RunProgress::start();
        let finished = run.execute(&RunOptions {
            profile,
            built_in: built_in::GENERATOR,
            jobs: self.jobs.or_else(|| thread::available_parallelism().ok()).unwrap_or(NonZeroUsize::MIN),
            stop: &STOP,
            on_progress: &|now| progress.show(now),
        });
        finished.map_err(|error| match error {
            Error::Io { .. } => anyhow!("{error}\nThe cases that ended are stored. Next: imvar run --resume"),
            other => other.into(),
        })
    }
}

fn next_step(suite: &Suite) -> anyhow::Result<Option<&'static str>> {
    let mut cases = suite.cases()?.stored;
    cases.retain(StoredCase::in_last_run);
    Ok(suites::next_step(&cases))
}

/// One slip in a model fails all of its cases in the same words, which are worth reading once.
fn tell_errors(cases: &[Case]) {
    let mut by_error = BTreeMap::<_, Vec<_>>::new();
    for case in cases {
        if let Some(error) = &case.error {
            by_error.entry(error).or_default().push(&case.name);
        }
    }
    for (error, names) in by_error {
        let others =
            if names.len() > 1 { format!(" and {}", counted(names.len() - 1, "other case")) } else { String::new() };
        output::error(format_args!("{}{others}: {error}", names[0]));
    }
}
