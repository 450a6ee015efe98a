//! Gathers the cases that changed in the same way, so that one decision serves them all.
//!
//! Every flagged case is in exactly one group, so deciding on a group never decides on a change that it does not show.

mod changes;
mod division;
mod kinds;
mod outliers;
mod separator;
mod wording;

use std::cmp::Reverse;
use std::collections::{BTreeMap, HashMap};

use imvar_api::Figure;
use imvar_engine::{Case, Finding, Verdict};
use indexmap::IndexMap;
use schemars::JsonSchema;
use serde::Serialize;
use serde_json::json;

use crate::words::{counted, in_places};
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
    let mut sets = division::divide(&all, inputs);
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
            let alike = all.having(changes[main].kind).iter().map(|&index| all.members[index].case.name.as_str());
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
    words: String,
    /// How many kinds it stands for, all of which read alike.
    places: usize,
}

/// The most harmful come first, then those that most cases have, then the worst.
fn changes<'c>(members: &[&Member<'c>]) -> Vec<Change<'c>> {
    let mut by_kind: BTreeMap<Kind, (Vec<_>, Vec<_>)> = BTreeMap::new();
    for (place, member) in members.iter().enumerate() {
        member.kinds.iter().for_each(|(&kind, &finding)| by_kind.entry(kind).or_default().extend([(place, finding)]));
    }
    // Seams may share a name, as a waist does on both sides of a dart, and then their changes may read alike.
    let mut by_words = IndexMap::<_, Change>::new();
    for (kind, (cases, findings)) in by_kind {
        let change = Change::new(kind, findings);
        by_words.entry((change.words.clone(), cases)).and_modify(|first| first.places += 1).or_insert(change);
    }
    let mut changes: Vec<_> = by_words.into_values().collect();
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

impl<'c> Change<'c> {
    fn new(kind: Kind, findings: Vec<&'c Finding>) -> Self {
        Self { kind, words: wording::together(&findings), findings, places: 1 }
    }

