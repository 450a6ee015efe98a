//! What SVG means: shapes, units, transforms and styles, against closed forms.

use std::f64::consts::PI;
use std::io::Write;

use crate::support::{
    Folder, assert_any, assert_close, assert_fields, compare, each, measure, measure_file, names, sheet, shown,
};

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
        "<style>g > rect:not(.kept):nth-child(1) { display: none }</style><g><rect SIZE/></g>",
        "<style>g:has(> title) ~ :is(rect, path)[x^='5'] { visibility: hidden }</style><g><title/></g><rect SIZE/>",
        "<style>@media screen { .a { --ink: none } } .a * { stroke: var(--ink, red) }</style><g class='a'><rect SIZE/></g>",
        "<g stroke='none'><rect stroke='undefined' SIZE/></g>",
        "<rect stroke='url(#missing)' SIZE/>",
        "<rect stroke='white' SIZE/>",
        "<rect stroke='currentColor' color='transparent' SIZE/>",
        "<rect stroke-dasharray='0 9' SIZE/>",
        "<rect transform='scale(0)' SIZE/>",
        "<clipPath id='c'><circle r='9'/></clipPath><rect clip-path='url(#c)' SIZE/>",
        "<svg width='100' height='100'><rect SIZE/></svg>",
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

#[test]
fn a_pixel_is_that_of_the_program_which_the_file_names() {
    let inkscape =
        |version| format!("<svg xmlns:i='http://www.inkscape.org/namespaces/inkscape' i:version='{version}'>");
    let illustrator = "<!-- Generator: Adobe Illustrator 24.0.0 --><svg>".to_owned();
    for (start, dpi) in
        [(illustrator, 72.0), (inkscape("0.48.4 r9939"), 90.0), (inkscape("0.92.3"), 96.0), (inkscape("1.3"), 96.0)]
    {
        let file = measure_file("a.svg", format!("{start}<rect width='720' height='100mm'/></svg>"), &[]);
        assert_close(&file["metrics"]["area_mm2"], 720.0 / dpi * 25.4 * 100.0);
    }
}

const PANEL: &str = "<path d='M0 0H300L320 500H0Z'/>";

#[test]
fn a_css_transform_has_units() {
    let marked = |transform: &str| format!("{PANEL}<path {transform} d='M0 0h40'/>");
    let css = marked("style='transform: translateX(1in) translate(3pt, 6pc) rotate(0.25turn)'");
    assert_fields!(shown(&compare(&marked("transform='translate(100 96) rotate(90)'"), &css, &[])), []);
}

#[test]
fn a_marker_draws_its_notch_across_the_line() {
    let slit =
        "<marker id='n' markerUnits='userSpaceOnUse' overflow='visible' orient='auto'><path d='M0 0V-8'/></marker>";
    let by_marker = format!("{slit}{PANEL}<path d='M0 50V150V300V400' stroke='none' marker-mid='url(#n)'/>");
    assert_fields!(shown(&compare(&by_marker, &format!("{PANEL}<path d='M0 150h8M0 300h8'/>"), &[])), []);
    assert_fields!(shown(&compare(&by_marker, &by_marker.replace("V300", ""), &[])), [{"metric": "notches_lost", "object": "piece 1", "part": "left edge", "value": 1}]);
}

#[test]
fn a_marker_may_be_on_a_line_within_itself() {
    let file = measure(&format!("<g marker-end='url(#m)'><marker id='m'><path d='M0 0h1'/></marker>{PANEL}</g>"));
    assert_eq!(each(&file, "area_mm2"), [155_000.0]);
}

#[test]
fn a_clip_path_cuts_lines_and_fills() {
    let window = "<clipPath id='c'><rect width='200' height='300'/></clipPath>";
    let fill = measure(&format!(
        "{window}<rect x='100' y='100' width='900' height='900' fill='red' stroke='none' clip-path='url(#c)'/>"
    ));
    assert_eq!(each(&fill, "area_mm2"), [20_000.0]);
    let line = |clip: &str| format!("{window}{PANEL}<path {clip} d='M50 100V400'/>");
    let case = compare(&line(""), &line("clip-path='url(#c)'"), &[]);
    assert_fields!(shown(&case), [{"metric": "inner_line_shift_mm", "object": "piece 1", "kind": "moved", "value": 100}]);
}

#[test]
fn text_that_is_hidden_is_gone() {
    let text =
        |how: &str| format!("{PANEL}<text x='50' y='50' stroke='none' fill='red'><tspan {how}>Cut 2</tspan></text>");
    for how in ["display='none'", "visibility='hidden'", "fill='none'", "font-size='0'", "fill='white'"] {
        assert_any!(shown(&compare(&text(""), &text(how), &[])), {"metric": "cutting_changed", "kind": "gone"});
    }
}

#[test]
fn a_piece_may_not_leave_the_page() {
    let placed = |x: u32| sheet(&format!("<g transform='translate({x} 9)'>{PANEL}</g>"));
    let folder = Folder::new().with("a.svg", placed(9)).with("b.svg", placed(1700)).with("c.svg", placed(1800));
    let findings = |a, b| shown(&folder.json(&["compare", a, b])["cases"][0]);
    assert_fields!(findings("a.svg", "b.svg"), [{"metric": "off_page_mm", "object": "piece 1", "value": 20}]);
    let codes =
        [("b.svg", "b.svg"), ("c.svg", "b.svg"), ("b.svg", "c.svg")].map(|(a, b)| folder.run(&["compare", a, b]).code);
    assert_eq!(codes, [0, 0, 1]);
    assert_fields!(findings("b.svg", "c.svg"), [{"metric": "off_page_mm", "old": 20, "new": 120}]);
}

#[test]
fn what_cannot_be_applied_is_compared_as_it_is_written() {
    let unapplied = [
        "<mask id='m'><rect width='N' height='9'/></mask><g mask='url(#m)'/>",
        "<g style='filter: blur(Npx)'/>",
        "<image href='data:image/png;base64,N' width='9' height='9'/>",
        "<foreignObject width='9' height='9'>N</foreignObject>",
        "<style>@media print { path { stroke-width: N } }</style>",
        "<style>@import 'N.css';</style>",
        "<style>path:lang(xN) { display: none }</style>",
        "<style>svg { path { opacity: N } }</style>",
        "<g style='translate: Npx'/>",
        "<script>hide(N)</script>",
        "<rect x='-9' y='N0' width='20' height='20' fill='white' stroke='none'/>",
    ];
    for markup in unapplied {
        let with = |number| format!("{PANEL}{}", markup.replace('N', number));
        let verdicts =
            [with("1"), with("2"), PANEL.to_owned()].map(|after| compare(&with("1"), &after, &[])["verdict"].take());
        assert_eq!(verdicts, ["pass", "review", "review"], "{markup}");
    }
}

#[test]
fn spare_numbers_at_the_end_of_a_path_draw_nothing() {
    assert_close(&measure("<path d='M0 0H200V100H0L0 0 50'/>")["metrics"]["area_mm2"], 20_000.0);
}
