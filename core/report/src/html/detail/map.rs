//! A map as its changes, over all its other features.

use std::collections::{BTreeMap, HashMap, HashSet};

use imvar_api::{Comparison, Object, Spot, json};
use imvar_engine::{Case, Finding, Phrase, Severity, Status};
use indexmap::IndexMap;
use serde::Serialize;
use serde_json::Value;

use super::packing::packed;
use crate::changes::{self, Sides};
use crate::digest::Digest;

/// Steps to a degree: 1 cm for a change, and 11 cm for the other features.
const FINE: f64 = 1e7;
const COARSE: f64 = 1e6;

/// Features that are drawn as one are thinned to about this many vertices, which a page draws at once.
const MOST_VERTICES: usize = 4_000_000;

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct Map<'c> {
    /// Whether there are two versions, so that the other features can be called unchanged.
    is_compared: bool,
    others: String,
    /// Of very many changes: a headline, and a line for each kind.
    digest: Option<(String, Vec<String>)>,
    changes: Vec<Changed<'c>>,
}

/// A feature with findings of its own, or all the features that one finding about their layer accounts for.
#[derive(Serialize)]
struct Changed<'c> {
    name: &'c str,
    /// Its name in the candidate, if that is another, as a row's number may be.
    #[serde(rename = "newName", skip_serializing_if = "Option::is_none")]
    new_name: Option<&'c str>,
    #[serde(skip_serializing_if = "str::is_empty")]
    layer: &'c str,
    /// How many features it stands for, if it is a layer.
    #[serde(skip_serializing_if = "Option::is_none")]
    features: Option<usize>,
    kinds: Vec<&'c str>,
    before: Option<String>,
    after: Option<String>,
    /// Its geometry is as it was, and `after` is left out.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    stays: bool,
    /// Whether the digest has one of its findings among its exceptions.
    #[serde(rename = "standsOut", skip_serializing_if = "std::ops::Not::not")]
    stands_out: bool,
    /// The changes of the other features that its findings name, by their places in the list.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    members: Vec<usize>,
    /// Of a feature that is in one version only.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    attributes: Vec<(&'c str, String)>,
    findings: Vec<Said<'c>>,
}

#[derive(Serialize)]
struct Said<'c> {
    message: &'c str,
    phrase: Option<&'c Phrase>,
    severity: Severity,
    value: f32,
    unit: &'c str,
    #[serde(skip_serializing_if = "Option::is_none")]
    spot: Option<Spot>,
    /// A field, with its old and its new value.
    #[serde(skip_serializing_if = "Option::is_none")]
    values: Option<(&'c str, String, String)>,
}

impl<'c> Map<'c> {
    pub(super) fn new(case: &'c Case, comparison: &Comparison<'c>) -> Self {
        let sides = changes::sides(comparison);
        let own = own_findings(case);
        let layers = following_their_layers(case, &own);
        let mut is_other = vec![true; sides.len()];
        let mut take = |index: usize| {
            *is_other.get_mut(index)? = false;
            Some(sides[index])
        };

        let mut changes = Vec::new();
        for (finding, indices) in layers {
            changes.push(Changed::layer(finding, &indices.into_iter().filter_map(&mut take).collect::<Vec<_>>()));
        }
        let digest = Digest::of(&case.findings);
        let exceptions = digest.iter().flat_map(|digest| &digest.exceptions).filter(|finding| finding.stands());
        let exceptions: HashSet<_> = exceptions.filter_map(|finding| finding.index).collect();
        let own =
            own.into_iter().filter_map(|(index, findings)| Some((exceptions.contains(&index), take(index)?, findings)));
        let mut own: Vec<_> = own.collect();
        own.sort_by_key(|(stands_out, ..)| !stands_out);
        let names = Names::of(own.iter().map(|&(_, sides, _)| sides).zip(changes.len()..));
        changes.extend(own.into_iter().map(|(stands_out, sides, findings)| {
            let members = findings.iter().flat_map(|finding| names.members(finding, sides)).collect();
            Changed { stands_out, members, ..Changed::feature(sides, &findings) }
        }));
        let others = sides.iter().zip(is_other).filter(|(_, is_other)| *is_other);
        let mut others: Vec<_> = others.filter_map(|(&(before, after), _)| after.or(before)).collect();
        // Neighbours in a file tend to be neighbours on the ground, which packs well.
        others.sort_by_key(Object::index);
        Self {
            is_compared: !case.objects.is_empty() || comparison.pairs().next().is_some(),
            others: thinned(&others, COARSE),
            digest: digest.map(|digest| (digest.headline(), digest.lines().collect())),
            changes,
        }
    }
}

/// The place of each change, by its feature's name in the baseline and in the candidate. Without a key, one name may
/// be of unrelated features in the two.
struct Names<'c>([HashMap<&'c str, usize>; 2]);

