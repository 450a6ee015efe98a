//! AAMA, ASTM and flat DXF.

use std::f64::consts::{FRAC_1_SQRT_2, PI};

use serde_json::json;

use crate::support::{
    Folder, assert_any, assert_close, assert_fields, assert_wording, between, each, measure_file, names, refusal,
    roomy_sheet, shown,
};

/// A DXF from sections in shorthand: `LINE 8=1 10=0` is three pairs of lines, and `~` is a space in a value.
pub(crate) fn dxf(sections: &[(&str, &str)]) -> String {
    let words =
        sections.iter().map(|(name, body)| format!("SECTION 2={name} {body} ENDSEC ")).collect::<Vec<_>>().concat()
            + "EOF";
    let pairs = words.split_whitespace().map(|word| word.split_once('=').unwrap_or(("0", word)));
    pairs.map(|(code, value)| format!("{code:>3}\r\n{}\r\n", value.replace('~', " "))).collect::<Vec<_>>().concat()
}

pub(crate) fn polyline(layer: u32, is_closed: bool, points: &[(f64, f64)]) -> String {
    let vertices = points.iter().map(|(x, y)| format!("VERTEX 10={x} 20={y} ")).collect::<Vec<_>>().concat();
    format!("POLYLINE 8={layer} 70={} 250=2 {vertices} SEQEND ", u8::from(is_closed))
}

const CUT: [(f64, f64); 4] = [(-10.0, -30.0), (310.0, -30.0), (310.0, 510.0), (-10.0, 510.0)];
const SEW: [(f64, f64); 4] = [(0.0, 0.0), (300.0, 0.0), (300.0, 500.0), (0.0, 500.0)];

pub(crate) fn block(name: &str, body: &str) -> String {
    format!("BLOCK 2={name} 10=0 20=0 {body} ENDBLK ")
}

fn front(sew_layer: u32, notch: &str) -> String {
    let rest =
        "LINE 8=7 10=99 20=99 11=99 21=399 POINT 8=13 10=200 20=400 POINT 8=2 10=0 20=0 TEXT 8=1 10=50 20=50 1=Cut~2";
    // Only ASTM has a sew line and validation copies.
    let validation = if sew_layer == 14 { polyline(84, true, &CUT) } else { String::new() };
    let body = polyline(1, true, &CUT) + &validation + &polyline(sew_layer, true, &SEW) + notch + " " + rest;
    dxf(&[("BLOCKS", &block("FRONT", &body)), ("ENTITIES", "INSERT 8=1 2=FRONT 10=700 20=0 50=90")])
}

#[test]
fn aama_astm_and_svg_of_one_pattern_agree() {
    let svg = roomy_sheet(
        "<g transform='scale(1 -1)'><path d='M0 0H300V500H0Z M-10-30H310V510H-10Z M310 120h-5'/><circle cx='200' cy='400' r='2'/>
         <path d='M99 99l3 9h-6l3-9V399l3-9h-6l3 9'/></g><text x='50' y='-50'>Cut 2</text>",
    );
    let folder = Folder::new()
        .with("a.svg", svg)
        .with("astm.dxf", front(14, "POINT 8=4 10=310 20=120 30=5 50=180"))
        .with("aama.dxf", front(8, "LINE 8=4 10=310 20=120 11=305 21=120"))
        .with("moved.dxf", front(14, "POINT 8=4 10=310 20=130"));
    let findings = |a, b| shown(&folder.json(&["compare", a, b])["cases"][0]);
    assert_fields!(
        [findings("astm.dxf", "aama.dxf"), findings("astm.dxf", "a.svg"), findings("a.svg", "aama.dxf")],
        [[], [], []]
    );
    assert_fields!(findings("a.svg", "moved.dxf"), [{"metric": "notch_shift_mm", "object": "piece 1", "part": "right edge", "value": 10}]);
}

/// The same pairs in binary, with group codes of one byte or of two.
fn binary(text: &str, code_bytes: usize) -> Vec<u8> {
    let lines: Vec<_> = text.lines().collect();
    let pair = |pair: &[&str]| {
        let code: u16 = pair[0].trim().parse().unwrap();
        let value = match code {
            10..=59 => pair[1].parse::<f64>().unwrap().to_le_bytes().to_vec(),
            60..=79 => pair[1].parse::<i16>().unwrap().to_le_bytes().to_vec(),
            _ => [pair[1].as_bytes(), &[0]].concat(),
        };
        [&code.to_le_bytes()[..code_bytes], &value].concat()
    };
    let known = lines.chunks(2).filter(|pair| pair[0] != "250");
    b"AutoCAD Binary DXF\r\n\x1a\0".iter().copied().chain(known.flat_map(pair)).collect()
}

