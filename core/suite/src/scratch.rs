//! Temporary folders. They are inside the suite, where `forget` can find what a killed process left in them.

use std::fs;
use std::io::ErrorKind;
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
    folder: TempDir,
    _in_use: Option<Lock>,
}

impl Scratch {
    pub(crate) fn path(&self) -> &Path {
        self.folder.path()
    }
}

impl Suite {
    /// A suite that cannot be written to can still be looked at, by way of the system's temporary folder.
    pub(crate) fn scratch(&self, purpose: Purpose) -> Result<Scratch> {
        match self.scratch_inside(purpose) {
            Err(Error::Io { path, cause })
                if matches!(cause.kind(), ErrorKind::PermissionDenied | ErrorKind::ReadOnlyFilesystem) =>
            {
                Ok(Scratch { folder: tempfile::Builder::new().prefix("imvar-").tempdir().at(&path)?, _in_use: None })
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
        Ok(Scratch {
            folder: tempfile::Builder::new().prefix("case-").tempdir_in(&folder).at(&folder)?,
            _in_use: in_use,
        })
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
