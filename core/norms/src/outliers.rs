//! Tells a faulty accepted case, which must not spoil a formula, from one that took a rare branch of the model.

use nalgebra::DVector;
use serde::{Deserialize, Serialize};

use crate::formula::{Excess, Formula};

/// A case is an outlier if it is this many times as far off as the limit that the other cases give.
const OUTLYING: f64 = 2.0;
/// If a larger share of the cases is off, the formula is at fault.
const MOST_OUTLYING: f64 = 0.06;
/// Outliers follow a branch if they are more extreme in their inputs than random cases would be with this chance.
const CHANCE: f64 = 0.4;
/// A fringe holds this share of the cases.
const FRINGE: f64 = 0.2;

/// How many of so many cases may be left out.
pub(crate) fn most(cases: usize) -> usize {
    (MOST_OUTLYING * cases as f64) as usize
}

/// The places of the few largest residuals, if all of those are far past the limit that the error of the others gives.
pub(crate) fn find(residuals: &DVector<f64>, most: usize, limit: impl Fn(f64) -> f64) -> Vec<usize> {
    let mut places: Vec<_> = (0..residuals.len()).collect();
    places.sort_unstable_by(|&a, &b| residuals[b].abs().total_cmp(&residuals[a].abs()));
    let mut squares = residuals.norm_squared();
    let count = (1..=most).find(|&count| {
        let residual = residuals[places[count - 1]];
        squares -= residual * residual;
        residual.abs() > OUTLYING * limit((squares.max(0.0) / (residuals.len() - count) as f64).sqrt())
    });
    places[..count.unwrap_or_default()].to_vec()
}

/// A script branches where an input, or the difference of two, passes a threshold. So the few cases of a branch lie at
/// one end of that, and mistakes lie anywhere. One case alone is no evidence of either.
pub(crate) fn follow_a_branch(outliers: &[usize], rows: &[&[f64]]) -> bool {
    let predictors: Vec<_> = (0..rows[0].len()).collect();
    let ends = predictors.len() * (predictors.len() + 1);
    let share = (CHANCE / ends as f64).powf((outliers.len() as f64).recip()).min(FRINGE);
    let outliers: Vec<_> = outliers.iter().map(|&place| rows[place]).collect();
    outliers.len() > 1 && End::all(&predictors).any(|end| end.rank(&outliers, rows, share).is_some())
}

/// The high or the low values of an [`Excess`].
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
struct End {
    excess: Excess,
    way: f64,
}

impl End {
    fn all(predictors: &[usize]) -> impl Iterator<Item = Self> {
        Excess::all(predictors).flat_map(|excess| [1.0, -1.0].map(|way| Self { excess, way }))
    }

    fn at(self, row: &[f64]) -> f64 {
        self.way * self.excess.at(row)
    }

    /// How many rows lie as far towards it as the last of some cases, unless that is more than a share of them.
    fn rank(self, cases: &[&[f64]], rows: &[&[f64]], share: f64) -> Option<usize> {
        let least = cases.iter().map(|case| self.at(case)).fold(f64::INFINITY, f64::min);
        let most = (share * rows.len() as f64) as usize;
        Some(rows.iter().filter(|row| self.at(row) >= least).take(most + 1).count()).filter(|&rank| rank <= most)
    }
}

/// The unusual bodies around an outlier. It may be the only accepted case of a branch that these take, so the formula
/// does not bind them as closely as it binds the others.
#[derive(Debug, Serialize, Deserialize)]
pub(crate) struct Fringe {
    end: End,
    from: f64,
    limit: f64,
}

impl Fringe {
    /// `None` if the outlier is an ordinary body in all that the formula depends on.
    pub(crate) fn around(outlier: &[f64], limit: f64, rows: &[&[f64]], formula: &Formula) -> Option<Self> {
        let used: Vec<_> = (0..outlier.len()).filter(|&predictor| formula.uses(predictor)).collect();
        let ranked = End::all(&used).filter_map(|end| Some((end.rank(&[outlier], rows, FRINGE)?, end)));
        let (_, end) = ranked.min_by_key(|&(rank, _)| rank)?;
        let mut values: Vec<_> = rows.iter().map(|row| end.at(row)).collect();
        let (_, &mut from, _) =
            values.select_nth_unstable_by((FRINGE * rows.len() as f64) as usize, |a, b| b.total_cmp(a));
        Some(Self { end, from, limit })
    }

    /// `None` unless the case is in the fringe.
    pub(crate) fn limit_for(&self, row: &[f64]) -> Option<f64> {
        (self.end.at(row) > self.from).then_some(self.limit)
    }
}
