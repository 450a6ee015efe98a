//! The data of the overview. A case that passes takes little more than its name, so that 22,500 load at once.

use std::collections::{BTreeMap, HashMap};

use imvar_engine::{Case, Verdict};
use serde::Serialize;

use super::cohort::{self, Spread};
use super::{Key, Standing, call};
use crate::text::{breaking_baselines, left_out, sentence, summary};
use crate::worst::{self, WorstCase};
use crate::{Cause, Group, Report};

/// Of one group. A map may have a hundred thousand, which its own page lists.
const MOST_CHANGES: usize = 100;

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Overview<'r> {
    summary: String,
    left_out: Option<String>,
    breaking_baselines: Option<String>,
    /// How many cases the run has yet to reach.
    unfinished: usize,
    /// The cases outside the run that still need a person.
    waiting: &'r [String],
    is_hunt: bool,
    are_orders: bool,
    can_decide: bool,
    groups: Vec<GroupRow<'r>>,
    flagged: Vec<Row<'r>>,
    /// Name and deviation.
    passed: Vec<(&'r str, f32)>,
    /// Path and reason.
    passed_over: Vec<(&'r str, String)>,
    cohort: Vec<Spread<'r>>,
    /// The keys of the cases that pass and have a page all the same, by their names.
    passed_pages: BTreeMap<&'r str, Key>,
    worst: Vec<WorstCase<'r>>,
}

#[derive(Serialize)]
struct GroupRow<'r> {
    id: &'r str,
    summary: String,
    /// Those that the summary does not say.
    changes: Vec<String>,
    /// How many there are in all.
    count: usize,
    cause: Option<&'r Cause>,
}

#[derive(Serialize)]
struct Row<'r> {
    key: Key,
    name: &'r str,
    verdict: Verdict,
    #[serde(skip_serializing_if = "Option::is_none")]
    group: Option<&'r str>,
    deviation: f32,
    says: String,
    /// Cases whose errors have the same words have the same number.
    #[serde(skip_serializing_if = "Option::is_none")]
    error: Option<usize>,
    #[serde(flatten)]
    standing: Option<&'r Standing>,
}

/// With `standings`, by the cases' names, the page offers to decide.
pub(super) fn script<'r>(report: &'r Report, standings: Option<&'r HashMap<String, Standing>>) -> String {
    let (passed, mut flagged): (Vec<_>, Vec<_>) = report.cases.iter().partition(|case| case.verdict == Verdict::Pass);
    let places: HashMap<_, _> = report.groups.iter().flat_map(|group| &group.cases).zip(0..).collect();
    flagged.sort_by_key(|case| places.get(&case.name).copied());

    let groups = report.memberships();
    let errors: HashMap<_, _> = flagged.iter().filter_map(|case| case.error.as_ref()).zip(0..).collect();
    let row = |case: &'r Case| {
        let Case { name, verdict, .. } = case;
        let key = Key::of(name, standings.and_then(|all| all.get(name)).map_or("", |standing| &standing.version));
        let standing = match standings {
            Some(standings) => standings.get(name),
            None => report.standings.get(name).filter(|standing| standing.action.is_some()),
        };
        let error = case.error.as_ref().map(|error| errors[error]);
        let group = groups.get(name.as_str()).map(|group| group.id.as_str());
        Row { key, name, verdict: *verdict, group, deviation: deviation(case), says: says(case), error, standing }
    };
    let group_row = |group: &'r Group| {
        let (summary, mut changes) = report.told(group);
        let count = changes.len();
        changes.truncate(MOST_CHANGES);
        GroupRow { id: &group.id, summary, changes, count, cause: group.cause.as_ref() }
    };
    let overview = Overview {
        summary: summary(report),
        left_out: left_out(report),
        breaking_baselines: breaking_baselines(report),
        unfinished: report.unfinished,
        waiting: &report.waiting,
        is_hunt: report.is_hunt,
        are_orders: report.plots.is_some(),
        can_decide: standings.is_some(),
        groups: report.groups.iter().map(group_row).collect(),
        flagged: flagged.into_iter().map(row).collect(),
        passed: passed.into_iter().map(|case| (case.name.as_str(), deviation(case))).collect(),
        passed_over: report.passed_over.iter().map(|file| (file.path.as_str(), file.why())).collect(),
        cohort: cohort::spreads(&report.cohort),
        passed_pages: cohort::worst_that_pass(report).map(|case| (&*case.name, Key::of(&case.name, ""))).collect(),
        worst: worst::cases(&report.cases),
    };
    call("showResults", &overview)
}

/// To three decimals, but never onto the other side of the limit.
fn deviation(case: &Case) -> f32 {
    let thousandths = case.deviation * 1000.0;
    (if case.deviation > 1.0 { thousandths.ceil() } else { thousandths.round() } / 1000.0) as f32
}

fn says(case: &Case) -> String {
    let error = case.error.as_ref().and_then(|error| error.lines().next()).map(str::to_owned);
    error.or_else(|| case.findings.iter().find(|finding| finding.stands()).map(sentence)).unwrap_or_default()
}
