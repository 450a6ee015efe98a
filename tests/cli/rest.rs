//! What belongs to no piece is compared too.

use serde_json::{Value, json};

use crate::support::{
    Folder, assert_any, assert_close, assert_fields, compare, defects, measure, sheet, shown, worded,
};

const PIECES: [&str; 2] = ["<path d='M0 0H300L320 500H0Z'/>", "<path d='M500 0H700L690 300H500Z'/>"];
const HOOK: &str = "<path d='M0 900H200V1200'/>";

fn with(rest: &str) -> String {
    format!("{}{rest}", PIECES.concat())
}

fn moved(content: &str, transform: &str) -> String {
    format!("<g transform='{transform}'>{content}</g>")
}

fn laid_anew(rest: &str) -> String {
    format!("{}{}{rest}", PIECES[0], moved(PIECES[1], "translate(0 90)"))
}

fn judged(before: &str, after: &str, flags: &[&str]) -> (Value, Vec<Value>) {
    let mut case = compare(&with(before), &with(after), flags);
    (case["verdict"].take(), shown(&case))
}

#[test]
fn a_line_of_no_piece_may_be_redrawn_and_may_move_in_a_new_layout() {
    let redrawn =
        "<path d='M200 1200V900' stroke='red' stroke-dasharray='3'/><polyline points='0,900 50,900 200,900'/>";
    assert_eq!(judged(HOOK, redrawn, &[]), ("pass".into(), vec![]));
    let bracket = format!("{HOOK}<path d='M20 920h50'/>");
    let elsewhere = moved(&bracket, "translate(2000 0) rotate(40)");
    assert_eq!(judged(&bracket, &elsewhere, &[]).0, "review");
    let case = compare(&with(&bracket), &laid_anew(&elsewhere), &[]);
    assert_fields!(shown(&case), [{"metric": "rest_changed", "kind": "moved", "severity": "note"}]);
}

#[test]
fn any_other_change_in_it_needs_review_and_has_its_spot() {
    let tuck = format!("{HOOK}<path d='M50 950v90'/>");
    let changes = [
        (HOOK.to_owned(), String::new(), "line", "gone", 500),
        (String::new(), HOOK.to_owned(), "line", "new", 500),
        (HOOK.to_owned(), HOOK.replace("V1200", "l30 300"), "line", "changed", 30),
        (HOOK.to_owned(), moved(HOOK, "translate(5)"), "line", "moved", 5),
        (tuck.clone(), tuck.replace("M50", "M55"), "line", "moved", 5),
        (tuck.clone(), HOOK.to_owned(), "line", "gone", 90),
    ];
    for (before, after, part, kind, length) in changes {
        let case = compare(&with(&before), &with(&after), &[]);
        assert_eq!(case["verdict"], "review");
        assert_fields!(worded(shown(&case)), [{"metric": "rest_changed", "object": null, "part": part, "kind": kind, "value": length}]);
        assert!(case["findings"][0]["spot"]["from"][1].as_f64().unwrap() <= -5899.0, "{case}");
    }
}

#[test]
fn a_dart_that_is_taken_for_a_piece_may_not_move_in_its_outline() {
    let darted = "<path d='M0 900H300L340 1400'/><path d='M100 1000l15 100l-15 100l-15-100z'/>";
    assert_eq!(judged(darted, &moved(darted, "translate(900 90)"), &[]), ("pass".into(), vec![]));
    assert_fields!(judged(darted, &darted.replace("M100", "M105"), &[]), ["review", [{"metric": "rest_changed", "part": "closed line", "kind": "moved", "value": 5}]]);
}

#[test]
fn a_line_beside_a_piece_goes_along_with_it() {
    let front = format!("{}<path d='M-30 100V400'/>", PIECES[0]);
    let case =
        compare(&format!("{front}{}", PIECES[1]), &(moved(&front, "translate(1500 700) rotate(90)") + PIECES[1]), &[]);
    assert_fields!(shown(&case), []);
}

#[test]
fn text_of_no_piece_may_change_only_in_its_dates() {
    let caption = |text: &str| format!("<text y='900'>{text}</text>");
    let before = caption("Shirt for Anna, 2026-01-05");
    assert_eq!(judged(&before, &caption("Shirt for Anna, 2026-02-07"), &[]).0, "pass");
    let other = caption("Shirt for Berta, 2026-01-05");
    let changed = json!({"part": "text", "old": "Shirt for Anna, 2026-01-05", "new": "Shirt for Berta, 2026-01-05"});
    assert_fields!(judged(&before, &other, &[]), ["review", [changed]]);
    assert_eq!(judged(&before, &other, &["--set=reader.ignore_text=shirt for *"]).0, "pass");
    assert_fields!(judged(&before, &other, &["--set=rest.changes=note"]), ["pass", [changed]]);
}

