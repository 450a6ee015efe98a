//! Holds the baselines against the profile. A run does not read a candidate that is its baseline byte for byte, so
//! without this a new rule would reach no stored pattern.

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};
use std::sync::{Arc, Mutex, PoisonError};

use imvar_engine::{Clause, Measured, Profile, Usage, Verdict};
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use crate::disk::{self, Staged, Survives};
use crate::examiner::calling;
use crate::provenance::CurrentSources;
use crate::{Error, Filter, ImageId, Result, StoredCase, Suite};

/// With 64 bits, no image takes another's place by chance.
const KEY_DIGITS: usize = 16;

/// How a suite's baselines stand with its profile.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Conformity {
    /// How many have a defect, or cannot be read.
    pub breaking: usize,
    /// The clauses of the profile that apply to no baseline, and to no candidate that awaits a decision. This and
    /// what follows is known only where all of the suite was looked at.
    pub idle: Vec<Clause>,
    /// How many cases have no image that can be read, and so might yet show that a clause applies.
    pub unseen: usize,
    /// The patterns of `[models]` that match no model.
    pub idle_models: Vec<String>,
}

/// An image of a model, by the model's stem.
type Subject = (String, ImageId);

/// The baselines that are to be looked at.
pub(crate) struct Scope {
    baselines: Vec<Subject>,
    stems: BTreeSet<String>,
    cases: usize,
    is_whole: bool,
}

impl Scope {
    pub(crate) fn of<'c>(cases: impl IntoIterator<Item = &'c StoredCase>, of_all: usize) -> Self {
        let cases: Vec<_> = cases.into_iter().collect();
        let stems: BTreeSet<_> = cases.iter().map(|case| case.stem()).collect();
        Self {
            baselines: cases
                .iter()
                .filter_map(|it| Some((it.stem().to_owned(), it.record.baseline()?.clone())))
                .collect(),
            stems: stems.into_iter().map(str::to_owned).collect(),
            cases: cases.len(),
            is_whole: cases.len() == of_all,
        }
    }
}

/// What is remembered of an image. Most images of a model have the same.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
struct Summary {
    has_defect: bool,
    usage: Usage,
}

/// The stored summaries, each with the keys of its images. A key is a hash of an image and of all that judges it.
#[derive(Default, Serialize, Deserialize)]
struct Remembered {
    summaries: Vec<(Summary, Vec<String>)>,
}

/// Reads each image once for each profile.
pub(crate) struct Inspection<'a> {
    suite: &'a Suite,
    profile: &'a Profile<'a>,
    current: &'a CurrentSources<'a>,
    memory: Mutex<Memory>,
}

#[derive(Default)]
struct Memory {
    by_key: HashMap<String, Arc<Summary>>,
    distinct: BTreeSet<Arc<Summary>>,
    /// See [`CurrentSources::judge`].
    judges: HashMap<String, blake3::Hash>,
    asked_for: HashSet<String>,
    has_news: bool,
}

impl<'a> Inspection<'a> {
    pub(crate) fn new(suite: &'a Suite, profile: &'a Profile<'a>, current: &'a CurrentSources<'a>) -> Self {
        let Remembered { summaries } = disk::read_json(&suite.checks_path()).ok().flatten().unwrap_or_default();
        let mut memory = Memory::default();
        for (summary, keys) in summaries {
            let summary = Arc::new(summary);
            memory.by_key.extend(keys.into_iter().map(|key| (key, summary.clone())));
        }
        Self { suite, profile, current, memory: Mutex::new(memory) }
    }

    pub(crate) fn conclude(&self, scope: &Scope, stop: &AtomicBool) -> Result<Conformity> {
        let baselines = self.summaries(&scope.baselines, stop)?;
        let breaking = baselines.iter().filter(|it| it.as_ref().is_none_or(|it| it.has_defect)).count();
        let mut conformity = Conformity { breaking, ..Conformity::default() };
        if scope.is_whole {
            let mut usage = usage_of(&baselines);
            if usage.idle().next().is_some() || baselines.len() < scope.cases {
                conformity.unseen = self.add_candidates(&mut usage, stop)?;
            }
            conformity.idle = usage.idle().cloned().collect();
            conformity.idle_models = self.suite.idle_model_patterns(&scope.stems.iter().map(String::as_str).collect());
        }
        // It only saves time, and the suite may be read-only.
        let _ = self.remember(scope.is_whole);
        Ok(conformity)
    }

    /// A branch may bring a rule together with the piece that it is about. Returns how many cases have no image.
    fn add_candidates(&self, usage: &mut Usage, stop: &AtomicBool) -> Result<usize> {
        let cases = self.suite.cases()?.stored;
        let waiting: Vec<_> =
            cases.iter().filter_map(|it| Some((it.stem().to_owned(), it.shown()?.candidate))).collect();
        // One of each model is enough, unless something is idle even then.
        let one_of_each: Vec<_> = waiting.iter().cloned().collect::<BTreeMap<_, _>>().into_iter().collect();
        usage.add(&usage_of(&self.summaries(&one_of_each, stop)?));
        if usage.idle().next().is_some() {
            usage.add(&usage_of(&self.summaries(&waiting, stop)?));
        }
        Ok(cases.iter().filter(|case| case.baseline().is_none() && case.shown().is_none()).count())
    }

