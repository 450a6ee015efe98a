//! `check`, and defects in `compare`.

use serde_json::json;

use crate::support::{Folder, assert_any, assert_fields, assert_wording, compare, defects, sheet, shown, worded};

const SOUND: &str = "<path id='front' d='M0 0H300V500H0Z'/>";
const CROSSED: &str = "<path id='front' d='M0 0H300V500H-10L0 510Z'/>";

#[test]
fn check_names_each_defect() {
    let sheets = [
        (CROSSED, json!({"metric": "loop_mm2"})),
        ("<path d='M0 0H300V500H0V9'/>", json!({"metric": "outline_gap_mm", "value": 9})),
        (
            "<rect width='300' height='500'/><path class='sa' stroke-dasharray='2' d='M-10 8H310V510H-10Z'/>",
            json!({"metric": "allowance_intrusion_mm", "value": 8}),
        ),
        (
            "<rect width='300' height='500'/><path d='M-10 8H310V510H-10Z'/>",
            json!({"metric": "allowance_intrusion_mm", "value": 8}),
        ),
        ("<rect width='400' height='2'/>", json!({"metric": "narrowest_mm", "value": 2})),
        (
            "<rect width='1600' height='500'/><path class='grain' d='M99 99v300'/>",
            json!({"metric": "cloth_width_mm", "value": 1600}),
        ),
        (
            "<rect width='300' height='500'/><rect x='260' y='100' width='300' height='500'/>",
            json!({"metric": "overlap_mm", "value": 40}),
        ),
        (
            "<rect width='300' height='500'/><path class='notch' d='M400 100h6'/>",
            json!({"metric": "stray_notches", "value": 1}),
        ),
        (
            "<rect x='20' y='20' width='300' height='500'/><rect x='10' y='10' width='320' height='520'/>
             <path class='fold' d='M20 20v500'/>",
            json!({"metric": "fold_allowance_mm", "value": 10}),
        ),
        ("<rect width='30' height='40'/>", json!({"metric": "largest_piece_mm"})),
        ("<rect width='300' height='9000'/>", json!({"metric": "size_mm"})),
    ];
    for (content, fields) in sheets {
        assert_any!(defects(&Folder::new().with("a.svg", sheet(content)), &["a.svg"]), fields);
    }
    assert_eq!(Folder::new().with("a.svg", sheet(SOUND)).run(&["check", "a.svg"]).code, 0);
}

#[test]
fn a_profile_can_demand_what_a_cutter_expects() {
    let demands = "plugins.completeness={grainline_missing.max=0, quantity_missing.max=0}";
    let folder = Folder::new().with("a.svg", sheet(&format!("{SOUND}<path class='grain' d='M99 99v300'/>")));
    assert_fields!(defects(&folder, &["a.svg", "--set", demands]), [{"metric": "quantity_missing", "object": "front"}]);
}

#[test]
fn measure_only_notes_a_defect() {
    let folder = Folder::new().with("a.svg", sheet(CROSSED));
    let output = folder.run(&["measure", "a.svg"]);
    assert_wording(&output.stdout);
    assert_eq!(output.code, 0);
}

#[test]
fn a_defect_that_the_baseline_has_too_is_a_note() {
    let same = compare(CROSSED, CROSSED, &["--all"]);
    assert_eq!((&same["verdict"], &same["findings"][0]["severity"]), (&"pass".into(), &"note".into()));
    assert_any!(shown(&compare(SOUND, CROSSED, &[])), {"metric": "loop_mm2", "severity": "review"});
}

#[test]
fn rules_between_pieces_hold_without_a_baseline() {
    let profile = "extends = 'garment'
        [reader.seams]
        '*' = ['hem', 'centre', 'waist', 'side']
        [plugins.seam-rules]
        rules = ['front.side = back.side']";
    let folder = |length: u32| {
        let pattern = sheet(&format!("{SOUND}<rect id='back' x='500' width='300' height='{length}'/>"));
        Folder::new().with("a.svg", pattern).with("shop.toml", profile)
    };
    assert_eq!(folder(500).run(&["check", "a.svg", "--profile=shop.toml"]).code, 0);
    assert_any!(worded(defects(&folder(506), &["a.svg", "--profile=shop.toml"])), {"metric": "seam_mismatch_mm", "object": "front", "value": 6});
}
