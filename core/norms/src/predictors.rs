//! Turns inputs into the numbers that formulas are made of: a measurement as it is, and each value of a choice as 0 or 1.

use std::collections::BTreeSet;

use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::table::{mean, standard_deviation};
use crate::{Doubt, Inputs};

/// A number that has at most this many values, each in several cases, is a choice, as a count of buttons is.
const MOST_NUMBERED_CHOICES: usize = 4;

#[derive(Debug, Serialize, Deserialize)]
pub(crate) struct Predictors {
    /// They come first among the predictors.
    pub(crate) measurements: Vec<Measurement>,
    pub(crate) choices: Vec<Choice>,
    /// The inputs whose text differs from case to case, as names do.
    remarks: Vec<String>,
}

#[derive(Debug, Serialize, Deserialize)]
pub(crate) struct Measurement {
    pub(crate) name: String,
    /// It stands in where a case has none.
    pub(crate) mean: f64,
    pub(crate) spread: f64,
    is_in_every_case: bool,
}

#[derive(Debug, Serialize, Deserialize)]
pub(crate) struct Choice {
    name: String,
    /// Each but the first is a predictor. To leave the input out is a value too.
    values: Vec<Option<String>>,
}

impl Choice {
    pub(crate) fn of(&self, inputs: &Inputs) -> Option<String> {
        inputs.get(&self.name).map(text)
    }
}

impl Predictors {
    pub(crate) fn learn(cases: &[Inputs]) -> Self {
        let mut learned = Self { measurements: Vec::new(), choices: Vec::new(), remarks: Vec::new() };
        for name in cases.iter().flat_map(Inputs::keys).collect::<BTreeSet<_>>() {
            let given = cases.iter().filter_map(|inputs| inputs.get(name));
            let values: BTreeSet<_> = cases.iter().map(|inputs| inputs.get(name).map(text)).collect();
            let numbers: Option<Vec<_>> = given.clone().map(Value::as_f64).collect();
            let is_repeated = 2 * values.len() <= cases.len();
            match numbers {
                Some(numbers) if values.len() > MOST_NUMBERED_CHOICES || !is_repeated => {
                    learned.measurements.push(Measurement {
                        name: name.clone(),
                        mean: mean(numbers.iter().copied()),
                        spread: standard_deviation(numbers.iter().copied()),
                        is_in_every_case: numbers.len() == cases.len(),
                    });
                }
                _ if is_repeated => learned.choices.push(Choice { name: name.clone(), values: Vec::from_iter(values) }),
                _ => learned.remarks.push(name.clone()),
            }
        }
        learned
    }

    pub(crate) fn encode(&self, inputs: &Inputs) -> Vec<f64> {
        let measured = |input: &Measurement| inputs.get(&input.name).and_then(Value::as_f64).unwrap_or(input.mean);
        let chosen = self.choices.iter().flat_map(|choice| {
            let own = choice.of(inputs);
            choice.values[1..].iter().map(move |value| f64::from(*value == own))
        });
        self.measurements.iter().map(measured).chain(chosen).collect()
    }

    pub(crate) fn name(&self, predictor: usize) -> String {
        self.names().nth(predictor).unwrap_or_default()
    }

    /// What a formula calls each predictor: `chest`, or `[collar = band]`.
    pub(crate) fn names(&self) -> impl Iterator<Item = String> {
        let chosen = self.choices.iter().flat_map(|Choice { name, values }| {
            values[1..].iter().map(move |value| format!("[{name} = {}]", value.as_deref().unwrap_or_default()))
        });
        self.measurements.iter().map(|input| input.name.clone()).chain(chosen)
    }

    /// The inputs of a case that no accepted case has, or has so.
    pub(crate) fn doubts(&self, inputs: &Inputs) -> Vec<Doubt> {
        let unseen = |name: &String| Doubt::Unseen { input: name.clone(), value: inputs.get(name).map(text) };
        let is_unusable =
            |input: &&Measurement| inputs.get(&input.name).map_or(input.is_in_every_case, |value| !value.is_number());
        let measurements = self.measurements.iter().filter(is_unusable).map(|input| &input.name);
        let choices =
            self.choices.iter().filter(|choice| !choice.values.contains(&choice.of(inputs))).map(|choice| &choice.name);
        let known =
            self.measurements.iter().map(|input| &input.name).chain(self.choices.iter().map(|choice| &choice.name));
        let known: BTreeSet<_> = known.chain(&self.remarks).collect();
        measurements.chain(choices).chain(inputs.keys().filter(|name| !known.contains(name))).map(unseen).collect()
    }
}

fn text(value: &Value) -> String {
    value.as_str().map_or_else(|| value.to_string(), str::to_owned)
}
