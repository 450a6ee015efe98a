use clap::Args;
use imvar_engine::Catalog;

use crate::output::{self, Exit};
use crate::profiles::ProfileArgs;
use crate::results::ResultArgs;
use crate::{runs, suites};

/// Show what this branch has accepted: the baselines where it left a git revision, against those here
#[derive(Debug, Args)]
#[command(after_help = "Examples:\n  imvar diff main --html report\n  imvar diff v2.0 --format markdown")]
pub(super) struct Diff {
    /// A branch, a tag or a commit
    #[arg(value_name = "REF")]
    revision: String,

    #[command(flatten)]
    profile: ProfileArgs,

    #[command(flatten)]
    results: ResultArgs,
}

impl Diff {
    pub(super) fn run(&self, catalog: &Catalog) -> anyhow::Result<Exit> {
        let suite = self.profile.over(suites::current()?);
        let profile = suite.profile(catalog)?;
        self.results.check()?;
        let diff = imvar::diff(&suite, &profile, &self.revision, self.results.listing(), &output::counting())?;
        output::note(format!("comparing with the baselines of commit {:.12}", diff.commit()));
        let errors = diff.report.cases().iter().filter_map(|case| Some((&case.name, case.error.as_ref()?)));
        runs::once_each(errors).for_each(output::error);
        self.results.present(&diff.report, |case| diff.versions(&suite, &profile, case), None)
    }
}
