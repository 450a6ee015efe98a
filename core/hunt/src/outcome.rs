//! What one test tells the search.

use std::collections::BTreeMap;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// What the function made of one set of inputs.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Outcome {
    /// What went wrong. A test with none has passed.
    pub symptoms: Vec<Symptom>,
    /// By the name of a limit, the room that is left to it, in any unit. It is negative past the limit.
    pub margins: BTreeMap<String, f64>,
    /// The names of the branches that were taken.
    pub branches: Vec<String>,
    /// By the name of a branch that was not taken, how far the test was from taking it.
    pub branch_margins: BTreeMap<String, f64>,
}

/// One way in which a test failed. Two are the same if their kind and place are.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Symptom {
    /// What went wrong, without anything that varies with the inputs.
    pub kind: String,
    /// Where, if the same can go wrong in several places.
    pub place: String,
    /// How grave it is.
    pub severity: Severity,
    /// What went wrong this time, in words.
    pub message: String,
}

/// How grave a failure is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Severity {
    /// The function declined the inputs on purpose.
    Refusal,
    /// It gave a result, which is wrong.
    Defect,
    /// It gave no result that can be used. This ends a hunt.
    Severe,
}

impl Severity {
    /// F in the fitness.
    pub(crate) fn level(self) -> f64 {
        match self {
            Self::Refusal => 0.25,
            Self::Defect => 0.5,
            Self::Severe => 1.0,
        }
    }
}