impl<'c> Names<'c> {
    fn of(changes: impl Iterator<Item = (Sides<'c>, usize)>) -> Self {
        let mut names = [HashMap::new(), HashMap::new()];
        for ((before, after), place) in changes {
            names[0].extend(before.map(|feature| (feature.name(), place)));
            names[1].extend(after.map(|feature| (feature.name(), place)));
        }
        Self(names)
    }

    /// What a feature was split or merged into is in the candidate. All else goes by its name in the baseline.
    fn members(&self, finding: &Finding, (before, after): Sides) -> Vec<usize> {
        let is_in_candidate = after.is_none() || (before.is_some() && finding.kind.as_deref() == Some("split"));
        let places = &self.0[usize::from(is_in_candidate)];
        finding.members.iter().filter_map(|name| places.get(name.as_str()).copied()).collect()
    }
}

/// The index of each feature that has notes, or findings that no other accounts for, with those. Worst first.
fn own_findings(case: &Case) -> Vec<(usize, Vec<&Finding>)> {
    let is_own = |finding: &&Finding| match &finding.explained_by {
        // Like notes are folded under the first of them.
        Some(metric) => finding.severity == Severity::Note && *metric == finding.metric,
        None => true,
    };
    let mut features = IndexMap::<_, Vec<_>>::new();
    for (index, finding) in case.findings.iter().filter(is_own).filter_map(|it| Some((it.index?, it))) {
        features.entry(index).or_default().push(finding);
    }
    Vec::from_iter(features)
}

/// Each finding about a whole layer, with the features that changed in no other way.
fn following_their_layers<'c>(case: &'c Case, own: &[(usize, Vec<&Finding>)]) -> Vec<(&'c Finding, Vec<usize>)> {
    let mut is_waiting: HashMap<_, _> =
        case.objects.iter().map(|it| (it.index, it.status == Status::Modified)).collect();
    for (index, _) in own.iter().filter(|(_, findings)| findings.iter().any(|finding| finding.stands())) {
        is_waiting.remove(index);
    }
    let of_layers: Vec<_> =
        case.findings.iter().filter(|finding| finding.index.is_none() && finding.stands()).collect();
    let mut followers = BTreeMap::<_, Vec<_>>::new();
    for finding in &case.findings {
        let accounts_for_it = |root: &&Finding| {
            finding.explained_by.as_ref() == Some(&root.metric) && (root.layer.is_none() || root.layer == finding.layer)
        };
        if let Some((index, root)) = finding.index.zip(of_layers.iter().position(accounts_for_it))
            && is_waiting.remove(&index) == Some(true)
        {
            followers.entry(root).or_default().push(index);
        }
    }
    followers.into_iter().map(|(root, indices)| (of_layers[root], indices)).collect()
}

impl<'c> Changed<'c> {
    fn feature((before, after): Sides<'c>, findings: &[&'c Finding]) -> Self {
        let (name, layer) = before.or(after).map(|feature| (feature.name(), feature.layer())).unwrap_or_default();
        let new_name = after.map(|feature| feature.name()).filter(|&new| new != name);
        let alone = before.xor(after).into_iter().flat_map(|feature| feature.attributes());
        let [before, after] = [before, after].map(|side| side.map(|it| packed([it].into_iter(), FINE, 1)));
        let stays = before == after;
        Self {
            name,
            new_name,
            layer,
            features: None,
            kinds: changes::kinds(findings),
            before,
            after: after.filter(|_| !stays),
            stays,
            stands_out: false,
            members: Vec::new(),
            attributes: alone.map(|(field, value)| (field, spelt(&json(value)))).collect(),
            findings: findings.iter().copied().map(Said::new).collect(),
        }
    }

    fn layer(finding: &'c Finding, features: &[Sides<'c>]) -> Self {
        let (before, after): (Vec<_>, Vec<_>) =
            features.iter().filter_map(|&(before, after)| before.zip(after)).unzip();
        Self {
            name: finding.layer.as_deref().unwrap_or("The whole layer"),
            new_name: None,
            layer: finding.layer.as_deref().unwrap_or_default(),
            features: Some(features.len()),
            kinds: changes::kinds(&[finding]),
            before: Some(thinned(&before, FINE)),
            after: Some(thinned(&after, FINE)),
            stays: false,
            stands_out: false,
            members: Vec::new(),
            attributes: Vec::new(),
            findings: vec![Said::new(finding)],
        }
    }
}

impl<'c> Said<'c> {
    fn new(finding: &'c Finding) -> Self {
        let values = finding.field.as_deref().zip(finding.old.as_ref()).zip(finding.new.as_ref());
        Self {
            message: &finding.message,
            phrase: finding.phrase.as_ref(),
            severity: finding.severity,
            value: finding.value as f32,
            unit: &finding.unit,
            spot: finding.spot,
            values: values.map(|((field, old), new)| (field, spelt(old), spelt(new))),
        }
    }
}

/// A page would round a long id if it got that as a number. The quotes tell "7" from 7.
fn spelt(value: &Value) -> String {
    value.as_str().map_or_else(|| value.to_string(), |text| format!("\"{text}\""))
}

fn thinned(features: &[Object], steps_per_degree: f64) -> String {
    let vertices: usize = features.iter().flat_map(Object::paths).map(|path| path.coordinates().len()).sum();
    packed(features.iter().copied(), steps_per_degree, vertices.div_ceil(MOST_VERTICES).max(1))
}
