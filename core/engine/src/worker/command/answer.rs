//! What a plugin that is a command sends back. An unknown key is refused: misspelt, it could let a change pass.

use std::fmt::Display;
use std::path::PathBuf;

use imvar_api::abi::{Description, Failure};
use imvar_api::{Annotation, Direction, Harmless, Readings, Setting, Space, Spot, Value};
use serde::{Deserialize, Serialize};
use serde_json::{Value as Json, json};

use crate::worker::call::{Answer, Call};
use crate::worker::pool::{self, PROTOCOL};

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Reply {
    id: u64,
    ok: bool,
    error: Option<String>,
    /// Whether the error is an accident, such as an exception, and no refusal of the scene.
    #[serde(default)]
    crashed: bool,
    protocol: Option<u32>,
    plugin: Option<Greeting>,
    readings: Option<Vec<Stated>>,
}

impl pool::Reply for Reply {
    type Greeting = Greeting;

    fn id(&self) -> u64 {
        self.id
    }

    fn greeting(self) -> Result<Greeting, String> {
        match (self.protocol, self.plugin) {
            _ if !self.ok => Err(reason(self.error)),
            (Some(PROTOCOL), Some(greeting)) => Ok(greeting),
            (Some(other), Some(_)) => Err(format!("it speaks protocol {other}, and this imvar speaks {PROTOCOL}.")),
            _ => Err("its answer to `describe` needs `protocol` and `plugin`.".to_owned()),
        }
    }
}

impl Reply {
    /// An error says how the plugin broke.
    pub(super) fn answer(self, description: &Description, call: Call) -> Result<Answer, String> {
        let mut readings = Readings::default();
        match (self.readings, call) {
            _ if self.crashed || !self.ok => {
                return Ok(Err(Failure { why: reason(self.error).into(), is_crash: self.crashed }));
            }
            (_, Call::Configure) => {}
            (Some(all), _) => all.iter().try_for_each(|stated| stated.enter(description, call, &mut readings))?,
            (None, _) => return Err("its answer needs `readings`.".to_owned()),
        }
        Ok(Ok(readings))
    }
}

fn reason(error: Option<String>) -> String {
    error.unwrap_or_else(|| "it gave no reason.".to_owned())
}

/// What it says of itself.
#[derive(Deserialize, PartialEq)]
#[serde(deny_unknown_fields)]
pub(super) struct Greeting {
    name: String,
    metrics: Vec<StatedMetric>,
    calls: Vec<CallName>,
    #[serde(default)]
    version: String,
    #[serde(default)]
    about: String,
    #[serde(default)]
    settings: Vec<Setting<String>>,
    spaces: Option<Vec<SpaceName>>,
    #[serde(default)]
    unmoved_by: Vec<Harmless>,
    #[serde(default)]
    ignores_unchanged: bool,
    #[serde(default)]
    pub(super) packed: bool,
    #[serde(default)]
    pub(super) files: Vec<PathBuf>,
}

#[derive(Deserialize, Serialize, PartialEq)]
#[serde(deny_unknown_fields)]
struct StatedMetric {
    name: String,
    label: String,
    #[serde(default)]
    unit: String,
    #[serde(default)]
    of_scene: bool,
    #[serde(default)]
    meaning: String,
}

#[derive(Deserialize, PartialEq)]
#[serde(rename_all = "lowercase")]
enum CallName {
    Configure,
    Measure,
    Compare,
}

#[derive(Clone, Copy, Deserialize, PartialEq)]
#[serde(rename_all = "lowercase")]
enum SpaceName {
    Plane,
    Globe,
    Voxels,
    Pixels,
}

impl Greeting {
    pub(super) fn description(&self) -> Result<Description, String> {
        let space = |name: &SpaceName| [Space::PLANE, Space::GLOBE, Space::VOXELS, Space::PIXELS][*name as usize];
        Ok(Description {
            follows_ink: false,
            name: self.name.clone(),
            metrics: serde_json::from_value(json!(self.metrics)).map_err(|error| error.to_string())?,
            settings: self.settings.clone(),
            spaces: self.spaces.as_deref().unwrap_or(&[SpaceName::Plane]).iter().map(space).collect(),
            ignores_unchanged: self.ignores_unchanged,
            version: self.version.clone(),
            about: self.about.clone(),
            unmoved_by: self.unmoved_by.clone(),
        })
    }

    pub(super) fn takes(&self, call: Call) -> bool {
        self.calls.contains(&match call {
            Call::Configure => CallName::Configure,
            Call::Measure(_) => CallName::Measure,
            Call::Compare(_) => CallName::Compare,
        })
    }
}

/// JSON has no form for NaN or an infinity, so null stands for them.
#[derive(Clone, Copy, Deserialize)]
#[serde(untagged, expecting = "expected a number")]
enum Number {
    Finite(f64),
    Other(()),
}

