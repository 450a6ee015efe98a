//! The paper's rules for when to stop.

use std::fmt::{self, Display};

use schemars::JsonSchema;
use serde::Serialize;

/// The rule that ended a search.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Stopped {
    /// The runs were used up.
    Budget,
    /// The counter reached the number of class combinations.
    Counter,
    /// Three generations in a row had the same chromosomes.
    IdenticalGenerations,
    /// A failure was severe.
    SevereFailure,
    /// No case could be found that had not been tried.
    Exhausted,
}

impl Display for Stopped {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(match self {
            Self::Budget => "the budget was used up",
            Self::Counter => "the counter reached the number of class combinations",
            Self::IdenticalGenerations => "three generations were identical",
            Self::SevereFailure => "a failure was severe",
            Self::Exhausted => "no untried case was left",
        })
    }
}

#[derive(Default)]
pub(crate) struct Rules {
    counter: f64,
    failures_in_a_row: i32,
    clean_generations: i32,
    chromosomes: Vec<Vec<usize>>,
    /// How many generations in a row had those chromosomes.
    identical: usize,
}

impl Rules {
    /// Counts a generation by which of its tests failed.
    pub(crate) fn count(&mut self, failed: &[bool]) {
        let bonus = |streak: i32| if streak > 0 { 2_f64.powi(streak) } else { 0.0 };
        for &failed in failed {
            self.failures_in_a_row = if failed { self.failures_in_a_row + 1 } else { 0 };
            self.counter += 1.0 + bonus(self.failures_in_a_row);
        }
        self.clean_generations = if failed.contains(&true) { 0 } else { self.clean_generations + 1 };
        self.counter += bonus(self.clean_generations);
    }

    /// Notes the chromosomes that were selected.
    pub(crate) fn compare(&mut self, mut chromosomes: Vec<Vec<usize>>) {
        chromosomes.sort();
        self.identical = if chromosomes == self.chromosomes { self.identical + 1 } else { 1 };
        self.chromosomes = chromosomes;
    }

    /// The paper puts identical generations before the counter.
    pub(crate) fn verdict(&self, combinations: f64) -> Option<Stopped> {
        let identical = (self.identical >= 3).then_some(Stopped::IdenticalGenerations);
        identical.or((self.counter >= combinations).then_some(Stopped::Counter))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn counts_to(generations: &[&[bool]], total: f64) -> bool {
        let mut rules = Rules::default();
        for failed in generations {
            rules.count(failed);
        }
        (rules.verdict(total), rules.verdict(total + 1.0)) == (Some(Stopped::Counter), None)
    }

    #[test]
    fn failures_in_a_row_count_in_powers_of_two() {
        assert!(counts_to(&[&[true, true, true, false, true]], 5.0 + 2.0 + 4.0 + 8.0 + 2.0));
    }

    #[test]
    fn so_do_clean_generations() {
        assert!(counts_to(&[&[false], &[false], &[true], &[false]], 4.0 + 2.0 + 4.0 + 2.0 + 2.0));
    }

    #[test]
    fn the_third_identical_generation_comes_before_the_counter() {
        let mut rules = Rules::default();
        rules.compare(vec![vec![0], vec![1]]);
        rules.compare(vec![vec![1], vec![0]]);
        assert_eq!(rules.verdict(1.0), None);
        rules.compare(vec![vec![0], vec![1]]);
        assert_eq!(rules.verdict(0.0), Some(Stopped::IdenticalGenerations));
    }
}
