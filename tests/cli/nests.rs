//! Several sizes on top of each other.

use crate::support::{Folder, assert_any, compare, defects, each, measure, names, sheet, shown, worded};

fn outline(width: u32, style: &str) -> String {
    format!("<path {style} d='M100 100h{width}l-40 {}H100Z'/>", 300 + width)
}

fn layers(sizes: &[(&str, u32)]) -> String {
    let layer = |(size, width): &(&str, u32)| format!("<g id='Size_{size}'>{}</g>", outline(*width, ""));
    sizes.iter().map(layer).collect()
}

#[test]
fn sizes_are_told_apart_by_layer_by_colour_by_dash_or_by_nesting() {
    let by_pen =
        |pens: [&str; 3]| pens.into_iter().zip([200, 210, 220]).map(|(pen, width)| outline(width, pen)).collect();
    let nests: [String; 4] = [
        layers(&[("S", 200), ("M", 210), ("L", 220)]),
        by_pen(["stroke='red'", "stroke='green'", "stroke='blue'"]),
        by_pen(["", "stroke-dasharray='4 2'", "stroke-dasharray='9 2 1 2'"]),
        by_pen([""; 3]),
    ];
    for nest in nests {
        assert_eq!(each(&measure(&nest), "area_mm2"), [180.0 * 500.0, 190.0 * 510.0, 200.0 * 520.0]);
    }
}

#[test]
fn a_tint_that_is_painted_apart_from_its_line_is_no_size() {
    let seam_line = "<path d='M110 110h170l-30 470H110Z'/>";
    // A line that is rebuilt from its dashes is not quite on its fill.
    let (cut_line, tint) =
        (outline(200, "stroke-dasharray='5 2'"), "<path fill='tan' stroke='none' d='M100.3 100.3h200l-40 500h-160Z'/>");
    let [plain, tinted] =
        [format!("{seam_line}{cut_line}"), format!("{tint}{seam_line}{cut_line}")].map(|it| measure(&it));
    assert_eq!(each(&tinted, "area_mm2"), [155.0 * 470.0]);
    assert_eq!(each(&tinted, "line_length_mm"), each(&plain, "line_length_mm"));
}

#[test]
fn a_change_is_in_its_own_size() {
    let [was, is] = [210, 213].map(|width| layers(&[("S", 200), ("M", width), ("L", 220)]));
    let (case, sizes) = (compare(&was, &is, &[]), measure(&was));
    let findings = shown(&case);
    assert!(
        !findings.is_empty() && findings.iter().all(|finding| finding["object"] == names(&sizes)[1]),
        "{findings:?}"
    );
}

#[test]
fn check_finds_a_grade_that_runs_backwards_or_jumps() {
    let folder = |widths: [u32; 4]| {
        let sizes: Vec<_> = ["S", "M", "L", "XL"].into_iter().zip(widths).collect();
        Folder::new().with("a.svg", sheet(&layers(&sizes)))
    };
    assert_eq!(folder([200, 210, 220, 232]).run(&["check", "a.svg"]).code, 0);
    let check = |widths| worded(defects(&folder(widths), &["a.svg"]));
    assert_any!(check([200, 224, 220, 230]), {"metric": "grade_reversal_mm", "layer": "L", "value": 4});
    assert_any!(check([200, 210, 250, 260]), {"metric": "grade_jump_mm", "layer": "L"});
}

#[test]
fn a_size_borrows_the_edges_that_it_does_not_draw() {
    let largest = format!("<g id='L'>{}</g>", outline(220, ""));
    let on_the_fold = format!("{largest}<g id='M'><path d='M100 100h210l-40 510H100'/></g>");
    assert_eq!(each(&measure(&on_the_fold), "area_mm2"), [190.0 * 510.0, 200.0 * 520.0]);
    let side_only = format!("{largest}<g id='M'><path d='M310 100l-40 520'/></g>");
    assert_eq!(each(&measure(&side_only), "area_mm2"), [190.0 * 520.0, 200.0 * 520.0]);
}

#[test]
fn sizes_are_named_by_their_layers_a_legend_or_a_list() {
    let pens = ["stroke='red'", "stroke='green'", "stroke='blue'"];
    let nest: String = pens.into_iter().zip([200, 210, 220]).map(|(pen, width)| outline(width, pen)).collect();
    let sample = |(pen, (y, size))| format!("<path {pen} d='M900 {y}h30'/><text x='935' y='{y}'>{size}</text>");
    let legend: String = pens.into_iter().zip([(100, "0-3m"), (120, "3-6m"), (140, "2y")]).map(sample).collect();
    let sheets = [
        layers(&[("0-3m", 200), ("3-6m", 210), ("2y", 220)]),
        format!("{nest}{legend}<rect x='890' y='80' width='100' height='80'/>"),
        format!("{nest}<text x='900' y='100'>Sizes 2y, 0-3m, 3-6m</text>"),
    ];
    for sheet in sheets {
        assert_eq!(
            names(&measure(&sheet)),
            ["piece 1, size 0-3m", "piece 1, size 3-6m", "piece 1, size 2y"],
            "{sheet}"
        );
    }
}

#[test]
fn a_cut_line_a_seam_line_and_stitches_are_no_sizes() {
    let square = |inset: u32| format!("<path d='M{inset} {inset}H{0}V{0}H{inset}Z'/>", 500 - inset);
    assert_eq!(each(&measure(&[0, 10, 16].map(square).concat()), "area_mm2"), [480.0 * 480.0]);
}

