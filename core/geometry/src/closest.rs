//! Iterative closest point, from point to line.

use kurbo::{Affine, Line, Point, Vec2};

use crate::contour::{Contour, SAMPLES};

/// Turns about `from` and takes it to `to`.
pub(crate) fn turn(from: Point, angle: f64, to: Point) -> Affine {
    Affine::translate(-from.to_vec2()).then_rotate(angle).then_translate(to.to_vec2())
}

/// One ring on its way onto another.
#[derive(Clone)]
pub(crate) struct Fit<'c> {
    fixed: &'c Contour,
    moving: &'c Contour,
    radius: f64,
    pub(crate) motion: Affine,
    /// The square of each sample's distance from the fixed ring before the last step.
    squared_gaps: [f64; SAMPLES],
    /// The segment that each was nearest to, and how far the ring has moved since those were sought among all.
    nearest: [usize; SAMPLES],
    moved: f64,
}

impl<'c> Fit<'c> {
    pub(crate) fn new(fixed: &'c Contour, moving: &'c Contour, motion: Affine) -> Self {
        Self {
            fixed,
            moving,
            radius: fixed.radius(),
            motion,
            squared_gaps: [0.0; SAMPLES],
            nearest: [0; SAMPLES],
            moved: f64::INFINITY,
        }
    }

    /// The share of the moving ring that lies on the fixed one.
    pub(crate) fn coinciding(&self, noise: f64) -> f64 {
        self.squared_gaps.iter().filter(|&&squared| squared <= noise * noise).count() as f64 / SAMPLES as f64
    }

    pub(crate) fn widest_gap(&self) -> f64 {
        self.squared_gaps.into_iter().fold(0.0, f64::max).sqrt()
    }

    /// Steps until a step is shorter than `still`.
    pub(crate) fn settle(&mut self, reach: f64, still: f64) {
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

        /// Within this share of its radius, a ring moves too little for a sample to be nearest to another stretch.
        const SLIGHT: f64 = 0.01;

        let is_slight = self.moved < SLIGHT * self.radius;
        let (segments, centre) = (self.fixed.segments(), self.fixed.centre());
        let (mut offsets, mut guess) = ([(Vec2::ZERO, Vec2::ZERO); SAMPLES], 0);
        for (index, &sample) in self.moving.samples.iter().enumerate() {
            let point = self.motion * sample;
            let nearest = if is_slight {
                segments.nearest_along(point, self.nearest[index])
            } else {
                segments.nearest_from(point, guess)
            };
            let Some(nearest) = nearest else { return 0.0 };
            (guess, self.nearest[index]) = (nearest.segment, nearest.segment);
            offsets[index] = (point - centre, nearest.point - point);
        }

        let (mut diagonal, mut off_diagonal, mut pull, mut total) = ([0.0; 3], [0.0; 3], [0.0; 3], 0.0);
        let (per_radius, per_squared_reach) = (self.radius.recip(), reach.powi(-2));
        for (index, (arm, offset)) in offsets.into_iter().enumerate() {
            let squared = offset.length_squared();
            self.squared_gaps[index] = squared;
            let across = |line: Line| (line.p1 - line.p0).turn_90();
            // It need not be a unit vector, since its length is divided out of the weight.
            let toward = if squared > 1e-12 { offset } else { across(segments.lines()[self.nearest[index]]) };
            // Geman and McClure's weight.
            let spread = (1.0 + squared * per_squared_reach).powi(2) * toward.length_squared().max(f64::MIN_POSITIVE);
            let weight = (1.0 + TIE_BREAK * index as f64) / spread;
            let gradient = [toward.x, toward.y, arm.cross(toward) * per_radius];
            total += weight * toward.length_squared();
            for (row, slope) in gradient.map(|slope| weight * slope).into_iter().enumerate() {
                pull[row] += slope * toward.dot(offset);
                diagonal[row] += slope * gradient[row];
                off_diagonal[row] += slope * gradient[(row + 1) % 3];
            }
        }
        let ([xx, yy, aa], [xy, ya, ax]) = (diagonal.map(|cell| cell + DAMPING * total), off_diagonal);
        let normal_matrix = [[xx, xy, ax], [xy, yy, ya], [ax, ya, aa]];
        let Some([x, y, arc]) = solve(normal_matrix, pull) else { return 0.0 };
        self.motion = turn(centre, arc / self.radius, centre + (x, y)) * self.motion;
        let step = Vec2::new(x, y).length() + arc.abs();
        self.moved = step + if is_slight { self.moved } else { 0.0 };
        step
    }
}

/// Cramer's rule, for a symmetric matrix.
fn solve([a, b, c]: [[f64; 3]; 3], right: [f64; 3]) -> Option<[f64; 3]> {
    let determinant = |a: [f64; 3], b: [f64; 3], c: [f64; 3]| {
        a[0] * (b[1] * c[2] - b[2] * c[1]) - a[1] * (b[0] * c[2] - b[2] * c[0]) + a[2] * (b[0] * c[1] - b[1] * c[0])
    };
    let parts = [determinant(right, b, c), determinant(a, right, c), determinant(a, b, right)];
    Some(parts.map(|part| part / determinant(a, b, c))).filter(|solution| solution.iter().all(|it| it.is_finite()))
}
