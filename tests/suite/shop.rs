//! The example shop, as a new user meets it.

use serde_json::json;

use crate::workshop::{Recorded, Workshop, all, column};

fn shop_that_accepted(cases: &str) -> Workshop {
    let shop = Workshop::bare();
    shop.imvar("init --example shop").success();
    shop.imvar(&format!("run {cases}")).code(1);
    shop.imvar("accept --all").success();
    shop
}

#[test]
fn an_edit_to_one_branch_flags_just_the_bodies_that_take_it() {
    let shop = Workshop::bare();
    shop.imvar("init --example shop").success().prints_as_recorded();
    let run = "run --model skirt";
    shop.gives(run, 1, json!({"cases": all(150, "new")}));
    shop.imvar("accept --all").success();
    shop.imvar(run).success();

    let (block, branch) = (shop.read("blocks/waist.rhai"), r#"0.95 * measurement("hip") { 15 }"#);
    assert!(block.contains(branch));
    shop.write("blocks/waist.rhai", block.replace(branch, &branch.replace("15", "25")));
    let mut flagged = shop.cases(run);
    flagged.retain(|case| case["verdict"] != "pass");

    let mut taking = shop.cases("status --model skirt");
    taking.retain(|case| case["inputs"]["waist"].as_f64().unwrap() > 0.95 * case["inputs"]["hip"].as_f64().unwrap());
    assert!((1..75).contains(&taking.len()));
    assert_eq!(column(&flagged, "name"), column(&taking, "name"));
    assert!(flagged.iter().all(|case| case["verdict"] == "review"));
}

#[test]
fn an_edit_is_one_group_though_its_worst_seam_differs_by_body() {
    let shop = shop_that_accepted("--model trousers");
    shop.edit("blocks/waist.rhai", "{ 15 } else", "{ 25 } else");
    let groups = shop.json("run --model trousers")["groups"].take();
    assert_eq!((groups[0]["cases"].as_array().map(Vec::len), groups.get(1)), (Some(20), None));
}

#[test]
fn no_shirt_breaks_a_norm_though_its_seams_have_different_allowances() {
    let shop = shop_that_accepted("--model shirt");
    assert_eq!(shop.json("norms shirt")["models"][0]["outliers"], json!([]));
}

#[test]
fn every_model_is_sound_and_its_seams_match() {
    let shop = Workshop::bare();
    shop.imvar("init --example shop").success();
    let cases = shop.cases("run A* B*");
    assert!(cases.len() > 40 && shop.read("profile.toml").contains("seam-rules"));
    for case in cases {
        assert_eq!((&case["verdict"], &case["findings"]), (&"new".into(), &json!([])), "{}", case["name"]);
    }
}

#[test]
fn draft_draws_the_pattern_that_a_run_does() {
    let shop = Workshop::bare();
    shop.imvar("init --example shop").success();
    let name = shop.cases("status --model skirt")[0]["name"].as_str().unwrap().to_owned();
    shop.imvar("draft models/skirt.rhai --inputs bodies.csv").code(2).says_as_recorded();
    shop.imvar(&format!("draft models/skirt.rhai --inputs bodies.csv --case {name} -o one.svg")).success();
    shop.imvar(&format!("run {name}")).code(1);
    shop.imvar(&format!("export {name}")).success();
    assert_eq!(shop.read("one.svg"), shop.read("exported/candidate.svg"));

    shop.write("few.json", r#"{"height": 1700}"#);
    shop.imvar("draft models/skirt.rhai --inputs few.json").code(2).says_as_recorded().stdout("");
    shop.imvar("add models/skrit.rhai --inputs few.json").code(2).says_as_recorded();
}

#[test]
fn the_demo_finds_its_slip_as_one_group() {
    let shop = Workshop::bare();
    shop.imvar("demo").success().prints_as_recorded();
    assert!(shop.path("imvar-demo/report/index.html").is_file());
    shop.imvar("demo").code(2).says_as_recorded();
}

#[test]
fn a_higher_collar_stand_keeps_its_neck_edge_and_the_collar_its_fold() {
    let shop = shop_that_accepted("shirt/Mateo");
    for (old, new) in [("stand_height = 30", "stand_height = 31"), ("stand_height = 31", "stand_height = 57")] {
        let case = shop.edit("models/shirt.rhai", old, new).json("run shirt/Mateo")["cases"][0].take();
        let moved = case["findings"].as_array().unwrap().iter().filter(|finding| finding["metric"] == "deviation_mm");
        let seams: Vec<_> = moved.map(|finding| finding["part"].as_str().unwrap()).collect();
        assert!(seams.contains(&"collar") && !seams.contains(&"neck") && !seams.contains(&"fold"), "{new}: {seams:?}");
    }
}
