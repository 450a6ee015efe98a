use std::fs;
use std::path::PathBuf;

use anyhow::{Context, ensure};
use clap::Args;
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

/// Marks a folder as one of exports, and keeps the people in it out of git.
const IGNORE: &str = "# Written by imvar export\n*\n";

impl Export {
    /// Only what an earlier export wrote is written over.
    fn claim_folder(&self, extension: &str) -> anyhow::Result<()> {
        let (folder, mark) = (&self.to, self.to.join(".gitignore"));
        let unwritable = || format!("{}: cannot be written", folder.display());
        fs::create_dir_all(folder).with_context(unwritable)?;
        if folder.read_dir().with_context(unwritable)?.next().is_none() {
            return fs::write(mark, IGNORE).with_context(unwritable);
        }
        let is_own = fs::read_to_string(mark).is_ok_and(|text| text == IGNORE);
        for file in ["baseline", "candidate"].map(|side| folder.join(format!("{side}.{extension}"))) {
            ensure!(
                is_own || !file.exists(),
                "{} is there already. Remove it, or export to a new folder.",
                file.display()
            );
        }
        Ok(())
    }

    pub(super) fn run(&self) -> anyhow::Result<Exit> {
        let suite = suites::current()?;
        let case = suites::one_case(&suite, &self.case)?;
        let baseline = case.baseline().map(|decision| &decision.image);
        let candidate = case.outcome().and_then(|outcome| outcome.candidate.as_ref());
        let either =
            baseline.or(candidate).with_context(|| format!("{}: it has no image yet. Next: imvar run", case.name()))?;

        self.claim_folder(either.extension())?;
        for (side, image) in [("baseline", baseline), ("candidate", candidate)] {
            let Some(image) = image else {
                // One that an earlier export left would be taken for this case's.
                let stale = self.to.join(format!("{side}.{}", either.extension()));
                if stale.exists() {
                    fs::remove_file(&stale).with_context(|| format!("{}: cannot be removed", stale.display()))?;
                }
                output::note(format!("{} has no {side} to write", case.name()));
                continue;
            };
            let path = self.to.join(format!("{side}.{}", image.extension()));
            fs::copy(suite.image(image)?.path(), &path)
                .with_context(|| format!("{}: cannot be written", path.display()))?;
            output::print(|out| writeln!(out, "{}", plain(&path.to_string_lossy())))?;
        }
        Ok(Exit::Passed)
    }
}
