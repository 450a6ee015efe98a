//! PDF, as one sheet and as tiles.

use crate::printing::{Page, as_svg, bodice, pdf, stroked};
use crate::support::{
    Folder, any_has, assert_any, assert_close, assert_fields, assert_wording, between, defects, each, measure_file,
    names, refusal, shown,
};

fn sheet(content: &str) -> Vec<u8> {
    pdf(&[Page::new((400.0, 560.0), content.to_owned())])
}

fn front(more: &str) -> Vec<u8> {
    sheet(&(stroked(&bodice(520.0)) + more))
}

/// A4 pages in two rows of two. Each holds the whole drawing, of which its margins hide 10 mm.
fn tiles(content: &str) -> Vec<Page> {
    let tile = |(column, row): (u8, u8)| {
        let (x, y) = (10.0 - 195.0 * f64::from(column), 10.0 - 277.0 * f64::from(1 - row));
        let furniture = format!("10 10 195 277 re S BT /F 3 Tf 12 290 Td ({column}-{row}) Tj ET");
        Page::new((215.0, 297.0), format!("{furniture} 10 10 195 277 re W n 1 0 0 1 {x} {y} cm {content}"))
    };
    [(0, 0), (1, 0), (0, 1), (1, 1)].map(tile).into()
}

#[test]
fn a_sheet_equals_its_svg_and_a_change_shows() {
    assert_fields!(between(("a.svg", as_svg(&bodice(520.0))), ("b.pdf", front("")), &[]), []);
    let raised = between(("a.pdf", front("")), ("b.pdf", sheet(&stroked(&bodice(523.0)))), &[]);
    assert_fields!(raised[0], {"metric": "deviation_mm", "direction": "out", "value": 3});
}

#[test]
fn forms_rotation_and_the_user_unit_are_applied() {
    let half = "0.5 0 0 0.5 0 0 cm /X Do".to_owned();
    let page = Page { form: stroked(&bodice(520.0)), keys: "/Rotate 90/UserUnit 2", ..Page::new((200.0, 280.0), half) };
    assert_fields!(between(("a.pdf", front("")), ("b.pdf", pdf(&[page])), &[]), []);
}

#[test]
fn text_names_a_piece_and_says_how_many_to_cut() {
    let text = "BT /F 12 Tf 100 300 Td (Front) Tj /F 6 Tf 0 -15 Td [(Cut)-300(2)] TJ ET";
    let file = measure_file("a.pdf", front(text), &[]);
    assert_eq!((names(&file), each(&file, "cut_quantity")), (vec!["Front"], vec![2.0]));
}

#[test]
fn a_picture_is_compared() {
    let with =
        |pixel: &str| front(&format!("q 40 0 0 40 100 100 cm BI /W 1 /H 1 /CS /G /BPC 8 /F /AHx ID {pixel}> EI Q"));
    assert_fields!(between(("a.pdf", with("00")), ("b.pdf", [with("00"), b"\n".to_vec()].concat()), &[]), []);
    assert_any!(between(("a.pdf", with("00")), ("b.pdf", with("80")), &[]), {"metric": "rest_changed", "part": "embedded picture", "kind": "changed"});
}

#[test]
fn dashes_that_are_filled_shapes_are_one_line() {
    let shapes: Vec<_> = (0..20).map(|dash| format!("{} 99.8 5 0.4 re ", 100 + 7 * dash)).collect();
    let (filled, dashed) = (shapes.concat() + "f", "[5 2] 0 d 100 100 m 239 100 l S");
    assert_fields!(between(("a.pdf", front(dashed)), ("b.pdf", front(&filled)), &[]), []);
}

#[test]
fn a_dashed_line_may_end_in_a_gap_on_another_line() {
    let shapes: Vec<_> = (0..20).map(|dash| format!("{} 99.8 5 0.4 re ", 100 + 8 * dash)).collect();
    let ending = |line: &str| front(&format!("260 90 m 260 110 l S {line}"));
    let (filled, dashed) = (ending(&(shapes.concat() + "f")), ending("[5 3] 0 d 100 100 m 260 100 l S"));
    assert_fields!(between(("a.pdf", dashed), ("b.pdf", filled), &[]), []);
}

#[test]
fn a_lost_dash_is_more_than_a_gap() {
    let shapes: Vec<_> = (0..6).map(|dash| format!("{} 99.8 20 0.4 re ", 100 + 25 * dash)).collect();
    let ending = |line: &str| front(&format!("265 90 m 265 110 l S {line}"));
    let (filled, dashed) = (ending(&(shapes.concat() + "f")), ending("[20 5] 0 d 100 100 m 265 100 l S"));
    assert_any!(between(("a.pdf", dashed), ("b.pdf", filled), &[]), {"metric": "inner_line_shift_mm"});
}

#[test]
fn an_arrowhead_may_have_a_hollow_back() {
    let heads = "100 100 m 104 112 l 102 110 98 110 96 112 c h B 100 400 m 104 388 l 102 390 98 390 96 388 c h B";
    let arrow = |x: u32| front(&format!("1 0 0 1 {x} 0 cm 100 110 m 100 390 l S {heads}"));
    assert_any!(between(("a.pdf", arrow(0)), ("b.pdf", front("")), &[]), {"metric": "grain_lost_or_added", "kind": "gone"});
    assert!(!any_has!(between(("a.pdf", arrow(0)), ("b.pdf", arrow(40)), &[]), {"part": "inner line"}));
}

