//! The few cases that stand for a class.

use std::cmp::Reverse;
use std::collections::BTreeSet;

use super::{Class, Classes, Spread};
use crate::StoredCase;

/// Bodies have dozens of measurements, so nearly every case of a small class is the extreme of one. Beyond those that
/// every class gets, extremes are taken only until the sample has one case in this many.
const CASES_PER_SAMPLED: usize = 10;

/// A small suite may give this many cases to the ends of its classes, although that is more than its share.
const ALWAYS_ROOM: usize = 200;

/// An input with more different texts is no choice, such as a collar, but something like an order's number.
const MOST_CHOICES: usize = 12;

/// A case stands for the smallest or the largest of its class if its size is within this share of the class's range.
const NEAR_AN_END: f64 = 0.25;

impl<'c> Classes<'c> {
    /// The names of the cases to run in place of all:
    ///
    /// - every case that has no class;
    /// - for each branch of each model, the case that came nearest to not taking it;
    /// - the smallest and the largest case of each class, unless one of those is nearly that: one for every class, and
    ///   the other while there is room, large classes first;
    /// - while there is room, those that reach furthest past these in any input.
    pub fn sample(&self) -> BTreeSet<&'c str> {
        let mut sample: BTreeSet<_> = self.nearest.values().map(|(_, case)| case.name()).collect();
        let mut reaches: Vec<_> = self.classes.iter().map(Reach::new).collect();
        let room = self.classes.iter().map(|class| class.cases.len()).sum::<usize>() / CASES_PER_SAMPLED;
        for reach in &reaches {
            let has_none = reach.cases.iter().all(|case| !sample.contains(case.name()));
            sample.extend(reach.missing_ends(&sample).pop().filter(|_| has_none));
        }
        reaches.sort_by_key(|reach| Reverse(reach.cases.len()));
        for reach in &mut reaches {
            let left = room.max(ALWAYS_ROOM).saturating_sub(sample.len());
            sample.extend(reach.missing_ends(&sample).into_iter().take(left));
            reach.cover(&sample);
        }
        while sample.len() < room
            && let Some(reach) = reaches.iter_mut().max_by(|a, b| a.best.0.total_cmp(&b.best.0))
            && reach.best.0 > 0.0
        {
            sample.insert(reach.cases[reach.best.1].name());
            reach.take(reach.best.1);
        }
        sample.extend(self.untraced.iter().map(|case| case.name()));
        sample
    }
}

/// How much of a class's spread of inputs a sample spans.
struct Reach<'a, 'c> {
    cases: &'a [&'c StoredCase],
    /// For each case, how near it is to each extreme of the class, from 0 to 1: to both ends of each range, and to
    /// each value of an input that is no number.
    nearness: Vec<Vec<f64>>,
    /// For each case, the sum of its places in the ranges.
    sizes: Vec<f64>,
    /// For each extreme, the nearness of the sample's nearest case.
    reached: Vec<f64>,
    /// What the case that would add the most would add, and which it is.
    best: (f64, usize),
}

impl<'a, 'c> Reach<'a, 'c> {
    fn new(class: &'a Class<'c>) -> Self {
        let count = class.cases.len();
        let (mut nearness, mut sizes) = (vec![Vec::new(); count], vec![0.0; count]);
        for (name, spread) in class.inputs() {
            for ((case, nearness), size) in class.cases.iter().zip(&mut nearness).zip(&mut sizes) {
                let value = case.inputs().get(name);
                match &spread {
                    Spread::Range(least, most) if least < most => {
                        let place = value.and_then(serde_json::Value::as_f64).map(|it| (it - least) / (most - least));
                        nearness.extend(place.map_or([0.0; 2], |place| [place, 1.0 - place]));
                        *size += place.unwrap_or(0.5);
                    }
                    Spread::Values(values) if values.len() <= MOST_CHOICES => {
                        let own = value.map(|value| Spread::of(&[value]));
                        let is_own = |it| matches!(&own, Some(Spread::Values(own)) if own.contains(it));
                        nearness.extend(values.iter().map(|it| f64::from(u8::from(is_own(it)))));
                    }
                    _ => {}
                }
            }
        }
        Self { cases: &class.cases, reached: vec![0.0; nearness[0].len()], nearness, sizes, best: (0.0, 0) }
    }

    /// The smallest and the largest case, but for one that the sample has, or has the like of.
    fn missing_ends(&self, sample: &BTreeSet<&str>) -> Vec<&'c str> {
        let sized = || self.sizes.iter().copied().zip(self.cases.iter().map(|case| case.name()));
        let ends = sized().min_by(|a, b| a.0.total_cmp(&b.0)).zip(sized().max_by(|a, b| a.0.total_cmp(&b.0)));
        let Some((smallest, largest)) = ends else { return Vec::new() };
        let near = NEAR_AN_END * (largest.0 - smallest.0);
        let is_met = |end: f64| sized().any(|(size, name)| sample.contains(name) && (size - end).abs() <= near);
        [smallest, largest].into_iter().filter(|(size, _)| !is_met(*size)).map(|(_, name)| name).collect()
    }

    fn cover(&mut self, sample: &BTreeSet<&str>) {
        let cases = self.cases;
        (0..cases.len()).filter(|&index| sample.contains(cases[index].name())).for_each(|index| self.take(index));
    }

    /// A gain counts by the size of the class, since that many cases depend on it.
    fn take(&mut self, index: usize) {
        for (reached, nearness) in self.reached.iter_mut().zip(&self.nearness[index]) {
            *reached = reached.max(*nearness);
        }
        let gain = |case: &Vec<f64>| case.iter().zip(&self.reached).map(|(own, got)| (own - got).max(0.0)).sum::<f64>();
        let gains = self.nearness.iter().map(|case| gain(case) * self.cases.len() as f64).zip(0..);
        self.best = gains.max_by(|a, b| a.0.total_cmp(&b.0)).unwrap_or_default();
    }
}
