//! What a run may take from a process of a persistent generator that has drawn other cases, and may remember them.
//!
//! A pass is taken from such a process. A new or flagged image is postponed, and must come out the same a second time:
//! one sample of each kind of case in a fresh process, and the others in new processes and in the reverse order, so that
//! no case follows the same one twice. Once any two drawings differ, every case gets a fresh process.

use std::collections::{BTreeSet, HashMap, HashSet};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Mutex, MutexGuard, OnceLock, PoisonError};
use std::time::Duration;

use imvar_engine::{Case, Verdict};
use imvar_trace::{Event, Kind, Trace};

use super::Plan;
use crate::ImageId;
use crate::generator::{Attempt, Process};
use crate::record::Record;

/// A drawing that takes longer is not postponed unless a start costs as much: a stopped run loses what is postponed.
const QUICK: Duration = Duration::from_secs(1);

#[derive(Default)]
pub(super) struct Leaks {
    /// The first case that came out otherwise in another process.
    seen_in: OnceLock<String>,
    /// Whether the generator has written a trace that this run would keep. A used process leaves out of its trace the
    /// files that it has read before.
    traces: AtomicBool,
    /// Whether a used process has left out more, such as a value that it has cached.
    traces_differ: AtomicBool,
    state: Mutex<State>,
}

#[derive(Default)]
struct State {
    /// By the case's name.
    postponed: HashMap<String, FirstDrawing>,
    /// Those names as they came, each with its kind.
    order: Vec<(String, CaseKind)>,
    /// By model, the files that its samples read.
    sources: HashMap<String, Vec<Event>>,
    pace: Pace,
}

/// Whether used processes draw quickly enough to be worth a second drawing. No one drawing decides that, since a process
/// may have had a design to load, or the machine may have been busy.
#[derive(Default)]
struct Pace {
    latest_fresh: Duration,
    /// Drawings of used processes.
    quick: usize,
    slow: usize,
}

impl Pace {
    fn record(&mut self, took: Duration, is_fresh: bool) {
        if is_fresh {
            self.latest_fresh = took;
        } else if took < QUICK.max(self.latest_fresh / 2) {
            self.quick += 1;
        } else {
            self.slow += 1;
        }
    }

    fn is_quick(&self) -> bool {
        const SLOW_BY_CHANCE: usize = 2;
        self.slow <= self.quick + SLOW_BY_CHANCE
    }
}

/// The cases that one leak is likely to reach alike.
#[derive(PartialEq, Eq, Hash)]
struct CaseKind {
    model: String,
    /// A case that lacks an input is the one to inherit it.
    inputs: Vec<String>,
    flagged_objects: BTreeSet<String>,
}

/// An image of a used process, which awaits a second drawing.
pub(super) struct FirstDrawing {
    pub(super) attempt: Attempt,
    pub(super) verdict: Verdict,
    pub(super) candidate: Option<ImageId>,
    pub(super) check: Check,
}

/// How the second drawing is made.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Check {
    /// In a fresh process, for itself alone.
    Fresh,
    /// In a fresh process, for all cases of its kind.
    Sample,
    /// In any process of the reversed round.
    Reversed,
}

impl Leaks {
    /// Where to try a case first.
    pub(super) fn process(&self, plan: &Plan, record: &Record, priority: u32) -> Process {
        let would_not_stand = match record.baseline() {
            Some(_) => self.needs_whole_trace(priority),
            None => !self.may_postpone(plan),
        };
        if plan.twice || would_not_stand || self.seen_in().is_some() { Process::Fresh } else { Process::Any }
    }

    /// Whether a first attempt can be taken as it is.
    pub(super) fn stands(&self, plan: &Plan, attempt: &Attempt, verdict: Verdict, priority: u32) -> bool {
        let mut events = attempt.trace.iter().flat_map(|trace| &trace.events);
        if events.any(|event| plan.learns_sources || event.kind != Kind::Source) {
            self.traces.store(true, Ordering::Relaxed);
        }
        self.state().pace.record(attempt.took, attempt.used_since.is_none());
        attempt.used_since.is_none() || (verdict == Verdict::Pass && !self.needs_whole_trace(priority))
    }

