use std::collections::BTreeSet;
use std::fmt::{self, Display};

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::Value;

/// What one instrument reported: a line of a trace.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct Event {
    /// The instrument's priority.
    pub priority: u32,
    /// Where the instrument is, as `FILE:LINE`. Of a source, it is the file.
    pub at: String,
    /// What happened.
    pub kind: Kind,
    /// What a value or a branch is called. A name finds it again when its line has moved.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub name: Option<String>,
    /// The object that is drawn, or that a value belongs to.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub object: Option<String>,
    /// The value, or the way that a branch went.
    #[serde(default, skip_serializing_if = "Value::is_null")]
    pub value: Value,
    /// How far a branch was from going another way: one side of its comparison less the other.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub margin: Option<f64>,
    /// The earlier events that it was worked out from, counted from 0.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub depends_on: Vec<usize>,
    /// Of a source: the names of the inputs that it reads. If any source says, no other input was read.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub inputs: Option<BTreeSet<String>>,
}

/// What an event tells of.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
#[schemars(with = "String")]
pub enum Kind {
    /// The generator went one of several ways.
    Branch,
    /// It drew an object.
    Draw,
    /// It worked out a value.
    Value,
    /// It read a file.
    Source,
    /// A kind of the generator's own, which is compared as a value is.
    #[serde(untagged)]
    Other(String),
}

impl Event {
    /// An event with nothing but what every event has.
    pub fn new(priority: u32, at: impl Into<String>, kind: Kind) -> Self {
        Self {
            priority,
            at: at.into(),
            kind,
            name: None,
            object: None,
            value: Value::Null,
            margin: None,
            depends_on: Vec::new(),
            inputs: None,
        }
    }

    /// Its place without the line, and without the column if there is one.
    pub fn file(&self) -> &str {
        let mut file = self.at.as_str();
        while let Some((before, _)) = file.rsplit_once(':').filter(|(_, number)| number.parse::<u32>().is_ok()) {
            file = before;
        }
        file
    }

    /// What it is about, in words, such as "Sleeve notch".
    pub(crate) fn subject(&self) -> String {
        match (&self.kind, &self.object, &self.name) {
            (Kind::Branch, _, Some(name)) => format!("branch `{name}`"),
            (Kind::Branch, ..) => "branch".to_owned(),
            (Kind::Source, ..) => "source".to_owned(),
            (Kind::Draw, object, name) => format!("draw {}", object.as_ref().or(name.as_ref()).map_or("it", |it| it)),
            (_, Some(object), Some(name)) => format!("{object} {name}"),
            (_, Some(word), None) | (_, None, Some(word)) | (Kind::Other(word), None, None) => word.clone(),
            (Kind::Value, None, None) => "value".to_owned(),
        }
    }
}

impl Display for Event {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{}: {}", self.at, self.subject())?;
        if self.value.is_null() { Ok(()) } else { write!(f, " {}", self.value) }
    }
}
