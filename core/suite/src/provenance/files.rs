//! Hashes of files that have not changed since the suite was opened. Of one that has, there is no telling which
//! version a generator read.

use std::collections::HashMap;
use std::fs::File;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};

use walkdir::WalkDir;

use crate::Suite;

/// With 64 bits, no edit keeps a hash by chance.
const DIGITS: usize = 16;

pub(super) struct Files<'s> {
    suite: &'s Suite,
    hashes: Mutex<HashMap<PathBuf, blake3::Hash>>,
}

impl<'s> Files<'s> {
    pub(super) fn of(suite: &'s Suite) -> Self {
        Self { suite, hashes: Mutex::default() }
    }

    /// One hash of these files and of all that these folders hold, by paths from the suite's folder. `None` if one is
    /// missing, unreadable or newer than the suite's opening.
    pub(super) fn digest(&self, paths: impl IntoIterator<Item = impl AsRef<Path>>) -> Option<String> {
        let suite = self.suite;
        let own = [suite.local_folder(), suite.records_folder(), suite.store_folder(), suite.folder().join(".git")];
        let mut hasher = blake3::Hasher::new();
        for root in paths.into_iter().map(|path| suite.folder().join(path)) {
            let entries = WalkDir::new(&root).follow_links(true).sort_by_file_name().into_iter();
            for entry in entries.filter_entry(|entry| !own.iter().any(|own| own == entry.path())) {
                let entry = entry.ok()?;
                if entry.file_type().is_file() {
                    entry.metadata().ok()?.modified().ok().filter(|&modified| modified <= suite.opened)?;
                    hasher.update(entry.path().strip_prefix(&root).ok()?.as_os_str().as_encoded_bytes());
                    hasher.update(self.hash(entry.path())?.as_bytes());
                }
            }
        }
        Some(hasher.finalize().to_hex()[..DIGITS].to_owned())
    }

    fn hash(&self, file: &Path) -> Option<blake3::Hash> {
        let mut hashes = self.hashes.lock().unwrap_or_else(PoisonError::into_inner);
        if !hashes.contains_key(file) {
            let hash = blake3::Hasher::new().update_reader(File::open(file).ok()?).ok()?.finalize();
            hashes.insert(file.to_owned(), hash);
        }
        hashes.get(file).copied()
    }
}
