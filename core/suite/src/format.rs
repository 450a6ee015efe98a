//! A suite that a later imvar has written to is refused whole, and left as it is.

use std::fs;
use std::path::PathBuf;

use rayon::prelude::*;
use serde::de::IgnoredAny;

use crate::lock::Lock;
use crate::record::Record;
use crate::stamp::FORMAT;
use crate::{Error, Result, Suite, disk};

impl Suite {
    /// Comes before the first write. A command may not read every record, and any may have come from a colleague.
    pub(crate) fn check_format(&self) -> Result<()> {
        if self.is_format_checked.get().is_none() {
            let mut files = self.record_paths()?;
            files.push(self.plan_path());
            refuse_whole(files.par_iter().filter_map(|file| disk::read_json::<IgnoredAny>(file).err()).collect())?;
            self.is_format_checked.get_or_init(|| ());
        }
        Ok(())
    }

    /// Takes the lock on the records. The format is not checked again if only additions have come since it was, so that
    /// adding an order costs the same in a suite of any size.
    pub(crate) fn lock_for_adding(&self) -> Result<Adding<'_>> {
        let lock = if self.mark_path().exists() { self.lock_records_unchecked()? } else { self.lock_records()? };
        if fs::read_to_string(self.mark_path()).is_ok_and(|mark| Some(mark) == self.mark()) {
            self.is_format_checked.get_or_init(|| ());
        }
        self.check_format()?;
        Ok(Adding { suite: self, _lock: lock })
    }

    /// imvar and git put each file in place anew, which changes the time of its folder.
    fn mark(&self) -> Option<String> {
        let changed = |path: PathBuf| path.metadata().and_then(|it| it.modified()).ok();
        Some(format!("{FORMAT} {:?} {:?}", changed(self.records_folder())?, changed(self.plan_path())))
    }

    fn mark_path(&self) -> PathBuf {
        self.local.join("format-checked")
    }
}

/// The right to add records.
pub(crate) struct Adding<'s> {
    suite: &'s Suite,
    _lock: Lock,
}

impl Adding<'_> {
    pub(crate) fn write(self, records: &[Record]) -> Result<()> {
        self.suite.write_records(records)?;
        // Without the mark, the next addition only takes longer.
        let _ = fs::write(self.suite.mark_path(), self.suite.mark().unwrap_or_default());
        Ok(())
    }
}

/// Fails if one of the errors of a suite's files is no matter of that file alone.
pub(crate) fn refuse_whole(errors: Vec<Error>) -> Result<()> {
    let cases = errors.iter().filter(|error| matches!(error, Error::Conflict { .. })).count();
    let conflict = (cases > 0).then_some(Error::Conflict { cases });
    errors.into_iter().find(Error::is_newer_format).or(conflict).map_or(Ok(()), Err)
}
