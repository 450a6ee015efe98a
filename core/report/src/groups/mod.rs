//! Gathers the cases that changed in the same way, so that one decision serves them all.
//!
//! Every flagged case is in exactly one group, so deciding on a group never decides on a change that it does not show.

mod division;
mod kinds;
mod outliers;
mod separator;
mod wording;

use std::cmp::Reverse;
use std::collections::{BTreeMap, HashMap};

use imvar_api::Figure;
use imvar_engine::{Case, Finding, Verdict};
use schemars::JsonSchema;
use serde::Serialize;
use serde_json::json;

use crate::words::counted;
use kinds::{FlaggedCases, Kind, Member, is_slight};

/// What a case was generated from.
pub type Inputs = serde_json::Map<String, serde_json::Value>;

/// Cases that changed in the same way.
#[derive(Clone, Debug, Serialize, JsonSchema)]
#[non_exhaustive]
pub struct Group {
    /// What `accept --group` takes. It follows from the cases and their findings, so it names no other group later.
    pub id: String,
    /// One sentence: what changed, in how many cases, and what they have in common.
    pub summary: String,
    /// Every change that any of its cases has, most harmful first, with the range of its amounts.
    pub changes: Vec<String>,
    /// The names of its cases: first those with a change that few of the others have, then the worst.
    pub cases: Vec<String>,
    /// Where in the generator the change begins, if that is known.
    pub cause: Option<Cause>,
    /// The change that the summary opens with, if it says all of it.
    #[serde(skip)]
    in_title: Option<usize>,
}

impl Group {
    /// The changes that the summary does not open with.
    pub(crate) fn beside_the_title(&self) -> Vec<&String> {
        self.changes.iter().enumerate().filter(|&(at, _)| Some(at) != self.in_title).map(|(_, change)| change).collect()
    }
}

/// Where in the generator a group's change begins.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, JsonSchema)]
pub struct Cause {
    /// The case in which it was traced.
    pub case: String,
    /// The file and line of the first difference. Empty if the trace cannot tell.
    pub at: String,
    /// For each difference: the place, what differs there, and what was drawn from it.
    pub summary: String,
}

pub(crate) fn find(cases: &[Case], inputs: &HashMap<&str, &Inputs>) -> Vec<Group> {
    let all = FlaggedCases::new(cases.iter().filter(|case| matches!(case.verdict, Verdict::New | Verdict::Review)));
    let mut sets: Vec<_> = division::divide(&all).into_iter().flat_map(outliers::set_apart).collect();
    for (members, _) in &mut sets {
        members.sort_by(|a, b| a.case.worst_first(b.case));
    }
    sets.sort_by(|(a, _), (b, _)| a[0].case.worst_first(b[0].case).then(b.len().cmp(&a.len())));

    let describe = |(mut members, are_outliers): (Vec<&Member>, bool)| {
        let changes = changes(&members);
        put_unusual_first(&mut members, &changes);
        // The most harmful of what every case has. Any that comes before it is a side effect, and hardly past its limit.
        let main =
            changes.iter().position(|it| members.iter().all(|member| member.topics.contains_key(&it.kind.topic)));
        let mut summary = headline(&changes, main, &members, &all);
        summary.extend(are_outliers.then_some(" (unlike the others in amount)"));
        let summary = format!("{summary}, {} of {}", Figure(members.len() as f64), counted(cases.len(), "case"));
        // Cases that have the main change too, in another group, are not among the rest.
        let separator = main.and_then(|main| {
            let alike =
                all.of_kind(changes[main].kind).members.iter().map(|&index| all.members[index].case.name.as_str());
            separator::find(&members, cases, &alike.collect(), inputs)
        });
        Group {
            id: id(&members),
            summary: separator.map_or_else(|| summary.clone(), |separator| format!("{summary}; {separator}")),
            changes: changes.iter().map(|change| change.line(members.len())).collect(),
            cases: members.iter().map(|member| member.case.name.clone()).collect(),
            cause: None,
            in_title: main.filter(|&main| changes[main].findings.len() == members.len()),
        }
    };
    sets.into_iter().map(describe).collect()
}

