//! What SVG means: shapes, units, transforms and styles, against closed forms.

use std::f64::consts::PI;
use std::io::Write;

use crate::support::{assert_close, each, measure, measure_file, names, sheet};

#[test]
fn every_shape_has_its_closed_form() {
    let parabola = 200.0 * (5.0_f64.sqrt() + 2.0_f64.asinh() / 2.0) / 2.0;
    let shapes = [
        ("<rect width='200' height='100'/>", 20_000.0, 600.0),
        ("<rect width='200' height='100' rx='30'/>", 20_000.0 - 900.0 * (4.0 - PI), 360.0 + 60.0 * PI),
        ("<circle r='400'/>", 160_000.0 * PI, 800.0 * PI),
        ("<circle r='8'/>", 64.0 * PI, 16.0 * PI),
        ("<ellipse rx='200' ry='100'/>", 20_000.0 * PI, 968.844_822),
        ("<polygon points='0,0 300,0 0,400'/>", 60_000.0, 1200.0),
        ("<polyline points='0 0, 300 0, 0 400, 0 0'/>", 60_000.0, 1200.0),
        ("<path d='m0 0h300v400z'/>", 60_000.0, 1200.0),
        ("<path d='M0 0A100 100 0 0 1 200 0Z'/>", 5000.0 * PI, 200.0 + 100.0 * PI),
        ("<path d='M0 0a1 1 0 00200 0z'/>", 5000.0 * PI, 200.0 + 100.0 * PI),
        ("<path d='M0 0Q100 200 200 0Z'/>", 40_000.0 / 3.0, 200.0 + parabola),
        ("<path d='M0 0q100 200 200 0t200 0V-300H0Z'/>", 120_000.0, 1000.0 + 2.0 * parabola),
        ("<path d='M0 0C0 300 300 300 300 0s300-300 300 0V-400H0Z'/>", 240_000.0, 1400.0 + 1200.0),
        ("<line x2='300'/><line x1='300' y2='400'/><line y2='400'/>", 60_000.0, 1200.0),
    ];
    for (shape, area, perimeter) in shapes {
        let file = measure(shape);
        assert_close(&file["metrics"]["area_mm2"], area);
        assert_close(&file["objects"][0]["metrics"]["perimeter_mm"], perimeter);
        assert_close(&file["metrics"]["line_length_mm"], perimeter);
    }
}

#[test]
fn lines_are_counted_as_drawn() {
    let file =
        measure("<path d='M0 0H300V0C300 200 200 300 0 300Z'/><circle cx='900' r='90'/><path d='M50 50h90v90'/>");
    assert_eq!(each(&file, "line_count"), [5.0, 1.0]);
}

#[test]
fn every_unit_gives_millimetres() {
    let roots = [
        ("width='254mm' height='127mm' viewBox='0 0 960 480'", 1.0),
        ("width='25.4cm' height='12.7cm' viewBox='-50 -50 960 480'", 1.0),
        ("width='10in' viewBox='0 0 960 480'", 1.0),
        ("width='720pt' height='30pc' viewBox='0 0 960 480'", 1.0),
        ("width='100%' height='100%' viewBox='0,0,960,480'", 1.0),
        ("width='960px' height='480'", 1.0),
        ("", 1.0),
        ("width='20in' height='5in' viewBox='0 0 960 480'", 1.0),
        ("width='20in' height='5in' viewBox='0 0 960 480' preserveAspectRatio='none'", 2.0),
        ("width='20in' height='5in' viewBox='0 0 960 480' preserveAspectRatio='xMinYMin slice'", 4.0),
    ];
    for (root, stretch) in roots {
        let file = measure_file("a.svg", format!("<svg {root}><rect width='4in' height='192'/></svg>"), &[]);
        assert_close(&file["metrics"]["area_mm2"], 101.6 * 50.8 * stretch);
    }
    let old_inkscape = measure_file("a.svg", "<svg><rect width='900' height='90'/></svg>", &["--set=reader.dpi=90"]);
    assert_close(&old_inkscape["metrics"]["area_mm2"], 254.0 * 25.4);
}

