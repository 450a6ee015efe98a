//! Whether a whole sheet was exported at another scale.

use super::fit::{Fit, NOISE_MM};
use super::silhouette::Silhouette;

/// The factor that brings every piece of the candidate back to the baseline's; 1 if there is no such other.
pub(super) fn undoing(before: &[Silhouette], after: &[Silhouette]) -> f64 {
    /// The longest outlines give the most exact factors, and show best whether one is right.
    const LONGEST: usize = 3;
    const MOST_TRIES: usize = 16;
    /// A scale leaves no more than this share of the change that it makes. A longer hem leaves about half.
    const UNEXPLAINED: f64 = 0.1;

    let twins =
        |factor: f64| before.iter().filter(|piece| after.iter().any(|it| piece.could_equal(it, factor))).count();
    let all = before.len().min(after.len());
    if twins(1.0) > all / 2 {
        return 1.0;
    }
    let mut longest: Vec<_> = before.iter().collect();
    longest.sort_by(|a, b| b.contour.length().total_cmp(&a.contour.length()));
    longest.truncate(LONGEST);
    let is_explained = |piece: &Silhouette, it: &Silhouette, factor: f64| {
        let fit = Fit::direct(piece, it, factor);
        fit.has_same_outline() && fit.outline <= NOISE_MM + UNEXPLAINED * (factor - 1.0).abs() * piece.contour.radius()
    };
    let guesses = longest
        .iter()
        .flat_map(|&piece| after.iter().map(move |it| (piece, it, piece.contour.length() / it.contour.length())));
    guesses
        .filter(|&(piece, it, factor)| piece.could_equal(it, factor) && !piece.could_equal(it, 1.0))
        .take(MOST_TRIES)
        .find(|&(piece, it, factor)| twins(factor) >= all && is_explained(piece, it, factor))
        .map_or(1.0, |(.., factor)| factor)
}
