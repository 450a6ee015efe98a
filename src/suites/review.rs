//! Joins the review pages to a suite.

use std::collections::HashMap;

use imvar_engine::{Profile, Versions};
use imvar_report::Report;
use imvar_report::html::{Decision, ReviewStore, Shown, Standing};
use imvar_suite::{Action, Error, Signature, StoredCase, Suite};

use super::results::{self, RunResults};
use super::staleness::{self, stale_candidates};
use super::standings::{result, standings, version};

/// The last run of a suite, for a [`Server`](imvar_report::html::Server) to show and to store decisions in.
pub struct Review<'a> {
    suite: &'a Suite,
    profile: &'a Profile<'a>,
    by: String,
}

impl<'a> Review<'a> {
    /// `by` is who decides. It fails if there is no run to look at.
    pub fn new(suite: &'a Suite, profile: &'a Profile<'a>, by: String) -> anyhow::Result<Self> {
        RunResults::last(suite, None)?;
        Ok(Self { suite, profile, by })
    }

    fn refuse_outdated(&self, cases: &[&StoredCase]) -> anyhow::Result<()> {
        let outdated = staleness::outdated(&self.suite.reopened()?, cases, || Ok(self.profile))?;
        anyhow::ensure!(outdated.cases.is_empty(), "This is stale: {}. Next: imvar run", outdated.why);
        Ok(())
    }
}

impl ReviewStore for Review<'_> {
    fn results(&self) -> Result<(Report, HashMap<String, Standing>), String> {
        let RunResults { report, cases, .. } =
            RunResults::last(self.suite, self.profile.bands()).map_err(|error| error.to_string())?;
        let mut standings = standings(&cases);
        // The server may outlast a switch of branch. A suite file that cannot be read just now fails an accept.
        let stale = self.suite.reopened().map(|suite| stale_candidates(&suite, &cases)).unwrap_or_default();
        for (name, why) in stale {
            standings.entry(name).and_modify(|standing| standing.stale = Some(why));
        }
        Ok((report, standings))
    }

    fn versions(&self, shown: &Shown) -> Result<Versions, String> {
        let case = self.suite.case(&shown.name).map_err(|error| error.to_string())?;
        let outcome = case.outcome().filter(|_| has_result(&case, shown)).ok_or_else(|| outdated(shown))?;
        results::versions(self.suite, self.profile, outcome)
    }

    fn decide(&self, Decision { action, cases, comment }: &Decision) -> Result<(), String> {
        let stored = self.suite.cases().map_err(|error| error.to_string())?.stored;
        let by_name: HashMap<_, _> = stored.iter().map(|case| (case.name(), case)).collect();
        let candidate = |shown: &Shown| by_name.get(shown.name.as_str())?.shown();
        let seen = cases.iter().map(|it| candidate(it).ok_or_else(|| outdated(it))).collect::<Result<Vec<_>, _>>()?;

        if *action == Action::Accept {
            let chosen: Vec<_> = cases.iter().filter_map(|shown| by_name.get(shown.name.as_str()).copied()).collect();
            self.refuse_outdated(&chosen).map_err(|error| error.to_string())?;
        }

        let shown: HashMap<_, _> = cases.iter().map(|shown| (shown.name.as_str(), shown)).collect();
        let check = |case: &StoredCase| is_as_shown(*action, case, shown[case.name()]).map_err(Error::Refused);
        let why = Some(comment.trim().to_owned()).filter(|why| !why.is_empty());
        let decided = self.suite.decide_if(*action, &seen, &Signature { by: self.by.clone(), why }, check);
        decided.map(drop).map_err(|error| error.to_string())
    }
}

fn has_result(case: &StoredCase, shown: &Shown) -> bool {
    result(case).as_deref() == shown.version.split('~').next()
}

fn is_as_shown(action: Action, case: &StoredCase, shown: &Shown) -> Result<(), String> {
    let undoes_it = action == Action::Undo && version(case).as_ref() == Some(&shown.version);
    match case.decision() {
        _ if !has_result(case, shown) => Err(outdated(shown)),
        Some(other) if !undoes_it => Err(format!("{} has decided on {} since it was shown.", other.by, shown.name)),
        _ => Ok(()),
    }
}

fn outdated(shown: &Shown) -> String {
    format!("The result of {} has changed since it was shown. Look at it again.", shown.name)
}
