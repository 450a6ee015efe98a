//! Whether one line follows another at a distance, as a cut line follows a seam line.

use imvar_geometry::{Segments, Station, length, stations};
use kurbo::Point;

use crate::drawing::{TOUCHING_MM, diagonal};

const SAMPLES: f64 = 48.0;

/// The widest allowance: a deep hem, or more on a sheet that is larger than life.
pub(super) fn widest_allowance(outline: &Segments) -> f64 {
    (0.1 * diagonal(outline.bounds())).max(60.0)
}

/// Whether the outer of two rings is the inner one with an allowance, and not a piece with a pocket drawn on it.
pub(crate) fn is_allowance_of(outer: &[Point], inner: &[Point]) -> bool {
    let course = Course::of([outer], &Segments::new(inner.iter().copied()));
    let is_drawn_twice = course.on_it > 0.95;
    let follows_all_round = course.on_it + course.alongside >= 0.65 && course.alongside >= 0.25;
    // Where a generator got the allowance of one side wrong, the others still show what was meant.
    is_drawn_twice || follows_all_round || course.evenly >= 0.35
}

/// Whether lines outside a piece are the allowance of some of its seams, and not a pocket drawn over its edge.
pub(super) fn follow_as_an_allowance<'p>(lines: impl IntoIterator<Item = &'p [Point]>, outline: &Segments) -> bool {
    let course = Course::of(lines, outline);
    let perimeter: f64 = outline.lines().iter().map(|line| line.length()).sum();
    let follows_far = course.alongside >= 0.5 && course.alongside * course.length >= 0.15 * perimeter;
    follows_far || course.evenly >= 0.6
}

/// How some lines run beside an outline, in shares of their length.
struct Course {
    length: f64,
    on_it: f64,
    /// Parallel to it, at the distance of some allowance.
    alongside: f64,
    /// Parallel to it, all at the same distance, and that an ordinary one.
    evenly: f64,
}

impl Course {
    fn of<'p>(lines: impl IntoIterator<Item = &'p [Point]>, outline: &Segments) -> Self {
        /// The sine of 10°: two coarse polylines of one curve differ by that much.
        const SLANT: f64 = 0.17;
        /// The allowance that most seams of a piece share is no wider.
        const ORDINARY_MM: f64 = 20.5;
        const SAME_WIDTH_MM: f64 = 0.5;

        let lines: Vec<_> = lines.into_iter().map(|line| (line, length(line))).collect();
        let whole: f64 = lines.iter().map(|(_, length)| length).sum();
        let samples =
            lines.iter().flat_map(|(line, length)| stations(line, (SAMPLES * length / whole).ceil() as usize));
        let count = samples.clone().count().max(1) as f64;

        let (reach, mut guess) = (widest_allowance(outline), 0);
        let offset = |station: Station| {
            let nearest = outline.nearest_from(station.point, guess)?;
            guess = nearest.segment;
            let is_abreast = (nearest.point - station.point).dot(station.heading).abs() <= SLANT * nearest.distance;
            (nearest.distance <= TOUCHING_MM || (is_abreast && nearest.distance <= reach)).then_some(nearest.distance)
        };
        let mut offsets: Vec<_> = samples.filter_map(offset).collect();
        offsets.sort_by(f64::total_cmp);

        let (on_it, apart) = offsets.split_at(offsets.partition_point(|&offset| offset <= TOUCHING_MM));
        let alike = |first: usize| apart[first..].partition_point(|&offset| offset <= apart[first] + SAME_WIDTH_MM);
        let evenly = (0..apart.len()).filter(|&first| apart[first] <= ORDINARY_MM).map(alike).max().unwrap_or_default();
        let [on_it, alongside, evenly] = [on_it.len(), apart.len(), evenly].map(|samples| samples as f64 / count);
        Self { length: whole, on_it, alongside, evenly }
    }
}
