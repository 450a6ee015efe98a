//! Assertions for every test of the binary.
//!
//! A test asserts on fields with [`assert_fields`]. What only a sentence tells, such as the cause of an error, goes
//! through [`assert_wording`]. After rewording a message, run the tests with `INSTA_UPDATE=always`, and review the diff.

use std::cell::Cell;
use std::collections::BTreeMap;
use std::sync::{Mutex, PoisonError};

use serde_json::Value;

/// Whether a value has all that a pattern has.
///
/// Objects may have more keys, and null stands for a key that is absent. Lists match item by item. A whole number is
/// met to within 0.05, as a message would round it, and a fraction to half of its last digit.
pub(crate) fn has_fields(actual: &Value, pattern: &Value) -> bool {
    match (actual, pattern) {
        (Value::Object(_), Value::Object(fields)) => fields.iter().all(|(key, field)| has_fields(&actual[key], field)),
        (Value::Array(items), Value::Array(patterns)) => {
            items.len() == patterns.len() && items.iter().zip(patterns).all(|(item, pattern)| has_fields(item, pattern))
        }
        (Value::Number(actual), Value::Number(expected)) => {
            let decimals = expected.to_string().split_once('.').map_or(1, |(_, fraction)| fraction.len());
            let error = actual.as_f64().zip(expected.as_f64()).map(|(actual, expected)| (actual - expected).abs());
            error.is_some_and(|error| error * 10_f64.powf(decimals as f64) <= 0.5)
        }
        _ => actual == pattern,
    }
}

/// Asserts [`has_fields`], with a pattern that is written as for `json!`.
macro_rules! assert_fields {
    ($actual:expr, $($pattern:tt)+) => {{
        let (actual, pattern) = (serde_json::json!($actual), serde_json::json!($($pattern)+));
        assert!($crate::common::has_fields(&actual, &pattern), "{pattern} is not in {actual:#}");
    }};
}
pub(crate) use assert_fields;

/// Asserts that a text reads as recorded in the one snapshot of this test program, under the test's name and the
/// number of the call.
pub(crate) fn assert_wording(text: &str) {
    const FOLDER: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/snapshots");
    const HEADING: &str = "\n=== ";
    thread_local!(static CALLS: Cell<u32> = const { Cell::new(0) });
    static SNAPSHOT: Mutex<()> = Mutex::new(());

    CALLS.set(CALLS.get() + 1);
    let key = format!("{} {:02}", std::thread::current().name().unwrap_or_default(), CALLS.get());
    let text = redacted(text);
    let _only_writer = SNAPSHOT.lock().unwrap_or_else(PoisonError::into_inner);
    let recorded = std::fs::read_to_string(format!("{FOLDER}/{}.snap", env!("CARGO_CRATE_NAME"))).unwrap_or_default();
    let entries = recorded.split(HEADING).skip(1).filter_map(|entry| entry.split_once('\n'));
    let mut entries: BTreeMap<_, _> = entries.map(|(key, text)| (key, text.trim_end())).collect();
    assert!(!text.is_empty(), "nothing was said");
    if entries.insert(&key, &text) != Some(&text) {
        let entries: Vec<_> = entries.iter().map(|(key, text)| format!("{HEADING}{key}\n{text}\n")).collect();
        insta::with_settings!({ snapshot_path => FOLDER, prepend_module_to_snapshot => false, omit_expression => true }, {
            insta::assert_snapshot!(env!("CARGO_CRATE_NAME"), format!("What imvar says, by test.\n{}", entries.concat()));
        });
    }
}

/// Without what differs from run to run: temporary folders, hashes, times, users and git's own words.
fn redacted(text: &str) -> String {
    let is_hash = |word: &str| word.len() >= 8 && word.bytes().all(|byte| byte.is_ascii_hexdigit());
    let temporary = format!("{}/.tmp", std::env::temp_dir().to_string_lossy().trim_end_matches('/'));
    let mut text = text.trim_end().replace(env!("CARGO_MANIFEST_DIR"), "[repository]");
    while let Some(at) = text.find(&temporary) {
        text.replace_range(at..at + temporary.len() + "XXXXXX".len(), "[folder]");
    }
    while let Some(at) = text.find(" UTC") {
        text.replace_range(at - "2026-01-05 12:00".len()..at + " UTC".len(), "[time]");
    }
    if let Some(at) = text.find("fatal: ") {
        text.replace_range(at.., "[git's words]");
    }
    let is_date = |word: &str| word.split('-').map(str::len).eq([4, 2, 2]);
    let without_decider = |line: &str| {
        let (state, decision) = line.split_once("  by ")?;
        let (date, note) = decision.split_once(", ")?.1.split_at_checked("2026-01-05".len())?;
        is_date(date).then(|| format!("{state}  by [user], [date]{note}"))
    };
    let text = text.lines().map(|line| without_decider(line).unwrap_or(line.to_owned())).collect::<Vec<_>>().join("\n");
    let words = text.split_inclusive(|letter: char| !letter.is_alphanumeric()).flat_map(|piece| {
        let (word, end) = piece.split_at(piece.trim_end_matches(|letter: char| !letter.is_alphanumeric()).len());
        [if is_hash(word) { "[hash]" } else { word }, end]
    });
    words.collect()
}
