//! Which side of one ring is which side of another.

use kurbo::Point;

use crate::{Segments, hausdorff, length, signed_area, stations};

/// A stretch of two aligned rings between the same two corners.
#[derive(Clone, Debug, PartialEq)]
pub struct Stretch {
    /// The indices of the first ring's sides in it: one, unless the second ring lacks a corner.
    pub sides: Vec<usize>,
    /// Its points on the first ring.
    pub first: Vec<Point>,
    /// Its points on the second, in the same direction.
    pub second: Vec<Point>,
}

impl Stretch {
    /// Whether the change from its first version to its second accounts for the move of a point on it or beside it.
    ///
    /// It does if the point keeps its distance from the stretch, and either its distance from one end or its share of
    /// the way. Where the stretch has another shape, any slide does that is no larger than that change.
    pub fn carries(&self, was: Point, is: Point, slack: f64) -> bool {
        const SAMPLES: usize = 8;
        let [first, second] = [&self.first, &self.second].map(|points| Segments::new(points.iter().copied()));
        let foot = |line: &Segments, point| {
            let nearest = line.nearest(point)?;
            let passed: f64 = line.lines()[..nearest.segment].iter().map(|segment| segment.length()).sum();
            Some((passed + line.lines()[nearest.segment].p0.distance(nearest.point), nearest))
        };
        let Some(((along, old), (now_along, new))) = foot(&first, was).zip(foot(&second, is)) else { return false };
        let (old_length, growth) = (length(&self.first), length(&self.second) - length(&self.first));
        let slide = now_along - along;
        let keeps_its_place = [0.0, growth, growth * along / old_length].iter().any(|it| (slide - it).abs() <= slack);
        let (shorter, longer) = if growth > 0.0 { (&self.first, &second) } else { (&self.second, &first) };
        let is_reshaped = stations(shorter, SAMPLES).any(|station| longer.distance(station.point) > slack / 2.0);
        let change = || hausdorff(&first, &second, slack / 10.0).map_or(0.0, |gap| gap.distance).max(growth.abs());
        (old.distance - new.distance).abs() <= slack
            && (keeps_its_place || (is_reshaped && slide.abs() <= change() + slack))
    }
}

/// Whether any of the stretches that are nearest to a point [carries](Stretch::carries) it.
pub fn is_carried(stretches: &[Stretch], was: Point, is: Point, slack: f64) -> bool {
    let distances: Vec<_> = stretches.iter().map(|it| Segments::new(it.first.iter().copied()).distance(was)).collect();
    let least = distances.iter().copied().fold(f64::INFINITY, f64::min);
    stretches
        .iter()
        .zip(distances)
        .any(|(stretch, distance)| distance <= least + slack && stretch.carries(was, is, slack))
}

/// Cuts two aligned rings, each given as its sides in order, at the corners that they share.
///
/// A corner is shared if the other ring has one within `slack`, plus as far as the difference in shape lets a corner
/// slide. A corner that only one ring has splits neither, so it does not matter on which side of some threshold a
/// blunt one fell.
pub fn common_stretches(first: &[Vec<Point>], mut second: Vec<Vec<Point>>, slack: f64) -> Vec<Stretch> {
    /// A corner of 15° slides four times as far as it moves the outline.
    const SLIDE: f64 = 4.0;
    let (ring, other_ring) = (first.concat(), second.concat());
    if ring.is_empty() || other_ring.is_empty() {
        return Vec::new();
    }
    if (signed_area(&ring) > 0.0) != (signed_area(&other_ring) > 0.0) {
        second.reverse();
        for side in &mut second {
            side.reverse();
        }
    }
    let starts = |sides: &[Vec<Point>]| sides.iter().filter_map(|side| side.first().copied()).collect::<Vec<_>>();
    let (corners, other_corners) = (starts(first), starts(&second));
    let farthest = |corners: &[Point], ring: Vec<Point>| {
        let ring = Segments::new(ring);
        corners.iter().map(|&corner| ring.distance(corner)).fold(0.0, f64::max)
    };
    let reach = slack + SLIDE * farthest(&corners, other_ring).max(farthest(&other_corners, ring));

    let shared = shared_corners(&corners, &other_corners, reach);
    let stretch = |(index, &(from, other_from)): (usize, &(usize, usize))| {
        let (to, other_to) = shared[(index + 1) % shared.len()];
        let sides = between(from, to, first.len());
        let points =
            |ring: &[Vec<Point>], sides: &[usize]| sides.iter().flat_map(|&side| ring[side].iter().copied()).collect();
        Stretch {
            first: points(first, &sides),
            second: points(&second, &between(other_from, other_to, second.len())),
            sides,
        }
    };
    let mut stretches: Vec<_> = shared.iter().enumerate().map(stretch).collect();
    stretches.sort_by_key(|stretch| stretch.sides[0]);
    stretches
}

