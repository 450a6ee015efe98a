//! What a run may take from a process of a persistent generator that has drawn other cases, and may remember them.
//!
//! Only a pass is taken from one, and only until any case shows that such a process draws otherwise than a fresh one.

use std::sync::OnceLock;
use std::sync::atomic::{AtomicBool, Ordering};

use imvar_engine::Verdict;
use imvar_trace::Kind;

use super::Plan;
use crate::generator::{Attempt, Process};
use crate::record::Record;

#[derive(Default)]
pub(super) struct Leaks {
    /// The first case that came out otherwise in a fresh process.
    seen_in: OnceLock<String>,
    /// Whether the generator has written a trace that this run would keep. A used process leaves out of its trace the
    /// files and the values that it has cached.
    traces: AtomicBool,
}

impl Leaks {
    /// Where to try a case first.
    pub(super) fn process(&self, plan: &Plan, record: &Record, priority: u32) -> Process {
        let would_not_stand = plan.twice || record.baseline().is_none() || self.needs_whole_trace(priority);
        if would_not_stand || self.seen_in().is_some() { Process::Fresh } else { Process::Any }
    }

    /// Whether an attempt can be taken as it is.
    pub(super) fn stands(&self, plan: &Plan, attempt: &Attempt, verdict: Verdict, priority: u32) -> bool {
        let mut events = attempt.trace.iter().flat_map(|trace| &trace.events);
        if events.any(|event| plan.learns_sources || event.kind != Kind::Source) {
            self.traces.store(true, Ordering::Relaxed);
        }
        attempt.used_since.is_none() || (verdict == Verdict::Pass && !self.needs_whole_trace(priority))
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
}
