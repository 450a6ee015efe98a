use std::path::{Path, PathBuf};

use anyhow::Context;
use clap::{ArgGroup, Args};
use imvar::Exported;
use imvar_report::text::{counted, plain};
use imvar_suite::{StoredCase, Suite};

use crate::output::{self, Exit};
use crate::suites::{self, FilterArgs};

/// Write cases' baselines and candidates as files, to open in any viewer
#[derive(Debug, Args)]
#[command(after_help = "Examples:\n  imvar export shirt/anna --to anna\n  imvar export shirt/anna --baseline 2\n  \
    imvar export --model shirt")]
#[command(group = ArgGroup::new("which").args(["cases", "models", "all"]).multiple(true).required(true))]
pub(super) struct Export {
    #[command(flatten)]
    filter: FilterArgs,

    /// Every case
    #[arg(long, conflicts_with = "cases")]
    all: bool,

    /// Write one case's earlier baseline, by the number that `imvar history` gives it
    #[arg(long, value_name = "NUMBER", conflicts_with_all = ["models", "all"])]
    baseline: Option<usize>,

    /// The folder: one case goes there as baseline.EXT and candidate.EXT, and many into baseline/ and candidate/
    #[arg(long, value_name = "DIR", default_value = "exported")]
    to: PathBuf,
}

impl Export {
    pub(super) fn run(&self) -> anyhow::Result<Exit> {
        let suite = suites::current()?;
        if let Some(number) = self.baseline {
            let name = self.filter.plain_name().context("--baseline is of one case. Give it as MODEL/NAME.")?;
            list(&imvar::export_earlier(&suite, &suites::one_case(&suite, name)?, number, &self.to)?)?;
            return Ok(Exit::Passed);
        }
        let all = suite.cases()?;
        match &self.filter.filter().select(all.stored)?[..] {
            [case] if self.filter.plain_name().is_some() => self.one(&suite, case)?,
            cases => self.many(&suite, cases)?,
        }
        let unreadable = all.unreadable.iter().filter(|_| self.all).filter_map(|case| case.error.as_ref());
        Ok(if unreadable.map(output::error).count() == 0 { Exit::Passed } else { Exit::CouldNot })
    }

    fn one(&self, suite: &Suite, case: &StoredCase) -> anyhow::Result<()> {
        let Exported { baseline, candidate, .. } = imvar::export(suite, case, &self.to)?;
        for (side, path) in [("baseline", baseline), ("candidate", candidate)] {
            match path {
                Some(path) => list(&path)?,
                None => output::note(format!("{} has no {side} to write", case.name())),
            }
        }
        Ok(())
    }

    fn many(&self, suite: &Suite, cases: &[StoredCase]) -> anyhow::Result<()> {
        let exported = imvar::export_all(suite, cases, &self.to)?;
        exported.iter().flat_map(|it| it.baseline.iter().chain(&it.candidate)).try_for_each(|path| list(path))?;
        if exported.len() < cases.len() {
            output::note(format!("there is no image yet of {}", counted(cases.len() - exported.len(), "case")));
        }
        Ok(())
    }
}

fn list(path: &Path) -> anyhow::Result<()> {
    output::print(|out| writeln!(out, "{}", plain(&path.to_string_lossy())))
}
