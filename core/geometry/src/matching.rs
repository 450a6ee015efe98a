//! Which of some places in one version is which in the other.

use pathfinding::prelude::{Matrix, kuhn_munkres_min};

/// The time that the best assignment takes grows with the cube of its size. More items are matched nearest first.
const MOST_ASSIGNED: usize = 300;

/// Which items of two lists belong together, by their indices.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Matching {
    /// The matched items, in the order of the first list.
    pub pairs: Vec<(usize, usize)>,
    /// The items of the first list that have no partner.
    pub only_first: Vec<usize>,
    /// The items of the second list that have none.
    pub only_second: Vec<usize>,
}

/// Matches as many items as can be, with the least sum of squared distances, so that a row that was respaced keeps its
/// order. An infinite distance forbids a match.
///
/// Items that are within `unmoved` of each other stay partners if that leaves at most half as many moves. So what
/// stayed put is not blamed for a neighbour that passed it.
///
/// ```
/// let (before, after) = ([0.0, 10.0, 20.0_f64], [20.0, 3.0]);
/// let matching = imvar_geometry::assign(&before, &after, 0.1, |a, b| (a - b).abs());
/// assert_eq!((matching.pairs, matching.only_first), (vec![(0, 1), (2, 0)], vec![1]));
/// ```
pub fn assign<T>(first: &[T], second: &[T], unmoved: f64, distance: impl Fn(&T, &T) -> f64) -> Matching {
    let distance = |i: usize, j: usize| distance(&first[i], &second[j]);
    let moves = |matching: &Matching| matching.pairs.iter().filter(|&&(i, j)| distance(i, j) > unmoved).count();
    let none = Matching {
        pairs: Vec::new(),
        only_first: (0..first.len()).collect(),
        only_second: (0..second.len()).collect(),
    };
    let in_place = none.clone().nearest_first(unmoved, &distance);
    let has_stayers = !in_place.pairs.is_empty();
    let pinned = in_place.least_squares(&distance);
    // One move is the fewest that any matching can have then.
    let free = (has_stayers && moves(&pinned) > 1).then(|| none.least_squares(&distance));
    let mut best = free.filter(|free| moves(free) < 2 * moves(&pinned)).unwrap_or(pinned);
    best.pairs.sort_unstable();
    best
}

impl Matching {
    /// Of the items that are left, matches the nearest two, then the nearest two of the rest, and so on up to `reach`.
    fn nearest_first(self, reach: f64, distance: &impl Fn(usize, usize) -> f64) -> Self {
        let all = self.only_first.iter().flat_map(|&i| self.only_second.iter().map(move |&j| (distance(i, j), i, j)));
        let mut near: Vec<_> = all.filter(|&(distance, ..)| distance <= reach).collect();
        near.sort_by(|a, b| a.0.total_cmp(&b.0));
        self.joining(near.into_iter().map(|(_, i, j)| (i, j)))
    }

    /// Matches the items that are left by the Hungarian method.
    fn least_squares(self, distance: &impl Fn(usize, usize) -> f64) -> Self {
        /// The solver wants whole numbers. The longest allowed match costs this.
        const DEAREST: f64 = 1e12;
        /// More than any number of allowed matches cost together.
        const FORBIDDEN: i64 = (DEAREST * (MOST_ASSIGNED + 1) as f64) as i64;
        // It also wants no more rows than columns.
        let is_turned = self.only_first.len() > self.only_second.len();
        let (rows, columns) =
            if is_turned { (&self.only_second, &self.only_first) } else { (&self.only_first, &self.only_second) };
        if rows.is_empty() || rows.len() > MOST_ASSIGNED {
            return self.nearest_first(f64::MAX, distance);
        }
        let pair = |(row, column)| if is_turned { (columns[column], rows[row]) } else { (rows[row], columns[column]) };
        let distances = Matrix::from_fn(rows.len(), columns.len(), |cell| {
            let (i, j) = pair(cell);
            distance(i, j)
        });
        let longest = distances.values().copied().filter(|length| length.is_finite()).fold(f64::EPSILON, f64::max);
        let cost =
            |length: f64| if length.is_finite() { ((length / longest).powi(2) * DEAREST) as i64 } else { FORBIDDEN };
        let costs = distances.map(cost);
        let chosen = kuhn_munkres_min(&costs).1.into_iter().enumerate().filter(|&cell| costs[cell] < FORBIDDEN);
        let pairs: Vec<_> = chosen.map(pair).collect();
        self.joining(pairs.into_iter())
    }

    /// Takes each of these pairs in turn, if both of its items are still free.
    fn joining(mut self, pairs: impl Iterator<Item = (usize, usize)>) -> Self {
        let [mut first_taken, mut second_taken] =
            [&self.only_first, &self.only_second].map(|free| vec![false; free.last().map_or(0, |last| last + 1)]);
        for (i, j) in pairs {
            if !first_taken[i] && !second_taken[j] {
                (first_taken[i], second_taken[j]) = (true, true);
                self.pairs.push((i, j));
            }
        }
        self.only_first.retain(|&i| !first_taken[i]);
        self.only_second.retain(|&j| !second_taken[j]);
        self
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn moves(before: &[f64], after: &[f64]) -> Vec<f64> {
        assign(before, after, 0.1, |a, b| (a - b).abs()).pairs.iter().map(|&(i, j)| after[j] - before[i]).collect()
    }

    #[test]
    fn a_respaced_row_keeps_its_order_though_a_place_is_taken_again() {
        assert_eq!(moves(&[0., 60., 120., 180., 240.], &[320., 240., 160., 80., 0.]), [0., 20., 40., 60., 80.]);
    }

    #[test]
    fn what_stayed_is_not_blamed_for_a_neighbour_that_passed_it() {
        assert_eq!(moves(&[100., 110., 300.], &[110., 200., 300.]), [100., 0., 0.]);
    }

    #[test]
    fn a_forbidden_match_is_never_made() {
        let distance = |a: &f64, b: &f64| if a * b > 0.0 { (a - b).abs() } else { f64::INFINITY };
        let matching = assign(&[1., -1.], &[900., 2000.], 0.1, distance);
        assert_eq!(matching, Matching { pairs: vec![(0, 0)], only_first: vec![1], only_second: vec![1] });
    }
}
