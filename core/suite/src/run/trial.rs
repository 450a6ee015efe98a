//! One case of a run: generate, judge, and keep what a person will need.

use std::collections::HashSet;
use std::fs;
use std::sync::{Mutex, MutexGuard, PoisonError};

use imvar_engine::{Case, Verdict};
use imvar_trace::{Kind, Trace, Tracing};

use super::leaks::Leaks;
use super::{Judged, Plan};
use crate::error::At;
use crate::examiner::Judgement;
use crate::generator::{Attempt, Ended};
use crate::provenance::CurrentSources;
use crate::record::Record;
use crate::{Examiner, Outcome, Result, StoredCase};

/// With less room than this, a failure is more likely the disk's than the case's.
const LEAST_FREE_BYTES: usize = 1 << 20;

/// An image that cannot be judged is kept for a person to look into, unless that would take long and fill the disk.
const LARGEST_KEPT_UNREAD_BYTES: u64 = 64 << 20;

pub(super) struct Trial<'a> {
    pub(super) plan: &'a Plan,
    pub(super) examiner: Examiner<'a>,
    current: &'a CurrentSources<'a>,
    pub(super) leaks: Leaks,
    /// The models of which this run has flagged a case, and is likely to flag more.
    flagged_models: Mutex<HashSet<String>>,
}

impl<'a> Trial<'a> {
    pub(super) fn new(plan: &'a Plan, examiner: Examiner<'a>, current: &'a CurrentSources<'a>) -> Self {
        Self { plan, examiner, current, leaks: Leaks::default(), flagged_models: Mutex::default() }
    }

    /// Runs a case and stores its outcome. `None` if it is postponed, or the run was stopped first.
    pub(super) fn run(&self, stored: &StoredCase) -> Result<Option<Judged>> {
        let (suite, record) = (self.examiner.suite, &stored.record);
        let has_trace = record.baseline_trace().is_some_and(|id| suite.has_baseline_trace(&id));
        let priority = self.plan.priority.max(self.least_priority(stored, has_trace));
        let watch = self.current.watch(stored);
        let Some((mut attempt, Judgement { mut case, baseline, candidate })) = self.confirmed(record, priority)? else {
            return Ok(None);
        };
        let priority = attempt.priority;
        // A used process does not name again the files that it has read for earlier cases.
        let is_second_drawing = attempt.used_since.is_some() && case.verdict != Verdict::Pass;
        let likely_sources = if is_second_drawing { self.leaks.sources_of_samples(record) } else { Vec::new() };
        let are_sources_guessed = !likely_sources.is_empty();
        if let Ok(trace) = &mut attempt.trace {
            trace.events.extend(likely_sources);
        }
        if self.plan.twice && matches!(case.verdict, Verdict::New | Verdict::Review) {
            let again = self.examiner.generate(record, Tracing::at(self.plan.priority))?;
            let difference = match &again.ended {
                Ended::Stopped => return Ok(None),
                Ended::Failed(why) => Some(again.telling(&why.to_string())),
                Ended::Wrote => self.difference(record, &attempt, &again),
            };
            if let Some(difference) = difference {
                let error = format!("the generator is not deterministic. The second time, {difference}");
                case = Case::failed(&record.name, error);
            }
        }
        if let Some(error) = &mut case.error {
            ensure_room(&attempt)?;
            *error = attempt.telling(error);
        }

        let is_error = case.verdict == Verdict::Error;
        let is_large = || attempt.output.metadata().is_ok_and(|file| file.len() > LARGEST_KEPT_UNREAD_BYTES);
        let candidate = candidate.filter(|_| case.verdict != Verdict::Pass && !(is_error && is_large()));
        if let Some(image) = &candidate {
            suite.candidates().put(image, &attempt.output)?;
            // An earlier version of the scripts may have drawn the same image from other lines.
            let (traces, id) = (suite.candidate_traces(), record.trace_of(image));
            traces.remove(&id)?;
            if let Ok(trace) = &attempt.trace
                && priority >= Tracing::VALUES
            {
                traces.put(&id, trace)?;
            } else if case.verdict == Verdict::Review && priority < Tracing::VALUES {
                // So that an accept has the trace to store with the image.
                self.full_trace(record)?.map_or(Ok(()), |trace| {
                    self.flagged_models().insert(record.model.clone());
                    traces.put(&id, &trace)
                })?;
            }
        } else if let Ok(trace) = &attempt.trace
            && case.verdict == Verdict::Pass
            && baseline.as_ref() == record.baseline()
            && (!has_trace || self.plan.priority > 0)
        {
            self.keep_trace(record, trace, priority)?;
        }

        let names_sources = attempt.used_since.is_none() || is_second_drawing || self.plan.learns_sources;
        let trace = attempt.trace.as_ref().ok().filter(|_| names_sources);
        let mut provenance = self.current.provenance(stored, watch.back_to(attempt.used_since), trace, priority);
        provenance.is_partial |= are_sources_guessed;
        let outcome = Outcome {
            provenance: Some(provenance),
            trace_problem: self.trace_problem(&attempt).filter(|_| !is_error),
            case,
            baseline,
            candidate,
            seconds: attempt.took.as_secs_f64(),
            log: attempt.log,
            run: self.plan.started,
            fingerprint: record.fingerprint(),
        };
        suite.write_outcome(&record.id(), &outcome)?;
        Ok(Some(Judged { is_unconfirmed: attempt.used_since.is_some(), ..outcome.into() }))
    }

