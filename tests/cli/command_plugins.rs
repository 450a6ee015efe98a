//! A plugin that is a command, here a shell script. The Python package's tests have the kit.

#![cfg(unix)]

use serde_json::Value;

use crate::support::{Folder, assert_says, sheet};

/// It does what the file `fault` says for a piece named Bad, and else records 1.
const SCRIPT: &str = r#"
echo $$ >> started
answer() { printf '{"id": %s, "ok": true, %s}\n' "$id" "$1"; }
while read -r line; do
    id=${line#*:}; id=${id%%,*}
    case $line in
    *'"describe"'*) answer '"protocol": '"${1:-1}"', "plugin": {"name": "mine", "calls": ["measure"],
        "metrics": [{"name": "n", "label": "n"}]}' | tr -d '\n'; echo ;;
    *'"name":"Bad"'*) . ./fault ;;
    *) printf 'a print {"a": 1}\nwith no end'; answer '"readings": [{"metric": "n", "object": 0, "value": 1}]' ;;
    esac
done"#;

fn shop() -> Folder {
    let pattern = |name| sheet(&format!("<rect width='300' height='200'/><text x='99' y='99'>{name}</text>"));
    let profile = "domain = 'garment'\n[plugins.mine]\ncommand = ['sh', 'it.sh']\ntimeout_s = 3";
    let folder = Folder::new().with("rules/it.sh", SCRIPT).with("rules/profile.toml", profile);
    folder.with("in/a.svg", pattern("Good")).with("in/b.svg", pattern("Bad")).with("in/c.svg", pattern("Good"))
}

/// On one thread, so that the third file follows the failure.
fn measure(folder: &Folder) -> Value {
    let mut imvar = assert_cmd::cargo::cargo_bin_cmd!("imvar");
    imvar.current_dir(folder.path("")).env("RAYON_NUM_THREADS", "1");
    let output = imvar.args(["measure", "in", "--profile=rules/profile.toml", "--format=json"]).output().unwrap();
    serde_json::from_slice(&output.stdout).unwrap()
}

#[test]
fn each_way_of_failing_is_an_error_of_its_file_alone() {
    for (fault, words) in [
        ("echo 'last words' >&2; exit 3", "exit status: 3, and gave no answer.\nlast words"),
        ("sleep 600", "no answer in 3 s"),
        (r#"echo "{\"id\": $id, \"ok\": false, \"error\": \"no hem\"}""#, "failed: no hem"),
        (r#"id=0; answer '"readings": []'"#, "another request"),
        (r#"answer '"error": null'"#, "needs `readings`"),
        (r#"answer '"readings": [{"metric": "n", "value": NaN}]'"#, "does not keep to the protocol"),
        (r#"answer '"readings": [{"metric": "n"}]'"#, "missing field `value`"),
        (r#"answer '"readings": [{"metric": "n", "value": null}]'"#, "not a finite number"),
        (r#"answer '"readings": [{"metric": "n", "value": 1, "objet": 0}]'"#, "unknown field `objet`"),
        (r#"answer '"readings": [{"metric": "n", "value": 1, "object": 1}]'"#, "one of the scene's objects"),
        (r#"answer '"readings": [{"metric": "m", "value": 1}]'"#, "none of its metrics"),
    ] {
        let files = &measure(&shop().with("rules/fault", fault))["files"];
        assert_says(files[1]["error"].as_str().unwrap_or(fault), words);
        assert_eq!([0, 2].map(|file| &files[file]["objects"][0]["metrics"]["n"]), [1.0, 1.0], "{fault}");
    }
}

#[test]
fn one_worker_serves_file_after_file_in_the_profiles_folder() {
    let folder = shop().with("rules/fault", r#"answer '"readings": []'"#);
    assert_eq!(measure(&folder)["files"].as_array().unwrap().len(), 3);
    // The second is for the spot check on its state.
    assert_eq!(std::fs::read_to_string(folder.path("rules/started")).unwrap().lines().count(), 2);
}

#[test]
fn a_command_that_is_no_plugin_is_refused_before_any_file() {
    for (command, words) in [
        ("'sh it.sh'", "a list of words"),
        ("[]", "a list of words"),
        ("['no-such-program']", "`no-such-program` cannot be started"),
        ("['true']", "gave no answer"),
        ("['sh', 'rules/it.sh', '2']", "it speaks protocol 2"),
    ] {
        let output = shop().run(&["measure", "in", &format!("--set=plugins.mine.command={command}")]);
        assert_says(&output.stderr, words);
        assert_eq!(output.code, 2);
    }
}

/// It measures the checksum of each scene, or gives the first that it `kept`. It never records `unused`.
fn measuring(kept: &str) -> Folder {
    let script = SCRIPT.replace(r#"[{"name": "n","#, r#"[{"name": "unused", "label": "u"}, {"name": "n","#);
    let script = script.replace(r#""value": 1}"#, r#""value": '$n'}"#).replace(r#""object": 0, "#, "");
    let script = script.replace(
        "    case $line",
        &format!("    case $line in *scene*) s=$(echo ${{line#*scene}} | cksum); n=${{{kept}:-${{s% *}}}};; esac\n    case $line"),
    );
    let profile = "domain = 'garment'\n[plugins.mine]\ncommand = ['sh', 'it.sh']\nn = { change = 0, of = 'total' }\nunused.max = 1";
    let pattern = |width| sheet(&format!("<rect width='{width}' height='200'/>"));
    Folder::new()
        .with("it.sh", script)
        .with("p.toml", profile)
        .with("a.svg", pattern(300.0))
        .with("b.svg", pattern(310.0))
}

fn failed_claims(folder: &Folder) -> Vec<Value> {
    let checks = folder.json(&["plugin", "check", "sh", "it.sh"])["checks"].take();
    let failed = checks.as_array().into_iter().flatten().filter(|check| check["faults"][0].is_string());
    failed.map(|check| check["claim"].clone()).collect()
}

#[test]
fn a_plugin_that_keeps_state_fails_its_check_and_hides_no_change() {
    let verdict = |folder: &Folder| folder.json(&["compare", "a.svg", "b.svg", "--profile=p.toml"])["verdict"].take();
    assert_eq!([verdict(&measuring("nothing")), verdict(&measuring("n"))], ["review", "error"]);
    assert!(failed_claims(&measuring("n")).contains(&"is deterministic".into()));
}

#[test]
fn a_metric_that_is_never_recorded_fails_the_check_and_its_limit_gets_a_note() {
    let folder = measuring("nothing")
        .with("imvar.toml", "profile = 'p.toml'\n[generator]\ncommand = ['cp', 'a.svg', '{output}']");
    assert_eq!(failed_claims(&folder), ["records every metric"]);
    let folder = folder.with("row.json", r#"{"name": "anna"}"#);
    folder.run(&["add", "panel", "--inputs=row.json"]);
    for words in [&["compare", "a.svg", "b.svg", "--profile=p.toml"][..], &["run"]] {
        crate::support::assert_wording(&folder.run(words).stderr);
    }
}
