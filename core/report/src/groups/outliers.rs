//! Finds the amounts that are far from what the bodies suggest.

/// A fit to fewer amounts than this follows chance.
const FEWEST_FOR_A_FIT: usize = 12;
/// An amount may follow from a difference, such as that of hip and waist.
const MOST_TERMS: usize = 3;
/// A term must leave no more than this share of the scatter.
const WORTH_A_TERM: f64 = 0.7;
/// So many cases tell a slope well enough.
const MOST_FITTED: usize = 300;
/// No amount is far from one that is within this share of it.
pub(super) const NEAR: f64 = 0.1;

/// Whether each amount lies far off. Each of `predictors` has a number for each amount, such as a measurement.
pub(super) fn find(amounts: &[f64], predictors: &[Vec<f64>], limit: f64) -> Vec<bool> {
    let residuals = residuals(amounts, if amounts.len() < FEWEST_FOR_A_FIT { &[] } else { predictors });
    let mut sizes: Vec<_> = residuals.iter().map(|residual| residual.abs()).collect();
    sizes.sort_by(f64::total_cmp);
    let least = limit.max(NEAR * median(amounts.to_vec()).abs());
    // The fewer the usual ones, the less their scatter says: 14 times it for three of them, and 2.6 times for ten.
    let is_far = |&usual: &usize| {
        let times = 2.0 + 48.0 / ((usual - 1) as f64).powi(2);
        sizes[usual] > least.max(times * sizes[usual - 1])
    };
    let far = ((amounts.len() / 2 + 1).max(3)..amounts.len()).find(is_far).map_or(f64::INFINITY, |first| sizes[first]);
    residuals.iter().map(|residual| residual.abs() >= far).collect()
}

/// What is left of the amounts after a robust fit by forward selection.
fn residuals(amounts: &[f64], predictors: &[Vec<f64>]) -> Vec<f64> {
    let scatter = |values: &[f64]| median(values.iter().map(|value| value.abs()).collect());
    let less = |values: &[f64], slope: f64, predictor: &[f64]| {
        centred(values.iter().zip(predictor).map(|(value, x)| value - slope * x).collect())
    };
    let sample =
        |values: &[f64]| values.iter().copied().step_by(values.len().div_ceil(MOST_FITTED)).collect::<Vec<_>>();
    let mut left = centred(amounts.to_vec());
    for _ in 0..MOST_TERMS {
        let known = sample(&left);
        let fits = predictors.iter().filter_map(|predictor| {
            let xs = sample(predictor);
            let slope = slope(&xs, &known)?;
            Some((scatter(&less(&known, slope, &xs)), slope, predictor))
        });
        match fits.min_by(|a, b| a.0.total_cmp(&b.0)) {
            Some((after, slope, predictor)) if after < WORTH_A_TERM * scatter(&known) => {
                left = less(&left, slope, predictor);
            }
            _ => break,
        }
    }
    left
}

/// Theil's incomplete method: the median slope from each point of the lower half to its like in the upper.
fn slope(xs: &[f64], ys: &[f64]) -> Option<f64> {
    let mut points: Vec<_> = xs.iter().zip(ys).collect();
    points.sort_by(|a, b| a.0.total_cmp(b.0));
    let slopes =
        points.iter().zip(&points[points.len().div_ceil(2)..]).map(|(low, high)| (high.1 - low.1) / (high.0 - low.0));
    let slopes: Vec<_> = slopes.filter(|slope| slope.is_finite()).collect();
    (!slopes.is_empty()).then(|| median(slopes))
}

fn centred(values: Vec<f64>) -> Vec<f64> {
    let middle = median(values.clone());
    values.into_iter().map(|value| value - middle).collect()
}

fn median(mut values: Vec<f64>) -> f64 {
    let middle = values.len() / 2;
    *values.select_nth_unstable_by(middle, f64::total_cmp).1
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_few_amounts_are_far_only_from_others_that_agree_closely() {
        assert_eq!(find(&[40., 46., 40., 64., 40.], &[], 0.5), [false, true, false, true, false]);
        assert_eq!(find(&[16.6, 21.4, 16.3, 16.1, 19.4], &[], 0.5), [false; 5]);
    }

    #[test]
    fn an_amount_within_the_range_of_the_others_is_far_from_what_its_body_suggests() {
        let heights: Vec<_> = (0..20).map(|n| 1500.0 + 20.0 * f64::from(n)).collect();
        let mut amounts: Vec<_> = heights.iter().map(|height| (height - 1400.0) / 10.0).collect();
        amounts[2] += 15.0;
        assert_eq!(find(&amounts, &[], 0.5), [false; 20]);
        assert_eq!(find(&amounts, &[heights], 0.5), std::array::from_fn::<_, 20, _>(|index| index == 2));
    }
}
