//! Divides the flagged cases until those that are left together changed in the same way.
//!
//! One edit shows as several findings, and not as the same ones for every body: a side seam is 1.1 mm longer for one
//! and 0.9 mm, which is no finding, for the next. Such differences must not divide a group, while a change that some
//! cases really have and others lack must. Where the profile ranks findings by harm, the lesser ones on an object that
//! changed in every case divide a group only as an exception.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet, HashMap};

use imvar_engine::Finding;
use pathfinding::undirected::connected_components::separate_components;

use super::kinds::{FlaggedCases, Kind, Member, Spread, Topic, is_lesser, is_ranked_distance, is_rare, is_slight};
use super::outliers::FAR_APART;

pub(super) type Members<'m, 'c> = Vec<&'m Member<'c>>;

pub(super) fn divide<'m, 'c>(all: &'m FlaggedCases<'c>) -> Vec<Members<'m, 'c>> {
    let mut waiting = sorted_by(all.members.iter().collect(), |member| member.case.verdict);
    let mut alike = Vec::new();
    while let Some(members) = waiting.pop() {
        let mut parts = by_commonest_topic(members);
        for further in [by_shared_kinds, by_further_changes] {
            if let [members] = &parts[..]
                && members.len() > 1
            {
                parts = further(members, all);
            }
        }
        if parts.len() > 1 { &mut waiting } else { &mut alike }.extend(parts);
    }
    alike
}

fn sorted_by<'m, 'c, K: Ord>(members: Members<'m, 'c>, mut key: impl FnMut(&Member) -> K) -> Vec<Members<'m, 'c>> {
    let mut parts: BTreeMap<K, Members> = BTreeMap::new();
    for member in members {
        parts.entry(key(member)).or_default().push(member);
    }
    parts.into_values().collect()
}

fn count<K: Ord>(keys: impl Iterator<Item = K>) -> BTreeMap<K, usize> {
    let mut counts = BTreeMap::new();
    keys.for_each(|key| *counts.entry(key).or_default() += 1);
    counts
}

/// Cases belong together only if one metric of one object changed in all of them.
fn by_commonest_topic<'m, 'c>(members: Members<'m, 'c>) -> Vec<Members<'m, 'c>> {
    let counts = count(members.iter().flat_map(|member| member.topics.keys()));
    let weight = |(topic, finding): (&Topic, &&Finding)| (!is_slight(finding), counts[topic], Reverse(*topic));
    sorted_by(members, |member| member.topics.iter().map(weight).max())
}

/// And only if they have some change in common, with its seam and direction, at least by way of other cases. A ranked
/// distance may be largest at another seam, unless that is rare.
fn by_shared_kinds<'m, 'c>(members: &Members<'m, 'c>, _: &FlaggedCases) -> Vec<Members<'m, 'c>> {
    let counts = count(members.iter().flat_map(|member| member.kinds.keys()));
    let link = |(kind, &finding): (&Kind, &&'c Finding)| {
        let is_anywhere = is_ranked_distance(finding) && !is_rare(counts[kind], members.len());
        (kind.topic, finding.direction, finding.kind.as_deref(), (!is_anywhere).then_some(*kind))
    };
    let links = |member: &&Member<'c>| {
        let has_others = !member.kinds.values().all(|finding| is_slight(finding));
        member.kinds.iter().filter(|(_, finding)| !(has_others && is_slight(finding))).map(link).collect()
    };
    let kinds: Vec<Vec<_>> = members.iter().map(links).collect();
    let mut components = separate_components(&kinds).1.into_iter();
    sorted_by(members.clone(), |_| components.next())
}

/// And only if what some of them have, and others lack, is a side effect of what they all have.
fn by_further_changes<'m, 'c>(members: &Members<'m, 'c>, all: &FlaggedCases) -> Vec<Members<'m, 'c>> {
    let related = RelatedCases::of(members, all);
    let further: BTreeSet<_> = related.kinds.keys().copied().filter(|&kind| !related.accounts_for(kind)).collect();
    sorted_by(members.clone(), |member| {
        member.kinds.keys().copied().filter(|it| further.contains(it)).collect::<Vec<_>>()
    })
}

/// Cases that share at least one topic.
struct RelatedCases<'f> {
    all: &'f FlaggedCases<'f>,
    /// The members that have each kind, with their findings.
    kinds: BTreeMap<Kind, Vec<(&'f Member<'f>, &'f Finding)>>,
    /// Each topic's commonest kind.
    usual: HashMap<Topic, Kind>,
    /// The topics that every member has, with an amount.
    shared: BTreeSet<Topic>,
    /// The most that any of those is past its limit.
    main_excess: f64,
    /// The objects that changed in every member, each with the most that a change of it is past its limit in all.
    objects: HashMap<usize, f64>,
    members: &'f [&'f Member<'f>],
}

