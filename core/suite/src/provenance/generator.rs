//! A suite's generator as it is now, and whether it is still the one that drew a result.

use std::collections::{HashMap, HashSet};
use std::env;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, OnceLock, PoisonError};

use super::files::{Files, short};
use super::inventory::{Changed, Inventory};
use super::{Provenance, Sources, UNSTEADY};
use crate::generator::Program;
use crate::record::Record;
use crate::{BuiltIn, Result, StoredCase, Suite};

/// Why a result from earlier may not be what the suite would come to now. It reads as a clause.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, thiserror::Error)]
#[non_exhaustive]
pub enum Change {
    /// A file that the case is known to read.
    #[error("`{0}` has changed")]
    Source(String),
    /// The generator's command, or a file that it is made of for every model.
    #[error("the generator has changed")]
    Generator,
    /// The program that the command starts or, for the built-in generator, imvar.
    #[error("the generator's program is another")]
    Program,
    /// What judges the case.
    #[error("the profile has changed")]
    Profile,
    /// A file under the suite that the case is not known to read.
    #[error("`{0}` has changed, which the generator may read")]
    Other(String),
    /// Such a file was removed.
    #[error("a file is gone, which the generator may have read")]
    Removed,
    /// A file changed during the run. If the generator wrote it, that is harmless.
    #[error("`{0}` changed while the generator ran")]
    InUse(String),
    /// Nothing points to a change, and nothing rules one out.
    #[error("the generator may have changed")]
    Unknown,
}

impl Change {
    /// Whether it is of a file that may well be harmless.
    pub fn is_in_doubt(&self) -> bool {
        matches!(self, Self::Other(_) | Self::Removed | Self::InUse(_))
    }
}

pub(crate) struct CurrentGenerator<'s> {
    pub(super) suite: &'s Suite,
    pub(super) built_in: Option<BuiltIn>,
    pub(super) files: Files<'s>,
    /// Those that an outside generator is made of, whatever the model.
    pub(super) own_files: Vec<PathBuf>,
    pub(super) installed: Option<PathBuf>,
    /// The files of settings, which count by what they say.
    pub(super) settings_files: Vec<PathBuf>,
    /// Whether a file that only other cases are known to read counts too.
    is_strict: bool,
    scripts: Mutex<HashMap<String, HashSet<String>>>,
    inventory: OnceLock<Option<(Inventory, String)>>,
    /// By the id of an earlier inventory, and whether a case's own files are known only in part.
    changes: Mutex<HashMap<(String, bool), Option<Change>>>,
    known: OnceLock<HashSet<PathBuf>>,
}

impl<'s> CurrentGenerator<'s> {
    pub(crate) fn new(suite: &'s Suite, built_in: Option<BuiltIn>) -> Self {
        let program = suite.settings.generator.as_ref();
        Self {
            suite,
            built_in: built_in.filter(|_| program.is_none()),
            files: Files::of(suite),
            own_files: program.map(|program| program.own_files(suite.folder())).unwrap_or_default(),
            installed: program.and_then(Program::installed),
            settings_files: vec![suite.file.clone()],
            is_strict: false,
            scripts: Mutex::default(),
            inventory: OnceLock::new(),
            changes: Mutex::default(),
            known: OnceLock::new(),
        }
    }

    /// The most telling sign, if there is any, that it would no longer draw what it did for a case's outcome.
    pub(crate) fn change(&self, case: &StoredCase) -> Option<Change> {
        if self.suite.is_handed() {
            return None;
        }
        let Some(then) = case.provenance().filter(|then| !then.generator.is_empty()) else {
            return Some(Change::Unknown);
        };
        let edited = then.sources.iter().filter(|(file, parts)| !self.has(file, parts)).map(|(file, parts)| {
            if parts == &[UNSTEADY] { Change::InUse(file.clone()) } else { Change::Source(file.clone()) }
        });
        let generator = (then.generator != self.digest())
            .then(|| if then.generator == UNSTEADY { Change::Unknown } else { Change::Generator });
        // A machine that only gathers results may lack the program.
        let program = self.program_digest().filter(|now| *now != then.program).map(|_| Change::Program);
        let newly_named = self.newly_named(&case.record, &then.sources).map(Change::Source);
        edited.chain(generator).chain(program).chain(newly_named).chain(self.other_change(then)).min()
    }

