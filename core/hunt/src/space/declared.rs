//! Inputs and couplings as a user writes them. One that contradicts itself cannot be deserialized.

use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::Value;

use super::input::{Domain, Input, Range, normalised};

/// Far more than a person tells apart. Each pair of classes may have to be remembered.
const MOST_CLASSES: usize = 1000;

/// As in the paper's example.
pub(super) const USUAL_CLASSES: usize = 5;

/// A shorter range between whole numbers, such as 0 to 1, is more often a fraction than a count.
const LEAST_WHOLE_SPAN: f64 = 20.0;

/// A range with classes, or a list of values.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(try_from = "Table")]
#[schemars(!try_from, with = "Table")]
pub struct Declared {
    domain: Domain,
    shares: Vec<f64>,
    typical: Option<f64>,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, expecting = "a table with `range` or `values`")]
struct Table {
    /// The least and the greatest number.
    range: Option<Vec<f64>>,
    /// How many classes the range has, or the numbers at which a new one starts.
    classes: Option<Classes>,
    /// Numbers are multiples of this.
    step: Option<f64>,
    /// The choices, in place of a range.
    values: Option<Vec<Value>>,
    /// How often each class occurs in practice.
    weights: Option<Vec<f64>>,
    /// The value that shrinking moves towards.
    typical: Option<Value>,
}

#[derive(Deserialize, JsonSchema)]
#[serde(untagged, expecting = "`classes` must be a whole number, or a list of the numbers at which a new class starts")]
enum Classes {
    Count(usize),
    Edges(Vec<f64>),
}

impl TryFrom<Table> for Declared {
    type Error = String;

    fn try_from(Table { range, classes, step, values, weights, typical }: Table) -> Result<Self, String> {
        let (count, domain) = match (range, values) {
            (Some(ends), None) => {
                self::range(&ends, classes, step).map(|range| (range.edges.len() - 1, Domain::Range(range)))?
            }
            (None, Some(_)) if classes.is_some() || step.is_some() => {
                return Err("`classes` and `step` divide a `range`; each of `values` is a class already".to_owned());
            }
            (None, Some(values)) => (values.len(), list(values)?),
            _ => return Err("an input needs either `range` or `values`, and not both".to_owned()),
        };
        let weights = weights.unwrap_or_else(|| vec![1.0; count]);
        if weights.len() != count || !weights.iter().all(|weight| weight.is_finite() && *weight > 0.0) {
            return Err(format!("`weights` needs a number above 0 for each of the {count} classes"));
        }
        let gene = |value| gene(&domain, &value).ok_or(format!("`typical` is {value}, which the input cannot be"));
        Ok(Self { typical: typical.map(gene).transpose()?, shares: normalised(&weights), domain })
    }
}

fn range(ends: &[f64], classes: Option<Classes>, step: Option<f64>) -> Result<Range, String> {
    let (low, high) = match *ends {
        [low, high] if low < high && (high - low).is_finite() => (low, high),
        _ => return Err("`range` needs two numbers, the lower one first".to_owned()),
    };
    let span = high - low;
    let is_whole = low.fract() == 0.0 && high.fract() == 0.0 && span >= LEAST_WHOLE_SPAN;
    let step = step.unwrap_or_else(|| if is_whole { 1.0 } else { Range::fine_step(span) });
    if !(step.is_normal() && step > 0.0 && step <= span) {
        return Err("`step` must be above 0, and no longer than the range".to_owned());
    }
    let most = ((span / step).round() + 1.0).min(MOST_CLASSES as f64) as usize;
    match classes.unwrap_or(Classes::Count(USUAL_CLASSES.min(most))) {
        Classes::Count(count) if (1..=most).contains(&count) => Ok(Range::even(low, high, count, step)),
        Classes::Edges(inner) if inner.len() < most => {
            let edges = [&[low], &inner[..], &[high]].concat();
            let rises = edges.is_sorted_by(|a, b| a < b);
            rises.then_some(Range { edges, step }).ok_or("`classes` must rise, and lie inside the range".to_owned())
        }
        _ => Err(format!("in steps of {step}, this range can have from 1 to {most} `classes`")),
    }
}

fn list(values: Vec<Value>) -> Result<Domain, String> {
    if !(1..=MOST_CLASSES).contains(&values.len()) {
        return Err(format!("`values` needs from 1 to {MOST_CLASSES} values"));
    }
    match values.iter().enumerate().find(|(at, value)| values[..*at].contains(value)) {
        Some((_, value)) => Err(format!("`values` has {value} twice")),
        None => Ok(Domain::List(values)),
    }
}

fn gene(domain: &Domain, value: &Value) -> Option<f64> {
    match domain {
        Domain::List(values) => values.iter().position(|own| own == value).map(|at| at as f64),
        Domain::Range(range) => value.as_f64().filter(|number| (range.ends()[0]..=range.ends()[1]).contains(number)),
    }
}

impl Declared {
    /// Unless it says itself what is typical, that is what is usual in practice, or else its likeliest class.
    pub(super) fn input(&self, name: &str, usual: Option<&Value>) -> Input {
        let Self { domain, shares, typical } = self.clone();
        let likeliest = (0..shares.len()).rev().max_by(|&a, &b| shares[a].total_cmp(&shares[b])).unwrap_or(0);
        let is_even = shares.iter().all(|&share| share >= shares[likeliest]);
        let middle = match &domain {
            Domain::List(_) => likeliest as f64,
            Domain::Range(range) if is_even => range.snap(range.ends()[0].midpoint(range.ends()[1])),
            Domain::Range(range) => range.snap(range.edges[likeliest].midpoint(range.edges[likeliest + 1])),
        };
        let typical = typical.or_else(|| gene(&domain, usual?)).unwrap_or(middle);
        Input { name: name.to_owned(), domain, shares, typical }
    }
}

/// Inputs that cross and mutate together.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(try_from = "CouplingTable")]
#[schemars(!try_from, with = "CouplingTable")]
pub struct Coupling {
    pub(super) inputs: Vec<String>,
    pub(super) degree: f64,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct CouplingTable {
    inputs: Vec<String>,
    degree: f64,
}

impl TryFrom<CouplingTable> for Coupling {
    type Error = &'static str;

    fn try_from(CouplingTable { inputs, degree }: CouplingTable) -> Result<Self, Self::Error> {
        if inputs.len() < 2 || inputs.iter().enumerate().any(|(at, name)| inputs[..at].contains(name)) {
            Err("a coupling needs two or more `inputs`, each of them once")
        } else if !(0.0..=1.0).contains(&degree) {
            Err("`degree` must be from 0 to 1")
        } else {
            Ok(Self { inputs, degree })
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_contradictory_table_says_why() {
        let tables = [
            "range = [9, 1]",
            "range = [0, inf]",
            "range = [1, 9]\nvalues = [1]",
            "range = [1, 9]\nclasses = 0",
            "range = [1, 3]\nstep = 1\nclasses = 4",
            "range = [1, 9]\nclasses = [5, 12]",
            "range = [1, 9]\ntypical = 10",
            "values = []",
            "values = ['a', 'a']",
            "values = ['a']\nclasses = 2",
            "values = ['a', 'b']\nweights = [1]",
        ];
        let told =
            tables.map(|table| format!("{table:?}: {}", toml::from_str::<Declared>(table).unwrap_err().message()));
        insta::assert_snapshot!(told.join("\n"));
    }
}
