//! Which cases a decision on many takes in.

use anyhow::{bail, ensure};
use imvar_engine::{Catalog, Finding};
use imvar_suite::{Action, Filter, Signature, State, StoredCase, Suite};

use super::{Outdated, RunResults, staleness};

/// What [`decide`] did. Cases go by their names.
#[derive(Debug)]
#[non_exhaustive]
pub struct DecisionResults {
    /// The cases that it changed.
    pub decided: Vec<String>,
    /// The new cases that became a baseline in spite of a defect.
    pub with_defect: Vec<String>,
    /// The cases that stayed out, being rejected or from an earlier run.
    pub held_back: Vec<String>,
    /// How many of those await a decision.
    pub from_earlier_runs: usize,
    /// The cases that stayed out, since the generator no longer draws their candidates.
    pub outdated: Outdated,
    /// How many could not be accepted, since they ended in an error.
    pub errors: usize,
    /// How many records of the suite cannot be read. They are not counted where groups are given.
    pub unreadable: usize,
}

/// Accepts or rejects the cases that a filter picks, or undoes the decision on them. With the ids of `groups` of the
/// last run, it picks among those only.
///
/// Only a case that the filter names in full may overturn a decision, or be of an earlier run. A candidate that is
/// [stale](crate::stale_candidates) is drawn again, and accepted only if it comes out the same.
pub fn decide(
    suite: &Suite,
    action: Action,
    filter: &Filter,
    groups: &[String],
    signature: &Signature,
) -> anyhow::Result<DecisionResults> {
    decide_with(&crate::catalog(), suite, action, filter, groups, signature)
}

/// Like [`decide`], for a suite whose profile needs more than is built in.
pub fn decide_with(
    catalog: &Catalog,
    suite: &Suite,
    action: Action,
    filter: &Filter,
    groups: &[String],
    signature: &Signature,
) -> anyhow::Result<DecisionResults> {
    let (cases, unreadable) = if groups.is_empty() {
        let all = suite.cases()?;
        (all.stored, all.unreadable.len())
    } else {
        (RunResults::last(suite, None)?.cases_in(groups)?, 0)
    };
    let cases = filter.select(cases)?;
    ensure!(cases.iter().any(|case| case.outcome().is_some()), "there are no results yet. Next: imvar run");

    let (mut due, mut held_back, mut errors) = (Vec::new(), Vec::new(), 0);
    for case in &cases {
        let is_named = filter.cases.iter().any(|name| name == case.name());
        match case.state() {
            State::Error if is_named => bail!("{}: it ended in an error, which cannot be decided on.", case.name()),
            State::Error => errors += usize::from(action == Action::Accept && case.in_last_run()),
            _ if is_named && case.outcome().is_none() => {
                bail!("{}: it has no result. Next: imvar run", case.name())
            }
            _ if is_named || is_due(action, case) => due.push(case),
            State::Rejected if action == Action::Accept => held_back.push(case.name().to_owned()),
            State::New | State::Review if action != Action::Undo => held_back.push(case.name().to_owned()),
            _ => {}
        }
    }
    let mut outdated = Outdated::default();
    if action == Action::Accept {
        let as_run = suite.reopened()?.judged_as_last_run()?;
        outdated = staleness::outdated(&as_run, &due, || Ok(as_run.profile(catalog)?))?;
        due.retain(|case| outdated.cases.binary_search_by(|name| name.as_str().cmp(case.name())).is_err());
    }
    let shown: Vec<_> = due.iter().filter_map(|case| case.shown()).collect();
    let decided = suite.decide(action, &shown, signature)?;
    let with_defect = due.iter().filter(|case| action == Action::Accept && is_new_with_defect(case));
    let with_defect = with_defect.map(|case| case.name().to_owned()).collect();
    let is_waiting = |case: &&StoredCase| !case.in_last_run() && matches!(case.state(), State::New | State::Review);
    let is_named = |case: &&StoredCase| filter.cases.iter().any(|name| name == case.name());
    let from_earlier_runs =
        cases.iter().filter(is_waiting).filter(|it| action != Action::Undo && !is_named(it)).count();
    Ok(DecisionResults { decided, with_defect, held_back, from_earlier_runs, outdated, errors, unreadable })
}

/// Whether a case has no baseline yet, and a defect that a person should see before it gets one.
pub fn is_new_with_defect(case: &StoredCase) -> bool {
    case.state() == State::New && case.outcome().is_some_and(|it| it.case.findings.iter().any(Finding::stands))
}

/// Whether a decision on many cases takes this one in. It never overturns another, nor reaches back to an earlier run.
fn is_due(action: Action, case: &StoredCase) -> bool {
    case.in_last_run()
        && match action {
            Action::Accept | Action::Reject => matches!(case.state(), State::New | State::Review),
            Action::Undo => case.decision().is_some(),
        }
}
