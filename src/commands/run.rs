use std::num::NonZeroUsize;

use clap::Args;
use imvar_engine::Catalog;

use crate::output::Exit;
use crate::results::ResultArgs;
use crate::runs;
use crate::suites::{self, FilterArgs};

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
            imvar_suite::Run::new(&suite, &self.filter.filter(), self.twice)?
        };
        runs::present(&suite, &profile, runs::execute(run, &profile, self.jobs)?, &self.results, "")
    }
}
