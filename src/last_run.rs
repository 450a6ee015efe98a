//! A suite's last run as a report, and its cases as pictures.

use std::collections::{HashMap, HashSet};

use anyhow::{Context, ensure};
use imvar_engine::{Bands, Case, Profile, Versions};
use imvar_report::{Group, Report};
use imvar_suite::{Cases, ImageFile, ImageId, Outcome, StoredCase, Suite};

use crate::causes::Witnesses;

/// The last run, as it is stored. Its groups are those that the run printed, whatever has been decided since.
pub(crate) struct LastRun {
    pub(crate) report: Report,
    /// In the order of their names.
    pub(crate) cases: Vec<StoredCase>,
}

impl LastRun {
    pub(crate) fn read(suite: &Suite, bands: Option<&Bands>) -> anyhow::Result<Self> {
        let Cases { stored, unreadable, .. } = suite.cases()?;
        let (cases, others): (Vec<_>, Vec<_>) = stored.into_iter().partition(StoredCase::in_last_run);
        ensure!(!cases.is_empty(), "there are no results yet. Next: imvar run");
        let judged = cases.iter().filter_map(StoredCase::outcome).map(|outcome| outcome.case.clone());
        let report = report(judged.chain(unreadable).collect(), bands, &cases).leaving_out(others.len());
        let witnesses = Witnesses::among(suite, &cases);
        Ok(Self { report: report.with_causes(|group| witnesses.cause(group)), cases })
    }

    /// The cases of the groups with these ids.
    pub(crate) fn cases_in(&self, ids: &[String]) -> anyhow::Result<Vec<StoredCase>> {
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

/// A report whose groups know the inputs of their cases.
pub(crate) fn report(judged: Vec<Case>, bands: Option<&Bands>, cases: &[StoredCase]) -> Report {
    let inputs: HashMap<_, _> = cases.iter().map(|case| (case.name(), case.inputs())).collect();
    Report::new(judged, bands, &inputs)
}

/// Reads the two images that an outcome is about.
pub(crate) fn versions(suite: &Suite, profile: &Profile, outcome: &Outcome) -> Result<Versions, String> {
    let unpack = |image: &Option<ImageId>| {
        image.as_ref().map(|image| suite.image(image)).transpose().map_err(|error| error.to_string())
    };
    let (baseline, candidate) = (unpack(&outcome.baseline)?, unpack(&outcome.candidate)?);
    profile.versions(baseline.as_ref().map(ImageFile::path), candidate.as_ref().map(ImageFile::path))
}
