//! The system's file locks, which end with their process and so are never left behind.
//!
//! There are two, so that a shop can add and decide while a run of many hours goes on. Whoever needs both takes the
//! run's first. Hunts have locks of their own, and hold up nothing but `forget`.

use std::fs::{self, File, TryLockError};
use std::path::PathBuf;

use crate::Suite;
use crate::error::{At, Error, Result};

/// Held until it is dropped.
#[must_use]
#[derive(Debug)]
pub(crate) struct Lock {
    _file: File,
}

impl Suite {
    /// Waits for the right to change records and baselines.
    pub(crate) fn lock_records(&self) -> Result<Lock> {
        self.check_format()?;
        self.lock_records_unchecked()
    }

    /// The same, for a caller that sees to the suite's format.
    pub(crate) fn lock_records_unchecked(&self) -> Result<Lock> {
        let (file, path) = self.open_lock("records.lock")?;
        file.lock().at(&path)?;
        Ok(Lock { _file: file })
    }

    /// Takes the right to change results. It does not wait, since a run may last for days.
    pub(crate) fn lock_results(&self) -> Result<Lock> {
        self.try_lock("run.lock", File::try_lock, "a run")
    }

    /// Takes the right to one model's hunt, whose folder has this name.
    pub(crate) fn lock_hunt(&self, name: &str) -> Result<[Lock; 2]> {
        let any = self.try_lock("hunts.lock", File::try_lock_shared, "`forget`")?;
        Ok([any, self.try_lock(&format!("hunt-{name}.lock"), File::try_lock, "a hunt in this model")?])
    }

    pub(crate) fn lock_out_hunts(&self) -> Result<Lock> {
        self.try_lock("hunts.lock", File::try_lock, "a hunt")
    }

    /// Keeps `prune` away from the temporary folders.
    pub(crate) fn lock_scratch(&self) -> Result<Lock> {
        let (file, path) = self.lock_file("scratch.lock")?;
        file.lock_shared().at(&path)?;
        Ok(Lock { _file: file })
    }

    /// Fails while any temporary folder is in use.
    pub(crate) fn lock_out_scratch(&self) -> Result<Lock> {
        self.try_lock("scratch.lock", File::try_lock, "another command")
    }

    fn try_lock(&self, name: &str, take: fn(&File) -> Result<(), TryLockError>, holder: &str) -> Result<Lock> {
        let (file, path) = self.lock_file(name)?;
        match take(&file) {
            Ok(()) => Ok(Lock { _file: file }),
            Err(TryLockError::WouldBlock) => {
                Err(Error::Refused(format!("{holder} is under way in this suite. Try again when it has ended.")))
            }
            Err(TryLockError::Error(cause)) => Err(Error::Io { path, cause }),
        }
    }

    fn lock_file(&self, name: &str) -> Result<(File, PathBuf)> {
        self.check_format()?;
        self.open_lock(name)
    }

    fn open_lock(&self, name: &str) -> Result<(File, PathBuf)> {
        let folder = &self.local;
        let ignore = folder.join(".gitignore");
        if !ignore.metadata().is_ok_and(|written| written.len() > 0) {
            fs::create_dir_all(folder).at(folder)?;
            fs::write(&ignore, "*\n").at(&ignore)?;
        }
        let path = folder.join(name);
        // Windows locks no file that is open only for appending.
        let file = File::options().create(true).read(true).append(true).open(&path).at(&path)?;
        Ok((file, path))
    }
}
