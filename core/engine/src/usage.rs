//! Which clauses of a profile ever apply. One that never does is most likely misspelt, and guards nothing.

use std::collections::BTreeSet;
use std::fmt::{self, Display};

use serde::{Deserialize, Serialize};

/// Something in a profile that holds only for the images that have what it names.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Clause {
    /// A pattern of `[objects]`.
    Objects(String),
    /// A limit on a metric of a plugin that is a command.
    Limit {
        /// The plugin's name in the profile.
        plugin: String,
        /// The metric.
        metric: String,
    },
    /// A part of a metric whose limit says `somewhere`.
    Rule {
        /// The plugin's name in the profile.
        plugin: String,
        /// The part.
        rule: String,
    },
}

impl Display for Clause {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Objects(pattern) => write!(f, "the pattern \"{pattern}\" of [objects]"),
            Self::Limit { plugin, metric } => write!(f, "the limit on `{metric}` of [plugins.{plugin}]"),
            Self::Rule { plugin, rule } => write!(f, "the rule \"{rule}\" of [plugins.{plugin}]"),
        }
    }
}

/// The clauses that some images were held against.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Usage {
    applied: BTreeSet<Clause>,
    passed_over: BTreeSet<Clause>,
}

impl Usage {
    pub(crate) fn enter(&mut self, clause: Clause, applies: bool) {
        if applies { &mut self.applied } else { &mut self.passed_over }.insert(clause);
    }

    /// Takes in that of further images.
    pub fn add(&mut self, other: &Self) {
        self.applied.extend(other.applied.iter().cloned());
        self.passed_over.extend(other.passed_over.iter().cloned());
    }

    /// The clauses that applied to none of the images.
    pub fn idle(&self) -> impl Iterator<Item = &Clause> {
        self.passed_over.difference(&self.applied)
    }
}

impl<'u> FromIterator<&'u Self> for Usage {
    fn from_iter<I: IntoIterator<Item = &'u Self>>(usages: I) -> Self {
        let mut all = Self::default();
        usages.into_iter().for_each(|usage| all.add(usage));
        all
    }
}