    /// Whether a second drawing in a used process would do, and would cost less than a fresh one.
    pub(super) fn may_postpone(&self, plan: &Plan) -> bool {
        !plan.learns_sources && self.trusts_used() && self.state().pace.is_quick()
    }

    pub(super) fn trusts_used(&self) -> bool {
        self.seen_in().is_none() && !self.traces_differ.load(Ordering::Relaxed)
    }

    pub(super) fn postpone(&self, record: &Record, case: Case, mut first: FirstDrawing) {
        let flagged_objects = case.findings.into_iter().filter_map(|finding| finding.object).collect();
        let kind =
            CaseKind { model: record.model.clone(), inputs: record.inputs.keys().cloned().collect(), flagged_objects };
        // Thousands may wait, and only the image is needed again.
        first.attempt.trace = Ok(Trace::default());
        let mut state = self.state();
        state.order.push((record.name.clone(), kind));
        state.postponed.insert(record.name.clone(), first);
    }

    /// The names of the postponed cases, from the last to the first: the samples, and the others.
    pub(super) fn rounds(&self) -> [Vec<String>; 2] {
        let (mut state, mut kinds, mut rounds) = (self.state(), HashSet::new(), [Vec::new(), Vec::new()]);
        for (name, kind) in std::mem::take(&mut state.order).into_iter().rev() {
            let (check, round) = if kinds.insert(kind) { (Check::Sample, 0) } else { (Check::Reversed, 1) };
            state.postponed.entry(name.clone()).and_modify(|first| first.check = check);
            rounds[round].push(name);
        }
        rounds
    }

    pub(super) fn take_postponed(&self, record: &Record) -> Option<FirstDrawing> {
        self.state().postponed.remove(&record.name)
    }

    /// Learns from a sample's trace in a fresh process and in a used one what the other cases' traces lack.
    pub(super) fn compare_traces(&self, record: &Record, fresh: &Trace, used: Option<&Trace>) {
        let steps = |trace: &Trace| trace.clone().only(|event| event.kind != Kind::Source).events;
        if used.is_none_or(|used| steps(used) != steps(fresh)) {
            self.traces_differ.store(true, Ordering::Relaxed);
        }
        let files = fresh.events.iter().filter(|event| event.kind == Kind::Source);
        let files = files.map(|event| Event::new(event.priority, event.at.clone(), Kind::Source));
        let mut state = self.state();
        let sources = state.sources.entry(record.model.clone()).or_default();
        sources.extend(files);
        sources.sort_by(|a, b| a.at.cmp(&b.at));
        sources.dedup();
    }

    /// The files that the samples of a case's model read.
    pub(super) fn sources_of_samples(&self, record: &Record) -> Vec<Event> {
        self.state().sources.get(&record.model).cloned().unwrap_or_default()
    }

    pub(super) fn see_in(&self, case: &str) {
        self.seen_in.get_or_init(|| case.to_owned());
    }

    pub(super) fn seen_in(&self) -> Option<&String> {
        self.seen_in.get()
    }

    fn needs_whole_trace(&self, priority: u32) -> bool {
        priority > 0 && self.traces.load(Ordering::Relaxed)
    }

    fn state(&self) -> MutexGuard<'_, State> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn one_slow_drawing_does_not_end_the_use_of_running_processes() {
        let is_quick = |seconds: &[u64]| {
            let mut pace = Pace::default();
            pace.record(Duration::from_secs(4), true);
            seconds.iter().for_each(|&took| pace.record(Duration::from_secs(took), false));
            pace.is_quick()
        };
        assert_eq!([is_quick(&[3]), is_quick(&[1, 1, 3, 3, 3]), is_quick(&[3, 3, 3])], [true, true, false]);
    }
}
