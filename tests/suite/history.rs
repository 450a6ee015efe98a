//! A case's history, and its earlier baselines.

use serde_json::json;

use crate::common::assert_fields;
use crate::workshop::{Recorded, Workshop};

/// Anna's panel went from 300 to 310 to 330 mm, and the earlier images are in git alone.
fn twice_widened() -> Workshop {
    let shop = Workshop::in_git();
    shop.change("width=$((width + 10))", "accept --by dora --why Roomier").commit();
    shop.change("width=1000", "reject --by emil").change("width=$((width + 30))", "accept --by emil");
    shop.imvar("prune").success();
    shop.commit();
    shop
}

#[test]
fn history_says_who_accepted_what_change_when_and_why() {
    let shop = twice_widened();
    let moved = |by_mm: u32| json!({"verdict": "review", "deviation": 2 * by_mm});
    let history = json!([
        {"number": 1, "action": "accept", "change": null},
        {"number": 2, "action": "accept", "by": "dora", "why": "Roomier", "change": moved(10), "is_baseline": false},
        {"number": 3, "action": "reject", "by": "emil"},
        {"number": 4, "action": "accept", "by": "emil", "change": moved(20), "is_baseline": true},
    ]);
    shop.gives("history anna", 0, json!({ "history": history }));
    shop.imvar("history anna").success().prints_as_recorded();
}

#[test]
fn an_earlier_baseline_can_be_exported_and_put_back() {
    let shop = twice_widened();
    shop.imvar("export anna --baseline 2").success();
    assert!(shop.read("exported/baseline-2.svg").contains("h 310"));
    for number in [0, 3, 5] {
        shop.imvar(&format!("restore anna {number}")).code(2).says_as_recorded();
    }
    shop.imvar("restore anna 2 --by finn").success().prints_as_recorded();
    shop.imvar("restore anna 2").success().prints_as_recorded();
    let history = shop.json("history anna")["history"].take();
    assert_fields!(history[4], {"action": "accept", "by": "finn", "image": history[1]["image"], "is_baseline": true});
    assert_eq!(shop.write("panel.sh", "width=310; stamp=later").verdicts("run anna"), ["pass"]);
}

#[test]
fn an_image_that_was_pruned_outside_git_is_said_to_be_gone() {
    let shop = Workshop::accepted();
    shop.change("width=600", "accept").imvar("prune").success();
    shop.gives("history anna", 0, json!({"history": [{}, {"change": {"verdict": "error"}}]}));
    shop.imvar("restore anna 1").code(2).says_as_recorded();
}
