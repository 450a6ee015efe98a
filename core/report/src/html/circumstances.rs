//! What the pages say of a report besides its results.

use std::collections::HashMap;

use imvar_engine::{Case, Verdict};
use serde::Serialize;

use super::Key;
use crate::Report;

#[derive(Clone, Debug, Default)]
pub(crate) struct Circumstances {
    pub(super) standings: HashMap<String, Standing>,
    pub(super) unfinished: usize,
    pub(super) is_hunt: bool,
}

/// Where a flagged case stands with the people who decide.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize)]
pub struct Standing {
    /// Changes whenever the case's result does. A decision comes back with the one that was shown.
    ///
    /// A `~` ends the part that names the result. What follows may tell one decision on that result from another.
    pub version: String,
    /// The decision that stands on it, if any.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub action: Option<super::Action>,
    /// Who decided, and why.
    #[serde(skip_serializing_if = "String::is_empty")]
    pub remark: String,
}

impl Standing {
    /// A short [`version`](Self::version) from any text that pins a result down.
    pub fn version_of(result: &str) -> String {
        Key::of(result, "").0
    }
}

impl Report {
    /// The faults that a hunt found. Each needs a person, and none waits for a baseline.
    pub fn of_faults(mut cases: Vec<Case>) -> Self {
        cases.iter_mut().for_each(|case| case.verdict = case.verdict.max(Verdict::Review));
        let mut report = Self::new(cases, None, &HashMap::new());
        report.circumstances.is_hunt = true;
        report
    }

    /// Says how each flagged case of a suite stands, by its name.
    pub fn with_standings(mut self, standings: HashMap<String, Standing>) -> Self {
        self.circumstances.standings = standings;
        self
    }

    /// Says how many cases its run has yet to reach.
    pub fn with_unfinished(mut self, cases: usize) -> Self {
        self.circumstances.unfinished = cases;
        self
    }
}
