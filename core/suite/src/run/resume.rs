//! Taking results from earlier, without what has gone out of date in between.

use std::collections::HashSet;

use rayon::prelude::*;

use super::{Plan, Run, RunOptions, spot_check};
use crate::conformity::Scope;
use crate::lock::Lock;
use crate::provenance::CurrentSources;
use crate::{Cases, Change, Error, Examiner, Redrawn, Result, StoredCase, Suite};

/// What a run found out about the results that it was to take from earlier.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Refreshed {
    /// How many cases it does again.
    pub outdated: usize,
    /// The most telling of the changes that have reached them.
    pub change: Option<Change>,
    /// What a spot check showed, though no change was seen. All cases then run.
    pub surprise: Option<Redrawn>,
    /// Whether it is the resumption of a run that has nothing left to do.
    pub only_repeats: bool,
}

impl<'s> Run<'s> {
    /// The last run again, of which only the cases without an outcome are left to do, and those that
    /// [`refresh`](Self::refresh) finds.
    pub fn resume(suite: &'s Suite) -> Result<Self> {
        let lock = suite.lock_results()?;
        let plan = Plan::read(suite)?;
        let plan = plan.ok_or_else(|| Error::Refused("there is no run to resume. Next: imvar run".to_owned()))?;
        Self::of_plan(suite, plan, lock)
    }

    pub(super) fn of_plan(suite: &'s Suite, plan: Plan, lock: Lock) -> Result<Self> {
        let Cases { stored, unreadable } = suite.cases()?;
        let (cases, others): (Vec<_>, Vec<_>) = stored.into_iter().partition(|it| plan.cases.contains(&it.record.id()));
        let untouched = others.iter().filter(|case| plan.untouched.contains(&case.record.id()));
        let scope = Some(Scope::of(cases.iter().chain(untouched), cases.len() + others.len() + unreadable.len()));
        let plan = Plan { overrides: suite.overrides.clone(), ..plan };
        let (left_out, lock) = (others.len(), Some(lock));
        Ok(Self { suite, plan, cases, unreadable, left_out, lock, scope, is_resumed: true, refreshed: None })
    }

    /// Makes sure of the results that a resumed run keeps, and of those that are left out as untouched. A case runs again
    /// if a change has reached it. Then a few of the rest are drawn again, and if one differs, all run. Executing a run
    /// does this first.
    pub fn refresh(&mut self, options: &RunOptions) -> Result<Refreshed> {
        if let Some(refreshed) = &self.refreshed {
            return Ok(refreshed.clone());
        }
        let mut refreshed = Refreshed::default();
        // An image that was handed in cannot be drawn again.
        let can_redraw = !self.suite.is_handed();
        if self.is_resumed {
            if can_redraw {
                refreshed = self.repeat_outdated(options)?;
            }
            self.plan.awaits_check |= self.cases.iter().any(|case| !case.is_done_in(&self.plan));
            refreshed.only_repeats = !self.plan.awaits_check;
        }
        if self.plan.awaits_check && can_redraw {
            // If it is killed during the check, this is the run to resume.
            self.store_plan()?;
            refreshed.surprise = self.spot_check(options)?;
        }
        if refreshed.surprise.is_some() {
            refreshed.outdated += self.repeat_all()?;
        }
        self.plan.awaits_check = false;
        Ok(self.refreshed.insert(refreshed).clone())
    }

    fn repeat_outdated(&mut self, options: &RunOptions) -> Result<Refreshed> {
        let (suite, plan) = (self.suite, &self.plan);
        let current = CurrentSources::new(suite, options.profile, options.built_in);
        current.prepare();
        let done = self.cases.par_iter_mut().filter(|case| case.is_done_in(plan));
        let outdated: Vec<_> = done.filter_map(|case| Some((current.change(case)?, case))).collect();
        let (mut changes, outdated): (Vec<_>, Vec<_>) = outdated.into_iter().unzip();
        let mut count = outdated.len();
        outdated.into_par_iter().try_for_each(|case| disown(suite, case))?;

        let mut touched = self.untouched()?;
        touched.retain(|case| current.is_affected(case));
        changes.extend(touched.iter().filter_map(|case| current.change(case)));
        count += touched.len();
        self.take_in(touched);
        Ok(Refreshed { outdated: count, change: changes.into_iter().min(), ..Refreshed::default() })
    }

    fn spot_check(&self, options: &RunOptions) -> Result<Option<Redrawn>> {
        let untouched = self.untouched()?;
        let kept = self.cases.iter().filter(|case| case.is_done_in(&self.plan)).chain(&untouched);
        let examiner = Examiner::new(self.suite, options.profile, options.built_in, options.stop)?;
        let differing = examiner.drawn_otherwise(&spot_check::sample(kept), options.jobs)?;
        // A cluster's generator may not work on the machine that submits.
        let counts = |redrawn: &Redrawn| !(matches!(redrawn, Redrawn::Failed(..)) && self.was_on_slurm());
        Ok(differing.into_iter().filter_map(|(_, redrawn)| redrawn).find(counts))
    }

    /// Something has changed that imvar cannot see, so no result in the suite can be vouched for. Returns how many cases
    /// that adds to the run.
    fn repeat_all(&mut self) -> Result<usize> {
        let untouched = self.untouched()?;
        let count = untouched.len() + self.cases.iter().filter(|case| case.is_done_in(&self.plan)).count();
        self.take_in(untouched);
        let (suite, plan) = (self.suite, &self.plan);
        let forget_generator = |case: &mut StoredCase| {
            let provenance = case.latest.iter_mut().filter_map(|outcome| outcome.provenance.as_mut());
            provenance.for_each(|provenance| provenance.generator.clear());
        };
        if self.lock.is_some() {
            suite.cases()?.stored.par_iter_mut().try_for_each(|case| {
                forget_generator(case);
                disown(suite, case)
            })?;
        }
        for case in &mut self.cases {
            forget_generator(case);
            case.latest.take_if(|outcome| outcome.run == plan.started);
        }
        Ok(count)
    }

    fn untouched(&self) -> Result<Vec<StoredCase>> {
        let mut cases = if self.plan.untouched.is_empty() { Vec::new() } else { self.suite.cases()?.stored };
        cases.retain(|case| self.plan.untouched.contains(&case.record.id()));
        Ok(cases)
    }

    fn take_in(&mut self, untouched: Vec<StoredCase>) {
        self.left_out -= untouched.len();
        let ids: HashSet<_> = untouched.iter().map(|case| case.record.id()).collect();
        self.plan.untouched.retain(|id| !ids.contains(id));
        self.plan.cases.extend(ids);
        self.cases.extend(untouched);
    }
}

/// Makes a case's outcome one of no run.
fn disown(suite: &Suite, case: &mut StoredCase) -> Result<()> {
    let Some(outcome) = &mut case.latest else { return Ok(()) };
    outcome.run = jiff::Timestamp::UNIX_EPOCH;
    suite.write_outcome(&case.record.id(), outcome)
}
