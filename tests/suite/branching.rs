//! `diff`: what a branch has accepted.

use std::fs;

use serde_json::json;

use crate::workshop::{Recorded, Workshop, all, any, column};

const WIDER_BEN: &str = "[ $name != ben ] || width=420";

#[test]
fn a_branch_that_accepted_its_own_change_shows_it_in_every_format() {
    let shop = Workshop::in_git();
    shop.gives("diff main", 0, json!({"cases": all(3, "pass")}));
    shop.branch("wider").change(WIDER_BEN, "accept --by dora --why Roomier").commit();
    shop.imvar("run").success();

    assert_eq!(shop.verdicts("diff main"), ["pass", "review", "pass"]);
    shop.imvar("diff main --html report").code(1).prints_as_recorded();
    let pages = shop.files("report/cases").into_values().map(|page| String::from_utf8_lossy(&page).into_owned());
    assert_eq!(pages.filter(|page| page.contains("\"error\":null")).count(), 1);
    for format in ["markdown", "junit", "csv"] {
        let ended = shop.imvar(&format!("diff main --format {format}")).code(1);
        assert!(String::from_utf8_lossy(&ended.get_output().stdout).contains("panel/ben"), "{format}");
    }
}

#[test]
fn what_main_accepted_since_is_not_the_branchs_even_during_a_merge() {
    let shop = Workshop::in_git();
    shop.branch("wider").change(WIDER_BEN, "accept").commit().git("switch main").success();
    shop.write("draw.sh", shop.read("draw.sh").replace("stamp=\n", "stamp=; [ $name != anna ] || width=250\n"));
    shop.change("", "accept").commit().git("switch wider").success();
    assert_eq!(shop.verdicts("diff main"), ["pass", "review", "pass"]);
    shop.git("merge --no-commit main").success();
    assert_eq!(shop.verdicts("diff main"), ["pass", "review", "pass"]);
}

#[test]
fn a_tag_shows_the_drift_of_small_accepts_whose_images_were_pruned() {
    let shop = Workshop::in_git();
    shop.git("tag v1").success();
    for more in 1..=3 {
        shop.change(&format!("width=$((width + {more}))"), "accept").imvar("prune").success();
        shop.commit();
    }
    let loose = "--set plugins.shape.deviation_mm.max=2 --set plugins.seams.enabled=false";
    shop.imvar(&format!("diff HEAD~ {loose}")).success();
    let drifted = json!({"findings": [{"metric": "deviation_mm", "value": 3}]});
    shop.gives(&format!("diff v1 {loose}"), 1, json!({"cases": [drifted, drifted, drifted], "groups": any(1)}));
}

#[test]
fn a_case_that_gained_or_lost_its_baseline_needs_a_person() {
    let shop = Workshop::in_git();
    shop.imvar("forget anna").success();
    shop.write("more.csv", "name,width\ndora,350\nemil,360\n").imvar("add panel.sh --inputs more.csv").success();
    shop.imvar("run dora").code(1);
    shop.imvar("accept --all").success();
    let cases = shop.cases("diff main");
    assert_eq!(column(&cases, "name"), ["forgotten/b00a69b5814e95f73ff7", "panel/ben", "panel/cleo", "panel/dora"]);
    assert_eq!(column(&cases, "verdict"), ["review", "pass", "pass", "new"]);
}

#[test]
fn a_suite_may_lie_deep_in_its_repository_and_move_its_store() {
    let (shop, repository) = (Workshop::accepted(), Workshop::bare());
    fs::create_dir(repository.path("tests [1]")).unwrap();
    fs::rename(shop.path(""), repository.path("tests [1]/süit")).unwrap();
    std::os::unix::fs::symlink(repository.path("tests [1]/süit"), shop.path("").components().as_path()).unwrap();
    repository.start_git();

    fs::rename(shop.path("baselines"), shop.path("images")).unwrap();
    shop.write("imvar.toml", format!("store = \"images\"\n{}", shop.read("imvar.toml")));
    shop.change(WIDER_BEN, "accept").imvar("prune").success();
    assert_eq!(shop.verdicts("diff main"), ["pass", "review", "pass"]);
}

#[test]
fn what_git_cannot_answer_is_an_error_that_says_why() {
    Workshop::accepted().imvar("diff main").code(2).says_as_recorded();
    let shop = Workshop::in_git();
    shop.imvar("diff mian").code(2).says_as_recorded();
    shop.imvar("diff -- --output=x").code(2).says_as_recorded();
    shop.git("checkout --orphan apart").success();
    shop.git("commit --message other").success();
    shop.imvar("diff main").code(2).says_as_recorded();
}
