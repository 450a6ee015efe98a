//! Sets apart the cases that have a group's change, but by an amount unlike the others'.

use std::collections::{BTreeMap, HashMap};

use imvar_engine::Finding;

use super::kinds::{Kind, Member, is_lesser, is_ranked_distance, is_rare, is_slight};

/// Amounts that are this many times apart, with none between, are not one change.
pub(super) const FAR_APART: f64 = 4.0;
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

    let is_above = |kind: &Kind, finding: &Finding| finding.value.abs() > usual[kind].1;
    let mut above = HashMap::<Kind, usize>::new();
    for (kind, _) in members.iter().flat_map(|member| &member.kinds).filter(|(kind, it)| is_above(kind, it)) {
        *above.entry(*kind).or_default() += 1;
    }
    let (size, mut sets) = (members.len(), BTreeMap::<Vec<(Kind, bool)>, Vec<_>>::new());
    for member in members {
        // The amount of a lesser change or a distance differs by body. It counts only as the case's largest, or as a rare excess.
        let largest = member.kinds.values().filter(|it| !is_slight(it)).map(|it| it.excess()).fold(0.0, f64::max);
        let counts = |&(kind, &finding): &(&Kind, &&Finding)| {
            let stands_out = || finding.excess() >= largest || is_rare(above[kind], size);
            !(is_lesser(finding) || is_ranked_distance(finding))
                || (!is_slight(finding) && is_above(kind, finding) && stands_out())
        };
        let unusual = member.kinds.iter().filter(counts).filter_map(|(kind, finding)| {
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
