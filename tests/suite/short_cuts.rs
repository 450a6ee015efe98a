//! `--affected`, `--resume` and `accept` rest on no list of what a generator reads.

use std::fs::{self, File};
use std::os::unix::fs::{PermissionsExt, symlink};

use assert_cmd::assert::{Assert, OutputAssertExt};
use serde_json::json;

use crate::common::assert_fields;
use crate::workshop::{Recorded, SUITE_FILE, Workshop, all};

/// Accepted cases, whose width grows by the variable `MORE`, and Ben's by a file that nobody has declared.
fn undeclared() -> Workshop {
    let shop = Workshop::added();
    shop.write("imvar.toml", format!("{SUITE_FILE}files = []")).write("ben.txt", "0");
    shop.change("width=$((width + ${MORE:-0} + $(cat $name.txt 2> /dev/null || echo 0)))", "accept").take_calls();
    shop
}

fn with_more(shop: &Workshop, words: &str) -> Assert {
    shop.command(words).env("MORE", "50").assert()
}

#[test]
fn a_file_that_no_case_is_known_to_read_affects_them_all() {
    let shop = undeclared();
    assert!(shop.cases("run --affected").is_empty());
    shop.write("ben.txt", "50")
        .gives("run --affected", 1, json!({"cases": [{}, {"verdict": "review"}, {}]}))
        .says_as_recorded();
    shop.imvar("accept --all").success();
    fs::remove_file(shop.path("ben.txt")).unwrap();
    assert_eq!(shop.verdicts("run --resume"), ["pass", "review", "pass"]);
}

#[test]
fn what_git_ignores_what_is_called_harmless_and_imvars_own_output_affect_nothing() {
    for is_in_git in [false, true] {
        let shop = undeclared();
        if is_in_git {
            shop.start_git();
        }
        fs::create_dir(shop.path("docs")).unwrap();
        shop.edit("imvar.toml", "harmless = [", "harmless = ['*.md', 'docs/', ").write(".gitignore", "*.cache");
        shop.command("run --affected --html report")
            .stdout(File::create(shop.path("said")).unwrap())
            .assert()
            .success();
        shop.write("notes.md", "").write("docs/a.txt", "").write("fonts.cache", "").write("ben.txt", "0");
        assert!(shop.cases("run --affected").is_empty());
    }
}

#[test]
fn a_file_in_git_counts_though_a_pattern_would_ignore_it() {
    let shop = undeclared();
    shop.start_git();
    shop.write(".gitignore", "ben.txt").imvar("run --affected").success();
    assert_eq!(shop.write("ben.txt", "50").verdicts("run --affected"), ["pass", "review", "pass"]);
}

#[test]
fn a_change_that_cannot_be_seen_shows_in_a_spot_check() {
    let shop = undeclared();
    shop.imvar("run --affected").success();
    assert_eq!(shop.take_calls().len(), 1);
    with_more(&shop, "run --affected").code(1);
    assert_eq!(shop.states(), ["review"; 3]);

    let shop = undeclared();
    shop.imvar("run").success();
    shop.edit("bodies.csv", "anna,300", "anna,310").imvar("add panel.sh --inputs bodies.csv --update").success();
    shop.edit("bodies.csv", "anna,310", "anna,300");
    with_more(&shop, "run --resume").code(1);
    assert_eq!(shop.states(), ["review"; 3]);
}

#[test]
fn a_shard_takes_the_cases_that_a_spot_check_brings_back() {
    let shop = undeclared();
    with_more(&shop, "run --affected --shard 1/1 --out shard").code(1);
    shop.gives("merge shard", 1, json!({"cases": all(3, "review")}));
}

#[test]
fn a_merge_refuses_a_shard_that_had_another_version_of_any_file() {
    let shop = undeclared();
    shop.imvar("run --shard 1/1 --out shard").success();
    shop.write("ben.txt", "50").imvar("merge shard").code(2).says_as_recorded();
    shop.imvar("run --shard 1/1 --out shard --resume").code(1);
    assert_eq!(shop.verdicts("merge shard"), ["pass", "review", "pass"]);
    shop.take_calls();
    shop.imvar("accept --all").success();
    assert!(shop.take_calls().is_empty());
}

#[test]
fn a_finished_run_is_only_printed_and_says_so() {
    let shop = undeclared();
    with_more(&shop, "run --resume").code(1).says_as_recorded();
    assert!(shop.take_calls().is_empty());
}

