//! What has happened to a whole layer at once.

use imvar_api::{Affine, Point, Vec2};
use imvar_geometry::globe;

use super::Couple;
use super::footprint::Footprint;

/// Enough to tell, however large the layer.
const SAMPLE: usize = 500;
/// Fewer features that move together are no layer.
const FEWEST: usize = 3;
/// The share that must agree. The rest were edited besides.
const QUORUM: f64 = 0.7;
/// A smaller shift is rounding. Features agree on one to within this, and a twentieth of it.
const NOISE_M: f64 = 0.1;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Drift {
    /// Longitude and latitude have changed places.
    Swapped,
    Degrees(Vec2),
    Metres(Vec2),
    /// All is far away, each feature in its own direction, as under a wrong CRS.
    Astray,
}

impl Drift {
    pub(super) fn of<'s, T: Copy>(couples: &[T], features: impl Fn(T) -> Couple<'s>) -> Option<Self> {
        let centres = |[before, after]: Couple| Some([Footprint::of(before)?.centre, Footprint::of(after)?.centre]);
        let moves: Vec<_> = sample(couples).copied().map(features).filter_map(centres).collect();
        let is_most = |count: usize| count >= FEWEST && count as f64 >= QUORUM * moves.len() as f64;
        let further_than = |reach| moves.iter().filter(|&&[from, to]| globe::offset(from, to).length() > reach).count();
        if !is_most(further_than(NOISE_M)) {
            return None;
        }
        let median = |offset: fn(Point, Point) -> Vec2| {
            let middle = |axis: fn(Vec2) -> f64| {
                let mut values: Vec<_> = moves.iter().map(|&[from, to]| axis(offset(from, to))).collect();
                *values.select_nth_unstable_by(moves.len() / 2, f64::total_cmp).1
            };
            Vec2::new(middle(|it| it.x), middle(|it| it.y))
        };
        let in_degrees = |from: Point, to: Point| Vec2::new(globe::near(to.x, from.x) - from.x, to.y - from.y);
        let guesses = [Self::Swapped, Self::Metres(median(globe::offset)), Self::Degrees(median(in_degrees))];
        let errors = |guess: Self| {
            moves.iter().map(move |&[from, to]| {
                let error = globe::offset(from, guess.undoing(from, to) * to).length();
                (error, error <= NOISE_M + globe::offset(from, to).length() / 20.0)
            })
        };
        let agreed = guesses.into_iter().filter(|&guess| is_most(errors(guess).filter(|(_, agrees)| *agrees).count()));
        let total = |guess| errors(guess).map(|(error, _)| error).sum::<f64>();
        let best = agreed.min_by(|&a, &b| total(a).total_cmp(&total(b)));
        best.or(is_most(further_than(imvar_api::feature::ASTRAY_M)).then_some(Self::Astray))
    }

    /// The motion that takes it back, for a feature whose centre has gone from one place to another.
    pub(super) fn undoing(self, from: Point, to: Point) -> Affine {
        match self {
            Self::Swapped => Affine::new([0.0, 1.0, 1.0, 0.0, 0.0, 0.0]),
            Self::Degrees(shift) => Affine::translate(-shift),
            Self::Metres(shift) => {
                let scale = globe::scale(from.y.midpoint(to.y));
                Affine::translate((-shift.x / scale.x, -shift.y / scale.y))
            }
            Self::Astray => Affine::translate(from - to),
        }
    }
}

/// One of each stretch, at a place in it that never repeats. Even steps could all fall on one column of a grid.
fn sample<T>(all: &[T]) -> impl Iterator<Item = &T> {
    const GOLDEN_SHARE: f64 = 0.618_033_988_749_895;
    let stretches = all.chunks(all.len().div_ceil(SAMPLE).max(1)).zip(0..);
    stretches
        .map(|(stretch, count)| &stretch[((f64::from(count) * GOLDEN_SHARE).fract() * stretch.len() as f64) as usize])
}
