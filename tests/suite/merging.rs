//! `resolve`: two people have decided on the same cases.

use serde_json::json;

use crate::workshop::{Recorded, Workshop, assert_refused_alike, column};

const DORAS: &str = "width=$((width + 10))";
const EMILS: &str = "width=$((width + 30))";

/// Dora's branch, in the middle of merging Emil's. The model is Dora's.
fn conflicted(emils_model: &str, emils_decision: &str, git: &str) -> Workshop {
    let shop = Workshop::in_git();
    shop.branch("emil").change(emils_model, &format!("{emils_decision} --by emil")).commit();
    shop.branch("dora").change(DORAS, "accept --by dora").commit();
    shop.git(&format!("{git} emil")).failure();
    shop.write("panel.sh", DORAS);
    shop
}

fn resolved() -> Workshop {
    let shop = conflicted(EMILS, "accept", "merge");
    shop.gives("resolve", 0, json!({"resolved": ["panel/anna", "panel/ben", "panel/cleo"]}));
    shop
}

fn deciders(shop: &Workshop) -> Vec<String> {
    let mut names = column(shop.json("history anna")["history"].as_array().expect("a history"), "by").split_off(1);
    names.sort();
    names
}

#[test]
fn until_it_is_resolved_every_command_names_the_conflict_and_changes_nothing() {
    let shop = conflicted(EMILS, "accept", "merge");
    let before = shop.files("cases");
    let commands = "status; run; run --resume; run --shard 1/1 --out shard; merge shard; add panel.sh --inputs bodies.csv; \
        accept --all; reject anna; undo anna; forget anna; prune; explain anna; export anna; history anna; \
        restore anna 1; classes; hunt panel; review; check; diff main";
    assert_refused_alike(commands.split("; ").map(|words| shop.imvar(words)));
    assert!(shop.files("cases") == before);
}

#[test]
fn both_histories_and_both_images_stay_whichever_way_git_marks_the_conflict() {
    for git in ["merge", "-c merge.conflictStyle=diff3 merge", "-c merge.conflictStyle=zdiff3 merge", "rebase"] {
        let shop = conflicted(EMILS, "accept", git);
        shop.imvar("resolve").success();
        assert_eq!(shop.states(), ["not-run"; 3], "{git}");
        assert_eq!(deciders(&shop), ["dora", "emil"], "{git}");
        let stored = shop.files("baselines").len();
        shop.imvar("prune").success();
        assert_eq!(shop.files("baselines").len(), stored - 3);
        shop.gives("resolve", 0, json!({"resolved": [], "errors": []}));
    }
}

#[test]
fn a_case_passes_against_either_accepted_image_and_from_then_on_against_that_alone() {
    for (kept, other) in [(DORAS, EMILS), (EMILS, DORAS)] {
        for rewrite in ["", "; stamp=later"] {
            let shop = resolved();
            shop.write("panel.sh", format!("{kept}{rewrite}")).imvar("run").success().says_as_recorded();
            assert_eq!(shop.states(), ["pass"; 3]);
            assert_eq!(shop.write("panel.sh", other).verdicts("run"), ["review"; 3]);
        }
    }
}

#[test]
fn what_nobody_accepted_needs_review_and_so_does_what_both_replaced() {
    let shop = resolved();
    assert_eq!(shop.write("panel.sh", "").verdicts("run"), ["review"; 3]);
    shop.change("width=$((width + 40))", "accept").commit().imvar("run").success();
    for earlier in [DORAS, EMILS] {
        assert_eq!(shop.write("panel.sh", earlier).verdicts("run"), ["review"; 3]);
    }
}

#[test]
fn shards_leave_the_choice_between_two_images_to_their_merge() {
    let shop = resolved();
    shop.imvar("run --shard 1/2 --out out/1").success();
    shop.imvar("run --shard 2/2 --out out/2").success();
    shop.imvar("merge out").success().says_as_recorded();
}

#[test]
fn diff_shows_an_image_that_a_merge_has_left_beside_the_baseline() {
    let shop = resolved();
    shop.commit();
    for branch in ["emil", "dora~"] {
        assert_eq!(shop.verdicts(&format!("diff {branch}")), ["review"; 3], "{branch}");
    }
}

#[test]
fn an_image_that_one_accepted_and_the_other_rejected_is_decided_again() {
    let shop = conflicted(DORAS, "reject", "merge");
    shop.imvar("resolve --by finn").success();
    assert_eq!(shop.verdicts("run"), ["review"; 3]);
    assert_eq!(deciders(&shop), ["dora", "emil", "finn", "finn"]);
}

#[test]
fn other_inputs_on_each_side_take_a_choice_and_stop_no_other_case() {
    let shop = Workshop::in_git();
    for (branch, width, model) in [("emil", 310, EMILS), ("dora", 320, DORAS)] {
        shop.branch(branch).write("one.csv", format!("name,width\nanna,{width}\n"));
        shop.imvar("add panel.sh --inputs one.csv --update").success();
        shop.change(model, "accept").commit();
    }
    shop.git("merge emil").failure();
    shop.gives("resolve", 2, json!({"resolved": ["panel/ben", "panel/cleo"]})).says_as_recorded();
    shop.imvar("resolve --inputs theirs").success();
    assert_eq!(shop.cases("status anna")[0]["inputs"]["width"], 310);
}

#[test]
fn a_person_whom_one_side_forgot_does_not_come_back_unnoticed() {
    let shop = Workshop::in_git();
    shop.branch("emil").imvar("forget anna").success();
    shop.commit().branch("dora").change(DORAS, "accept").commit().git("merge emil").failure();
    shop.gives("resolve", 1, json!({"forgotten_on_one_side": ["panel/anna"]}));
}