#[test]
fn a_binary_file_equals_its_text() {
    let text = front(14, "POINT 8=4 10=310 20=120 30=5 50=180");
    for file in [binary(&text, 1), binary(&text, 2)] {
        assert_fields!(between(("a.dxf", &text), ("b.dxf", &file), &[]), []);
        assert_wording(&refusal("a.dxf", &file[..file.len() - 9]));
    }
}

fn nest(widths: [f64; 2]) -> String {
    let size = |size: &str, width: f64| {
        let cut = polyline(1, false, &[(0., 0.), (width, 0.), (width, 20.)])
            + &polyline(1, false, &[(0., 20.), (width, 20.)]);
        let sew = polyline(14, false, &[(0., 1.), (width - 1.0, 1.), (width - 1.0, 19.), (0., 19.)]);
        let text = format!("TEXT 8=1 10=1 20=1 1=PIECE~NAME:~Rücken TEXT 8=1 10=1 20=2 1=Size:~{size}");
        block(size, &format!("{text} {cut} {sew} LINE 8=6 10=0 20=0 11=0 21=20"))
    };
    let entities = "INSERT 2=S INSERT 2=M TEXT 8=1 10=0 20=0 1=Units:~ENGLISH";
    dxf(&[("BLOCKS", &(size("S", widths[0]) + &size("M", widths[1]))), ("ENTITIES", entities)])
}

#[test]
fn a_graded_nest_of_half_pieces_in_inches_and_windows_1252() {
    let file = measure_file("a.dxf", nest([11.0, 12.0]).chars().map(|it| it as u8).collect::<Vec<_>>(), &[]);
    assert_eq!(names(&file), ["Rücken, size S", "Rücken, size M"]);
    assert_close(&file["objects"][0]["metrics"]["area_mm2"], 180.0 * 25.4 * 25.4);
    assert_eq!(each(&file, "outline_gap_mm"), [0.0, 0.0]);
}

#[test]
fn lines_may_end_in_any_way() {
    for end in ["\n", "\r"] {
        let file = measure_file("a.dxf", front(14, "").replace("\r\n", end), &[]);
        assert_eq!(each(&file, "area_mm2"), [150_000.0]);
    }
}

#[test]
fn a_size_is_never_paired_with_another() {
    let folder = Folder::new().with("a.dxf", nest([11.0, 12.0])).with("b.dxf", nest([12.0, 13.0]));
    assert_eq!(folder.json(&["compare", "a.dxf", "b.dxf"])["cases"][0]["counts"]["modified"], 2);
}

#[test]
fn blocks_of_one_name_are_inserted_in_order() {
    let blocks = block("DETAIL", &polyline(1, true, &SEW)) + &block("DETAIL", &polyline(1, true, &CUT));
    let file = measure_file("a.dxf", dxf(&[("BLOCKS", &blocks), ("ENTITIES", "INSERT 2=DETAIL INSERT 2=DETAIL")]), &[]);
    assert_eq!(each(&file, "area_mm2"), [150_000.0, 172_800.0]);
}

#[test]
fn flat_curves_have_their_closed_forms() {
    let w = FRAC_1_SQRT_2;
    let quarter =
        format!("SPLINE 71=2 40=0 40=0 40=0 40=1 40=1 40=1 41=1 41={w} 41=1 10=100 20=0 10=100 20=100 10=0 20=100");
    let fit_points = (0..36)
        .map(|n| (f64::from(n) * PI / 18.0).sin_cos())
        .map(|(y, x)| format!("11={} 21={} ", 100.0 * x, 100.0 * y));
    let shapes = [
        ("LWPOLYLINE 90=2 70=1 10=0 20=0 42=1 10=200 20=0".into(), 5000.0 * PI),
        (
            "POLYLINE 70=1 VERTEX 10=0 20=0 42=-1 VERTEX 10=200 20=0 VERTEX 10=200 20=300 VERTEX 10=0 20=300 SEQEND"
                .into(),
            60_000.0 - 5000.0 * PI,
        ),
        ("CIRCLE 10=0 20=0 40=100".into(), 10_000.0 * PI),
        ("ELLIPSE 10=0 20=0 11=120 21=160 40=0.5 41=0 42=6.283185307179586".into(), 20_000.0 * PI),
        ("ARC 10=0 20=0 40=100 50=270 51=90 LINE 10=0 20=100 11=0 21=-100".into(), 5000.0 * PI),
        ("ARC 10=-50 20=0 40=100 50=0 51=180 230=-1 LINE 10=-50 20=0 11=150 21=0".into(), 5000.0 * PI),
        (format!("{quarter} LWPOLYLINE 10=100 20=0 10=0 20=0 10=0 20=100"), 2500.0 * PI),
        (format!("SPLINE 70=1 71=3 {}", fit_points.collect::<String>()), 10_000.0 * PI),
    ];
    for (entities, area) in shapes {
        assert_close(&measure_file("a.dxf", dxf(&[("ENTITIES", &entities)]), &[])["metrics"]["area_mm2"], area);
    }
}

