//! Which lines are pieces, what the others are for, and what everything is called.

use serde_json::Value;

use crate::support::{
    Folder, assert_fields, assert_wording, compare, each, measure, measure_file, names, sheet, shown,
};

const FRONT: &str = "<path d='M100 100H400L420 700H100Z'/>";
const FRONT_AREA: f64 = 186_000.0;
const ALLOWANCE: &str = "M90 90H410L430.5 710H90Z";

fn seams(file: &Value) -> Vec<&str> {
    file["objects"][0]["parts"].as_array().unwrap().iter().map(|part| part["name"].as_str().unwrap()).collect()
}

#[test]
fn the_seam_line_is_measured_whatever_else_is_on_the_sheet() {
    let others = [
        format!("<path d='{ALLOWANCE}'/>"),
        format!("<path d='{ALLOWANCE}' stroke-dasharray='2 2'/>"),
        "<path d='M100 90H410L430.5 710H100'/>".into(),
        "<path d='M200 300l15 100l-15 100l-15-100z'/>".into(),
        "<rect x='150' y='150' width='120' height='140'/>".into(),
        "<rect x='900' width='100' height='50'/><rect x='899.2' y='-0.4' width='101.6' height='50.8'/>".into(),
        "<rect x='900' width='100' height='100'/><text x='920' y='50'>10 cm × 10 cm</text>".into(),
        "<rect x='900' width='50' height='50'/><text x='900' y='60'>Test square</text>".into(),
        "<rect x='5' y='5' width='1990' height='1990'/>".into(),
        "<rect width='100%' height='100%' fill='white' stroke='none'/>".into(),
        "<rect width='210' height='297'/><rect x='210' width='210' height='297'/>".into(),
        "<g class='logo'><circle cx='900' cy='900' r='60'/></g>".into(),
        "<path d='M900 900h12v20h-12z M915 900h12l-6 20z' fill='black' stroke='none'/>".into(),
    ];
    for other in others {
        assert_eq!(each(&measure(&format!("{other}{FRONT}")), "area_mm2"), [FRONT_AREA], "{other}");
    }
}

#[test]
fn a_rectangle_is_a_piece_unless_something_says_otherwise() {
    let file = measure(
        "<rect width='100' height='100'/><text x='9' y='50'>Pocket</text><rect x='500' width='210' height='297'/>",
    );
    assert_eq!(each(&file, "area_mm2"), [10_000.0, 62_370.0]);
}

#[test]
fn notches_are_known_by_their_looks() {
    let notches = [
        ("<path d='M100 300h6'/><path d='M97 400h6'/>", 2.0),
        ("<path d='M100 300h6'/><path d='M106 297v6'/>", 1.0),
        ("<path d='M100 297l6 3l-6 3'/>", 1.0),
        ("<path d='M100 297l6 3l-6 3z' fill='black' stroke='none'/>", 1.0),
        ("<circle cx='100' cy='300' r='3'/>", 1.0),
        (
            "<defs><g id='n1'><circle r='3'/><circle r='1.5' fill='black'/></g></defs><use href='#n1' x='200' y='300'/>",
            1.0,
        ),
        ("<path class='notch' d='M200 300h6'/>", 1.0),
        ("<circle cx='200' cy='300' r='3'/><path d='M200 400h6'/><path d='M100 500h90'/>", 0.0),
    ];
    for (markup, count) in notches {
        assert_eq!(each(&measure(&format!("{FRONT}{markup}")), "notch_count"), [count], "{markup}");
    }
}

#[test]
fn a_piece_is_named_by_its_label_then_its_id_then_its_number() {
    let file = measure(
        "<g id='ignored'><rect width='200' height='200'/><text x='9' y='50' font-size='40'>12</text>
           <text x='9' y='70' font-size='20'>Cut 2</text><text x='9' y='90' font-size='9'>Back yoke</text>
           <text x='9' y='99' font-size='5'>for Anna</text></g>
         <g id='collar'><g id='g17'><rect id='rect18' x='300' width='200' height='90'/></g></g>
         <g id='both'><rect x='600' width='200' height='80'/><rect id='collar' x='900' width='200' height='70'/></g>",
    );
    assert_eq!(names(&file), ["Back yoke", "collar", "piece 3", "collar (2)"]);
}

