//! Drafts small scripts in a suite of their own, and reads the SVG back.

use std::fs;
use std::path::Path;

use imvar_drafter::{DraftError, draft};
use kurbo::{BezPath, Point};
use serde_json::{Value, json};
use tempfile::TempDir;

/// The SVG has three decimals, and curves are flattened to a hundredth of a millimetre.
pub(crate) const DRAWN_MM: f64 = 0.02;

/// One line that leaves `p` a closed piece, 200 wide and 100 high, with its corners in `a` to `d`.
pub(crate) const PANEL: &str = "let a = point(0, 0); let b = a.right(200); let c = b.down(100); let d = a.down(100); \
    let p = piece(\"Panel\"); p.seam(\"top\", line(a, b)); p.seam(\"side\", line(b, c)); \
    p.seam(\"hem\", line(c, d)); p.seam(\"centre\", line(d, a));";

pub(crate) fn suite(files: &[(&str, &str)]) -> TempDir {
    let folder = TempDir::new().unwrap();
    for (name, text) in files {
        let path = folder.path().join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, text).unwrap();
    }
    folder
}

pub(crate) fn draft_in(folder: &Path, inputs: &Value) -> Result<String, DraftError> {
    draft(folder, Path::new("model.rhai"), inputs.as_object().unwrap())
}

pub(crate) fn drafted_for(script: &str, inputs: &Value) -> Result<String, DraftError> {
    draft_in(suite(&[("model.rhai", script)]).path(), inputs)
}

pub(crate) fn drafted(script: &str) -> String {
    drafted_for(script, &json!({})).unwrap()
}

pub(crate) fn error(script: &str) -> DraftError {
    drafted_for(script, &json!({})).unwrap_err()
}

/// The file and the line at which a script went wrong.
pub(crate) fn place(error: &DraftError) -> (&str, Option<usize>) {
    let DraftError::Script { at, .. } = error else { panic!("no script's error: {error}") };
    (&at.file, at.line)
}

/// The value of a script's last expression, as it would be written on a label.
pub(crate) fn value_for(script: &str, inputs: &Value) -> String {
    let script = format!("let value = {{ {script} }}; {PANEL} p.label(`${{value}}`); draw(p);");
    texts(&drafted_for(&script, inputs).unwrap()).pop().unwrap()
}

pub(crate) fn value(script: &str) -> String {
    value_for(script, &json!({}))
}

#[track_caller]
pub(crate) fn assert_near(actual: f64, expected: f64, tolerance: f64) {
    assert!((actual - expected).abs() <= tolerance, "{actual} is not {expected} ± {tolerance}");
}

pub(crate) fn texts(svg: &str) -> Vec<String> {
    let document = roxmltree::Document::parse(svg).unwrap();
    let texts = document.descendants().filter(|node| node.has_tag_name("text"));
    texts.map(|node| node.text().unwrap_or_default().trim().to_owned()).collect()
}

/// The points of each path with a class or a seam name, in the script's coordinates. A ring repeats its first.
pub(crate) fn paths(svg: &str, name: &str) -> Vec<Vec<Point>> {
    let document = roxmltree::Document::parse(svg).unwrap();
    let named =
        document.descendants().filter(|it| [it.attribute("class"), it.attribute("data-seam")].contains(&Some(name)));
    let points = |data: &str| {
        let mut points: Vec<_> = BezPath::from_svg(data).unwrap().iter().filter_map(|it| it.end_point()).collect();
        points.extend(data.ends_with('Z').then_some(points[0]));
        points
    };
    named.filter_map(|node| node.attribute("d")).map(points).collect()
}
