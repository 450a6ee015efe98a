//! The version of what a suite stores.

use std::path::Path;

use serde::{Deserialize, Serialize};

use crate::{Error, Result};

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
            Err(Error::NewerFormat { path: file.to_owned(), format: self.format, newest_known: FORMAT })
        } else {
            Ok(())
        }
    }
}
