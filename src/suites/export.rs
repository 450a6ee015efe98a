//! Writes a case's images as files.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, ensure};
use imvar_suite::{ImageId, StoredCase, Suite};

/// Marks a folder as one of exports, and keeps the people in it out of git.
const IGNORE: &str = "# Written by imvar export\n*\n";

/// The files that [`export`] wrote.
#[derive(Debug)]
#[non_exhaustive]
pub struct Exported {
    /// `None` if the case has no baseline.
    pub baseline: Option<PathBuf>,
    /// `None` if it has no candidate.
    pub candidate: Option<PathBuf>,
}

/// Writes a case's images into a folder, as `baseline.EXT` and `candidate.EXT`.
pub fn export(suite: &Suite, case: &StoredCase, folder: &Path) -> anyhow::Result<Exported> {
    let baseline = case.baseline().map(|decision| &decision.image);
    let candidate = case.outcome().and_then(|outcome| outcome.candidate.as_ref());
    let either =
        baseline.or(candidate).with_context(|| format!("{}: it has no image yet. Next: imvar run", case.name()))?;

    claim_folder(folder, either.extension())?;
    let write = |side: &str, image: Option<&ImageId>| -> anyhow::Result<_> {
        let path = folder.join(format!("{side}.{}", image.unwrap_or(either).extension()));
        if let Some(image) = image {
            fs::copy(suite.image(image)?.path(), &path)
                .with_context(|| format!("{}: cannot be written", path.display()))?;
        } else if path.exists() {
            // One that an earlier export left would be taken for this case's.
            fs::remove_file(&path).with_context(|| format!("{}: cannot be removed", path.display()))?;
        }
        Ok(image.map(|_| path))
    };
    Ok(Exported { baseline: write("baseline", baseline)?, candidate: write("candidate", candidate)? })
}

/// Only what an earlier export wrote is written over.
fn claim_folder(folder: &Path, extension: &str) -> anyhow::Result<()> {
    let mark = folder.join(".gitignore");
    let unwritable = || format!("{}: cannot be written", folder.display());
    fs::create_dir_all(folder).with_context(unwritable)?;
    if folder.read_dir().with_context(unwritable)?.next().is_none() {
        return fs::write(mark, IGNORE).with_context(unwritable);
    }
    let is_own = fs::read_to_string(mark).is_ok_and(|text| text == IGNORE);
    for file in ["baseline", "candidate"].map(|side| folder.join(format!("{side}.{extension}"))) {
        ensure!(is_own || !file.exists(), "{} is there already. Remove it, or export to a new folder.", file.display());
    }
    Ok(())
}
