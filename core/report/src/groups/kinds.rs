//! What counts as the same change in two cases, and how each change is spread over a run.

use std::collections::{BTreeMap, HashMap};

use imvar_engine::{Case, Finding, Harm};
use serde_json::Value;

/// Fewer cases than this are no range of amounts that a limit cuts through, but a change of their own.
const FEWEST_FOR_A_RANGE: usize = 3;
/// Nor are amounts that all lie further past the limit than this many times.
const NEAR_LIMIT: f64 = 2.0;
/// What no more than one case in this many has is an exception, and not how bodies vary.
const RARE_ONE_IN: usize = 10;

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
}

impl Member<'_> {
    /// The largest amount that it has of a finding's object and metric, also where another finding accounts for that.
    pub(super) fn most_like(&self, other: &Finding) -> f64 {
        let alike = self.case.findings.iter().filter(|it| it.metric == other.metric && it.object == other.object);
        alike.map(|finding| finding.value.abs()).fold(0.0, f64::max)
    }
}

/// The members that have a kind or a topic, by index, and how many times past the limit they are.
pub(super) struct Spread {
    pub(super) members: Vec<usize>,
    least: f64,
    most: f64,
}

/// The flagged cases of a run, and the spread of everything that was found in them.
#[derive(Default)]
pub(super) struct FlaggedCases<'c> {
    pub(super) members: Vec<Member<'c>>,
    kinds: Vec<Spread>,
    topics: Vec<Spread>,
}

impl<'c> FlaggedCases<'c> {
    pub(super) fn new(flagged: impl Iterator<Item = &'c Case>) -> Self {
        let mut all = Self::default();
        let (mut objects, mut topics, mut kinds) = (HashMap::new(), HashMap::new(), HashMap::new());
        for (index, case) in flagged.enumerate() {
            let mut member = Member { case, kinds: BTreeMap::new(), topics: BTreeMap::new() };
            // Findings come worst first, so the first of a kind is the one to keep.
            for finding in case.findings.iter().filter(|finding| finding.stands()) {
                let (name, next) = (finding.object.as_deref().unwrap_or_default().to_lowercase(), objects.len());
                let object = *objects.entry(name).or_insert(next);
                // A dart and a guide line have one metric, and do not do the same harm.
                let number = topics.entry((object, &finding.metric, finding.rank));
                let topic = Topic { number: *number.or_insert_with(|| Spread::open(&mut all.topics)), object };
                let way = (&finding.kind, finding.direction, finding.value < 0.0, finding.value < finding.limit);
                let key = (
                    topic,
                    &finding.part,
                    &finding.field,
                    &finding.members,
                    way,
                    [finding.old.as_ref(), finding.new.as_ref()].map(without_amounts),
                );
                let kind = Kind { topic, number: *kinds.entry(key).or_insert_with(|| Spread::open(&mut all.kinds)) };
                member.topics.entry(topic).or_insert_with(|| all.topics[topic.number].enter(index, finding));
                member.kinds.entry(kind).or_insert_with(|| all.kinds[kind.number].enter(index, finding));
            }
            all.members.push(member);
        }
        all
    }

    pub(super) fn of_kind(&self, kind: Kind) -> &Spread {
        &self.kinds[kind.number]
    }

    pub(super) fn of_topic(&self, topic: Topic) -> &Spread {
        &self.topics[topic.number]
    }
}

/// Whether the profile lets it come and go with a larger change. What it does not rank may be grave.
pub(super) fn is_lesser(finding: &Finding) -> bool {
    matches!(finding.harm, Some(Harm::Medium | Harm::Low))
}

/// How far a line or a mark is from where it was. Where that is largest, and how large, varies with the body.
pub(super) fn is_ranked_distance(finding: &Finding) -> bool {
    finding.harm.is_some() && finding.baseline.is_none() && finding.spot.is_some() && finding.limit > 0.0
}

pub(super) fn is_slight(finding: &Finding) -> bool {
    finding.harm == Some(Harm::Low)
}

pub(super) fn is_rare(having: usize, cases: usize) -> bool {
    having * RARE_ONE_IN <= cases
}

/// What a value has in common with those of other bodies: the letters of "Cap 512 mm", and nothing of a number.
fn without_amounts(value: Option<&Value>) -> Option<String> {
    match value? {
        Value::Number(_) => None,
        Value::String(text) => Some(text.chars().filter(|it| it.is_alphabetic()).collect()),
        other => Some(other.to_string()),
    }
}

impl Spread {
    fn open(spreads: &mut Vec<Self>) -> usize {
        spreads.push(Self { members: Vec::new(), least: f64::INFINITY, most: 0.0 });
        spreads.len() - 1
    }

    fn enter<'c>(&mut self, member: usize, finding: &'c Finding) -> &'c Finding {
        self.members.push(member);
        (self.least, self.most) = (self.least.min(finding.excess()), self.most.max(finding.excess()));
        finding
    }

    /// Whether its amounts run down to the limit, so that other cases surely have it too, just under the limit.
    pub(super) fn is_cut_by_limit(&self) -> bool {
        let (gap, width) = (self.least - 1.0, self.most - self.least);
        self.members.len() >= FEWEST_FOR_A_RANGE && self.least <= NEAR_LIMIT && gap <= width
    }
}