#[test]
fn only_what_the_profile_ignores_may_go() {
    let things = [
        ("<g class='logo'><circle cx='900' cy='900' r='60' fill='red' stroke='none'/></g>", "review"),
        ("<g id='scalebox'><rect y='900' width='100' height='50'/><text y='920'>10 cm</text></g>", "review"),
        ("<path class='legend' d='M0 900H90'/>", "pass"),
        ("<path class='legend' d='M0 900L NaN 4'/>", "pass"),
    ];
    for (thing, verdict) in things {
        let (given, findings) = judged(thing, "", &["--set=reader.ignore=legend"]);
        assert_eq!(given, verdict, "{thing}");
        assert_any!(findings, {"kind": "gone"});
    }
    assert_eq!(judged(things[2].0, "", &["--set=reader.ignore=legend", "--set=rest.furniture=review"]).0, "review");
}

#[test]
fn a_test_square_may_move_in_a_new_layout_but_not_change_its_size() {
    let square = |side: u32| format!("<rect y='900' width='{side}' height='{side}'/><text y='920'>Test square</text>");
    let laid = |side: u32| compare(&with(&square(100)), &laid_anew(&moved(&square(side), "translate(900)")), &[]);
    assert_eq!(laid(100)["verdict"], "pass");
    assert_any!(shown(&laid(90)), {"metric": "rest_changed", "part": "test square", "severity": "review"});
}

/// Block letters, 8 mm tall: a zero with its hole, and shapes of as many steps for the others.
fn outlined(text: &str) -> String {
    let letter = |(letter, place): (char, u32)| {
        let x = 50 + 6 * place;
        match letter {
            '0' => format!("<ellipse cx='{x}' cy='200' rx='2.6' ry='4'/><ellipse cx='{x}' cy='200' rx='1.4' ry='3'/>"),
            _ => format!(
                "<path d='M{x} 200m-2.2-4h4.4v8h-4.4v-1h{}v-6H{}z'/>",
                0.4 * f64::from(1 + letter as u8 % 8),
                f64::from(x) - 2.2
            ),
        }
    };
    format!("<g fill='black' stroke='none'>{}</g>", text.chars().zip(0..).map(letter).collect::<String>())
}

#[test]
fn lettering_is_no_mark_and_may_not_change() {
    assert_eq!(measure(&with(&outlined("CUT20")))["metrics"]["line_count"], 8.0);
    assert_eq!(judged(&outlined("APRIL2026"), &outlined("JULY2026"), &[]).0, "review");
    let (verdict, findings) = judged(&outlined("CUT20"), &outlined("CUT10"), &[]);
    assert_eq!(verdict, "review");
    assert_any!(findings, {"metric": "rest_changed", "part": "lettering", "kind": "changed"});
}

#[test]
fn check_flags_a_sheet_that_is_mostly_not_understood() {
    let folder =
        Folder::new().with("a.svg", sheet(&with(HOOK))).with("b.svg", sheet(&with("<path d='M0 900H1500V1900'/>")));
    assert_close(&folder.json(&["check", "a.svg"])["files"][0]["metrics"]["rest_length_mm"], 500.0);
    assert_eq!(folder.run(&["check", "a.svg"]).code, 0);
    assert_any!(defects(&folder, &["b.svg"]), {"metric": "rest_share_pct", "value": 48.9});
}

#[test]
fn a_dimension_is_no_grainline_and_its_leaders_are_no_inner_lines() {
    let dimension = "<marker id='a' orient='auto-start-reverse' overflow='visible'><path d='M0 0l-6 2v-4z'/></marker>
        <path id='d' d='M0 450H315' marker-start='url(#a)' marker-end='url(#a)'/><text><textPath href='#d'>31.5 cm</textPath></text>
        <path d='M315 450V300' stroke-dasharray='1'/>";
    let file = measure(&with(dimension));
    assert_eq!((&file["metrics"]["line_count"], &file["metrics"]["rest_length_mm"]), (&8.0.into(), &0.0.into()));
    assert_any!(judged(dimension, &dimension.replace("V300", "V200"), &[]).1, {"metric": "rest_changed", "part": "annotation", "kind": "new"});
}
