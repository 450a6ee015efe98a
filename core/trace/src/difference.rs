//! Where two versions of a generator part.

use std::collections::HashSet;
use std::fmt::{self, Display};

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::alignment::{canonical, mismatches};
use crate::{Event, Kind, Trace};

/// A sentence stays readable with this many objects, and with values of this many letters.
const MOST_OBJECTS_NAMED: usize = 5;
const MOST_LETTERS: usize = 80;

/// The first event in which a candidate's trace differs from its baseline's.
///
/// It reads as `shirt.rhai:42: cap_height 132.5 → 136.7, then sleeve`.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct Difference {
    /// Where it is now or, if the candidate lacks it, where it was.
    pub at: String,
    /// What kind of event it is.
    pub kind: Kind,
    /// The name of the value or branch.
    pub name: Option<String>,
    /// The baseline's value; null if it lacks the event.
    pub baseline: Value,
    /// The candidate's value; null if it lacks the event.
    pub candidate: Value,
    /// The objects that were drawn from it.
    pub objects: Vec<String>,
    /// What changed, in words: `cap_height 132.5 → 136.7`.
    pub change: String,
}

impl Difference {
    /// Finds it. `changed` names the objects in which the two images are known to differ.
    pub fn first(baseline: &Trace, candidate: &Trace, changed: &[&str]) -> Option<Self> {
        let all = mismatches(baseline, candidate);
        let first = all.first()?;
        let event = first.candidate.or(first.baseline)?;

        let traced = all.iter().filter_map(|it| it.candidate.or(it.baseline)?.object.as_deref());
        let changed: HashSet<_> = traced.chain(changed.iter().copied()).map(str::to_lowercase).collect();
        let later = candidate.events[first.after..].iter().filter(|event| event.kind == Kind::Draw);
        let later: Vec<_> = later.filter_map(|event| event.object.as_deref()).collect();
        let mut objects: Vec<_> = later.iter().filter(|name| changed.contains(&name.to_lowercase())).collect();
        if objects.is_empty() && !changed.is_empty() && event.kind != Kind::Draw {
            // The image calls its objects otherwise than the trace does.
            objects.extend(later.first());
        }
        let mut named = HashSet::new();
        objects.retain(|name| named.insert(**name));

        Some(Self {
            at: event.at.clone(),
            kind: event.kind.clone(),
            name: event.name.clone(),
            baseline: first.baseline.map(value).unwrap_or_default(),
            candidate: first.candidate.map(value).unwrap_or_default(),
            objects: objects.into_iter().map(|&name| name.to_owned()).collect(),
            change: in_words(event, first.baseline, first.candidate),
        })
    }
}

/// All that there may be to a drawing is its object.
fn value(event: &Event) -> Value {
    if event.value.is_null() { event.object.clone().into() } else { event.value.clone() }
}

fn in_words(event: &Event, baseline: Option<&Event>, candidate: Option<&Event>) -> String {
    let subject = event.subject();
    let whole = if event.value.is_null() { subject.clone() } else { format!("{subject} {}", brief(&event.value)) };
    match (baseline, candidate) {
        (Some(old), Some(new)) => {
            let (part, old, new) = narrowed(&old.value, &new.value);
            format!("{subject}{part} {} → {}", brief(old), brief(new))
        }
        (Some(_), None) => format!("{whole} is gone"),
        (None, _) => format!("{whole} is new"),
    }
}

/// The first part in which two compound values differ, with the words that lead to it. A point stays whole.
fn narrowed<'v>(old: &'v Value, new: &'v Value) -> (String, &'v Value, &'v Value) {
    let differ = |(_, old, new): &(String, &Value, &Value)| canonical(old) != canonical(new);
    let part = match (old, new) {
        (Value::Object(old), Value::Object(new)) => {
            old.iter().filter_map(|(key, old)| Some((format!(" {key}"), old, new.get(key)?))).find(differ)
        }
        (Value::Array(old), Value::Array(new)) if old.len() == new.len() && !old.iter().all(Value::is_number) => {
            // A text that opens a list says what the rest is about, as a seam's name does.
            let label = old[0].as_str().filter(|_| old[0] == new[0]).map(|label| format!(" \"{label}\""));
            old.iter().zip(new).map(|(old, new)| (label.clone().unwrap_or_default(), old, new)).find(differ)
        }
        _ => None,
    };
    part.map_or((String::new(), old, new), |(words, old, new)| {
        let (more, old, new) = narrowed(old, new);
        (words + &more, old, new)
    })
}

fn brief(value: &Value) -> String {
    let text = value.to_string();
    text.char_indices().nth(MOST_LETTERS).map_or_else(|| text.clone(), |(end, _)| format!("{}…", &text[..end]))
}

impl Display for Difference {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{}: {}", self.at, self.change)?;
        let (named, others) = self.objects.split_at(self.objects.len().min(MOST_OBJECTS_NAMED));
        if !named.is_empty() {
            write!(f, ", then {}", named.join(", "))?;
        }
        if others.is_empty() { Ok(()) } else { write!(f, " and {} more", others.len()) }
    }
}
