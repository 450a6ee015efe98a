//! Where a feature is and how far it spreads, in numbers that do not depend on how it is drawn.

use imvar_api::{Object, Point, Role, Vec2};
use imvar_geometry::{Line, globe};

/// The mean and the spread of a feature's edges, weighted by length; of points, of the points.
#[derive(Clone, Copy, Debug)]
pub(super) struct Footprint {
    pub(super) centre: Point,
    /// The standard deviation in metres along four directions, 45° apart.
    pub(super) spread: [f64; 4],
}

impl Footprint {
    /// `None` if it has no geometry.
    pub(super) fn of(feature: Object) -> Option<Self> {
        let origin = feature.paths().next()?.points().next()?;
        let scale = globe::scale(origin.y);
        let local = |point: Point| {
            Vec2::new((globe::near(point.x, origin.x) - origin.x) * scale.x, (point.y - origin.y) * scale.y)
        };
        let (mut weight, mut sum, mut squares) = (0.0, Vec2::ZERO, [0.0; 4]);
        for path in feature.paths() {
            let is_ring = matches!(path.role(), Role::OUTLINE | Role::HOLE);
            for edge in globe::edges(path.coordinates()).filter(|&edge| !(is_ring && globe::is_cut(edge))) {
                let Line { p0, p1 } = edge;
                let (from, to) = (local(p0), local(p1));
                // A point has next to no weight, which counts only where there are no lines.
                let length = (to - from).length_squared().sqrt() + 1e-9;
                weight += length;
                sum += (from + to) * (length / 2.0);
                for (square, (a, b)) in squares.iter_mut().zip(along(from).into_iter().zip(along(to))) {
                    *square += length * (a * a + a * b + b * b) / 3.0;
                }
            }
        }
        let weight = weight.max(f64::MIN_POSITIVE);
        let mean = sum / weight;
        let spread = std::array::from_fn(|way| (squares[way] / weight - along(mean)[way].powi(2)).max(0.0).sqrt());
        Some(Self { centre: origin + Vec2::new(mean.x / scale.x, mean.y / scale.y), spread })
    }

    /// About how far across it is.
    pub(super) fn size_m(&self) -> f64 {
        3.0 * self.spread.into_iter().fold(0.0, f64::max)
    }

    /// How unlike two shapes are, wherever they lie.
    pub(super) fn unlikeness_m(&self, other: &Self) -> f64 {
        self.spread.iter().zip(other.spread).map(|(own, other)| (own - other).abs()).fold(0.0, f64::max)
    }
}

fn along(Vec2 { x, y }: Vec2) -> [f64; 4] {
    use std::f64::consts::FRAC_1_SQRT_2;
    [x, (x + y) * FRAC_1_SQRT_2, y, (y - x) * FRAC_1_SQRT_2]
}
