//! Each kind of change that spoils a garment, and what is said of it.

use serde_json::json;

use crate::support::{Folder, assert_fields, compare, shown, worded};

const SLEEVE: &str = "<g id='sleeve'>
    <path d='M100 700L60 250C160 250 150 100 250 100C330 100 360 250 440 250L400 700Z'/>
    <path stroke-dasharray='2' d='M100 700V730H400V700'/>
    <path d='M250 100v6'/><path d='M80 475l6-0.5'/><path d='M420 475l-6-0.5'/>
    <path class='grainline' d='M250 300V600'/>
    <path d='M300 680L310 560L320 680'/>
    <circle cx='180' cy='400' r='2'/><rect x='150' y='640' width='14' height='2'/>
    <text x='200' y='350'>Cut 2 from fabric</text><text x='200' y='380' font-size='4'>2026-01-05</text>
</g>";

#[test]
fn each_change_is_said_once_in_the_words_of_the_trade() {
    let changes = [
        ("V730", "V710", "allowance_change_mm"),
        ("<path d='M250 100v6'/>", "", "notches_lost"),
        ("M80 475", "M84 520", "notch_shift_mm"),
        ("M250 300V600", "M250 300L280 600", "grain_turn_deg"),
        ("<path class='grainline' d='M250 300V600'/>", "", "grain_lost_or_added"),
        ("L310 560", "L310 548", "inner_line_shift_mm"),
        ("cx='180'", "cx='184'", "mark_shift_mm"),
        ("<rect x='150' y='640' width='14' height='2'/>", "", "marks_lost"),
        ("r='2'", "r='5'", "mark_size_change_mm"),
        ("M250 100v6", "M250 100v-6", "notch_shape_mm"),
        ("2026-01-05</text>", "2026-01-05</text><text x='200' y='390' font-size='4'>Size XL</text>", "meaning_changes"),
        ("Cut 2", "Cut 1", "cut_quantity_change"),
        ("from fabric", "from lining", "cutting_changed"),
        ("<g id='sleeve'", "<g id='sleeve' transform='scale(-1 1)'", "mirrored"),
        ("L400 700Z", "L400 700H260L250 698L240 700Z", "deviation_mm"),
    ];
    for (from, to, metric) in changes {
        let case = compare(SLEEVE, &SLEEVE.replace(from, to), &[]);
        assert_fields!(worded(shown(&case)), [{"object": "sleeve", "metric": metric}]);
        assert_eq!((&case["verdict"], &case["objects"][0]["status"]), (&"review".into(), &"modified".into()));
    }
}

#[test]
fn a_date_is_a_note_unless_the_profile_asks() {
    let later = SLEEVE.replace("2026-01-05", "2026-01-06");
    let date = json!({"old": "2026-01-05", "new": "2026-01-06"});
    let case = compare(SLEEVE, &later, &[]);
    assert_fields!((&case["verdict"], shown(&case)), ["pass", [date]]);
    let asked = compare(SLEEVE, &later, &["--set=plugins.labels.text_changes.max=0"]);
    assert_fields!((&asked["verdict"], shown(&asked)), ["review", [date]]);
}

#[test]
fn two_pieces_may_not_swap_their_names() {
    let named = |left: &str, right: &str| {
        format!(
            "<path d='M0 0H200L220 400H0Z M300 0H520L560 420H300Z'/><text x='50' y='99'>{left}</text><text x='350' y='99'>{right}</text>"
        )
    };
    let case = compare(&named("Front", "Back"), &named("Back", "Front"), &[]);
    assert_fields!(shown(&case), [{"metric": "name_taken", "object": "Back", "new": "Front"}, {"metric": "name_taken", "object": "Front", "new": "Back"}]);
    assert_eq!(compare(&named("Front", "Back"), &named("Forepart", "Back"), &[])["verdict"], "review");
}

#[test]
fn a_scale_is_said_once_and_hides_nothing() {
    let both = format!("{SLEEVE}<path id='cuff' d='M600 100h260v70h-250z'/>");
    let scaled = |content: &str| format!("<g transform='scale(2.54)'>{content}</g>");
    let scale = json!({"metric": "scale_change_pct", "new": 254});

    let case = compare(&both, &scaled(&both), &[]);
    assert_fields!((worded(shown(&case)), &case["counts"]["modified"]), [[scale], 2]);
    let case = compare(&both, &scaled(&both.replace("M250 300V600", "M250 300L280 600")), &[]);
    assert_fields!(shown(&case), [scale, {"metric": "grain_turn_deg", "object": "sleeve", "value": 5.7}]);
}

#[test]
fn a_mirror_or_scale_that_is_not_judged_still_fails_as_a_change_of_shape() {
    let flags = ["--set=plugins.shape.mirrored=false", "--set=plugins.shape.scale_change_pct=false"];
    for transform in ["scale(-1 1)", "scale(1.1)"] {
        let case = compare(SLEEVE, &format!("<g transform='{transform}'>{SLEEVE}</g>"), &flags);
        assert_eq!(case["findings"][0]["metric"], "deviation_mm", "{transform}");
    }
}

#[test]
fn the_readme_example_reads_as_shown_there() {
    let [accepted, generated] =
        ["accepted", "generated"].map(|side| format!("{}/examples/patterns/{side}", env!("CARGO_MANIFEST_DIR")));
    let output = Folder::new().run(&["compare", &accepted, &generated]);
    assert_eq!(output.code, 1);
    assert!(include_str!("../../README.md").contains(&output.stdout), "the README does not show:\n{}", output.stdout);
}
