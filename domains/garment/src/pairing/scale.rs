//! Whether a whole sheet was exported at another scale.

use super::fit::Fit;
use super::silhouette::Silhouette;

/// The factor that brings most of the candidate's pieces back to the baseline's; 1 if there is no such other.
pub(super) fn undoing(before: &[Silhouette], after: &[Silhouette]) -> f64 {
    /// The longest outlines give the most exact factors, and one of a few will not have changed besides.
    const WITNESSES: usize = 3;
    const MOST_TRIES: usize = 16;

    let twins =
        |factor: f64| before.iter().filter(|piece| after.iter().any(|it| piece.could_equal(it, factor))).count();
    let majority = before.len().min(after.len()) / 2 + 1;
    if twins(1.0) >= majority {
        return 1.0;
    }
    let mut longest: Vec<_> = before.iter().collect();
    longest.sort_by(|a, b| b.contour.length().total_cmp(&a.contour.length()));
    let guesses = longest
        .into_iter()
        .take(WITNESSES)
        .flat_map(|witness| after.iter().map(move |it| (witness, it, witness.contour.length() / it.contour.length())));
    guesses
        .filter(|&(witness, it, factor)| witness.could_equal(it, factor) && !witness.could_equal(it, 1.0))
        .take(MOST_TRIES)
        .find(|&(witness, it, factor)| twins(factor) >= majority && Fit::direct(witness, it, factor).has_same_outline())
        .map_or(1.0, |(.., factor)| factor)
}
