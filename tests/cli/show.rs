//! `imvar show`.

use crate::support::{Folder, assert_fields, assert_wording, sheet};

const PATTERN: &str = "<path class='fabric' d='M0 0H300L320 500H0Z'/><path class='tick' d='M0 99h6M0 199h6'/>
    <text x='50' y='50'>Front &lt;b&gt; &amp; co</text><path class='guide' d='M0 900H700'/>
    <circle class='logo' cx='900' cy='90' r='40' fill='red' stroke='none'/>";

fn classes_drawn(folder: &Folder) -> Vec<String> {
    let svg = std::fs::read_to_string(folder.path("shown.svg")).unwrap();
    let picture = roxmltree::Document::parse(&svg).unwrap();
    let lines = picture.descendants().filter(|node| node.has_tag_name("title"));
    lines
        .map(|title| format!("{}: {}", title.parent().unwrap().attribute("class").unwrap(), title.text().unwrap()))
        .collect()
}

#[test]
fn draws_each_line_as_it_was_read_and_lists_the_names_for_a_profile() {
    let folder = Folder::new().with("a.svg", sheet(PATTERN));
    let output = folder.run(&["show", "a.svg", "--output", "shown.svg"]);
    assert_eq!(output.code, 0);
    assert_wording(&output.stdout);
    let front = ["outline", "detail", "notch"].map(|role| format!("{role}: Front <b> & co"));
    assert_eq!(classes_drawn(&folder), [&["furniture: logo".into(), "rest: line".into()], &front[..]].concat());

    let ignoring = folder.json(&["show", "a.svg", "--output", "shown.svg", "--set=reader.ignore=guide"]);
    assert_eq!((&ignoring["rest"], &ignoring["furniture"]["ignored drawing"]), (&serde_json::json!({}), &1.into()));
}

#[test]
fn shows_a_sheet_on_which_no_piece_was_found() {
    let folder = Folder::new().with("a.svg", sheet("<path d='M0 0H700'/>"));
    assert_fields!(folder.json(&["show", "a.svg", "--output", "shown.svg"]), {"objects": []});
    assert_eq!(classes_drawn(&folder), ["rest: line"]);
}

#[test]
fn never_draws_over_the_image() {
    let folder = Folder::new().with("a.svg", sheet(PATTERN));
    assert_eq!(folder.run(&["show", "a.svg", "--output", "./a.svg"]).code, 2);
    assert_eq!(std::fs::read_to_string(folder.path("a.svg")).unwrap(), sheet(PATTERN));
}
