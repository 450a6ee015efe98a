//! Whether one line follows another at a distance, as a cut line follows a seam line.

use imvar_drawing::TOUCHING_MM;
use imvar_geometry::{Segments, Station, length, signed_area, stations};
use kurbo::Point;

const SAMPLES: f64 = 48.0;

/// The deepest hem of a garment at life size.
const DEEPEST_MM: f64 = 60.3;
/// Where a generator got the allowance of one side wrong, this share at one width still shows what was meant.
const EVEN: f64 = 0.35;

/// The widest allowance: a deep hem, or more on a sheet that is larger than life.
pub(super) fn widest_allowance(outline: &Segments) -> f64 {
    /// A tenth of a square's diagonal.
    const SHARE_OF_PERIMETER: f64 = 0.035;
    (SHARE_OF_PERIMETER * perimeter(outline)).max(DEEPEST_MM)
}

fn perimeter(outline: &Segments) -> f64 {
    outline.lines().iter().map(|line| line.length()).sum()
}

/// Whether the outer of two rings is the inner one with an allowance, and not a piece with a pocket drawn on it.
pub(crate) fn is_allowance_of(outer: &[Point], inner: &[Point]) -> bool {
    /// Of the outer ring, the share that lies on the inner one if that is drawn twice.
    const TWICE: f64 = 0.95;
    /// The share that follows it, where corners and a hem do not; and of that, what a long fold leaves apart from it.
    const ALL_ROUND: (f64, f64) = (0.65, 0.25);
    /// A seam line has this share of the area, as no hem strip has, unless the piece is so slim that it is all near the
    /// cut line.
    const LEAST_AREA: f64 = 0.25;

    let seam_line = Segments::new(inner.iter().copied());
    let is_slim = || stations(outer, SAMPLES as usize).all(|station| seam_line.is_within(station.point, DEEPEST_MM));
    if signed_area(inner).abs() < LEAST_AREA * signed_area(outer).abs() && !is_slim() {
        return false;
    }
    let course = Course::of([outer], &seam_line);
    let follows_all_round = course.on_it + course.alongside >= ALL_ROUND.0 && course.alongside >= ALL_ROUND.1;
    course.on_it > TWICE || follows_all_round || course.evenly >= EVEN
}

/// The share of a line that is inside another, which counts as closed.
pub(crate) fn share_inside(line: &[Point], other: &[Point]) -> f64 {
    let area = Segments::new(other.iter().chain(other.first()).copied());
    stations(line, SAMPLES as usize).filter(|station| area.encloses(station.point)).count() as f64 / SAMPLES
}

/// Whether two rings share edges and keep no one distance elsewhere, as a front that is drafted over its back does.
pub(super) fn share_their_edges(outer: &[Point], inner: &[Point]) -> bool {
    /// The share of an outline that is its centre line and its hem, at least.
    const CENTRE_AND_HEM: f64 = 0.3;
    let course = Course::of([outer], &Segments::new(inner.iter().copied()));
    course.on_it >= course.alongside || (course.on_it >= CENTRE_AND_HEM && course.evenly < EVEN)
}

/// Whether lines outside a piece are the allowance of some of its seams, and not a pocket drawn over its edge.
pub(super) fn follow_as_an_allowance<'p>(lines: impl IntoIterator<Item = &'p [Point]>, outline: &Segments) -> bool {
    /// Of their length, the share that runs alongside; and of the outline, the least that this is, as a short hem.
    const ALONGSIDE: (f64, f64) = (0.5, 0.15);
    /// Along a still shorter seam, this share must keep one width.
    const MOSTLY_EVEN: f64 = 0.6;
    let course = Course::of(lines, outline);
    let follows_far =
        course.alongside >= ALONGSIDE.0 && course.alongside * course.length >= ALONGSIDE.1 * perimeter(outline);
    follows_far || course.evenly >= MOSTLY_EVEN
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
