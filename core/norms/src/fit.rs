//! A formula for one number, and how far the accepted cases stray from it.

use nalgebra::DVector;
use serde::{Deserialize, Serialize};

use crate::formula::Formula;
use crate::outliers::Fringe;
use crate::{FEWEST_CASES, Table, Tolerance, outliers, terms};

/// An error of this share of the least limit is as good as none. Files round their coordinates by less.
const NOISE: f64 = 0.03;

/// A number of a [`Table`], or the distance between two of its positions.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Quantity {
    /// The number's place in the table.
    pub column: usize,
    /// The position that it is measured from.
    pub from: Option<usize>,
}

impl Quantity {
    pub(crate) fn of(self, number: impl Fn(usize) -> f64) -> f64 {
        number(self.column) - self.from.map_or(0.0, number)
    }
}

/// The norm of one [`Quantity`].
#[derive(Debug, Serialize, Deserialize)]
pub struct Fit {
    /// What it predicts.
    pub quantity: Quantity,
    /// How many cases it rests on.
    pub cases: usize,
    pub(crate) formula: Formula,
    pub(crate) least_limit: f64,
    /// What the scatter of the cases allows.
    pub(crate) statistical_limit: f64,
    pub(crate) is_length: bool,
    /// The cases that were left out, each with its residual.
    pub(crate) outliers: Vec<(usize, f64)>,
    fringes: Vec<Fringe>,
    /// The residuals of the cases that plots show.
    pub(crate) plotted: Vec<f32>,
}

impl Fit {
    /// With the leave-one-out residual of each case, which is NaN for one that it does not rest on.
    pub(crate) fn learn(
        quantity: Quantity,
        table: &Table,
        rows: &[Vec<f64>],
        tolerance: Tolerance,
        plotted: &[(usize, Vec<f64>)],
    ) -> Option<(Self, Vec<f64>)> {
        let column = &table.numbers[quantity.column];
        let value = |case: usize| quantity.of(|column| table.numbers[column].values[case]);
        let mut cases: Vec<_> = (0..rows.len()).filter(|&case| value(case).is_finite()).collect();
        let (most_outliers, mut outliers) = (outliers::most(cases.len()), Vec::new());
        while cases.len() >= FEWEST_CASES {
            let own_rows: Vec<_> = cases.iter().map(|&case| &rows[case][..]).collect();
            let target = DVector::from_iterator(cases.len(), cases.iter().map(|&case| value(case)));
            let (formula, model) = terms::formula(&own_rows, &target, NOISE * column.least_limit);
            let limit = |error| column.least_limit.max(tolerance.errors * error);
            let outlying = outliers::find(&model.residuals, most_outliers - outliers.len(), limit);
            if !outlying.is_empty() && !outliers::follow_a_branch(&outlying, &own_rows) {
                outliers.extend(outlying.iter().map(|&place| cases[place]));
                cases.retain(|case| !outliers.contains(case));
                continue;
            }
            let mut residuals = vec![f64::NAN; rows.len()];
            cases.iter().zip(&model.residuals).for_each(|(&case, &residual)| residuals[case] = residual);
            let residual = |case: usize| value(case) - formula.at(&rows[case]);
            let fringe = |&case: &usize| {
                Fringe::around(&rows[case], tolerance.times_the_worst * residual(case).abs(), &own_rows, &formula)
            };
            let fit = Self {
                quantity,
                cases: cases.len(),
                least_limit: column.least_limit,
                statistical_limit: model.limit(tolerance),
                is_length: column.is_length,
                fringes: outliers.iter().filter_map(fringe).collect(),
                outliers: outliers.into_iter().map(|case| (case, residual(case))).collect(),
                plotted: plotted.iter().map(|&(case, _)| residual(case) as f32).collect(),
                formula,
            };
            return Some((fit, residuals));
        }
        None
    }

    /// How many terms its formula has, besides the constant.
    pub fn terms(&self) -> usize {
        self.formula.terms.len()
    }

    /// How far a sound case may be from the formula. The statistical part is wider by a factor for an unusual body.
    pub fn limit(&self, widening: f64) -> f64 {
        self.least_limit.max(self.statistical_limit * widening)
    }

    /// The least that any limit on this number is for a case, which is 0 unless it is like an outlier.
    pub(crate) fn limit_near_outliers(&self, row: &[f64]) -> f64 {
        self.fringes.iter().filter_map(|fringe| fringe.limit_for(row)).fold(0.0, f64::max)
    }
}
