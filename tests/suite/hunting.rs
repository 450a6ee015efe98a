//! `imvar hunt`.

use serde_json::json;

use crate::workshop::{Recorded, SUITE_FILE, Workshop};

const WIDTH: &str = "[inputs.width]\nrange = [300, 500]\n";

/// Three stored cases, and a model that is too narrow to cut for widths from 480 up.
fn with_fault() -> Workshop {
    let shop = Workshop::added();
    shop.write("imvar.toml", format!("{SUITE_FILE}{WIDTH}")).write("panel.sh", "[ $width -lt 480 ] || width=2");
    shop
}

#[test]
fn a_fault_is_shrunk_drawn_and_added_as_a_case() {
    let shop = with_fault();
    let hunted = shop.imvar("hunt panel.sh --budget 60 --keep-going --html pictures").code(1);
    hunted.prints_as_recorded();
    assert!(shop.take_calls().len() <= 60);
    assert!(shop.read("pictures/results.js").contains("480"));
    let fault = json!({"severity": "defect", "shrunk": true, "when": [{"input": "width", "from": 480, "to": null}]});
    shop.gives("hunt panel.sh --resume", 1, json!({ "failures": [fault] }));

    shop.imvar("hunt panel.sh --add 2").code(2).says_as_recorded();
    shop.gives("hunt panel.sh --add 1", 0, json!({"added": 1}));
    shop.gives("run hunt-*", 1, json!({"cases": [{"findings": [{"plugin": "soundness", "value": 2, "limit": 3}]}]}));
}

#[test]
fn the_jobs_make_no_difference_and_a_resumed_hunt_repeats_no_run() {
    let shop = with_fault();
    let whole = shop.json("hunt panel.sh --budget 40 --seed 3 --keep-going --jobs 1");
    assert_eq!((&whole["runs"], &whole["stopped"], shop.take_calls().len()), (&json!(40), &json!("budget"), 40));
    assert_eq!(shop.json("hunt panel.sh --budget 40 --seed 3 --keep-going --jobs 3"), whole);

    let (journal, bytes) = shop.files(".imvar").into_iter().find(|(path, _)| path.ends_with("journal.jsonl")).unwrap();
    let lines: Vec<_> = bytes.split_inclusive(|&byte| byte == b'\n').collect();
    std::fs::write(journal, [&lines[..25].concat(), &lines[25][..9]].concat()).unwrap();
    shop.take_calls();
    assert_eq!(shop.json("hunt panel.sh --resume"), whole);
    assert_eq!(shop.take_calls().len(), 15);
    shop.write("panel.sh", "").imvar("hunt panel.sh --resume").code(2).says_as_recorded();
}

#[test]
fn inputs_are_learned_and_a_crash_ends_the_search() {
    let shop = Workshop::added();
    shop.write("panel.sh", "[ $width -le 505 ] || { echo \"error: $width is too wide\"; exit 3; }");
    let found = shop.json("hunt panel.sh --keep-going --budget 60");
    assert_eq!(found["failures"].as_array().unwrap().len(), 1);
    assert_eq!(found["failures"][0]["inputs"], json!({ "width": 506 }));

    shop.write("panel.sh", "printf junk > $3; exit");
    shop.gives("hunt panel.sh", 1, json!({"stopped": "severe-failure", "failures": [{"when": []}]}));
}

#[test]
fn two_versions_are_compared_within_the_budget() {
    let shop = with_fault();
    shop.write("panel.sh", "").gives("hunt panel.sh --budget 12", 0, json!({"runs": 12, "failures": []}));
    let old = include_str!("draw.sh").replace("\ncat >", "\n[ $width -gt 340 ] || width=$((width + 5))\ncat >");
    shop.write("old.sh", old).write("old.toml", SUITE_FILE.replace("draw.sh", "old.sh")).take_calls();
    let found = shop.json("hunt panel.sh --against old.toml --budget 61 --keep-going");
    assert_eq!((&found["runs"], shop.take_calls().len()), (&json!(60), 60));
    assert_eq!(found["failures"][0]["when"], json!([{ "input": "width", "to": 340, "typical": 400 }]));
}

#[test]
fn a_contradictory_table_is_an_error_with_its_line() {
    let shop = Workshop::empty();
    let coupling = |inputs: &str, degree: f64| format!("[[coupling]]\ninputs = [{inputs}]\ndegree = {degree}\n");
    let (two, both) = (format!("{WIDTH}[inputs.b]\nvalues = [1]\n"), "'width', 'b'");
    for tables in [
        format!("{WIDTH}[inputs.b]\nrange = [9, 1]"),
        format!("{WIDTH}{}", coupling(both, 0.5)),
        format!("{two}{}", coupling(both, 1.5)),
        format!("{two}{}{}", coupling(both, 0.5), coupling(both, 0.2)),
        "[hunt]\nmu = -1".to_owned(),
        String::new(),
    ] {
        shop.write("imvar.toml", format!("{SUITE_FILE}{tables}")).imvar("hunt panel.sh").code(2).says_as_recorded();
    }
    shop.write("imvar.toml", format!("{}{WIDTH}", SUITE_FILE.replace("\"sh\"", "\"./none\"")));
    shop.imvar("hunt panel.sh").code(2).says_as_recorded();
}

#[test]
fn forgetting_a_person_removes_what_was_learned_from_them() {
    let shop = with_fault();
    shop.imvar("hunt panel.sh --budget 30 --keep-going").code(1);
    assert!(!shop.files(".imvar/hunts").is_empty());
    shop.imvar("forget anna").success();
    assert!(shop.files(".imvar/hunts").is_empty());
}

#[test]
fn a_script_that_refuses_a_body_does_not_end_the_search() {
    let shop = Workshop::bare();
    shop.write("imvar.toml", WIDTH).write("none.rhai", "refuse(`${measurement(\"width\")} mm will not do`);");
    let found = shop.json("hunt none.rhai --budget 30");
    assert_eq!((&found["failures"][0]["severity"], &found["stopped"]), (&json!("refusal"), &json!("counter")));
}
