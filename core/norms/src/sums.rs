//! Finds numbers that equal another, or the sum of two others, in every case.

use crate::table::standard_deviation;

/// A difference counts as steady if it varies by less than this share of what each of its numbers does.
const STEADY: f64 = 0.1;
/// The search for sums takes the cube of the columns, so each sum is first tried on this many cases.
const FIRST_CASES: usize = 8;

/// A number that equals a sum of others, but for a steady difference.
#[derive(Clone, Debug, PartialEq)]
pub struct EqualSum {
    /// The place of the number.
    pub whole: usize,
    /// Those of one or two others.
    pub parts: Vec<usize>,
    /// The least and the greatest difference in any case.
    pub difference: [f64; 2],
}

/// Among columns that each have a value in every case: those whose difference varies by no more than `slack`, and is at
/// most `most_difference`. `may_pair` says whether one column may be a part of another. No column is in two as a whole.
pub fn equal_sums(
    columns: &[&[f64]],
    slack: f64,
    most_difference: f64,
    may_pair: impl Fn(usize, usize) -> bool,
) -> Vec<EqualSum> {
    let spreads: Vec<_> = columns.iter().map(|values| standard_deviation(values.iter().copied())).collect();
    let range = |whole: usize, parts: &[usize], cases: usize| {
        let difference =
            |case: usize| parts.iter().fold(columns[whole][case], |rest, &part| rest - columns[part][case]);
        let differences = (0..cases.min(columns[whole].len())).map(difference);
        let [least, most] = [f64::min, f64::max].map(|end| differences.clone().fold(f64::NAN, end));
        let is_steady = || {
            parts
                .iter()
                .chain([&whole])
                .all(|&column| standard_deviation(differences.clone()) < STEADY * spreads[column])
        };
        (most - least <= slack && least.abs().max(most.abs()) <= most_difference && is_steady())
            .then_some([least, most])
    };
    let holding = |whole: usize, parts: &[usize]| {
        let difference = range(whole, parts, FIRST_CASES).and_then(|_| range(whole, parts, usize::MAX))?;
        Some(EqualSum { whole, parts: parts.to_vec(), difference })
    };
    let closest = |a: &EqualSum, b: &EqualSum| {
        let size = |sum: &EqualSum| sum.difference[0].abs() + sum.difference[1].abs();
        size(a).total_cmp(&size(b))
    };
    let of_whole = |whole: usize| {
        let parts: Vec<_> = (0..columns.len()).filter(|&part| part != whole && may_pair(whole, part)).collect();
        let single =
            parts.iter().filter(|&&part| part > whole).filter_map(|&part| holding(whole, &[part])).min_by(closest);
        let pairs = parts
            .iter()
            .enumerate()
            .flat_map(|(place, &second)| parts[..place].iter().map(move |&first| [first, second]));
        single.or_else(|| pairs.filter_map(|pair| holding(whole, &pair)).min_by(closest))
    };
    (0..columns.len()).filter_map(of_whole).collect()
}