#[test]
fn settings_say_which_class_or_layer_is_which() {
    let drawing = sheet(&format!(
        "<g data-name='Stitching'><path d='M100 100H400L420 700H100Z' stroke-dasharray='3'/></g>
         <path class='knife' d='{ALLOWANCE}'/><path class='tick' d='M200 300h40'/><rect id='key' x='900' width='99' height='300'/>"
    ));
    assert_eq!(measure_file("a.svg", &drawing, &[])["metrics"]["piece_count"], 2.0);
    let flags =
        ["seam_line=stitch*", "cut_line=knife", "notch=['tick']", "ignore=key"].map(|it| format!("--set=reader.{it}"));
    let file = measure_file("a.svg", &drawing, &flags.each_ref().map(String::as_str));
    assert_eq!((each(&file, "area_mm2"), each(&file, "notch_count")), (vec![FRONT_AREA], vec![1.0]));
}

#[test]
fn seams_are_named_by_the_file_the_profile_or_the_way_they_face() {
    let darted = "<path id='front' d='M100 100H230L250 220L270 100H400L420 700H100Z'/>";
    let stock = ["bottom edge", "left edge", "top edge 1", "dart leg 1", "dart leg 2", "top edge 2", "right edge"];
    assert_eq!(seams(&measure(darted)), stock);

    let listed = "--set=reader.seams.front=['hem','centre','waist','dart','dart','waist','side']";
    assert_eq!(
        seams(&measure_file("a.svg", sheet(darted), &[listed])),
        ["hem", "centre", "waist", "dart", "dart", "waist", "side"]
    );

    let traced = measure(&format!("{FRONT}<path data-seam='vent' stroke='none' d='M100 500V700'/>"));
    assert_eq!(seams(&traced), ["bottom edge", "vent", "left edge", "top edge", "right edge"]);
}

#[test]
fn a_cut_line_is_one_with_or_without_its_class() {
    let hem = |class| format!("{FRONT}<path class='{class}' stroke-dasharray='2' d='M100 700V710H420V700'/>");
    assert_fields!(shown(&compare(&hem("sa"), &hem(""), &[])), []);
}

#[test]
fn an_outline_need_not_be_one_closed_solid_line() {
    let outlines = [
        "<path d='M100 100H400'/><path d='M400.2 100L420 700'/><path d='M420 700H100'/><path d='M100 720V80'/>",
        "<path d='M100 100H400L420 700H100'/><path d='M100 90V710' stroke-dasharray='8 4'/>",
        "<path d='M100 100H400L420 700H100Z' stroke-dasharray='8 4'/>",
        "<g stroke-dasharray='8 4'><path d='M100 100H400L420 700'/><path d='M100 100V700H420'/></g>",
    ];
    let dart = "<path d='M200 300l15 100l-15 100l-15-100z'/>";
    for outline in outlines {
        let file = measure(&format!("{outline}{dart}"));
        assert_eq!(each(&file, "notch_count"), [0.0], "{outline}");
        assert!((each(&file, "area_mm2")[0] - FRONT_AREA).abs() < 100.0, "{outline}");
    }
}

#[test]
fn what_lies_around_or_over_a_piece_does_not_hide_it() {
    let ruled =
        (0..=20).map(|line| format!("<path d='M0 {0}H1000M{0} 0V1000'/>", 50 * line)).collect::<Vec<_>>().concat();
    let tiled = "<pattern id='p' width='9' height='9'/><rect width='500' height='800' fill='url(#p)'/>";
    for backdrop in [&ruled, tiled] {
        let file = measure(&format!("{backdrop}{FRONT}"));
        assert_eq!((each(&file, "area_mm2"), each(&file, "line_count")), (vec![FRONT_AREA], vec![4.0]));
    }
    let back = measure(&format!("{FRONT}<path d='M100 140L250 80L380 140L395 700H100Z'/>"));
    assert_eq!(back["metrics"]["piece_count"], 2.0);
    let hemmed = measure("<rect width='1800' height='900'/><rect y='10' width='1800' height='10'/>");
    assert_eq!(each(&hemmed, "area_mm2"), [1_620_000.0]);
}

#[test]
fn a_page_may_be_fitted_to_a_piece() {
    let fitted = |content: &str| {
        let page = "<svg width='600mm' height='800mm' viewBox='0 0 600 800' fill='none' stroke='red'>";
        each(&measure_file("a.svg", format!("{page}{content}</svg>"), &[]), "area_mm2")
    };
    let edge = "<rect width='600' height='800'/>";
    assert_eq!(fitted(&format!("{edge}<rect x='200' y='400' width='200' height='160'/>")), [480_000.0]);
    assert_eq!(fitted(&format!("{edge}<rect x='50' y='50' width='500' height='700'/>")), [350_000.0]);
    assert_eq!(fitted(&format!("{edge}{FRONT}")), [FRONT_AREA]);
}

