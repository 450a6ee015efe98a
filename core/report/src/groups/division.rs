//! Divides the flagged cases until those that are left together changed in the same way.
//!
//! One edit does not show as the same findings for every body: a seam is 1.1 mm longer for one and 0.9 mm, which is no
//! finding, for the next. So each finding is held against what moved at its place in all the other cases, under the
//! limit too.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet, HashMap};

use imvar_api::picture::Colour;
use imvar_engine::{Finding, Harm};

use super::changes::{Amount, Subject, has_amount, is_rewording, object_key, recolourings, words_lost_and_gained};
use super::kinds::{FlaggedCases, Member, Topic, is_slight};
use super::{Inputs, outliers};

/// Amounts that are this many times apart, with none between, are not one change.
const FAR_APART: f64 = 4.0;
/// Where amounts pass through 0 from body to body, fewer than one case in this many lies right on it.
const RARE_ONE_IN: usize = 10;

pub(super) type Members<'m, 'c> = Vec<&'m Member<'c>>;

/// How a case stands to a change of the cases that it is among.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Share {
    Lacks,
    FarLess,
    Usual,
    FarMore,
}

/// Each set comes with whether it was split off for its amounts.
pub(super) fn divide<'m, 'c>(
    all: &'m FlaggedCases<'c>,
    inputs: &HashMap<&str, &Inputs>,
) -> Vec<(Members<'m, 'c>, bool)> {
    let by_verdict = sorted_by(all.members.iter().collect(), |member| member.case.verdict);
    let outright = by_verdict.into_values().flat_map(by_outright_changes).flat_map(by_restyle);
    let mut waiting: Vec<_> = outright.map(|set| (set, false)).collect();
    let mut alike = Vec::new();
    while let Some((members, are_outliers)) = waiting.pop() {
        let mut parts: Vec<_> = by_commonest_topic(members).map(|part| (part, are_outliers)).collect();
        if let [(members, _)] = &parts[..]
            && members.len() > 1
        {
            let is_far = |shares: &[Share]| shares.iter().any(|share| matches!(share, Share::FarLess | Share::FarMore));
            let by_shares = by_shares(members, inputs).into_iter();
            parts = by_shares.map(|(shares, part)| (part, are_outliers || is_far(&shares))).collect();
        }
        if parts.len() > 1 { &mut waiting } else { &mut alike }.extend(parts);
    }
    alike
}

fn sorted_by<'m, 'c, K: Ord>(
    members: Members<'m, 'c>,
    mut key: impl FnMut(&Member<'c>) -> K,
) -> BTreeMap<K, Members<'m, 'c>> {
    let mut parts: BTreeMap<K, Members> = BTreeMap::new();
    for member in members {
        parts.entry(key(member)).or_default().push(member);
    }
    parts
}

/// Cases belong together only if the same things were lost, added or reworded in them.
fn by_outright_changes<'m, 'c>(members: Members<'m, 'c>) -> impl Iterator<Item = Members<'m, 'c>> {
    let outright = |member: &Member<'c>| {
        let findings = member
            .kinds
            .values()
            .filter(|finding| !has_amount(finding) && !is_slight(finding) && !is_rewording(finding));
        // The first lost notch of a piece speaks for the others, and has their number.
        let number =
            |finding: &Finding| (finding.unit.is_empty() && finding.old.is_none()).then_some(finding.value as i64);
        let changes: BTreeSet<_> = findings.map(|finding| (Subject::of(finding), number(finding))).collect();
        (changes, words_lost_and_gained(member.case))
    };
    sorted_by(members, outright).into_values()
}

/// And only if no colour became one colour in one of them, and another in the next. Each shows only a part of a style.
fn by_restyle<'m, 'c>(members: Members<'m, 'c>) -> impl Iterator<Item = Members<'m, 'c>> {
    /// Of 255: what compression does to a colour.
    const TOLERANCE: u8 = 10;
    let are_alike = |own: Colour, other: Colour| match (own, other) {
        (Colour::Solid(own), Colour::Solid(other)) => own.iter().zip(other).all(|(a, b)| a.abs_diff(b) <= TOLERANCE),
        _ => own == other,
    };
    let mut styles: Vec<HashMap<Colour, Colour>> = Vec::new();
    let style_of = |member: &Member| {
        let table: Vec<_> = member.case.findings.iter().flat_map(recolourings).collect();
        let agrees = |style: &HashMap<_, _>| {
            table.iter().all(|(old, new)| style.get(old).is_none_or(|&own| are_alike(own, *new)))
        };
        let place = styles.iter().position(agrees).unwrap_or(styles.len());
        styles.resize_with(styles.len().max(place + 1), HashMap::new);
        table.into_iter().for_each(|(old, new)| _ = styles[place].entry(old).or_insert(new));
        place
    };
    sorted_by(members, style_of).into_values()
}

