//! Which profile judges which case.

use crate::workshop::{Recorded, SUITE_FILE, Workshop};

const LOOSE: &str = "extends = \"garment\"\nplugins.seams.enabled = false\nplugins.shape.deviation_mm.max = 50";

/// Anna's band and panel are both 10 mm wider than their baselines.
fn widened(models: &str) -> Workshop {
    let shop = Workshop::empty();
    shop.write("band.sh", "").write("loose.toml", LOOSE).write("bodies.csv", "name,width\nanna,300\n");
    shop.imvar("add band.sh panel.sh --inputs bodies.csv").success();
    shop.change("", "accept").start_git();
    shop.write("band.sh", "width=310")
        .write("panel.sh", "width=310")
        .write("imvar.toml", format!("{SUITE_FILE}{models}"));
    shop
}

fn table(pattern: &str, profile: &str) -> String {
    format!("[models.\"{pattern}\"]\nprofile = \"{profile}\"\n")
}

#[test]
fn a_model_has_the_profile_of_the_last_pattern_that_matches() {
    let shop = widened(&(table("pan*", "garment") + &table("*", "loose.toml") + &table("BA?D", "garment")));
    assert_eq!(shop.verdicts("run"), ["review", "pass"]);
    shop.imvar("explain panel/anna").success();
    shop.imvar("run --profile garment").code(1);
    shop.imvar("accept --all").success();
    assert_eq!(shop.verdicts("diff main"), ["review", "pass"]);
}

#[test]
fn a_slip_in_a_pattern_or_a_profile_is_said() {
    widened(&table("blouse*", "loose.toml")).imvar("run").code(1).says_as_recorded();
    widened(&table("band", "lose.toml")).imvar("run").code(2).says_as_recorded();
}

#[test]
fn a_run_keeps_to_its_own_profile_and_vouches_for_no_other() {
    let shop = widened("files = []");
    shop.imvar("run --affected --profile loose.toml").success();
    shop.take_calls();
    shop.imvar("run --resume").success();
    assert!(shop.take_calls().is_empty());
    shop.imvar("status").success().says_as_recorded();
    assert_eq!(shop.verdicts("run --affected"), ["review"; 2]);
    assert_eq!(shop.verdicts("run --profile loose.toml --set plugins.shape.deviation_mm.max=5"), ["review"; 2]);

    shop.imvar("run --shard 1/1 --out shard --set plugins.shape.enabled=false --set plugins.seams.enabled=false")
        .success();
    shop.imvar("merge shard").code(2).says_as_recorded();
    shop.imvar("merge shard --set plugins.shape.enabled=false --set plugins.seams.enabled=false").success();
}

#[test]
fn a_command_on_files_says_when_it_is_not_using_the_suites_profile() {
    let shop = Workshop::accepted();
    shop.imvar("export anna --to one").success();
    shop.imvar("check one").success().stderr("");
    shop.with_profile("");
    for words in ["measure one", "check one", "compare one one"] {
        shop.imvar(words).success().says_as_recorded();
        shop.imvar(&format!("{words} --profile ./own.toml")).success().stderr("");
    }
}

#[test]
fn explain_judges_as_the_last_run_did() {
    let shop = Workshop::accepted();
    shop.write("loose.toml", "domain = 'garment'\n[plugins.area]\narea_mm2.change = '50%'");
    shop.write("panel.sh", "width=$((width + 5))").imvar("run --profile loose.toml").success();
    shop.imvar("explain anna").success();
    shop.imvar("run").code(1);
    shop.imvar("explain anna").code(1);
}
