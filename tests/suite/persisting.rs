//! Generators that stay.

use serde_json::json;

use crate::common::assert_wording;
use crate::workshop::{Recorded, Workshop, column, wait_until_ended};

const SUITE_FILE: &str =
    "[generator]\ncommand = ['sh', 'serve.sh']\npersistent = true\nharmless = ['calls', 'started']\n";

/// It draws with `draw.sh`, whose model sees how many cases the process has `served` before.
const SERVER: &str = r#"
echo $$ >> started
field() { printf '%s' "$line" | sed "s/.*\"$1\":\"\{0,1\}\([^\",]*\).*/\1/"; }
export served=0 server=$$
while read -r line; do
    export priority=$(field priority) trace=$(field trace)
    if sh draw.sh "$(field model)" "$(field inputs)" "$(field output)" < /dev/null
    then echo '{"ok": true}'
    else echo '{"ok": false, "error": "no such dart"}'
    fi
    served=$((served + 1))
done"#;

fn accepted() -> Workshop {
    let shop = Workshop::accepted();
    shop.write("imvar.toml", SUITE_FILE).write("serve.sh", SERVER).write("started", "");
    shop
}

/// How many processes were started since the last time.
fn starts(shop: &Workshop) -> usize {
    let count = shop.read("started").lines().count();
    shop.write("started", "");
    count
}

#[test]
fn one_process_draws_all_that_passes_and_ends_with_the_run() {
    let shop = accepted();
    shop.write("panel.sh", "printf 'drawing {'; echo").imvar("run --jobs 1").success();
    wait_until_ended(&shop.path("started"));
    assert_eq!(starts(&shop), 1);
    shop.imvar("run --jobs 1 --shard 1/1 --out shard").success();
    assert_eq!(starts(&shop), 1);
    shop.imvar("merge shard").success();
    shop.imvar("run --jobs 1 --twice").success();
    assert_eq!(starts(&shop), 3);
}

#[test]
fn a_failure_a_crash_and_a_hang_each_cost_one_case() {
    for fault in ["echo 'at the hem' >&2; exit 1", "kill -9 $server", "sleep 600", "exit 0", r#"echo '{"ok": 1}'"#] {
        let shop = accepted();
        shop.write("imvar.toml", format!("{SUITE_FILE}timeout_s = 2"));
        let cases = shop.write("panel.sh", format!("if [ $name = ben ]; then {fault}; fi")).cases("run --jobs 1");
        assert_eq!(column(&cases, "verdict"), ["pass", "error", "pass"], "{fault}");
        assert_wording(cases[1]["error"].as_str().unwrap());
    }
}

#[test]
fn what_leaks_from_earlier_cases_flags_nothing() {
    let shop = accepted();
    let leaked = shop.write("panel.sh", "width=$((width + 10 * served))").imvar("run --jobs 1").success();
    // Any of the cases may come second.
    let note = String::from_utf8_lossy(&leaked.get_output().stderr).into_owned();
    crate::common::assert_wording(
        &["anna", "ben", "cleo"].iter().fold(note, |note, name| note.replace(name, "[case]")),
    );
    shop.write("panel.sh", "[ $served = 0 ]").imvar("run --jobs 1").success();
}

#[test]
fn a_new_image_is_that_of_a_fresh_process() {
    let shop = Workshop::added();
    shop.write("imvar.toml", SUITE_FILE).write("serve.sh", SERVER).write("panel.sh", "width=$((width + 10 * served))");
    shop.imvar("run --jobs 1").code(1);
    shop.imvar("accept --all").success();
    shop.write("panel.sh", "").imvar("run").success();
}

/// Twenty cases that have never run, of 300 to 490 mm.
fn many() -> Workshop {
    let shop = Workshop::empty();
    let rows: Vec<_> = (0..20).map(|case| format!("c{case},{}\n", 300 + 10 * case)).collect();
    shop.write("bodies.csv", format!("name,width\n{}", rows.concat()))
        .imvar("add panel.sh --inputs bodies.csv")
        .success();
    shop.write("imvar.toml", SUITE_FILE).write("serve.sh", SERVER).write("started", "");
    shop
}

#[test]
fn new_and_flagged_cases_take_a_few_processes_and_keep_their_traces() {
    let shop = many();
    let event = r#"{\"priority\": 1, \"at\": \"panel.sh:1\", \"kind\": \"branch\", \"value\": $((width > 400))}"#;
    let model = format!("[ $priority = 0 ] || echo \"{event}\" >> \"$trace\"");
    assert_eq!(shop.write("panel.sh", &model).verdicts("run --jobs 1"), ["new"; 20]);
    // One for the first drawings, one for the sample, and one for the second drawings.
    assert_eq!(starts(&shop), 3);
    shop.imvar("accept --all").success();
    shop.gives("classes", 0, json!({"classes": [{"size": 11}, {"size": 9}]}));
    assert_eq!(
        shop.write("panel.sh", format!("width=$((width + 5)); {model}")).verdicts("run --jobs 1"),
        ["review"; 20]
    );
    // The very first drawing stands, and is traced in a process of its own.
    assert_eq!(starts(&shop), 4);
}