#[test]
fn a_colour_or_a_dash_may_recur_on_several_sizes() {
    let [red, dashed, dotted] = ["stroke='red'", "stroke-dasharray='4 2'", "stroke-dasharray='1 3'"];
    for pens in [["", dashed, dotted, "", dashed], ["", dashed, dotted, red, &format!("{red} {dashed}")]] {
        let nest: String =
            pens.into_iter().zip([200, 210, 220, 230, 240]).map(|(pen, width)| outline(width, pen)).collect();
        assert_eq!(each(&measure(&nest), "area_mm2").len(), 5, "{pens:?}");
    }
}

#[test]
fn a_piece_of_one_size_keeps_its_allowance_beside_a_nest() {
    let nest = [200, 210, 220].map(|width| outline(width, "")).concat();
    let pocket = "<path d='M590 90h170v170H590Z'/><path d='M600 100h150v150H600Z'/><text x='610' y='150'>Cut 2</text>";
    let areas = each(&measure(&format!("{nest}{pocket}")), "area_mm2");
    assert_eq!(areas, [180.0 * 500.0, 190.0 * 510.0, 200.0 * 520.0, 150.0 * 150.0]);
}

#[test]
fn unnamed_sizes_may_all_draw_only_what_differs() {
    let areas = |tops: [u32; 2]| {
        let side = |(x, colour)| format!("<path stroke='{colour}' d='M{x} 100l-40 520'/>");
        let sides: String = tops.into_iter().zip(["red", "blue"]).map(side).collect();
        each(&measure(&format!("{}{sides}", outline(220, ""))), "area_mm2")
    };
    assert_eq!(areas([300, 310]), [180.0 * 520.0, 190.0 * 520.0, 200.0 * 520.0]);
    // Lines at such unlike steps are a facing line and stitches.
    assert_eq!([areas([270, 312]), areas([290, 311])], [[200.0 * 520.0]; 2]);
}

#[test]
fn sizes_that_grow_evenly_all_round_are_no_allowances() {
    let square = |inset: u32| format!("<path d='M{inset} {inset}H{0}V{0}H{inset}Z'/>", 500 - inset);
    let nest = [10, 16, 22, 28].map(square).concat();
    assert_eq!(each(&measure(&nest), "area_mm2"), [444.0, 456.0, 468.0, 480.0].map(|side| side * side));
}

#[test]
fn one_cut_line_that_crosses_its_seam_line_makes_no_sizes_of_the_others() {
    let piece = |x: u32, cut_line: &str| {
        let lines = format!("<path d='M0 0h200v300h-200z'/><path stroke='red' d='{cut_line}'/>");
        format!("<g transform='translate({x} 100)'>{lines}</g>")
    };
    let sound = [100, 400].map(|x| piece(x, "M-10 -10h220v320h-220z")).concat();
    let file = measure(&format!("{sound}{}", piece(700, "M20 -10h220v320h-220z")));
    assert_eq!(each(&file, "area_mm2")[..2], [60_000.0; 2]);
    assert!(names(&file).iter().all(|name| !name.contains("size")), "{:?}", names(&file));
}

#[test]
fn rectangular_sizes_are_no_metric_and_imperial_test_squares() {
    let size = |name, width: f64, height: f64| {
        let place = format!("x='{}' y='{}'", 500.0 - width / 2.0, 500.0 - height / 2.0);
        format!("<g id='Size_{name}'><rect {place} width='{width}' height='{height}'/></g>")
    };
    assert_eq!(names(&measure(&[size("S", 250.0, 500.0), size("M", 254.0, 508.0)].concat())).len(), 2);
}

#[test]
fn the_evenly_spaced_edges_of_sizes_are_no_part_of_the_tiles_that_they_lie_on() {
    let cross = |line: u32| format!("<path d='M20 {0}h1000M{0} 20v1000'/>", 20 + 200 * line);
    let tiles: String = (0..6).map(cross).collect();
    let side = |size: u32| format!("<g id='Size_{}'><path d='M{} 100v500'/></g>", 30 + size, 280 + 4 * size);
    let sides: String = (0..5).map(side).collect();
    let nest = format!("<g id='Size_35'><path d='M100 100h200v500H100Z'/></g>{sides}");
    assert_eq!(names(&measure(&format!("{tiles}{nest}"))).len(), 6);
}

#[test]
fn short_edges_with_their_sizes_beside_them_are_no_legend() {
    let size = |(step, (name, colour)): (u32, (&str, &str))| {
        let (right, bottom) = (300 + 10 * step, 500 + 10 * step);
        let edges =
            format!("<path d='M{right} {bottom}V100H100V{bottom}H{}'/><path d='M{right} {bottom}h-50'/>", right - 50);
        let caption = format!("<text x='{}' y='{bottom}' font-size='4'>{name}</text>", right + 3);
        format!("<g stroke='{colour}'>{edges}</g>{}", if step < 2 { &caption } else { "" })
    };
    let nest: String = (0..).zip([("S", "red"), ("M", "green"), ("L", "blue"), ("XL", "gray")]).map(size).collect();
    assert_eq!(names(&measure(&nest)).len(), 4);
}
