//! What counts as the same change in two cases.
//!
//! One edit shows as several findings, and not as the same ones for every body: a side seam is 1.1 mm longer for one
//! and 0.9 mm, which is no finding, for the next. Such differences must not split a group, while a change that some
//! cases really have and others lack must.

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};

use imvar_engine::{Case, Finding};

use super::wording;

/// A change that is found from this near to its limit upward is surely there, under the limit, in other cases.
const NEAR_LIMIT: f64 = 1.3;
/// Fewer cases than this are no range of amounts that the limit cuts through, but a change of their own.
const FEWEST_FOR_A_RANGE: usize = 3;
/// On an object that has not changed otherwise, such a change is passed over only up to this many times its limit.
const SLIGHT: f64 = 3.0;

/// A finding without its amounts: the same piece, metric, seam and direction.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
struct Kind<'c> {
    topic: Topic<'c>,
    part: Option<&'c str>,
    is_negative: bool,
    words: String,
}

/// An object's name in lower case, and a metric.
type Topic<'c> = (String, &'c str);

/// A flagged case, with its worst finding of each kind.
pub(super) struct Member<'c> {
    pub(super) case: &'c Case,
    pub(super) findings: BTreeMap<usize, &'c Finding>,
}

/// The kinds of finding in a run, by number, and how they are spread over its cases.
pub(super) struct Census<'c> {
    pub(super) members: Vec<Member<'c>>,
    by_name: HashMap<&'c str, usize>,
    kinds: Vec<Tally<'c>>,
    /// The topics that some case has several findings on, one for each part.
    by_part: HashSet<Topic<'c>>,
}

struct Tally<'c> {
    topic: Topic<'c>,
    cases: usize,
    least_excess: f64,
}

/// What a case must share with the others of its group.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Trait<'a> {
    Kind(usize),
    /// A metric that gives only the worst place of an object. Which place that is varies with the body.
    Anywhere(&'a Topic<'a>),
}

impl<'c> Census<'c> {
    pub(super) fn new(flagged: impl Iterator<Item = &'c Case>) -> Self {
        let mut census =
            Self { members: Vec::new(), by_name: HashMap::new(), kinds: Vec::new(), by_part: HashSet::new() };
        let mut numbers = HashMap::new();
        for case in flagged {
            let (mut findings, mut topics) = (BTreeMap::new(), HashSet::new());
            for finding in case.findings.iter().filter(|finding| finding.stands()) {
                let topic = (finding.object.as_deref().unwrap_or_default().to_lowercase(), finding.metric.as_str());
                let words = wording::without_numbers(&finding.message);
                let kind = Kind {
                    topic: topic.clone(),
                    part: finding.part.as_deref(),
                    is_negative: finding.value < 0.0,
                    words,
                };
                let number = *numbers.entry(kind).or_insert_with(|| {
                    census.kinds.push(Tally { topic: topic.clone(), cases: 0, least_excess: f64::INFINITY });
                    census.kinds.len() - 1
                });
                let tally = &mut census.kinds[number];
                tally.least_excess = tally.least_excess.min(finding.excess());
                findings.entry(number).or_insert_with(|| {
                    tally.cases += 1;
                    finding
                });
                census.by_part.extend(topics.replace(topic));
            }
            census.by_name.insert(&case.name, census.members.len());
            census.members.push(Member { case, findings });
        }
        census
    }

    /// How many cases have a kind.
    pub(super) fn count(&self, kind: usize) -> usize {
        self.kinds[kind].cases
    }

    pub(super) fn has(&self, case: &str, kind: usize) -> bool {
        self.by_name.get(case).is_some_and(|&member| self.members[member].findings.contains_key(&kind))
    }

    /// Whether the limit cuts through the amounts of a kind.
    pub(super) fn is_marginal(&self, kind: usize) -> bool {
        self.kinds[kind].cases >= FEWEST_FOR_A_RANGE && self.kinds[kind].least_excess < NEAR_LIMIT
    }

    pub(super) fn signature(&self, member: &Member) -> BTreeSet<Trait<'_>> {
        let kinds = || member.findings.keys().copied();
        let topic = |kind: usize| &self.kinds[kind].topic;
        let commonest = kinds().max_by_key(|&kind| (self.count(kind), std::cmp::Reverse(kind)));
        let is_firm = |kind: usize| !self.is_marginal(kind);
        let is_anchor = |kind: usize| is_firm(kind) || (Some(kind) == commonest && !kinds().any(is_firm));
        let changed_objects: HashSet<_> = kinds().filter(|&kind| is_anchor(kind)).map(|kind| &topic(kind).0).collect();
        let located: HashSet<_> = kinds().map(topic).filter(|it| self.by_part.contains(it)).map(|it| &it.0).collect();

        let traits = member.findings.iter().filter_map(|(&kind, finding)| {
            let object = &topic(kind).0;
            // Where other findings say which seams changed, the one worst place adds nothing.
            let says_worst_place =
                finding.limit != 0.0 && finding.baseline.is_none() && !self.by_part.contains(topic(kind));
            if !is_anchor(kind) && (changed_objects.contains(object) || finding.excess() <= SLIGHT) {
                None
            } else if says_worst_place && located.contains(object) {
                Some(Trait::Anywhere(topic(kind)))
            } else {
                Some(Trait::Kind(kind))
            }
        });
        traits.collect()
    }
}
