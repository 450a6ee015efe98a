use std::num::NonZeroUsize;

use clap::Args;
use imvar_engine::Catalog;
use imvar_suite::Run;

use crate::output::Exit;
use crate::runs::TerminalRunner;
use crate::suites;

/// Run the cases of one task of `run --slurm`
#[derive(Debug, Args)]
#[command(hide = true)]
pub(super) struct Batch {
    task: usize,
}

impl Batch {
    pub(super) fn run(&self, catalog: &Catalog) -> anyhow::Result<Exit> {
        let suite = suites::current()?.judged_as_last_run()?;
        let profile = suite.profile(catalog)?;
        TerminalRunner::new(&suite, &profile, Some(NonZeroUsize::MIN)).execute(Run::batch(&suite, self.task)?)?;
        Ok(Exit::Passed)
    }
}
