//! Classes, and the runs that leave cases out.

use std::fs;

use serde_json::json;

use crate::common::assert_fields;
use crate::workshop::{BODIES, Recorded, SUITE_FILE, Workshop, all, column};

const SEVEN: &str = "name,width\na,300\nb,350\nc,400\nd,450\ne,460\nf,500\ng,600\n";

const SCRIPT: &str = r#"import "ease" as ease;
let width = measurement("width");
if width > 450 {
    width += ease::wide();
} else if width < 100 {
    width = 100;
}
let corners = [point(0, 0), point(width, 0), point(width, 500), point(0, 500), point(0, 0)];
let panel = piece("Panel");
panel.seam("edge", line(corners));
draw(panel);
"#;

/// Accepted cases of the built-in drafter.
fn drafted() -> Workshop {
    let shop = Workshop::bare();
    shop.write("imvar.toml", r#"profile = "own.toml""#).write("bodies.csv", SEVEN);
    shop.write("own.toml", r#"extends = "base.toml""#).write("base.toml", r#"extends = "garment""#);
    shop.write("panel.rhai", SCRIPT).write("ease.rhai", "fn wide() { 20 }");
    shop.imvar("add panel.rhai --inputs bodies.csv").success();
    shop.imvar("run").code(1);
    shop.imvar("accept --all").success();
    shop
}

/// The bodies that a run runs.
fn ran(shop: &Workshop, words: &str) -> String {
    column(&shop.cases(words), "name").concat().replace("panel/", "")
}

#[test]
fn classes_have_their_sizes_and_ranges_and_show_what_no_case_takes() {
    let shop = Workshop::traced(SEVEN);
    let found = shop.json("classes");
    assert_eq!(found["classes"][1]["cases"], json!(["panel/e", "panel/f", "panel/g"]));
    assert_eq!(found["classes"][0]["inputs"], json!({ "width": { "range": [300.0, 450.0] } }));
    assert_fields!(found["classes"], [{"size": 4}, {"size": 3, "inputs": {"width": {"range": [460, 600]}}}]);
    shop.imvar("classes").success().prints_as_recorded();
    drafted().gives("classes", 0, json!({"untaken": [{"at": "panel.rhai:5", "name": "width < 100", "value": true}]}));
}

#[test]
fn a_sample_takes_the_extremes_and_offers_the_rest_of_a_flagged_class() {
    let shop = Workshop::traced(SEVEN);
    assert_eq!(ran(&shop, "run --sample classes"), "adeg");
    assert_eq!(shop.states().iter().filter(|state| *state == "not-run").count(), 3);

    shop.edit("panel.sh", "ease + 20", "ease + 40");
    shop.gives("run --sample classes", 1, json!({"left_out": 3})).says_as_recorded();
    assert_eq!(ran(&shop, "run --flagged-classes"), "efg");
}

#[test]
fn a_sample_takes_the_cases_nearest_a_threshold() {
    let shop = drafted();
    shop.edit("panel.rhai", "width < 100", "abs(width - 360) < 5").imvar("run --priority 1").success();
    assert_eq!(ran(&shop, "run --sample classes"), "abdeg");
}

#[test]
fn an_edit_inside_a_branch_affects_only_the_cases_that_enter_it() {
    let shop = drafted();
    shop.imvar("run --affected").success().prints_as_recorded();
    assert_eq!(shop.states(), ["pass"; 7]);
    assert_eq!(ran(shop.edit("panel.rhai", "width = 100;", "width = 120;\n\n"), "run --affected"), "");
    assert_eq!(ran(shop.write("ease.rhai", "fn wide() { 30 }"), "run --affected"), "efg");
    // They have not passed yet.
    assert_eq!(ran(&shop, "run --affected"), "efg");
    shop.imvar("accept --all").success();
    assert_eq!(ran(&shop, "run --affected"), "");

    shop.edit("panel.rhai", "> 450", "> 455").imvar("run").success();
    assert_eq!(ran(shop.edit("panel.rhai", "+= ease", "-= ease"), "run --affected"), "efg");
    assert_eq!(shop.edit("panel.rhai", "width = 120;", "width = ;").verdicts("run --affected"), ["error"; 7]);
}

#[test]
fn whatever_else_a_pass_rests_on_affects_it() {
    let shop = drafted();
    for file in ["imvar.toml", "own.toml", "base.toml"] {
        assert_eq!(ran(shop.write(file, shop.read(file) + "\n"), "run --affected"), "abcdefg", "{file}");
        assert_eq!(ran(&shop, "run --affected"), "");
    }
    shop.edit("bodies.csv", "b,350", "b,351").imvar("add panel.rhai --inputs bodies.csv --update").success();
    assert_eq!(ran(&shop, "run --affected"), "b");
    fs::remove_dir_all(shop.path(".imvar")).unwrap();
    assert_eq!(ran(&shop, "run --affected"), "abcdefg");
}

#[test]
fn an_outside_generator_is_known_by_its_command_and_its_trace() {
    let shop = Workshop::traced(BODIES);
    shop.imvar("run").success();
    for file in ["draw.sh", "panel.sh", "ease.sh"] {
        assert_eq!(shop.cases("run --affected").len(), 0);
        assert_eq!(shop.write(file, shop.read(file) + "\n").cases("run --affected").len(), 3, "{file}");
    }
    // A routine run does not show whether the edited model reads other files now.
    shop.write("panel.sh", shop.read("panel.sh") + "\n").imvar("run").success();
    assert_eq!(shop.cases("run --affected").len(), 3);
}

#[test]
fn a_generator_without_a_trace_is_in_doubt_until_its_files_are_declared() {
    let shop = Workshop::accepted();
    shop.gives("run --affected", 0, json!({"cases": all(3, "pass")})).says_as_recorded();

    fs::create_dir(shop.path("lib")).unwrap();
    shop.write("imvar.toml", format!("{SUITE_FILE}files = [\"lib\"]")).imvar("run").success();
    assert_eq!(shop.cases("run --affected").len(), 0);
    assert_eq!(shop.write("lib/new.sh", "").cases("run --affected").len(), 3);
}

#[test]
fn a_file_that_changes_during_a_run_is_in_doubt() {
    let shop = Workshop::traced(BODIES);
    shop.write("panel.sh", shop.read("panel.sh") + "sleep 0.05; echo ease=30 > ease.sh");
    shop.imvar("run anna --affected").success();
    assert_eq!(shop.verdicts("run anna --affected"), ["review"]);
}