#[test]
fn pages_of_their_own_are_sheets() {
    let pocket = Page::new((200.0, 200.0), "20 20 m 170 20 l 170 150 l 95 180 l 20 150 l s".to_owned());
    let file = measure_file("a.pdf", pdf(&[Page::new((400.0, 560.0), stroked(&bodice(520.0))), pocket]), &[]);
    assert_close(&file["objects"][1]["metrics"]["area_mm2"], 150.0 * 145.0);
}

#[test]
fn tiles_equal_their_sheet_with_a_buttonhole_and_all() {
    let content = stroked(&bodice(520.0)) + "100 100 18 3 re S";
    let folder = Folder::new().with("a.pdf", sheet(&content)).with("b.pdf", pdf(&tiles(&content)));
    let output = folder.run(&["compare", "a.pdf", "b.pdf"]);
    assert_eq!(output.code, 0, "{}", output.stdout);
    assert_eq!(folder.run(&["check", "b.pdf"]).code, 0);
}

#[test]
fn a_missing_a_doubled_and_a_misplaced_page_are_found() {
    type Edit<'e> = &'e dyn Fn(&mut Vec<Page>);
    let content = stroked(&bodice(520.0));
    let edits: [(&str, Edit); 3] = [
        ("missing page", &|pages| drop(pages.remove(1))),
        ("doubled page", &|pages| pages.push(tiles(&content).remove(3))),
        ("misplaced page", &|pages| pages[3].content = pages[3].content.replace("-185 10 cm", "-182 10 cm")),
    ];
    for (fault, edit) in edits {
        let mut pages = tiles(&content);
        edit(&mut pages);
        let folder = Folder::new().with("a.pdf", pdf(&tiles(&content))).with("b.pdf", pdf(&pages));
        assert_eq!(folder.run(&["compare", "a.pdf", "b.pdf"]).code, 1, "{fault}");
        assert_any!(shown(&folder.json(&["compare", "a.pdf", "b.pdf"])["cases"][0]), {"part": fault});
        assert_any!(defects(&folder, &["b.pdf"]), {"kind": fault});
    }
}

#[test]
fn tiles_whose_lines_are_cut_at_their_frames_equal_their_sheet() {
    let lines = bodice(520.0);
    let tile = |(column, row): (u8, u8)| {
        // Each frame is 10 mm inside its page, and overlaps the next by 15 mm.
        let (left, bottom) = (165.0 * f64::from(column), 400.0 - 255.0 * f64::from(row));
        let cut = |pair: &[(f64, f64)]| {
            let (from, by) = ([pair[0].0 - left, pair[0].1 - bottom], [pair[1].0 - pair[0].0, pair[1].1 - pair[0].1]);
            let [first, last] =
                [(0, 180.0), (1, 270.0)].into_iter().fold([0.0_f64, 1.0], |[first, last], (axis, size)| {
                    let [a, b] = [0.0, size].map(|edge: f64| (edge - from[axis]) / by[axis]);
                    [first.max(a.min(b)), last.min(a.max(b))]
                });
            let at = |share: f64| (10.0 + from[0] + share * by[0], 10.0 + from[1] + share * by[1]);
            (first < last).then(|| vec![at(first), at(last)])
        };
        let shown: Vec<_> = lines.iter().flat_map(|line| line.windows(2)).filter_map(cut).collect();
        Page::new((200.0, 290.0), stroked(&shown) + "10 10 180 270 re S")
    };
    let cover = Page::new((200.0, 290.0), "BT /F 8 Tf 20 250 Td (Print at home) Tj ET".to_owned());
    let cells = [(0, 0), (0, 1), (0, 2), (1, 0), (1, 1), (1, 2), (2, 0), (2, 1), (2, 2)];
    let pages: Vec<_> = [cover].into_iter().chain(cells.map(tile)).collect();
    assert_fields!(between(("a.pdf", sheet(&stroked(&lines))), ("b.pdf", pdf(&pages)), &[]), []);
    let raised = between(("a.pdf", sheet(&stroked(&bodice(517.0)))), ("b.pdf", pdf(&pages)), &[]);
    assert_any!(raised, {"metric": "deviation_mm", "value": 3});
}

#[test]
fn tiles_that_do_not_show_their_overlap_need_a_setting() {
    let halves = ["200 40 m 40 40 l 60 250 l 200 250 l S", "0 40 m 150 40 l 100 250 l 0 250 l S"];
    let file = pdf(&halves.map(|half| Page::new((200.0, 290.0), half.to_owned())));
    assert_wording(&refusal("a.pdf", &file));
    let joined = measure_file("a.pdf", &file, &["--set", "reader.tiles={ columns = 2 }"]);
    assert_close(&joined["objects"][0]["metrics"]["area_mm2"], 210.0 * 275.0);
}

#[test]
fn a_file_that_is_cut_off_locked_or_endless_is_refused() {
    let whole = front("");
    assert_wording(&refusal("a.pdf", &whole[..whole.len() - 200]));
    assert_wording(&refusal("a.pdf", "<svg/>"));
    let lock = format!("/ID[<00><00>]/Encrypt<</Filter/Standard/V 1/R 2/P -4/O<{0}>/U<{0}>>>/Root", "ab".repeat(32));
    assert_wording(&refusal("a.pdf", String::from_utf8(whole).unwrap().replace("/Root", &lock)));
    let endless = Page { form: "/X Do /X Do".to_owned(), ..Page::new((200.0, 200.0), "/X Do".to_owned()) };
    assert_wording(&refusal("a.pdf", pdf(&[endless])));
}
