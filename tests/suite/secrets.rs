//! Passwords, and people who were forgotten.

use std::fs;

use assert_cmd::assert::{Assert, OutputAssertExt};
use serde_json::json;

use crate::workshop::{Recorded, Workshop};

fn assert_nowhere(word: &str, shop: &Workshop, folders: &[&str], ended: &Assert) {
    let printed = [ended.get_output().stdout.clone(), ended.get_output().stderr.clone()];
    for bytes in folders.iter().flat_map(|folder| shop.files(folder).into_values()).chain(printed) {
        assert!(!String::from_utf8_lossy(&bytes).contains(word), "{}", String::from_utf8_lossy(&bytes));
    }
}

#[test]
fn a_password_is_refused_in_any_argument_and_any_input() {
    let shop = Workshop::accepted();
    shop.write("rows.json", r#"{"name": "town", "from": {"all": ["postgresql://anna:hush@localhost/land"]}}"#);
    for words in [
        "add PG:password=hush --inputs bodies.csv",
        "add panel.sh --inputs rows.json",
        "trend a.geojson PG:password=hush --format json",
        "reject --all --why PG:password=hush",
        "hunt PG:password=hush",
        "status --PG:password=hush",
    ] {
        assert_nowhere("hush", &shop, &["cases", ".imvar"], &shop.imvar(words).code(2));
    }
    shop.write("imvar.toml", shop.read("imvar.toml") + "[inputs.from]\nvalues = ['a', 'PG:password=hush']");
    assert_nowhere("hush", &shop, &[".imvar"], &shop.imvar("hunt panel --budget 5").code(2));
}

#[test]
fn a_password_that_a_generator_prints_or_an_earlier_imvar_stored_is_not_repeated() {
    let shop = Workshop::accepted();
    let record = shop.record_with("cleo");
    fs::write(&record, fs::read_to_string(&record).unwrap().replace("panel.sh", "PG:password=hush")).unwrap();
    shop.write("panel.sh", "echo cannot open PG:dbname=land password=hush; exit 1");
    for words in ["run --html report", "status --format json"] {
        assert_nowhere("hush", &shop, &["report", ".imvar"], &shop.imvar(words).code(2));
    }
}

#[test]
fn diff_counts_a_forgotten_person_and_shows_neither_name_nor_image() {
    let shop = Workshop::accepted();
    shop.start_git();
    shop.imvar("forget cleo").success().says_as_recorded();
    let cases =
        json!([{"verdict": "review", "findings": [{"metric": "missing"}]}, {"verdict": "pass"}, {"verdict": "pass"}]);
    let ended = shop.gives("diff main --html .imvar/report", 1, json!({"cases": cases}));
    assert_nowhere("cleo", &shop, &[".imvar"], &ended);
    assert_nowhere("outline", &shop, &[".imvar/report/cases"], &ended);

    let removed = shop.git("ls-files --deleted").get_output().stdout.clone();
    let removed: Vec<_> = String::from_utf8_lossy(&removed).lines().map(|path| format!("literal:{path}\n")).collect();
    assert_eq!(removed.len(), 2);
    assert!(removed.iter().all(|line| shop.read(".imvar/forgotten-paths.txt").contains(line)));
}

#[test]
fn git_is_not_misled_by_the_variables_of_a_hook() {
    let (shop, top) = (Workshop::accepted(), Workshop::bare());
    fs::rename(shop.path(""), top.path("suite")).unwrap();
    top.start_git();
    let mut diff = top.command("diff main");
    diff.current_dir(top.path("suite")).env("GIT_DIR", top.path(".git")).env("GIT_INDEX_FILE", ".git/index");
    diff.assert().success();
}
