//! One decision for all the cases that changed in the same way.

use crate::workshop::{Says, Workshop};

#[test]
fn a_decision_on_a_group_reaches_its_cases_and_no_others() {
    let shop = Workshop::accepted();
    shop.write("panel.sh", r#"if [ "$name" = cleo ]; then width=$((width - 30)); else width=$((width + 10)); fi"#);
    let groups = shop.json("run")["groups"].take();
    let id = |index: usize| groups[index]["id"].as_str().unwrap();
    assert_eq!(groups[0]["cases"], serde_json::json!(["panel/cleo"]));
    assert_eq!(groups.as_array().unwrap().len(), 2);

    shop.imvar(&format!("accept --group {}", id(1))).success().prints("Accepted 2 cases");
    shop.imvar(&format!("reject --group {}", id(0))).success().prints("Rejected 1 case");
    assert_eq!(shop.states(), ["accepted", "accepted", "rejected"]);
    shop.imvar(&format!("undo --group {}", id(1))).success();
    assert_eq!(shop.states(), ["review", "review", "rejected"]);

    shop.write("panel.sh", "width=$((width + 90))");
    shop.imvar("run").code(1).prints("3 of 3 cases need review, in 1 group.\nNext: imvar review");
    shop.imvar(&format!("accept --group {}", id(1))).code(2).says("the last run has no group");
}

#[test]
fn a_partial_run_says_so_in_every_report() {
    let shop = Workshop::accepted();
    assert_eq!(shop.json("run anna")["left_out"], 2);
    shop.imvar("run anna --format markdown --html report").success().prints("left out 2 other cases");
    assert!(shop.read("report/results.js").contains("left out 2 other cases"));
}