    /// `None` for an image that cannot be read.
    fn summaries(&self, subjects: &[Subject], stop: &AtomicBool) -> Result<Vec<Option<Arc<Summary>>>> {
        let summary = |(stem, image): &Subject| {
            if stop.load(Ordering::Relaxed) {
                return Err(Error::Refused(
                    "stopped while checking the baselines. Next: imvar run --resume".to_owned(),
                ));
            }
            let key = self.key(stem, image);
            let recall = || self.memory().by_key.get(&key).cloned();
            Ok(recall().or_else(|| self.check(stem, image).error.is_none().then(recall)?))
        };
        subjects.par_iter().map(summary).collect()
    }

    fn check(&self, stem: &str, image: &ImageId) -> Measured {
        let file = match self.suite.image(image) {
            Ok(file) => file,
            Err(error) => return Measured::failed("", error.to_string()),
        };
        let mut measured = self.profile.variant(stem).check(file.path());
        measured.error = measured.error.map(|error| calling(&error, file.path(), "the baseline"));
        // What failed may work the next time.
        if measured.error.is_none() {
            let usage = std::mem::take(&mut measured.usage);
            let (key, summary) =
                (self.key(stem, image), Summary { has_defect: measured.verdict() != Verdict::Pass, usage });
            let mut memory = self.memory();
            let summary = memory.distinct.get(&summary).cloned().unwrap_or_else(|| Arc::new(summary));
            memory.distinct.insert(summary.clone());
            memory.by_key.insert(key, summary);
            memory.has_news = true;
        }
        measured
    }

    fn key(&self, stem: &str, image: &ImageId) -> String {
        let mut memory = self.memory();
        let judge = *memory.judges.entry(stem.to_owned()).or_insert_with(|| self.current.judge(stem));
        let key = blake3::keyed_hash(judge.as_bytes(), image.to_string().as_bytes()).to_hex()[..KEY_DIGITS].to_owned();
        memory.asked_for.insert(key.clone());
        key
    }

    /// After a look at the whole suite, what was not asked for is of no more use.
    fn remember(&self, is_whole: bool) -> Result<()> {
        let memory = self.memory();
        if !memory.has_news {
            return Ok(());
        }
        let mut keys = BTreeMap::<_, Vec<_>>::new();
        for (key, summary) in memory.by_key.iter().filter(|(key, _)| !is_whole || memory.asked_for.contains(*key)) {
            keys.entry(&**summary).or_default().push(key.clone());
        }
        let summaries = keys.into_iter().map(|(summary, keys)| (summary.clone(), keys)).collect();
        Staged::json(self.suite.checks_path(), Survives::Kill, &Remembered { summaries })?.commit()
    }

    fn memory(&self) -> std::sync::MutexGuard<'_, Memory> {
        self.memory.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

fn usage_of(summaries: &[Option<Arc<Summary>>]) -> Usage {
    let distinct: HashMap<_, _> = summaries.iter().flatten().map(|it| (Arc::as_ptr(it), &it.usage)).collect();
    distinct.into_values().collect()
}

/// What [`Suite::check`] found.
#[derive(Debug)]
#[non_exhaustive]
pub struct CheckedBaselines {
    /// The cases that were picked, in the order of their names.
    pub cases: Vec<StoredCase>,
    /// One for each of those that has a baseline, under the case's name, and an error for each unreadable record.
    pub baselines: Vec<Measured>,
    /// What they come to.
    pub conformity: Conformity,
}

impl Suite {
    /// Finds the defects in the baselines of the cases that a filter picks. `on_progress` is told how many are done,
    /// and how many there are.
    pub fn check(
        &self,
        profile: &Profile,
        filter: &Filter,
        on_progress: &(dyn Fn(usize, usize) + Sync),
    ) -> Result<CheckedBaselines> {
        let all = self.cases()?;
        let (count, current) = (all.stored.len() + all.unreadable.len(), CurrentSources::new(self, profile, None));
        let (cases, inspection) = (filter.select(all.stored)?, Inspection::new(self, profile, &current));
        let (scope, done) = (Scope::of(&cases, count), AtomicUsize::new(0));
        if scope.baselines.is_empty() {
            return Err(Error::Refused("there are no baselines to check. Next: imvar run".to_owned()));
        }
        let check = |case: &StoredCase| {
            let mut measured = inspection.check(case.stem(), case.record.baseline()?);
            case.name().clone_into(&mut measured.path);
            on_progress(done.fetch_add(1, Ordering::Relaxed) + 1, scope.baselines.len());
            Some(measured)
        };
        let mut baselines: Vec<_> = cases.par_iter().filter_map(check).collect();
        baselines.extend(all.unreadable.into_iter().map(|it| Measured::failed(it.name, it.error.unwrap_or_default())));
        Ok(CheckedBaselines { conformity: inspection.conclude(&scope, &AtomicBool::new(false))?, cases, baselines })
    }
}