#[test]
fn flat_files_have_units_layers_and_formatted_text() {
    let sections = [
        ("HEADER", "9=$INSUNITS 70=5"),
        ("TABLES", "LAYER 2=Off 62=-7 LAYER 2=Guide 6=DASHED"),
        ("BLOCKS", "BLOCK 2=disc 10=5 20=0 CIRCLE 10=5 20=0 40=5 ENDBLK"),
        (
            "ENTITIES",
            "INSERT 2=DISC 41=2 42=2 CIRCLE 8=off 10=99 20=0 40=9 CIRCLE 8=Guide 10=0 20=99 40=9 MTEXT 10=0 20=0 1={\\fArial;\\U+00C4rmel}\\PCut~2",
        ),
    ];
    let file = measure_file("a.dxf", dxf(&sections), &[]);
    assert_eq!((names(&file), each(&file, "cut_quantity")), (vec!["Ärmel"], vec![2.0]));
    assert_close(&file["metrics"]["area_mm2"], 10_000.0 * PI);
    assert_close(
        &measure_file("a.dxf", dxf(&sections), &["--set=reader.units=in"])["metrics"]["area_mm2"],
        254.0 * 254.0 * PI,
    );
}

#[test]
fn a_broken_file_is_refused_with_its_line() {
    let entities = |body| dxf(&[("ENTITIES", body)]);
    let whole = entities("CIRCLE 10=0 20=0 40=100");
    let essay = block("A", &format!("TEXT 1={}", "x".repeat(10_000)));
    let files = [
        whole[..whole.len() - 12].to_owned(),
        whole.replacen(" 10\r\n", "", 1),
        "<svg/>\n\n".into(),
        entities("CIRCLE 10=0 20=nan 40=100"),
        entities("CIRCLE 10=0 20=1,5 40=100"),
        entities("CIRCLE 10=0 20=0"),
        entities("LWPOLYLINE 90=9 10=0 20=0"),
        entities("INSERT 2=SLEEVE"),
        dxf(&[("BLOCKS", &block("A", "INSERT 2=A")), ("ENTITIES", "INSERT 2=A")]),
        dxf(&[("BLOCKS", &block("A", "")), ("ENTITIES", "INSERT 2=A 70=30000 71=30000")]),
        dxf(&[("BLOCKS", &essay), ("ENTITIES", "INSERT 2=A 70=300 71=300")]),
    ];
    for content in files {
        assert_wording(&refusal("a.dxf", content));
    }
}

fn findings(before: &str, after: &str, flags: &[&str]) -> Vec<serde_json::Value> {
    let folder = Folder::new().with("a.dxf", before).with("b.dxf", after);
    shown(&folder.json(&[&["compare", "a.dxf", "b.dxf"], flags].concat())["cases"][0])
}

#[test]
fn an_entity_that_is_not_understood_is_compared_as_it_is_written() {
    let hatched = |fields: &str| dxf(&[("ENTITIES", &format!("CIRCLE 10=0 20=0 40=100 HATCH 8=shade {fields}"))]);
    let before = hatched("5=A1 10=3");
    assert_fields!(findings(&before, &hatched("5=B7 10=3"), &[]), []);
    assert_fields!(findings(&before, &hatched("5=A1 10=4"), &[]), [{"metric": "rest_changed", "part": "HATCH entity", "kind": "changed"}]);
    let folder = Folder::new().with("a.dxf", &before).with("b.dxf", hatched("10=4"));
    assert_eq!(folder.run(&["compare", "a.dxf", "b.dxf", "--set=reader.ignore=hatch"]).code, 0);
    assert_wording(&folder.run(&["check", "a.dxf"]).stdout);
}

#[test]
fn what_the_layers_and_codes_say_of_a_mark_is_compared() {
    let ring = |layer| polyline(layer, true, &[(50., 200.), (120., 200.), (120., 260.)]);
    let changes = [
        (
            "POINT 8=4 10=310 20=120".into(),
            "POINT 8=81 10=310 20=120".into(),
            json!({"metric": "notch_kind_changed", "old": "slit or V", "new": "castle"}),
        ),
        (
            "POINT 8=4 10=310 20=120 30=5 50=180".into(),
            "POINT 8=4 10=310 20=120 30=5".into(),
            json!({"metric": "notch_shape_mm"}),
        ),
        (
            "POINT 8=13 10=9 20=99 30=3".into(),
            "POINT 8=13 10=9 20=99 30=8".into(),
            json!({"metric": "mark_size_change_mm", "part": "drill hole", "old": 3, "new": 8}),
        ),
        (ring(8), ring(11), json!({"metric": "cut_out_changed", "new": true})),
        (
            "TEXT 8=1 1=Quantity:~1,1".into(),
            "TEXT 8=1 1=Quantity:~2,0".into(),
            json!({"field": "text", "old": "Quantity: 1,1", "new": "Quantity: 2,0"}),
        ),
    ];
    for (was, is, fields) in changes {
        let [was, is]: [String; 2] = [was, is];
        assert_any!(findings(&front(14, &was), &front(14, &is), &[]), fields);
    }
}

