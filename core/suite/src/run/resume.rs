//! Taking a run up again, without what has gone out of date in between.

use imvar_engine::Profile;
use rayon::prelude::*;

use super::{Plan, Run};
use crate::conformity::Scope;
use crate::lock::Lock;
use crate::provenance::CurrentSources;
use crate::{BuiltIn, Cases, Error, Result, StoredCase, Suite};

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
        Ok(Self { suite, plan, cases, unreadable, left_out: others.len(), lock: Some(lock), scope, outdated: None })
    }

    /// Has a resumed run do again the cases whose profile, generator or files have changed since they ran or were left
    /// out as untouched, and returns how many they are. Executing a run does this first.
    pub fn refresh(&mut self, profile: &Profile, built_in: Option<BuiltIn>) -> Result<usize> {
        if let Some(count) = self.outdated {
            return Ok(count);
        }
        let (suite, plan) = (self.suite, &self.plan);
        let current = CurrentSources::new(suite, profile, built_in);
        let disown = |case: &mut StoredCase| {
            let id = case.record.id();
            let Some(outcome) = &mut case.latest else { return Ok(0) };
            outcome.run = jiff::Timestamp::UNIX_EPOCH;
            suite.write_outcome(&id, outcome).map(|()| 1)
        };
        let outdated = self.cases.par_iter_mut().filter(|case| case.is_done_in(plan) && current.is_outdated(case));
        let outdated = outdated.map(disown).sum::<Result<usize>>()?;

        let mut touched = if plan.untouched.is_empty() { Vec::new() } else { suite.cases()?.stored };
        touched.retain(|case| plan.untouched.contains(&case.record.id()));
        let touched = suite.affected(touched, profile, built_in);
        let count = touched.len();
        for case in touched {
            self.plan.untouched.remove(&case.record.id());
            self.plan.cases.insert(case.record.id());
            self.cases.push(case);
        }
        self.left_out -= count;
        Ok(*self.outdated.insert(outdated + count))
    }
}
