//! The cases of a suite, each with what is known of it now.

use std::path::PathBuf;

use imvar_engine::{Case, Verdict};
use rayon::prelude::*;
use schemars::JsonSchema;
use serde::Serialize;

use crate::plan::Plan;
use crate::record::{CaseId, Record};
use crate::{Action, Decision, Error, ImageId, Inputs, Outcome, Result, Suite, format};

/// Where a case stands.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum State {
    /// Its generator failed, or what it wrote could not be judged.
    Error,
    /// It differs from its baseline, and nobody has decided.
    Review,
    /// It has no baseline, and nobody has decided.
    New,
    /// A person found its candidate wrong.
    Rejected,
    /// A person made its candidate the baseline.
    Accepted,
    /// It passed in the last run, or that run proved that nothing has touched it since it passed.
    Pass,
    /// The last run left it out or did not reach it, or it has changed since.
    NotRun,
}

/// A case's candidate, as a person saw it. It comes from [`StoredCase::shown`].
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Shown {
    /// The case's name.
    pub case: String,
    /// The candidate.
    pub candidate: ImageId,
}

/// Every case of a suite.
#[derive(Debug)]
#[non_exhaustive]
pub struct Cases {
    /// Those that could be read, in the order of their names.
    pub stored: Vec<StoredCase>,
    /// An error for each record that could not, under its file's name.
    pub unreadable: Vec<Case>,
}

/// A model with one set of inputs, the decisions on it, and its latest outcome.
#[derive(Clone, Debug)]
pub struct StoredCase {
    pub(crate) record: Record,
    /// It may no longer hold. Even then, it tells how long the case takes.
    pub(crate) latest: Option<Outcome>,
    of_last_run: bool,
    is_untouched: bool,
}

impl StoredCase {
    pub(crate) fn is_done_in(&self, plan: &Plan) -> bool {
        self.outcome().is_some_and(|outcome| outcome.run == plan.started)
    }

    /// `MODEL-STEM/NAME`.
    pub fn name(&self) -> &str {
        &self.record.name
    }

    /// The stem of its model, by which it gets its [variant](imvar_engine::Profile::variant) of the profile.
    pub fn stem(&self) -> &str {
        self.record.stem()
    }

    /// The model, as the generator is given it.
    pub fn model(&self) -> &str {
        &self.record.model
    }

    /// The inputs, as the generator is given them.
    pub fn inputs(&self) -> &Inputs {
        &self.record.inputs
    }

    /// The decision that gave it its present baseline.
    pub fn baseline(&self) -> Option<&Decision> {
        self.record.acceptance()
    }

    /// Every decision, oldest first.
    pub fn history(&self) -> &[Decision] {
        &self.record.history
    }

    /// Its latest outcome. A run that leaves a case out does not take that away: see [`Self::in_last_run`].
    pub fn outcome(&self) -> Option<&Outcome> {
        self.latest.as_ref().filter(|outcome| outcome.holds_for(&self.record))
    }

    /// Whether it has an outcome, and from the last run.
    pub fn in_last_run(&self) -> bool {
        self.of_last_run && self.outcome().is_some()
    }

    /// The decision that stands on its outcome's candidate.
    pub fn decision(&self) -> Option<&Decision> {
        let Shown { candidate, .. } = self.shown()?;
        self.record.standing().pop().filter(|decision| decision.image == candidate)
    }

    /// What [`Suite::decide`] needs, if the outcome is one that a person can decide on.
    pub fn shown(&self) -> Option<Shown> {
        let outcome =
            self.outcome().filter(|outcome| matches!(outcome.case.verdict, Verdict::New | Verdict::Review))?;
        Some(Shown { case: self.name().to_owned(), candidate: outcome.candidate.clone()? })
    }

    /// Where it stands. Trouble from an earlier run is still trouble, but a pass counts from the last run only.
    pub fn state(&self) -> State {
        let Some(outcome) = self.outcome() else { return State::NotRun };
        let was_accepted = outcome.candidate.as_ref() == self.record.baseline();
        match outcome.case.verdict {
            Verdict::Error => State::Error,
            Verdict::Pass if self.of_last_run || self.is_untouched => State::Pass,
            Verdict::Pass => State::NotRun,
            _ if was_accepted && self.of_last_run => State::Accepted,
            _ if was_accepted && self.is_untouched => State::Pass,
            _ if was_accepted => State::NotRun,
            _ if self.decision().is_some_and(|decision| decision.action == Action::Reject) => State::Rejected,
            Verdict::New => State::New,
            Verdict::Review => State::Review,
        }
    }
}

impl Suite {
    /// Reads every case.
    pub fn cases(&self) -> Result<Cases> {
        let plan = Plan::read(self)?;
        let paths = self.record_paths()?;
        let read = |path: &PathBuf| Ok(self.read_record(path)?.map(|record| self.with_outcome(record, plan.as_ref())));
        let read: Vec<Result<_>> = paths.par_iter().map(read).collect();

        let (mut cases, mut errors) = (Cases { stored: Vec::new(), unreadable: Vec::new() }, Vec::new());
        for (path, case) in paths.iter().zip(read) {
            match case {
                Ok(case) => cases.stored.extend(case),
                Err(error) => {
                    let name = path.strip_prefix(self.folder()).unwrap_or(path).to_string_lossy();
                    cases.unreadable.push(Case::failed(name, error.to_string()));
                    errors.push(error);
                }
            }
        }
        format::refuse_whole(errors)?;
        cases.stored.sort_by(|a, b| a.name().cmp(b.name()));
        Ok(cases)
    }

    /// Those that can be read, in no order, without the help of other threads.
    pub(crate) fn cases_one_by_one(&self) -> impl Iterator<Item = StoredCase> {
        let records = self.record_paths().into_iter().flatten().filter_map(|path| self.read_record(&path).ok()?);
        records.map(|record| self.with_outcome(record, None))
    }

    /// Whether there is a run that [`Run::resume`](crate::Run::resume) can take up.
    pub fn has_run(&self) -> bool {
        self.plan_path().exists()
    }

    /// Reads one case, by its full name.
    pub fn case(&self, name: &str) -> Result<StoredCase> {
        self.case_under(name, Plan::read(self)?.as_ref())
    }

    /// How many of these cases the last run has yet to reach, since it is still going or was stopped.
    pub fn unfinished(&self, cases: &[StoredCase]) -> Result<usize> {
        let Some(plan) = Plan::read(self)? else { return Ok(0) };
        let was_reached = |case: &StoredCase| case.latest.as_ref().is_some_and(|outcome| outcome.run == plan.started);
        Ok(cases.iter().filter(|case| plan.cases.contains(&case.record.id()) && !was_reached(case)).count())
    }

    pub(crate) fn case_under(&self, name: &str, plan: Option<&Plan>) -> Result<StoredCase> {
        let record = self.read_record(&self.record_path(&CaseId::of(name)))?;
        let record = record.ok_or_else(|| Error::Refused(format!("there is no case `{name}`.")))?;
        Ok(self.with_outcome(record, plan))
    }

    pub(crate) fn with_outcome(&self, record: Record, plan: Option<&Plan>) -> StoredCase {
        let id = record.id();
        let latest = self.read_outcome(&id);
        let of_last_run = latest.as_ref().zip(plan).is_some_and(|(outcome, plan)| outcome.run == plan.started);
        let is_untouched = plan.is_some_and(|plan| plan.untouched.contains(&id) && !plan.awaits_check);
        StoredCase { record, latest, of_last_run, is_untouched }
    }
}
