//! Lays one ring on another by rotation and shift.

use kurbo::{Affine, Point, Vec2};

use crate::closest::{Fit, turn};
use crate::contour::{Contour, SAMPLES};

/// Every other sample is enough to tell which way round a shape lies, at a quarter of the cost.
const COARSE: usize = SAMPLES / 2;

/// A first guess at an alignment.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Placement {
    /// Takes the moving ring onto the fixed one.
    pub motion: Affine,
    /// The root mean square distance between places that are equally far along the two rings.
    pub misfit: f64,
}

impl Placement {
    /// Whether it may fit as well as another placement on the same ring, once both are refined.
    pub fn rivals(&self, other: &Self, fixed: &Contour) -> bool {
        self.misfit <= worst_rival(other.misfit, fixed)
    }

    /// Whether refining it may bring the two rings within some distance of each other.
    pub fn may_come_within(&self, distance: f64, fixed: &Contour) -> bool {
        self.misfit <= worst_rival(2.0 * distance, fixed)
    }
}

/// A rival that is as good in truth can look worse by the half step that its samples are out of step.
fn worst_rival(misfit: f64, fixed: &Contour) -> f64 {
    misfit.hypot(0.6 * fixed.length() / COARSE as f64)
}

/// The ways in which one ring may lie on another, best first: one for most shapes, more for a symmetric one.
///
/// The moving ring goes through `first`, which may mirror or scale it, and then only turns and shifts. Each motion
/// includes `first`.
pub fn placements(fixed: &Contour, moving: &Contour, first: Affine) -> Vec<Placement> {
    let centre = first * moving.centre();
    let is_mirrored = first.determinant() < 0.0;
    let arms: [Vec2; COARSE] = std::array::from_fn(|n| fixed.samples[2 * n] - fixed.centre());
    // Twice around, so that each shift is one slice.
    let moving_arms: [Vec2; 2 * COARSE] = std::array::from_fn(|n| {
        let sample = 2 * n % SAMPLES;
        first * moving.samples[if is_mirrored { SAMPLES - 1 - sample } else { sample }] - centre
    });

    // Procrustes in closed form: this sum's angle is the best rotation, and its length says how good that is.
    let sums = correlation(&arms, &moving_arms);
    let energy: f64 = arms.iter().chain(&moving_arms[..COARSE]).map(|arm| arm.length_squared()).sum();
    let misfits = sums.map(|sum| ((energy - 2.0 * sum.length()).max(0.0) / COARSE as f64).sqrt());

    let worst_rival = worst_rival(misfits.iter().copied().fold(f64::INFINITY, f64::min), fixed);
    let is_dip = |n: usize| misfits[n] <= misfits[(n + 1) % COARSE] && misfits[n] <= misfits[(n + COARSE - 1) % COARSE];
    let mut found: Vec<_> = (0..COARSE)
        .filter(|&shift| misfits[shift] <= worst_rival && is_dip(shift))
        .map(|shift| Placement {
            motion: turn(centre, sums[shift].atan2(), fixed.centre()) * first,
            misfit: misfits[shift],
        })
        .collect();
    found.sort_by(|a, b| a.misfit.total_cmp(&b.misfit));
    found
}

/// For each shift of the moving arms, the sums of their dot and cross products with the fixed ones.
fn correlation(fixed: &[Vec2; COARSE], moving: &[Vec2; 2 * COARSE]) -> [Vec2; COARSE] {
    // By coordinate, and with the shifts in the inner loop, it compiles to vector instructions.
    let (xs, ys) = (moving.map(|arm| arm.x), moving.map(|arm| arm.y));
    let (mut dots, mut crosses) = ([0.0; COARSE], [0.0; COARSE]);
    for (index, arm) in fixed.iter().enumerate() {
        for shift in 0..COARSE {
            let (x, y) = (xs[index + shift], ys[index + shift]);
            dots[shift] += x * arm.x + y * arm.y;
            crosses[shift] += x * arm.y - y * arm.x;
        }
    }
    std::array::from_fn(|shift| Vec2::new(dots[shift], crosses[shift]))
}

/// Improves an alignment by further rotation and shift. There is at least one answer.
///
/// Where a good part of the two rings is the same to within `noise`, that part is made to coincide, as a person would
/// lay them: a hem that dropped by 10 then shows 10 at the hem, not 5 at both ends. There may be several such ways, as
/// a longer strip rests on either end. Where there is none, the fit is least squares.
pub fn refine(fixed: &Contour, moving: &Contour, start: Affine, noise: f64) -> Vec<Affine> {
    /// How fast the distance at which a sample stops pulling is drawn in. Faster leaves a fit between two answers.
    const TIGHTENING: f64 = 0.5;
    /// Less than this share of a ring coincides by chance wherever two shapes touch.
    const GOOD_PART: f64 = 0.25;
    /// Ways in which this share as much coincides as in the best are as good.
    const AS_GOOD: f64 = 0.9;

    let mut fit = Fit::new(fixed, moving, start);
    fit.settle(f64::INFINITY, noise / 10.0);
    let least_squares = fit.motion;
    let mut reach = fit.widest_gap();
    if reach <= noise {
        return vec![least_squares];
    }
    while reach > noise / 4.0 {
        reach *= TIGHTENING;
        fit.settle(reach, reach / 100.0);
    }
    let mut fits = vec![fit];
    rest_on_corners(fixed, moving, least_squares, noise, &mut fits);
    let enough = fits.iter().map(|fit| AS_GOOD * fit.coinciding(noise)).fold(GOOD_PART, f64::max);
    fits.retain(|fit| fit.coinciding(noise) >= enough);
    if fits.is_empty() { vec![least_squares] } else { fits.iter().map(|fit| fit.motion).collect() }
}

