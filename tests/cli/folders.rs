//! Whole folders, and the shape of the output.

use serde_json::json;

use crate::support::{Folder, assert_close, assert_fields, assert_wording, sheet, shown, worded};

fn skirt(length: f64) -> String {
    sheet(&format!("<path id='skirt' d='M0 0H200L260 {length}H0Z'/>"))
}

fn folders() -> Folder {
    let pairs = [("same", 500.0), ("sub/little", 500.8), ("much", 530.0)];
    let with_pair = |folder: Folder, (name, length)| {
        folder.with(&format!("old/{name}.svg"), skirt(500.0)).with(&format!("new/{name}.svg"), skirt(length))
    };
    pairs
        .into_iter()
        .fold(Folder::new(), with_pair)
        .with("old/gone.svg", skirt(500.0))
        .with("new/fresh.svg", skirt(500.0))
}

#[test]
fn every_file_gets_a_verdict_and_an_error_stops_no_other() {
    let folder =
        folders().with("old/broken.svg", skirt(500.0)).with("new/broken.svg", "<svg").with("new/.DS_Store", "");
    let report = folder.json(&["compare", "old", "new"]);
    let verdicts: Vec<_> =
        report["cases"].as_array().unwrap().iter().map(|case| json!([case["name"], case["verdict"]])).collect();
    let expected = json!([
        ["broken.svg", "error"],
        ["fresh.svg", "new"],
        ["gone.svg", "review"],
        ["much.svg", "review"],
        ["same.svg", "pass"],
        ["sub/little.svg", "review"]
    ]);
    assert_eq!((json!(verdicts), &report["schema"], &report["verdict"]), (expected, &json!(1), &json!("error")));

    let output = folder.run(&["compare", "old", "new"]);
    assert_eq!(output.code, 2);
    assert_fields!(report["passed_over"], [{"path": ".DS_Store"}]);
}

#[test]
fn text_puts_the_worst_first() {
    let output = folders().run(&["compare", "old", "new"]);
    assert_wording(&output.stdout);
    assert_eq!((output.code, output.stderr.as_str()), (1, ""));
}

#[test]
fn unchanged_objects_are_listed_on_request() {
    let folder = folders();
    let case = |flags: &[&str]| {
        folder.json(&[&["compare", "old/same.svg", "new/same.svg"], flags].concat())["cases"][0].take()
    };
    assert_eq!(case(&[])["objects"], json!([]));
    assert_eq!(case(&["--all"])["counts"], json!({"added": 0, "removed": 0, "modified": 0, "unchanged": 1}));
    assert_close(&case(&["--all"])["objects"][0]["metrics"]["area_mm2"], 115_000.0);
}

#[test]
fn the_papers_method_judges_the_total_and_counts_its_bands() {
    let report = folders().json(&["compare", "old", "new", "--profile=garment-totals"]);
    let bands = json!([
        {"range": "under 500 px²", "cases": 1}, {"range": "500 to 1,000 px²", "cases": 0},
        {"range": "1,000 to 40,000 px²", "cases": 1}, {"range": "over 40,000 px²", "cases": 1}
    ]);
    assert_eq!(report["bands"], bands);
    assert_fields!(worded(shown(&report["cases"][2]))[0], {"metric": "area_mm2", "old": 115_000, "new": 121_900, "limit": 280});
    assert_eq!(report["cases"][4]["verdict"], "pass");
}
