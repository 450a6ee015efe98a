//! Stepwise regression: picks the few candidates that predict a number best.
//!
//! A model is judged by its leave-one-out error, so a term that only follows one odd case gains nothing. Each term costs
//! what the best of so many useless candidates would gain by chance (Foster and George's risk inflation criterion).

use nalgebra::{DMatrix, DVector};

use crate::Tolerance;

/// The candidates that cut the plain error most are tried by their leave-one-out error, so many at each step.
const TRIED: usize = 3;
/// Inputs are correlated, so a step that gains nothing may open the way for the next. The search ends after so many.
const PATIENCE: usize = 3;
/// A formula has at most one term for so many cases.
const CASES_PER_TERM: usize = 3;
const MOST_TERMS: usize = 14;
/// A candidate of which the chosen ones leave less than this share is one of their combinations.
const DEPENDENT: f64 = 1e-9;

pub(crate) struct Model {
    /// The chosen candidates, each with its factor.
    pub(crate) factors: Vec<(usize, f64)>,
    pub(crate) constant: f64,
    /// For each case, by how much it exceeds what the other cases predict.
    pub(crate) residuals: DVector<f64>,
    /// By how much those may underrate the error, since the same cases chose the terms.
    optimism: f64,
}

impl Model {
    /// The root mean square of its leave-one-out residuals.
    pub(crate) fn error(&self) -> f64 {
        self.residuals.norm() / (self.residuals.len() as f64).sqrt()
    }

    /// How far off a new case may be: as seldom as a normal variable is so many standard `errors` off.
    pub(crate) fn limit(&self, Tolerance { errors, times_the_worst }: Tolerance) -> f64 {
        // The first term of the series for the quantile of Student's t.
        let freedom = (self.residuals.len() - self.factors.len() - 1) as f64;
        let quantile = errors * (1.0 + (errors * errors + 1.0) / (4.0 * freedom));
        self.optimism * (quantile * self.error()).max(times_the_worst * self.residuals.amax())
    }
}

/// `candidates` has a column for each. The search starts from those in `start`, and an error of `noise` is as good as none.
pub(crate) fn select(mut candidates: DMatrix<f64>, target: &DVector<f64>, start: &[usize], noise: f64) -> Model {
    let means = candidates.row_mean();
    let mut scales = Vec::new();
    for (mut column, mean) in candidates.column_iter_mut().zip(&means) {
        column.add_scalar_mut(-mean);
        let norm = column.norm();
        scales.push(if norm > DEPENDENT * mean.abs() { norm.recip() } else { 0.0 });
        column *= scales[scales.len() - 1];
    }
    let cost = 2.0 * (candidates.ncols().max(8) as f64).ln() / target.len() as f64;
    let search = Search { candidates, target: target.add_scalar(-target.mean()), cost, noise };
    let chosen = search.backward(search.forward(start));

    let basis = search.basis(&chosen);
    let columns = search.candidates.select_columns(&basis.chosen);
    let solved = columns.tr_mul(&columns).try_inverse().map(|inverse| inverse * columns.tr_mul(&search.target));
    let factors: Vec<_> = basis
        .chosen
        .iter()
        .zip(solved.iter().flatten())
        .map(|(&index, factor)| (index, factor * scales[index]))
        .collect();
    let constant = factors.iter().fold(target.mean(), |rest, &(index, factor)| rest - factor * means[index]);
    let optimism = (cost * factors.len() as f64 / 2.0).exp();
    Model { factors, constant, residuals: basis.left_out(), optimism }
}

struct Search {
    /// Centred, and of length 1 or 0.
    candidates: DMatrix<f64>,
    /// Centred.
    target: DVector<f64>,
    /// Of a term, in the logarithm of the squared error.
    cost: f64,
    noise: f64,
}

/// A least-squares fit, as an orthonormal basis of its terms.
#[derive(Clone)]
struct Basis {
    chosen: Vec<usize>,
    vectors: Vec<DVector<f64>>,
    residuals: DVector<f64>,
    leverages: DVector<f64>,
}

impl Basis {
    fn left_out(&self) -> DVector<f64> {
        self.residuals.zip_map(&self.leverages, |residual, leverage| residual / (1.0 - leverage).max(DEPENDENT))
    }

