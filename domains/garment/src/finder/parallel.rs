//! Whether one line follows another at a distance, as a cut line follows a seam line.

use imvar_drawing::TOUCHING_MM;
use imvar_geometry::{Segments, Station, length, signed_area, stations};
use kurbo::Point;

use super::scale::{LITTLE, MOST, MUCH, NEARLY_ALL, ON_LINE_MM, SAMPLES};
use crate::sheet::Stroke;

/// The allowance that most seams of a piece share is no wider. A hem is up to three times as deep.
pub(super) const ALLOWANCE_MM: f64 = 20.3;

/// The widest allowance: a deep hem, or more on a sheet that is larger than life.
pub(super) fn widest_allowance(outline: &Segments) -> f64 {
    /// A tenth of a square's diagonal.
    const SHARE_OF_PERIMETER: f64 = 0.035;
    (SHARE_OF_PERIMETER * perimeter(outline)).max(3.0 * ALLOWANCE_MM)
}

fn perimeter(outline: &Segments) -> f64 {
    outline.lines().iter().map(|line| line.length()).sum()
}

/// Whether the outer of two rings is the inner one with an allowance, and not a piece with a pocket drawn on it.
pub(crate) fn is_allowance_of(outer: &[Point], inner: &[Point]) -> bool {
    let seam_line = Segments::new(inner.iter().copied());
    // A strip along the hem has little of the area. So has a belt loop, but all of it is near its cut line.
    let is_slim = || stations(outer, SAMPLES).all(|it| seam_line.is_within(it.point, 3.0 * ALLOWANCE_MM));
    if 4.0 * signed_area(inner).abs() < signed_area(outer).abs() && !is_slim() {
        return false;
    }
    let offsets = Offsets::of([outer], &seam_line);
    let follows_all_round = offsets.on_it + offsets.alongside >= MOST && 4.0 * offsets.alongside >= 1.0;
    offsets.on_it > NEARLY_ALL || follows_all_round || offsets.even >= MUCH
}

/// The share of a line that is inside a ring, or on it.
pub(super) fn share_within(line: &Stroke, ring: &Segments) -> f64 {
    if !ring.is_within(line.centre, line.size() / 2.0 + TOUCHING_MM) {
        return f64::from(ring.encloses(line.centre));
    }
    let is_within = |it: &Station| ring.encloses(it.point) || ring.is_within(it.point, TOUCHING_MM);
    stations(&line.points, SAMPLES).filter(is_within).count() as f64 / SAMPLES as f64
}

/// Whether lines outside a piece are the allowance of some of its seams, and not a pocket drawn over its edge.
pub(super) fn follow_as_an_allowance<'p>(lines: impl IntoIterator<Item = &'p [Point]>, outline: &Segments) -> bool {
    let Offsets { length, alongside, even, .. } = Offsets::of(lines, outline);
    (2.0 * alongside >= 1.0 && alongside * length >= LITTLE * perimeter(outline)) || even >= MOST
}

/// How some lines run beside an outline, in shares of their length.
pub(super) struct Offsets {
    length: f64,
    pub(super) on_it: f64,
    /// Parallel to it, at the distance of some allowance.
    pub(super) alongside: f64,
    /// Parallel to it, all at the same distance, and that an ordinary one.
    pub(super) even: f64,
    /// That distance.
    pub(super) width: f64,
}

impl Offsets {
    pub(super) fn of<'p>(lines: impl IntoIterator<Item = &'p [Point]>, outline: &Segments) -> Self {
        /// The sine of 10°: two coarse polylines of one curve differ by that much.
        const SLANT: f64 = 0.17;
        let lines: Vec<_> = lines.into_iter().map(|line| (line, length(line))).collect();
        let whole: f64 = lines.iter().map(|(_, length)| length).sum();
        let samples =
            lines.iter().flat_map(|(it, length)| stations(it, (SAMPLES as f64 * length / whole).ceil() as usize));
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
        let alike = |first: usize| apart[first..].partition_point(|&offset| offset <= apart[first] + ON_LINE_MM);
        let ordinary = (0..apart.len()).filter(|&first| apart[first] <= ALLOWANCE_MM);
        let (even, width) = ordinary.map(|it| (alike(it), apart[it])).max_by_key(|it| it.0).unwrap_or_default();
        let [on_it, alongside, even] = [on_it.len(), apart.len(), even].map(|samples| samples as f64 / count);
        Self { length: whole, on_it, alongside, even, width }
    }
}
