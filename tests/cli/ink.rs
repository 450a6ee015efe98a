//! What counts as ink, and the few changes of it that are excused.

use serde_json::Value;

use crate::printing::{Page, bodice, pdf, stroked};
use crate::support::{Folder, assert_any, assert_fields, between, compare, roomy_sheet, shown};

const FRONT: &str = "<path d='M0 0H300L320 500H0Z'/>";
const SLEEVE: &str = "<path d='M500 0H700L690 300H500Z'/>";
const NOTCH: &str = "<path d='M0 200h8'/>";
const HEAD: &str =
    "<marker id='head' orient='auto-start-reverse' overflow='visible'><path d='M0 0L-6 2V-2Z'/></marker>";

fn text(x: u32, y: u32, words: &str) -> String {
    format!("<text x='{x}' y='{y}' font-size='5' fill='black' stroke='none'>{words}</text>")
}

fn arrow(line: &str) -> String {
    format!("{HEAD}<path d='{line}' marker-start='url(#head)' marker-end='url(#head)'/>")
}

fn on_the_pieces(before: &str, after: &str, flags: &[&str]) -> Value {
    compare(&format!("{FRONT}{SLEEVE}{before}"), &format!("{FRONT}{SLEEVE}{after}"), flags)
}

fn verdict(before: &str, after: &str) -> Value {
    on_the_pieces(before, after, &[])["verdict"].take()
}

#[test]
fn the_same_ink_passes_with_no_piece_found_unless_all_objects_are_asked_for() {
    let restyled = format!("<g stroke='blue'>{SLEEVE}<path d='M0 0H300L320 500'/><path d='M0 0V500H320'/></g>");
    let case = compare(&format!("{FRONT}{SLEEVE}"), &restyled, &[]);
    assert_fields!(case, {"verdict": "pass", "findings": [], "objects": [], "counts": {"unchanged": 0}});
    assert_fields!(compare(&format!("{FRONT}{SLEEVE}"), &restyled, &["--all"]), {"verdict": "pass", "counts": {"unchanged": 2}});
}

#[test]
fn the_colour_of_the_page_is_style() {
    let page = "<rect x='-5000' y='-5000' width='10000' height='10000' fill='#ffe' stroke='none'/>";
    assert_eq!(compare(FRONT, &format!("{page}{FRONT}"), &[])["verdict"], "pass");
}

#[test]
fn a_wide_dashed_line_over_a_thin_one_equals_its_dashes_as_fills() {
    let dashes = (0..25).map(|dash| format!("M-1 {}h2v14h-2z", 20 * dash)).collect::<Vec<_>>().concat();
    let filled = format!("<path d='{dashes}' fill='black' stroke='none'/>");
    assert_eq!(verdict("<path d='M0 0V494' stroke-width='2' stroke-dasharray='14 6'/>", &filled), "pass");
}

#[test]
fn a_notch_that_no_longer_shows_is_gone() {
    let patch = "<rect x='0.6' y='190' width='20' height='20' fill='white' stroke='none'/>";
    for hidden in [format!("{NOTCH}{patch}"), format!("<g opacity='0.01'>{NOTCH}</g>")] {
        assert_eq!(verdict(NOTCH, &hidden), "review", "{hidden}");
        assert_eq!(verdict(&hidden, NOTCH), "review", "{hidden}");
    }
    assert_eq!(verdict(NOTCH, &format!("{patch}{NOTCH}")), "pass");
}

#[test]
fn a_notch_may_slide_within_its_limit_but_not_turn_round() {
    assert_eq!(verdict(NOTCH, "<path d='M0 200.8h8'/>"), "pass");
    assert_eq!(verdict(NOTCH, "<path d='M0 200.8h-8'/>"), "review");
}

#[test]
fn any_other_word_needs_review_but_a_date_or_a_version() {
    let reworded = |before, after| verdict(&text(100, 200, before), &text(100, 200, after));
    assert_eq!(reworded("seam allowance included", "seam allowance not included"), "review");
    assert_eq!(reworded("Drawn 2026-01-05 by Draft v1.2.0", "Drawn 2026-11-25 by Draft v1.10.3"), "pass");
    assert_eq!(reworded("Drawn 2026-01-05, hem 20", "Drawn 2026-11-25, hem 30"), "review");
    let orders = ["Order 1041", "Order 1042"].map(|words| text(100, 200, words));
    assert_eq!(on_the_pieces(&orders[0], &orders[1], &["--set=reader.ignore_text=Order *"])["verdict"], "pass");
}