    /// Whether each case can be predicted from the others. A term that only one case has would fit any value there.
    fn is_shared(&self) -> bool {
        self.leverages.max() < 1.0 - DEPENDENT.sqrt()
    }
}

impl Search {
    fn basis(&self, chosen: &[usize]) -> Basis {
        let leverages = DVector::repeat(self.target.len(), (self.target.len() as f64).recip());
        let none = Basis { chosen: Vec::new(), vectors: Vec::new(), residuals: self.target.clone(), leverages };
        chosen.iter().fold(none, |basis, &index| self.extended(basis, index))
    }

    /// One step of Gram and Schmidt. A candidate that adds nothing is left out.
    fn extended(&self, mut basis: Basis, index: usize) -> Basis {
        let mut vector = self.candidates.column(index).into_owned();
        for earlier in &basis.vectors {
            vector.axpy(-earlier.dot(&vector), earlier, 1.0);
        }
        if vector.try_normalize_mut(DEPENDENT.sqrt()).is_some() {
            basis.residuals.axpy(-vector.dot(&basis.residuals), &vector, 1.0);
            basis.leverages.zip_apply(&vector, |leverage, part| *leverage += part * part);
            basis.chosen.push(index);
            basis.vectors.push(vector);
        }
        basis
    }

    fn squared_error(basis: &Basis) -> f64 {
        if basis.is_shared() { basis.left_out().norm_squared() / basis.residuals.len() as f64 } else { f64::INFINITY }
    }

    /// Less is better.
    fn score(&self, basis: &Basis) -> f64 {
        (Self::squared_error(basis) + self.noise.powi(2)).ln() + self.cost * basis.chosen.len() as f64
    }

    fn forward(&self, start: &[usize]) -> Vec<usize> {
        let mut basis = self.basis(start);
        // How much of each candidate's squared length lies outside the basis.
        let mut unexplained = DVector::repeat(self.candidates.ncols(), 1.0);
        let (mut best, mut accounted) = ((self.score(&basis), basis.chosen.len()), 0);
        let most = MOST_TERMS.min(self.target.len() / CASES_PER_TERM);
        while basis.chosen.len() < most.min(best.1 + PATIENCE + 1) && Self::squared_error(&basis) > self.noise.powi(2) {
            for vector in &basis.vectors[std::mem::replace(&mut accounted, basis.vectors.len())..] {
                unexplained.zip_apply(&self.candidates.tr_mul(vector), |rest, along| *rest -= along * along);
            }
            let along = self.candidates.tr_mul(&basis.residuals);
            let gains = along.iter().zip(&unexplained).enumerate().filter(|(_, (_, rest))| **rest > DEPENDENT);
            let mut gains: Vec<_> = gains.map(|(index, (along, rest))| (along * along / rest, index)).collect();
            if gains.len() > TRIED {
                gains.select_nth_unstable_by(TRIED, |a, b| b.0.total_cmp(&a.0));
            }
            let tried = gains.iter().take(TRIED).map(|&(_, index)| self.extended(basis.clone(), index));
            let tried = tried
                .filter(|longer| longer.chosen.len() > basis.chosen.len())
                .map(|longer| (self.score(&longer), longer));
            let Some((score, longer)) = tried.min_by(|a, b| a.0.total_cmp(&b.0)) else { break };
            basis = longer;
            if score < best.0 {
                best = (score, basis.chosen.len());
            }
        }
        basis.chosen[..best.1].to_vec()
    }

    /// An early term often only stands in for some that came after it.
    fn backward(&self, mut chosen: Vec<usize>) -> Vec<usize> {
        let (mut best, mut kept) = (self.score(&self.basis(&chosen)), 0);
        let mut before = self.basis(&[]);
        while kept < chosen.len() {
            let score = self
                .score(&chosen[kept + 1..].iter().fold(before.clone(), |basis, &index| self.extended(basis, index)));
            if score <= best {
                chosen.remove(kept);
                best = score;
            } else {
                before = self.extended(before, chosen[kept]);
                kept += 1;
            }
        }
        chosen
    }
}
