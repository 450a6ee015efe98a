//! A map as its changed features, over all the others. Geometry is packed into text, at some 4 bytes a vertex.

use imvar_api::{Comparison, Object, Role, Spot};
use imvar_engine::{Case, Phrase, Severity, Status};
use serde::Serialize;

use crate::changes::{self, Change};

/// Steps to a degree: 1 cm for a changed feature, and 11 cm for the others.
const FINE: f64 = 1e7;
const COARSE: f64 = 1e6;

/// The unchanged features are thinned to about this many vertices, which a page draws at once.
const MOST_VERTICES: usize = 4_000_000;

#[derive(Serialize)]
pub(super) struct Map<'c> {
    unchanged: String,
    changes: Vec<Changed<'c>>,
}

#[derive(Serialize)]
struct Changed<'c> {
    name: &'c str,
    status: Status,
    kinds: Vec<String>,
    before: Option<String>,
    /// Left out if it is as it was.
    after: Option<String>,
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
}

impl<'c> Map<'c> {
    pub(super) fn new(case: &'c Case, comparison: &Comparison<'c>) -> Self {
        let changes = changes::of(case, comparison);
        // Only a case whose candidate is missing has nothing but a baseline to show.
        let scene = if case.objects.is_empty() && comparison.candidate().objects().len() == 0 {
            comparison.baseline()
        } else {
            comparison.candidate()
        };
        let mut is_changed = vec![false; scene.objects().len()];
        changes.iter().filter_map(|change| change.after).for_each(|after| is_changed[after.index()] = true);
        let others = scene.objects().filter(|feature| !is_changed[feature.index()]);
        let vertices: usize = others.clone().flat_map(|it| it.paths()).map(|path| path.coordinates().len()).sum();
        let unchanged = packed(others, COARSE, vertices.div_ceil(MOST_VERTICES).max(1));
        Self { unchanged, changes: changes.iter().map(Changed::new).collect() }
    }
}

impl<'c> Changed<'c> {
    fn new(change: &Change<'c>) -> Self {
        let [before, after] =
            [change.before, change.after].map(|side| side.map(|it| packed([it].into_iter(), FINE, 1)));
        let said = |finding: &&'c imvar_engine::Finding| Said {
            message: &finding.message,
            phrase: finding.phrase.as_ref(),
            severity: finding.severity,
            value: finding.value as f32,
            unit: &finding.unit,
            spot: finding.spot,
        };
        Self {
            name: &change.object.name,
            status: change.object.status,
            kinds: change.kinds().into_iter().map(str::to_owned).collect(),
            after: after.filter(|after| before.as_ref() != Some(after)),
            before,
            findings: change.findings.iter().map(said).collect(),
        }
    }
}

/// For each path its role, its number of vertices, and each vertex as its step from the one before.
fn packed<'s>(features: impl Iterator<Item = Object<'s>>, steps_per_degree: f64, one_in: usize) -> String {
    const ROLES: [Role; 4] = [Role::OUTLINE, Role::HOLE, Role::LINE, Role::POINT];
    let (mut text, mut last) = (String::new(), [0, 0]);
    for path in features.flat_map(|feature| feature.paths()) {
        let Some((end, rest)) = path.coordinates().split_last() else { continue };
        let kept = rest.iter().step_by(one_in.min(rest.len() / 4).max(1));
        push(&mut text, (0..).zip(ROLES).find(|&(_, role)| role == path.role()).map_or(2, |(code, _)| code));
        push(&mut text, i64::try_from(kept.len() + 1).unwrap_or_default());
        for vertex in kept.chain([end]) {
            for (degrees, last) in vertex.iter().zip(&mut last) {
                let steps = (degrees * steps_per_degree).round() as i64;
                push(&mut text, steps - std::mem::replace(last, steps));
            }
        }
    }
    text
}

/// As in an encoded polyline: the sign in the lowest bit, then five bits to a letter, with a sixth if more follow.
fn push(text: &mut String, number: i64) {
    let mut rest = ((number << 1) ^ (number >> 63)).cast_unsigned();
    while rest >= 32 {
        text.push(char::from(b'?' + 32 + (rest % 32) as u8));
        rest /= 32;
    }
    text.push(char::from(b'?' + rest as u8));
}