#[test]
fn a_caption_may_move_in_its_piece_but_not_to_another_edge_or_piece() {
    assert_eq!(verdict(&text(100, 200, "Front"), &text(140, 320, "Front")), "pass");
    assert_eq!(verdict(&text(4, 200, "Gather"), &text(4, 300, "Gather")), "pass");
    assert_eq!(verdict(&text(4, 200, "Gather"), &text(280, 200, "Gather")), "review");
    let steps = |upper, lower| text(100, 200, upper) + &text(100, 300, lower);
    assert_eq!(verdict(&steps("sew", "skip"), &steps("skip", "sew")), "review");
    assert_eq!(verdict(&text(100, 150, "Interface"), &text(580, 150, "Interface")), "review");
}

#[test]
fn a_grainline_may_be_drawn_elsewhere_and_no_other_arrow_may() {
    let (grain, elsewhere) = (arrow("M100 100V400"), arrow("M180 150V350"));
    assert_eq!(verdict(&grain, &elsewhere), "pass");
    assert_eq!(verdict(&grain, &format!("<g stroke-width='2'>{grain}</g>")), "pass");
    let stretch = arrow("M120 450H220");
    assert_eq!(verdict(&format!("{grain}{stretch}"), &format!("{grain}{}", arrow("M120 60H220"))), "review");
}

#[test]
fn a_grainline_with_one_head_keeps_its_way() {
    let grain = |line: &str, heads: &[&str]| {
        let heads = heads.iter().map(|head| format!("<path d='{head}'/>")).collect::<Vec<_>>().concat();
        format!("{FRONT}<g class='grainline'><path d='{line}'/>{heads}</g>")
    };
    let (line, top, foot) = ("M100 100V400", "M96 110l4-10 4 10", "M96 390l4 10 4-10");
    let [up, down, both, bare] = [&[top][..], &[foot], &[top, foot], &[]].map(|heads| grain(line, heads));
    assert_fields!(shown(&compare(&up, &down, &[])), [{"metric": "grain_turn_deg", "value": 180.0}]);
    for two_way in [&both, &bare] {
        assert_fields!(shown(&compare(two_way, &up, &[])), [{"metric": "grain_lost_or_added", "kind": "one-way"}]);
        assert_fields!(shown(&compare(&up, two_way, &[])), [{"metric": "grain_lost_or_added", "kind": "two-way"}]);
    }
    assert_eq!(compare(&up, &grain("M180 350V150", &["M176 160l4-10 4 10"]), &[])["verdict"], "pass");
    assert_eq!(compare(&both, &bare, &[])["verdict"], "pass");
}

#[test]
fn a_new_layout_passes_unless_pieces_now_overlap() {
    let laid = |x: i32| {
        compare(&format!("{FRONT}{SLEEVE}"), &format!("{FRONT}<g transform='translate({x} 40)'>{SLEEVE}</g>"), &[])
    };
    assert_fields!(shown(&laid(-150)), []);
    assert_fields!(shown(&laid(-230)), [{"kind": "overlapping", "object": "piece 2", "part": "piece 1", "severity": "review"}]);
}

#[test]
fn pieces_may_move_over_a_grid_but_a_line_may_not_go_under_its_piece() {
    let grid = (0..40)
        .map(|column| format!("<path d='M{0} -90V800M-90 {0}H800'/>", 20 * column - 45))
        .collect::<Vec<_>>()
        .concat();
    let pieces = |shift: u32| format!("<g fill='#ddd' transform='translate({shift} {shift})'>{FRONT}{SLEEVE}</g>");
    assert_eq!(compare(&format!("{grid}{}", pieces(0)), &format!("{grid}{}", pieces(7)), &[])["verdict"], "pass");
    let across = "<path d='M-40 250H360'/>";
    assert_eq!(compare(&format!("{}{across}", pieces(0)), &format!("{across}{}", pieces(0)), &[])["verdict"], "review");
}

