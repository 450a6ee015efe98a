//! Looks for one cause of many deviations.

use crate::table::median;
use crate::{Deviation, Norms};

/// Fewer deviations than this fit some cause by chance.
const FEWEST_DEVIATIONS: usize = 3;
/// A cause may leave this share of the deviations, since formulas hold less well at inputs that no accepted case has.
const MOST_LEFT: f64 = 0.2;
/// Formulas are nearly linear, so Gauss and Newton's method needs few.
const STEPS: usize = 3;

/// What accounts for a case's deviations.
#[derive(Clone, Debug, PartialEq)]
pub enum Cause {
    /// Every length is this many times as long as it should be.
    Scale(f64),
    /// The numbers are those of another value of an input.
    Input {
        /// Its name.
        input: String,
        /// The value that the case has.
        given: f64,
        /// The value that its numbers go with.
        implied: f64,
    },
    /// The numbers are those of two inputs in each other's place.
    Swapped([String; 2]),
}

/// `tested` has every fit, whether it is past its limit or not.
pub(crate) fn cause(norms: &Norms, row: &[f64], tested: &[Deviation]) -> Option<Cause> {
    let tested: Vec<_> = tested.iter().filter(|tested| !tested.value.is_nan()).collect();
    let past: Vec<_> = tested.iter().copied().filter(|tested| tested.share_used() > 1.0).collect();
    if past.len() < FEWEST_DEVIATIONS {
        return None;
    }
    let most_left = (MOST_LEFT * past.len() as f64) as usize;
    // How many are left past their limits, and the sum of all shares that are used; `None` if too many are left.
    let misfit = |expected: &dyn Fn(&Deviation) -> f64| {
        tested.iter().try_fold((0, 0.0), |(left, sum), &tested| {
            let share = Deviation { expected: expected(tested), ..*tested }.share_used();
            Some((left + usize::from(share > 1.0), sum + share)).filter(|&(left, _)| left <= most_left)
        })
    };
    let formula = |tested: &Deviation| &norms.fits[tested.fit].formula;
    let is_length = |tested: &Deviation| norms.fits[tested.fit].is_length;

    let scale = median(past.iter().filter(|tested| is_length(tested)).map(|tested| tested.value / tested.expected));
    let scaled = misfit(&|tested| if is_length(tested) { tested.expected * scale } else { tested.expected });
    let mut causes: Vec<_> =
        scaled.filter(|_| scale > 0.0).map(|misfit| (misfit, Cause::Scale(scale))).into_iter().collect();

    let measurements = &norms.predictors.measurements;
    let suspects: Vec<_> =
        (0..measurements.len()).filter(|&input| past.iter().any(|tested| formula(tested).uses(input))).collect();
    for &input in &suspects {
        let (name, mut other_row) = (&measurements[input].name, row.to_vec());
        let affected: Vec<_> = tested.iter().filter(|tested| formula(tested).uses(input)).collect();
        for _ in 0..STEPS {
            let (step, mut nudged) = (measurements[input].spread / 100.0, other_row.clone());
            nudged[input] += step;
            let (along, squares) = affected.iter().fold((0.0, 0.0), |(along, squares), tested| {
                let expected = formula(tested).at(&other_row);
                let slope = (formula(tested).at(&nudged) - expected) / step / tested.limit;
                (along + slope * (tested.value - expected) / tested.limit, squares + slope * slope)
            });
            other_row[input] += if squares > 0.0 { along / squares } else { 0.0 };
        }
        let cause = Cause::Input { input: name.clone(), given: row[input], implied: other_row[input] };
        causes.extend(misfit(&|tested| formula(tested).at(&other_row)).map(|misfit| (misfit, cause)));
    }
    if causes.is_empty() {
        for (&first, &second) in suspects
            .iter()
            .enumerate()
            .flat_map(|(place, first)| suspects[..place].iter().map(move |second| (first, second)))
        {
            let mut swapped = row.to_vec();
            swapped.swap(first, second);
            let cause = || Cause::Swapped([second, first].map(|input| measurements[input].name.clone()));
            causes.extend(misfit(&|tested| formula(tested).at(&swapped)).map(|misfit| (misfit, cause())));
        }
    }
    causes.into_iter().min_by(|(a, _), (b, _)| a.0.cmp(&b.0).then(a.1.total_cmp(&b.1))).map(|(_, cause)| cause)
}
