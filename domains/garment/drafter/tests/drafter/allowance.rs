use std::f64::consts::TAU;

use imvar_geometry::{Segments, bounds, signed_area, stations, tangle};
use kurbo::{Point, Rect, Vec2};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use crate::support::{DRAWN_MM, PANEL, assert_near, drafted, paths};

fn cut_line(script: &str) -> Vec<Point> {
    paths(&drafted(&format!("{script} draw(p);")), "sa").remove(0)
}

#[test]
fn each_seam_has_its_own_width_and_corners_are_mitred() {
    let ring = cut_line(&format!(r#"{PANEL} p.allowance("hem", 30); p.allowance(10);"#));
    assert_eq!(bounds(ring.iter().copied()), Rect::new(-10.0, -10.0, 210.0, 130.0));
    assert_near(signed_area(&ring).abs(), 220.0 * 140.0, 1e-6);
}

#[test]
fn nothing_crosses_the_fold_where_a_curved_hem_meets_it_askew() {
    let ring = cut_line(
        r#"let p = piece("Panel"); let a = point(0, 0); let b = point(0, 300); let c = point(60, 310);
        p.fold(a, b); p.seam("hem", curve(b, -30, c, "free")); p.seam("rest", line([c, point(60, 0), a]));
        p.allowance(30);"#,
    );
    assert_near(bounds(ring).x0, 0.0, DRAWN_MM);
}

#[test]
fn the_width_steps_where_two_seams_are_in_line() {
    let ring = cut_line(
        r#"let p = piece("Panel"); let a = point(0, 0); p.seam("zip", line(a, a.right(80)));
        p.seam("rest", line([a.right(80), a.right(200), point(200, 100), a.down(100), a])); p.allowance("zip", 20);"#,
    );
    assert_near(signed_area(&ring).abs(), 200.0 * 100.0 + 80.0 * 20.0, 1e-6);
}

#[test]
fn a_sharp_point_is_cut_off() {
    let ring = cut_line(
        r#"let p = piece("Spike"); p.seam("edge", line([point(0, 0), point(300, 10), point(0, 20), point(0, 0)]));
        p.allowance(10);"#,
    );
    assert!((320.0..321.0).contains(&bounds(ring).x1));
}

#[test]
fn a_dart_is_bridged_by_the_shape_that_it_folds_to() {
    let ring = cut_line(&format!("{PANEL} p.dart(a.right(100), 20, 60); p.allowance(10);"));
    // Folding turns the edge by the dart's whole angle.
    let angle = 2.0 * (10.0_f64 / 60.0).atan();
    assert!(Segments::new(ring.iter().copied()).encloses(Point::new(100.0, 0.0)));
    assert_near(bounds(ring).y0, -10.0 * angle.tan() - 10.0 / angle.cos(), DRAWN_MM);
}

#[test]
fn a_notch_starts_on_the_edge_of_the_cloth() {
    let notched = |allowance| paths(&drafted(&format!("{PANEL} p.notch(d.right(70)); {allowance} draw(p);")), "notch");
    assert_eq!(notched("p.allowance(30);"), [[Point::new(70.0, 130.0), Point::new(70.0, 125.0)]]);
    assert_eq!(notched(""), [[Point::new(70.0, 100.0), Point::new(70.0, 95.0)]]);
}

#[test]
fn a_hollow_tighter_than_the_allowance_leaves_no_loop() {
    let ring = cut_line(
        r#"let p = piece("Panel"); let a = point(90, 0); let b = point(100, 10); let c = point(110, 0);
        p.seam("hollow", curve(a, "down", b, "right") + curve(b, "right", c, "up"));
        p.seam("rest", line([c, point(200, 0), point(200, 100), point(0, 100), point(0, 0), a])); p.allowance(15);"#,
    );
    assert_near(signed_area(&ring).abs(), 230.0 * 130.0, 1.0);
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 64, rng_seed: RngSeed::Fixed(4), ..ProptestConfig::default() })]

    #[test]
    fn the_cut_line_keeps_its_distance_from_any_star(
        radii in prop::collection::vec(30.0..250.0_f64, 4..14),
        width in 1.0..40.0_f64,
        way in prop::sample::select(vec![-1.0, 1.0]),
    ) {
        let corner = |index: usize| {
            let index = index % radii.len();
            let Vec2 { x, y } = Vec2::from_angle(way * TAU * index as f64 / radii.len() as f64) * radii[index];
            format!("point({x:.3}, {y:.3})")
        };
        let corners = (0..=radii.len()).map(corner).collect::<Vec<_>>().join(", ");
        let star = format!(r#"let p = piece("Star"); p.seam("edge", line([{corners}]));"#);
        let svg = drafted(&format!("{star} p.allowance({width:?}); draw(p);"));
        let (seam_line, ring) = (Segments::new(paths(&svg, "seamline").remove(0)), paths(&svg, "sa").remove(0));

        prop_assert!(tangle(&Segments::new(ring.iter().copied())).is_none_or(|it| it.area < 0.01));
        for Point { x, y } in stations(&ring, 400).map(|it| it.point) {
            let distance = seam_line.distance(Point::new(x, y));
            // A corner runs on for at most two widths.
            let allowed = width - DRAWN_MM..=width.hypot(2.0 * width) + DRAWN_MM;
            prop_assert!(allowed.contains(&distance), "{distance} at {x}, {y}");
            prop_assert!(!seam_line.encloses(Point::new(x, y)));
        }
    }
}