#[test]
fn a_round_piece_is_no_button() {
    for marks in ["", "<circle r='2'/>", "<circle r='35' stroke-dasharray='2'/>", "<path d='M-5 0h10M0-5v10'/>"] {
        let file = measure(&format!("{FRONT}<g transform='translate(900 300)'><circle r='25'/>{marks}</g>"));
        assert_eq!(
            each(&file, "perimeter_mm").iter().map(|it| it.round()).collect::<Vec<_>>(),
            [1820.0, 157.0],
            "{marks}"
        );
    }
}

#[test]
fn two_notches_that_touch_are_two() {
    assert_eq!(each(&measure(&format!("{FRONT}<path d='M100 300l6 3l-6 3M100 306l6 3l-6 3'/>")), "notch_count"), [2.0]);
    assert_eq!(each(&measure(&format!("{FRONT}<path d='M100 300l6 3M106 303l-6 3'/>")), "notch_count"), [1.0]);
}

#[test]
fn a_mark_stays_with_its_piece_in_any_layout() {
    let sheet = |x: f64| {
        format!(
            "<g>{FRONT}<path d='M430 400h35'/></g><g transform='translate({x})'><path d='M0 100H200V500H0Z M300 0h90v90z'/></g>"
        )
    };
    assert_fields!(shown(&compare(&sheet(470.0), &sheet(900.0), &[])), []);
}

#[test]
fn a_fold_line_may_lose_its_class() {
    let fold = |class| format!("{FRONT}<path class='{class}' stroke-dasharray='9 3' d='M100 100V700'/>");
    assert_fields!(shown(&compare(&fold("fold"), &fold(""), &[])), []);
    assert_fields!(shown(&compare(&fold("fold"), FRONT, &[])), [{"metric": "fold_lost_or_added", "object": "piece 1", "kind": "gone"}]);
}

#[test]
fn a_seam_keeps_its_name_from_body_to_body() {
    let bodice = |shoulder: u32| format!("<path id='front' d='M0 80L80 0L{shoulder} 30L280 230L200 600H0Z'/>");
    let names = ["bottom edge", "left edge 1", "left edge 2", "top edge", "right edge 1", "right edge 2"];
    assert_eq!([seams(&measure(&bodice(170))), seams(&measure(&bodice(220)))], [names; 2]);
}

#[test]
fn gaps_and_overshoots_are_mended_at_the_corners() {
    let outlines = [
        "<path d='M101 100H399'/><path d='M420 700L400 101'/><path d='M419 700H101'/><path d='M100 699V101'/>",
        "<path d='M92 100H408'/><path d='M399.7 91L420.3 709'/><path d='M428 700H92'/><path d='M100 708V92'/>",
        "<path d='M100 400V100H400L420 700H100V397' stroke-dasharray='4 4'/>",
        "<path d='M100 100H400L420 700' stroke='red'/><path d='M421 700H100V102' stroke-width='3'/>",
    ];
    for outline in outlines {
        let areas = each(&measure(outline), "area_mm2");
        assert!(matches!(areas[..], [area] if (area - FRONT_AREA).abs() < 20.0), "{outline}: {areas:?}");
    }
}

#[test]
fn dashes_that_are_drawn_one_by_one_are_a_line() {
    let side = |step: u32| format!("<path d='M{} 0h7'/>", 10 * step);
    let side: String = (0..30).map(side).collect();
    let square = [0, 90, 180, 270].map(|turn| format!("<g transform='rotate({turn} 150 150)'>{side}</g>")).concat();
    let areas = each(&measure(&square), "area_mm2");
    assert!(matches!(areas[..], [area] if (area - 90_000.0).abs() < 20.0), "{areas:?}");
}

#[test]
fn an_edge_that_is_drawn_once_serves_two_pieces_if_each_has_a_title() {
    let titles = "<text x='150' y='300'>Front, cut 1</text><text x='500' y='300'>Side, cut 2</text>";
    let beside_a_ring = format!("{FRONT}<path d='M400 100H700V700H420'/>");
    let divided = "<path d='M100 100H700V700'/><path d='M100 100V700H700'/><path d='M400 100L420 700'/>";
    for lines in [&beside_a_ring, divided] {
        let file = measure(&format!("{lines}{titles}<path d='M100 500H413.3'/>"));
        assert_eq!(each(&file, "area_mm2"), [FRONT_AREA, 174_000.0], "{lines}");
        assert_eq!(each(&measure(lines), "area_mm2").len(), 1, "{lines}");
    }
}

