//! What other numbers say of one whose formula is loose.
//!
//! A sleeve cap is fitted to its armhole, and one organ is as large as the others suggest. What the formula of such a
//! number leaves open then follows from what those of the others leave.

use nalgebra::{DMatrix, DVector};
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use crate::selection::select;
use crate::{Fit, Tolerance};

/// A relation is a further test, and so a further chance of a false alarm. It is kept if it narrows the limit to this share.
const WORTHWHILE: f64 = 0.8;
/// With so many cases its limit is twice as wide. Few cases hide the branches on which two numbers part.
const FEW_CASES: f64 = 20.0;
/// An error of this share of the least limit gives a limit within that, so a further term gains nothing.
const NOISE: f64 = 0.1;

#[derive(Debug, Serialize, Deserialize)]
pub(crate) struct Relation {
    pub(crate) fit: usize,
    /// The other fits, each with the factor of its residual.
    others: Vec<(usize, f64)>,
    /// Each of its numbers may be off by its own least limit.
    pub(crate) least_limit: f64,
    pub(crate) statistical_limit: f64,
}

impl Relation {
    /// The residual that its fit should have, given those of all fits. NaN if it needs one that is NaN.
    pub(crate) fn at(&self, residuals: &[f64]) -> f64 {
        self.others.iter().map(|&(other, factor)| factor * residuals[other]).sum()
    }
}

/// `residuals` has those of each fit, by case.
pub(crate) fn learn(fits: &[Fit], residuals: &[Vec<f64>], tolerance: Tolerance) -> Vec<Relation> {
    let loose: Vec<_> = (0..fits.len()).filter(|&fit| fits[fit].statistical_limit > fits[fit].least_limit).collect();
    let relation = |&fit: &usize| {
        let cases: Vec<_> = (0..residuals[fit].len()).filter(|&case| !residuals[fit][case].is_nan()).collect();
        let is_complete = |other: &usize| *other != fit && cases.iter().all(|&case| !residuals[*other][case].is_nan());
        let others: Vec<_> = loose.iter().copied().filter(is_complete).collect();
        let candidates =
            DMatrix::from_fn(cases.len(), others.len(), |case, other| residuals[others[other]][cases[case]]);
        let target = DVector::from_iterator(cases.len(), cases.iter().map(|&case| residuals[fit][case]));
        let model = select(candidates, &target, &[], fits[fit].least_limit * NOISE);
        let others: Vec<_> = model.factors.iter().map(|&(other, factor)| (others[other], factor)).collect();
        let own = fits[fit].least_limit;
        let least_limit =
            others.iter().fold(own, |limit, &(other, factor)| limit.hypot(factor * fits[other].least_limit));
        let caution = 1.0 + FEW_CASES / cases.len() as f64;
        let relation = Relation { fit, others, least_limit, statistical_limit: caution * model.limit(tolerance) };
        (relation.statistical_limit < WORTHWHILE * fits[fit].statistical_limit).then_some(relation)
    };
    loose.par_iter().filter_map(relation).collect()
}
