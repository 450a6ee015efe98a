//! Lays places on the other version's ink by iterative closest points.

use kurbo::{Affine, Point, Vec2};

use super::cloud::{Cloud, Place};

/// Places that a fit rests on.
const SAMPLES: usize = 600;
/// How far it looks for ink in each stage. The last is short, so that a line that has really moved draws nothing after it.
const REACHES_MM: [f64; 4] = [4.0, 2.0, 1.0, 0.5];
const STEPS_PER_STAGE: usize = 6;
/// The share by which a fit may scale. Unbounded, it would shrink everything onto one line.
const MOST_SCALING: f64 = 0.02;

/// Some places of one version, to be laid on the other. Motions take the first to the second.
pub(super) struct Fit<'c> {
    samples: Vec<Place>,
    other: &'c Cloud<'c>,
    tolerance_mm: f64,
}

impl<'c> Fit<'c> {
    pub(super) fn new(places: impl ExactSizeIterator<Item = Place>, other: &'c Cloud<'c>, tolerance_mm: f64) -> Self {
        let step = places.len().div_ceil(SAMPLES).max(1);
        Self { samples: places.step_by(step).collect(), other, tolerance_mm }
    }

    /// The mean distance to the other version's ink, with each capped at twice the tolerance.
    pub(super) fn misfit(&self, motion: Affine) -> f64 {
        let most = 2.0 * self.tolerance_mm;
        let distance = |place: &Place| {
            let at = motion * place.at;
            self.other.nearest(at, most).map_or(most, |ink| (ink.distance(at) - place.slack_mm).max(0.0))
        };
        self.samples.iter().map(distance).sum::<f64>() / self.samples.len().max(1) as f64
    }

    /// The best of some guesses, once the likeliest are refined.
    pub(super) fn best(&self, guesses: impl IntoIterator<Item = Affine>, may_scale: bool) -> Option<Affine> {
        const MOST_REFINED: usize = 4;
        let mut tried: Vec<_> = guesses.into_iter().map(|guess| (self.misfit(guess), guess)).collect();
        tried.sort_by(|a, b| a.0.total_cmp(&b.0));
        tried.truncate(MOST_REFINED);
        let refined: Vec<_> = tried.iter().map(|&(_, guess)| self.refined(guess, may_scale)).collect();
        tried.extend(refined.into_iter().map(|motion| (self.misfit(motion), motion)));
        tried.into_iter().min_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, motion)| motion)
    }

    fn refined(&self, mut motion: Affine, may_scale: bool) -> Affine {
        for reach_mm in REACHES_MM.into_iter().flat_map(|reach| [reach; STEPS_PER_STAGE]) {
            let solid = self.samples.iter().filter(|place| place.slack_mm == 0.0);
            let pairs: Vec<_> = solid
                .filter_map(|place| Some((place.at, self.other.nearest_line(motion * place.at, reach_mm)?)))
                .collect();
            motion = procrustes(&pairs, may_scale).unwrap_or(motion);
        }
        motion
    }
}

pub(super) fn scale_of(motion: Affine) -> f64 {
    motion.determinant().abs().sqrt()
}

/// The turn, the shift and, if it may, the scale that take the first point of each pair nearest to the second.
pub(super) fn procrustes(pairs: &[(Point, Point)], may_scale: bool) -> Option<Affine> {
    let mean = |point: fn(&(Point, Point)) -> Point| {
        pairs.iter().map(|pair| point(pair).to_vec2()).sum::<Vec2>() / pairs.len() as f64
    };
    let (from, to) = (mean(|pair| pair.0), mean(|pair| pair.1));
    let arms = pairs.iter().map(|(own, other)| (own.to_vec2() - from, other.to_vec2() - to));
    let turn: Vec2 = arms.clone().map(|(own, other)| Vec2::new(own.dot(other), own.cross(other))).sum();
    let spread: f64 = arms.map(|(own, _)| own.length_squared()).sum();
    let scale = if may_scale { (turn.length() / spread).clamp(1.0 - MOST_SCALING, 1.0 + MOST_SCALING) } else { 1.0 };
    (spread > 0.0).then(|| Affine::translate(-from).then_rotate(turn.atan2()).then_scale(scale).then_translate(to))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_similarity_is_recovered_and_its_scale_is_bounded() {
        let fitted = |scale: f64| {
            let motion = Affine::rotate(0.4).then_scale(scale).then_translate(Vec2::new(7.0, -3.0));
            let pairs = [(0.0, 0.0), (300.0, 20.0), (90.0, 400.0)].map(|at| (at.into(), motion * Point::from(at)));
            (procrustes(&pairs, true).unwrap(), motion)
        };
        let (found, motion) = fitted(1.005);
        assert!(found.as_coeffs().iter().zip(motion.as_coeffs()).all(|(found, exact)| (found - exact).abs() < 1e-9));
        assert!((scale_of(fitted(1.2).0) - 1.02).abs() < 1e-9);
    }
}
