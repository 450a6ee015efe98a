//! Holds a suite's baselines against its profile.

use imvar_engine::{Case, Clause, Measured, Profile};
use imvar_report::Report;
use imvar_suite::{CheckedBaselines, Conformity, Filter, Suite};

use super::results;

/// What the error of a rule goes by, among the cases.
pub(super) const PROFILE: &str = "profile";

/// What [`check_baselines`] found.
#[derive(Debug)]
#[non_exhaustive]
pub struct BaselineResults {
    /// Each baseline, under its case's name.
    pub baselines: Vec<Measured>,
    /// The same as cases, with those that have like defects in groups.
    pub report: Report,
    /// What in the profile applies to none of them.
    pub conformity: Conformity,
}

/// Finds the defects in the baselines of the cases that a filter picks. A rule that applies in no case of the suite is
/// an error. `on_progress` is told how many are done, and how many there are.
pub fn check_baselines(
    suite: &Suite,
    profile: &Profile,
    filter: &Filter,
    on_progress: &(dyn Fn(usize, usize) + Sync),
) -> anyhow::Result<BaselineResults> {
    let CheckedBaselines { cases, mut baselines, conformity, .. } = suite.check(profile, filter, on_progress)?;
    baselines.extend(idle_rules(&conformity).map(|error| Measured::failed(PROFILE, error)));
    let report = results::report(suite, baselines.iter().map(Case::checked).collect(), None, &cases);
    Ok(BaselineResults { baselines, report, conformity })
}

/// The error for the rules that guard nothing, once every case has shown that.
pub(super) fn idle_rules(conformity: &Conformity) -> Option<String> {
    let rules = conformity.idle.iter().filter(|clause| matches!(clause, Clause::Rule { .. }));
    let lines: Vec<_> = rules.map(|rule| format!("{rule} resolves in no case.\n")).collect();
    (conformity.unseen == 0 && !lines.is_empty())
        .then(|| format!("{}Spell its names as `imvar measure` lists them, or take it out.", lines.concat()))
}
