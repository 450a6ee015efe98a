use imvar_engine::Harm;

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

fn summaries(cases: &[Case]) -> Vec<String> {
    find(cases, &HashMap::new()).into_iter().map(|group| group.summary).collect()
}

#[test]
fn amounts_may_differ_by_body_and_across_models() {
    assert_eq!(summaries(&common()), ["Sleeve cap is 4–6 mm longer, 20 of 20 cases"]);
}

#[test]
fn another_seam_or_direction_is_another_group() {
    let cases = [common(), vec![case("shirt/a", &[("cap", -5.0)]), case("shirt/b", &[("hem", 5.0)])]].concat();
    assert_eq!(summaries(&cases).len(), 3);
}

#[test]
fn a_further_change_never_hides_however_slight() {
    let cases = [common(), vec![case("shirt/odd", &[("cap", 5.0), ("hem", 1.1)])]].concat();
    assert_eq!(
        summaries(&cases)[1],
        "Sleeve cap is 5 mm longer, 405 → 505; Sleeve hem is 1.1 mm longer, 401.1 → 501.1, 1 of 21 cases"
    );
}

#[test]
fn an_outlier_never_hides() {
    for amount in [10.0, 90.0] {
        let groups = find(&[common(), vec![case("shirt/odd", &[("cap", amount)])]].concat(), &HashMap::new());
        assert_eq!(groups.iter().map(|group| group.cases.len()).collect::<Vec<_>>(), [1, 20]);
        assert!(groups[0].summary.contains("unlike the others"));
    }
}

#[test]
fn a_side_effect_that_the_limit_cuts_through_splits_nothing_and_is_listed() {
    let with_side_effect =
        (1..5).map(|n| case(&format!("shirt/x{n}"), &[("cap", 6.0), ("side", 1.0 + f64::from(n) / 8.0)]));
    let groups = find(&[common(), with_side_effect.collect()].concat(), &HashMap::new());
    assert_eq!(groups.len(), 1);
    assert_eq!(groups[0].changes, ["Sleeve cap is 4–6 mm longer", "Sleeve side is 1.125–1.5 mm longer, in 4 of them"]);
}

/// The cases with a finding on another piece, or of another sort, put in.
fn with(mut cases: Vec<Case>, which: std::ops::Range<usize>, finding: impl Fn(f64) -> serde_json::Value) -> Vec<Case> {
    for index in which {
        let mut json = json!({"plugin": "", "metric": "shift_mm", "object": "cuff", "limit": 1, "severity": "review"});
        json.as_object_mut().unwrap().append(finding(index as f64).as_object_mut().unwrap());
        cases[index].findings.push(serde_json::from_value(json).unwrap());
        cases[index].verdict = Verdict::Review;
    }
    cases
}

fn moved(place: &str, by: f64) -> serde_json::Value {
    json!({"part": place, "value": by, "message": format!("notch at the {place} moved {by} mm")})
}

#[test]
fn a_slight_change_of_another_piece_is_a_side_effect_unless_it_also_comes_alone() {
    let slightly = |index: f64| moved("edge", 1.1 + index / 20.0);
    assert_eq!(summaries(&with(common(), 15..20, slightly)).len(), 2, "these are all far from the limit");
    let cases = with(common(), 0..8, slightly);
    assert_eq!(summaries(&cases).len(), 1);
    assert_eq!(summaries(&with([cases, vec![case("vest/a", &[])]].concat(), 20..21, slightly)).len(), 3);
}

#[test]
fn the_place_of_a_distance_may_vary_but_a_second_place_is_a_further_change() {
    let varied = with(with(common(), 0..15, |_| moved("edge", 3.0)), 15..20, |_| moved("end", 3.0));
    assert_eq!(summaries(&varied).len(), 1);
    let twice = with(with(common(), 0..20, |_| moved("edge", 3.0)), 15..20, |_| moved("end", 3.0));
    assert_eq!(summaries(&twice).len(), 2);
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
    assert!(unlike[0].summary.contains("x, or the like (4–6)"), "{}", unlike[0].summary);
}

