//! Learns what accepted cases have in common, and judges a new case by that. It knows no domain: a case is its inputs,
//! some numbers and some facts.
//!
//! ```
//! use imvar_norms::{Column, Norms, Table, Tolerance};
//!
//! let body = |chest: f64| serde_json::Map::from_iter([("chest".to_owned(), chest.into())]);
//! let chests: Vec<_> = (0..30).map(|case| 800.0 + 10.0 * f64::from(case)).collect();
//! let hem = Column::lengths(chests.iter().map(|chest| 0.28 * chest + 12.0).collect());
//! let table = Table { inputs: chests.iter().copied().map(body).collect(), numbers: vec![hem], facts: Vec::new() };
//!
//! let norms = Norms::learn(&table, Tolerance { errors: 6.0, times_the_worst: 2.5 });
//! assert_eq!(norms.formula(&norms.fits()[0]), "0.28 × chest + 12");
//! assert!(norms.judge(&body(1000.0), &[292.3], &[]).deviations.is_empty());
//! assert_eq!(norms.judge(&body(1000.0), &[295.0], &[]).deviations[0].expected.round(), 292.0);
//! ```
//!
//! | Module | Learns |
//! |---|---|
//! | `predictors` | Which inputs are measurements, and which are choices |
//! | `body` | What each measurement is likely to be, given the others |
//! | `ties` | Which distances tie a set of positions together |
//! | `fit` | A formula for each number, by `selection` among `terms`, without the `outliers` |
//! | `relations` | What other numbers say of the part that a formula leaves open |
//! | `tally` | Which values each fact has |

mod blame;
mod body;
mod fit;
mod formula;
mod judge;
mod outliers;
mod plot;
mod predictors;
mod relations;
mod selection;
mod sums;
mod table;
mod tally;
mod terms;
mod ties;

pub use blame::Cause;
use body::Body;
pub use body::Slip;
pub use fit::{Fit, Quantity};
pub use judge::{Deviation, Doubt, Judgement};
pub use plot::Scatter;
use predictors::Predictors;
use rayon::prelude::*;
use relations::Relation;
use serde::{Deserialize, Serialize};
pub use sums::{EqualSum, equal_sums};
pub use table::{Column, Inputs, Table};
use tally::Tally;

/// With fewer cases than this, a number gets no formula.
pub const FEWEST_CASES: usize = 8;

/// How far from its formula a number may be. The wider of the two holds.
#[derive(Clone, Copy, Debug)]
pub struct Tolerance {
    /// In standard errors.
    pub errors: f64,
    /// In errors of the worst accepted case. Where a script branches, errors have long tails.
    pub times_the_worst: f64,
}

/// What the cases of a [`Table`] have in common.
#[derive(Debug, Serialize, Deserialize)]
pub struct Norms {
    cases: usize,
    predictors: Predictors,
    body: Body,
    fits: Vec<Fit>,
    relations: Vec<Relation>,
    tallies: Vec<Tally>,
    /// The predictors of the cases that plots show, with their places in the table.
    plotted: Vec<(usize, Vec<f64>)>,
}

/// An accepted case that breaks the norm of the others, and was left out of it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Outlier {
    /// Its place in the table.
    pub case: usize,
    /// What of it does.
    pub breach: Breach,
}

/// What an [`Outlier`] differs in.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Breach {
    /// A number.
    Number {
        /// Its place among [`Norms::fits`].
        fit: usize,
        /// How much more it is than its formula gives.
        excess: f64,
    },
    /// A fact, by its place in the table.
    Fact(usize),
}

impl Norms {
    /// Fits a formula and a limit to each number.
    pub fn learn(table: &Table, tolerance: Tolerance) -> Self {
        let predictors = Predictors::learn(&table.inputs);
        let rows: Vec<_> = table.inputs.iter().map(|inputs| predictors.encode(inputs)).collect();
        let plotted = plot::sample(&rows);
        let fit = |quantity| Fit::learn(quantity, table, &rows, tolerance, &plotted);
        let (fits, residuals): (Vec<_>, Vec<_>) =
            ties::quantities(table, &rows).into_par_iter().filter_map(fit).unzip();
        let is_used = |predictor| fits.iter().any(|fit| fit.formula.uses(predictor));
        Self {
            cases: rows.len(),
            body: Body::learn(&predictors, &rows, is_used),
            relations: relations::learn(&fits, &residuals, tolerance),
            tallies: table.facts.iter().map(|values| Tally::learn(values, &table.inputs, &predictors)).collect(),
            predictors,
            fits,
            plotted,
        }
    }

    /// How many cases it was learned from.
    pub fn cases(&self) -> usize {
        self.cases
    }

    /// One for each number that enough cases have, and for each distance that ties a position to the others.
    pub fn fits(&self) -> &[Fit] {
        &self.fits
    }

    /// A fit's formula, with the names of the inputs: "0.28 × chest + 12".
    pub fn formula(&self, fit: &Fit) -> String {
        fit.formula.text(&self.predictors)
    }

    /// What a fit's formula calls each predictor that it has.
    pub fn predictors_of(&self, fit: &Fit) -> Vec<String> {
        self.predictors
            .names()
            .enumerate()
            .filter(|(place, _)| fit.formula.uses(*place))
            .map(|(_, name)| name)
            .collect()
    }

    /// The values that a fact has in the accepted cases.
    pub fn seen(&self, fact: usize) -> &[String] {
        &self.tallies[fact].seen
    }

    /// The accepted cases that break the norm, each with its worst breach.
    pub fn outliers(&self) -> Vec<Outlier> {
        let numbers = self.fits.iter().enumerate().flat_map(|(index, fit)| {
            let outlier =
                move |&(case, excess): &(usize, f64)| Outlier { case, breach: Breach::Number { fit: index, excess } };
            fit.outliers.iter().map(move |found| (outlier(found), found.1.abs() / fit.limit(1.0)))
        });
        let facts = self.tallies.iter().enumerate().filter_map(|(fact, tally)| {
            Some((Outlier { case: tally.outlier?, breach: Breach::Fact(fact) }, f64::INFINITY))
        });
        let mut all: Vec<_> = numbers.chain(facts).collect();
        all.sort_by(|a, b| a.0.case.cmp(&b.0.case).then(b.1.total_cmp(&a.1)));
        all.dedup_by_key(|(outlier, _)| outlier.case);
        all.into_iter().map(|(outlier, _)| outlier).collect()
    }
}
