//! Temporary folders. They are inside the suite, where `forget` can find what a killed process left in them.

use std::fs;
use std::path::PathBuf;

use tempfile::TempDir;

use crate::error::At;
use crate::{Result, Suite, disk};

/// Whose a temporary folder is. A run clears up after earlier runs, and must leave the others' alone.
#[derive(Clone, Copy)]
pub(crate) enum Purpose {
    Run,
    Other,
}

impl Suite {
    /// A new folder that goes when it is dropped.
    pub(crate) fn scratch(&self, purpose: Purpose) -> Result<TempDir> {
        let folder = self.scratch_folder(purpose);
        if !folder.is_dir() {
            fs::create_dir_all(&folder).at(&folder)?;
        }
        tempfile::Builder::new().prefix("case-").tempdir_in(&folder).at(&folder)
    }

    pub(crate) fn clear_scratch(&self, purpose: Purpose) -> Result<()> {
        disk::remove_folder(&self.scratch_folder(purpose))
    }

    fn scratch_folder(&self, purpose: Purpose) -> PathBuf {
        self.local_folder().join(match purpose {
            Purpose::Run => "generating",
            Purpose::Other => "scratch",
        })
    }
}
