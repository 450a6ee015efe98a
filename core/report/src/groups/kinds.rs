//! The kinds of finding in a run, and the cases that have each.

use std::collections::BTreeMap;
use std::hash::Hash;

use foldhash::{HashMap, HashMapExt};
use imvar_engine::{Case, Finding, Harm};

use super::changes::{Changes, Subject, object_key, shared_name};

/// An object and a metric, by number: "the sleeve's seam lengths".
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) struct Topic {
    number: usize,
    pub(super) object: usize,
}

/// A finding without its amounts: a topic, with the seam and the direction.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) struct Kind {
    pub(super) topic: Topic,
    number: usize,
}

/// A flagged case, with its worst finding of each kind and on each topic.
pub(super) struct Member<'c> {
    pub(super) case: &'c Case,
    pub(super) kinds: BTreeMap<Kind, &'c Finding>,
    pub(super) topics: BTreeMap<Topic, &'c Finding>,
    pub(super) changes: Changes<'c>,
}

/// The flagged cases of a run.
#[derive(Default)]
pub(super) struct FlaggedCases<'c> {
    pub(super) members: Vec<Member<'c>>,
    /// For each kind, the members that have it, by index.
    having: Vec<Vec<usize>>,
}

impl<'c> FlaggedCases<'c> {
    pub(super) fn new(flagged: impl Iterator<Item = &'c Case>) -> Self {
        let mut all = Self::default();
        let (mut objects, mut topics, mut kinds) = (HashMap::new(), HashMap::new(), HashMap::new());
        for (index, case) in flagged.enumerate() {
            let mut member =
                Member { case, kinds: BTreeMap::new(), topics: BTreeMap::new(), changes: Changes::of(case) };
            // Findings come worst first, so the first of a kind is the one to keep.
            for finding in case.findings.iter().filter(|finding| finding.stands()) {
                let object = number(&mut objects, object_key(shared_name(finding)));
                // A dart and a guide line have one metric, and do not do the same harm.
                let topic = Topic { number: number(&mut topics, (object, &finding.metric, finding.rank)), object };
                let way = (finding.direction, finding.value < 0.0, finding.value < finding.limit);
                let subject = Subject::of(finding);
                // A second stretch of one seam is a change of its own.
                let rank = finding.direction.map(|_| member.changes.rank_of(&subject, finding));
                let kind = Kind { topic, number: number(&mut kinds, (topic, subject, &finding.part, way, rank)) };
                all.having.resize_with(kinds.len(), Vec::new);
                member.topics.entry(topic).or_insert(finding);
                member.kinds.entry(kind).or_insert_with(|| {
                    all.having[kind.number].push(index);
                    finding
                });
            }
            all.members.push(member);
        }
        all
    }

    /// The members that have a kind of finding, by index.
    pub(super) fn having(&self, kind: Kind) -> &[usize] {
        &self.having[kind.number]
    }
}

/// Numbers keys in the order in which they first come.
fn number<K: Eq + Hash>(numbers: &mut HashMap<K, usize>, key: K) -> usize {
    let next = numbers.len();
    *numbers.entry(key).or_insert(next)
}

pub(super) fn is_slight(finding: &Finding) -> bool {
    finding.harm == Some(Harm::Low)
}