#[test]
fn another_program_on_the_path_is_seen_even_if_it_is_the_same_file() {
    let (shop, installed) = (Workshop::accepted(), Workshop::bare());
    let install = |script: &str| {
        installed.write("cad", format!("#!/bin/sh\n{script}\nexec sh \"$@\""));
        fs::set_permissions(installed.path("cad"), fs::Permissions::from_mode(0o755)).unwrap();
    };
    install("");
    let resume = |folder: &str, words: &str| {
        let path = format!("{}:{}", installed.path(folder).display(), std::env::var("PATH").unwrap());
        shop.command(words).env("PATH", path).assert().success();
        shop.take_calls().len()
    };
    fs::create_dir(installed.path("venv")).unwrap();
    symlink(installed.path("cad"), installed.path("venv/cad")).unwrap();
    shop.edit("imvar.toml", r#"["sh""#, r#"["cad""#);
    assert_eq!([resume("", "run"), resume("", "run --resume"), resume("venv", "run --resume")], [3, 0, 3]);
    install("# A new version");
    assert_eq!(resume("venv", "run --resume"), 3);
}

#[test]
fn a_converters_script_counts_wherever_it_lies() {
    let (shop, rules) = (undeclared(), Workshop::bare());
    let converter = "converters.svg = { command = ['sh', 'convert.sh', '{input}', '{output}'], to = 'svg' }";
    rules.write("shop.toml", format!("extends = 'garment'\n{converter}")).write("convert.sh", r#"cp "$1" "$2""#);
    shop.write("imvar.toml", format!("profile = {:?}\n{}", rules.path("shop.toml"), shop.read("imvar.toml")));
    assert_eq!([shop.cases("run --affected").len(), shop.cases("run --affected").len()], [3, 0]);
    rules.edit("convert.sh", "cp", "cp -f");
    assert_eq!(shop.cases("run --affected").len(), 3);
}

#[test]
fn a_run_that_cannot_store_its_plan_leaves_no_older_one_to_resume() {
    let shop = undeclared();
    shop.imvar("run anna").success();
    // With no room for a byte, as on a full disk.
    let mut limited = std::process::Command::new("sh");
    limited.args(["-c", r#"trap '' XFSZ; ulimit -f 0; exec "$0" run"#, env!("CARGO_BIN_EXE_imvar")]);
    limited.current_dir(shop.path("")).assert().code(2);
    shop.imvar("run --resume").code(2).says_as_recorded();
}

#[test]
fn a_candidate_of_another_branch_is_stale_and_is_not_accepted() {
    let shop = undeclared();
    shop.start_git();
    shop.git("switch --create wider").success();
    shop.write("ben.txt", "50").commit().imvar("run").code(1);
    shop.git("switch main").success();
    shop.imvar("status").code(1).prints_as_recorded();
    shop.gives("accept --all", 2, json!({"cases": []})).says_as_recorded();
    shop.gives("accept panel/ben", 2, json!({"cases": []}));

    shop.git("switch wider").success();
    shop.take_calls();
    assert_fields!(shop.cases("status ben"), [{"state": "review", "stale": null}]);
    shop.gives("accept --all", 0, json!({"cases": ["panel/ben"]}));
    assert!(shop.take_calls().is_empty());
}

#[test]
fn a_stale_candidate_that_comes_out_the_same_is_accepted_as_it_was_shown() {
    let shop = Workshop::accepted();
    shop.write("panel.sh", "stamp=$$; [ $name != ben ] || width=450").imvar("run").code(1);
    shop.write("notes.txt", "").imvar("export panel/ben").success();
    shop.take_calls();
    shop.gives("accept --all", 0, json!({"cases": ["panel/ben"]}));
    assert_eq!(shop.take_calls(), ["ben"]);
    let shown = format!("{}.svg", blake3::hash(shop.read("exported/candidate.svg").as_bytes()));
    assert_fields!(shop.cases("status ben"), [{"baseline": {"image": shown}}]);
}

#[test]
fn an_edit_that_is_made_during_a_run_and_taken_back_is_not_accepted() {
    let shop = undeclared();
    let model = format!(
        "[ $name != ben ] || ! rm .imvar/once || echo 50 > ben.txt\n{}\nprintf 0 > ben.txt",
        shop.read("panel.sh")
    );
    shop.write("panel.sh", model).write(".imvar/once", "").imvar("run --jobs 1").code(1);
    shop.gives("accept --all", 2, json!({"cases": []}));
}

#[test]
fn an_image_that_was_handed_in_is_never_generated_again() {
    let (shop, source) = (Workshop::bare(), Workshop::accepted());
    source.imvar("export panel/anna").success();
    let command = [env!("CARGO_BIN_EXE_imvar"), "copy-handed-image", "{inputs}", "{output}"];
    shop.write("imvar.toml", format!("[generator]\ncommand = {command:?}"))
        .write("a.svg", source.read("exported/baseline.svg"));
    shop.write("row.json", r#"{"name": "a", "image": "a.svg"}"#).imvar("add test --inputs row.json").success();
    shop.imvar("run").code(1);
    fs::remove_file(shop.path("a.svg")).unwrap();
    assert_eq!(shop.verdicts("run --resume --html report"), ["new"]);
    shop.imvar("run").code(2).says_as_recorded();
    shop.gives("accept --all", 0, json!({"cases": ["test/a"]}));
}
