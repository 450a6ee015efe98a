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
fn sizes_are_told_apart_by_layer_by_colour_or_by_dash() {
    let by_pen =
        |pens: [&str; 3]| pens.into_iter().zip([200, 210, 220]).map(|(pen, width)| outline(width, pen)).collect();
    let nests: [String; 3] = [
        layers(&[("S", 200), ("M", 210), ("L", 220)]),
        by_pen(["stroke='red'", "stroke='green'", "stroke='blue'"]),
        by_pen(["", "stroke-dasharray='4 2'", "stroke-dasharray='9 2 1 2'"]),
    ];
    for nest in nests {
        assert_eq!(each(&measure(&nest), "area_mm2"), [180.0 * 500.0, 190.0 * 510.0, 200.0 * 520.0]);
    }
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
