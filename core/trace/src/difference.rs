//! Where two versions of a generator part.

use std::collections::{BTreeMap, HashSet};
use std::fmt::{self, Display};

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::alignment::{Mismatch, canonical, mismatches, subject};
use crate::reach::Reach;
use crate::{Event, Kind, Trace};

/// A sentence stays readable with this many objects, and with values of this many letters.
const MOST_OBJECTS_NAMED: usize = 5;
const MOST_LETTERS: usize = 80;

/// A line that reports this many different things works out none of them, but passes them on, as an adapter's loop does.
const RELAYED_SUBJECTS: usize = 8;

/// An event in which a candidate's trace differs from its baseline's, and at which a change begins.
///
/// It reads as `shirt.rhai:42: cap_height 132.5 → 136.7, then sleeve`.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct Difference {
    /// Where it is now or, if the candidate lacks it, where it was. Empty if the line only passes on what other code does.
    pub at: String,
    /// What kind of event it is.
    pub kind: Kind,
    /// The name of the value or branch.
    pub name: Option<String>,
    /// The baseline's value; null if it lacks the event.
    pub baseline: Value,
    /// The candidate's value; null if it lacks the event.
    pub candidate: Value,
    /// The changed objects that it reaches.
    pub objects: Vec<String>,
    /// What changed, in words: `cap_height 132.5 → 136.7`.
    pub change: String,
    /// What the trace cannot tell of it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub doubt: Option<Doubt>,
}

/// What a trace leaves open about a difference.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Doubt {
    /// Whether it is a cause of its own, or follows from an earlier one.
    MayFollow,
    /// Whether it has anything to do with the objects that changed.
    Unconnected,
}

impl Difference {
    /// The first of [`all`](Self::all).
    pub fn first(baseline: &Trace, candidate: &Trace, changed: &[&str]) -> Option<Self> {
        Self::all(baseline, candidate, changed).into_iter().next()
    }

    /// Those at which the changes begin, the earliest first. `changed` names the objects in which the two images are
    /// known to differ. If no difference can be followed to any of them, it is the first of the traces.
    pub fn all(baseline: &Trace, candidate: &Trace, changed: &[&str]) -> Vec<Self> {
        let all = mismatches(baseline, candidate);
        let reach = Reach::new(baseline, candidate, &all);
        let mut seen = HashSet::new();
        let objects = candidate.events.iter().chain(&baseline.events).filter_map(|event| event.object.as_deref());
        let mut objects: Vec<_> = objects.filter(|name| seen.insert(*name)).collect();
        objects.retain(|traced| changed.iter().any(|name| is_called(traced, name)));
        objects.sort_by_key(|name| candidate.drawn().position(|drawn| drawn == *name).unwrap_or(usize::MAX));

        let mut origins = BTreeMap::<usize, (Vec<String>, Option<Doubt>)>::new();
        for object in objects {
            for origin in reach.origins(object) {
                let (reached, doubt) = origins.entry(origin.mismatch).or_insert((Vec::new(), Some(Doubt::MayFollow)));
                reached.push(object.to_owned());
                *doubt = doubt.filter(|_| origin.may_follow);
            }
        }
        if origins.is_empty() && !all.is_empty() {
            origins.insert(0, (Vec::new(), (!changed.is_empty() && !seen.is_empty()).then_some(Doubt::Unconnected)));
        }
        let mut differences: Vec<Self> = Vec::new();
        for (index, (objects, doubt)) in origins {
            let mut difference = Self::at(&all[index], objects, doubt);
            let side = if all[index].candidate.is_some() { candidate } else { baseline };
            if !reach.knows_dependencies() && is_relayed(all[index].event(), side) {
                difference.at.clear();
            }
            // One edit to a function shows once for each call.
            let is_same_edit = |known: &&mut Self| {
                !known.at.is_empty() && (&known.at, &known.name) == (&difference.at, &difference.name)
            };
            match differences.iter_mut().find(is_same_edit) {
                Some(known) => {
                    difference.objects.retain(|object| !known.objects.contains(object));
                    known.objects.append(&mut difference.objects);
                }
                None => differences.push(difference),
            }
        }
        differences
    }

    fn at(mismatch: &Mismatch, objects: Vec<String>, doubt: Option<Doubt>) -> Self {
        let event = mismatch.event();
        Self {
            at: event.at.clone(),
            kind: event.kind.clone(),
            name: event.name.clone(),
            baseline: mismatch.baseline.map(value).unwrap_or_default(),
            candidate: mismatch.candidate.map(value).unwrap_or_default(),
            objects,
            change: in_words(event, mismatch.baseline, mismatch.candidate),
            doubt,
        }
    }

    /// Whether it reaches the object that an image calls by this name.
    pub fn reaches(&self, name: &str) -> bool {
        self.objects.iter().any(|traced| is_called(traced, name))
    }
}

/// A trace may say `aaron.front_facing` for what an image calls "Front facing", or "Front facing (2)".
fn is_called(traced: &str, name: &str) -> bool {
    let letters = |name: &str| -> String {
        name.chars().filter(|it| it.is_alphanumeric()).flat_map(char::to_lowercase).collect()
    };
    let own = [traced, traced.rsplit('.').next().unwrap_or(traced)].map(letters);
    [name, name.rsplit_once(" (").map_or(name, |(name, _)| name)].into_iter().any(|name| own.contains(&letters(name)))
}

fn is_relayed(event: &Event, trace: &Trace) -> bool {
    let subjects: HashSet<_> = trace.events.iter().filter(|other| other.at == event.at).map(subject).collect();
    event.file() != event.at && subjects.len() >= RELAYED_SUBJECTS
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
        let colon = if self.at.is_empty() { "" } else { ": " };
        write!(f, "{}{colon}{}", self.at, self.change)?;
        let (named, others) = self.objects.split_at(self.objects.len().min(MOST_OBJECTS_NAMED));
        if !named.is_empty() && self.kind != Kind::Draw {
            write!(f, ", then {}", named.join(", "))?;
        }
        if !others.is_empty() {
            write!(f, " and {} more", others.len())?;
        }
        let doubt = self.doubt.map(|doubt| match doubt {
            Doubt::MayFollow => "whether this follows from the first",
            Doubt::Unconnected => "whether this reaches what changed",
        });
        let open: Vec<_> = self.at.is_empty().then_some("which line sets it").into_iter().chain(doubt).collect();
        if open.is_empty() { Ok(()) } else { write!(f, " (the trace cannot tell {})", open.join(", or ")) }
    }
}
