use std::f64::consts::FRAC_PI_2;

use imvar_geometry::length;
use kurbo::Point;

use crate::support::{DRAWN_MM, PANEL, assert_near, drafted, error, paths, value};

#[test]
fn points_move_as_seen_on_the_sheet() {
    assert_eq!(value("point(1, 2).right(10).down(20).left(2).up(1)"), "(9.0, 21.0)");
    assert_eq!(value("point(0, 0).step(30, 10)"), "(8.7, -5.0)");
    assert_eq!(value("point(11, 0).rotated(point(1, 0), 90)"), "(1.0, -10.0)");
    assert_eq!(value("point(3, 1).mirrored(point(0, 0), point(5, 5))"), "(1.0, 3.0)");
    assert_eq!(value("point(0, 0).toward(point(3, 4), 10)"), "(6.0, 8.0)");
    assert_eq!(value("heading(point(0, 0), point(5, -5))"), "45.0");
}

#[test]
fn a_curve_with_a_free_end_is_an_arc() {
    for headings in [r#""down", b, "right""#, r#""down", b, "free""#, r#""free", b, 0"#] {
        let length = value(&format!("let b = point(100, 100); curve(point(0, 0), {headings}).length"));
        // A cubic is within 0.03% of a quarter circle.
        assert_near(length.parse().unwrap(), 100.0 * FRAC_PI_2, 0.05);
    }
}

#[test]
fn lines_are_measured_cut_and_joined() {
    let bend = "let bend = line(point(0, 0), point(30, 40)) + line(point(30, 90), point(30, 40));";
    assert_eq!(value(&format!("{bend} bend.length")), "100.0");
    assert_eq!(value(&format!("{bend} bend.along(60)")), "(30.0, 50.0)");
    assert_eq!(value(&format!("{bend} bend.at_y(20)")), "(15.0, 20.0)");
    assert_eq!(value(&format!("{bend} bend.at_y(90)")), "(30.0, 90.0)");
    assert_eq!(value(&format!("{bend} bend.nearest(point(99, 70))")), "(30.0, 70.0)");
    assert_eq!(value(&format!("{bend} bend.part(point(30, 60), point(15, 20)).along(20)")), "(30.0, 40.0)");
}

#[test]
fn a_crossing_is_the_first_along_the_first_line() {
    let lines =
        "let v = line([point(0, 0), point(10, 20), point(20, 0)]); let bar = line(point(30, 10), point(0, 10));";
    assert_eq!(value(&format!("{lines} crossing(v, bar)")), "(5.0, 10.0)");
    assert_eq!(value(&format!("{lines} crossing(bar, v)")), "(15.0, 10.0)");
}

#[test]
fn a_dart_points_inward_whichever_way_the_outline_runs() {
    let backwards = r#"let a = point(0, 0); let p = piece("Panel"); p.seam("top", line(a.right(200), a));
        p.seam("rest", line([a, a.down(100), point(200, 100), a.right(200)]));"#;
    for piece in [PANEL, backwards] {
        let svg = drafted(&format!("{piece} p.dart(a.right(100), 20, 60); draw(p);"));
        assert_eq!(paths(&svg, "dart")[0][1], Point::new(100.0, 60.0));
        assert_near(paths(&svg, "top").iter().map(|it| length(it)).sum(), 180.0, DRAWN_MM);
        assert_eq!(paths(&svg, "notch").len(), 2);
    }
}

#[test]
fn a_seam_is_measured_with_its_darts_shut() {
    let darted = format!("{PANEL} p.dart(a.right(50), 20, 60);");
    assert_eq!(value(&format!(r#"{darted} p.length("top")"#)), "180.0");
    assert_eq!(value(&format!(r#"{darted} p.along("top", 90)"#)), "(110.0, 0.0)");
}

#[test]
fn a_dart_between_two_seams_needs_equal_legs() {
    let start = r#"let p = piece("Panel"); p.seam("top", line(point(0, 0), point(90, 0)));"#;
    let rest = r#"p.seam("rest", line([point(110, 0), point(200, 0), point(100, 200), point(0, 0)])); draw(p);"#;
    let svg = drafted(&format!("{start} p.dart(point(100, 60), point(110, 0)); {rest}"));
    assert_eq!(paths(&svg, "dart"), [[(90.0, 0.0), (100.0, 60.0), (110.0, 0.0)].map(Point::from)]);
    insta::assert_snapshot!(error(&format!("{start} p.dart(point(90, 60), point(115, 0));")));
}
