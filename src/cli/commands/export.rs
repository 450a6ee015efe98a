use std::path::PathBuf;

use clap::Args;
use imvar::Exported;
use imvar_report::text::plain;

use crate::output::{self, Exit};
use crate::suites;

/// Write a case's baseline and candidate as files, to open in any viewer
#[derive(Debug, Args)]
#[command(after_help = "Example:\n  imvar export shirt/anna --to anna")]
pub(super) struct Export {
    /// The case
    case: String,

    /// The folder to write them in, as baseline.EXT and candidate.EXT
    #[arg(long, value_name = "DIR", default_value = "exported")]
    to: PathBuf,
}

impl Export {
    pub(super) fn run(&self) -> anyhow::Result<Exit> {
        let suite = suites::current()?;
        let case = suites::one_case(&suite, &self.case)?;
        let Exported { baseline, candidate, .. } = imvar::export(&suite, &case, &self.to)?;
        for (side, path) in [("baseline", baseline), ("candidate", candidate)] {
            match path {
                Some(path) => output::print(|out| writeln!(out, "{}", plain(&path.to_string_lossy())))?,
                None => output::note(format!("{} has no {side} to write", case.name())),
            }
        }
        Ok(Exit::Passed)
    }
}
