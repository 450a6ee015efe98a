//! Accepting, rejecting, and taking either back.

use std::collections::HashSet;

use rayon::prelude::*;

use crate::plan::Plan;
use crate::record::Record;
use crate::{Action, Error, ImageId, Result, Shown, Signature, State, StoredCase, Suite};

impl Suite {
    /// Enters one decision on each of these cases or, if any is refused, on none. Returns the names of those that it
    /// changed: to decide as before is harmless.
    ///
    /// Accepting stores the very bytes that were shown. If a case has another result by now, the error is
    /// [`Error::Outdated`].
    pub fn decide(&self, action: Action, shown: &[Shown], signature: &Signature) -> Result<Vec<String>> {
        self.decide_if(action, shown, signature, |_| Ok(()))
    }

    /// Like [`decide`](Self::decide), unless `check` refuses one of the cases. Nobody else can decide in between.
    pub fn decide_if(
        &self,
        action: Action,
        shown: &[Shown],
        signature: &Signature,
        check: impl Fn(&StoredCase) -> Result<()> + Sync,
    ) -> Result<Vec<String>> {
        let _lock = self.lock_records()?;
        let plan = Plan::read(self)?;
        let entered = |shown: &Shown| {
            let case = self.case_under(&shown.case, plan.as_ref())?;
            check(&case)?;
            if case.shown().as_ref() != Some(shown) {
                return Err(Error::Outdated(shown.case.clone()));
            }
            let took_ms = case.outcome().filter(|_| action == Action::Accept).map(|it| (it.seconds * 1000.0) as u64);
            let mut record = self.changes(action, &case, &shown.candidate)?.then_some(case.record);
            record.iter_mut().for_each(|record| record.enter(action, shown.candidate.clone(), signature, took_ms));
            Ok(record)
        };
        let mut records: Vec<_> = shown.par_iter().filter_map(|it| entered(it).transpose()).collect::<Result<_>>()?;
        records.sort_by(|a, b| a.name.cmp(&b.name));
        records.dedup_by(|a, b| a.name == b.name);

        if action == Action::Accept {
            // Images first: a record must never name a baseline that the store lacks.
            let (baselines, candidates) = (self.baselines(), self.candidates());
            let images: HashSet<_> = records.iter().filter_map(Record::baseline).collect();
            images.par_iter().try_for_each(|image| baselines.copy_from(&candidates, image))?;
            let (kept, waiting) = (self.baseline_traces(), self.candidate_traces());
            records.par_iter().filter_map(Record::baseline_trace).try_for_each(|id| kept.copy_from(&waiting, &id))?;
        }
        self.write_records(&records)?;
        Ok(records.into_iter().map(|record| record.name).collect())
    }

    /// Whether the action would change anything, or why it may not be taken.
    fn changes(&self, action: Action, case: &StoredCase, candidate: &ImageId) -> Result<bool> {
        let refuse = |why: &str| Err(Error::Refused(format!("{}: {why}", case.name())));
        let is_baseline = case.record.baseline() == Some(candidate);
        match action {
            Action::Accept => Ok(!is_baseline),
            Action::Reject if is_baseline => refuse("its candidate was accepted. Undo that first."),
            Action::Reject => Ok(case.state() != State::Rejected),
            Action::Undo => match case.decision().map(|decision| &decision.replaced) {
                None => refuse("there is no decision to undo."),
                Some(Some(earlier)) if !self.baselines().contains(earlier) => {
                    refuse("the baseline that it had before was pruned, so it cannot go back.")
                }
                Some(_) => Ok(true),
            },
        }
    }
}
