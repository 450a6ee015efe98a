//! The centroids of the largest parts of two visits, as points to lay on each other.

use glam::{DAffine3, DMat3, DVec3};
use imvar_api::parts::Parts;
use nalgebra::Matrix3;

use crate::mask::Mask;

/// A lesion is found again within this distance. It bears a trunk that deforms by half as much.
pub(crate) const REACH_MM: f64 = 10.0;
/// So many of the earlier visit's parts are used, and so many of the later one's, which may have new and larger ones.
const MOST: [usize; 2] = [30, 60];
/// So many of those make triangles.
const MOST_CORNERS: [usize; 2] = [10, 20];
/// By this much a body deforms between two lesions. Their centroids are further off by half the coarsest step.
const DEFORMATION_MM: f64 = 3.0;
/// No patient is laid down turned by more, so such a motion has matched the wrong lesions.
const MOST_TURN_DEG: f64 = 30.0;

#[derive(Clone, Copy)]
struct Landmark {
    at: DVec3,
    /// The place of its region in the earlier visit.
    region: usize,
    size: f64,
}

pub(super) struct Landmarks {
    /// Largest first.
    sides: [Vec<Landmark>; 2],
    tolerance: f64,
}

impl Landmarks {
    /// `None` if no region has voxels in both visits.
    pub(super) fn of(masks: [&Mask; 2]) -> Option<Self> {
        let mut sides = [Vec::new(), Vec::new()];
        for (region, old) in masks[0].regions.iter().enumerate().filter(|(_, old)| !old.runs.is_empty()) {
            let Some(new) = masks[1].region(&old.name).filter(|new| !new.runs.is_empty()) else { continue };
            for (side, runs) in [&old.runs, &new.runs].into_iter().enumerate() {
                let parts = Parts::of(runs, &masks[side].grid).all.into_iter();
                sides[side].extend(parts.map(|part| Landmark { at: part.centroid.into(), region, size: part.size }));
            }
        }
        for (side, most) in sides.iter_mut().zip(MOST) {
            side.sort_by(|a, b| b.size.total_cmp(&a.size));
            side.truncate(most);
        }
        let coarsest = masks.iter().flat_map(|mask| mask.grid.spacing()).fold(0.0, f64::max);
        (!sides[0].is_empty()).then_some(Self { sides, tolerance: DEFORMATION_MM + coarsest / 2.0 })
    }

    /// Of the earlier visit's.
    pub(super) fn middle(&self) -> DVec3 {
        mean(self.sides[0].iter().map(|landmark| landmark.at))
    }

    pub(super) fn do_most_land(&self, motion: DAffine3) -> bool {
        self.are_most(self.landing(motion, REACH_MM).count())
    }

    fn are_most(&self, count: usize) -> bool {
        2 * count > self.sides[0].len().min(self.sides[1].len())
    }

    /// The earlier landmarks that a motion brings near a later one of their region: both places, and how near.
    fn landing(&self, motion: DAffine3, within: f64) -> impl Iterator<Item = ([DVec3; 2], f64)> {
        self.sides[0].iter().filter_map(move |old| {
            let moved = motion.transform_point3(old.at);
            let kin = self.sides[1].iter().filter(|new| new.region == old.region);
            let nearest = kin.map(|new| ([old.at, new.at], new.at.distance(moved))).min_by(|a, b| a.1.total_cmp(&b.1));
            nearest.filter(|&(_, distance)| distance <= within)
        })
    }

    /// The best of the motions that lay a triangle on a congruent one, fitted again to all that land. `None` unless at
    /// least three do, and most of them.
    pub(super) fn motion(&self) -> Option<DAffine3> {
        let score = |motion| {
            self.landing(motion, self.tolerance).map(|(_, off)| 1.0 - (off / self.tolerance).powi(2) / 2.0).sum::<f64>()
        };
        let motions = self.triangles().into_iter().filter_map(|triangle| fitted(&triangle));
        let motions = motions.filter(|&motion| super::turn_deg(motion) <= MOST_TURN_DEG);
        let (_, best) = motions.map(|motion| (score(motion), motion)).max_by(|a, b| a.0.total_cmp(&b.0))?;
        let pairs: Vec<_> = self.landing(best, self.tolerance).map(|(pair, _)| pair).collect();
        fitted(&pairs).filter(|_| pairs.len() >= 3 && self.are_most(pairs.len()))
    }

    /// Each three earlier landmarks, with each three later ones that are as far from each other.
    fn triangles(&self) -> Vec<[[DVec3; 2]; 3]> {
        type Guess = ([usize; 2], [DVec3; 2]);
        let [old, new] = [0, 1].map(|side| self.sides[side].iter().take(MOST_CORNERS[side]).enumerate());
        let kin =
            old.flat_map(|old| new.clone().filter(move |new| new.1.region == old.1.region).map(move |new| (old, new)));
        let guesses: Vec<_> = kin.map(|((a, old), (b, new))| ([a, b], [old.at, new.at])).collect();
        let agree = |(first, a): &Guess, (second, b): &Guess| {
            let stretch = a[0].distance(b[0]) - a[1].distance(b[1]);
            first[0] < second[0] && first[1] != second[1] && stretch.abs() <= self.tolerance
        };
        let mut triangles = Vec::new();
        for first in &guesses {
            let agreeing: Vec<_> = guesses.iter().filter(|other| agree(first, other)).collect();
            for second in &agreeing {
                let thirds = agreeing.iter().filter(|third| agree(second, third));
                triangles.extend(thirds.map(|third| [first.1, second.1, third.1]));
            }
        }
        triangles
    }
}

fn mean(points: impl ExactSizeIterator<Item = DVec3>) -> DVec3 {
    let count = points.len() as f64;
    points.sum::<DVec3>() / count
}

/// The rigid motion that lays the first of each pair on the second best, by Kabsch's method.
fn fitted(pairs: &[[DVec3; 2]]) -> Option<DAffine3> {
    let [from, to] = [0, 1].map(|side| mean(pairs.iter().map(|pair| pair[side])));
    let spread = Matrix3::from_fn(|row, column| {
        pairs.iter().map(|[old, new]| (*new - to)[row] * (*old - from)[column]).sum::<f64>()
    });
    let decomposed = spread.svd(true, true);
    let (mut left, right) = decomposed.u.zip(decomposed.v_t)?;
    // A reflection may fit better, and is no motion.
    let handedness = (left * right).determinant().signum();
    left.column_mut(2).scale_mut(handedness);
    let turn = DMat3::from_cols_slice((left * right).as_slice());
    Some(DAffine3::from_mat3_translation(turn, to - turn * from))
}
