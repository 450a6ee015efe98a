//! An input's classes, as the cases of practice show them.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use serde_json::Value;

use super::Inputs;
use super::declared::USUAL_CLASSES;
use super::input::{Domain, Input, Range, normalised};

/// The next customer may be outside all those so far, so a range reaches this share of itself further each way.
const REACH: f64 = 0.2;

/// More different values than this are labels, such as order numbers, and not choices.
const MOST_VALUES: usize = 24;

/// What the cases hold for one input, with null where one leaves it out.
pub(super) struct Column<'c>(Vec<&'c Value>);

impl<'c> Column<'c> {
    pub(super) fn of(name: &str, cases: &'c [Inputs]) -> Self {
        Self(cases.iter().map(|case| case.get(name).unwrap_or(&Value::Null)).collect())
    }

    /// The median of numbers, or else the most common value.
    pub(super) fn usual(&self) -> Option<&'c Value> {
        self.numbers().map(|numbers| numbers[numbers.len() / 2].1).or_else(|| Some(self.tally().first()?.0))
    }

    /// There must be at least one case.
    pub(super) fn input(&self, name: &str) -> Input {
        let mut tally = self.tally();
        // A few numbers that come again and again are a choice, such as the count of buttons.
        let is_choice = tally.len() == 1 || (tally.len() <= USUAL_CLASSES && self.0.len() >= 3 * tally.len());
        let numbers: Vec<_> = self.numbers().into_iter().flatten().map(|(number, _)| number).collect();
        if !is_choice && numbers.first() < numbers.last() {
            return measurement(name, &numbers);
        }
        tally.truncate(MOST_VALUES);
        let (values, counts): (_, Vec<_>) = tally.into_iter().map(|(value, n)| (value.clone(), n as f64)).unzip();
        Input { name: name.to_owned(), domain: Domain::List(values), shares: normalised(&counts), typical: 0.0 }
    }

    /// In rising order, if it holds nothing else and most cases have one.
    fn numbers(&self) -> Option<Vec<(f64, &'c Value)>> {
        let given = self.0.iter().filter(|value| !value.is_null());
        let mut numbers: Vec<_> = given.map(|&value| Some((value.as_f64()?, value))).collect::<Option<_>>()?;
        numbers.sort_by(|a, b| a.0.total_cmp(&b.0));
        (2 * numbers.len() > self.0.len()).then_some(numbers)
    }

    /// Each value with its count, the most common first.
    fn tally(&self) -> Vec<(&'c Value, usize)> {
        let mut counts = BTreeMap::new();
        for &value in &self.0 {
            counts.entry(value.to_string()).or_insert((value, 0)).1 += 1;
        }
        let mut tally: Vec<_> = counts.into_values().collect();
        tally.sort_by_key(|&(_, count)| Reverse(count));
        tally
    }
}

fn measurement(name: &str, rising: &[f64]) -> Input {
    let (least, most) = (rising[0], rising[rising.len() - 1]);
    let reach = REACH * (most - least);
    let step = if rising.iter().all(|number| number.fract() == 0.0) { 1.0 } else { Range::fine_step(most - least) };
    // A length stays positive.
    let low = if least >= 0.0 { (least - reach).max(least / 2.0) } else { least - reach };
    let (low, high) = ((low / step).ceil() * step, ((most + reach) / step).floor() * step);
    let rough = Range::even(low - step, high + step, 1, step);
    let classes = USUAL_CLASSES.min(((high - low) / step) as usize + 1);
    let range = Range::even(rough.snap(low), rough.snap(high), classes, step);

    let typical = range.snap(rising[rising.len() / 2]);
    // Each class starts with one case, since none is impossible.
    let mut input = Input { name: name.to_owned(), domain: Domain::Range(range), shares: vec![1.0; classes], typical };
    for &number in rising {
        let class = input.class_of(number);
        input.shares[class] += 1.0;
    }
    Input { shares: normalised(&input.shares), ..input }
}
