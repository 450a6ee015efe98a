//! A pass that is kept from earlier holds only while nothing that it rests on has changed.

use std::fs;

use serde_json::json;

use crate::workshop::{BODIES, Recorded, SUITE_FILE, Workshop};

/// Accepted cases whose model reads the files in the input `tables`. Only Ben's has `ben.sh`.
fn reading(tables: &str) -> Workshop {
    let shop = Workshop::empty();
    let rows = format!(r#"[{{"name": "anna", "width": 300}}, {{"name": "ben", "width": 400, "tables": {tables}}}]"#);
    shop.write("imvar.toml", format!("{SUITE_FILE}files = []")).write("rows.json", rows).write("ben.sh", "");
    shop.imvar("add panel.sh --inputs rows.json").success();
    shop.change("[ $name != ben ] || . ./ben.sh", "accept").take_calls();
    shop
}

#[test]
fn shards_notice_an_edit_to_a_module_that_only_the_trace_names() {
    let shop = Workshop::traced(BODIES);
    fs::remove_dir_all(shop.path(".imvar")).unwrap();
    shop.imvar("run --shard 1/1 --out shard").success();
    shop.write("ease.sh", "ease=50").imvar("merge shard").code(2).says_as_recorded();
    assert_eq!(shop.verdicts("run --shard 1/1 --out shard --resume"), ["review"; 3]);
    assert_eq!(shop.verdicts("merge shard"), ["review"; 3]);
}

#[test]
fn shards_notice_an_edit_to_a_file_that_an_input_names() {
    let shop = reading("\"ben.sh\"");
    shop.imvar("run --shard 1/1 --out shard").success();
    shop.write("ben.sh", "width=450").imvar("merge shard").code(2).says_as_recorded();
    shop.take_calls();
    assert_eq!(shop.verdicts("run --shard 1/1 --out shard --resume"), ["pass", "review"]);
    // Anna is drawn for the spot check alone.
    assert_eq!(shop.take_calls(), ["anna", "ben"]);
}

#[test]
fn what_a_run_left_out_as_untouched_is_looked_at_again() {
    let shop = reading("\"ben.sh\"");
    shop.imvar("run --affected --shard 1/1 --out shard").success();
    shop.gives("run --affected", 0, json!({"cases": [], "left_out": 2}));
    shop.imvar("status --all").success().prints_as_recorded();
    shop.write("ben.sh", "width=450").imvar("merge shard").code(2).says_as_recorded();
    assert_eq!(shop.verdicts("run --resume"), ["review"]);
}

#[test]
fn a_merge_needs_no_installed_packages_and_can_be_printed_again() {
    let shop = Workshop::traced(BODIES);
    fs::create_dir(shop.path("packages")).unwrap();
    shop.write("packages/one.sh", "")
        .write("panel.sh", shop.read("panel.sh") + r#"fire 1 packages/one.sh '"kind":"source"'"#);
    shop.imvar("run --shard 1/1 --out shard").success();
    fs::remove_dir_all(shop.path("packages")).unwrap();
    shop.imvar("merge shard").success();
    shop.take_calls();
    shop.imvar("run --resume").success();
    assert!(shop.take_calls().is_empty());
}

#[test]
fn a_path_anywhere_in_an_input_affects_its_case() {
    for tables in [r#"["x", "ben.sh"]"#, r#"{"front": [{"file": "ben.sh"}]}"#, r#""x; ben.sh""#] {
        let shop = reading(tables);
        assert!(shop.cases("run --affected").is_empty());
        assert_eq!(shop.write("ben.sh", "width=450").verdicts("run --affected"), ["review"], "{tables}");
    }
    let shop = reading("\"later.sh\"");
    assert_eq!(shop.write("later.sh", "").cases("run --affected").len(), 1);
}

#[test]
fn a_path_that_the_command_makes_of_a_model_affects_its_cases() {
    let shop = Workshop::empty();
    fs::create_dir(shop.path("models")).unwrap();
    shop.write("imvar.toml", SUITE_FILE.replace("{model}", "models/{model}.sh") + "files = []");
    shop.write("models/band.sh", "").write("models/belt.sh", "").imvar("add band belt --inputs bodies.csv").success();
    shop.change("", "accept").imvar("run --shard 1/1 --out shard").success();
    assert_eq!(shop.write("models/belt.sh", "width=600").verdicts("run --affected"), ["review"; 3]);
    shop.imvar("merge shard").code(2);
}

#[test]
fn a_file_that_an_older_one_replaces_during_a_run_is_in_doubt() {
    for (declared, report) in [("files = [\"ease.sh\"]", ""), ("", "; fire 1 ease.sh '\"kind\":\"source\"'")] {
        let shop = Workshop::accepted();
        let fire = include_str!("traced.sh").split("echo").next().unwrap();
        let model = format!("{fire}. ./ease.sh{report}; [ ! -e older.sh ] || {{ sleep 0.05; mv older.sh ease.sh; }}");
        shop.write("older.sh", "width=600").write("ease.sh", "").write("panel.sh", model);
        shop.write("imvar.toml", format!("{SUITE_FILE}{declared}")).imvar("run anna --affected").success();
        assert_eq!(shop.verdicts("run anna --affected"), ["review"], "{declared}");
    }
}

#[test]
fn a_resumed_run_does_again_what_an_edit_has_reached_and_no_more() {
    let shop = Workshop::accepted();
    let limit = |mm| format!("plugins.seams.enabled = false\nplugins.shape.deviation_mm.max = {mm}");
    shop.write("panel.sh", "width=$((width + 10))").with_profile(&limit(20)).imvar("run").success();
    shop.take_calls();
    shop.with_profile(&format!("{}\n# A comment", limit(20)));
    shop.write("imvar.toml", shop.read("imvar.toml") + "timeout_s = 900").imvar("run --resume").success();
    assert!(shop.take_calls().is_empty());

    shop.with_profile(&limit(5)).imvar("run --resume").code(1).says_as_recorded();
    assert_eq!(shop.write("panel.sh", "").verdicts("run --resume"), ["pass"; 3]);
    assert_eq!(shop.edit("draw.sh", "v 500", "v 550").verdicts("run --resume"), ["review"; 3]);
}
