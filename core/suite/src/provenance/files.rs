//! Hashes of files, and whether a file stayed as it was while a generator may have read it. Of one that did not, there
//! is no telling which version was read.

use std::collections::HashMap;
use std::fs::{File, Metadata};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, OnceLock, PoisonError};
use std::time::{Instant, SystemTime};

use walkdir::WalkDir;

use crate::Suite;

/// With 64 bits, no edit keeps a hash by chance.
const DIGITS: usize = 16;

/// These come and go with use, and decide nothing.
pub(super) const CACHES: [&str; 4] = [".git", Suite::LOCAL, "__pycache__", ".DS_Store"];

/// Files and folders, by their paths from a suite's folder. Each is read once, when it is first asked for.
pub(super) struct Files<'s> {
    suite: &'s Suite,
    own: [PathBuf; 3],
    snapshots: Mutex<HashMap<PathBuf, Arc<OnceLock<Option<Snapshot>>>>>,
}

#[derive(Clone)]
struct Snapshot {
    digest: String,
    listing: Arc<[Listed]>,
    taken: Instant,
}

/// What the system tells of a file without opening it.
#[derive(PartialEq)]
struct Listed {
    path: PathBuf,
    bytes: u64,
    changed: SystemTime,
}

impl<'s> Files<'s> {
    pub(super) fn of(suite: &'s Suite) -> Self {
        Self { suite, own: suite.own_folders(), snapshots: Mutex::default() }
    }

    /// A hash of a file, or of all that a folder holds. `None` if it is missing or unreadable.
    pub(super) fn digest(&self, path: &Path) -> Option<String> {
        Some(self.snapshot(path)?.digest)
    }

    /// Whether it has had that hash all along, from `since` until now. If `since` is `None`, it counts from when the
    /// suite was opened.
    pub(super) fn has_stayed(&self, path: &Path, since: Option<Instant>) -> bool {
        match (self.snapshot(path), self.list(path)) {
            (Some(Snapshot { listing, taken, .. }), Some(now)) => {
                // The disk's clock may differ from this machine's, so it is asked only of what was not seen before.
                let is_old = || listing.iter().all(|file| file.changed <= self.suite.opened);
                *listing == *now && (since.is_some_and(|since| taken <= since) || is_old())
            }
            (then, now) => then.is_none() && now.is_none(),
        }
    }

    fn snapshot(&self, path: &Path) -> Option<Snapshot> {
        let slot =
            self.snapshots.lock().unwrap_or_else(PoisonError::into_inner).entry(path.into()).or_default().clone();
        let take = || {
            let (root, listing, mut hasher) = (self.suite.folder().join(path), self.list(path)?, blake3::Hasher::new());
            for Listed { path, .. } in &listing {
                let content = blake3::Hasher::new().update_reader(File::open(path).ok()?).ok()?.finalize();
                path.strip_prefix(&root).ok()?.iter().for_each(|part| _ = hasher.update(part.as_encoded_bytes()));
                hasher.update(content.as_bytes());
            }
            Some(Snapshot { digest: short(hasher.finalize()), listing: listing.into(), taken: Instant::now() })
        };
        slot.get_or_init(take).clone()
    }

    fn list(&self, path: &Path) -> Option<Vec<Listed>> {
        let entries = WalkDir::new(self.suite.folder().join(path)).follow_links(true).sort_by_file_name().into_iter();
        let mut listing = Vec::new();
        for entry in entries.filter_entry(|entry| {
            !self.own.iter().any(|own| own == entry.path()) && !CACHES.iter().any(|&name| entry.file_name() == name)
        }) {
            let entry = entry.ok()?;
            if entry.file_type().is_file() {
                let metadata = entry.metadata().ok()?;
                listing.push(Listed { bytes: metadata.len(), changed: changed(&metadata)?, path: entry.into_path() });
            }
        }
        Some(listing)
    }
}

pub(super) fn short(hash: blake3::Hash) -> String {
    hash.to_hex()[..DIGITS].to_owned()
}

/// Unlike the time of its last edit, this is new when an older file is moved or copied into its place.
#[cfg(unix)]
pub(super) fn changed(metadata: &Metadata) -> Option<SystemTime> {
    use std::os::unix::fs::MetadataExt;
    let age = std::time::Duration::new(metadata.ctime().try_into().ok()?, metadata.ctime_nsec().try_into().ok()?);
    SystemTime::UNIX_EPOCH.checked_add(age)
}

#[cfg(not(unix))]
pub(super) fn changed(metadata: &Metadata) -> Option<SystemTime> {
    metadata.modified().ok()
}

/// A file's device and inode. Another file that takes its name is not taken for it.
pub(super) type Identity = (u64, u64);

#[cfg(unix)]
#[expect(clippy::unnecessary_wraps, reason = "other systems have none")]
pub(super) fn identity(metadata: &Metadata) -> Option<Identity> {
    use std::os::unix::fs::MetadataExt;
    Some((metadata.dev(), metadata.ino()))
}

#[cfg(not(unix))]
pub(super) fn identity(_: &Metadata) -> Option<Identity> {
    None
}
