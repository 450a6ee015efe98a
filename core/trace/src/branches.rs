//! Which way a generator went.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt::{self, Display};

use schemars::JsonSchema;
use serde::Serialize;
use serde_json::Value;

use crate::{Event, Kind, Trace};

/// Tells one fork of a script from the others: by its name and file, so that it may move, or else by its line.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
struct Site {
    place: String,
    name: Option<String>,
}

/// One way out of a fork. Two are equal if they are the same way, on whichever line they were seen.
#[derive(Clone, Debug, Serialize, JsonSchema)]
#[non_exhaustive]
pub struct Branch {
    /// Where it was seen.
    pub at: String,
    /// The fork's name, such as its condition.
    pub name: Option<String>,
    /// The way.
    pub value: Value,
    #[serde(skip)]
    identity: (Site, String),
}

/// The branches that one call of a generator took, however often. Cases for which these are equal make a class.
pub type Branches = BTreeSet<Branch>;

impl Branch {
    /// The branch that an event tells of, if it tells of one.
    pub fn of(event: &Event) -> Option<Self> {
        (event.kind == Kind::Branch).then(|| {
            let place = if event.name.is_some() { event.file() } else { &event.at };
            let identity = (Site { place: place.to_owned(), name: event.name.clone() }, event.value.to_string());
            Self { at: event.at.clone(), name: event.name.clone(), value: event.value.clone(), identity }
        })
    }

    /// What tells it from other branches, as text.
    pub fn key(&self) -> String {
        let (Site { place, name }, way) = &self.identity;
        format!("{place} {} {way}", name.as_deref().unwrap_or_default())
    }

    /// The other way, if the fork is a matter of true or false.
    pub fn opposite(&self) -> Option<Self> {
        let value = Value::Bool(!self.value.as_bool()?);
        Some(Self { identity: (self.identity.0.clone(), value.to_string()), value, ..self.clone() })
    }
}

impl PartialEq for Branch {
    fn eq(&self, other: &Self) -> bool {
        self.identity == other.identity
    }
}

impl Eq for Branch {}

impl PartialOrd for Branch {
    fn partial_cmp(&self, other: &Self) -> Option<std::cmp::Ordering> {
        Some(self.cmp(other))
    }
}

impl Ord for Branch {
    fn cmp(&self, other: &Self) -> std::cmp::Ordering {
        self.identity.cmp(&other.identity)
    }
}

impl Display for Branch {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let way = self.value.as_str().map_or(self.identity.1.as_str(), |words| words);
        match &self.name {
            Some(name) => write!(f, "{}: `{name}` is {way}", self.at),
            None => write!(f, "{}: {way}", self.at),
        }
    }
}

impl Trace {
    /// The branches that were taken.
    pub fn branches(&self) -> Branches {
        self.events.iter().filter_map(Branch::of).collect()
    }

    /// For each branch that has a margin, how near it came to not being taken.
    pub fn margins(&self) -> BTreeMap<Branch, f64> {
        let mut nearest = BTreeMap::new();
        for (branch, margin) in self.events.iter().filter_map(|event| Branch::of(event).zip(event.margin)) {
            let least = nearest.entry(branch).or_insert(f64::INFINITY);
            *least = margin.abs().min(*least);
        }
        nearest
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn named_branches_are_the_same_on_any_line_and_however_often() {
        assert_eq!(Trace::of("?a=true; ?b=1").branches(), Trace::of("x=1; ?b=1; ?a=true; ?a=true").branches());
        assert_ne!(Trace::of("?a=true").branches(), Trace::of("?a=false").branches());
    }
}
