//! Findings, groups and titles come in the profile's order of harm, whatever their amounts.

use serde_json::Value;

use crate::support::{Folder, assert_wording, sheet};

const BEFORE: &str = "<g id='front'><path d='M0 0H300L340 500H0Z'/></g>
    <g id='back'><path d='M500 0H760L800 560H500Z'/><text x='590' y='200'>Cut 2 from fabric</text></g>";

/// A long guide line is new in all three cases. The front is wider in two, and the back is cut once in one.
fn folder() -> Folder {
    let guided = BEFORE.replace("560H500Z'/>", "560H500Z'/><path d='M540 60L700 500'/>");
    let wider = guided.replace("L340 500", "L343 500");
    let cases = [("a", guided), ("b", wider.clone()), ("c", wider.replace("Cut 2", "Cut 1"))];
    cases.iter().fold(Folder::new(), |folder, (name, after)| {
        folder.with(&format!("old/{name}.svg"), sheet(BEFORE)).with(&format!("new/{name}.svg"), sheet(after))
    })
}

/// The plugins of the findings that stand in the last case, in their order.
fn plugins(report: &Value) -> Vec<&str> {
    let findings = report["cases"][2]["findings"].as_array().unwrap().iter();
    let standing = findings.filter(|it| it["severity"] == "review" && it["explained_by"].is_null());
    let mut plugins: Vec<_> = standing.map(|it| it["plugin"].as_str().unwrap()).filter(|&it| it != "seams").collect();
    plugins.dedup();
    plugins
}

#[test]
fn cutting_comes_before_a_seam_line_and_a_guide_line_last() {
    let folder = folder();
    let report = folder.json(&["compare", "old", "new"]);
    assert_eq!(plugins(&report), ["cutting", "shape", "marks"]);
    assert_wording(&folder.run(&["compare", "old", "new", "--format", "markdown"]).stdout);
}

#[test]
fn a_profile_has_its_own_order_and_may_name_only_what_there_is() {
    let folder = folder();
    let report = folder.json(&["compare", "old", "new", "--set", "harm.high=['inner_line_shift_mm:inner line', '*']"]);
    assert_eq!(plugins(&report), ["marks", "cutting", "shape"]);
    assert_eq!(report["cases"][0]["findings"][0]["harm"], "high");

    let refused = folder.run(&["compare", "old", "new", "--set", "harm.low=['notchs']"]);
    assert_eq!(refused.code, 2);
    assert_wording(&refused.stderr);
}
