//! Draws a case as often as it takes to have a result that [no leak](super::leaks) is behind.

use imvar_engine::Verdict;
use imvar_trace::{Trace, Tracing};

use super::leaks::{Check, FirstDrawing};
use super::trial::Trial;
use crate::Result;
use crate::examiner::Judgement;
use crate::generator::{Attempt, Ended, Process};
use crate::record::Record;

impl Trial<'_> {
    /// `None` if the case is postponed, or the run was stopped first.
    pub(super) fn confirmed(&self, record: &Record, priority: u32) -> Result<Option<(Attempt, Judgement)>> {
        if let Some(first) = self.leaks.take_postponed(record) {
            return self.drawn_again(record, &first, priority);
        }
        let process = self.leaks.process(self.plan, record, priority);
        let Some((attempt, judgement)) = self.draw(process, record, priority)? else { return Ok(None) };
        let verdict = judgement.case.verdict;
        if self.leaks.stands(self.plan, &attempt, verdict, priority) {
            return Ok(Some((attempt, judgement)));
        }
        let first = FirstDrawing { attempt, verdict, candidate: judgement.candidate, check: Check::Fresh };
        if matches!(verdict, Verdict::New | Verdict::Review) && self.leaks.may_postpone(self.plan) {
            self.leaks.postpone(record, judgement.case, first);
            return Ok(None);
        }
        self.drawn_again(record, &first, priority)
    }

    fn drawn_again(
        &self,
        record: &Record,
        first: &FirstDrawing,
        priority: u32,
    ) -> Result<Option<(Attempt, Judgement)>> {
        let priority = priority.max(if first.verdict == Verdict::Review { Tracing::VALUES } else { 0 });
        let may_be_used = first.check == Check::Reversed && self.leaks.trusts_used();
        let mut process = if may_be_used { Process::Any } else { Process::Fresh };
        loop {
            let Some((second, judgement)) = self.draw(process, record, priority)? else { return Ok(None) };
            let is_fresh = second.used_since.is_none();
            // A used process that fails may only have run out of memory, but one that draws something else has a leak.
            let has_failed = !is_fresh && judgement.candidate.is_none();
            let differs = !has_failed && first.candidate.is_some() && self.differ(record, first, &second, &judgement);
            if differs {
                self.leaks.see_in(&record.name);
            } else if let (Check::Sample, Ok(trace)) = (first.check, &second.trace)
                && !trace.events.is_empty()
            {
                self.leaks.compare_traces(record, trace, self.trace_of_a_used_process(record, priority)?.as_ref());
            }
            if is_fresh || !(differs || has_failed) {
                return Ok(Some((second, judgement)));
            }
            process = Process::Fresh;
        }
    }

    fn differ(&self, record: &Record, first: &FirstDrawing, second: &Attempt, judgement: &Judgement) -> bool {
        let changes = || self.examiner.changes(record, &first.attempt.output, &second.output);
        first.candidate != judgement.candidate
            && (first.verdict != judgement.case.verdict || changes().is_ok_and(|changes| !changes.is_empty()))
    }

    /// `None` if it fails.
    fn trace_of_a_used_process(&self, record: &Record, priority: u32) -> Result<Option<Trace>> {
        loop {
            let attempt = self.examiner.generate_in(Process::Any, record, Tracing::at(priority))?;
            match attempt.ended {
                // Another sample had just taken the place of the used process.
                Ended::Wrote if attempt.used_since.is_none() => {}
                Ended::Wrote => return Ok(attempt.trace.ok()),
                Ended::Failed(_) | Ended::Stopped => return Ok(None),
            }
        }
    }

    fn draw(&self, process: Process, record: &Record, priority: u32) -> Result<Option<(Attempt, Judgement)>> {
        let attempt = self.examiner.generate_in(process, record, Tracing::at(priority))?;
        Ok(self.examiner.judge(record, &attempt)?.map(|judgement| (attempt, judgement)))
    }
}
