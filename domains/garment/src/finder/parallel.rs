//! Whether one line follows another at a distance, as a cut line follows a seam line.

use imvar_geometry::{Segments, stations};
use kurbo::Point;

use crate::drawing::{TOUCHING_MM, diagonal};

const SAMPLES: usize = 48;

/// The widest allowance: a deep hem, or more on a sheet that is larger than life.
pub(super) fn widest_allowance(outline: &Segments) -> f64 {
    (0.1 * diagonal(outline.bounds())).max(60.0)
}

/// The distance to the outline at each sample of a line that runs alongside it, sorted; and the number of samples.
pub(super) fn offsets(line: &[Point], outline: &Segments) -> (Vec<f64>, f64) {
    /// The sine of 10°: two coarse polylines of one curve differ by that much.
    const SLANT: f64 = 0.17;
    let (reach, mut guess) = (widest_allowance(outline), 0);
    let offset = |station: imvar_geometry::Station| {
        let nearest = outline.nearest_from(station.point, guess)?;
        guess = nearest.segment;
        let is_abreast = (nearest.point - station.point).dot(station.heading).abs() <= SLANT * nearest.distance;
        (nearest.distance <= TOUCHING_MM || (is_abreast && nearest.distance <= reach)).then_some(nearest.distance)
    };
    let mut offsets: Vec<_> = stations(line, SAMPLES).filter_map(offset).collect();
    offsets.sort_by(f64::total_cmp);
    (offsets, SAMPLES as f64)
}

/// Whether the outer of two rings is the inner one with an allowance, and not a piece with a pocket drawn on it.
pub(crate) fn is_allowance_of(outer: &[Point], inner: &[Point]) -> bool {
    /// An ordinary allowance, which is the same along many seams, is no wider than this.
    const ORDINARY_MM: f64 = 20.0;
    const SAME_WIDTH_MM: f64 = 0.5;

    let (offsets, samples) = offsets(outer, &Segments::new(inner.iter().copied()));
    let share = |count: usize| count as f64 / samples;
    let (on_fold, apart) = offsets.split_at(offsets.partition_point(|&offset| offset <= TOUCHING_MM));
    let alike = |first: usize| apart[first..].partition_point(|&offset| offset <= apart[first] + SAME_WIDTH_MM);
    let commonest = (0..apart.len()).filter(|&first| apart[first] <= ORDINARY_MM).map(alike).max().unwrap_or_default();

    let is_drawn_twice = share(on_fold.len()) > 0.95;
    let follows_all_round = share(offsets.len()) >= 0.65 && share(apart.len()) >= 0.25;
    // Where a generator got the allowance of one side wrong, the others still show what was meant.
    let follows_evenly = share(commonest) >= 0.35;
    is_drawn_twice || follows_all_round || follows_evenly
}
