use std::num::NonZeroUsize;

use clap::Args;
use imvar_engine::Catalog;

use crate::output::Exit;
use crate::results::ResultArgs;
use crate::runs::Runner;
use crate::selection::SelectionArgs;
use crate::suites::{self, FilterArgs};

/// Generate the suite's cases and compare them with their baselines
#[derive(Debug, Args)]
#[command(after_help = "Examples:\n  imvar run --model shirt --jobs 8\n  imvar run --affected")]
pub(super) struct Run {
    #[command(flatten)]
    filter: FilterArgs,

    #[command(flatten)]
    selection: SelectionArgs,

    /// How many cases to run at once [default: one for each core]
    #[arg(long, short, value_name = "N")]
    jobs: Option<NonZeroUsize>,

    /// Go on with the last run: do only the cases that it did not finish
    #[arg(long, conflicts_with_all = ["cases", "models", "twice", "priority"])]
    resume: bool,

    /// Generate each flagged case again, to expose a generator that is not deterministic
    #[arg(long)]
    twice: bool,

    /// Fire the instruments up to this priority, and refresh the stored traces of the cases that pass
    #[arg(long, value_name = "N", default_value_t)]
    priority: u32,

    #[command(flatten)]
    results: ResultArgs,
}

impl Run {
    pub(super) fn run(&self, catalog: &Catalog) -> anyhow::Result<Exit> {
        let suite = suites::current()?;
        let profile = suite.profile(catalog)?;
        self.results.check()?;
        let run = if self.resume {
            imvar_suite::Run::resume(&suite)?
        } else {
            imvar_suite::Run::new(&suite, &self.filter.filter(), self.twice)?.at_priority(self.priority)
        };
        let (run, sampled) = self.selection.narrow(run, &suite, &profile);
        let runner = Runner::new(&suite, &profile, self.jobs);
        runner.present(runner.execute(run)?, &self.results, |ran| {
            sampled.offer(ran).or_else(|| suites::next_step(ran).map(str::to_owned))
        })
    }
}
