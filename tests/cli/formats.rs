//! CSV, JUnit, Markdown and the HTML folder, with names that would be markup or formulas if they were let.

use crate::support::{Folder, assert_wording, sheet};

const NAME: &str = "=SUM(1)*[x](y)&'<b>";
const LABEL: &str = "</script><img src=x> @all";

fn panel(width: u32) -> String {
    let label = LABEL.replace('<', "&lt;");
    sheet(&format!("<g><path d='M10 10h{width}v500h-{width}z'/><text x='50' y='200' font-size='20'>{label}</text></g>"))
}

/// One case of each verdict.
fn folders() -> Folder {
    let changed = format!("{NAME}.svg");
    Folder::new()
        .with(&format!("a/{changed}"), panel(300))
        .with(&format!("b/{changed}"), panel(320))
        .with("a/same.svg", panel(300))
        .with("b/same.svg", panel(300))
        .with("b/new.svg", panel(300))
        .with("a/broken.svg", panel(300))
        .with("b/broken.svg", "<svg")
}

fn printed(format: &str) -> String {
    let output = folders().run(&["compare", "a", "b", "--format", format]);
    assert_eq!(output.code, 2);
    output.stdout
}

#[test]
fn csv_has_a_row_for_every_case_and_no_formula() {
    let printed = printed("csv");
    let rows: Vec<_> = csv::Reader::from_reader(printed.as_bytes()).into_records().map(Result::unwrap).collect();
    let mut cases: Vec<_> = rows.iter().map(|row| format!("{} {}", &row[1], &row[0])).collect();
    cases.dedup();
    assert_eq!(cases, [&format!("review '{NAME}.svg"), "error broken.svg", "new new.svg", "pass same.svg"]);
    assert!(rows.iter().any(|row| (&row[3], &row[6], &row[8]) == (LABEL, "seam_change_mm", "20")), "{printed}");
}

#[test]
fn junit_counts_each_verdict_and_keeps_names_as_text() {
    let printed = printed("junit");
    let document = roxmltree::Document::parse(&printed).unwrap();
    let totals = ["tests", "failures", "errors"].map(|key| document.root_element().attribute(key).unwrap());
    assert_eq!(totals, ["4", "2", "1"]);
    let changed = document.descendants().find(|node| node.attribute("name") == Some(&format!("{NAME}.svg"))).unwrap();
    assert!(changed.first_element_child().unwrap().text().unwrap().contains(LABEL));
}

#[test]
fn markdown_has_the_groups_and_errors_and_no_markup_of_a_user() {
    let printed = printed("markdown");
    assert_wording(&printed);
    for markup in ["<", "[x]", ")*", "@all"] {
        assert!(!printed.contains(markup), "{markup} is in:\n{printed}");
    }
}

#[test]
fn a_report_replaces_an_earlier_one_and_nothing_else() {
    let folder = folders().with("site/index.html", "mine");
    let refused = folder.run(&["compare", "a", "b", "--html", "site"]);
    assert_eq!((refused.code, refused.stdout.as_str()), (2, ""));
    assert_wording(&refused.stderr);

    let details = || std::fs::read_dir(folder.path("report/cases")).unwrap().count();
    assert_wording(&folder.run(&["compare", "a", "b", "--html", "report"]).stdout);
    assert_eq!(details(), 3);
    assert_eq!(folder.run(&["compare", "a", "a", "--html", "report"]).code, 0);
    assert_eq!(details(), 0);
}
