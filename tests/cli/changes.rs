//! Each kind of change that spoils a garment, and what is said of it.

use crate::support::{Folder, compare, said};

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
        ("V730", "V710", "hem allowance 30 → 10 mm (limit 0.5)"),
        ("<path d='M250 100v6'/>", "", "1 of 3 notches is gone, at the cap"),
        ("M80 475", "M84 520", "notch at the left edge moved 45.2 mm (limit 1)"),
        ("M250 300V600", "M250 300L280 600", "grainline turned by 5.7° (limit 1)"),
        ("<path class='grainline' d='M250 300V600'/>", "", "the grainline is gone"),
        ("L310 560", "L310 548", "dart moved by up to 12 mm (limit 1)"),
        ("cx='180'", "cx='184'", "drill hole moved 4 mm (limit 1)"),
        ("<rect x='150' y='640' width='14' height='2'/>", "", "buttonhole is gone"),
        ("r='2'", "r='5'", "drill hole 4 → 10 mm across (limit 0.5)"),
        ("M250 100v6", "M250 100v-6", "notch at the cap has another shape or direction, by 6 mm (limit 1)"),
        (
            "2026-01-05</text>",
            "2026-01-05</text><text x='200' y='390' font-size='4'>Size XL</text>",
            "text \"Size XL\" is new",
        ),
        ("Cut 2", "Cut 1", "cut quantity 2 → 1"),
        ("from fabric", "from lining", "material: fabric → lining"),
        ("<g id='sleeve'", "<g id='sleeve' transform='scale(-1 1)'", "the piece is mirrored"),
        ("L400 700Z", "L400 700H260L250 698L240 700Z", "seam line moved in by up to 2 mm at the hem (limit 0.5)"),
    ];
    for (from, to, words) in changes {
        let case = compare(SLEEVE, &SLEEVE.replace(from, to), &[]);
        assert_eq!(said(&case), [format!("sleeve: {words}")]);
        assert_eq!((&case["verdict"], &case["objects"][0]["status"]), (&"review".into(), &"modified".into()));
    }
}

#[test]
fn a_date_is_a_note_unless_the_profile_asks() {
    let later = SLEEVE.replace("2026-01-05", "2026-01-06");
    let words = ["sleeve: text \"2026-01-05\" → \"2026-01-06\""];
    let case = compare(SLEEVE, &later, &[]);
    assert_eq!((&case["verdict"], said(&case)), (&"pass".into(), words.map(String::from).into()));
    let asked = compare(SLEEVE, &later, &["--set=plugins.labels.text_changes.max=0"]);
    assert_eq!((&asked["verdict"], said(&asked)), (&"review".into(), words.map(String::from).into()));
}

#[test]
fn two_pieces_may_not_swap_their_names() {
    let named = |left: &str, right: &str| {
        format!(
            "<path d='M0 0H200L220 400H0Z M300 0H520L560 420H300Z'/><text x='50' y='99'>{left}</text><text x='350' y='99'>{right}</text>"
        )
    };
    let case = compare(&named("Front", "Back"), &named("Back", "Front"), &[]);
    assert_eq!(
        said(&case),
        ["Back: is now labelled \"Front\", as Front was", "Front: is now labelled \"Back\", as Back was"]
    );
    assert_eq!(compare(&named("Front", "Back"), &named("Forepart", "Back"), &[])["verdict"], "pass");
}

#[test]
fn a_scale_is_said_once_and_hides_nothing() {
    let both = format!("{SLEEVE}<path id='cuff' d='M600 100h260v70h-250z'/>");
    let scaled = |content: &str| format!("<g transform='scale(2.54)'>{content}</g>");
    let scale = "sheet: the sheet is scaled by 2.54: inches against centimetres? (limit 0.05)";

    let case = compare(&both, &scaled(&both), &[]);
    assert_eq!((said(&case), &case["counts"]["modified"]), (vec![scale.to_owned()], &2.into()));
    let case = compare(&both, &scaled(&both.replace("M250 300V600", "M250 300L280 600")), &[]);
    assert_eq!(said(&case), [scale, "sleeve: grainline turned by 5.7° (limit 1)"]);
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
