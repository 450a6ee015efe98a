//! From symptoms to distinct faults.

use std::cmp::Reverse;
use std::fmt::{self, Display};

use imvar_api::Figure;
use schemars::JsonSchema;
use serde::Serialize;
use serde_json::Value;

use crate::history::History;
use crate::space::Input;
use crate::{Inputs, Severity};

/// One thing that is wrong with the function, however many tests showed it.
#[derive(Clone, Debug, PartialEq, Serialize, JsonSchema)]
#[non_exhaustive]
pub struct Fault {
    /// The failing case that is most like the typical one.
    pub inputs: Inputs,
    /// The run that first showed it, counted from 1.
    pub first_run: usize,
    /// What goes wrong with `inputs`.
    pub message: String,
    /// How grave it is.
    pub severity: Severity,
    /// The inputs that are not typical, each with the values that fail while the others stay as they are.
    pub when: Vec<Condition>,
    /// Whether each of those was shown to be needed, and narrowed down. The budget may end before that.
    pub shrunk: bool,
    /// What goes wrong along with it.
    pub also: Vec<String>,
    /// How many tests showed it.
    pub failing_tests: usize,
    /// The case that first showed it.
    pub first_inputs: Inputs,
    /// What went wrong with that.
    pub first_message: String,
    /// The kind and the place of its chief [`Symptom`](crate::Symptom).
    #[serde(skip)]
    pub symptom: (String, String),
}

/// The values of one input with which a fault shows, from one to another. Both belong to them.
#[derive(Clone, Debug, PartialEq, Serialize, JsonSchema)]
#[non_exhaustive]
pub struct Condition {
    /// The input's name.
    pub input: String,
    /// `None` for the start of its range.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub from: Option<Value>,
    /// `None` for the end of its range.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub to: Option<Value>,
    /// Its value in the typical case.
    pub typical: Value,
}

impl Condition {
    pub(crate) fn between(input: &Input, from: Option<f64>, to: Option<f64>) -> Self {
        let [from, to] = [from, to].map(|gene| gene.map(|gene| input.value(gene)));
        Self { input: input.name.clone(), from, to, typical: input.value(input.typical) }
    }
}

impl Display for Condition {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        // A threshold is not to be rounded, so only whole numbers are written as figures.
        let shown = |value: &Value| value.as_i64().map_or(value.to_string(), |whole| Figure(whole as f64).to_string());
        let input = &self.input;
        match (&self.from, &self.to) {
            (Some(Value::Null), _) | (None, None) => write!(f, "{input} is left out"),
            (Some(from), Some(to)) if from == to => write!(f, "{input} = {}", shown(from)),
            (Some(from), Some(to)) => write!(f, "{} ≤ {input} ≤ {}", shown(from), shown(to)),
            (Some(from), None) => write!(f, "{input} ≥ {}", shown(from)),
            (None, Some(to)) => write!(f, "{input} ≤ {}", shown(to)),
        }
    }
}

/// The symptoms of each fault, its most frequent first, in the order in which the faults were found.
pub(crate) fn distinct(history: &History) -> Vec<Vec<usize>> {
    let mut symptoms: Vec<_> = (0..history.failing.len()).filter(|&it| history.first_plausible(it).is_some()).collect();
    symptoms.sort_by_key(|&symptom| Reverse(history.failing[symptom].len()));
    let mut faults = Vec::<Vec<usize>>::new();
    for symptom in symptoms {
        match faults.iter_mut().find(|fault| comes_with(history, symptom, fault[0])) {
            Some(fault) => fault.push(symptom),
            None => faults.push(vec![symptom]),
        }
    }
    faults.sort_by_key(|fault| history.first_plausible(fault[0]));
    faults
}

/// Whether a symptom never shows without another, and either always with it or, if they are of one kind, often.
/// Shrinking tries many cases at the very threshold, which twin pieces do not pass quite together.
fn comes_with(history: &History, symptom: usize, other: usize) -> bool {
    const OFTEN: f64 = 0.25;
    let (own, others) = (&history.failing[symptom], &history.failing[other]);
    let kind = |symptom| history.symptom(own[0], symptom).map(|shown| &shown.kind);
    let is_frequent = kind(symptom) == kind(other) && own.len() as f64 >= OFTEN * others.len() as f64;
    (own.len() == others.len() || is_frequent) && own.iter().all(|test| others.binary_search(test).is_ok())
}
