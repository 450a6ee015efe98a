//! What a release stored opens whole in every later one, and what a later one stored is left alone.
//!
//! The files in `tests/fixtures/format-1` are never to change. Its `output` is what imvar printed for that suite.

use std::fs;
use std::path::Path;

use serde_json::{Value, json};
use walkdir::WalkDir;

use crate::workshop::{Recorded, Workshop, assert_refused_alike};

const FIXTURE: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/fixtures/format-1");

/// Its `.imvar` is kept as `local`, since that folder keeps itself out of git.
fn stored() -> Workshop {
    let (shop, suite) = (Workshop::bare(), Path::new(FIXTURE).join("suite"));
    for entry in WalkDir::new(&suite).min_depth(1).into_iter().flatten() {
        let copy = shop.path("").join(entry.path().strip_prefix(&suite).expect("it is inside"));
        let made = if entry.path().is_dir() { fs::create_dir(copy) } else { fs::copy(entry.path(), copy).map(drop) };
        made.expect("the fixture is copied");
    }
    fs::rename(shop.path("local"), shop.path(".imvar")).expect("the fixture has results");
    shop
}

fn sample(name: &str) -> Value {
    let json = fs::read(format!("{FIXTURE}/output/{name}.json")).expect("the sample is there");
    serde_json::from_slice(&json).expect("the sample is JSON")
}

/// Output may gain keys, and what is measured or worded anew may come out a little otherwise.
#[track_caller]
fn assert_holds(now: &Value, then: &Value, place: &str) {
    const WORDED_ANEW: [&str; 9] =
        ["version", "about", "meaning", "message", "first_message", "summary", "change", "changes", "id"];
    const REMEASURED: f64 = 1e-3;
    match (now, then) {
        (Value::Object(now), Value::Object(then)) => {
            for (key, then) in then {
                let now = now.get(key).unwrap_or_else(|| panic!("{place} has lost `{key}`"));
                if WORDED_ANEW.contains(&key.as_str()) {
                    assert_eq!(std::mem::discriminant(now), std::mem::discriminant(then), "{place}.{key}");
                } else {
                    assert_holds(now, then, &format!("{place}.{key}"));
                }
            }
        }
        (Value::Array(now), Value::Array(then)) => {
            // A metric that has come since may add a note.
            let is_new_note =
                |it: &&Value| it["severity"] == "note" && then.iter().all(|old| old["metric"] != it["metric"]);
            let now: Vec<_> = now.iter().filter(|it| !is_new_note(it)).collect();
            assert_eq!(now.len(), then.len(), "{place}");
            now.iter().zip(then).for_each(|(now, then)| assert_holds(now, then, &format!("{place}[]")));
        }
        _ => match now.as_f64().zip(then.as_f64()) {
            Some((now, then)) => {
                assert!((now - then).abs() <= REMEASURED * then.abs().max(1.0), "{place}: {now}, {then}");
            }
            None => assert_eq!(now, then, "{place}"),
        },
    }
}

#[test]
fn format_1_gives_the_output_that_it_gave() {
    let shop = stored();
    shop.imvar("export panel/cleo").success();
    let commands = [
        ("status", "status"),
        ("run", "run --resume"),
        ("classes", "classes"),
        ("explain", "explain panel/cleo --trace"),
        ("measure", "measure exported/candidate.svg"),
        ("compare", "compare exported/baseline.svg exported/candidate.svg --all"),
        ("plugin-list", "plugin list --profile garment-totals"),
    ];
    for (name, words) in commands {
        assert_holds(&shop.json(words), &sample(name), name);
    }
}

#[test]
fn format_1_has_every_image_and_can_be_worked_on() {
    let shop = stored();
    assert_eq!(shop.states(), ["pass", "accepted", "review", "rejected", "new", "error"]);
    shop.imvar("run --resume --html report").code(2);
    let pages = shop.files("report/cases").into_values().map(|page| String::from_utf8_lossy(&page).into_owned());
    assert_eq!(pages.filter(|page| page.contains("\"error\":null")).count(), 4);

    shop.imvar("undo panel/ben panel/dora").success();
    shop.imvar("forget panel/finn").success();
    shop.gives("accept --all", 0, json!({"cases": ["panel/ben", "panel/cleo", "panel/dora", "panel/emil"]}));
    assert_eq!(shop.verdicts("run"), ["pass"; 5]);
}

#[test]
fn format_1_keeps_the_faults_of_its_hunt() {
    stored().gives("hunt panel --add", 0, json!({"added": 1}));
}

#[test]
fn a_suite_of_a_newer_format_is_refused_untouched() {
    let raise = |file: &Path| {
        let text = fs::read_to_string(file).expect("it is read");
        fs::write(file, text.replace(r#""format": 1"#, r#""format": 2"#)).expect("it is written");
    };
    let [by_record, by_run, by_suite_file] = [stored(), stored(), stored()];
    raise(&by_record.record_with("panel/ben"));
    fs::remove_dir_all(by_record.path(".imvar")).expect("it is removed");
    raise(&by_run.path(".imvar/run.json"));
    by_suite_file.write("imvar.toml", "format = 2\nof_a_later_version = true");

    for shop in [by_record, by_run, by_suite_file] {
        shop.write("new.csv", "name,width\ngus,300\n");
        let before = shop.files("");
        let commands = [
            "run",
            "run --resume",
            "run --shard 1/2 --out shard",
            "add panel.rhai --inputs new.csv",
            "accept --all",
            "forget anna",
            "prune",
            "status",
            "explain anna",
            "export anna",
            "classes",
            "hunt panel",
            "review",
        ];
        assert_refused_alike(commands.map(|words| shop.imvar(words)));
        assert!(shop.files("") == before);
    }
}

#[test]
fn add_reads_other_records_only_after_one_has_been_replaced() {
    let shop = Workshop::added();
    let (record, new) = (shop.record_with("panel/ben"), shop.path("cases/new"));
    let newer = fs::read_to_string(&record).unwrap().replace(r#""format": 1"#, r#""format": 2"#);
    // Written in place, which neither imvar nor git does, it shows whether `add` reads it.
    fs::write(&record, &newer).unwrap();
    shop.write("order.csv", "name,width\ngus,300\n").imvar("add panel.sh --inputs order.csv").success();
    fs::write(&new, newer).and_then(|()| fs::rename(&new, &record)).unwrap();
    shop.imvar("add panel.sh --inputs order.csv").code(2).says_as_recorded();
}
