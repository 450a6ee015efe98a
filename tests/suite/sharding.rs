//! A run in shards, and their merging.

use serde_json::json;

use crate::workshop::{Recorded, Workshop, all, column};

/// Ben's panel is wider than its baseline.
fn edited() -> Workshop {
    let shop = Workshop::accepted();
    shop.write("panel.sh", "[ $name != ben ] || width=420");
    shop
}

fn run_shards(shop: &Workshop, count: usize) -> Vec<Vec<String>> {
    let shard = |number| column(&shop.cases(&format!("run --shard {number}/{count} --out out/{number}")), "name");
    (1..=count).map(shard).collect()
}

#[test]
fn a_merged_run_is_like_a_local_one_and_a_duplicate_is_harmless() {
    let shop = edited();
    assert_eq!(run_shards(&shop, 4).concat().len(), 3);
    let merged = shop.json("merge out out/2 --html report");
    assert_eq!(shop.states(), ["pass", "review", "pass"]);
    shop.imvar(&format!("accept --group {}", merged["groups"][0]["id"].as_str().unwrap())).success();
    assert_eq!(shop.verdicts("run"), ["pass"; 3]);
    assert_eq!(merged, edited().json("run"));
}

#[test]
fn shards_go_by_the_recorded_durations_and_not_by_what_one_machine_knows() {
    let shop = Workshop::accepted();
    for (name, took) in [("anna", 40), ("ben", 100), ("cleo", 50)] {
        let path = shop.record_with(&format!("panel/{name}"));
        let mut record: serde_json::Value = serde_json::from_slice(&std::fs::read(&path).unwrap()).unwrap();
        assert!(record["history"][0]["took_ms"].is_u64());
        record["history"][0]["took_ms"] = took.into();
        std::fs::write(path, record.to_string()).unwrap();
    }
    let balanced = [&["panel/ben"][..], &["panel/anna", "panel/cleo"]];
    assert_eq!(run_shards(&shop, 2), balanced);
    std::fs::remove_dir_all(shop.path(".imvar")).unwrap();
    assert_eq!(run_shards(&shop, 2), balanced);
}

#[test]
fn a_shard_that_is_missing_unfinished_or_of_another_state_is_never_a_pass() {
    let shop = Workshop::accepted();
    run_shards(&shop, 3);
    shop.imvar("merge out/1 out/3").code(2).says_as_recorded();
    shop.imvar("merge out/1 out/2 out/4").code(2).says_as_recorded();
    shop.imvar("run --shard 1/2 --out other").success();
    shop.imvar("merge out other").code(2).says_as_recorded();

    std::fs::remove_dir_all(shop.path("out/2/results")).unwrap();
    shop.imvar("merge out").code(2).says_as_recorded();
    shop.take_calls();
    (1..=3)
        .for_each(|number| drop(shop.imvar(&format!("run --shard {number}/3 --out out/{number} --resume")).success()));
    assert_eq!(shop.take_calls().len(), 1);
    shop.gives("merge out", 0, json!({"cases": all(3, "pass")}));

    shop.write("panel.sh", "width=1");
    shop.imvar("merge out").code(2).says_as_recorded();
    shop.imvar("run --shard 1/3 --out cases").code(2).says_as_recorded();
}

#[test]
fn without_slurm_the_error_says_so() {
    let shop = Workshop::added();
    let ended = shop.command("run --slurm").env("PATH", "").output().unwrap();
    assert_cmd::assert::Assert::new(ended).code(2).says_as_recorded();
}

#[test]
fn a_shard_does_not_take_over_the_folder_of_another() {
    let shop = Workshop::accepted();
    shop.imvar("run --shard 1/2 --out shard").success();
    shop.imvar("run --shard 2/2 --out shard").code(2).says_as_recorded();
}
