//! What each measurement is likely to be, given the others. That finds a slip in typing, which the image only follows.
//!
//! Each is predicted by ridge regression on the logarithms of the others. One inverse gives all those regressions.

use nalgebra::{DMatrix, DVector};
use serde::{Deserialize, Serialize};

use crate::Doubt;
use crate::predictors::Predictors;
use crate::table::{mean, root_mean_square, standard_deviation};

/// The penalties that are tried, in cases.
const RIDGES: [f64; 5] = [0.03, 0.3, 3.0, 30.0, 3000.0];
/// A measurement is unlikely past so many standard errors. Real bodies are seldom further off.
const ERRORS: f64 = 5.5;
/// Fewer are enough where a common slip explains it, which is so if the number that was meant is within the second.
const ERRORS_OF_A_SLIP: [f64; 2] = [4.0, 2.5];
/// A body is far outside the accepted ones if a measurement is past their range by so many standard deviations.
const FAR_OUTSIDE: f64 = 2.5;
/// The limits of an unusual body are wider by at most this factor.
const WIDEST: f64 = 2.0;

/// What was likely meant by an unlikely number.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Slip {
    /// It is in centimetres.
    Centimetres,
    /// It is in inches.
    Inches,
    /// This number, of which two digits changed places.
    Transposed(f64),
}

#[derive(Debug, Default, Serialize, Deserialize)]
pub(crate) struct Body {
    /// In the order of the predictors.
    parts: Vec<Part>,
    /// Of the standardised measurements, row by row, and the mean of the squared distance that it gives a new case.
    precision: (Vec<f64>, f64),
}

#[derive(Debug, Serialize, Deserialize)]
struct Part {
    scale: Scale,
    range: [f64; 2],
    /// For each standardised measurement; 0 for its own.
    factors: Vec<f64>,
    error: f64,
    /// Whether any formula has it. If none does, it cannot harm the image.
    is_used: bool,
}

/// Standardises a measurement.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
struct Scale {
    is_logarithmic: bool,
    mean: f64,
    spread: f64,
}

impl Scale {
    fn of(values: &[f64]) -> Self {
        // The logarithms of what may be near 0, such as an ease or a slope, would have a long tail.
        let least = values.iter().copied().fold(f64::INFINITY, f64::min);
        let is_logarithmic = least > mean(values.iter().copied()) / 2.0 && least > 0.0;
        let values = values.iter().map(|&value| if is_logarithmic { value.ln() } else { value });
        Self { is_logarithmic, mean: mean(values.clone()), spread: standard_deviation(values).max(f64::EPSILON) }
    }

    fn standard(self, value: f64) -> f64 {
        let value = if self.is_logarithmic { value.max(f64::MIN_POSITIVE).ln() } else { value };
        (value - self.mean) / self.spread
    }

    fn plain(self, standard: f64) -> f64 {
        let value = self.mean + standard * self.spread;
        if self.is_logarithmic { value.exp() } else { value }
    }
}

impl Body {
    pub(crate) fn learn(predictors: &Predictors, rows: &[Vec<f64>], is_used: impl Fn(usize) -> bool) -> Self {
        let part = |own: usize| {
            let values: Vec<_> = rows.iter().map(|row| row[own]).collect();
            let range = [f64::min, f64::max].map(|end| values.iter().copied().fold(f64::NAN, end));
            Part { scale: Scale::of(&values), range, factors: Vec::new(), error: f64::INFINITY, is_used: is_used(own) }
        };
        let mut body = Self { parts: (0..predictors.measurements.len()).map(part).collect(), ..Self::default() };
        let (cases, count) = (rows.len(), body.parts.len());
        let standard = DMatrix::from_fn(cases, count, |case, own| body.parts[own].scale.standard(rows[case][own]));
        for (place, ridge) in RIDGES.into_iter().enumerate() {
            let gram = standard.tr_mul(&standard) + DMatrix::identity(count, count) * ridge;
            let Some(inverse) = gram.try_inverse() else { continue };
            let projected = &standard * &inverse;
            let leverages = projected.component_mul(&standard).column_sum().add_scalar((cases as f64).recip());
            for (own, part) in body.parts.iter_mut().enumerate() {
                let pivot = inverse[(own, own)];
                let left_out = |case: usize| {
                    let along = projected[(case, own)];
                    along / pivot / (1.0 - leverages[case] + along * along / pivot)
                };
                let error = root_mean_square((0..cases).map(left_out));
                if error < part.error {
                    let factor = |other| if other == own { 0.0 } else { -inverse[(other, own)] / pivot };
                    (part.error, part.factors) = (error, (0..count).map(factor).collect());
                }
            }
            if place == 1 {
                let usual = mean(leverages.iter().map(|leverage| leverage / (1.0 - leverage)));
                body.precision = (inverse.as_slice().to_vec(), usual);
            }
        }
        body
    }