/// And only if one metric of one object is a finding in all of them.
fn by_commonest_topic<'m, 'c>(members: Members<'m, 'c>) -> impl Iterator<Item = Members<'m, 'c>> {
    let mut counts = BTreeMap::<Topic, usize>::new();
    members.iter().flat_map(|member| member.topics.keys()).for_each(|topic| *counts.entry(*topic).or_default() += 1);
    let weight = |(topic, finding): (&Topic, &&Finding)| (!is_slight(finding), counts[topic], Reverse(*topic));
    sorted_by(members, |member| member.topics.iter().map(weight).max()).into_values()
}

/// And only if each has every change of the others, by a like amount. Amounts are judged once all have the same changes.
fn by_shares<'m, 'c>(
    members: &Members<'m, 'c>,
    inputs: &HashMap<&str, &Inputs>,
) -> BTreeMap<Vec<Share>, Members<'m, 'c>> {
    let changes = telling_changes(members);
    let mut divisions: Vec<_> = changes.iter().filter_map(TellingChange::by_presence).collect();
    if divisions.is_empty() {
        let measurements = measurements(members, inputs);
        divisions.extend(changes.iter().filter_map(|change| change.by_amount(members, &measurements)));
    }
    let mut places = 0..;
    sorted_by(members.clone(), |_| {
        let place = places.next().unwrap_or_default();
        divisions.iter().map(|shares| shares[place]).collect()
    })
}

/// A finding of some case, with what each of the cases has of it.
struct TellingChange<'c> {
    finding: &'c Finding,
    subject: Subject<'c>,
    amounts: Vec<Amount>,
}

/// One for each kind of finding that can divide these cases.
fn telling_changes<'c>(members: &Members<'_, 'c>) -> Vec<TellingChange<'c>> {
    let (mut examples, mut changed) = (BTreeMap::new(), HashMap::<usize, usize>::new());
    for &member in members {
        for (&kind, &finding) in &member.kinds {
            let naming = member.changes.piece(&Subject::of(finding)).map(|piece| piece.naming);
            examples.entry((kind, naming)).or_insert((member, finding));
        }
        let objects: BTreeSet<_> = member.kinds.keys().map(|kind| kind.topic.object).collect();
        objects.into_iter().for_each(|object| *changed.entry(object).or_default() += 1);
    }
    let (mut telling, mut unsteady) = (Vec::new(), BTreeSet::new());
    for ((kind, _), (example, finding)) in examples {
        let topic = kind.topic;
        let is_in_all = changed[&topic.object] == members.len();
        let is_beside_more = is_slight(finding) && !example.kinds.values().all(|finding| is_slight(finding));
        if is_rewording(finding) || (is_beside_more && (is_in_all || finding.object.is_none())) {
            continue;
        }
        let subject = Subject::of(finding);
        let amounts = members.iter().map(|member| member.changes.amount_of(&subject, finding, &example.changes));
        let change = TellingChange { finding, amounts: amounts.collect(), subject };
        let is_lesser = is_in_all && finding.harm == Some(Harm::Medium);
        // On a seam that moved in every case, this much of the piece's change is how bodies differ.
        let is_a_ripple = finding.excess() < outliers::NEAR * example.topics[&topic].excess();
        if is_lesser && is_a_ripple && change.is_in_all() {
            continue;
        }
        if is_lesser && change.lies_elsewhere_in(members, example, topic) {
            unsteady.insert(topic);
        } else {
            telling.push((topic, change));
        }
    }
    // Where a change is shared out among other seams from body to body, only a seam that stayed says much.
    telling.retain(|(topic, change)| !unsteady.contains(topic) || !change.is_in_all());
    telling.into_iter().map(|(_, change)| change).collect()
}

/// The largest change in a length of an object, which does not depend on how it lies on its baseline.
fn largest_resizing<'c>(member: &Member<'c>, object: &str) -> Option<&'c Finding> {
    let findings = member.case.findings.iter().filter(|finding| finding.baseline.is_some() && has_amount(finding));
    let own = findings.filter(|finding| object_key(finding.object.as_deref()) == object);
    own.max_by(|a, b| a.value.abs().total_cmp(&b.value.abs()))
}

impl<'c> TellingChange<'c> {
    /// Whether something moved at its place in every case.
    fn is_in_all(&self) -> bool {
        self.amounts.iter().all(|amount| !amount.is_still)
    }

