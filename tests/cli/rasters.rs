//! Scanned and rendered patterns.

use kurbo::{Affine, Point};
use serde_json::{Value, json};

use crate::printing::{Lines, as_svg, bodice, pdf_of_a_scan, raster};
use crate::support::{Folder, any_has, assert_any, assert_fields, assert_wording, between, measure_file};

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

fn moved(lines: &Lines, motion: Affine) -> Lines {
    lines.iter().map(|line| line.iter().map(|&point| (motion * Point::from(point)).into()).collect()).collect()
}

fn verdict(baseline: (&str, &[u8]), candidate: (&str, &[u8]), settings: &[&str]) -> Value {
    let folder = Folder::new().with(baseline.0, baseline.1).with(candidate.0, candidate.1);
    folder.json(&[&["compare", baseline.0, candidate.0], GARMENT, settings].concat())["cases"][0]["verdict"].take()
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
    assert_any!(between(("a.png", written), ("b.png", scan(&with(&[four, ell, vee, one]))), GARMENT), {"metric": "rest_changed", "severity": "review"});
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
fn dashes_may_fall_elsewhere_and_their_line_may_not_end_early() {
    let dashes = |end: u32| (0..end).map(|it| 101.5 + 6.0 * f64::from(it)).map(|y| vec![(100.0, y), (100.0, y + 3.0)]);
    let [whole, short] = [35, 25].map(|end| scan(&with(&[]).into_iter().chain(dashes(end)).collect()));
    let line = "<path stroke-dasharray='3' d='M100,1400V1190'/></svg>";
    let drawn = as_svg(&with(&[])).replace("</svg>", line);
    assert_eq!(
        [whole, short].map(|file| verdict(("a.svg", drawn.as_bytes()), ("b.png", &file), &[])),
        ["pass", "review"]
    );
}

#[test]
fn a_new_notch_counts_against_a_scan_and_against_a_vector_file() {
    let notched = scan(&with(&[&[(150.0, 20.0), (150.0, 24.0)]]));
    for baseline in [("a.png", scan(&with(&[]))), ("a.svg", as_svg(&with(&[])).into_bytes())] {
        assert_any!(between(baseline, ("b.png", &notched), GARMENT), {"metric": "notches_added", "severity": "review"});
    }
}

#[test]
fn a_new_notch_counts_beside_a_large_letter_of_an_unknown_font() {
    let drawn =
        as_svg(&with(&[])).replace("</svg>", "<text x='150' y='1478' font-size='40' fill='black'>3</text></svg>");
    let against =
        |x: f64| verdict(("a.svg", drawn.as_bytes()), ("b.png", &scan(&with(&[&[(x, 30.0), (x, 35.0)]]))), &[]);
    assert_eq!([160.0, 140.0].map(against), ["pass", "review"]);
}

#[test]
fn a_pale_dart_cannot_vanish() {
    let darted = scan(&with(&[&[(150.0, 100.0), (160.0, 200.0), (170.0, 100.0)]]));
    let [darted, plain] = [darted, scan(&with(&[]))].map(|file| image::load_from_memory(&file).unwrap().into_luma8());
    let pale = image::GrayImage::from_fn(plain.width(), plain.height(), |x, y| {
        [plain[(x, y)][0].min(darted[(x, y)][0].max(225))].into()
    });
    let [pale, plain] = [pale, plain].map(|greys| {
        let mut file = std::io::Cursor::new(Vec::new());
        greys.write_to(&mut file, image::ImageFormat::Png).unwrap();
        file.into_inner()
    });
    let findings = between(("a.png", pale), ("b.png", plain), &[GARMENT[0], "--set=reader.dpi=100"]);
    assert_any!(findings, {"metric": "rest_changed", "kind": "gone", "severity": "review"});
}

#[test]
fn a_scanner_may_turn_the_sheet_and_be_half_a_percent_off_unless_the_scale_is_given() {
    let drawn = as_svg(&with(&[]));
    let against = |scale: f64, settings: &[&str]| {
        let file = scan(&moved(&with(&[]), Affine::rotate(0.01).then_scale(scale)));
        verdict(("a.svg", drawn.as_bytes()), ("b.png", &file), settings)
    };
    assert_eq!(
        [against(1.0055, &[]), against(1.012, &[]), against(1.0055, &["--set=reader.dpi=100"])],
        ["pass", "review", "review"]
    );
}

#[test]
fn a_lost_notch_is_all_that_is_found_on_a_scan_that_is_off_scale_and_has_no_words() {
    let titled =
        as_svg(&with(&[])).replace("</svg>", "<text x='100' y='1300' font-size='8' fill='black'>Front 2</text></svg>");
    let file = scan(&moved(&bodice(520.0)[..2].to_vec(), Affine::scale(1.006)));
    let mut findings = between(("a.svg", titled), ("b.png", file), GARMENT);
    findings.retain(|finding| finding["severity"] == "review");
    assert_fields!(findings, [{"metric": "notches_lost"}]);
}

#[test]
fn pieces_may_be_laid_out_anew_but_not_mirrored_or_on_each_other() {
    let piece = |place: Affine, scale: f64| {
        let outline = vec![(0.0, 0.0), (120.0, 0.0), (140.0, 170.0), (60.0, 200.0), (0.0, 150.0), (0.0, 0.0)];
        moved(&vec![outline, vec![(0.0, 60.0), (6.0, 60.0)]], place * Affine::scale(scale))
    };
    let sheet = |second: Affine| scan(&[piece(Affine::translate((30.0, 30.0)), 1.0), piece(second, 0.7)].concat());
    let baseline = sheet(Affine::translate((220.0, 30.0)));
    let places = [
        Affine::rotate(2.0).then_translate((300.0, 400.0).into()),
        Affine::FLIP_X.then_translate((300.0, 300.0).into()),
        Affine::translate((120.0, 120.0)),
    ];
    assert_eq!(
        places.map(|place| verdict(("a.png", &baseline), ("b.png", &sheet(place)), &[])),
        ["pass", "review", "review"]
    );
}

#[test]
fn a_scan_in_a_pdf_is_read() {
    let in_a_pdf = |lines: &Lines| pdf_of_a_scan(&scan(lines), (400.0, 560.0));
    let against = |lines: &Lines| between(("a.svg", as_svg(&with(&[]))), ("b.pdf", in_a_pdf(lines)), &[]);
    assert_fields!(against(&with(&[])), [wider()]);
    assert_any!(against(&bodice(520.0)[..2].to_vec()), {"metric": "notches_lost"});
}

#[test]
fn text_that_left_no_ink_is_noted() {
    let drawn =
        as_svg(&with(&[])).replace("</svg>", "<text x='100' y='1300' font-size='8' fill='black'>Front</text></svg>");
    let findings = between(("a.svg", drawn), ("b.png", scan(&with(&[]))), GARMENT);
    assert_any!(findings, {"part": "text", "kind": "gone", "old": "Front", "severity": "note"});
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
fn a_logo_in_a_vector_file_must_be_in_its_scan() {
    let ring = |radius: f64| {
        let turns = (0..=40).map(|step| f64::from(step % 40) * std::f64::consts::TAU / 40.0);
        turns.map(|turn| (150.0 + radius * turn.cos(), 200.0 + radius * turn.sin())).collect::<Vec<_>>()
    };
    let rings: Lines = (2..9).map(|it| ring(1.5 * f64::from(it))).collect();
    let logo = as_svg(&rings).replace("'/><path d='", " ");
    let drawn = as_svg(&with(&[])).replace("</svg>", &logo[logo.find("<path").unwrap()..]);
    let against = |lines: Lines| verdict(("a.svg", drawn.as_bytes()), ("b.png", &scan(&lines)), &[]);
    assert_eq!([[with(&[]), rings].concat(), with(&[])].map(against), ["pass", "review"]);
}
