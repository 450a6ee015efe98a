//! The accepted cases and a new one, as points of a plot.

use crate::{Inputs, Norms};

/// More points only hide each other.
const MOST_PLOTTED: usize = 200;

/// A number against the input that it depends on most.
#[derive(Clone, Debug, PartialEq)]
pub struct Scatter {
    /// The name of that input.
    pub input: String,
    /// The input and the number of some accepted cases.
    pub accepted: Vec<[f64; 2]>,
    /// The input of the new case.
    pub own_input: f64,
}

pub(crate) fn sample(rows: &[Vec<f64>]) -> Vec<(usize, Vec<f64>)> {
    rows.iter().cloned().enumerate().step_by(rows.len().div_ceil(MOST_PLOTTED).max(1)).collect()
}

impl Norms {
    /// A fit's number in the accepted cases, as it would be if their other inputs were those of a new case. Otherwise the
    /// spread from those would hide a few millimetres. `None` if there is no measurement to plot it against.
    pub fn scatter(&self, fit: usize, inputs: &Inputs) -> Option<Scatter> {
        let (fit, row, measurements) = (&self.fits[fit], self.predictors.encode(inputs), &self.predictors.measurements);
        let with = |input: usize, value: f64| {
            let mut row = row.clone();
            row[input] = value;
            fit.formula.at(&row)
        };
        let effect = |input: usize| {
            let [less, more] = [-1.0, 1.0].map(|way| with(input, row[input] + way * measurements[input].spread));
            (more - less).abs()
        };
        let main = (0..measurements.len()).rev().max_by(|&a, &b| effect(a).total_cmp(&effect(b)))?;
        let cases = self.plotted.iter().zip(&fit.plotted).filter(|(_, residual)| !residual.is_nan());
        let accepted = cases.map(|((_, case), &residual)| [case[main], with(main, case[main]) + f64::from(residual)]);
        Some(Scatter { input: measurements[main].name.clone(), accepted: accepted.collect(), own_input: row[main] })
    }

    /// A measurement in the accepted cases, against the other that says most about it.
    pub fn scatter_of_input(&self, name: &str, inputs: &Inputs) -> Option<Scatter> {
        let own = self.predictors.measurements.iter().position(|input| input.name == name)?;
        let other = self.body.closest(own)?;
        let accepted = self.plotted.iter().map(|(_, case)| [case[other], case[own]]).collect();
        Some(Scatter { input: self.predictors.name(other), accepted, own_input: self.predictors.encode(inputs)[other] })
    }
}
