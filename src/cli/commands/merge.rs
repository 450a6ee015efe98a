use std::path::PathBuf;

use clap::Args;
use imvar_engine::Catalog;
use imvar_suite::Run;

use crate::output::Exit;
use crate::profiles::ProfileArgs;
use crate::results::ResultArgs;
use crate::runs::TerminalRunner;
use crate::suites;

/// Gather the shards of a run, as if it had run here
#[derive(Debug, Args)]
#[command(after_help = "Example:\n  imvar merge shard-1 shard-2 shard-3 --html report")]
pub(super) struct Merge {
    /// The folders that `run --shard` wrote, or one that holds them
    #[arg(required = true, value_name = "DIR")]
    folders: Vec<PathBuf>,

    #[command(flatten)]
    profile: ProfileArgs,

    #[command(flatten)]
    results: ResultArgs,
}

impl Merge {
    pub(super) fn run(&self, catalog: &Catalog) -> anyhow::Result<Exit> {
        let suite = self.profile.over(suites::current()?);
        let profile = suite.profile(catalog)?;
        self.results.check()?;
        let runner = TerminalRunner::new(&suite, &profile, None);
        let finished = runner.execute(Run::merge(&suite, &profile, &self.folders)?)?;
        runner.present(finished, &self.results, |ran| suites::next_step(ran).map(str::to_owned))
    }
}
