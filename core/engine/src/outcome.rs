//! What measuring and comparing give. These types are the JSON output, field for field.

use std::cmp::Ordering;

use imvar_api::{Direction, Spot};
use schemars::JsonSchema;
use serde::{Deserialize, Deserializer, Serialize};
use serde_json::Value;

use crate::{Margin, MetricValues, MovedObject, Phrase, Usage};

/// The plugins and metrics of the findings that the engine makes itself.
pub(crate) mod own {
    pub(crate) const PAIRING: &str = "pairing";
    pub(crate) const REMOVED: &str = "removed";
    pub(crate) const ADDED: &str = "added";
    pub(crate) const REST: &str = "rest";
    pub(crate) const REST_CHANGED: &str = "rest_changed";
    pub(crate) const FURNITURE_CHANGED: &str = "furniture_changed";
    pub(crate) const HEADER_CHANGED: &str = "header_changed";
    pub(crate) const ALL: [&str; 7] = [PAIRING, REMOVED, ADDED, REST, REST_CHANGED, FURNITURE_CHANGED, HEADER_CHANGED];
}

/// What became of a case. Later variants are worse.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Verdict {
    /// Nothing is past a limit.
    #[default]
    Pass,
    /// There is no baseline to compare with.
    New,
    /// Something needs a person.
    Review,
    /// Something could not be read or measured.
    Error,
}

impl Verdict {
    pub(crate) fn of(findings: &[Finding]) -> Self {
        if findings.iter().any(|finding| finding.severity == Severity::Review) { Self::Review } else { Self::Pass }
    }
}

/// What a finding does to the verdict.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Severity {
    /// It is shown, and the case still passes.
    Note,
    /// The case needs a person.
    #[default]
    Review,
}

/// A metric past its limit.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Finding {
    /// The plugin that measured it; `pairing` for an object or a file that is on one side only, and `rest`
    /// for a change in what belongs to no object.
    pub plugin: String,
    /// The metric's name.
    pub metric: String,
    /// The object's name; `None` for the whole image.
    pub object: Option<String>,
    /// Tells objects of one name apart. It counts the baseline's objects from 0, then those that only the candidate has.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub index: Option<usize>,
    /// The object's layer: a layer of a map that has several, or the size of a graded piece.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub layer: Option<String>,
    /// A feature's value in the key field; a list, if the key has several.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub key: Option<Value>,
    /// Numbers the changes in what belongs to no object, from 0.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub leftover: Option<usize>,
    /// The part of the object, such as a seam.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub part: Option<String>,
    /// The number that was judged. Under a `change` limit, it is the signed change.
    pub value: f64,
    /// The baseline's amount, if `value` is a change of one.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub baseline: Option<f64>,
    /// The limit, in the metric's unit.
    pub limit: f64,
    /// The unit, as messages write it.
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub unit: String,
    /// What it does to the verdict.
    pub severity: Severity,
    /// What kind of change it is, in a word or two, if the plugin says.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub kind: Option<String>,
    /// The name of the value that changed.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub field: Option<String>,
    /// That value in the baseline, whole; null if it had none.
    #[serde(default, deserialize_with = "even_null", skip_serializing_if = "Option::is_none")]
    pub old: Option<Value>,
    /// That value in the candidate, whole; null if it has none.
    #[serde(default, deserialize_with = "even_null", skip_serializing_if = "Option::is_none")]
    pub new: Option<Value>,
    /// Which way a line moved.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[schemars(with = "Option<DirectionSchema>")]
    pub direction: Option<Direction>,
    /// The objects on the other side of a split or a merge: every part of a whole, or the whole of a part.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub members: Vec<String>,
    /// How much harm such a change can do, if the profile says.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub harm: Option<Harm>,
    /// Its place in the profile's order of harm, from 1 for the worst.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub rank: Option<usize>,
    /// What happened, in words for people. They may be reworded in any version.
    pub message: String,
    /// The parts of the message. A result that an earlier version stored has none.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub phrase: Option<Phrase>,
    /// The worst spot, in the baseline's coordinates if the object is in the baseline.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[schemars(with = "Option<SpotSchema>")]
    pub spot: Option<Spot>,
    /// Of a finding on a patch of a picture: its left, top, right and bottom edge, in the baseline's pixels.
    #[serde(rename = "box", default, skip_serializing_if = "Option::is_none")]
    pub bounds: Option<[f64; 4]>,
    /// The metric of another finding that accounts for this one, and is shown in its place.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub explained_by: Option<String>,
}

