//! The version of what a suite stores. A suite that a later imvar has written to is refused whole, and left as it is.

use std::path::Path;

use rayon::prelude::*;
use serde::de::IgnoredAny;
use serde::{Deserialize, Serialize};

use crate::{Error, Result, Suite, disk};

/// It rises when an older imvar would misread something.
pub(crate) const FORMAT: u32 = 1;

/// What every JSON file of a suite has, and the suite file may have.
#[derive(Serialize, Deserialize)]
pub(crate) struct Stamp {
    format: u32,
}

impl Stamp {
    pub(crate) const CURRENT: Self = Self { format: FORMAT };

    pub(crate) fn check(&self, file: &Path) -> Result<()> {
        if self.format > FORMAT {
            Err(Error::NewerFormat { path: file.to_owned(), format: self.format })
        } else {
            Ok(())
        }
    }
}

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
}

/// Fails if one of the errors of a suite's files is no matter of that file alone.
pub(crate) fn refuse_whole(errors: Vec<Error>) -> Result<()> {
    let cases = errors.iter().filter(|error| error.is_conflict()).count();
    let conflict = (cases > 0).then_some(Error::Conflict { cases });
    errors.into_iter().find(Error::is_newer_format).or(conflict).map_or(Ok(()), Err)
}