impl Number {
    fn get(self) -> f64 {
        if let Self::Finite(number) = self { number } else { f64::NAN }
    }
}

/// One reading.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Stated {
    metric: String,
    value: Number,
    object: Option<usize>,
    pair: Option<usize>,
    removed: Option<usize>,
    added: Option<usize>,
    part: Option<String>,
    words: Option<String>,
    terms: Option<Vec<String>>,
    aside: Option<String>,
    kind: Option<String>,
    at: Option<Vec<Number>>,
    to: Option<Vec<Number>>,
    #[serde(default, deserialize_with = "present")]
    change_from: Option<Number>,
    #[serde(default)]
    explained_by: Vec<String>,
    field: Option<String>,
    old_and_new: Option<[Json; 2]>,
    direction: Option<Direction>,
    layer: Option<String>,
    members: Option<Vec<String>>,
}

/// Tells a key that is null from one that is left out.
fn present<'de, D: serde::Deserializer<'de>>(from: D) -> Result<Option<Number>, D::Error> {
    Number::deserialize(from).map(Some)
}

impl Stated {
    fn enter(&self, description: &Description, call: Call, readings: &mut Readings) -> Result<(), String> {
        let fault = |problem: &str| format!("its reading of `{}` {problem}.", self.metric);
        let metric = description.metrics.iter().position(|metric| metric.name == self.metric);
        let metric = metric.ok_or_else(|| fault("is of none of its metrics"))?;
        let subject = self.subject(call).map_err(fault)?;
        if subject.is_some() && description.metrics[metric].of_scene {
            return Err(fault("names an object, but the metric is of the scene"));
        }
        self.annotate(&mut readings.push(subject, metric, self.value.get())).map_err(fault)
    }

    /// As [`Reading::subject`](imvar_api::Reading::subject) counts.
    fn subject(&self, call: Call) -> Result<Option<usize>, &'static str> {
        let counts = match call {
            Call::Configure => [0; 4],
            Call::Measure(scene) => [scene.objects().len(), 0, 0, 0],
            Call::Compare(both) => {
                [0, both.pairs().len(), both.baseline().objects().len(), both.candidate().objects().len()]
            }
        };
        let named = [self.object, self.pair, self.removed, self.added].into_iter().enumerate();
        let mut named = named.filter_map(|(key, index)| Some((key, index?)));
        match (named.next(), named.next()) {
            (None, _) => Ok(None),
            (Some((key, index)), None) if index < counts[key] => Ok(Some(counts[..key].iter().sum::<usize>() + index)),
            _ => Err("must be on one of the scene's objects in `measure`, and on one pair in `compare`"),
        }
    }

    fn annotate(&self, out: &mut Annotation) -> Result<(), &'static str> {
        if let Some(words) = &self.words {
            match &self.terms {
                Some(terms) => out.phrase(words, &terms.iter().map(|term| term as &dyn Display).collect::<Vec<_>>()),
                None => out.words(words),
            };
        }
        if let Some(at) = &self.at {
            out.at(Spot { from: place(at)?, to: place(self.to.as_ref().unwrap_or(at))? });
        }
        if let Some([old, new]) = &self.old_and_new {
            out.old_and_new(scalar(old)?, scalar(new)?);
        }
        self.part.iter().for_each(|part| _ = out.part(part));
        self.aside.iter().for_each(|aside| _ = out.aside(aside));
        self.kind.iter().for_each(|kind| _ = out.kind(kind));
        self.change_from.iter().for_each(|baseline| _ = out.change_from(baseline.get()));
        self.explained_by.iter().for_each(|metric| _ = out.explained_by(metric));
        self.field.iter().for_each(|field| _ = out.field(field));
        self.direction.iter().for_each(|&direction| _ = out.direction(direction));
        self.layer.iter().for_each(|layer| _ = out.layer(layer));
        self.members.iter().for_each(|names| _ = out.members(names.iter().map(String::as_str)));
        Ok(())
    }
}

fn place(numbers: &[Number]) -> Result<[f64; 3], &'static str> {
    match *numbers {
        [x, y] => Ok([x.get(), y.get(), 0.0]),
        [x, y, z] => Ok([x, y, z].map(Number::get)),
        _ => Err("has a place that is not two or three numbers"),
    }
}

fn scalar(value: &Json) -> Result<Value<'_>, &'static str> {
    match value {
        Json::Null => Ok(Value::Null),
        Json::Bool(flag) => Ok(Value::Flag(*flag)),
        Json::Number(number) => Ok(number.as_i64().map_or_else(|| number.as_f64().into(), Value::Integer)),
        Json::String(text) => Ok(Value::Text(text)),
        Json::Array(_) | Json::Object(_) => Err("has an old or a new value that is no number, text or flag"),
    }
}
