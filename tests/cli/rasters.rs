//! Patterns that are traced from pixels.

use crate::printing::{Lines, as_svg, bodice, raster};
use crate::support::{Folder, assert_says, between, measure_file};

const GARMENT: &[&str] = &["--profile=garment"];
const WIDER: &str = "sheet: limits are 0.76 mm wider, for the size of the pixels";

fn scan(lines: &Lines) -> Vec<u8> {
    raster(lines, (400.0, 560.0), 100.0, true)
}

fn with(more: &[&[(f64, f64)]]) -> Lines {
    bodice(520.0).into_iter().chain(more.iter().map(|line| line.to_vec())).collect()
}

#[test]
fn a_scan_equals_its_svg_and_says_how_much_wider_the_limits_are() {
    assert_eq!(between(("a.svg", as_svg(&bodice(520.0))), ("b.png", scan(&bodice(520.0))), GARMENT), [WIDER]);
}

#[test]
fn a_moved_seam_and_a_lost_notch_show() {
    let against = |lines: &Lines| between(("a.png", scan(&bodice(520.0))), ("b.png", scan(lines)), GARMENT).concat();
    assert_says(&against(&bodice(524.0)), "seam line moved out");
    assert_says(&against(&bodice(520.0)[..2].to_vec()), "notch");
}

#[test]
fn an_outline_goes_on_under_lettering_and_a_change_in_that_shows() {
    let four: &[_] = &[(203.0, 22.0), (203.0, 30.5), (197.0, 24.0), (205.0, 24.0)];
    let [ell, vee]: [&[_]; 2] =
        [&[(207.0, 36.0), (207.0, 27.0), (212.0, 27.0)], &[(214.0, 36.0), (217.0, 27.0), (220.0, 36.0)]];
    let seven: &[_] = &[(222.0, 42.0), (228.0, 42.0), (224.0, 33.0)];
    let written = scan(&with(&[four, ell, vee, seven]));
    let area = |file| measure_file("a.png", file, GARMENT)["objects"][0]["metrics"]["area_mm2"].as_f64().unwrap();
    assert!((area(&written) / area(&scan(&with(&[]))) - 1.0).abs() < 0.001);
    let one: &[_] = &[(223.0, 42.0), (223.0, 33.0)];
    assert_says(
        &between(("a.png", written), ("b.png", scan(&with(&[four, ell, vee, one]))), GARMENT).concat(),
        "traced lettering",
    );
}

#[test]
fn a_slim_dart_keeps_its_tip_and_a_fold_its_edge() {
    let seam = vec![
        (30.0, 40.0),
        (150.0, 40.0),
        (158.0, 260.0),
        (166.0, 40.0),
        (330.0, 40.0),
        (330.0, 480.0),
        (30.0, 480.0),
        (30.0, 40.0),
    ];
    let cut = vec![(30.0, 30.0), (340.0, 30.0), (340.0, 490.0), (30.0, 490.0), (30.0, 30.0)];
    let lines = vec![seam, cut];
    assert_eq!(between(("a.svg", as_svg(&lines)), ("b.png", scan(&lines)), GARMENT), [WIDER]);
}

#[test]
fn the_scale_is_never_guessed() {
    let square: &[_] = &[(100.0, 100.0), (200.0, 100.0), (200.0, 200.0), (100.0, 200.0), (100.0, 100.0)];
    let file = raster(&with(&[square]), (400.0, 560.0), 100.0, false);
    let output = Folder::new().with("a.png", &file).run(&["measure", "a.png", GARMENT[0]]);
    assert_eq!(output.code, 2);
    assert_says(&output.stderr, "Set `reader.dpi`");
    for setting in ["reader.dpi=100", "reader.test_square_mm=100"] {
        let size =
            measure_file("a.png", &file, &[GARMENT[0], "--set", setting])["objects"][0]["metrics"]["size_mm"].take();
        assert!((size.as_f64().unwrap() - 300.0_f64.hypot(450.0)).abs() < 2.0, "{setting}: {size}");
    }
}
