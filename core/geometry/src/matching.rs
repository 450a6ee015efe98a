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

/// Matches the nearest two items first, then the nearest two of the rest, and so on. An infinite distance forbids a
/// match. So what stayed put is never blamed for its neighbour's move.
///
/// ```
/// let (before, after) = ([0.0, 10.0, 20.0_f64], [20.0, 3.0]);
/// let matching = imvar_geometry::match_nearest(&before, &after, |a, b| (a - b).abs());
/// assert_eq!((matching.pairs, matching.only_first), (vec![(0, 1), (2, 0)], vec![1]));
/// ```
pub fn match_nearest<T>(first: &[T], second: &[T], distance: impl Fn(&T, &T) -> f64) -> Matching {
    let mut candidates = Vec::new();
    for (i, a) in first.iter().enumerate() {
        let distances = second.iter().enumerate().map(|(j, b)| (distance(a, b), i, j));
        candidates.extend(distances.filter(|(distance, ..)| distance.is_finite()));
    }
    candidates.sort_by(|a, b| a.0.total_cmp(&b.0));

    let (mut partners, mut taken) = (vec![None; first.len()], vec![false; second.len()]);
    for (_, i, j) in candidates {
        if partners[i].is_none() && !taken[j] {
            (partners[i], taken[j]) = (Some(j), true);
        }
    }
    Matching {
        pairs: partners.iter().enumerate().filter_map(|(i, partner)| Some((i, (*partner)?))).collect(),
        only_first: (0..first.len()).filter(|&i| partners[i].is_none()).collect(),
        only_second: (0..second.len()).filter(|&j| !taken[j]).collect(),
    }
}