impl<'f> RelatedCases<'f> {
    fn of(members: &'f [&'f Member<'f>], all: &'f FlaggedCases) -> Self {
        let mut kinds: BTreeMap<_, Vec<_>> = BTreeMap::new();
        for &member in members {
            member.kinds.iter().for_each(|(&kind, &finding)| kinds.entry(kind).or_default().push((member, finding)));
        }
        let mut by_count: Vec<_> = kinds.iter().map(|(&kind, having)| (having.len(), kind)).collect();
        by_count.sort_unstable();
        let usual = by_count.into_iter().map(|(_, kind)| (kind.topic, kind)).collect();

        let measured = || members.iter().flat_map(|member| &member.topics).filter(|(_, finding)| has_amount(finding));
        let counts = count(measured().map(|(&topic, _)| topic));
        let shared: BTreeSet<_> =
            counts.into_iter().filter(|&(_, count)| count == members.len()).map(|it| it.0).collect();
        let main = || measured().filter(|(topic, finding)| shared.contains(topic) && !is_slight(finding));
        let main_excess = main().map(|(_, finding)| finding.excess()).fold(0.0, f64::max);

        let changed = |member: &&Member| member.topics.keys().map(|topic| topic.object).collect::<BTreeSet<_>>();
        let in_all = count(members.iter().flat_map(changed)).into_iter().filter(|&(_, count)| count == members.len());
        let mut objects: HashMap<_, _> = in_all.map(|(object, _)| (object, 0.0)).collect();
        for (topic, finding) in main() {
            objects.entry(topic.object).and_modify(|most| *most = finding.excess().max(*most));
        }
        Self { all, kinds, usual, shared, main_excess, objects, members }
    }

    fn accounts_for(&self, kind: Kind) -> bool {
        self.varies_with_the_body(kind) || self.is_side_effect(kind)
    }

    /// Which seams of a redrawn piece moved most, and which marks went with them, differs from body to body.
    fn varies_with_the_body(&self, kind: Kind) -> bool {
        let (having, Some(&main)) = (&self.kinds[&kind], self.objects.get(&kind.topic.object)) else { return false };
        // A notch that went along with its seam in one body has strayed a little from it in the next.
        let is_in_all = self.shared.contains(&kind.topic) || {
            let largest = having.iter().map(|(_, finding)| finding.value.abs()).fold(0.0, f64::max);
            self.members.iter().all(|member| FAR_APART * member.most_like(having[0].1) >= largest)
        };
        let is_within = |finding: &Finding| {
            (is_lesser(finding) && has_amount(finding) && finding.excess() <= main)
                || (is_ranked_distance(finding) && is_in_all)
        };
        having.iter().all(|(_, finding)| is_slight(finding))
            || (having.iter().all(|(_, finding)| is_within(finding)) && !self.is_exception(kind))
    }

    /// A few members have it on top of all that is usual.
    fn is_exception(&self, kind: Kind) -> bool {
        let is_usual =
            |&(other, having): &(&Kind, &Vec<_>)| other.topic == kind.topic && 2 * having.len() > self.members.len();
        let has_the_usual =
            |member: &Member| self.kinds.iter().filter(is_usual).all(|(it, _)| member.kinds.contains_key(it));
        let having = &self.kinds[&kind];
        is_rare(having.len(), self.members.len()) && having.iter().all(|(member, _)| has_the_usual(member))
    }

    fn is_side_effect(&self, kind: Kind) -> bool {
        let having = &self.kinds[&kind];
        if !having.iter().all(|(_, finding)| has_amount(finding) && finding.excess() <= self.main_excess) {
            return false;
        }
        let of_topic = self.all.of_topic(kind.topic);
        if self.shared.contains(&kind.topic) {
            self.all.of_kind(kind).is_cut_by_limit() || self.is_only_another_place(kind)
        } else {
            of_topic.is_cut_by_limit() && self.never_comes_alone(of_topic)
        }
    }

    /// A distance is said to be at the seam nearest to where it is largest, and which that is varies with the body.
    /// Such a kind takes the place of the usual one, where a further change would come beside it.
    fn is_only_another_place(&self, kind: Kind) -> bool {
        let (having, usual) = (&self.kinds[&kind], self.usual[&kind.topic]);
        let is_distance = having.iter().all(|(_, finding)| finding.baseline.is_none());
        is_distance && (kind == usual || having.iter().any(|(member, _)| !member.kinds.contains_key(&usual)))
    }

    /// What also shows in cases that have no topic of these has a cause of its own.
    fn never_comes_alone(&self, spread: &Spread) -> bool {
        let mut having = spread.members.iter().map(|&index| &self.all.members[index]);
        having.all(|member| member.topics.keys().any(|topic| self.shared.contains(topic)))
    }
}

/// A lost notch or an added piece has none.
fn has_amount(finding: &Finding) -> bool {
    finding.limit != 0.0
}
