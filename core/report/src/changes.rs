//! The objects of a case that changed, each with its geometry in both versions and its findings.

use std::collections::{BTreeMap, HashMap};
use std::io;

use imvar_api::picture::Patch;
use imvar_api::{Comparison, Object, Space};
use imvar_engine::{Case, ComparedObject, Finding, Status, Verdict, Versions};
use indexmap::IndexSet;

use crate::Report;

pub(crate) struct Change<'a> {
    pub(crate) object: &'a ComparedObject,
    pub(crate) before: Option<Object<'a>>,
    pub(crate) after: Option<Object<'a>>,
    /// Those that no other accounts for, worst first.
    pub(crate) findings: Vec<&'a Finding>,
}

/// Each case that needs review, read again by `versions`. One that is no map, nor a picture on the ground, is an error.
pub(crate) fn flagged_maps(
    report: &Report,
    versions: impl Fn(&Case) -> Result<Versions, String>,
) -> impl Iterator<Item = io::Result<(&Case, Versions)>> {
    report.cases.iter().filter(|case| case.verdict == Verdict::Review).map(move |case| {
        let versions = versions(case).map_err(io::Error::other)?;
        let baseline = versions.comparison().baseline();
        let is_placed = |patch| Patch::of(patch).is_some_and(|patch| patch.place.is_some());
        let is_map = baseline.space() == Space::GLOBE
            || (baseline.space() == Space::PIXELS && baseline.objects().all(is_placed));
        if is_map {
            Ok((case, versions))
        } else {
            Err(io::Error::other(format!("{} has no known place on the ground", case.name)))
        }
    })
}

/// Worst first. An object that only takes part in a change of the whole scene is not among them.
pub(crate) fn of<'a>(case: &'a Case, comparison: &Comparison<'a>) -> Vec<Change<'a>> {
    let mut findings: HashMap<_, (_, Vec<_>)> = HashMap::new();
    for (rank, finding) in case.findings.iter().enumerate().filter(|(_, finding)| finding.explained_by.is_none()) {
        findings.entry(finding.index).or_insert((rank, Vec::new())).1.push(finding);
    }
    let sides = sides(comparison);

    let change = |object: &'a ComparedObject| {
        let ((rank, findings), &(before, after)) = findings.remove(&Some(object.index)).zip(sides.get(object.index))?;
        Some((rank, Change { object, before, after, findings }))
    };
    let changed = case.objects.iter().filter(|object| object.status != Status::Unchanged);
    changed.filter_map(change).collect::<BTreeMap<_, _>>().into_values().collect()
}

/// An object in the baseline and in the candidate.
pub(crate) type Sides<'a> = (Option<Object<'a>>, Option<Object<'a>>);

/// Every object, at the `index` of its findings.
pub(crate) fn sides<'a>(comparison: &Comparison<'a>) -> Vec<Sides<'a>> {
    let mut sides: Vec<_> = comparison.baseline().objects().map(|before| (Some(before), None)).collect();
    comparison.pairs().for_each(|pair| sides[pair.baseline.index()].1 = Some(pair.candidate));
    sides.extend(comparison.added().map(|added| (None, Some(added.object))));
    sides
}

/// Without its layer, a feature's name is its key, by which a GIS joins a change to the map.
pub(crate) fn key<'n>(name: &'n str, layer: &str) -> &'n str {
    name.strip_prefix(layer).and_then(|rest| rest.strip_prefix('/')).filter(|_| !layer.is_empty()).unwrap_or(name)
}

/// What kinds of change these are, each once.
pub(crate) fn kinds<'a>(findings: &[&'a Finding]) -> Vec<&'a str> {
    let kinds = findings.iter().map(|finding| finding.kind.as_deref().unwrap_or(&finding.plugin));
    Vec::from_iter(kinds.collect::<IndexSet<_>>())
}
