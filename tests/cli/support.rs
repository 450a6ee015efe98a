//! Runs the binary in a folder of its own.

use serde_json::Value;
use tempfile::TempDir;

pub(crate) use crate::common::{assert_fields, assert_wording, has_fields};

pub(crate) struct Folder(TempDir);

pub(crate) struct Output {
    pub(crate) code: i32,
    pub(crate) stdout: String,
    pub(crate) stderr: String,
}

impl Folder {
    pub(crate) fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    pub(crate) fn path(&self, name: &str) -> std::path::PathBuf {
        self.0.path().join(name)
    }

    pub(crate) fn with(self, name: &str, content: impl AsRef<[u8]>) -> Self {
        let path = self.path(name);
        std::fs::create_dir_all(path.parent().unwrap()).unwrap();
        std::fs::write(path, content).unwrap();
        self
    }

    pub(crate) fn run(&self, arguments: &[&str]) -> Output {
        self.run_with(arguments, &[])
    }

    /// As on a machine that has no other program, such as GDAL.
    pub(crate) fn run_alone(&self, arguments: &[&str]) -> Output {
        self.run_with(arguments, &[("PATH", "")])
    }

    pub(crate) fn run_with(&self, arguments: &[&str], variables: &[(&str, &str)]) -> Output {
        let mut command = assert_cmd::cargo::cargo_bin_cmd!("imvar");
        let output =
            command.current_dir(self.0.path()).args(arguments).envs(variables.iter().copied()).output().unwrap();
        let [stdout, stderr] = [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
        Output { code: output.status.code().unwrap(), stdout, stderr }
    }

    pub(crate) fn json(&self, arguments: &[&str]) -> Value {
        let output = self.run(&[arguments, &["--format", "json"]].concat());
        serde_json::from_str(&output.stdout).unwrap_or_else(|_| panic!("no JSON: {}", output.stderr))
    }
}

/// A sheet on which a unit is a millimetre, and lines are stroked and not filled.
pub(crate) fn sheet(content: &str) -> String {
    format!(
        "<svg xmlns='http://www.w3.org/2000/svg' xmlns:xlink='http://www.w3.org/1999/xlink' width='2000mm' \
         height='2000mm' viewBox='0 0 2000 2000' fill='none' stroke='black'>\n{content}\n</svg>"
    )
}

/// A [`sheet`] with room on every side of the origin.
pub(crate) fn roomy_sheet(content: &str) -> String {
    sheet(content).replace("'2000mm'", "'10000mm'").replace("'0 0 2000 2000'", "'-5000 -5000 10000 10000'")
}

/// What `measure` says of one file.
pub(crate) fn measure_file(name: &str, content: impl AsRef<[u8]>, flags: &[&str]) -> Value {
    let file = Folder::new().with(name, content).json(&[&["measure", name], flags].concat())["files"][0].take();
    assert!(file["error"].is_null(), "{}", file["error"]);
    file
}

/// What `measure` says of a [`sheet`].
pub(crate) fn measure(content: &str) -> Value {
    measure_file("a.svg", sheet(content), &[])
}

/// One metric of every piece, in the order of the file.
pub(crate) fn each(file: &Value, metric: &str) -> Vec<f64> {
    let objects = file["objects"].as_array().unwrap();
    objects.iter().map(|object| (object["metrics"][metric].as_f64().unwrap() * 1000.0).round() / 1000.0).collect()
}

pub(crate) fn names(file: &Value) -> Vec<&str> {
    file["objects"].as_array().unwrap().iter().map(|object| object["name"].as_str().unwrap()).collect()
}

/// The case that `compare` makes of two [`roomy_sheet`]s.
pub(crate) fn compare(baseline: &str, candidate: &str, flags: &[&str]) -> Value {
    let folder = Folder::new().with("a.svg", roomy_sheet(baseline)).with("b.svg", roomy_sheet(candidate));
    let case = folder.json(&[&["compare", "a.svg", "b.svg"], flags].concat())["cases"][0].take();
    assert!(case["error"].is_null(), "{}", case["error"]);
    case
}

/// What [`shown`] gives for two files, each with its name.
pub(crate) fn between(
    baseline: (&str, impl AsRef<[u8]>),
    candidate: (&str, impl AsRef<[u8]>),
    flags: &[&str],
) -> Vec<Value> {
    let folder = Folder::new().with(baseline.0, baseline.1).with(candidate.0, candidate.1);
    let case = folder.json(&[&["compare", baseline.0, candidate.0], flags].concat())["cases"][0].take();
    assert!(case["error"].is_null(), "{}", case["error"]);
    shown(&case)
}

/// The findings of a case or a file that a person is shown: those that no other explains.
pub(crate) fn shown(case: &Value) -> Vec<Value> {
    case["findings"].as_array().unwrap().iter().filter(|finding| finding["explained_by"].is_null()).cloned().collect()
}

/// What `check` shows of a file, which must need review.
pub(crate) fn defects(folder: &Folder, arguments: &[&str]) -> Vec<Value> {
    let arguments = [&["check"], arguments].concat();
    assert_eq!(folder.run(&arguments).code, 1);
    shown(&folder.json(&arguments)["files"][0])
}

/// Whether one of the findings has these fields, which are written as for `json!`.
macro_rules! any_has {
    ($findings:expr, $($pattern:tt)+) => {
        $findings.iter().any(|finding| $crate::support::has_fields(finding, &serde_json::json!($($pattern)+)))
    };
}
pub(crate) use any_has;

/// Asserts [`any_has`].
macro_rules! assert_any {
    ($findings:expr, $($pattern:tt)+) => {{
        let findings = &$findings;
        assert!($crate::support::any_has!(findings, $($pattern)+), "not among {:#}", serde_json::json!(findings));
    }};
}
pub(crate) use assert_any;

/// Holds the findings' messages against the snapshot, for what only they tell, and hands the findings on.
pub(crate) fn worded(findings: Vec<Value>) -> Vec<Value> {
    assert_wording(&findings.iter().map(sentence).collect::<Vec<_>>().join("\n"));
    findings
}

/// What is [`shown`], as sentences.
pub(crate) fn said(case: &Value) -> Vec<String> {
    shown(case).iter().map(sentence).collect()
}

fn sentence(finding: &Value) -> String {
    format!("{}: {}", finding["object"].as_str().unwrap_or("sheet"), finding["message"].as_str().unwrap())
}

/// Within the 0.01% that area and length are promised to.
#[track_caller]
pub(crate) fn assert_close(measured: &Value, exact: f64) {
    let measured = measured.as_f64().unwrap();
    assert!((measured - exact).abs() <= 1e-4 * exact, "{measured} is not {exact}");
}

/// The message with which `measure` refuses a file.
pub(crate) fn refusal(name: &str, content: impl AsRef<[u8]>) -> String {
    let output = Folder::new().with(name, content).run(&["measure", name]);
    assert_eq!((output.code, output.stdout.as_str()), (2, ""), "{}", output.stderr);
    assert!(output.stderr.starts_with(&format!("error: {name}")), "{}", output.stderr);
    output.stderr
}

#[track_caller]
pub(crate) fn assert_says(text: &str, words: &str) {
    assert!(text.contains(words), "{text:?} does not say {words:?}");
}