/// One kind of change in a group, with the finding of each case that has it.
struct Change<'c> {
    kind: Kind,
    findings: Vec<&'c Finding>,
}

/// The most harmful come first, then those that most cases have, then the worst.
fn changes<'c>(members: &[&Member<'c>]) -> Vec<Change<'c>> {
    let mut by_kind: BTreeMap<Kind, Vec<_>> = BTreeMap::new();
    for (&kind, &finding) in members.iter().flat_map(|member| &member.kinds) {
        by_kind.entry(kind).or_default().push(finding);
    }
    let mut changes: Vec<_> = by_kind.into_iter().map(|(kind, findings)| Change { kind, findings }).collect();
    let weight = |change: &Change| change.findings.iter().map(|finding| finding.excess()).sum::<f64>();
    let rank = |change: &Change| (change.findings[0].rank, Reverse(change.findings.len()));
    changes.sort_by(|a, b| rank(a).cmp(&rank(b)).then_with(|| weight(b).total_cmp(&weight(a))));
    changes
}

/// Whoever looks at only the first cases of a group has then seen the changes that most of them lack.
fn put_unusual_first(members: &mut [&Member], changes: &[Change]) {
    let of_few = changes.iter().filter(|change| 2 * change.findings.len() < members.len());
    let rarity: HashMap<_, _> = of_few.map(|it| (it.kind, (is_slight(it.findings[0]), it.findings.len()))).collect();
    members.sort_by_cached_key(|member| {
        let rarest = member.kinds.keys().filter_map(|kind| rarity.get(kind)).min();
        (rarest.is_none(), rarest)
    });
}

impl Change<'_> {
    fn line(&self, group_size: usize) -> String {
        let words = wording::together(&self.findings);
        let count = self.findings.len();
        if count < group_size { format!("{words}, in {} of them", Figure(count as f64)) } else { words }
    }
}

/// The main change and, if there is one, the further change that sets this group apart from a larger one.
fn headline(changes: &[Change], main: Option<usize>, members: &[&Member], all: &FlaggedCases) -> String {
    let Some(main) = main.map(|main| &changes[main]) else { return "No baseline yet".to_owned() };
    let others: Vec<_> = changes.iter().filter(|change| change.kind != main.kind).collect();
    // Where its seam differs by body, the title speaks for all of them.
    let wherever: Vec<_> = members.iter().filter_map(|member| member.topics.get(&main.kind.topic).copied()).collect();
    let main = if wherever.len() > main.findings.len() { &Change { findings: wherever, ..*main } } else { main };
    let is_shared = |change: &&Change| change.findings.len() == members.len();
    let is_apart = |change: &&Change| {
        let (own, of_main) = (all.of_kind(change.kind), all.of_kind(main.kind));
        let counts = (own.members.len(), of_main.members.len());
        counts.0.max(counts.1) > 2 * counts.0.min(counts.1) && !own.is_cut_by_limit()
    };
    let further = others.iter().copied().filter(is_shared).find(is_apart);

    let new = (members[0].case.verdict == Verdict::New).then(|| "No baseline yet".to_owned());
    let said = new.into_iter().chain([main].into_iter().chain(further).map(|change| change.line(members.len())));
    let said = said.collect::<Vec<_>>().join("; ");
    match others.len() - usize::from(further.is_some()) {
        0 => said,
        more => format!("{said} (and {})", counted(more, "more change")),
    }
}

fn id(members: &[&Member]) -> String {
    /// Short enough to type, and long enough that two of a thousand groups share one less than once in 8,000 runs.
    const DIGITS: usize = 8;
    let mut hasher = blake3::Hasher::new();
    for member in members {
        let facts = member.kinds.values().map(|it| {
            json!([it.object, it.metric, it.part, it.kind, it.direction, it.value, it.old, it.new, it.members])
        });
        hasher.update(json!([member.case.name, facts.collect::<Vec<_>>()]).to_string().as_bytes());
    }
    hasher.finalize().to_hex()[..DIGITS].to_owned()
}

#[cfg(test)]
mod tests;
