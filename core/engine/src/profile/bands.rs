use imvar_api::Figure;
use serde_json::Value;

use super::ProfileError;
use super::step::Step;
use super::tree::Node;
use crate::{Case, suggestion};

/// Ranges to count cases in, by how much one total changed.
#[derive(Clone, Debug, PartialEq)]
pub struct Bands {
    metric: String,
    label: String,
    edges: Vec<f64>,
    unit: String,
    unit_size: f64,
}

impl Bands {
    pub(super) fn parse(table: &Node, steps: &[Step]) -> Result<Self, ProfileError> {
        table.only_keys("key", &["metric", "edges", "unit", "unit_size"])?;
        let required = |key| table.get(key).ok_or_else(|| table.error(format!("`[bands]` needs `{key}`.")));

        let named = required("metric")?;
        let name = named.text()?;
        let metrics = steps.iter().filter(|step| step.bounds_change()).flat_map(Step::metrics);
        let metric = metrics.clone().find(|metric| metric.name == name).ok_or_else(|| {
            let advice = suggestion(name, metrics.map(|metric| metric.name.as_str()));
            named.error(format!("no plugin with a `change` limit records `{name}`. {advice}"))
        })?;

        let listed = required("edges")?;
        let edges = listed.leaf().and_then(Value::as_array).and_then(|edges| edges.iter().map(Value::as_f64).collect());
        let edges = edges
            .filter(|edges: &Vec<f64>| !edges.is_empty() && edges.is_sorted_by(|a, b| a < b))
            .ok_or_else(|| listed.must_be("a list of rising numbers"))?;

        let unit = table.get("unit").map_or(Ok(metric.unit.as_str()), Node::text)?.to_owned();
        let positive =
            |size: &Node| size.number().ok().filter(|&size| size > 0.0).ok_or_else(|| size.must_be("above 0"));
        let unit_size = table.get("unit_size").map_or(Ok(1.0), positive)?;
        Ok(Self { metric: metric.name.clone(), label: metric.label.clone(), edges, unit, unit_size })
    }

    /// What messages call the metric.
    pub fn label(&self) -> &str {
        &self.label
    }

    /// Each band in words, with the number of compared cases in it.
    pub fn count(&self, cases: &[Case]) -> Vec<(String, usize)> {
        let mut counts = vec![0; self.edges.len() + 1];
        // A case that passed unread, being identical to its baseline, changed by nothing.
        let change = |case: &Case| {
            case.total_changes.get(&self.metric).or((case.verdict == crate::Verdict::Pass).then_some(0.0))
        };
        for change in cases.iter().filter_map(change) {
            counts[self.edges.partition_point(|&edge| edge <= change.abs() / self.unit_size)] += 1;
        }
        let edge = |index: usize| Figure(self.edges[index]);
        let range = |band: usize| match band {
            0 => format!("under {}", edge(0)),
            _ if band == self.edges.len() => format!("over {}", edge(band - 1)),
            _ => format!("{} to {}", edge(band - 1), edge(band)),
        };
        let words = |band| format!("{} {}", range(band), self.unit).trim_end().to_owned();
        counts.into_iter().enumerate().map(|(band, count)| (words(band), count)).collect()
    }
}