    /// By how much a body's limits are wider, since formulas hold less well away from the accepted bodies.
    pub(crate) fn widening(&self, row: &[f64]) -> f64 {
        let (standard, (precision, usual)) = (self.standard(row), &self.precision);
        let precision = DMatrix::from_column_slice(standard.len(), standard.len(), precision);
        let ratio = (standard.dot(&(precision * &standard)) / usual).sqrt();
        if ratio > 1.0 { ratio.min(WIDEST) } else { 1.0 }
    }

    /// The measurement that is least likely, if one is unlikely; else one that is far outside the accepted ones.
    pub(crate) fn doubt(&self, predictors: &Predictors, row: &[f64]) -> Option<Doubt> {
        let standard = self.standard(row);
        let likely = |own: usize| {
            self.parts[own].factors.iter().zip(&standard).map(|(factor, value)| factor * value).sum::<f64>()
        };
        let off = |own: usize, value: f64| {
            (self.parts[own].scale.standard(value) - likely(own)).abs() / self.parts[own].error
        };
        let worst = (0..self.parts.len()).max_by(|&a, &b| off(a, row[a]).total_cmp(&off(b, row[b])))?;
        let (Part { scale, error, is_used, .. }, value) = (&self.parts[worst], row[worst]);
        let [suspect, plausible] = ERRORS_OF_A_SLIP;
        let slips = [(Slip::Centimetres, value * 10.0), (Slip::Inches, value * 25.4)];
        let slips = slips.into_iter().chain(transpositions(value).map(|meant| (Slip::Transposed(meant), meant)));
        let likeliest = slips.map(|(slip, meant)| (slip, off(worst, meant))).min_by(|a, b| a.1.total_cmp(&b.1));
        let slip = likeliest.filter(|&(_, off)| off < plausible).map(|(slip, _)| slip);
        if *is_used && off(worst, value) > if slip.is_some() { suspect } else { ERRORS } {
            let range = [-suspect, suspect].map(|errors| scale.plain(likely(worst) + errors * error));
            return Some(Doubt::Unlikely { input: predictors.name(worst), value, range, slip });
        }
        self.parts.iter().enumerate().filter(|(_, part)| part.is_used).find_map(|(own, Part { scale, range, .. })| {
            let [least, most] = range.map(|end| scale.standard(end));
            let is_near = (least - FAR_OUTSIDE..=most + FAR_OUTSIDE).contains(&standard[own]);
            (!is_near).then(|| Doubt::Outside { input: predictors.name(own), value: row[own], range: *range })
        })
    }

    /// The measurement that says most about another.
    pub(crate) fn closest(&self, own: usize) -> Option<usize> {
        let factors = &self.parts.get(own)?.factors;
        (0..factors.len()).filter(|&other| other != own).max_by(|&a, &b| factors[a].abs().total_cmp(&factors[b].abs()))
    }

    fn standard(&self, row: &[f64]) -> DVector<f64> {
        DVector::from_iterator(
            self.parts.len(),
            self.parts.iter().zip(row).map(|(part, &value)| part.scale.standard(value)),
        )
    }
}

/// The numbers in which two neighbouring digits have changed places. A 0 that came first was not typed.
fn transpositions(value: f64) -> impl Iterator<Item = f64> {
    let digits = format!("0{value}").into_bytes();
    (1..digits.len()).filter_map(move |place| {
        let mut digits = digits.clone();
        digits.swap(place - 1, place);
        str::from_utf8(&digits).ok()?.parse().ok()
    })
}
