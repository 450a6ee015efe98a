use imvar_geometry::bounds;
use kurbo::{Rect, Vec2};
use serde_json::json;

use crate::support::{PANEL, drafted, drafted_for, paths, texts};

#[test]
fn pieces_lie_apart_on_a_sheet_at_true_scale() {
    let svg = drafted(
        r#"for i in 1..30 {
            let a = point(-50 * i, i); let b = a.right(40 + i * 137 % 600); let p = piece(`Piece ${i}`);
            p.seam("edge", line([a, b, b.down(40 + i * 211 % 500), a])); p.allowance(25); draw(p);
        }"#,
    );
    let document = roxmltree::Document::parse(&svg).unwrap();
    let root = document.root_element();
    let [width, height] = ["width", "height"].map(|it| root.attribute(it).unwrap().strip_suffix("mm").unwrap());
    assert_eq!(root.attribute("viewBox").unwrap(), format!("0 0 {width} {height}"));
    let page = Rect::new(0.0, 0.0, width.parse().unwrap(), height.parse().unwrap());

    let shifts = root.children().filter_map(|it| it.attribute("transform")).map(|it| it.parse().unwrap());
    let placed = |(ring, shift): (Vec<_>, svgtypes::Transform)| bounds(ring) + Vec2::new(shift.e, shift.f);
    let boxes: Vec<_> = paths(&svg, "sa").into_iter().zip(shifts).map(placed).collect();
    assert_eq!(boxes.len(), 29);
    for (index, area) in boxes.iter().enumerate() {
        assert!(page.contains_rect(*area));
        assert!(boxes[..index].iter().all(|other| !other.overlaps(*area)));
    }
}

#[test]
fn a_piece_says_how_to_cut_it() {
    let flat =
        drafted(&format!(r#"{PANEL} p.label("Pleat here"); p.cut_pair("fabric"); p.cut(1, "lining"); draw(p);"#));
    assert_eq!(texts(&flat)[2..], ["Panel", "Cut 2 mirrored from fabric", "Cut 1 from lining", "Pleat here"]);
    let folded = drafted(
        r#"let p = piece("Half"); let a = point(0, 0); p.fold(a, a.down(90));
        p.seam("edge", line([a.down(90), a.right(90), a])); p.cut(1, "fabric"); draw(p);"#,
    );
    assert_eq!(texts(&folded)[3], "Cut 1 on fold from fabric");
}

#[test]
fn a_customers_text_stays_text() {
    let script = r#"let name = option("name", ""); let a = point(0, 0); let p = piece(name); title(name);
        p.seam(name, line([a, a.down(90), a.right(90), a])); p.label(name); draw(p);"#;
    let svg = drafted_for(script, &json!({"name": "</text><b a=\"1\">Zoë & O'Neil\u{0}]]>"})).unwrap();
    let shown = "</text><b a=\"1\">Zoë & O'Neil ]]>";
    assert_eq!(texts(&svg)[1..], [shown; 3]);
    assert_eq!(paths(&svg, shown).len(), 1);
}

#[test]
fn the_manuals_script_drafts() {
    let manual = include_str!("../../../../../docs/drafter.md");
    let script = manual.split("```rhai\n").nth(1).unwrap().split("```").next().unwrap();
    let darts = |waist| paths(&drafted_for(script, &json!({"waist": waist, "hip": 1000})).unwrap(), "dart").len();
    assert_eq!([darts(700), darts(950)], [1, 0]);
}