#[test]
fn an_open_line_may_not_move_though_it_looks_like_a_piece() {
    let hook = |x: u32| format!("<path d='M{x} 1026l-61-39l-6-76l69 14l38 40'/>");
    assert_eq!(verdict(&hook(990), &hook(995)), "review");
}

#[test]
fn a_pocket_may_not_move_on_a_piece_that_looks_like_a_frame() {
    let apron = |x: u32| format!("<rect width='600' height='800'/><path d='M{x} 300h150v140l-75 30l-75-30z'/>");
    assert_eq!(compare(&apron(100), &apron(180), &[])["verdict"], "review");
}

fn plot(dart_tool: u32, label: &str) -> String {
    format!(
        "IN;SP1;PU0,0;PD12000,0,12800,20000,0,20000,0,0;SP{dart_tool};PU4000,4000;PD5000,9000,6000,4000;SP1;PU4000,12000;{label}"
    )
}

#[test]
fn a_line_that_is_drawn_with_another_tool_has_changed() {
    assert_any!(between(("a.plt", plot(1, "")), ("b.plt", plot(2, "")), &[]), {"severity": "review", "kind": "reassigned"});
}

#[test]
fn a_plot_has_lost_its_words_unless_the_profile_says_that_it_has_none() {
    let (worded, wordless) = (plot(1, "LBPress open\u{3}"), plot(1, ""));
    assert_any!(between(("a.plt", &worded), ("b.plt", &wordless), &[]), {"severity": "review", "old": "Press open"});
    assert_fields!(between(("a.plt", &worded), ("b.plt", &wordless), &["--set=reader.wordless_plots=true"]), []);
}

#[test]
fn words_in_a_pdf_may_be_split_in_any_way() {
    let printed = |words: &str| {
        pdf(&[Page::new((400.0, 560.0), format!("{}BT /F 6 Tf 100 200 Td {words} ET", stroked(&bodice(520.0))))])
    };
    let whole = printed("(Left front) Tj");
    assert_fields!(between(("a.pdf", &whole), ("b.pdf", printed("(Le) Tj (ft fr) Tj [(o) 0 (nt)] TJ")), &[]), []);
    assert_any!(between(("a.pdf", &whole), ("b.pdf", printed("(Right front) Tj")), &[]), {"severity": "review"});
}

#[test]
fn show_draws_the_changed_ink() {
    let sheet = |more: &str| roomy_sheet(&format!("{FRONT}{SLEEVE}{more}"));
    let folder = Folder::new().with("a.svg", sheet(NOTCH)).with("b.svg", sheet("<path d='M0 900H200'/>"));
    let shown = folder.json(&["show", "a.svg", "--against", "b.svg", "--output", "shown.svg"]);
    assert_eq!(shown["changed_ink"], serde_json::json!({"notch": 1, "line": 1}));
    let picture = std::fs::read_to_string(folder.path("shown.svg")).unwrap();
    let picture = roxmltree::Document::parse(&picture).unwrap();
    let titles_of = |class| {
        let lines = picture.descendants().filter(|node| node.attribute("class") == Some(class));
        lines.filter_map(|line| line.first_child()?.text()).collect::<Vec<_>>()
    };
    assert_eq!((titles_of("gone"), titles_of("new")), (vec!["notch"], vec!["line"]));
    assert_eq!(folder.run(&["show", "a.svg", "--against", "b.svg", "--output", "b.svg"]).code, 2);
}

#[test]
fn a_fold_mark_on_an_edge_is_missed_whatever_else_is_drawn_twice() {
    let (outline, fold) = ("<path d='M100 100h200l-40 500H100Z'/>", "<path class='fold' d='M100 100V600'/>");
    let tint = outline.replace("<path", "<path fill='tan' stroke='none'");
    let case = compare(&format!("{outline}{fold}"), &format!("{tint}{outline}"), &[]);
    assert_any!(shown(&case), {"metric": "fold_lost_or_added", "kind": "gone"});
}