/// The indices from one up to another, going round; all of them if the two are the same.
fn between(from: usize, to: usize, count: usize) -> Vec<usize> {
    (0..=(to + count - from - 1) % count).map(|step| (from + step) % count).collect()
}

/// The pairs of corners, in their order around both rings, that leave the least distance. There is at least one.
fn shared_corners(first: &[Point], second: &[Point], reach: f64) -> Vec<(usize, usize)> {
    let (rows, columns) = (first.len(), second.len());
    let distance = |i: usize, j: usize| first[i % rows].distance(second[j % columns]);
    // With its neighbours, since the two corners at the mouth of a slit are in one place.
    let company = |&(i, j): &(usize, usize)| {
        2.0 * distance(i, j) + distance(i + 1, j + 1).min(reach) + distance(i + rows - 1, j + columns - 1).min(reach)
    };
    let all = (0..rows).flat_map(|i| (0..columns).map(move |j| (i, j)));
    let (row, column) = all.min_by(|a, b| company(a).total_cmp(&company(b))).unwrap_or_default();

    // Longest common subsequence after that anchor, in which a pair is worth what it leaves of the reach.
    let worth = |i: usize, j: usize| reach - distance(row + i, column + j);
    let mut best = vec![vec![0.0_f64; columns + 1]; rows + 1];
    for i in (1..rows).rev() {
        for j in (1..columns).rev() {
            best[i][j] = best[i + 1][j].max(best[i][j + 1]).max(best[i + 1][j + 1] + worth(i, j));
        }
    }
    let (mut shared, mut i, mut j) = (vec![(row, column)], 1, 1);
    while i < rows && j < columns {
        if best[i + 1][j] >= best[i][j] {
            i += 1;
        } else if best[i][j + 1] >= best[i][j] {
            j += 1;
        } else {
            shared.push(((row + i) % rows, (column + j) % columns));
            (i, j) = (i + 1, j + 1);
        }
    }
    shared
}

#[cfg(test)]
mod tests {
    use super::*;

    fn sides(corners: &[(f64, f64)]) -> Vec<Vec<Point>> {
        (0..corners.len()).map(|n| vec![corners[n].into(), corners[(n + 1) % corners.len()].into()]).collect()
    }

    fn changes(first: &[(f64, f64)], second: &[(f64, f64)]) -> Vec<(Vec<usize>, f64)> {
        let stretches = common_stretches(&sides(first), sides(second), 0.5).into_iter();
        stretches.map(|it| (it.sides, (length(&it.second) - length(&it.first)).round())).collect()
    }

    #[test]
    fn sides_are_found_whatever_the_start_and_direction() {
        let found =
            changes(&[(0., 0.), (90., 0.), (90., 40.), (0., 40.)], &[(95., 40.), (95., 0.), (0., 0.), (0., 40.)]);
        assert_eq!(found, [(vec![0], 5.), (vec![1], 0.), (vec![2], 5.), (vec![3], 0.)]);
    }

    #[test]
    fn a_longer_side_carries_what_keeps_its_share_or_its_distance_from_an_end() {
        let [short, long] = [400.0, 480.0].map(|length| sides(&[(0., 0.), (length, 0.), (length, 200.), (0., 200.)]));
        let stretches = common_stretches(&short, long, 0.5);
        let carried =
            [120.0, 180.0, 135.0].map(|x| is_carried(&stretches, (100.0, 15.0).into(), (x, 15.0).into(), 1.0));
        assert_eq!(carried, [true, true, false]);
    }

    #[test]
    fn a_corner_that_one_ring_lacks_splits_neither() {
        let found =
            changes(&[(0., 0.), (50., 0.), (90., 0.), (90., 40.)], &[(0., 0.), (90., 0.), (90., 40.), (45., 20.)]);
        assert_eq!(found, [(vec![0, 1], 0.), (vec![2], 0.), (vec![3], 0.)]);
    }
}