    /// Among the files under the suite.
    fn other_change(&self, then: &Provenance) -> Option<Change> {
        let (now, _) = self.inventory()?;
        let Some(id) = &then.inventory else { return Some(Change::Unknown) };
        let change = |Changed { path, was_in_use }: &Changed| {
            let Some(path) = path else { return Some(Change::Removed) };
            let (whole, name) = (self.suite.folder().join(path), path.to_string_lossy().into_owned());
            if self.settings_files.contains(&whole) {
                None
            } else if self.is_known(&whole) && (self.is_strict || !then.is_partial) {
                // That another case reads a file clears only a case whose own files are all known.
                self.is_strict.then_some(Change::Unknown)
            } else {
                Some(if *was_in_use { Change::InUse(name) } else { Change::Other(name) })
            }
        };
        let since = || {
            let Some(earlier) = Inventory::read(self.suite, id) else { return Some(Change::Unknown) };
            now.changes_since(&earlier).iter().filter_map(change).min()
        };
        let mut changes = self.changes.lock().unwrap_or_else(PoisonError::into_inner);
        changes.entry((id.clone(), then.is_partial)).or_insert_with(since).clone()
    }

    /// Whether some case is known to read a file.
    fn is_known(&self, file: &Path) -> bool {
        let of_case = |case: &StoredCase| {
            let traced = case.provenance().into_iter().flat_map(|provenance| provenance.sources.keys().cloned());
            traced
                .chain(self.suite.named_by(&case.record))
                .map(|name| self.suite.folder().join(name))
                .collect::<Vec<_>>()
        };
        // On this thread, since others of a pool may be waiting for the answer.
        let all = || self.suite.cases_one_by_one().flat_map(|case| of_case(&case)).collect();
        let known = self.known.get_or_init(all);
        file.ancestors().any(|path| known.contains(path))
    }

    /// A hash of its command and its own files.
    pub(super) fn digest(&self) -> String {
        let mut hasher = blake3::Hasher::new();
        hasher.update(self.suite.settings.generator.as_ref().map(Program::identity).unwrap_or_default().as_bytes());
        self.own_files
            .iter()
            .for_each(|file| _ = hasher.update(self.files.digest(file).unwrap_or_default().as_bytes()));
        short(hasher.finalize())
    }

    /// A hash of the program that is started. Its place counts too: the Pythons of two virtual environments are one file.
    pub(super) fn program_digest(&self) -> Option<String> {
        if self.suite.settings.generator.is_none() {
            return self.files.digest(&env::current_exe().ok()?);
        }
        let program = self.installed.as_ref()?;
        let place = program.strip_prefix(self.suite.folder()).unwrap_or(program);
        Some(short(blake3::hash(format!("{} {}", place.display(), self.files.digest(program)?).as_bytes())))
    }

    /// The files under the suite, with that inventory's id. Only what an outside generator reads is in doubt.
    pub(super) fn inventory(&self) -> Option<&(Inventory, String)> {
        let take = || {
            let inventory = Inventory::take(self.suite, self.suite.drawing_program()?);
            let id = inventory.id();
            Some((inventory, id))
        };
        self.inventory.get_or_init(take).as_ref()
    }

    /// Does a run's work between two looks at the files under the suite, and stores what they show.
    pub(crate) fn watching<T>(&self, work: impl FnOnce() -> Result<T>) -> Result<T> {
        let Some(((start, id), program)) = self.inventory().zip(self.suite.drawing_program()) else { return work() };
        start.store(self.suite, id)?;
        let done = work()?;
        start.closed(&Inventory::take(self.suite, program)).store(self.suite, id).map(|()| done)
    }

    /// A file that a case names, and that was not there when these were its sources.
    pub(crate) fn newly_named(&self, record: &Record, sources: &Sources) -> Option<String> {
        self.suite.named_by(record).into_iter().find(|file| !sources.contains_key(file))
    }

    pub(super) fn watched_files(&self) -> impl Iterator<Item = &Path> {
        self.own_files.iter().chain(&self.installed).map(PathBuf::as_path)
    }

    pub(super) fn has(&self, file: &str, parts: &[String]) -> bool {
        let Some(built_in) = self.built_in else {
            return self.files.digest(file.as_ref()).is_some_and(|digest| parts == [digest]);
        };
        let mut scripts = self.scripts.lock().unwrap_or_else(PoisonError::into_inner);
        let survey = || (built_in.survey)(self.suite.folder(), file).unwrap_or_default().parts;
        let current = scripts.entry(file.to_owned()).or_insert_with(survey);
        parts.iter().all(|part| current.contains(part))
    }
}

impl Suite {
    /// Those of these cases whose candidate could be accepted, but may not be what the generator draws now.
    /// [`Examiner::drawn_otherwise`](crate::Examiner::drawn_otherwise) settles that.
    pub fn stale<'c>(
        &self,
        cases: impl IntoIterator<Item = &'c StoredCase>,
        built_in: Option<BuiltIn>,
    ) -> Vec<(&'c StoredCase, Change)> {
        let current = CurrentGenerator { is_strict: true, ..CurrentGenerator::new(self, built_in) };
        let waits =
            |case: &&StoredCase| case.shown().is_some_and(|shown| Some(&shown.candidate) != case.record.baseline());
        cases.into_iter().filter(waits).filter_map(|case| Some((case, current.change(case)?))).collect()
    }
}
