//! Which column of the table of accepted cases each number and each fact of a sample is.

use std::collections::HashMap;

use imvar_engine::{Dimension, Sample, Vetting};
use imvar_norms::{Column, Inputs, Table};
use indexmap::IndexSet;
use serde::{Deserialize, Serialize};

/// The metric of the fact that an image has an object, and that fact's values.
pub(super) const PRESENCE: &str = "presence";
pub(super) const PRESENT: &str = "present";
const ABSENT: &str = "absent";

/// The least limit of an angle.
const LEAST_DEG: f64 = 1.0;
/// That of a number in any other unit but millimetres, as a share of its largest value.
const LEAST_SHARE: f64 = 0.01;

#[derive(Debug, Default, Serialize, Deserialize)]
pub(super) struct Schema {
    pub(super) dimensions: IndexSet<Dimension>,
    /// Each is an object and a metric.
    pub(super) facts: IndexSet<(String, String)>,
}

/// A sample in the order of the columns.
pub(super) struct Row {
    pub(super) numbers: Vec<f64>,
    pub(super) facts: Vec<Option<String>>,
}

impl Schema {
    /// Gives a column to all that a sample has.
    pub(super) fn extend(&mut self, sample: &Sample) {
        for number in &sample.numbers {
            if !self.dimensions.contains(&number.dimension) {
                self.dimensions.insert(number.dimension.clone());
            }
        }
        self.facts.extend(facts_of(sample).map(|(key, _)| key));
    }

    /// What has no column is left out.
    pub(super) fn row(&self, sample: &Sample) -> Row {
        let mut row = Row { numbers: vec![f64::NAN; self.dimensions.len()], facts: Vec::new() };
        self.widen(&mut row);
        for number in &sample.numbers {
            self.dimensions
                .get_index_of(&number.dimension)
                .into_iter()
                .for_each(|column| row.numbers[column] = number.value);
        }
        for (key, value) in facts_of(sample) {
            self.facts.get_index_of(&key).into_iter().for_each(|column| row.facts[column] = Some(value.to_owned()));
        }
        row
    }

    /// Each row is of the schema as it was then, so it may lack the last columns.
    pub(super) fn table(&self, cases: Vec<(Inputs, Row)>, settings: &Vetting) -> Table {
        let (inputs, mut rows): (Vec<_>, Vec<_>) = cases.into_iter().unzip();
        rows.iter_mut().for_each(|row| self.widen(row));
        let mut axis_numbers = HashMap::new();
        let numbers = self.dimensions.iter().enumerate().map(|(column, Dimension { object, measure, .. })| {
            let values: Vec<_> = rows.iter().map(|row| row.numbers[column]).collect();
            let least_limit = match &*measure.unit {
                "mm" => settings.least_mm,
                "°" => LEAST_DEG,
                _ => LEAST_SHARE * values.iter().fold(f64::EPSILON, |largest, value| value.abs().max(largest)),
            };
            let count = axis_numbers.len();
            let axis = measure.is_position.then(|| *axis_numbers.entry((object, &measure.metric)).or_insert(count));
            Column { values, least_limit, is_length: measure.unit == "mm", axis }
        });
        let facts = (0..self.facts.len()).map(|column| rows.iter().map(|row| row.facts[column].clone()).collect());
        Table { inputs, numbers: numbers.collect(), facts: facts.collect() }
    }

    fn widen(&self, row: &mut Row) {
        row.numbers.resize(self.dimensions.len(), f64::NAN);
        let unstated = self.facts.iter().skip(row.facts.len());
        row.facts.extend(unstated.map(|(_, metric)| (metric == PRESENCE).then(|| ABSENT.to_owned())));
    }
}

fn facts_of(sample: &Sample) -> impl Iterator<Item = ((String, String), &str)> {
    let present = sample.objects.iter().map(|object| ((object.clone(), PRESENCE.to_owned()), PRESENT));
    present.chain(sample.facts.iter().map(|fact| ((fact.object.clone(), fact.metric.to_owned()), fact.value.as_str())))
}
