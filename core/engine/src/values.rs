use std::collections::BTreeMap;
use std::sync::Arc;

use schemars::JsonSchema;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

/// Numbers by the name of their metric. Of a metric with several parts, it is the one furthest from zero.
// A run holds some for every case and object, and a map would take five times the room of this sorted list.
#[derive(Clone, Debug, Default, PartialEq, JsonSchema)]
#[schemars(with = "BTreeMap<String, f64>")]
pub struct MetricValues(Vec<(Arc<str>, f64)>);

impl MetricValues {
    /// The value of a metric.
    pub fn get(&self, metric: &str) -> Option<f64> {
        self.place_of(metric).ok().map(|place| self.0[place].1)
    }

    /// Each metric with its value, in the order of their names.
    pub fn iter(&self) -> impl Iterator<Item = (&str, f64)> {
        self.0.iter().map(|(metric, value)| (&**metric, *value))
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// Enters a value, unless another part of the same object has one further from zero.
    pub(crate) fn keep_largest(&mut self, metric: &Arc<str>, value: f64) {
        match self.place_of(metric) {
            Ok(place) if self.0[place].1.abs() < value.abs() => self.0[place].1 = value,
            Ok(_) => {}
            Err(place) => self.0.insert(place, (Arc::clone(metric), value)),
        }
    }

    /// Takes over all the values of another, and keeps those of its own metrics that the other lacks.
    pub(crate) fn overwrite_with(&mut self, mut other: Self) {
        self.0.retain(|(metric, _)| other.get(metric).is_none());
        self.0.append(&mut other.0);
        self.0.sort_by(|a, b| a.0.cmp(&b.0));
    }

    fn place_of(&self, metric: &str) -> Result<usize, usize> {
        self.0.binary_search_by(|(name, _)| (**name).cmp(metric))
    }
}

impl Serialize for MetricValues {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_map(self.iter())
    }
}

impl<'de> Deserialize<'de> for MetricValues {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let values = BTreeMap::<String, f64>::deserialize(deserializer)?;
        Ok(Self(values.into_iter().map(|(metric, value)| (metric.into(), value)).collect()))
    }
}
