//! Every file under a suite, as a run found it. No list of what an outside generator reads is complete, so any file may
//! bear on any case, unless git ignores it or it is known to be harmless.

use std::collections::{BTreeMap, HashSet};
use std::fs::{File, Metadata};
use std::io::{self, BufReader};
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use rayon::prelude::*;
use serde::{Deserialize, Serialize};
use walkdir::{DirEntry, WalkDir};
use xxhash_rust::xxh3::Xxh3Default;

use super::UNSTEADY;
use super::files::{CACHES, changed, short};
use super::moment::{FileTime, Moment};
use super::printed::Printed;
use crate::disk::{self, Staged, Survives};
use crate::generator::Program;
use crate::git::Git;
use crate::{Outcome, Result, Suite};

/// Finding the inventories that no outcome names takes a reading of all outcomes, so it waits for this many.
const MOST_UNSWEPT: usize = 16;

/// What `--html` writes. The first marks its folder.
const REPORT: [&str; 6] = ["imvar.js", "imvar.css", "imvar-words.js", "index.html", "results.js", "cases"];

#[derive(Clone, Serialize, Deserialize)]
pub(super) struct Inventory {
    /// By the [`key`] of each path.
    files: BTreeMap<String, Entry>,
    taken: Moment,
    /// Whether the run has looked again at its end, and marked what changed meanwhile.
    is_closed: bool,
    /// Known only of the files as they are now.
    #[serde(skip)]
    paths: BTreeMap<String, PathBuf>,
    #[serde(skip)]
    printed: HashSet<String>,
}

#[derive(Clone, PartialEq, Serialize, Deserialize)]
struct Entry {
    digest: String,
    bytes: u64,
    changed: Option<SystemTime>,
}

/// A file that is not as an earlier inventory has it.
pub(super) struct Changed {
    /// From the suite's folder. `None` if it is gone.
    pub(super) path: Option<PathBuf>,
    /// Whether it changed while that run went on, as a generator's log does.
    pub(super) was_in_use: bool,
}

/// A file may be named for a person, whom `forget` must not leave behind.
pub(super) fn key(path: &Path) -> String {
    let mut hasher = blake3::Hasher::new();
    path.iter().for_each(|part| _ = hasher.update(part.as_encoded_bytes()).update(b"/"));
    short(hasher.finalize())
}

/// It need only tell a file from its own earlier state. XXH3 does that several times as fast as a cryptographic hash.
fn checksum(file: &Path) -> io::Result<String> {
    let mut hasher = Xxh3Default::new();
    io::copy(&mut BufReader::with_capacity(1 << 16, File::open(file)?), &mut hasher)?;
    Ok(format!("{:016x}", hasher.digest()))
}

impl Inventory {
    /// Looks at the files as they are now. It reads only those whose size or time differs from the latest inventory's.
    pub(super) fn take(suite: &Suite, program: &Program) -> Self {
        let (taken, latest) = (Moment::now(&suite.local), Self::latest(suite));
        let mut listing = list(suite, program);
        let printed = Printed::among(suite, &listing);
        listing.retain(|key, _| !printed.contains(key));
        let entry = |(key, (path, metadata)): (&String, &(PathBuf, Metadata))| {
            let (bytes, changed) = (metadata.len(), changed(metadata));
            let known = latest.as_ref().and_then(|latest| latest.settled_digest(key, metadata));
            let read = || checksum(&suite.folder().join(path)).ok();
            (key.clone(), Entry { digest: known.or_else(read).unwrap_or_default(), bytes, changed })
        };
        let files = listing.par_iter().map(entry).collect();
        let paths = listing.into_iter().map(|(key, (path, _))| (key, path)).collect();
        Self { files, taken, is_closed: false, paths, printed }
    }

    fn settled_digest(&self, key: &str, file: &Metadata) -> Option<String> {
        let entry = self.files.get(key).filter(|entry| (entry.bytes, entry.changed) == (file.len(), changed(file)))?;
        (self.taken.is_after(FileTime::of(file)?) && entry.digest != UNSTEADY).then(|| entry.digest.clone())
    }

    fn latest(suite: &Suite) -> Option<Self> {
        let stored = disk::list(&suite.inventories_folder()).ok()?.into_iter();
        disk::read_json(&stored.max_by_key(|path| path.metadata().and_then(|file| file.modified()).ok())?).ok()?
    }

    pub(super) fn read(suite: &Suite, id: &str) -> Option<Self> {
        disk::read_json(&suite.inventory_path(id)).ok()?
    }