    /// What a case needs of this run, whatever priority was asked for.
    fn least_priority(&self, stored: &StoredCase, has_trace: bool) -> u32 {
        // Tracing a case of a persistent generator takes a fresh process, which costs more than it would save.
        let is_persistent = self.examiner.suite.settings.generator.as_ref().is_some_and(|program| program.persistent);
        if !has_trace || (!is_persistent && self.flagged_models().contains(stored.model())) {
            // By the time that the trace is wanted, this version of the generator will be gone.
            Tracing::VALUES
        } else if self.examiner.generator.is_built_in() {
            if self.current.still_holds(stored) { 0 } else { Tracing::BRANCHES }
        } else if self.plan.learns_sources {
            Tracing::VALUES
        } else {
            0
        }
    }

    /// Makes the trace of a pass the baseline's. Only full traces are stored, so a lesser one that shows the stored one
    /// to be out of date has the case generated once more. It goes where git sees it only if a priority was asked for.
    fn keep_trace(&self, record: &Record, trace: &Trace, priority: u32) -> Result<()> {
        let (suite, Some(id)) = (self.examiner.suite, record.baseline_trace()) else { return Ok(()) };
        let traces = if self.plan.priority > 0 { suite.baseline_traces() } else { suite.learned_traces() };
        if priority >= Tracing::VALUES {
            return traces.put(&id, trace);
        }
        let stored = traces.read(&id).ok().flatten();
        let events = |trace: Trace| {
            let mut events = trace.only(|event| event.priority <= priority && event.kind != Kind::Source).events;
            events.iter_mut().for_each(|event| event.depends_on.clear());
            events
        };
        if stored.is_some_and(|stored| events(stored) == events(trace.clone())) {
            return Ok(());
        }
        self.full_trace(record)?.map_or(Ok(()), |full| traces.put(&id, &full))
    }

    fn full_trace(&self, record: &Record) -> Result<Option<Trace>> {
        let attempt = self.examiner.generate(record, Tracing::at(Tracing::VALUES))?;
        Ok(attempt.trace.ok().filter(|_| matches!(attempt.ended, Ended::Wrote)))
    }

    fn flagged_models(&self) -> MutexGuard<'_, HashSet<String>> {
        self.flagged_models.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// A generator need not trace, so its silence is worth a word only to someone who asked for a trace.
    fn trace_problem(&self, attempt: &Attempt) -> Option<String> {
        match &attempt.trace {
            Ok(trace) if trace.events.is_empty() && self.plan.priority > 0 => {
                Some(format!("the generator wrote no trace to IMVAR_TRACE at priority {}.", self.plan.priority))
            }
            trace => trace.as_ref().err().cloned(),
        }
    }

    fn difference(&self, record: &Record, first: &Attempt, second: &Attempt) -> Option<String> {
        match self.examiner.changes(record, &first.output, &second.output) {
            Ok(changes) => changes.into_iter().next().map(|change| match change.object {
                Some(object) => format!("{object}: {}", change.message),
                None => change.message,
            }),
            Err(error) => Some(error),
        }
    }
}

/// Ends the run if the disk is full. Otherwise what the generator could not write would be held against the case.
fn ensure_room(attempt: &Attempt) -> Result<()> {
    let probe = attempt.output.with_file_name("room");
    match fs::write(&probe, vec![0; LEAST_FREE_BYTES]) {
        // The generator may have removed the folder, which is its own failure.
        Err(error) if error.kind() == std::io::ErrorKind::NotFound => Ok(()),
        written => written.at(&probe),
    }
}
