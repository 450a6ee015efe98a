//! One decision for all the cases that changed in the same way.

use serde_json::json;

use crate::workshop::{Recorded, Workshop, all, any};

#[test]
fn a_decision_on_a_group_reaches_its_cases_and_no_others() {
    let shop = Workshop::accepted();
    shop.write("panel.sh", r#"if [ "$name" = cleo ]; then width=$((width - 30)); else width=$((width + 10)); fi"#);
    let groups = shop.json("run")["groups"].take();
    let id = |index: usize| groups[index]["id"].as_str().unwrap();
    assert_eq!(groups[0]["cases"], json!(["panel/cleo"]));
    assert_eq!(groups.as_array().unwrap().len(), 2);

    shop.gives(&format!("accept --group {}", id(1)), 0, json!({"cases": ["panel/anna", "panel/ben"]}));
    shop.imvar(&format!("reject --group {}", id(0))).success().prints_as_recorded();
    assert_eq!(shop.states(), ["accepted", "accepted", "rejected"]);
    shop.imvar(&format!("undo --group {}", id(1))).success();
    assert_eq!(shop.states(), ["review", "review", "rejected"]);

    shop.write("panel.sh", "width=$((width + 90))");
    shop.gives("run", 1, json!({"cases": all(3, "review"), "groups": any(1)}));
    shop.imvar(&format!("accept --group {}", id(1))).code(2).says_as_recorded();
}

#[test]
fn a_partial_run_says_so_in_every_report() {
    let shop = Workshop::accepted();
    assert_eq!(shop.json("run anna")["left_out"], 2);
    shop.imvar("run anna --format markdown --html report").success().prints_as_recorded();
    assert!(shop.read("report/results.js").contains(r#""leftOut":""#));
}