/// Makes the parts of two rings coincide that an alignment already has within `reach` of each other.
pub fn settle(fixed: &Contour, moving: &Contour, start: Affine, reach: f64, noise: f64) -> Affine {
    let mut fit = Fit::new(fixed, moving, start);
    // Parts that only pass near each other drop out as the reach is drawn in.
    let reaches =
        std::iter::successors(Some(reach), |reach| Some(reach / 2.0)).take_while(|&reach| reach > noise / 4.0);
    reaches.for_each(|reach| fit.settle(reach, reach / 100.0));
    fit.motion
}

/// Adds a fit for every two corners that are as far apart in both rings, unless one of `fits` has them in place.
///
/// Tightening alone can end between two such fits, where the changed part is about as large as the rest.
fn rest_on_corners<'c>(fixed: &'c Contour, moving: &'c Contour, rough: Affine, noise: f64, fits: &mut Vec<Fit<'c>>) {
    const MOST_FITS: usize = 6;
    /// A ring with more is a zigzag, whose corners are no landmarks.
    const MOST_CORNERS: usize = 64;
    let [own, others] = [moving, fixed].map(|ring| ring.corners(5.0 * noise));
    if own.len().max(others.len()) > MOST_CORNERS {
        return;
    }
    let partner = |corner: Point| {
        let nearest = others.iter().min_by(|a, b| a.distance(rough * corner).total_cmp(&b.distance(rough * corner)));
        Some((corner, *nearest?))
    };
    let partners: Vec<_> = own.into_iter().filter_map(partner).collect();
    let mut chords: Vec<_> = (0..partners.len())
        .flat_map(|i| (0..i).map(move |j| [i, j]))
        .map(|ends| ends.map(|end| partners[end]))
        .collect();
    chords.sort_by(|a, b| b[0].1.distance(b[1].1).total_cmp(&a[0].1.distance(a[1].1)));

    for [(a, onto_a), (b, onto_b)] in chords {
        let (chord, onto) = (rough * b - rough * a, onto_b - onto_a);
        let is_in_place =
            |fit: &Fit| (fit.motion * a).distance(onto_a).max((fit.motion * b).distance(onto_b)) <= 2.0 * noise;
        if (chord.length() - onto.length()).abs() <= noise && fits.len() < MOST_FITS && !fits.iter().any(is_in_place) {
            let mut fit = Fit::new(fixed, moving, turn(rough * a, onto.atan2() - chord.atan2(), onto_a) * rough);
            fit.settle(noise, noise / 100.0);
            fits.push(fit);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{Segments, hausdorff};

    fn ring<const N: usize>(corners: [(f64, f64); N], motion: Affine) -> Vec<Point> {
        corners.into_iter().chain([corners[0]]).map(|corner| motion * Point::from(corner)).collect()
    }

    fn deviation(fixed: &[Point], moving: &[Point]) -> f64 {
        let (on, contour) = (Contour::new(fixed).unwrap(), Contour::new(moving).unwrap());
        let motion = refine(&on, &contour, placements(&on, &contour, Affine::IDENTITY)[0].motion, 0.1)[0];
        hausdorff(on.segments(), &Segments::new(moving.iter().map(|&point| motion * point)), 1e-4).unwrap().distance
    }

    #[test]
    fn a_dropped_hem_shows_in_full_at_the_hem() {
        let elsewhere = Affine::rotate(2.0).then_translate((500.0, -70.0).into());
        for drop in [0.6, 10.0, 60.0] {
            let before = ring([(0., 0.), (200., 0.), (200., 400.), (120., 480.), (0., 450.)], Affine::IDENTITY);
            let after = ring([(0., -drop), (200., -drop), (200., 400.), (120., 480.), (0., 450.)], elsewhere);
            assert!((deviation(&before, &after) - drop).abs() < 0.02, "{drop}: {}", deviation(&before, &after));
        }
    }

    #[test]
    fn a_longer_rectangle_rests_on_one_of_its_ends() {
        let before = ring([(0., 0.), (300., 0.), (300., 60.), (0., 60.)], Affine::IDENTITY);
        let after = ring([(0., 0.), (304., 0.), (304., 60.), (0., 60.)], Affine::IDENTITY);
        assert!((deviation(&before, &after) - 4.0).abs() < 0.02, "{}", deviation(&before, &after));
    }

    #[test]
    fn a_collar_with_a_longer_point_keeps_its_neck_edge_in_place() {
        for length in (150..260).step_by(5).map(f64::from) {
            let collar = |point: f64| {
                let tip = (length + 0.34 * point, -20.0 + 0.94 * point);
                ring([(0., 0.), (length / 2.0, -5.), (length, -20.), tip, (0., 37.)], Affine::IDENTITY)
            };
            assert!((deviation(&collar(68.0), &collar(75.0)) - 7.0).abs() < 0.05, "{length}");
        }
    }

    #[test]
    fn a_shape_has_as_many_placements_as_symmetries() {
        let count = |ring: Vec<Point>| {
            let contour = Contour::new(&ring).unwrap();
            placements(&contour, &contour, Affine::IDENTITY).len()
        };
        assert_eq!(count(ring([(0., 0.), (90., 0.), (90., 90.), (0., 90.)], Affine::IDENTITY)), 4);
        assert_eq!(count(ring([(0., 0.), (200., 0.), (200., 90.), (0., 90.)], Affine::IDENTITY)), 2);
        assert_eq!(count(ring([(0., 0.), (200., 0.), (0., 90.)], Affine::IDENTITY)), 1);
    }
}
