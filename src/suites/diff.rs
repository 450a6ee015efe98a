//! What a branch has accepted, as a report.

use std::collections::HashSet;

use imvar_engine::{Case, Listing, Profile, Versions};
use imvar_report::{Cause, Group, Report};
use imvar_suite::{Diff, StoredCase, Suite};

use super::results;

/// What [`diff`] found.
#[derive(Debug)]
#[non_exhaustive]
pub struct DiffResults {
    /// The cases and their groups. A group's cause says who accepted it, and why.
    pub report: Report,
    diff: Diff,
}

impl DiffResults {
    /// The commit that was compared with.
    pub fn commit(&self) -> &str {
        self.diff.commit()
    }

    /// Reads one of its cases again, for drawing.
    pub fn versions(&self, suite: &Suite, profile: &Profile, case: &Case) -> Result<Versions, String> {
        self.diff.versions(suite, profile, case)
    }
}

/// Compares the baselines at the commit where the working tree's branch left a git revision with those that are here
/// now. `on_progress` is told how many cases are done, and how many there are.
pub fn diff(
    suite: &Suite,
    profile: &Profile,
    revision: &str,
    listing: Listing,
    on_progress: &(dyn Fn(usize, usize) + Sync),
) -> anyhow::Result<DiffResults> {
    let mut diff = suite.diff(revision, profile, listing, on_progress)?;
    let report = results::report(suite, std::mem::take(&mut diff.cases), profile.bands(), &diff.stored);
    Ok(DiffResults { report: report.with_causes(|group| acceptances(group, &diff.stored)), diff })
}

/// Who gave a group's cases their baselines, and why.
fn acceptances(group: &Group, stored: &[StoredCase]) -> Option<Cause> {
    const MOST_NAMED: usize = 3;
    let case = |name: &String| stored.binary_search_by(|case| case.name().cmp(name)).ok().map(|at| &stored[at]);
    let mut seen = HashSet::new();
    let decisions = group.cases.iter().filter_map(|name| Some((name, case(name)?.baseline()?)));
    let distinct: Vec<_> = decisions.filter(|(_, it)| seen.insert((&it.by, &it.why))).collect();
    let named = distinct.iter().take(MOST_NAMED).map(|(_, decision)| match &decision.why {
        Some(why) => format!("accepted by {}: {why}", decision.by),
        None => format!("accepted by {}", decision.by),
    });
    let others = (distinct.len() > MOST_NAMED).then(|| "and more in `imvar history`".to_owned());
    let summary = named.chain(others).collect::<Vec<_>>().join("; ");
    Some(Cause { case: distinct.first()?.0.clone(), at: String::new(), summary })
}
