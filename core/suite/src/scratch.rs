//! Temporary folders. They are inside the suite, where `forget` can find what a killed process left in them.

use std::fs;
use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};

use tempfile::TempDir;

use crate::error::At;
use crate::lock::Lock;
use crate::{Error, Result, Suite, disk};

/// Whose a temporary folder is. A run clears up after earlier runs, and must leave the others' alone.
#[derive(Clone, Copy)]
pub(crate) enum Purpose {
    Run,
    Other,
}

/// A folder that goes when this is dropped, and that nothing clears away until then.
#[derive(Debug)]
pub(crate) struct Scratch {
    folder: PathBuf,
    uses: u64,
    _in_use: Option<Lock>,
}

impl Scratch {
    fn new(folder: TempDir, in_use: Option<Lock>) -> Self {
        Self { folder: folder.keep(), uses: 0, _in_use: in_use }
    }

    pub(crate) fn path(&self) -> &Path {
        &self.folder
    }

    /// The same folder, empty, which is quicker to have than a new one. It has a new name, so that no process that an
    /// earlier generator left running can write to it.
    pub(crate) fn renewed(mut self) -> io::Result<Self> {
        // A generator may have put a link in its place, to files that must stay.
        if self.folder.is_symlink() {
            return Err(ErrorKind::NotADirectory.into());
        }
        self.uses += 1;
        let renamed = self.folder.with_extension(self.uses.to_string());
        fs::rename(&self.folder, &renamed)?;
        self.folder = renamed;
        fs::read_dir(&self.folder)?.try_for_each(|entry| fs::remove_file(entry?.path())).map(|()| self)
    }
}

impl Drop for Scratch {
    fn drop(&mut self) {
        // The next run clears away what is left.
        let _ = fs::remove_dir_all(&self.folder);
    }
}

impl Suite {
    /// A suite that cannot be written to can still be looked at, by way of the system's temporary folder.
    pub(crate) fn scratch(&self, purpose: Purpose) -> Result<Scratch> {
        match self.scratch_inside(purpose) {
            Err(Error::Io { path, cause })
                if matches!(cause.kind(), ErrorKind::PermissionDenied | ErrorKind::ReadOnlyFilesystem) =>
            {
                Ok(Scratch::new(tempfile::Builder::new().prefix("imvar-").tempdir().at(&path)?, None))
            }
            made => made,
        }
    }

    fn scratch_inside(&self, purpose: Purpose) -> Result<Scratch> {
        // A run's folders are under the run's own lock.
        let in_use = matches!(purpose, Purpose::Other).then(|| self.lock_scratch()).transpose()?;
        let folder = self.scratch_folder(purpose);
        if !folder.is_dir() {
            fs::create_dir_all(&folder).at(&folder)?;
        }
        Ok(Scratch::new(tempfile::Builder::new().prefix("case-").tempdir_in(&folder).at(&folder)?, in_use))
    }

    pub(crate) fn clear_scratch(&self, purpose: Purpose) -> Result<()> {
        disk::remove_folder(&self.scratch_folder(purpose))
    }

    fn scratch_folder(&self, purpose: Purpose) -> PathBuf {
        self.local.join(match purpose {
            Purpose::Run => "generating",
            Purpose::Other => "scratch",
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_renewed_folder_is_empty_and_out_of_reach_of_its_old_paths() {
        let parent = TempDir::new().unwrap();
        let mut scratch = Scratch::new(TempDir::with_prefix_in("case-", &parent).unwrap(), None);
        for _ in 0..2 {
            let output = scratch.path().join("output.svg");
            fs::write(&output, "early").unwrap();
            scratch = scratch.renewed().unwrap();
            assert!(fs::write(&output, "late").is_err());
            assert!(disk::list(scratch.path()).unwrap().is_empty());
        }
        fs::create_dir(scratch.path().join("cache")).unwrap();
        assert!(scratch.renewed().is_err());
        assert!(disk::list(parent.path()).unwrap().is_empty());
    }

    #[cfg(unix)]
    #[test]
    fn a_link_in_place_of_the_folder_is_not_followed() {
        let (scratch, elsewhere) = (Scratch::new(TempDir::new().unwrap(), None), TempDir::new().unwrap());
        fs::write(elsewhere.path().join("kept"), "").unwrap();
        fs::remove_dir(scratch.path()).unwrap();
        std::os::unix::fs::symlink(&elsewhere, scratch.path()).unwrap();
        assert!(scratch.renewed().is_err());
        assert!(elsewhere.path().join("kept").exists());
    }
}
