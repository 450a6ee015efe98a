use std::num::NonZeroUsize;
use std::path::PathBuf;

use clap::Args;
use imvar_engine::Catalog;
use imvar_suite::Shard;

use crate::output::Exit;
use crate::profiles::ProfileArgs;
use crate::results::ResultArgs;
use crate::runs::TerminalRunner;
use crate::selection::{self, SelectionArgs};
use crate::suites::{self, FilterArgs};

/// Generate the suite's cases and compare them with their baselines
#[derive(Debug, Args)]
#[command(
    after_help = "Examples:\n  imvar run --model shirt --jobs 8\n  imvar run --affected\n  imvar run --shard 2/8 --out shard-2"
)]
pub(super) struct Run {
    #[command(flatten)]
    filter: FilterArgs,

    #[command(flatten)]
    selection: SelectionArgs,

    /// How many cases to run at once [default: one for each core]
    #[arg(long, short, value_name = "N")]
    jobs: Option<NonZeroUsize>,

    /// Go on with the last run: do the cases that it did not finish, and those that an edit has reached since
    #[arg(long, conflicts_with_all = ["cases", "models", "twice", "priority"])]
    resume: bool,

    /// Generate each flagged case again, to expose a generator that is not deterministic
    #[arg(long)]
    twice: bool,

    /// Fire the instruments up to this priority, and refresh the stored traces of the cases that pass
    #[arg(long, value_name = "N", default_value_t)]
    priority: u32,

    /// Run only part I of N, for `imvar merge` to gather
    #[arg(long, value_name = "I/N", requires = "out", conflicts_with = "slurm")]
    shard: Option<Shard>,

    /// The folder for the shard's results
    #[arg(long, value_name = "DIR", requires = "shard")]
    out: Option<PathBuf>,

    /// Run the cases on a Slurm cluster, whose nodes share this folder
    #[arg(long, conflicts_with = "jobs")]
    slurm: bool,

    #[command(flatten)]
    profile: ProfileArgs,

    #[command(flatten)]
    results: ResultArgs,
}

impl Run {
    pub(super) fn run(&self, catalog: &Catalog) -> anyhow::Result<Exit> {
        let (suite, resumes_here) = (suites::current()?, self.resume && self.shard.is_none());
        let is_as_before = resumes_here && !self.profile.are_given();
        let suite = if is_as_before { suite.judged_as_last_run()? } else { self.profile.over(suite) };
        let profile = suite.profile(catalog)?;
        self.results.check()?;
        let run = if resumes_here {
            imvar_suite::Run::resume(&suite)?
        } else {
            let new = if self.shard.is_some() { imvar_suite::Run::for_sharding } else { imvar_suite::Run::new };
            new(&suite, &self.filter.filter(), self.twice)?.at_priority(self.priority)
        };
        let (mut run, selected) = self.selection.selection().narrow(run, &suite, &profile);
        selection::note(&selected);
        let runner = TerminalRunner::new(&suite, &profile, self.jobs);
        runner.refresh(&mut run)?;
        if let Some((shard, folder)) = self.shard.zip(self.out.as_ref()) {
            let in_folder = suite.for_shard(folder)?;
            let runner = TerminalRunner::new(&in_folder, &profile, self.jobs);
            let mut run = run.shard(shard, &in_folder, &profile, self.resume)?;
            runner.refresh(&mut run)?;
            let finished = runner.execute(run)?;
            return runner
                .present(finished, &self.results, |_| Some("imvar merge, with every shard's folder".to_owned()));
        }
        let is_on_slurm = self.slurm || (self.jobs.is_none() && run.was_on_slurm());
        let finished = if is_on_slurm { runner.execute_on_slurm(run) } else { runner.execute(run) };
        runner.present(finished?, &self.results, |ran| {
            selection::offer(&selected, ran).or_else(|| suites::next_step(ran).map(str::to_owned))
        })
    }
}
