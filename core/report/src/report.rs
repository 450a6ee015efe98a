use std::collections::HashMap;

use imvar_engine::{Bands, Case, Verdict};
use schemars::JsonSchema;
use serde::Serialize;

use crate::digest::Digest;
use crate::groups::{self, Cause, Group, Inputs};
use crate::standing::Standing;
use crate::text::sentence;
use crate::{Cohort, PassedOver, Plot};

/// The results of many cases, in the order of their names.
#[derive(Clone, Debug, Default)]
pub struct Report {
    pub(crate) cases: Vec<Case>,
    pub(crate) groups: Vec<Group>,
    pub(crate) left_out: usize,
    pub(crate) breaking_baselines: usize,
    pub(crate) passed_over: Vec<PassedOver>,
    /// What messages call the total that the bands are of, and the bands.
    pub(crate) bands: Option<(String, Vec<Band>)>,
    pub(crate) cohort: Cohort,
    pub(crate) standings: HashMap<String, Standing>,
    pub(crate) unfinished: usize,
    pub(crate) waiting: Vec<String>,
    pub(crate) is_hunt: bool,
    /// If its cases are orders: the plots of each, by its name.
    pub(crate) plots: Option<HashMap<String, Vec<Plot>>>,
}

/// How many cases changed by an amount in some range.
#[derive(Clone, Debug, Serialize, JsonSchema)]
pub(crate) struct Band {
    pub(crate) range: String,
    pub(crate) cases: usize,
}

impl Report {
    /// Gathers and groups cases, and counts them in the profile's bands if it has any.
    ///
    /// Where `inputs` has those of the cases, by name, a group says which input sets it apart.
    pub fn new(mut cases: Vec<Case>, bands: Option<&Bands>, inputs: &HashMap<&str, &Inputs>) -> Self {
        cases.sort_unstable_by(|a, b| a.name.cmp(&b.name));
        let bands = bands.map(|bands| {
            let counted = bands.count(&cases).into_iter().map(|(range, cases)| Band { range, cases });
            (bands.label().to_owned(), counted.collect())
        });
        Self { groups: groups::find(&cases, inputs), cases, bands, ..Self::default() }
    }

    /// The faults that a hunt found. Each needs a person, and none waits for a baseline.
    pub fn of_faults(mut cases: Vec<Case>) -> Self {
        cases.iter_mut().for_each(|case| case.verdict = case.verdict.max(Verdict::Review));
        Self { is_hunt: true, ..Self::new(cases, None, &HashMap::new()) }
    }

    /// Orders that were held against norms, with the plots of each by its name.
    pub fn of_orders(cases: Vec<Case>, plots: HashMap<String, Vec<Plot>>) -> Self {
        Self { plots: Some(plots), ..Self::new(cases, None, &HashMap::new()) }
    }

    /// Says how each flagged case of a suite stands, by its name.
    pub fn with_standings(self, standings: HashMap<String, Standing>) -> Self {
        Self { standings, ..self }
    }

    /// Says how many cases its run has yet to reach.
    pub fn with_unfinished(self, cases: usize) -> Self {
        Self { unfinished: cases, ..self }
    }

    /// Names the cases outside its run that an earlier run flagged, and that still need a person.
    pub fn with_waiting(self, cases: Vec<String>) -> Self {
        Self { waiting: cases, ..self }
    }

    /// Says how many further cases there are, which were not judged.
    pub fn leaving_out(self, cases: usize) -> Self {
        Self { left_out: cases, ..self }
    }

    /// Says how many of a suite's baselines break its profile. That has no bearing on the verdict.
    pub fn with_breaking_baselines(self, count: usize) -> Self {
        Self { breaking_baselines: count, ..self }
    }

    /// Says which files lay among the cases, and were not read.
    pub fn passing_over(self, files: Vec<PassedOver>) -> Self {
        Self { passed_over: files, ..self }
    }

    /// Gives it the regions of its scans.
    pub fn with_cohort(self, cohort: Cohort) -> Self {
        Self { cohort, ..self }
    }

    /// The regions of its scans, if it was given them.
    pub fn cohort(&self) -> &Cohort {
        &self.cohort
    }

    /// Gives each group its cause.
    pub fn with_causes(mut self, cause: impl Fn(&Group) -> Option<Cause>) -> Self {
        for group in &mut self.groups {
            group.cause = cause(group);
        }
        self
    }

    /// The cases.
    pub fn cases(&self) -> &[Case] {
        &self.cases
    }

    /// The groups, worst first. Each case that is new or needs review is in exactly one.
    pub fn groups(&self) -> &[Group] {
        &self.groups
    }

    /// The files that were not read, for which the verdict does not speak.
    pub fn passed_over(&self) -> &[PassedOver] {
        &self.passed_over
    }

    /// The worst verdict of any case.
    pub fn verdict(&self) -> Verdict {
        self.cases.iter().map(|case| case.verdict).max().unwrap_or_default()
    }

    /// The case with this name.
    pub(crate) fn case(&self, name: &str) -> Option<&Case> {
        self.cases.binary_search_by(|case| case.name.as_str().cmp(name)).ok().map(|place| &self.cases[place])
    }

    /// A group's title, and the changes beside it. One case with very many changes is told by its digest.
    pub(crate) fn told(&self, group: &Group) -> (String, Vec<String>) {
        let only = if let [name] = &group.cases[..] { self.case(name) } else { None };
        let Some((case, digest)) = only.and_then(|case| Some((case, Digest::of(&case.findings)?))) else {
            return (group.summary.clone(), group.beside_the_title().into_iter().cloned().collect());
        };
        let exceptions = digest.exceptions.iter().filter(|finding| finding.stands()).map(|finding| sentence(finding));
        (format!("{}: {}", case.name, digest.headline()), digest.lines().chain(exceptions).collect())
    }

    /// The group of each case that has one, by the case's name.
    pub(crate) fn memberships(&self) -> HashMap<&str, &Group> {
        self.groups.iter().flat_map(|group| group.cases.iter().map(move |name| (name.as_str(), group))).collect()
    }
}
