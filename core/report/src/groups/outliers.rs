//! Sets apart the cases that have a group's change, but by an amount unlike the others'.

use std::collections::{BTreeMap, HashMap};

use super::kinds::{Kind, Member};

/// Amounts that are this many times apart, with none between, are not one change.
const FAR_APART: f64 = 4.0;
/// A smaller gap sets the largest few apart if it is this many times the whole spread of the rest,
const TIMES_THE_SPREAD: f64 = 1.5;
/// and this share of the rest's largest.
const LEAST_GAP: f64 = 0.3;
/// Fewer amounts than this have no spread to speak of.
const FEWEST_FOR_A_SPREAD: usize = 5;

/// Splits cases by their amounts. Each set comes with whether it is a minority that was split off.
pub(super) fn set_apart<'m, 'c>(members: Vec<&'m Member<'c>>) -> Vec<(Vec<&'m Member<'c>>, bool)> {
    let mut amounts: HashMap<Kind, (Vec<f64>, f64)> = HashMap::new();
    for (&kind, finding) in members.iter().flat_map(|member| &member.kinds) {
        amounts.entry(kind).or_insert((Vec::new(), finding.limit.abs())).0.push(finding.value.abs());
    }
    let usual: HashMap<_, _> =
        amounts.into_iter().map(|(kind, (amounts, limit))| (kind, usual(amounts, limit))).collect();

    let mut sets: BTreeMap<Vec<(Kind, bool)>, Vec<_>> = BTreeMap::new();
    for member in members {
        let unusual = member.kinds.iter().filter_map(|(kind, finding)| {
            let (amount, (least, most)) = (finding.value.abs(), usual[kind]);
            (!(least..=most).contains(&amount)).then_some((*kind, amount > most))
        });
        sets.entry(unusual.collect()).or_default().push(member);
    }
    // Outliers can be as unlike each other as they are unlike the rest.
    let is_split = sets.len() > 1;
    let again = |(unusual, set): (Vec<_>, Vec<_>)| match (unusual.is_empty(), is_split) {
        (false, true) => set_apart(set).into_iter().map(|(set, _)| (set, true)).collect(),
        _ => vec![(set, false)],
    };
    sets.into_iter().flat_map(again).collect()
}

/// The least and the most of the amounts that belong together, around the median.
fn usual(mut amounts: Vec<f64>, limit: f64) -> (f64, f64) {
    amounts.sort_by(f64::total_cmp);
    let count = amounts.len();
    let is_far = |after: usize| amounts[after] > FAR_APART * amounts[after - 1];
    let median = (count - 1) / 2;
    let start = (1..=median).rev().find(|&after| is_far(after)).unwrap_or(0);
    let end = (median + 1..count).find(|&after| is_far(after)).unwrap_or(count);

    let few = (count / 10).max(1);
    let stands_out = |&after: &usize| {
        let (least, most) = (amounts[start], amounts[after - 1]);
        let gap = amounts[after] - most;
        after - start >= FEWEST_FOR_A_SPREAD && gap > limit.max(LEAST_GAP * most).max(TIMES_THE_SPREAD * (most - least))
    };
    let end = (end.saturating_sub(few).max(start + 1)..end).find(stands_out).unwrap_or(end);
    (amounts[start], amounts[end - 1])
}
