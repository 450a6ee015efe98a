//! Whatever a loaded plugin does, it costs one case.

use serde_json::Value;

use crate::libraries::library;
use crate::support::{Folder, assert_says, sheet};

/// Three patterns, of which the second sets the fault off.
fn shop() -> Folder {
    let pattern = |name| sheet(&format!("<rect width='300' height='200'/><text x='99' y='99'>{name}</text>"));
    let profile = "domain = 'garment'\n[plugins.mine]\nlibrary = 'it.so'\nfault = 'none'";
    let folder = Folder::new().with("it.so", library("faulty")).with("profile.toml", profile);
    folder.with("in/a.svg", pattern("Good")).with("in/b.svg", pattern("Bad")).with("in/c.svg", pattern("Good"))
}

/// On one thread, so that the third case follows the failure.
fn run(folder: &Folder, arguments: &[&str]) -> (Option<i32>, Value) {
    let mut imvar = assert_cmd::cargo::cargo_bin_cmd!("imvar");
    imvar.current_dir(folder.path("")).env("RAYON_NUM_THREADS", "1").args(arguments);
    let output = imvar.args(["--profile=profile.toml", "--format=json"]).output().unwrap();
    (output.status.code(), serde_json::from_slice(&output.stdout).unwrap())
}

#[test]
fn each_way_of_failing_is_an_error_of_its_case_alone() {
    let folder = shop();
    for (fault, words) in [
        ("error", "it has had enough"),
        ("panic", "it panicked: no sleeve (tests/plugins/faulty/src/lib.rs:"),
        ("abort", "SIGABRT"),
        ("segfault", "SIGSEGV"),
        ("exit", "exit status: 0"),
        ("loop", "no answer in 3 s"),
        ("print", "it printed \"hello\""),
        ("eprint", "it printed \"hello\""),
        ("flood", "hello hello"),
    ] {
        let set = format!("--set=plugins.mine.fault={fault}");
        let (code, report) = run(&folder, &["compare", "in", "in", &set, "--set=plugins.mine.timeout_s=3"]);
        let case = |name| report["cases"].as_array().unwrap().iter().find(|case| case["name"] == name).unwrap();
        assert_eq!(["a.svg", "b.svg", "c.svg"].map(|name| &case(name)["verdict"]), ["pass", "error", "pass"]);
        assert_says(case("b.svg")["error"].as_str().unwrap(), "plugin `mine` failed");
        assert_says(case("b.svg")["error"].as_str().unwrap(), words);
        assert_eq!(code, Some(2));
    }
}

#[test]
fn one_worker_serves_case_after_case() {
    let (_, report) = run(&shop(), &["measure", "in", "--set=plugins.mine.fault=process"]);
    let [first, last] = [0, 1].map(|file| report["files"][file]["objects"][0]["metrics"]["number"].as_f64().unwrap());
    assert_eq!(first.to_bits(), last.to_bits());
    // A new process answers the third call too, and is another.
    assert!(report["files"][2]["error"].is_string());
}

#[test]
fn a_finding_brings_its_spot_out_of_the_worker() {
    let (code, report) = run(&shop(), &["check", "in/a.svg", "--set=plugins.mine.number.max=1"]);
    assert!(report["files"][0]["findings"][0]["spot"].is_object(), "{report}");
    assert_eq!(code, Some(1));
}