/// A place, or a distance between two places. Each is x, y and z.
// The plugin interface, which has the real one, does without `schemars`.
#[derive(JsonSchema)]
#[schemars(rename = "Spot")]
#[expect(dead_code, reason = "only its schema is used")]
struct SpotSchema {
    from: [f64; 3],
    to: [f64; 3],
}

#[derive(JsonSchema)]
#[schemars(rename = "Direction", rename_all = "lowercase")]
#[expect(dead_code, reason = "only its schema is used")]
pub(crate) enum DirectionSchema {
    In,
    Out,
    Both,
}

/// A value that is null is not one that is left out.
fn even_null<'de, D: Deserializer<'de>>(value: D) -> Result<Option<Value>, D::Error> {
    Value::deserialize(value).map(Some)
}

impl Finding {
    /// A note about a whole file, from whoever chose its profile.
    pub fn advice(metric: &str, words: &str) -> Self {
        let (plugin, metric) = (own::REST.to_owned(), metric.to_owned());
        Self { plugin, metric, value: 1.0, severity: Severity::Note, ..Self::default() }.saying(Phrase::new(words, &[]))
    }

    /// Gives it its phrase, and the message that follows from that.
    pub fn saying(self, phrase: Phrase) -> Self {
        Self { message: phrase.words() + &phrase.against, phrase: Some(phrase), ..self }
    }

    /// What happened, without the limit.
    pub fn words(&self) -> String {
        self.phrase.as_ref().map_or_else(|| self.message.clone(), Phrase::words)
    }

    /// Orders findings by the profile's order of harm, then by their excess. What is not ranked comes first, and notes last.
    pub fn worst_first(&self, other: &Self) -> Ordering {
        let rank = |finding: &Self| (finding.severity == Severity::Note, finding.rank);
        rank(self).cmp(&rank(other)).then(other.excess().total_cmp(&self.excess()))
    }

    /// Whether it needs a person on its own account: it is no note, and no other finding accounts for it.
    pub fn stands(&self) -> bool {
        self.severity == Severity::Review && self.explained_by.is_none()
    }

    /// How many times past its limit it is, for putting the worst first.
    pub fn excess(&self) -> f64 {
        /// A lost piece or notch has no degree. It ranks with a line that is a hundred times past its limit.
        const OUTRIGHT: f64 = 100.0;
        let (value, limit) = (self.value.abs(), self.limit.abs());
        match self.severity {
            Severity::Note => 0.0,
            Severity::Review if value.min(limit) > 0.0 => (value / limit).max(limit / value),
            Severity::Review => OUTRIGHT,
        }
    }
}

/// The invariants and defects of one image.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Measured {
    /// The image, as it was named.
    pub path: String,
    /// The metrics of the whole image.
    pub metrics: MetricValues,
    /// Those of them that were recorded part by part, such as the cloth of each material.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub parts: Vec<Part>,
    /// Its objects.
    pub objects: Vec<MeasuredObject>,
    /// What is past a `min` or `max`, worst first.
    pub findings: Vec<Finding>,
    /// What the reader is not sure of, such as whether a closed line is a piece. No verdict rests on it.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub doubts: Vec<String>,
    /// How near it is to each `min` and `max` that would call for a person. No output shows them.
    #[serde(skip)]
    pub margins: Vec<Margin>,
    /// Which clauses of the profile apply to it. No output shows them.
    #[serde(skip)]
    pub usage: Usage,
    /// Why it could not be measured.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub error: Option<String>,
}

impl Measured {
    /// An image that could not be measured.
    pub fn failed(path: impl Into<String>, error: impl Into<String>) -> Self {
        Self { path: path.into(), error: Some(error.into()), ..Self::default() }
    }

    /// Whether it is sound, needs a person, or could not be measured.
    pub fn verdict(&self) -> Verdict {
        if self.error.is_some() { Verdict::Error } else { Verdict::of(&self.findings) }
    }
}

/// The invariants of one object.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct MeasuredObject {
    /// Its name.
    pub name: String,
    /// Its metrics.
    pub metrics: MetricValues,
    /// The numbers that were recorded part by part.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub parts: Vec<Part>,
}

