//! A suite's baselines against its profile.

use std::fs;

use serde_json::json;

use crate::common::{assert_fields, has_fields};
use crate::workshop::{Recorded, SUITE_FILE, Workshop, any, column};

const NARROW: &str = "[plugins.soundness]\nsize_mm = { max = 600 }";

impl Workshop {
    /// Has the suite judged by `garment` with these tables.
    pub(crate) fn with_profile(&self, tables: &str) -> &Self {
        self.write("imvar.toml", format!("profile = \"own.toml\"\n{SUITE_FILE}"));
        self.write("own.toml", format!("extends = \"garment\"\n{tables}"))
    }
}

fn rules(key: &str, rule: &str) -> String {
    format!("[plugins.seam-rules]\n{key} = [\"{rule}\"]")
}

#[test]
fn check_finds_the_baselines_that_break_a_new_limit_in_groups() {
    let shop = Workshop::accepted();
    shop.gives("check", 0, json!({"files": any(3), "groups": []}));
    shop.with_profile(NARROW).gives("check", 1, json!({"groups": any(1)}));
    let checked = shop.json("check");
    assert_eq!(column(checked["files"].as_array().unwrap(), "path"), ["panel/anna", "panel/ben", "panel/cleo"]);
    assert_eq!(checked["groups"][0]["cases"], json!(["panel/cleo", "panel/ben"]));
    shop.imvar("check --profile garment").success();
    Workshop::added().imvar("check").code(2).says_as_recorded();
    Workshop::bare().imvar("check").code(2).says_as_recorded();
}

#[test]
fn a_run_counts_them_and_reads_them_again_only_for_another_profile() {
    let shop = Workshop::accepted();
    shop.with_profile(NARROW).imvar("run").success().prints_as_recorded();
    shop.imvar("run --format markdown").success().prints_as_recorded();

    // What is read from here on counts as broken.
    fs::rename(shop.path("baselines"), shop.path("aside")).unwrap();
    assert_eq!(shop.with_profile(&format!("# A comment\n{NARROW}")).json("run")["breaking_baselines"], 2);
    assert_eq!(shop.with_profile(&NARROW.replace("600", "900")).json("run")["breaking_baselines"], 3);
}

#[test]
fn a_rule_that_resolves_in_no_case_is_an_error() {
    let shop = Workshop::accepted();
    for key in ["rules", "where_present"] {
        shop.with_profile(&rules(key, "panel.top edge = panel.bottom edge")).imvar("run").success();
        for rule in ["pannel.top edge = panel.bottom edge", "panel.top edge = panel.botom edge"] {
            for command in ["run", "check"] {
                let ended = shop.with_profile(&rules(key, rule)).imvar(command);
                ended.code(2).says_as_recorded();
            }
        }
    }
    assert_eq!(shop.json("run")["verdict"], "error");
    shop.imvar("run anna").success();
}

#[test]
fn a_rule_may_come_with_its_piece_and_wait_for_a_case_that_has_no_image() {
    let shop = Workshop::accepted();
    shop.with_profile(&rules("where_present", "band.top edge = band.bottom edge"));
    shop.write("band.sh", "").imvar("add band.sh --inputs bodies.csv").success();
    shop.imvar("check").success().says_as_recorded();
    shop.edit("draw.sh", "id=\"panel\"", "id=\"${1%.sh}\"").imvar("run").code(1);
    shop.imvar("check").success().stderr("");
}

#[test]
fn a_pattern_that_matches_no_object_gets_a_note() {
    let shop = Workshop::accepted();
    let tables = ["PAN*", "poket*"].map(|it| format!("[objects.\"{it}\".shape]\ndeviation_mm = {{ max = 3 }}\n"));
    shop.with_profile(&tables.concat()).imvar("export anna").success();
    let image = "exported/baseline.svg --profile own.toml";
    for words in ["run", "check", &format!("check {image}"), &format!("compare exported/baseline.svg {image}")] {
        shop.imvar(words).success().says_as_recorded();
    }
}

#[test]
fn more_cloth_than_one_line_allows_is_a_finding() {
    let shop = Workshop::accepted();
    shop.with_profile("plugins.cloth.cloth_length_mm = { rise = \"2%\" }");
    let lengths = |height: &str| {
        shop.write("draw.sh", include_str!("draw.sh").replace("v 500", height));
        let findings = shop.cases("run anna")[0]["findings"].as_array().unwrap().clone();
        findings.into_iter().filter(|it| it["plugin"] == "cloth").collect::<Vec<_>>()
    };
    assert!(lengths("v 509").is_empty());
    assert_fields!(lengths("v 520"), [{"metric": "cloth_length_mm", "part": "fabric", "old": 500, "new": 520, "limit": 10}]);
    shop.imvar("export anna").success();
    let measured = shop.json("measure exported/candidate.svg --profile own.toml")["files"][0]["parts"].take();
    let length = json!({"metric": "cloth_length_mm", "name": "fabric", "value": 520});
    assert!(measured.as_array().unwrap().iter().any(|part| has_fields(part, &length)), "{measured}");
    shop.imvar("measure exported/candidate.svg --profile own.toml").prints_as_recorded();
}