#[test]
fn another_direction_or_value_is_another_change_in_the_same_words() {
    let fact =
        |key: &'static str, value: &'static str| move |_: f64| json!({"value": 3, "message": "it changed", key: value});
    for (key, one, other, groups) in
        [("direction", "in", "out", 2), ("new", "lining", "canvas", 2), ("new", "Cap 512.5", "Cap 98", 1)]
    {
        let cases = ["a", "b"].map(|name| case(name, &[])).to_vec();
        let cases = with(with(cases, 0..1, fact(key, one)), 1..2, fact(key, other));
        assert_eq!(summaries(&cases).len(), groups, "{one}, {other}");
    }
}

#[test]
fn a_loss_is_never_a_side_effect() {
    let cases = with(common(), 0..8, |_| json!({"value": 1, "limit": 0, "message": "1 of 3 notches is gone"}));
    assert!(summaries(&cases)[0].starts_with("Cuff: 1 of 3 notches is gone; Sleeve cap"), "{:?}", summaries(&cases));
}

#[test]
fn says_which_input_separates_a_group_unless_that_could_be_chance() {
    let summary = |bodies: u32| {
        let chests = (0..bodies).map(|n| 1093 + 14 * n - 14 * (bodies / 2 - 1));
        let cases: Vec<_> = chests
            .clone()
            .map(|it| case(&format!("shirt/{it}"), if it > 1100 { &[("cap", 5.0)] } else { &[] }))
            .collect();
        let inputs: Vec<Inputs> =
            chests.map(|it| serde_json::from_value(json!({"arm": it % 3, "chest": it})).unwrap()).collect();
        let inputs = cases.iter().map(|case| case.name.as_str()).zip(&inputs).collect();
        find(&cases, &inputs).remove(0).summary
    };
    assert!(summary(20).ends_with("10 of 20 cases; all have chest over 1,100"), "{}", summary(20));
    assert!(summary(4).ends_with("2 of 4 cases"));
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
    let others = [("hem", 9.0), ("hem", 2.0), ("hem", 9.5), ("side", -6.0), ("hem", 8.0)];
    (0..).zip(others).map(|(n, other)| case(&format!("shirt/{n}"), &[("cap", 20.0 + f64::from(n)), other])).collect()
}

#[test]
fn a_redrawn_piece_is_one_group_with_its_unusual_case_first() {
    let groups = find(&ranked(redrawn(), Harm::Low), &HashMap::new());
    assert_eq!((groups.len(), &groups[0].cases[..2]), (1, &["shirt/3", "shirt/4"].map(String::from)[..]));
    assert_eq!(groups[0].changes[1], "Sleeve hem is 2–9.5 mm longer, in 4 of them");
    assert!(groups[0].changes[2].ends_with("in 1 of them"));
}

#[test]
fn a_further_change_of_that_piece_stands_apart_by_its_harm() {
    for (harm, amount, groups) in [(Harm::High, 3, 2), (Harm::Medium, 3, 1), (Harm::Medium, 90, 2), (Harm::Low, 300, 1)]
    {
        let further = |_| json!({"object": "sleeve", "value": amount, "message": "a line moved"});
        let summaries = summaries(&ranked(with(redrawn(), 1..2, further), harm));
        assert_eq!(summaries.len(), groups, "{harm:?} {amount}");
        assert_eq!(summaries[0].starts_with("Sleeve: a line moved"), harm == Harm::High, "{summaries:?}");
    }
}

#[test]
fn an_exception_among_many_stands_apart_though_its_harm_is_medium() {
    for odd in [&[("cap", 5.0), ("hem", 1.1)][..], &[("cap", 90.0)], &[("cap", -5.0)]] {
        let cases = ranked([common(), vec![case("shirt/odd", odd)]].concat(), Harm::Low);
        assert_eq!(summaries(&cases).len(), 2, "{odd:?}");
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
        assert_eq!(summaries(&ranked(cases, Harm::High)).len(), groups);
    }
}
