//! `check`, and defects in `compare`.

use crate::support::{Folder, assert_says, compare, said, sheet};

const SOUND: &str = "<path id='front' d='M0 0H300V500H0Z'/>";
const CROSSED: &str = "<path id='front' d='M0 0H300V500H-10L0 510Z'/>";

#[test]
fn check_names_each_defect() {
    let defects = [
        (CROSSED, "seam line crosses itself"),
        ("<path d='M0 0H300V500H0V9'/>", "it has a gap of 9 mm"),
        (
            "<rect width='300' height='500'/><path class='sa' stroke-dasharray='2' d='M-10 8H310V510H-10Z'/>",
            "cuts 8 mm into",
        ),
        ("<rect width='300' height='500'/><path d='M-10 8H310V510H-10Z'/>", "cuts 8 mm into"),
        ("<rect width='400' height='2'/>", "narrows to 2 mm"),
        ("<rect width='1600' height='500'/><path class='grain' d='M99 99v300'/>", "needs cloth 1,600 mm wide"),
        ("<rect width='30' height='40'/>", "Are the units right?"),
        ("<rect width='300' height='9000'/>", "implausible"),
    ];
    for (content, words) in defects {
        let output = Folder::new().with("a.svg", sheet(content)).run(&["check", "a.svg"]);
        assert_says(&output.stdout, words);
        assert_eq!(output.code, 1);
    }
    assert_eq!(Folder::new().with("a.svg", sheet(SOUND)).run(&["check", "a.svg"]).code, 0);
}

#[test]
fn measure_only_notes_a_defect() {
    let output = Folder::new().with("a.svg", sheet(CROSSED)).run(&["measure", "a.svg"]);
    assert_says(&output.stdout, "note: seam line crosses itself");
    assert_eq!(output.code, 0);
}

#[test]
fn a_defect_that_the_baseline_has_too_is_a_note() {
    let same = compare(CROSSED, CROSSED, &[]);
    assert_eq!((&same["verdict"], &same["findings"][0]["severity"]), (&"pass".into(), &"note".into()));
    assert_says(&said(&compare(SOUND, CROSSED, &[])).join("\n"), "crosses itself");
}

#[test]
fn rules_between_pieces_hold_without_a_baseline() {
    let profile = "extends = 'garment'
        [reader.seams]
        '*' = ['hem', 'centre', 'waist', 'side']
        [plugins.seam-rules]
        rules = ['front.side = back.side']";
    let check = |length: u32| {
        let pattern = sheet(&format!("{SOUND}<rect id='back' x='500' width='300' height='{length}'/>"));
        Folder::new().with("a.svg", pattern).with("shop.toml", profile).run(&["check", "a.svg", "--profile=shop.toml"])
    };
    assert_eq!(check(500).code, 0);
    assert_says(&check(506).stdout, "front  front.side is 6 mm shorter than back.side; they should match (limit 1)");
}
