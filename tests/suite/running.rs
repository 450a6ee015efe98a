use std::fs;

use serde_json::json;

use crate::workshop::{Recorded, SUITE_FILE, Workshop};

#[test]
fn other_bytes_of_the_same_pattern_pass() {
    let shop = Workshop::accepted();
    shop.write("panel.sh", "stamp=tomorrow");
    assert!(shop.cases("run").iter().all(|case| case["verdict"] == "pass"));
}

#[test]
fn the_same_bytes_pass_unread() {
    let cases = Workshop::accepted().cases("run");
    assert!(cases.iter().all(|case| case["verdict"] == "pass" && case["counts"]["unchanged"] == 0));
}

#[test]
fn a_filtered_run_says_what_it_left_out_and_passes_none_of_it() {
    let shop = Workshop::accepted();
    shop.imvar("run").success();
    shop.take_calls();
    shop.gives("run --model panel b*", 0, json!({"left_out": 2}));
    assert_eq!(shop.take_calls(), ["ben"]);
    assert_eq!(shop.states(), ["not-run", "pass", "not-run"]);
    shop.imvar("status").code(1);
    shop.imvar("run --model pannel").code(2).says_as_recorded();
}

#[test]
fn the_longest_cases_start_first() {
    let shop = Workshop::accepted();
    for (path, json) in shop.files(".imvar/results") {
        let mut outcome: serde_json::Value = serde_json::from_slice(&json).unwrap();
        outcome["seconds"] = match outcome["case"]["name"].as_str().unwrap() {
            "panel/ben" => 100.into(),
            "panel/cleo" => 50.into(),
            _ => 1.into(),
        };
        fs::write(path, outcome.to_string()).unwrap();
    }
    shop.imvar("run --jobs 1").success();
    assert_eq!(shop.take_calls(), ["ben", "cleo", "anna"]);
}

#[test]
fn cases_run_at_once() {
    let shop = Workshop::accepted();
    // No case can end until all three have started.
    shop.write("panel.sh", r#"until [ "$(wc -l < calls)" -ge 3 ]; do sleep 0.01; done"#);
    shop.write("imvar.toml", format!("{SUITE_FILE}timeout_s = 60")).imvar("run --jobs 3").success();
}

#[test]
fn a_clone_needs_only_the_records_and_the_store() {
    let shop = Workshop::accepted();
    fs::remove_dir_all(shop.path(".imvar")).unwrap();
    fs::rename(shop.path("baselines"), shop.path("elsewhere")).unwrap();
    shop.write("panel.sh", "stamp=tomorrow").imvar("run").code(2).says_as_recorded();
    shop.write("imvar.toml", format!("store = 'elsewhere'\n{SUITE_FILE}")).imvar("run").success();
    assert_eq!(shop.read(".imvar/.gitignore"), "*\n");
}

#[test]
fn the_profile_is_found_from_the_suite_and_not_from_the_current_folder() {
    let shop = Workshop::accepted();
    shop.write("imvar.toml", format!("profile = 'own.toml'\n{SUITE_FILE}")).write("own.toml", "extends = 'garment'");
    assert!(shop.command("run").current_dir(shop.path("cases")).output().unwrap().status.success());
}

#[test]
fn a_slip_in_the_suite_file_is_named_by_its_line() {
    let shop = Workshop::added();
    shop.write("imvar.toml", format!("{SUITE_FILE}timeout = 5"));
    shop.imvar("run").code(2).says_as_recorded();
    shop.write("imvar.toml", "[generator]\ncommand = ['sh draw.sh {output}']");
    shop.imvar("run").code(2).says_as_recorded();
    shop.write("imvar.toml", "[generator]\ncommand = 'sh draw.sh {output}'");
    shop.imvar("run").code(2).says_as_recorded();
    shop.write("imvar.toml", "[generator]\ncommand = ['draw', '--from={input}', '{output}']");
    shop.imvar("run").code(2).says_as_recorded();
}