#[test]
fn transforms_uses_and_symbols_nest() {
    let file = measure(
        "<defs><rect id='r' width='100' height='50'/><symbol id='s' viewBox='0 0 10 5'><rect width='10' height='5'/></symbol></defs>
         <g transform='translate(0 300) scale(2)'><g transform='rotate(30) skewX(20)'><use href='#r'/></g></g>
         <use id='u' xlink:href='#r' x='500' transform='matrix(1 0 0 3 0 0)'/>
         <use href='#u' y='500' style='transform: scale(0.5) translate(900px, 0)'/>
         <use href='#s' y='1000' width='400' height='400'/>
         <svg x='1000' y='1000' width='300' height='300' viewBox='0 0 3 3'><rect width='1' height='50%'/></svg>",
    );
    assert_eq!(each(&file, "area_mm2"), [20_000.0, 15_000.0, 3750.0, 80_000.0, 15_000.0]);
}

#[test]
fn what_does_not_show_is_no_piece() {
    let hidden = [
        "<g display='none'><rect display='inline' SIZE/></g>",
        "<g visibility='hidden'><rect SIZE/></g>",
        "<rect style='opacity:0' SIZE/>",
        "<rect stroke='none' SIZE/>",
        "<rect stroke-width='0' SIZE/>",
        "<rect stroke='transparent' SIZE/>",
        "<style>svg g .gone { stroke: none } rect.gone { stroke: red }</style><g><rect class='a gone' stroke='red' SIZE/></g>",
        "<style>#x { display: none !important }</style><rect id='x' style='display:inline' SIZE/>",
        "<defs><rect SIZE/></defs><clipPath><rect SIZE/></clipPath><marker><rect SIZE/></marker>",
        "<switch><g systemLanguage='xx'><rect SIZE/></g><g/><rect SIZE/></switch>",
        "<editor:guide xmlns:editor='urn:editor'><rect SIZE/></editor:guide>",
    ];
    for markup in hidden {
        let markup = markup.replace("SIZE", "x='500' width='300' height='300'");
        assert_eq!(
            each(&measure(&format!("<rect width='200' height='100'/>{markup}")), "area_mm2"),
            [20_000.0],
            "{markup}"
        );
    }
    let shown_again = measure("<g visibility='hidden'><rect visibility='visible' width='200' height='100'/></g>");
    assert_eq!(each(&shown_again, "area_mm2"), [20_000.0]);
}

#[test]
fn how_the_file_is_saved_changes_nothing() {
    let plain = sheet("<rect width='200' height='100'/>\n<text x='50' y='50'>Ärmel</text>");
    let utf16 = |to_bytes: fn(u16) -> [u8; 2]| format!("\u{feff}{plain}").encode_utf16().flat_map(to_bytes).collect();
    let latin1 = format!("<?xml version='1.0' encoding='ISO-8859-1'?>{plain}").chars().map(|it| it as u8).collect();
    let entities = format!("<!DOCTYPE svg [<!ENTITY w '200'>]>{}", plain.replace("'200'", "'&w;'"));
    let prefixed = plain.replace('<', "<s:").replace("<s:/", "</s:").replace("xmlns=", "xmlns:s=");
    let mut gzip = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::default());
    gzip.write_all(plain.as_bytes()).unwrap();

    let saved: [(&str, Vec<u8>); 9] = [
        ("a.svg", format!("\u{feff}{plain}").into()),
        ("a.svg", plain.replace('\n', "\r\n").into()),
        ("a.svg", utf16(u16::to_le_bytes)),
        ("a.svg", utf16(u16::to_be_bytes)),
        ("a.svg", latin1),
        ("a.svg", entities.into()),
        ("a.svg", prefixed.into()),
        ("A.SVG", plain.clone().into()),
        ("a.svgz", gzip.finish().unwrap()),
    ];
    for (name, bytes) in saved {
        let file = measure_file(name, bytes, &[]);
        assert_eq!((names(&file), each(&file, "area_mm2")), (vec!["Ärmel"], vec![20_000.0]));
    }
}

#[test]
fn a_declaration_that_is_of_no_use_does_not_hide_those_after_it() {
    let hidden = "<style>.a { font: 12px/14px serif; --x: calc(1 + 2); display: none }</style>";
    let pieces = "<rect width='200' height='300'/><rect class='a' x='500' width='99' height='99'/>";
    assert_eq!(each(&measure(&format!("{hidden}{pieces}")), "area_mm2"), [60_000.0]);
}