/// A metric of one part of an object, such as the length of a seam.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Part {
    /// The part's name.
    pub name: String,
    /// The metric's name.
    pub metric: String,
    /// Its value.
    pub value: f64,
}

/// How much harm a kind of change can do, by the profile.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Harm {
    /// A case that has it is decided apart from those that do not.
    High,
    /// Likewise, unless the others have that change at another part of the object.
    Medium,
    /// It is no reason to decide a changed object apart.
    Low,
}

/// A candidate, judged against its baseline.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Case {
    /// Its name.
    pub name: String,
    /// What became of it.
    pub verdict: Verdict,
    /// How many objects have each status.
    pub counts: Counts,
    /// The metrics of the whole candidate, and of the comparison as a whole.
    #[serde(default, skip_serializing_if = "MetricValues::is_empty")]
    pub metrics: MetricValues,
    /// The candidate's totals less the baseline's, for the plugins that have a `change` limit.
    #[serde(default, skip_serializing_if = "MetricValues::is_empty")]
    pub total_changes: MetricValues,
    /// Its largest change as a multiple of that change's limit, also where it passes. Limits of 0 do not count.
    #[serde(default)]
    pub deviation: f64,
    /// The objects that were asked for: those that differ, or all.
    pub objects: Vec<ComparedObject>,
    /// What is past a limit, worst first.
    pub findings: Vec<Finding>,
    /// If it needs review: what else moved, within the limits, and where the seams are. Groups rest on this too.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub moved: Vec<MovedObject>,
    /// Why it could not be judged.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub error: Option<String>,
    /// The clauses of the profile that it was held against.
    #[serde(skip)]
    pub usage: Usage,
}

impl Case {
    /// A case that could not be judged.
    pub fn failed(name: impl Into<String>, error: impl Into<String>) -> Self {
        Self { name: name.into(), verdict: Verdict::Error, error: Some(error.into()), ..Self::default() }
    }

    /// A case whose candidate is its baseline, byte for byte. Nothing was read, so it counts no objects.
    pub fn identical(name: impl Into<String>) -> Self {
        Self { name: name.into(), verdict: Verdict::Pass, ..Self::default() }
    }

    /// An image that was checked on its own, as a case: it needs review if it has a defect.
    pub fn checked(measured: &Measured) -> Self {
        let Measured { path, metrics, findings, error, .. } = measured;
        let (name, metrics, findings, error) = (path.clone(), metrics.clone(), findings.clone(), error.clone());
        Self { name, verdict: measured.verdict(), metrics, findings, error, ..Self::default() }
    }

    /// Orders cases by their verdicts, then by their worst findings.
    pub fn worst_first(&self, other: &Self) -> Ordering {
        let rank = |case: &Self| case.findings.iter().filter(|it| it.stands()).map(|it| it.rank).min();
        let [own, others] = [self, other].map(|case| rank(case).unwrap_or(Some(usize::MAX)));
        other.verdict.cmp(&self.verdict).then(own.cmp(&others)).then_with(|| other.excess().total_cmp(&self.excess()))
    }

    /// How far past its limit its worst finding is.
    pub fn excess(&self) -> f64 {
        self.findings.iter().map(Finding::excess).fold(0.0, f64::max)
    }
}

/// How many objects of a case have each status.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct Counts {
    /// In the candidate only.
    pub added: usize,
    /// In the baseline only.
    pub removed: usize,
    /// With a finding that needs a person.
    pub modified: usize,
    /// With none.
    pub unchanged: usize,
}

/// One object of a case.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct ComparedObject {
    /// Its name in the baseline, if it is there.
    pub name: String,
    /// The `index` of its findings.
    pub index: usize,
    /// What became of it.
    pub status: Status,
    /// Its metrics in the candidate and of the comparison; if it was removed, in the baseline.
    pub metrics: MetricValues,
}

/// What became of an object.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Status {
    /// It is in the candidate only.
    Added,
    /// It is in the baseline only.
    Removed,
    /// It has a finding that needs a person.
    Modified,
    /// It has none.
    Unchanged,
}

/// What a person does with a candidate.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Action {
    /// Makes it the baseline.
    Accept,
    /// Marks it as wrong. The baseline stays.
    Reject,
    /// Takes back the latest decision that still stands.
    Undo,
}