#[test]
fn no_baseline_has_what_one_case_leaves_for_some_later_ones() {
    for culprit in ["c3", "c17"] {
        let shop = many();
        let model = format!(
            "[ ! -e started.$server ] || [ $width -lt 450 ] || width=77; [ $name != {culprit} ] || touch started.$server"
        );
        shop.write("imvar.toml", SUITE_FILE.replace("'started'", "'started*'"));
        shop.write("panel.sh", model).imvar("run --jobs 1").code(1);
        shop.imvar("accept --all").success();
        shop.write("panel.sh", "").imvar("run").success();
    }
}

#[test]
fn a_value_that_a_used_process_leaves_out_is_in_the_trace_of_each_new_case() {
    let shop = many();
    let event = r#"{"priority": 1, "at": "panel.sh:1", "kind": "branch", "value": true}"#;
    shop.write("panel.sh", format!("[ $served != 0 ] || echo '{event}' >> $trace")).imvar("run --jobs 1").code(1);
    shop.imvar("accept --all").success();
    shop.gives("classes", 0, json!({"classes": [{"size": 20}]}));
}

#[test]
fn once_a_leak_is_seen_no_pass_of_a_used_process_counts() {
    let shop = accepted();
    // Whichever case comes second has changed, which its used process hides. The third shows the leak.
    let model = r#"
        [ $served != 1 ] || [ -e hidden ] || echo $name > hidden
        [ $served != 2 ] || width=77
        [ $served != 0 ] || [ "$(cat hidden)" != $name ] || width=88"#;
    let cases = shop.write("panel.sh", model).cases("run --jobs 1");
    let flagged: Vec<_> = cases.into_iter().filter(|case| case["verdict"] != "pass").collect();
    assert_eq!(column(&flagged, "name"), [format!("panel/{}", shop.read("hidden").trim())]);
}

#[test]
fn a_file_that_a_process_reads_once_counts_for_every_case() {
    let shop = accepted();
    let model = r#"[ $served != 0 ] || echo '{"priority": 1, "at": "ease.csv", "kind": "source"}' >> "$trace""#;
    shop.write("imvar.toml", format!("{SUITE_FILE}files = []")).write("panel.sh", model).write("ease.csv", "1");
    for first in ["run --jobs 1", "run --jobs 1 --affected"] {
        shop.imvar(first).success();
        shop.write("ease.csv", first);
        assert_eq!(shop.json("run --jobs 1 --affected")["left_out"], 0);
        assert_eq!(shop.json("run --affected")["left_out"], 3);
        shop.write("ease.csv", "");
    }
}

#[test]
fn a_stored_trace_is_that_of_a_fresh_process() {
    let shop = accepted();
    let event = r#"{\"priority\": 1, \"at\": \"panel.sh:1\", \"kind\": \"branch\", \"value\": $served}"#;
    shop.write("panel.sh", format!("[ $priority = 0 ] || echo \"{event}\" >> \"$trace\""));
    shop.imvar("run --jobs 1").success();
    shop.gives("classes", 0, json!({"classes": [{"size": 3}]}));
    starts(&shop);
    shop.imvar("run --jobs 1").success();
    assert_eq!(starts(&shop), 1);
}

#[test]
fn a_hunt_keeps_its_process_and_finds_only_what_a_fresh_one_shows() {
    let shop = accepted();
    shop.write("imvar.toml", format!("{SUITE_FILE}[inputs.width]\nrange = [300, 900]\nclasses = 20"));
    shop.imvar("hunt panel --budget 20 --keep-going --jobs 1").success();
    assert_eq!(starts(&shop), 1);
    shop.write("panel.sh", "[ $served -lt 3 ]").imvar("hunt panel --budget 20 --keep-going").success();
    let found = shop.write("panel.sh", "[ $width -lt 600 ]").json("hunt panel --budget 60");
    assert_eq!(found["failures"][0]["inputs"]["width"], 600);
}

#[test]
fn a_placeholder_is_refused_with_its_line() {
    let shop = accepted();
    shop.write("imvar.toml", SUITE_FILE.replace("'serve.sh'", "'{model}'"));
    shop.imvar("run").code(2).says_as_recorded();
}

#[test]
fn a_line_of_a_log_is_no_answer() {
    let shop = accepted();
    let log = [
        r#"{"fonts": {"ok": true}}"#,
        r#"health: {"ok": true}"#,
        r#"{"level": "warn", "ok": false}"#,
        r#"{"ok": true, "step": 1}"#,
    ];
    // More than a pipe holds, so that imvar has read the log before there is an image.
    shop.write("log", (log.join("\n") + "\n").repeat(2) + &"{\"ok\": false, \"a\": 1}\n".repeat(10_000))
        .write("panel.sh", "cat log")
        .imvar("run anna")
        .success();
}

#[test]
fn a_resumed_run_keeps_no_pass_of_a_used_process_whose_module_has_changed() {
    let shop = accepted();
    let report = r#"[ $served != 0 ] || echo '{"priority": 1, "at": "blocks.sh", "kind": "source"}' >> $trace"#;
    shop.write("blocks.sh", "").write("panel.sh", format!(". ./blocks.sh; {report}")).imvar("run --jobs 1").success();
    assert_eq!(
        shop.write("blocks.sh", "[ $name != cleo ] || width=600").verdicts("run --resume"),
        ["pass", "pass", "review"]
    );
}
