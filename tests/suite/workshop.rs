//! A suite in a temporary folder, and the means to work in it as a user does.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};
use std::thread::sleep;
use std::time::Duration;

use assert_cmd::assert::{Assert, OutputAssertExt};
use serde_json::Value;
use tempfile::TempDir;

use crate::common::{assert_fields, assert_wording};

pub(crate) const SUITE_FILE: &str = r#"
[generator]
command = ["sh", "draw.sh", "{model}", "{inputs}", "{output}"]
harmless = ["calls", "priorities", "go", "held", "id", "full", "aside"]
"#;

pub(crate) const BODIES: &str = "name,width\nanna,300\nben,400\ncleo,500\n";

pub(crate) struct Workshop(TempDir);

impl Workshop {
    pub(crate) fn bare() -> Self {
        Self(TempDir::new().expect("a temporary folder"))
    }

    /// A suite with the model `panel.sh` and no cases.
    pub(crate) fn empty() -> Self {
        let shop = Self::bare();
        shop.write("imvar.toml", SUITE_FILE).write("draw.sh", include_str!("draw.sh"));
        shop.write("panel.sh", "").write("bodies.csv", BODIES);
        shop
    }

    /// Three cases that have never run.
    pub(crate) fn added() -> Self {
        let shop = Self::empty();
        shop.imvar("add panel.sh --inputs bodies.csv").success();
        shop
    }

    /// Three cases with baselines.
    pub(crate) fn accepted() -> Self {
        let shop = Self::added();
        shop.imvar("run").code(1);
        shop.imvar("accept --all --by tester").success();
        shop.take_calls();
        shop
    }

    pub(crate) fn path(&self, file: &str) -> PathBuf {
        self.0.path().join(file)
    }

    pub(crate) fn write(&self, file: &str, content: impl AsRef<[u8]>) -> &Self {
        fs::write(self.path(file), content).expect("the file is written");
        self
    }

    pub(crate) fn read(&self, file: &str) -> String {
        fs::read_to_string(self.path(file)).expect("the file is read")
    }

    /// The binary, with these words as its first arguments.
    pub(crate) fn command(&self, words: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_imvar"));
        command.args(words.split_whitespace()).current_dir(self.0.path());
        command
    }

    pub(crate) fn imvar(&self, words: &str) -> Assert {
        self.command(words).assert()
    }

    pub(crate) fn start(&self, words: &str) -> Child {
        self.command(words).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().expect("imvar starts")
    }

    /// What a command prints as JSON.
    pub(crate) fn json(&self, words: &str) -> Value {
        let ended = self.imvar(&format!("{words} --format json"));
        serde_json::from_slice(&ended.get_output().stdout).unwrap_or_else(|_| panic!("{ended:?}"))
    }

    /// Asserts a command's exit code, and that its JSON has these fields.
    #[track_caller]
    #[expect(clippy::needless_pass_by_value, reason = "callers write the fields in place")]
    pub(crate) fn gives(&self, words: &str, code: i32, fields: Value) -> Assert {
        let ended = self.imvar(&format!("{words} --format json")).code(code);
        assert_fields!(serde_json::from_slice::<Value>(&ended.get_output().stdout).expect("JSON"), fields);
        ended
    }

    /// The cases that a command lists in its JSON.
    pub(crate) fn cases(&self, words: &str) -> Vec<Value> {
        self.json(words)["cases"].as_array().expect("a list of cases").clone()
    }

    /// The verdicts of a run, in the order of the cases' names.
    pub(crate) fn verdicts(&self, words: &str) -> Vec<String> {
        column(&self.cases(words), "verdict")
    }

    pub(crate) fn states(&self) -> Vec<String> {
        column(&self.cases("status"), "state")
    }

    /// The names that the generator was called for since the last time, in order.
    pub(crate) fn take_calls(&self) -> Vec<String> {
        let calls = fs::read_to_string(self.path("calls")).unwrap_or_default();
        self.write("calls", "");
        calls.lines().map(str::to_owned).collect()
    }

    /// Every file under a folder, with its bytes.
    pub(crate) fn files(&self, folder: &str) -> BTreeMap<PathBuf, Vec<u8>> {
        let entries = walkdir::WalkDir::new(self.path(folder)).into_iter().flatten();
        let files = entries.filter(|entry| entry.file_type().is_file()).map(walkdir::DirEntry::into_path);
        files.map(|path| (path.clone(), fs::read(path).expect("the file is read"))).collect()
    }

    /// The path of the record that holds a text.
    pub(crate) fn record_with(&self, text: &str) -> PathBuf {
        let holds = |bytes: &[u8]| String::from_utf8_lossy(bytes).contains(text);
        self.files("cases").into_iter().find(|(_, bytes)| holds(bytes)).expect("such a record").0
    }
}

pub(crate) fn column(cases: &[Value], key: &str) -> Vec<String> {
    cases.iter().map(|case| case[key].as_str().expect("a string").to_owned()).collect()
}

/// Waits for another process. The limit only keeps a broken test from hanging.
pub(crate) fn wait_until(mut has_happened: impl FnMut() -> bool) {
    for _ in 0..60_000 {
        if has_happened() {
            return;
        }
        sleep(Duration::from_millis(1));
    }
    panic!("it never happened");
}

/// Waits until the process whose id is in a file has ended.
pub(crate) fn wait_until_ended(id_file: &Path) {
    let id = fs::read_to_string(id_file).expect("a process id");
    wait_until(|| {
        let state = Command::new("ps").args(["-o", "stat=", "-p", id.trim()]).output().expect("ps runs").stdout;
        state.trim_ascii().first().is_none_or(|&letter| letter == b'Z')
    });
}

/// A pattern for a list of so many items.
pub(crate) fn any(count: usize) -> Value {
    vec![serde_json::json!({}); count].into()
}

/// A pattern for a list of so many cases with one verdict.
pub(crate) fn all(count: usize, verdict: &str) -> Value {
    vec![serde_json::json!({ "verdict": verdict }); count].into()
}

pub(crate) trait Recorded {
    /// Asserts that standard output reads as in the snapshot.
    fn prints_as_recorded(self) -> Self;
    /// Asserts that standard error does.
    fn says_as_recorded(self) -> Self;
}

impl Recorded for Assert {
    fn prints_as_recorded(self) -> Self {
        assert_wording(&String::from_utf8_lossy(&self.get_output().stdout));
        self
    }

    fn says_as_recorded(self) -> Self {
        assert_wording(&String::from_utf8_lossy(&self.get_output().stderr));
        self
    }
}

/// Asserts that all of these commands could not be done, and said the same, which is as in the snapshot.
pub(crate) fn assert_refused_alike(ended: impl IntoIterator<Item = Assert>) {
    let mut said: Vec<_> = ended.into_iter().map(|ended| ended.code(2).get_output().stderr.clone()).collect();
    said.dedup();
    assert_eq!(said.len(), 1, "{:?}", said.iter().map(|text| String::from_utf8_lossy(text)).collect::<Vec<_>>());
    assert_wording(&String::from_utf8_lossy(&said[0]));
}
