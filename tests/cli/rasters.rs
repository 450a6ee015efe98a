//! Patterns that are traced from pixels.

use serde_json::{Value, json};

use crate::printing::{Lines, as_svg, bodice, raster};
use crate::support::{Folder, any_has, assert_any, assert_fields, assert_wording, between, measure_file, shown};

const GARMENT: &[&str] = &["--profile=garment"];

/// The note that every comparison with a scan has.
fn wider() -> Value {
    json!({"metric": "limits_widened_mm", "value": 0.76})
}

fn scan(lines: &Lines) -> Vec<u8> {
    raster(lines, (400.0, 560.0), 100.0, true)
}

fn with(more: &[&[(f64, f64)]]) -> Lines {
    bodice(520.0).into_iter().chain(more.iter().map(|line| line.to_vec())).collect()
}

#[test]
fn a_scan_equals_its_svg_and_says_how_much_wider_the_limits_are() {
    assert_fields!(between(("a.svg", as_svg(&bodice(520.0))), ("b.png", scan(&bodice(520.0))), GARMENT), [wider()]);
}

#[test]
fn a_moved_seam_and_a_lost_notch_show() {
    let against = |lines: &Lines| between(("a.png", scan(&bodice(520.0))), ("b.png", scan(lines)), GARMENT);
    assert_any!(against(&bodice(524.0)), {"metric": "deviation_mm", "direction": "out"});
    assert_any!(against(&bodice(520.0)[..2].to_vec()), {"metric": "notches_lost"});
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
    assert_any!(between(("a.png", written), ("b.png", scan(&with(&[four, ell, vee, one]))), GARMENT), {"part": "traced lettering"});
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
    assert_fields!(between(("a.svg", as_svg(&lines)), ("b.png", scan(&lines)), GARMENT), [wider()]);
}

#[test]
fn a_worn_line_is_whole() {
    let parts: [&[_]; 4] = [
        &[(100.0, 100.0), (100.0, 120.0)],
        &[(100.0, 121.7), (100.0, 130.0)],
        &[(100.0, 131.7), (100.0, 160.0), (110.0, 160.0)],
        &[(111.7, 160.0), (135.0, 160.0)],
    ];
    let whole = with(&[&[(100.0, 100.0), (100.0, 160.0), (135.0, 160.0)]]);
    assert_fields!(between(("a.svg", as_svg(&whole)), ("b.png", scan(&with(&parts))), GARMENT), [wider()]);
}

#[test]
fn the_scale_is_never_guessed() {
    let square: &[_] = &[(100.0, 100.0), (200.0, 100.0), (200.0, 200.0), (100.0, 200.0), (100.0, 100.0)];
    let file = raster(&with(&[square]), (400.0, 560.0), 100.0, false);
    let output = Folder::new().with("a.png", &file).run(&["measure", "a.png", GARMENT[0]]);
    assert_eq!(output.code, 2);
    assert_wording(&output.stderr);
    for setting in ["reader.dpi=100", "reader.test_square_mm=100"] {
        let size =
            measure_file("a.png", &file, &[GARMENT[0], "--set", setting])["objects"][0]["metrics"]["size_mm"].take();
        assert!((size.as_f64().unwrap() - 300.0_f64.hypot(450.0)).abs() < 2.0, "{setting}: {size}");
    }
}

#[test]
fn a_dashed_line_goes_on_under_lettering() {
    let dashes = |end: u32| (0..end).map(|it| 100.0 + 3.0 * f64::from(it)).map(|y| vec![(100.0, y), (100.0, y + 1.2)]);
    let word: &[_] = &[(96.0, 199.0), (104.0, 202.0), (96.0, 205.0), (104.0, 208.0), (96.0, 211.0), (104.0, 214.0)];
    let [whole, short] = [70, 50].map(|end| scan(&with(&[word]).into_iter().chain(dashes(end)).collect()));
    let drawn = as_svg(&with(&[&[(100.0, 100.0), (100.0, 308.2)]]));
    let of_lines = |candidate| between(("a.svg", drawn.clone()), ("b.png", candidate), GARMENT);
    assert_fields!(of_lines(whole), [wider(), {"metric": "rest_changed", "part": "traced lettering", "kind": "new"}]);
    assert_any!(of_lines(short), {"part": "inner line"});
}

#[test]
fn a_box_that_the_svg_calls_a_test_square_is_no_pocket_in_its_scan() {
    let square = |side: f64| vec![(100., 100.), (100. + side, 100.), (100. + side, 200.), (100., 200.), (100., 100.)];
    let named = "<rect class='scalebox' x='100' y='1300' width='100' height='100' fill='none' stroke='black'/></svg>";
    let drawn = as_svg(&bodice(520.0)).replace("</svg>", named);
    let against = |side| between(("a.svg", drawn.clone()), ("b.png", scan(&with(&[&square(side)]))), GARMENT);
    assert!(!any_has!(against(100.0), {"part": "inner line"}));
    assert_any!(against(110.0), {"part": "inner line", "kind": "new", "value": 420});
}

#[test]
fn a_grainline_stays_one_where_a_letter_touches_its_head() {
    let [shaft, top, bottom]: [&[_]; 3] = [
        &[(150.0, 150.0), (150.0, 350.0)],
        &[
            (150.0, 345.0),
            (148.9, 345.0),
            (150.0, 350.0),
            (151.1, 345.0),
            (149.6, 345.4),
            (150.0, 348.0),
            (150.4, 345.4),
        ],
        &[
            (150.0, 155.0),
            (148.9, 155.0),
            (150.0, 150.0),
            (151.1, 155.0),
            (149.6, 154.6),
            (150.0, 152.0),
            (150.4, 154.6),
        ],
    ];
    let letter: &[_] = &[(150.0, 350.0), (154.0, 351.0)];
    let [bare, touched] = [with(&[shaft, top, bottom]), with(&[shaft, top, bottom, letter])].map(|it| scan(&it));
    assert_any!(between(("a.png", bare.clone()), ("b.png", scan(&with(&[]))), GARMENT), {"metric": "grain_lost_or_added", "kind": "gone"});
    assert!(
        !any_has!(between(("a.png", bare), ("b.png", touched), GARMENT), {"metric": "grain_lost_or_added", "kind": "gone"})
    );
}

#[test]
fn a_picture_in_a_vector_file_is_only_noted_if_the_scan_has_ink_in_its_place() {
    let ring = |radius: f64| {
        let turns = (0..=40).map(|step| f64::from(step % 40) * std::f64::consts::TAU / 40.0);
        turns.map(|turn| (150.0 + radius * turn.cos(), 200.0 + radius * turn.sin())).collect::<Vec<_>>()
    };
    let rings: Lines = (2..9).map(|it| ring(1.5 * f64::from(it))).collect();
    let logo = as_svg(&rings).replace("'/><path d='", " ");
    let drawn = as_svg(&with(&[])).replace("</svg>", &logo[logo.find("<path").unwrap()..]);
    let verdict = |lines: Lines| {
        Folder::new().with("a.svg", &drawn).with("b.png", scan(&lines)).json(&["compare", "a.svg", "b.png", GARMENT[0]])
            ["cases"][0]
            .take()
    };
    let [inked, bare] = [[with(&[]), rings].concat(), with(&[])].map(verdict);
    assert_eq!([&inked["verdict"], &bare["verdict"]], ["pass", "review"], "{inked}");
    assert_any!(shown(&bare), {"metric": "rest_changed", "part": "picture", "kind": "gone"});
}
