//! Spot checks on a plugin's workers. One that remembers earlier scenes, as a cache by name does, may answer for the
//! candidate with the baseline's numbers, and so hide every change.

use std::sync::atomic::{AtomicBool, AtomicU64, Ordering};

use imvar_api::{Readings, Scene};

use super::Call;

/// Each check starts a process, so they grow rarer by this factor.
const SPACING: u64 = 16;
/// By then a worker has most likely served another case.
const FIRST_ACROSS_CASES: u64 = 3;
/// Sums in another order move a number by less than this share of itself, or of one unit.
const ROUNDING: f64 = 1e-9;

#[derive(Default)]
pub(crate) struct StateCheck {
    /// The calls so far that measured a case's first scene, that measured a second, and that compared two.
    counts: [AtomicU64; 3],
    has_failed: AtomicBool,
}

impl StateCheck {
    /// Whether a new worker should answer this call too. `earlier` is what was last measured for the same case.
    pub(crate) fn is_due(&self, call: Call, earlier: Option<&Scene>) -> bool {
        let (kind, first) = match (call, earlier) {
            (Call::Measure(_), None) => (0, FIRST_ACROSS_CASES),
            (Call::Measure(scene), Some(earlier)) if scene != earlier => (1, 1),
            (Call::Compare(both), _) if both.baseline() != both.candidate() => (2, FIRST_ACROSS_CASES),
            _ => return false,
        };
        let count = self.counts[kind].fetch_add(1, Ordering::Relaxed) + 1;
        count >= first && count == first * SPACING.pow((count / first).ilog(SPACING))
    }

    /// Holds a used worker's readings against a new one's.
    pub(crate) fn enter(&self, used: &Readings, fresh: &Readings) {
        let [used, fresh] = [used, fresh].map(|readings| {
            let mut numbers: Vec<_> = readings.iter().map(|one| ((one.metric(), one.subject()), one.value())).collect();
            numbers.sort_by(|a, b| a.0.cmp(&b.0).then(a.1.total_cmp(&b.1)));
            numbers
        });
        let agree = used.len() == fresh.len()
            && used.iter().zip(&fresh).all(|(a, b)| a.0 == b.0 && (a.1 - b.1).abs() <= ROUNDING * a.1.abs().max(1.0));
        self.has_failed.fetch_or(!agree, Ordering::Relaxed);
    }

    /// Once a check has failed, no answer of the plugin counts.
    pub(crate) fn verdict(&self) -> Result<(), String> {
        let fault = "a new process gave other readings for the same scene. It must keep no state between calls.";
        if self.has_failed.load(Ordering::Relaxed) { Err(fault.to_owned()) } else { Ok(()) }
    }
}