    /// Runs that find the same files share one inventory.
    pub(super) fn id(&self) -> String {
        short(blake3::hash(serde_json::json!(self.files).to_string().as_bytes()))
    }

    pub(super) fn store(&self, suite: &Suite, id: &str) -> Result<()> {
        Staged::json(suite.inventory_path(id), Survives::Kill, self)?.commit()
    }

    /// The same, with a mark on each file that was touched before the `end`. Even one that is as it was again may have
    /// been another for some case.
    pub(super) fn closed(&self, end: &Self) -> Self {
        let mut closed = Self { is_closed: true, ..self.clone() };
        for key in self.keys_with(end).filter(|&key| self.files.get(key) != end.files.get(key)) {
            closed.files.insert(key.clone(), Entry { digest: UNSTEADY.to_owned(), bytes: 0, changed: None });
        }
        closed
    }

    /// Of a run that was killed, there is no telling when a file was touched, so that alone counts as a change.
    pub(super) fn changes_since(&self, earlier: &Self) -> Vec<Changed> {
        let change = |key: &String| {
            let (then, now) = (earlier.files.get(key), self.files.get(key));
            let [old, new] = [then, now].map(|entry| entry.map(|entry| entry.digest.as_str()));
            let differs = if earlier.is_closed { old != new } else { then != now };
            differs.then(|| Changed { path: self.paths.get(key).cloned(), was_in_use: old == Some(UNSTEADY) })
        };
        self.keys_with(earlier).filter(|key| !self.printed.contains(*key)).filter_map(change).collect()
    }

    /// The files that another checkout has too, and otherwise.
    pub(super) fn conflicts_with(&self, other: &Self) -> Vec<Changed> {
        let conflict = |(key, own): (&String, &Entry)| {
            let theirs = other.files.get(key).filter(|theirs| theirs.digest != own.digest)?;
            Some(Changed { path: self.paths.get(key).cloned(), was_in_use: theirs.digest == UNSTEADY })
        };
        self.files.iter().filter_map(conflict).collect()
    }

    fn keys_with<'k>(&'k self, other: &'k Self) -> impl Iterator<Item = &'k String> {
        self.files.keys().chain(other.files.keys().filter(|key| !self.files.contains_key(*key)))
    }
}

/// By their keys, the files that may bear on a case, with their paths from the suite's folder.
pub(super) type Listing = BTreeMap<String, (PathBuf, Metadata)>;

fn list(suite: &Suite, program: &Program) -> Listing {
    let folder = suite.folder();
    let mut left_out = Git::at(folder).ignored(&suite.file);
    left_out.extend(suite.own_folders());
    let inside = |entry: &DirEntry| entry.path().strip_prefix(folder).unwrap_or(entry.path()).to_owned();
    let is_harmless = |entry: &DirEntry| {
        let is_among = |names: &[&str]| names.iter().any(|&name| entry.file_name() == name);
        left_out.contains(entry.path())
            || is_among(&CACHES)
            || (is_among(&REPORT) && entry.path().with_file_name(REPORT[0]).is_file())
            || program.calls_harmless(&inside(entry))
    };
    let entries = WalkDir::new(folder).min_depth(1).follow_links(true).into_iter();
    // What cannot be listed, the generator cannot read either.
    let files = entries.filter_entry(|entry| !is_harmless(entry)).flatten().filter(|entry| entry.file_type().is_file());
    files.filter_map(|entry| Some((key(&inside(&entry)), (inside(&entry), entry.metadata().ok()?)))).collect()
}

impl Suite {
    fn inventories_folder(&self) -> PathBuf {
        self.local.join("inventories")
    }

    fn inventory_path(&self, id: &str) -> PathBuf {
        self.inventories_folder().join(format!("{id}.json"))
    }

    /// Removes the inventories that no outcome names. The caller holds the run's lock.
    pub(crate) fn remove_old_inventories(&self) -> Result<()> {
        let stored = disk::list(&self.inventories_folder())?;
        if stored.len() <= MOST_UNSWEPT {
            return Ok(());
        }
        let named =
            |path: &PathBuf| Some(self.inventory_path(&disk::read_json::<Outcome>(path).ok()??.provenance?.inventory?));
        let named: HashSet<_> = disk::list(&self.outcomes_folder())?.par_iter().filter_map(named).collect();
        stored.iter().filter(|path| !named.contains(*path)).try_for_each(|path| disk::remove(path))
    }
}