#[test]
fn the_outer_of_two_parallel_lines_is_cut_whichever_is_dashed() {
    let dashed = |path: &str| format!("<path d='{path}' stroke-dasharray='4 2'/>");
    let pairs = [
        format!("{}<path d='{ALLOWANCE}'/>", dashed("M100 100H400L420 700H100Z")),
        format!("{}<path d='M100 90H410L430.5 710H100Z'/>", dashed("M100 100H400L420 700H100")),
    ];
    for pair in pairs {
        assert_eq!(each(&measure(&pair), "area_mm2"), [FRONT_AREA], "{pair}");
    }
    let stitches = dashed("M103 103H397L417 697H103Z");
    assert_eq!(each(&measure(&format!("{FRONT}{stitches}")), "area_mm2"), [FRONT_AREA]);
}

#[test]
fn an_eyelet_is_no_notch() {
    let eyelet = "<circle cx='200' cy='300' r='5'/><circle cx='200' cy='300' r='2.5'/>";
    assert_eq!(each(&measure(&format!("{FRONT}{eyelet}<path d='M100 300h6'/>")), "notch_count"), [1.0]);
}

#[test]
fn a_piece_is_not_named_by_a_remark_or_by_its_design() {
    let text = |y: u32, size: u32, words: &str| format!("<text x='150' y='{y}' font-size='{size}'>{words}</text>");
    for other in ["1 cm seam allowance", "Lengthen or shorten here", "LINDEN", "Centre back"] {
        let file = measure(&format!("{FRONT}{}{}", text(300, 14, other), text(400, 9, "Front, cut 2")));
        assert_eq!(names(&file), ["Front"], "{other}");
    }
}

#[test]
fn doubts_are_said_and_a_profile_settles_them() {
    let drawing = sheet(&format!(
        "{FRONT}<text x='150' y='300'>Front, cut 2</text><rect x='900' y='500' width='300' height='40'/>
         <rect x='900' y='100' width='190' height='110'/><text x='910' y='130'>Harbour</text>
         <text x='910' y='160'>For personal use only</text>"
    ));
    let read = |flags: &[&str]| {
        let file = measure_file("a.svg", &drawing, flags);
        (each(&file, "area_mm2"), file["doubts"].as_array().map_or(0, Vec::len))
    };
    assert_eq!(read(&[]), (vec![FRONT_AREA, 12_000.0], 2));
    assert_eq!(read(&["--set=reader.piece=Harb*"]), (vec![FRONT_AREA, 12_000.0, 20_900.0], 1));
    assert_eq!(read(&["--set=reader.no_piece=['300 x 40', 'Harbour']"]), (vec![FRONT_AREA], 0));
    let folder = Folder::new().with("a.svg", &drawing);
    let measured = folder.run(&["measure", "a.svg"]).stdout;
    assert_wording(&measured[measured.find("  note").unwrap()..]);
    let shown = folder.json(&["show", "a.svg", "--output", "shown.svg"]);
    assert_eq!(shown["doubts"].as_array().unwrap().len(), 2);
}

#[test]
fn a_frame_is_known_by_the_marks_of_what_it_holds() {
    let frame = "<rect x='50' y='50' width='500' height='750'/>";
    assert_eq!(each(&measure(&format!("{frame}{FRONT}<text x='150' y='300'>Cut 2</text>")), "area_mm2"), [FRONT_AREA]);
}

#[test]
fn the_cells_of_a_table_and_the_frames_of_tiles_are_no_pieces() {
    let cells = |left: u32, side: u32, words: &str| -> String {
        let cell = |number: u32| {
            let (x, y) = (left + side * (number % 3), 50 + side * (number / 3));
            format!(
                "<rect x='{x}' y='{y}' width='{side}' height='{side}'/><text x='{}' y='{}'>{words}</text>",
                x + 5,
                y + 20
            )
        };
        (0..9).map(cell).collect()
    };
    let areas =
        |cells: String| each(&measure(&format!("{FRONT}<text x='150' y='300'>Cut 2</text>{cells}")), "area_mm2");
    assert_eq!([areas(cells(600, 40, "84")), areas(cells(50, 240, "A1"))], [[FRONT_AREA]; 2]);
    assert_eq!(areas(cells(600, 120, "Cut 4")).len(), 10);
}

#[test]
fn a_long_strip_of_pieces_may_share_its_edges() {
    let piece = |x: u32| {
        let lines = format!("<path d='M{x} 10l20 5l20 -5'/><path d='M{x} 110h40'/><path d='M{x} 10v100'/>");
        format!("{lines}<path d='M{x} 90h40'/><text x='{}' y='50' font-size='3'>Cut 2</text>", x + 5)
    };
    let strip: String = (0..100).map(|place| piece(10 + 40 * place)).collect();
    assert_eq!(each(&measure(&format!("{strip}<path d='M4010 10v100'/>")), "area_mm2"), [3900.0; 100]);
}

