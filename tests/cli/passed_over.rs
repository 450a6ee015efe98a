//! The files of a folder that are not read.

use serde_json::{Value, json};

use crate::support::{Folder, assert_fields, assert_wording, sheet};

/// Two folders with the same pattern, and these files. An empty content leaves a file out of its side.
fn folders(files: &[(&str, &str, &str)]) -> Folder {
    let skirt = sheet("<path id='skirt' d='M0 0H200L260 500H0Z'/>");
    let mut folder = Folder::new().with("old/skirt.svg", &skirt).with("new/skirt.svg", &skirt);
    for &(name, old, new) in files {
        for (side, content) in [("old", old), ("new", new)].into_iter().filter(|(_, content)| !content.is_empty()) {
            folder = folder.with(&format!("{side}/{name}"), content);
        }
    }
    folder
}

fn pairs(list: &Value, keys: [&str; 2]) -> Vec<String> {
    let words = |item: &Value| keys.map(|key| item[key].as_str().unwrap().to_owned()).join(" ");
    list.as_array().unwrap().iter().map(words).collect()
}

/// The verdicts of the cases, and the reasons of the files that were passed over.
fn compared(folder: &Folder, flags: &[&str]) -> [Vec<String>; 2] {
    let report = folder.json(&[&["compare", "old", "new"], flags].concat());
    [pairs(&report["cases"], ["name", "verdict"]), pairs(&report["passed_over"], ["path", "reason"])]
}

fn picture(colour: png::ColorType) -> Vec<u8> {
    let mut bytes = Vec::new();
    let mut encoder = png::Encoder::new(&mut bytes, 1, 1);
    encoder.set_color(colour);
    encoder.write_header().unwrap().write_image_data(&[1, 2, 3][..colour.samples()]).unwrap();
    bytes
}

#[test]
fn an_image_that_changed_and_cannot_be_read_is_an_error_of_its_own() {
    let folder = folders(&[("skirt.EPS", "1", "2"), ("sub/gone.dwg", "1", ""), ("liver.nrrd.gz", "", "1")]);
    let output = folder.run(&["compare", "old", "new", "--html", "report"]);
    assert_eq!(output.code, 2);
    assert_wording(&output.stderr);
    let [cases, passed_over] = compared(&folder, &[]);
    assert_eq!(cases, ["liver.nrrd.gz error", "skirt.EPS error", "skirt.svg pass", "sub/gone.dwg error"]);
    assert_eq!(passed_over, [""; 0]);

    assert_wording(&folder.run(&["compare", "old/skirt.EPS", "new/skirt.EPS"]).stderr);
}

#[test]
fn any_other_file_is_compared_byte_for_byte() {
    let files = [("a.npz", "1", "2"), (".cache/b", "1", "2"), ("gone.txt", "1", ""), ("fresh.txt", "", "1")];
    let report = folders(&files).json(&["compare", "old", "new"]);
    assert_fields!(report["cases"], [
        {"name": ".cache/b", "verdict": "review", "findings": [{"metric": "bytes_changed"}]},
        {"name": "a.npz", "verdict": "review", "findings": [{"metric": "bytes_changed"}]},
        {"name": "fresh.txt", "verdict": "new"},
        {"name": "gone.txt", "verdict": "review", "findings": [{"metric": "missing"}]},
        {"name": "skirt.svg", "verdict": "pass"},
    ]);
    assert_eq!(folders(&files).run(&["compare", "old", "new", "--html=report"]).code, 1);
}

#[test]
fn a_file_that_is_the_same_or_harmless_is_listed_once_and_fails_nothing() {
    let files = [("skirt.txt", "1", "1"), (".git/a.eps", "1", "2"), ("a.eps", "1", ""), ("THUMBS.DB", "", "1")];
    let folder = folders(&files).with("new/a.EPS", "1");
    let report = folder.json(&["compare", "old", "new"]);
    let expected = json!([
        {"path": "a.eps", "reason": "identical", "format": "PostScript"},
        {"path": "skirt.txt", "reason": "identical"},
        {"path": ".git", "reason": "harmless"},
        {"path": "THUMBS.DB", "reason": "harmless"},
    ]);
    assert_eq!((&report["verdict"], &report["passed_over"]), (&json!("pass"), &expected));

    for command in ["measure", "check"] {
        let listed = pairs(&folder.json(&[command, "old", "--skip=*.txt"])["passed_over"], ["path", "reason"]);
        assert_eq!(listed, ["old/a.eps unreadable", "old/skirt.txt skipped", "old/.git harmless"]);
        assert_wording(&folder.run(&[command, "old"]).stdout);
    }
}

#[test]
fn a_pattern_skips_by_name_by_path_or_by_folder() {
    let changed = ["a/x.PDF", "a/previews/y.jpg", "b/c/z.dwg", "b/z.dwg", "broken.svg"].map(|name| (name, "1", "2"));
    let folder = folders(&changed);
    let [cases, passed_over] =
        compared(&folder, &["--skip=*.pdf", "--skip=previews/", "--skip=b/*.dwg", "--skip=broken.*"]);
    assert_eq!(cases, ["b/c/z.dwg error", "skirt.svg pass"]);
    assert_eq!(passed_over, ["a/previews/y.jpg skipped", "a/x.PDF skipped", "b/z.dwg skipped", "broken.svg skipped"]);

    for pattern in ["--skip=[", "--skip=*"] {
        let output = folder.run(&["compare", "old", "new", pattern]);
        assert_eq!(output.code, 2);
        assert_wording(&output.stderr);
    }
}

#[test]
fn a_named_profile_hides_no_change_in_another_domain() {
    let folder = folders(&[("roads.shp", "1", "1"), ("roads.dbf", "1", "2")]);
    let [cases, passed_over] = compared(&folder, &["--profile=garment"]);
    assert_eq!(cases, ["roads.dbf error", "skirt.svg pass"]);
    assert_eq!(passed_over, ["roads.shp identical"]);
    // Where the shapefile is taken for an image, its table goes with it.
    assert_eq!(compared(&folder, &["--skip=*.shp"]), [["skirt.svg pass"], ["roads.shp skipped"]]);
}

#[test]
fn a_mask_stays_one_case_in_colour() {
    let (grey, colour) = (picture(png::ColorType::Grayscale), picture(png::ColorType::Rgb));
    let folder = folders(&[]).with("old/a.png", &grey).with("new/a.png", &grey);
    let folder = folder.with("old/b.png", &grey).with("new/b.png", &colour).with("new/skirt.png", &colour);
    let [cases, passed_over] = compared(&folder, &[]);
    assert_eq!(cases, ["a.png pass", "b.png error", "skirt.png new", "skirt.svg pass"]);
    assert_eq!(passed_over, [""; 0]);
}

#[test]
fn every_report_lists_them_as_text() {
    const NAME: &str = "=[a]&b.txt";
    let folder = folders(&[(NAME, "1", "1")]);
    let printed = |format| folder.run(&["compare", "old", "new", "--html=report", "--format", format]).stdout;
    assert_wording(&printed("text"));
    assert_wording(&printed("csv"));
    assert_wording(&printed("markdown"));

    let junit = printed("junit");
    let document = roxmltree::Document::parse(&junit).unwrap();
    let skipped = document.descendants().find(|node| node.has_tag_name("skipped")).unwrap().parent().unwrap();
    let totals = ["tests", "skipped"].map(|key| skipped.parent().unwrap().attribute(key).unwrap());
    assert_eq!((skipped.attribute("name"), totals), (Some(NAME), ["2", "1"]));
    assert!(std::fs::read_to_string(folder.path("report/results.js")).unwrap().contains(NAME));
}
