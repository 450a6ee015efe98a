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
    assert_eq!(std::fs::read_to_string(folder.path("rules/started")).unwrap().lines().count(), 1);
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
