//! A suite's run as a report, and its cases as pictures.

use std::collections::{HashMap, HashSet};

use anyhow::{Context, ensure};
use imvar_engine::{Bands, Case, Profile, Versions};
use imvar_report::{Group, Report};
use imvar_suite::{Cases, Conformity, ImageFile, ImageId, Outcome, State, StoredCase, Suite};

use super::causes::CauseFinder;

/// What a run came to.
#[derive(Debug)]
#[non_exhaustive]
pub struct RunResults {
    /// Its verdicts, and its groups with their causes.
    pub report: Report,
    /// The name of each case whose trace was of no use, and why.
    pub trace_problems: Vec<(String, String)>,
    /// How the baselines stand with the profile. Only a run that has just ended knows that.
    pub conformity: Conformity,
    /// The cases that a merge had left with two accepted images, and whose records now say which holds.
    pub settled: Vec<String>,
    /// In the order of their names.
    pub(super) cases: Vec<StoredCase>,
}

impl RunResults {
    /// The last run, as it is stored. Its groups are those that the run gave, whatever has been decided since.
    pub fn last(suite: &Suite, bands: Option<&Bands>) -> anyhow::Result<Self> {
        let Cases { stored, unreadable, .. } = suite.cases()?;
        let (cases, others): (Vec<_>, Vec<_>) = stored.into_iter().partition(StoredCase::in_last_run);
        let unfinished = suite.unfinished(&others)?;
        ensure!(cases.len() + unfinished > 0, "there are no results yet. Next: imvar run");
        let judged = cases.iter().filter_map(StoredCase::outcome).map(|outcome| outcome.case.clone());
        let report = report(suite, judged.chain(unreadable).chain(suite.failure()?).collect(), bands, &cases);
        let waiting = others.iter().filter(|case| matches!(case.state(), State::Error | State::Review | State::New));
        let report = report.with_waiting(waiting.map(|case| case.name().to_owned()).collect());
        let report = report.leaving_out(others.len() - unfinished).with_unfinished(unfinished);
        let finder = CauseFinder::among(suite, &cases);
        let report = report.with_causes(|group| finder.cause(group));
        Ok(Self { report, trace_problems: Vec::new(), conformity: Conformity::default(), settled: Vec::new(), cases })
    }

    /// What the suite has stored of its cases. It may be empty if all of them passed.
    pub fn stored(&self) -> &[StoredCase] {
        &self.cases
    }

    /// Reads one of its cases again, for drawing.
    pub fn versions(&self, suite: &Suite, profile: &Profile, case: &Case) -> Result<Versions, String> {
        let at = self.cases.binary_search_by(|stored| stored.name().cmp(&case.name)).ok();
        match at.and_then(|at| self.cases[at].outcome()) {
            Some(outcome) if outcome.case == *case => versions(suite, profile, outcome),
            _ => Err("Its result has changed since the run.".to_owned()),
        }
    }

    /// The cases of the groups with these ids.
    pub(super) fn cases_in(&self, ids: &[String]) -> anyhow::Result<Vec<StoredCase>> {
        let mut names = HashSet::new();
        for id in ids {
            names.extend(self.group(id)?.cases.iter().map(String::as_str));
        }
        Ok(self.cases.iter().filter(|case| names.contains(case.name())).cloned().collect())
    }

    fn group(&self, id: &str) -> anyhow::Result<&Group> {
        let group = self.report.groups().iter().find(|group| group.id.eq_ignore_ascii_case(id));
        group.with_context(|| {
            format!(
                "the last run has no group `{id}`. `imvar run --resume` lists its groups again, as does `imvar review`."
            )
        })
    }
}

/// A report whose groups know the inputs of their cases. One that a model never reads can set no group apart.
pub(super) fn report(suite: &Suite, judged: Vec<Case>, bands: Option<&Bands>, cases: &[StoredCase]) -> Report {
    let unread = suite.unread_inputs(cases);
    let read = |case: &StoredCase| {
        let mut inputs = case.inputs().clone();
        inputs.retain(|name, _| unread.get(case.model()).is_none_or(|unread| !unread.contains(name.as_str())));
        inputs
    };
    let inputs: Vec<_> = cases.iter().map(read).collect();
    Report::new(judged, bands, &cases.iter().map(StoredCase::name).zip(&inputs).collect::<HashMap<_, _>>())
        .with_standings(super::standings::standings(cases))
}

/// Reads the two images that an outcome is about.
pub(super) fn versions(suite: &Suite, profile: &Profile, outcome: &Outcome) -> Result<Versions, String> {
    let unpack = |image: &Option<ImageId>| {
        image.as_ref().map(|image| suite.image(image)).transpose().map_err(|error| error.to_string())
    };
    let (baseline, candidate) = (unpack(&outcome.baseline)?, unpack(&outcome.candidate)?);
    let profile = profile.variant(outcome.case.name.split_once('/').unwrap_or_default().0);
    profile.versions(
        &outcome.case.name,
        baseline.as_ref().map(ImageFile::path),
        candidate.as_ref().map(ImageFile::path),
    )
}
