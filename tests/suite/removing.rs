use std::fs;

use serde_json::json;

use crate::workshop::{Recorded, Workshop, any};

#[test]
fn forget_leaves_nothing_of_a_person() {
    let shop = Workshop::accepted();
    let others = |shop: &Workshop| [shop.files("baselines").len(), shop.files(".imvar/candidates").len()];
    let record = shop.record_with("panel/ben");
    // Ben gets a replaced baseline, an undone one, a pending candidate, and what a killed run leaves.
    for (width, decisions) in [(410, &["accept ben"][..]), (420, &["accept ben", "undo ben"]), (430, &[])] {
        shop.write("panel.sh", format!("width={width}; echo for $name")).imvar("run ben").code(1);
        for words in decisions {
            shop.imvar(words).success();
        }
    }
    fs::create_dir(shop.path(".imvar/generating/case-killed")).unwrap();
    shop.write(".imvar/generating/case-killed/inputs.json", r#"{"name":"ben"}"#).write("cases/.unfinished-1", "ben");
    assert_eq!(others(&shop), [5, 3]);

    shop.gives("forget ben", 0, json!({"removed": true, "forgotten": ["panel/ben"]}));
    assert_eq!(others(&shop), [2, 2]);
    let id = record.file_stem().unwrap().to_string_lossy();
    for (path, bytes) in shop.files("cases").into_iter().chain(shop.files(".imvar")) {
        let all = format!("{} {}", path.file_name().unwrap().display(), String::from_utf8_lossy(&bytes));
        assert!(!all.contains("ben") && !all.contains(&*id), "{all}");
    }
    assert_eq!(shop.write("panel.sh", "stamp=later").verdicts("run"), ["pass"; 2]);
}

#[test]
fn forget_keeps_an_image_that_another_case_shares_and_takes_no_wildcards() {
    let shop = Workshop::added();
    shop.write("panel.sh", "width=300").imvar("run").code(1);
    shop.imvar("accept --all").success();
    shop.imvar("forget *").code(2).says_as_recorded();
    shop.imvar("forget").code(2);
    shop.imvar("forget anna panel/ben").success();
    assert_eq!(shop.write("panel.sh", "width=300; stamp=later").verdicts("run"), ["pass"]);

    shop.imvar("forget --model panel").success();
    assert!(shop.files("baselines").is_empty());
}

#[test]
fn prune_removes_only_the_baselines_that_were_replaced() {
    let shop = Workshop::accepted();
    shop.write("panel.sh", r#"if [ "$name" = ben ]; then width=450; fi"#).imvar("run").code(1);
    shop.imvar("accept --all").success();
    shop.write("baselines/README", "not an image");

    shop.gives("prune --dry-run", 0, json!({"removed": false, "images": any(1)}));
    assert_eq!(shop.files("baselines").len(), 5);
    shop.gives("prune", 0, json!({"removed": true, "images": any(1)}));
    assert_eq!(shop.files("baselines").len(), 4);

    shop.imvar("undo ben").code(2).says_as_recorded();
    shop.write("panel.sh", shop.read("panel.sh") + "; stamp=later").imvar("run").success();
}

#[test]
fn a_dry_run_forgets_nothing_and_a_near_name_is_only_suggested() {
    let shop = Workshop::empty();
    shop.write("bodies.csv", "name,width\nAnna Müller,300\nHana,400\n");
    shop.imvar("add panel.sh --inputs bodies.csv").success();
    shop.imvar("forget anna").code(2).says_as_recorded();
    shop.gives("forget Hana --dry-run", 0, json!({"removed": false, "forgotten": ["panel/Hana"]}));
    assert_eq!(shop.files("cases").len(), 2);
}
