//! The nearest of many points, for places that each lie beside the one before.
//!
//! The answer for one place rules out most of the tree for the next, which `rstar` has no way to be told.

use glam::DVec3;

/// This many points are quicker gone through than halved.
const LEAF: usize = 24;

/// Points that are halved again and again across their longest side.
pub(crate) struct Tree {
    points: Vec<DVec3>,
    /// The box around the points of each node. The root is 1, and the halves of node `n` are `2n` and `2n + 1`.
    boxes: Vec<[DVec3; 2]>,
}

impl Tree {
    pub(crate) fn new(mut points: Vec<DVec3>) -> Self {
        let mut boxes = vec![[DVec3::ZERO; 2]; 2 * points.len().div_ceil(LEAF).next_power_of_two()];
        halve(&mut points, 1, &mut boxes);
        Self { points, boxes }
    }

    /// `guess` is any of the points, or infinity. The nearer it is, the less is searched.
    pub(crate) fn nearest(&self, place: DVec3, guess: DVec3) -> DVec3 {
        let mut best = (guess, place.distance_squared(guess));
        self.search(&self.points, 1, place, &mut best);
        best.0
    }

    fn search(&self, points: &[DVec3], node: usize, place: DVec3, best: &mut (DVec3, f64)) {
        if points.len() <= LEAF {
            for &point in points {
                let squared = place.distance_squared(point);
                if squared < best.1 {
                    *best = (point, squared);
                }
            }
            return;
        }
        let half = |points, node: usize| {
            let [least, most] = self.boxes[node];
            (points, node, place.distance_squared(place.max(least).min(most)))
        };
        let (low, high) = points.split_at(points.len() / 2);
        let (low, high) = (half(low, 2 * node), half(high, 2 * node + 1));
        for (points, node, squared) in if low.2 <= high.2 { [low, high] } else { [high, low] } {
            if squared < best.1 {
                self.search(points, node, place, best);
            }
        }
    }
}

fn halve(points: &mut [DVec3], node: usize, boxes: &mut [[DVec3; 2]]) {
    let widen = |[least, most]: [DVec3; 2], &point: &DVec3| [least.min(point), most.max(point)];
    let [least, most] = points.iter().fold([DVec3::INFINITY, DVec3::NEG_INFINITY], widen);
    boxes[node] = [least, most];
    if points.len() > LEAF {
        let (axis, middle) = ((most - least).max_position(), points.len() / 2);
        points.select_nth_unstable_by(middle, |a, b| a[axis].total_cmp(&b[axis]));
        let (low, high) = points.split_at_mut(middle);
        halve(low, 2 * node, boxes);
        halve(high, 2 * node + 1, boxes);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_tree_finds_what_going_through_all_points_does() {
        let scattered = |n: usize| DVec3::new((n * 37 % 101) as f64, (n * 11 % 23) as f64 * 0.7, (n % 7) as f64 * 3.0);
        for count in [1, LEAF, LEAF + 1, 4 * LEAF, 4 * LEAF + 1, 1000] {
            let points: Vec<_> = (0..count).map(scattered).collect();
            let tree = Tree::new(points.clone());
            for place in (0..300).map(|n| scattered(n) * 1.7 - 20.0) {
                let least = points.iter().map(|point| point.distance(place)).fold(f64::INFINITY, f64::min);
                assert_eq!(tree.nearest(place, points[0]).distance(place).to_bits(), least.to_bits());
            }
        }
    }
}
