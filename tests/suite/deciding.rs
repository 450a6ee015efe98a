use std::fs;

use imvar_suite::{Action, Error, Signature, Suite};

use serde_json::json;

use crate::workshop::{Recorded, Workshop, all, column};

/// The last run flagged ben and cleo.
fn flagged() -> Workshop {
    let shop = Workshop::accepted();
    shop.write("panel.sh", r#"if [ "$width" -gt 350 ]; then width=$((width + 20)); fi"#);
    assert_eq!(shop.verdicts("run"), ["pass", "review", "review"]);
    shop
}

#[test]
fn nothing_is_accepted_by_running() {
    let shop = Workshop::added();
    shop.imvar("accept --all").code(2).says_as_recorded();
    for _ in 0..2 {
        shop.gives("run", 1, json!({"cases": all(3, "new")})).says_as_recorded();
    }
    shop.imvar("accept").code(2);
    assert!(shop.files("baselines").is_empty());
}

#[test]
fn accept_stores_the_reviewed_bytes_without_generating_again() {
    let shop = flagged();
    shop.imvar("export panel/ben --to seen").success();
    shop.take_calls();
    shop.gives("accept panel/ben --by lead --why wider", 0, json!({"cases": ["panel/ben"]}));
    shop.imvar("export panel/ben --to kept").success();

    assert_eq!(shop.read("kept/baseline.svg"), shop.read("seen/candidate.svg"));
    assert!(shop.take_calls().is_empty());
    shop.imvar("export panel/anna --to kept").success().says_as_recorded();
    assert!(!shop.path("kept/candidate.svg").exists());
    let ben = &shop.cases("status ben")[0];
    assert_eq!([&ben["baseline"]["by"], &ben["baseline"]["why"]], ["lead", "wider"]);
    assert_eq!(ben["baseline"]["replaced"], ben["history"][0]["image"]);
    assert!(ben["baseline"]["at"].as_str().unwrap().ends_with('Z'));
}

#[test]
fn an_error_never_becomes_a_baseline() {
    let shop = Workshop::added();
    shop.write("panel.sh", r#"if [ "$name" = ben ]; then width=NaN; fi"#).imvar("run").code(2);
    shop.imvar("accept panel/anna panel/ben").code(2).says_as_recorded();
    assert_eq!(shop.states(), ["new", "error", "new"]);
    shop.gives("accept --all", 2, json!({"cases": ["panel/anna", "panel/cleo"]})).says_as_recorded();
    assert!(shop.cases("status ben")[0]["baseline"].is_null());
}

#[test]
fn a_rejection_holds_until_the_candidate_changes() {
    let shop = flagged();
    shop.imvar("reject ben --by cutter --why lumpy").success();
    shop.gives("accept --all", 0, json!({"cases": ["panel/cleo"]}));
    assert_eq!(shop.verdicts("run"), ["pass", "review", "pass"]);
    shop.imvar("status").code(1).prints_as_recorded();

    shop.write("panel.sh", "width=777").imvar("run ben").code(1);
    assert_eq!(shop.states()[1], "review");
}

#[test]
fn undo_brings_the_earlier_baseline_back_and_is_remembered() {
    let shop = flagged();
    shop.imvar("accept --all").success();
    shop.imvar("reject panel/ben").code(2).says_as_recorded();
    shop.imvar("undo panel/ben").success();
    shop.imvar("undo panel/ben").code(2).says_as_recorded();

    assert_eq!(shop.verdicts("run"), ["pass", "review", "pass"]);
    let history = &shop.cases("status ben")[0]["history"];
    assert_eq!(column(history.as_array().unwrap(), "action"), ["accept", "accept", "undo"]);
}

#[test]
fn accept_all_does_not_reach_back_to_an_earlier_run() {
    let shop = flagged();
    shop.imvar("run ben").code(1);
    shop.gives("accept --all", 0, json!({"cases": ["panel/ben"]}));
    shop.imvar("status").code(1).prints_as_recorded();
    shop.gives("accept panel/cleo", 0, json!({"cases": ["panel/cleo"]}));
}

#[test]
fn a_decision_on_what_is_no_longer_the_result_is_refused_whole() {
    let shop = flagged();
    let suite = Suite::open(&shop.path("")).unwrap();
    let shown = ["panel/ben", "panel/cleo"].map(|name| suite.case(name).unwrap().shown().unwrap());
    shop.write("panel.sh", "width=777").imvar("run cleo").code(1);

    let before = shop.files("cases");
    let decided = suite.decide(Action::Accept, &shown, &Signature { by: "lead".into(), why: None });
    assert!(matches!(decided, Err(Error::Outdated(case)) if case == "panel/cleo"));
    assert_eq!(shop.files("cases"), before);
}

#[test]
fn a_damaged_candidate_is_not_accepted() {
    let shop = flagged();
    let candidates: Vec<_> = shop.files(".imvar/candidates").into_iter().collect();
    fs::write(&candidates[0].0, &candidates[1].1).unwrap();
    shop.imvar("accept --all").code(2).says_as_recorded();
    assert_eq!(shop.states(), ["pass", "review", "review"]);
}

#[test]
fn a_decision_on_many_says_which_cases_it_took_and_which_it_left() {
    let shop = Workshop::added();
    shop.write("panel.sh", "[ $name != cleo ] || width=6000");
    shop.gives("run", 1, json!({"verdict": "new"})).says_as_recorded();
    assert_eq!(shop.json("reject panel/anna"), json!({"schema": 1, "action": "reject", "cases": ["panel/anna"]}));
    shop.gives("accept --all", 0, json!({"cases": ["panel/ben", "panel/cleo"]})).says_as_recorded();
}
