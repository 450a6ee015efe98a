//! Holds a new case against the norms.

use crate::table::median;
use crate::{Cause, Inputs, Norms, Slip, blame};

/// What is to be said of a case.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Judgement {
    /// What is odd about its inputs. The formulas may not hold then.
    pub doubts: Vec<Doubt>,
    /// The numbers that are past their limits, worst first.
    pub deviations: Vec<Deviation>,
    /// One thing that accounts for nearly all of those.
    pub cause: Option<Cause>,
    /// The facts that have another value than expected: the place of each in the table, and the values that it may have.
    pub surprises: Vec<(usize, Vec<String>)>,
    /// For each number of the table, how much more it is than expected; for a position, against most on its axis.
    pub excesses: Vec<f64>,
    /// The largest share of its limit that any number has used.
    pub share_used: f64,
}

/// Why a case's inputs need a look.
#[derive(Clone, Debug, PartialEq)]
pub enum Doubt {
    /// No accepted case has this input, or has it so.
    Unseen {
        /// Its name.
        input: String,
        /// `None` if the case lacks it.
        value: Option<String>,
    },
    /// A measurement does not go with the others.
    Unlikely {
        /// Its name.
        input: String,
        /// As it was given.
        value: f64,
        /// What the others allow.
        range: [f64; 2],
        /// What would make it likely.
        slip: Option<Slip>,
    },
    /// A measurement goes with the others, and is far outside those of the accepted cases.
    Outside {
        /// Its name.
        input: String,
        /// As it was given.
        value: f64,
        /// That of the accepted cases.
        range: [f64; 2],
    },
}

/// A number that is past its limit.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Deviation {
    /// Its place among [`Norms::fits`].
    pub fit: usize,
    /// As it was measured.
    pub value: f64,
    /// What the norm gives.
    pub expected: f64,
    /// How far the two may differ.
    pub limit: f64,
}

impl Deviation {
    pub(crate) fn share_used(&self) -> f64 {
        (self.value - self.expected).abs() / self.limit
    }
}

impl Norms {
    /// Judges a case, whose numbers and facts are in the order of the table. A number that it lacks is NaN.
    pub fn judge(&self, inputs: &Inputs, numbers: &[f64], facts: &[Option<String>]) -> Judgement {
        let row = self.predictors.encode(inputs);
        let widening = self.body.widening(&row);
        let against_formula = |(index, fit): (usize, &crate::Fit)| Deviation {
            fit: index,
            value: fit.quantity.of(|column| numbers[column]),
            expected: fit.formula.at(&row),
            limit: fit.limit(widening).max(fit.limit_near_outliers(&row)),
        };
        let by_formula: Vec<_> = self.fits.iter().enumerate().map(against_formula).collect();
        let residuals: Vec<_> = by_formula.iter().map(|tested| tested.value - tested.expected).collect();
        let by_relation = self.relations.iter().map(|relation| Deviation {
            expected: by_formula[relation.fit].expected + relation.at(&residuals),
            limit: relation
                .least_limit
                .max(relation.statistical_limit * widening)
                .max(self.fits[relation.fit].limit_near_outliers(&row)),
            ..by_formula[relation.fit]
        });

        let is_past = |tested: &Deviation| tested.share_used() > 1.0;
        let share_used =
            by_formula.iter().copied().chain(by_relation.clone()).map(|tested| tested.share_used()).fold(0.0, f64::max);
        let mut deviations: Vec<_> = by_formula.iter().copied().filter(is_past).collect();
        // A number that is off its formula upsets every relation that it is in, so those then say nothing new. Likewise,
        // the worst relation accounts for the others.
        if deviations.is_empty() {
            deviations.extend(by_relation.filter(is_past).max_by(|a, b| a.share_used().total_cmp(&b.share_used())));
        }
        deviations.sort_by(|a, b| b.share_used().total_cmp(&a.share_used()));

        let surprises = self.tallies.iter().zip(facts).enumerate().filter_map(|(fact, (tally, value))| {
            let expected = tally.expected(inputs, &self.predictors);
            (!expected.contains(value.as_ref()?)).then(|| (fact, expected.to_vec()))
        });
        Judgement {
            doubts: self.doubts(inputs),
            cause: blame::cause(self, &row, &by_formula),
            deviations,
            surprises: surprises.collect(),
            excesses: self.excesses(&residuals, numbers.len()),
            share_used,
        }
    }

    /// What is odd about the inputs of a case. It needs no image.
    pub fn doubts(&self, inputs: &Inputs) -> Vec<Doubt> {
        let mut doubts = self.predictors.doubts(inputs);
        doubts.extend(self.body.doubt(&self.predictors, &self.predictors.encode(inputs)));
        doubts
    }

    fn excesses(&self, residuals: &[f64], columns: usize) -> Vec<f64> {
        // Each tree of distances is known by its root.
        let (mut excesses, mut roots) = (vec![0.0; columns], (0..columns).collect::<Vec<_>>());
        let mut trees = std::collections::BTreeMap::<_, Vec<_>>::new();
        for (fit, residual) in self.fits.iter().zip(residuals).filter(|(_, residual)| !residual.is_nan()) {
            let own = fit.quantity.column;
            excesses[own] = residual + fit.quantity.from.map_or(0.0, |from| excesses[from]);
            if let Some(from) = fit.quantity.from {
                roots[own] = roots[from];
                trees.entry(roots[own]).or_insert_with(|| vec![roots[own]]).push(own);
            }
        }
        for tree in trees.values() {
            let usual = median(tree.iter().map(|&column| excesses[column]));
            tree.iter().for_each(|&column| excesses[column] -= usual);
        }
        excesses
    }
}