#[test]
fn what_lies_on_a_piece_outside_its_block_is_its_own() {
    let file = |marks: &str| {
        dxf(&[("BLOCKS", &block("FRONT", &polyline(1, true, &SEW))), ("ENTITIES", &format!("INSERT 2=FRONT {marks}"))])
    };
    assert_fields!(findings(&file("POINT 8=4 10=300 20=120"), &file(""), &[]), [{"metric": "notches_lost", "object": "FRONT", "part": "right edge"}]);
    assert_fields!(findings(&file("TEXT 1=Creation~Date:~1-1-26 20=900"), &file(""), &[]), []);
}

#[test]
fn numbered_layers_without_blocks_are_sizes() {
    let size = |layer: u32| polyline(layer, true, &SEW.map(|(x, y)| (x * (1.0 + f64::from(layer) / 50.0), y)));
    let file = measure_file("a.dxf", dxf(&[("ENTITIES", &(1..=8).map(size).collect::<String>())]), &[]);
    assert_eq!(each(&file, "area_mm2"), (1..=8).map(|layer| 150_000.0 + 3000.0 * f64::from(layer)).collect::<Vec<_>>());
}

#[test]
fn text_is_in_the_encoding_that_the_header_names() {
    let file = |header: &str, name: &[u8]| {
        let text = dxf(&[("HEADER", header), ("ENTITIES", "CIRCLE 10=0 20=0 40=100 TEXT 10=0 20=0 1=NAME")]);
        let (before, after) = text.split_once("NAME").unwrap();
        measure_file("a.dxf", [before.as_bytes(), name, after.as_bytes()].concat(), &[])
    };
    assert_eq!(names(&file("9=$DWGCODEPAGE 3=ANSI_1251", b"\xd0\xf3\xea\xe0\xe2")), ["Рукав"]);
    assert_eq!(names(&file("9=$ACADVER 1=AC1024 9=$DWGCODEPAGE 3=ANSI_1252", "Рукав".as_bytes())), ["Рукав"]);
}

#[test]
fn a_linetype_without_gaps_is_solid_whatever_its_name() {
    let rings = "CIRCLE 6=Plain 10=0 20=0 40=100 CIRCLE 10=500 20=0 40=100";
    let file = measure_file("a.dxf", dxf(&[("TABLES", "LTYPE 2=PLAIN 73=0"), ("ENTITIES", rings)]), &[]);
    assert_eq!(file["metrics"]["piece_count"], 2.0);
}

#[test]
fn only_a_frozen_layer_hides_a_whole_insert() {
    let pieces = |layer: &str| {
        let (tables, blocks) = (format!("LAYER 2=placed {layer}"), block("front", &polyline(20, true, &SEW)));
        let entities = polyline(20, true, &SEW.map(|(x, y)| (x + 400.0, y))) + "INSERT 8=placed 2=front";
        measure_file("a.dxf", dxf(&[("TABLES", &tables), ("BLOCKS", &blocks), ("ENTITIES", &entities)]), &[])["metrics"]
            ["piece_count"]
            .take()
    };
    assert_eq!([pieces("62=-7"), pieces("70=1")], [2.0, 1.0]);
}

#[test]
fn a_justified_text_stands_at_its_second_point() {
    let with =
        |text: &str| dxf(&[("ENTITIES", &format!("{} TEXT 8=20 40=10 1=Front {text}", polyline(20, true, &SEW)))]);
    assert_fields!(
        between(("a.dxf", with("10=140 20=250")), ("b.dxf", with("10=-900 20=0 72=1 11=150 21=250")), &[]),
        []
    );
}

#[test]
fn a_unit_may_be_spelt_out() {
    let area = |unit: &str| {
        let entities = format!("{} TEXT 8=20 10=9 20=9 1=Units:~{unit}", polyline(20, true, &SEW));
        measure_file("a.dxf", dxf(&[("ENTITIES", &entities)]), &[])["metrics"]["area_mm2"].take()
    };
    assert_eq!([area("Millimetres~(mm)"), area("centimeters")], [150_000.0, 15_000_000.0]);
}