    /// Whether some cases lack it, and each of them has it at another place. A longer strip rests on one end for one
    /// body and on the other for the next. Then the two have the same change in length, and each has a move that the
    /// other lacks. A slip comes on top of all that another case has.
    fn lies_elsewhere_in(&self, members: &Members<'_, 'c>, example: &Member<'c>, topic: Topic) -> bool {
        let (object, excess) = (object_key(self.finding.object.as_deref()), self.finding.excess());
        let has = |member: &Member<'c>, finding: &'c Finding, of: &Member<'c>| {
            let amount = member.changes.amount_of(&Subject::of(finding), finding, &of.changes);
            FAR_APART * amount.excess >= finding.excess()
        };
        let has_it_elsewhere = |member: &Member<'c>| {
            let resized_alike = |(own, other): (&Member<'c>, _)| {
                largest_resizing(own, &object).is_some_and(|largest| has(other, largest, own))
            };
            let mut moves = member.kinds.iter().filter(|(kind, _)| kind.topic == topic).map(|(_, &finding)| finding);
            moves.any(|own| FAR_APART * own.excess() >= excess && !has(example, own, member))
                && [(member, example), (example, member)].into_iter().any(resized_alike)
        };
        let lacks = |amount: &Amount| amount.excess <= 1.0 || FAR_APART * amount.excess < excess;
        let mut lacking = members.iter().zip(&self.amounts).filter(|(_, amount)| lacks(amount)).peekable();
        lacking.peek().is_some() && lacking.all(|(member, _)| has_it_elsewhere(member))
    }

    /// The amounts just below each gap that has findings above it, as multiples of the limit, whichever way they go.
    fn gaps(&self) -> Vec<f64> {
        let mut sorted: Vec<_> = self.amounts.iter().map(|amount| amount.excess.abs()).collect();
        sorted.sort_by(f64::total_cmp);
        sorted.windows(2).filter(|step| step[1] > (FAR_APART * step[0]).max(1.0)).map(|step| step[0]).collect()
    }

    /// Whether the cases that moved the other way are further from the rest than either are from each other. If not,
    /// it is one change that passes through 0 from body to body.
    fn goes_two_ways(&self) -> bool {
        let range = |sign: f64| {
            let amounts = self.amounts.iter().map(|amount| sign * amount.excess).filter(|&excess| excess > 0.0);
            amounts.clone().reduce(f64::min).zip(amounts.reduce(f64::max))
        };
        let is_apart = |(along, against): ((f64, f64), (f64, f64))| {
            along.0 + against.0 > (along.1 - along.0).max(against.1 - against.0).max(1.0)
        };
        range(1.0).zip(range(-1.0)).is_some_and(is_apart)
    }

    /// Which cases have it, unless all do. Some lack it if they did not move there at all, or the other way, or so little
    /// that they are within the limit and far from the rest.
    fn by_presence(&self) -> Option<Vec<Share>> {
        let still = self.amounts.iter().filter(|amount| amount.is_still).count();
        let is_lacking = still * RARE_ONE_IN >= self.amounts.len() || self.goes_two_ways();
        let least = self.gaps().into_iter().rfind(|&below| below <= 1.0).or(is_lacking.then_some(0.0))?;
        let share = |amount: &Amount| if amount.excess > least { Share::Usual } else { Share::Lacks };
        Some(self.amounts.iter().map(share).collect()).filter(|shares: &Vec<_>| shares.contains(&Share::Usual))
    }

    /// Which cases have far more or far less of it than the others, if any do.
    fn by_amount(&self, members: &Members, measurements: &[Vec<f64>]) -> Option<Vec<Share>> {
        let excesses = self.amounts.iter().map(|amount| amount.excess.abs());
        if let Some(&below) = self.gaps().first() {
            let are_most_below = 2 * excesses.clone().filter(|&excess| excess <= below).count() >= members.len();
            let shares = if are_most_below { [Share::Usual, Share::FarMore] } else { [Share::FarLess, Share::Usual] };
            return Some(excesses.map(|excess| shares[usize::from(excess > below)]).collect());
        }
        let side = |side: usize| -> Option<Vec<_>> {
            members.iter().map(|member| Some(member.changes.piece(&self.subject)?.moved.size?[side])).collect()
        };
        let predictors: Vec<_> = measurements.iter().cloned().chain([0, 1].into_iter().filter_map(side)).collect();
        let sizes: Vec<_> = self.amounts.iter().map(|amount| amount.size).collect();
        let are_far = outliers::find(&sizes, &predictors, self.finding.limit.abs());
        are_far
            .contains(&true)
            .then(|| are_far.iter().map(|&is_far| if is_far { Share::FarMore } else { Share::Usual }).collect())
    }
}

/// Each input that is a number in all of these cases.
fn measurements(members: &Members, inputs: &HashMap<&str, &Inputs>) -> Vec<Vec<f64>> {
    let all: Option<Vec<_>> = members.iter().map(|member| inputs.get(member.case.name.as_str())).collect();
    let column = |all: &[&&Inputs], name: &String| all.iter().map(|inputs| inputs.get(name)?.as_f64()).collect();
    all.map(|all| all[0].keys().filter_map(|name| column(&all, name)).collect()).unwrap_or_default()
}
