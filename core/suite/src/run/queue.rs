//! The order in which cases run, and how far a run has come.

use std::collections::HashMap;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, Mutex, PoisonError};

use crate::StoredCase;

/// How far a run has come.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Progress {
    /// The cases that have ended.
    pub done: usize,
    /// The cases that were to be run.
    pub total: usize,
    /// The part of the work that is done, from 0 to 1, by what each case took last time.
    pub fraction: f64,
}

/// Hands out the longest cases first, so that no long one runs alone at the end.
pub(super) struct Queue {
    /// Each with its share of the work.
    jobs: Vec<(StoredCase, f64)>,
    next: AtomicUsize,
    progress: Arc<Mutex<Progress>>,
}

impl Queue {
    pub(super) fn new(mut cases: Vec<StoredCase>) -> Self {
        let seconds = |case: &StoredCase| {
            let when_accepted = || case.record.took_ms().map(|took| took as f64 / 1000.0);
            case.latest.as_ref().map(|outcome| outcome.seconds).or_else(when_accepted).filter(|&s| s > 0.0)
        };
        // A case that never ran may be the longest of all.
        let rank = |case: &StoredCase| seconds(case).unwrap_or(f64::INFINITY);
        cases.sort_by(|a, b| rank(b).total_cmp(&rank(a)));

        let known: Vec<_> = cases.iter().filter_map(seconds).collect();
        let typical = if known.is_empty() { 1.0 } else { known.iter().sum::<f64>() / known.len() as f64 };
        let total = typical * cases.len() as f64;
        let progress = Arc::new(Mutex::new(Progress { total: cases.len(), ..Progress::default() }));
        let job = |case: StoredCase| {
            let share = seconds(&case).unwrap_or(typical) / total;
            (case, share)
        };
        Self { jobs: cases.into_iter().map(job).collect(), next: AtomicUsize::new(0), progress }
    }

    /// Some of its cases that have not ended, in the order of these names. They count towards the same progress.
    pub(super) fn again(&self, names: &[String]) -> Self {
        let by_name: HashMap<_, _> = self.jobs.iter().map(|job| (job.0.name(), job)).collect();
        let jobs = names.iter().filter_map(|name| by_name.get(name.as_str()).copied().cloned()).collect();
        Self { jobs, next: AtomicUsize::new(0), progress: Arc::clone(&self.progress) }
    }

    pub(super) fn len(&self) -> usize {
        self.jobs.len()
    }

    pub(super) fn cases(&self) -> impl Iterator<Item = &StoredCase> {
        self.jobs.iter().map(|(case, _)| case)
    }

    /// The next case, with the share to hand to [`Self::finish`].
    pub(super) fn take(&self) -> Option<&(StoredCase, f64)> {
        self.jobs.get(self.next.fetch_add(1, Ordering::Relaxed))
    }

    /// Hands out no more.
    pub(super) fn close(&self) {
        self.next.store(self.jobs.len(), Ordering::Relaxed);
    }

    pub(super) fn finish(&self, share: f64, tell: impl FnOnce(Progress)) {
        let mut progress = self.progress.lock().unwrap_or_else(PoisonError::into_inner);
        progress.done += 1;
        progress.fraction = (progress.fraction + share).min(1.0);
        tell(*progress);
    }
}