    fn line(&self, group_size: usize) -> String {
        let words = in_places(&self.words, self.places);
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
    let main = if wherever.len() > main.findings.len() { &Change::new(main.kind, wherever) } else { main };
    let is_shared = |change: &&Change| change.findings.len() == members.len();
    let is_apart = |change: &&Change| {
        let counts = [change.kind, main.kind].map(|kind| all.having(kind).len());
        2 * counts[0].min(counts[1]) < counts[0].max(counts[1])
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
mod tests {
    use imvar_engine::{Harm, Move, MovedObject, Seam};

    use super::*;

    /// A case in which each of these seams of a sleeve got longer by so much, against a limit of 1.
    fn case(name: &str, changes: &[(&str, f64)]) -> Case {
        let finding = |&(seam, by): &(&str, f64)| {
            let way = if by > 0.0 { "longer" } else { "shorter" };
            let aside = format!(", {} → {}", 400.0 + by, 500.0 + by);
            let phrase = json!({"form": "{} is {} mm {}", "terms": [seam, by.abs().to_string(), way], "aside": aside});
            json!({"plugin": "seams", "metric": "seam_change_mm", "object": "sleeve", "part": seam, "value": by,
               "baseline": 500, "limit": 1, "severity": "review", "message": "", "phrase": phrase})
        };
        let case = json!({"name": name, "verdict": if changes.is_empty() { "pass" } else { "review" }, "objects": [],
        "counts": imvar_engine::Counts::default(), "findings": changes.iter().map(finding).collect::<Vec<_>>()});
        serde_json::from_value(case).unwrap()
    }

    /// Twenty bodies over two models, whose caps are 4 to 6 mm longer.
    fn common() -> Vec<Case> {
        (0..20)
            .map(|n| case(&format!("{}/{n}", ["shirt", "coat"][n % 2]), &[("cap", 4.0 + f64::from(n as u8 % 5) / 2.0)]))
            .collect()
    }

    fn sizes(cases: &[Case]) -> Vec<usize> {
        find(cases, &HashMap::new()).iter().map(|group| group.cases.len()).collect()
    }

    #[test]
    fn amounts_may_differ_by_body_and_across_models() {
        assert_eq!(sizes(&common()), [20]);
    }

    #[test]
    fn another_seam_or_direction_is_another_group() {
        let cases = [common(), vec![case("shirt/a", &[("cap", -5.0)]), case("shirt/b", &[("hem", 5.0)])]].concat();
        assert_eq!(sizes(&cases).len(), 3);
    }

    #[test]
    fn a_further_change_never_hides_however_slight() {
        let cases = [common(), vec![case("shirt/odd", &[("cap", 5.0), ("hem", 1.1)])]].concat();
        assert_eq!(sizes(&cases), [20, 1]);
    }

    #[test]
    fn changes_that_read_alike_are_listed_once() {
        let mut cases = [case("shirt/a", &[("waist", 5.0), ("waist", 5.0)])];
        cases[0].findings[0].value += 1e-6;
        cases[0].findings.iter_mut().for_each(|finding| finding.direction = Some(imvar_api::Direction::Out));
        assert_eq!(find(&cases, &HashMap::new())[0].changes, ["Sleeve waist is 5 mm longer, 405 → 505, in 2 places"]);
    }

    #[test]
    fn an_outlier_never_hides() {
        for amount in [10.0, 90.0] {
            assert_eq!(sizes(&[common(), vec![case("shirt/odd", &[("cap", amount)])]].concat()), [1, 20]);
        }
    }

    #[test]
    fn a_change_that_the_others_have_under_the_limit_splits_nothing_and_is_listed() {
        let groups = |under: f64| {
            let mut cases = common();
            let side = Move {
                metric: "seam_change_mm".into(),
                part: Some("side".into()),
                value: under,
                share: under.abs(),
                ..Move::default()
            };
            let sleeve = MovedObject { name: Some("sleeve".into()), moves: vec![side], ..MovedObject::default() };
            cases.iter_mut().for_each(|case| case.moved = vec![sleeve.clone()]);
            cases.push(case("shirt/large", &[("cap", 6.0), ("side", 1.2)]));
            find(&cases, &HashMap::new()).iter().map(|group| group.changes.len()).collect::<Vec<_>>()
        };
        assert_eq!([groups(0.8), groups(-0.8), groups(0.2)], [vec![2], vec![1, 2], vec![1, 2]]);
    }

    /// The cases with a finding on another piece, or of another sort, put in.
    fn with(
        mut cases: Vec<Case>,
        which: std::ops::Range<usize>,
        finding: impl Fn(f64) -> serde_json::Value,
    ) -> Vec<Case> {
        for index in which {
            let mut json =
                json!({"plugin": "", "metric": "shift_mm", "object": "cuff", "limit": 1, "severity": "review"});
            json.as_object_mut().unwrap().append(finding(index as f64).as_object_mut().unwrap());
            cases[index].findings.push(serde_json::from_value(json).unwrap());
            cases[index].verdict = Verdict::Review;
        }
        cases
    }

    #[test]
    fn one_move_may_show_at_either_end_but_a_second_is_a_further_change() {
        let at = |place| move |_| json!({"object": "sleeve", "part": place, "value": 3, "message": "moved"});
        let groups =
            |first, second| sizes(&ranked(with(with(common(), first, at("top")), second, at("hem")), Harm::Medium));
        assert_eq!(groups(0..15, 15..20), [20]);
        assert_eq!(groups(0..20, 15..20).len(), 2);
    }

    #[test]
    fn seams_that_have_other_names_in_another_body_are_known_by_their_places() {
        let groups = |seam| {
            let mut cases = vec![case("a", &[("right 1", 5.0)]), case("b", &[(seam, 5.0)])];
            let seams = [[("right 1", [1., 0.2]), ("left", [0., 0.5])], [("top", [0.9, 0.1]), ("right 1", [0.1, 0.6])]];
            for (case, seams) in cases.iter_mut().zip(seams) {
                let seams = seams.map(|(name, place)| Seam { name: name.to_owned(), place }).to_vec();
                case.moved = vec![MovedObject { name: Some("sleeve".into()), seams, ..MovedObject::default() }];
            }
            sizes(&cases).len()
        };
        assert_eq!([groups("top"), groups("right 1")], [1, 2]);
    }

    #[test]
    fn wording_decides_nothing() {
        let groups = |message: fn(usize) -> String| {
            let mut cases = common();
            for (index, finding) in cases.iter_mut().flat_map(|case| &mut case.findings).enumerate() {
                (finding.phrase, finding.message) = (None, message(index));
            }
            find(&cases, &HashMap::new())
        };
        let (alike, unlike) = (groups(|_| "longer".to_owned()), groups(|index| "x".repeat(index + 1)));
        assert_eq!((unlike.len(), &unlike[0].id), (1, &alike[0].id));
    }

    #[test]
    fn another_direction_or_value_is_another_change_in_the_same_words() {
        let fact = |key: &'static str, value: &'static str| move |_: f64| json!({"value": 3, "message": "it changed", key: value});
        for (key, one, other, groups) in
            [("direction", "in", "out", 2), ("new", "lining", "canvas", 2), ("new", "Cap 512.5", "Cap 98", 1)]
        {
            let cases = ["a", "b"].map(|name| case(name, &[])).to_vec();
            let cases = with(with(cases, 0..1, fact(key, one)), 1..2, fact(key, other));
            assert_eq!(sizes(&cases).len(), groups, "{one}, {other}");
        }
    }

    #[test]
    fn a_loss_is_never_a_side_effect() {
        let cases = with(common(), 0..8, |_| json!({"value": 1, "limit": 0, "message": "1 of 3 notches is gone"}));
        assert_eq!(sizes(&cases), [8, 12]);
    }

    #[test]
    fn new_words_count_however_often_and_wherever_they_stand() {
        let groups = |other: &'static str| {
            let text = |object: &'static str, new: &'static str| move |_| json!({"object": object, "value": 1, "limit": 0, "old": null, "new": new, "message": "new"});
            let cases = with(with(common(), 0..20, text("sleeve", "fold here")), 0..8, text("cuff", other));
            sizes(&ranked(cases, Harm::Medium)).len()
        };
        assert_eq!([groups("fold here fold"), groups("do not fold here")], [1, 2]);
    }

    #[test]
    fn a_second_loss_never_hides_behind_the_first() {
        let lost = |index: f64| json!({"value": if index < 8.0 { 2 } else { 1 }, "limit": 0, "message": "gone"});
        assert_eq!(sizes(&with(common(), 0..20, lost)).len(), 2);
    }

    /// The group of the larger half of so many bodies.
    fn of_wide_chests(bodies: u32) -> Group {
        let chests = (0..bodies).map(|n| 1093 + 14 * n - 14 * (bodies / 2 - 1));
        let cases: Vec<_> = chests
            .clone()
            .map(|it| case(&format!("shirt/{it}"), if it > 1100 { &[("cap", 5.0)] } else { &[] }))
            .collect();
        let inputs: Vec<Inputs> =
            chests.map(|it| serde_json::from_value(json!({"arm": it % 3, "chest": it})).unwrap()).collect();
        let inputs = cases.iter().map(|case| case.name.as_str()).zip(&inputs).collect();
        find(&cases, &inputs).remove(0)
    }

    /// The cases as a profile ranks them in which only `shift_mm` has this harm, and all else is medium.
    fn ranked(mut cases: Vec<Case>, harm: Harm) -> Vec<Case> {
        let rank = if harm == Harm::High { 1 } else { 3 };
        for finding in cases.iter_mut().flat_map(|case| &mut case.findings) {
            let (harm, rank) = if finding.metric == "shift_mm" { (harm, rank) } else { (Harm::Medium, 2) };
            (finding.harm, finding.rank) = (Some(harm), Some(rank));
        }
        cases
    }

    /// Five bodies whose sleeves were redrawn, each at other seams besides the cap.
    fn redrawn() -> Vec<Case> {
        let others = [("hem", 9.0), ("hem", 3.0), ("hem", 9.5), ("side", -6.0), ("hem", 8.0)];
        (0..)
            .zip(others)
            .map(|(n, other)| case(&format!("shirt/{n}"), &[("cap", 20.0 + f64::from(n)), other]))
            .collect()
    }

    #[test]
    fn a_redrawn_piece_is_one_group_with_its_unusual_case_first() {
        let groups = find(&ranked(redrawn(), Harm::Low), &HashMap::new());
        assert_eq!((groups.len(), &groups[0].cases[..2]), (1, &["shirt/3", "shirt/4"].map(String::from)[..]));
    }

    #[test]
    fn a_further_change_of_that_piece_stands_apart_by_its_harm() {
        for (harm, amount, groups) in
            [(Harm::High, 3, 2), (Harm::Medium, 3, 2), (Harm::Medium, 90, 2), (Harm::Low, 300, 1)]
        {
            let further = |_| json!({"object": "sleeve", "value": amount, "message": "a line moved"});
            assert_eq!(sizes(&ranked(with(redrawn(), 1..2, further), harm)).len(), groups, "{harm:?} {amount}");
        }
    }

    #[test]
    fn an_exception_among_many_stands_apart_though_its_harm_is_medium() {
        for odd in [&[("cap", 5.0), ("hem", 1.1)][..], &[("cap", 90.0)], &[("cap", -5.0)]] {
            let cases = ranked([common(), vec![case("shirt/odd", odd)]].concat(), Harm::Low);
            assert_eq!(sizes(&cases).len(), 2, "{odd:?}");
        }
    }

    #[test]
    fn a_change_that_is_folded_in_the_other_cases_is_no_further_change() {
        let notch = |by: f64, explained_by: Option<&'static str>| {
            let spot = json!({"from": [0, 0, 0], "to": [by, 0, 0]});
            move |_| json!({"object": "sleeve", "value": by, "spot": spot, "explained_by": explained_by, "message": "moved"})
        };
        for (own, groups) in [(8.0, 1), (40.0, 2)] {
            let cases = with(with(redrawn(), 0..4, notch(7.0, Some("seam_change_mm"))), 4..5, notch(own, None));
            assert_eq!(sizes(&ranked(cases, Harm::High)).len(), groups);
        }
    }

    #[test]
    fn wording() {
        let beside_common = |changes: &[_]| [common(), vec![case("shirt/odd", changes)]].concat();
        let mut without_phrases = common();
        for (index, finding) in without_phrases.iter_mut().flat_map(|case| &mut case.findings).enumerate() {
            (finding.phrase, finding.message) = (None, "x".repeat(index + 1));
        }
        let further = |_| json!({"object": "sleeve", "value": 90, "message": "a line moved"});
        let sets = [
            // The more harmful change leads the summary.
            ranked(with(redrawn(), 1..2, further), Harm::High),
            ranked(with(redrawn(), 1..2, further), Harm::Medium),
            beside_common(&[("cap", 5.0), ("hem", 1.1)]),
            beside_common(&[("cap", 90.0)]),
            with(common(), 0..8, |_| json!({"value": 1, "limit": 0, "message": "1 of 3 notches is gone"})),
            ranked(redrawn(), Harm::Low),
            without_phrases,
        ];
        // Among four bodies, an input may separate a group by chance.
        let groups = sets.iter().flat_map(|cases| find(cases, &HashMap::new())).chain([20, 4].map(of_wide_chests));
        let told: Vec<_> = groups.map(|group| format!("{}\n  {}", group.summary, group.changes.join("\n  "))).collect();
        insta::assert_snapshot!(told.join("\n"));
    }
}
