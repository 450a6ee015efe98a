//! Lays one ring on another by rotation and shift.

use kurbo::{Affine, Point, Vec2};

use crate::contour::{Contour, SAMPLES};

/// Every other sample is enough to tell which way round a shape lies, at a quarter of the cost.
const COARSE: usize = SAMPLES / 2;

/// A first guess at an alignment.
#[derive(Clone, Copy, Debug)]
pub struct Placement {
    /// Takes the moving ring onto the fixed one.
    pub motion: Affine,
    /// The root mean square distance between places that are equally far along the two rings.
    pub misfit: f64,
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
    let sums: [Vec2; COARSE] = std::array::from_fn(|shift| {
        moving_arms[shift..]
            .iter()
            .zip(&arms)
            .map(|(moving, &fixed)| Vec2::new(moving.dot(fixed), moving.cross(fixed)))
            .sum()
    });
    let energy: f64 = arms.iter().chain(&moving_arms[..COARSE]).map(|arm| arm.length_squared()).sum();
    let misfits = sums.map(|sum| ((energy - 2.0 * sum.length()).max(0.0) / COARSE as f64).sqrt());

    // A rival that is as good in truth can look worse by the half step that its samples are out of step.
    let least = misfits.iter().copied().fold(f64::INFINITY, f64::min);
    let worst_rival = least.hypot(0.6 * fixed.length() / COARSE as f64);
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

/// Improves an alignment by further rotation and shift.
///
/// Where a good part of the two rings is the same to within `noise`, that part is made to coincide, as a person would
/// lay them: a hem that dropped by 10 then shows 10 at the hem, not 5 at both ends. Otherwise the fit is least squares.
pub fn refine(fixed: &Contour, moving: &Contour, start: Affine, noise: f64) -> Affine {
    /// How fast the distance at which a sample stops pulling is drawn in. Faster leaves a fit between two answers.
    const TIGHTENING: f64 = 0.5;
    /// Less than this share of a ring coincides by chance wherever two shapes touch.
    const GOOD_PART: f64 = 0.25;

    let mut fit = Fit::new(fixed, moving, start);
    fit.settle(f64::INFINITY, noise / 10.0);
    let least_squares = fit.motion;
    let mut reach = fit.gaps.iter().copied().fold(0.0, f64::max);
    if reach <= noise {
        return least_squares;
    }
    while reach > noise / 4.0 {
        reach *= TIGHTENING;
        fit.settle(reach, reach / 100.0);
    }
    let coinciding = fit.gaps.iter().filter(|&&gap| gap <= noise).count();
    if coinciding as f64 >= GOOD_PART * SAMPLES as f64 { fit.motion } else { least_squares }
}

/// Iterative closest point, from point to line.
struct Fit<'c> {
    fixed: &'c Contour,
    moving: &'c Contour,
    radius: f64,
    motion: Affine,
    /// Each sample's distance from the fixed ring before the last step.
    gaps: [f64; SAMPLES],
}

impl<'c> Fit<'c> {
    fn new(fixed: &'c Contour, moving: &'c Contour, motion: Affine) -> Self {
        Self { fixed, moving, radius: fixed.radius(), motion, gaps: [0.0; SAMPLES] }
    }

    /// Steps until a step is shorter than `still`.
    fn settle(&mut self, reach: f64, still: f64) {
        /// Near the answer each step doubles its digits, so only shapes that have none take this many.
        const MOST_STEPS: usize = 12;
        (0..MOST_STEPS).find(|_| self.step(reach) < still);
    }

    /// One Gauss-Newton step, in which samples further off than `reach` hardly count. Returns how far it moved.
    fn step(&mut self, reach: f64) -> f64 {
        /// Holds still what the shape does not settle, such as the slide of a strip along itself.
        const DAMPING: f64 = 1e-4;
        /// Two ends that are equally far off would pull against each other for ever, so later samples weigh more.
        const TIE_BREAK: f64 = 0.2 / SAMPLES as f64;

        let (segments, centre) = (self.fixed.segments(), self.fixed.centre());
        let (mut normal_matrix, mut pull, mut total) = ([[0.0; 3]; 3], [0.0; 3], 0.0);
        let mut guess = 0;
        for (index, &sample) in self.moving.samples.iter().enumerate() {
            let point = self.motion * sample;
            let Some(nearest) = segments.nearest_from(point, guess) else { continue };
            (guess, self.gaps[index]) = (nearest.segment, nearest.distance);

            let line = segments.lines()[guess];
            let toward = if nearest.distance > 1e-6 { nearest.point - point } else { (line.p1 - line.p0).turn_90() };
            let toward = toward / toward.length().max(f64::MIN_POSITIVE);
            let gradient = [toward.x, toward.y, (point - centre).cross(toward) / self.radius];
            // Geman and McClure's weight.
            let weight = (1.0 + TIE_BREAK * index as f64) / (1.0 + (nearest.distance / reach).powi(2)).powi(2);
            total += weight;
            for (row, &slope) in gradient.iter().enumerate() {
                pull[row] += weight * slope * toward.dot(nearest.point - point);
                for (cell, other) in normal_matrix[row].iter_mut().zip(gradient) {
                    *cell += weight * slope * other;
                }
            }
        }
        for (index, row) in normal_matrix.iter_mut().enumerate() {
            row[index] += DAMPING * total;
        }
        let Some([x, y, arc]) = solve(normal_matrix, pull) else { return 0.0 };
        self.motion = turn(centre, arc / self.radius, centre + (x, y)) * self.motion;
        Vec2::new(x, y).length() + arc.abs()
    }
}

/// Turns about `from` and takes it to `to`.
fn turn(from: Point, angle: f64, to: Point) -> Affine {
    Affine::translate(-from.to_vec2()).then_rotate(angle).then_translate(to.to_vec2())
}

/// Cramer's rule, for a symmetric matrix.
fn solve([a, b, c]: [[f64; 3]; 3], right: [f64; 3]) -> Option<[f64; 3]> {
    let determinant = |a: [f64; 3], b: [f64; 3], c: [f64; 3]| {
        a[0] * (b[1] * c[2] - b[2] * c[1]) - a[1] * (b[0] * c[2] - b[2] * c[0]) + a[2] * (b[0] * c[1] - b[1] * c[0])
    };
    let parts = [determinant(right, b, c), determinant(a, right, c), determinant(a, b, right)];
    Some(parts.map(|part| part / determinant(a, b, c))).filter(|solution| solution.iter().all(|it| it.is_finite()))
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
        let motion = refine(&on, &contour, placements(&on, &contour, Affine::IDENTITY)[0].motion, 0.1);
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
