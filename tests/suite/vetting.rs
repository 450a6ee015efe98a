//! `vet` with a generator: what it stores, what it cannot know, and how an order becomes a case.

use serde_json::json;

use crate::workshop::{Recorded, Workshop};

const VET: &str = "vet panel --inputs orders.csv";

/// Accepted panels of 300, 310, … mm, with a plain collar.
fn shop_of(cases: usize) -> Workshop {
    let shop = Workshop::empty();
    let rows: Vec<_> = (0..cases).map(|case| format!("c{case},{},plain\n", 300 + 10 * case)).collect();
    shop.write("bodies.csv", format!("name,width,collar\n{}", rows.concat()));
    shop.imvar("add panel.sh --inputs bodies.csv").success();
    shop.imvar("run").code(1);
    shop.imvar("accept --all --by tester").success();
    shop
}

#[test]
fn a_bad_row_or_a_failing_generator_stops_no_other_order_and_nothing_is_stored() {
    let shop = shop_of(20);
    shop.write("panel.sh", "case $name in wide) width=$((width + 3)) ;; crash) exit 3 ;; esac");
    let rows = "sound,405,plain\nwide,405,plain\ncrash,405,plain\ntypo,4O5,plain\nband,405,band\n";
    shop.write("orders.csv", format!("name,width,collar\n{rows}"));
    let stored = || ["cases", "baselines"].map(|folder| shop.files(folder));
    let before = stored();
    let cases = json!([
        {"name": "panel/band", "verdict": "review", "findings": [{"metric": "input_unseen", "field": "collar"}]},
        {"name": "panel/crash", "verdict": "error"},
        {"name": "panel/sound", "verdict": "pass"},
        {"name": "panel/typo", "verdict": "error"},
        {"name": "panel/wide", "verdict": "review"},
    ]);
    shop.gives(VET, 2, json!({ "cases": cases }));
    shop.imvar(VET).prints_as_recorded().says_as_recorded();
    assert_eq!(stored(), before);
}

#[test]
fn too_few_cases_need_review_until_enough_are_accepted() {
    let shop = shop_of(19);
    shop.write("orders.csv", "name,width,collar\nanna,405,plain\nben,415,plain\n");
    let too_few = json!({"verdict": "review", "findings": [{"metric": "too_few_cases", "value": 19, "limit": 20}]});
    shop.gives(VET, 1, json!({"cases": [too_few, too_few]}));
    shop.imvar(&format!("{VET} --accept --by tester")).code(1);
    assert_eq!(shop.cases("status").len(), 19);

    shop.imvar(&format!("{VET} --accept anna --by tester"));
    shop.imvar(&format!("{VET} --accept --by tester")).success();
    assert_eq!(shop.verdicts("run"), ["pass"; 21]);
}

#[test]
fn what_was_learned_is_a_cache_that_follows_the_baselines_and_forgets_a_person() {
    let shop = shop_of(21);
    shop.write("orders.csv", "name,width,collar\nanna,405,plain\n");
    shop.imvar(VET).success();
    let (cache, _) = shop.files(".imvar/norms").pop_first().expect("a cache");
    std::fs::write(cache, "damaged").unwrap();
    shop.imvar(VET).success();

    shop.write("panel.sh", "width=$((width + 5))");
    shop.imvar(VET).code(1);
    shop.imvar("run").code(1);
    shop.imvar("accept --all --by tester").success();
    shop.imvar(VET).success();

    shop.imvar("forget c7").success();
    assert!(shop.files(".imvar/norms").is_empty());
}