/// Four by four pieces of 120 by 150 mm. Each edge is drawn once, `span` pieces long, and on past both ends by `slip`.
fn grid(span: usize, slip: f64) -> String {
    let edges = (0..=4).flat_map(|across| (0..4).step_by(span).map(move |along| (f64::from(across), f64::from(along))));
    let edge = |(across, along): (f64, f64)| {
        let [width, height] = [120.0, 150.0].map(|side| side * span as f64 + 2.0 * slip);
        let (x, y) = (120.0 * along - slip, 150.0 * along - slip);
        format!("<path d='M{x} {}h{width}M{} {y}v{height}'/>", 150.0 * across, 120.0 * across)
    };
    format!("<g transform='translate(50 50)'>{}</g>", edges.map(edge).collect::<Vec<_>>().concat())
}

#[test]
fn pieces_may_share_their_edges_in_both_directions() {
    let title = |cell: u32| {
        format!("<text x='{}' y='{}' font-size='4'>Cut 2</text>", 80 + 120 * (cell % 4), 99 + 150 * (cell / 4))
    };
    let titles: String = (0..16).map(title).collect();
    let in_a_box = "<rect x='50' y='50' width='480' height='600'/><path d='M170 50v600M290 50v600M410 50v600'/>
        <path d='M50 200h480M50 350h480M50 500h480'/>";
    for lines in [grid(1, 0.0), grid(1, -1.0), grid(1, 3.0), grid(4, 0.0), grid(4, 3.0), in_a_box.to_owned()] {
        let areas = each(&measure(&format!("{lines}{titles}")), "area_mm2");
        assert!(areas.len() == 16 && areas.iter().all(|area| (area - 18_000.0).abs() < 20.0), "{lines}: {areas:?}");
    }
    // Without titles it is squared paper.
    assert_eq!(each(&measure(&format!("{}{FRONT}", grid(4, 0.0))), "area_mm2"), [FRONT_AREA]);
}

#[test]
fn only_a_line_like_its_edges_divides_a_piece() {
    let areas = |across: &str| {
        let titles = "<text x='150' y='200'>Cut 1</text><text x='150' y='600'>Cut 2</text>";
        each(&measure(&format!("<path d='M100 100H400V700'/><path d='M100 100V700H400'/>{across}{titles}")), "area_mm2")
    };
    assert_eq!(areas("<path d='M100 400H400' stroke-dasharray='9 3'/>"), [180_000.0]);
    assert_eq!(areas("<path d='M100 400l150 100l150 -100'/>"), [105_000.0, 75_000.0]);
}

#[test]
fn a_length_of_cloth_with_pieces_laid_on_it_is_no_piece() {
    let cloth = "<rect x='100' y='100' width='600' height='900'/>";
    let marker = format!("{cloth}<path d='M100 100H700L650 540H150Z'/><path d='M150 560H650L700 1000H100Z'/>");
    assert_eq!(each(&measure(&marker), "area_mm2"), [242_000.0; 2]);
    assert_eq!(each(&measure(&format!("{cloth}<path d='M200 300H600L550 600H250Z'/>")), "area_mm2"), [540_000.0]);
}

#[test]
fn short_strokes_make_a_ring_in_any_order() {
    let stroke = |step: u32| {
        let [from, to] = [0.0, 0.8].map(|share| (f64::from(step * 37 % 400) + share) * std::f64::consts::TAU / 400.0);
        let at = |turn: f64| format!("{} {}", 300.0 + 150.0 * turn.cos(), 300.0 + 150.0 * turn.sin());
        format!("<path d='M{}L{}'/>", at(from), at(to))
    };
    let areas = each(&measure(&(0..400).map(stroke).collect::<String>()), "area_mm2");
    assert!(matches!(areas[..], [area] if (area - 70_686.0).abs() < 20.0), "{areas:?}");
}

#[test]
fn a_box_with_letters_in_outline_is_no_piece_beside_marked_ones() {
    let legend = "<rect x='900' y='100' width='90' height='40'/>
        <path d='M950 110h4v6h-4z' fill='black' stroke='none'/><path d='M950 125h4l-2 6z' fill='black' stroke='none'/>";
    let grainline = "<path class='grainline' d='M200 200v300'/>";
    assert_eq!(each(&measure(&format!("{FRONT}{grainline}{legend}")), "area_mm2"), [FRONT_AREA]);
}
