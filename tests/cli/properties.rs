//! Seeded random pieces: no way of redrawing one is a change, and every dent past the limit is.

use std::f64::consts::TAU;

use kurbo::{Affine, BezPath, ParamCurve, PathEl, PathSeg, Point, Vec2};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use crate::support::{compare, said};

/// A star-shaped outline of lines and curves, whose first side is straight.
fn outline() -> impl Strategy<Value = Vec<PathSeg>> {
    let corner = (150.0..300.0, -0.25..0.25, prop::option::of(-0.12..0.12));
    (prop::collection::vec(corner, 4..9), 0.4..1.0).prop_map(
        |(corners, squeeze): (Vec<(f64, f64, Option<f64>)>, f64)| {
            let at = |index: usize| {
                let (radius, skew, _) = corners[index % corners.len()];
                let angle = TAU * ((index % corners.len()) as f64 + skew) / corners.len() as f64;
                Point::new(squeeze * radius * angle.cos(), radius * angle.sin())
            };
            let side = |index: usize| {
                let (from, to) = (at(index), at(index + 1));
                match corners[index].2.filter(|_| index > 0) {
                    Some(bow) => kurbo::QuadBez::new(from, from.midpoint(to) + (to - from).turn_90() * bow, to).into(),
                    None => kurbo::Line::new(from, to).into(),
                }
            };
            (0..corners.len()).map(side).collect()
        },
    )
}

#[derive(Clone, Debug)]
struct Redrawing {
    motion: Affine,
    start: prop::sample::Index,
    is_reversed: bool,
    flatness: Option<f64>,
}

fn redrawing() -> impl Strategy<Value = Redrawing> {
    (0.0..TAU, -99.0..99.0, any::<prop::sample::Index>(), any::<bool>(), prop::option::of(0.005..0.05)).prop_map(
        |(angle, shift, start, is_reversed, flatness)| Redrawing {
            motion: Affine::rotate(angle).then_translate(Vec2::splat(shift)),
            start,
            is_reversed,
            flatness,
        },
    )
}

/// The piece in its own place on the sheet, with a notch and a grainline.
fn draw(sides: &[PathSeg], how: Option<&Redrawing>, place: usize) -> String {
    let notch = sides[sides.len() - 1].eval(0.4);
    let mut path = BezPath::from_path_segments(sides.iter().copied());
    let mut motion = Affine::IDENTITY;
    if let Some(how) = how {
        let (before, after) = sides.split_at(how.start.index(sides.len()));
        let (head, tail) = (after[0].subsegment(0.0..0.3), after[0].subsegment(0.3..1.0));
        let sides = [&[tail], &after[1..], before, &[head]].concat();
        path = BezPath::from_vec(
            [PathEl::MoveTo(tail.start())].into_iter().chain(sides.iter().map(PathSeg::as_path_el)).collect(),
        );
        if let Some(flatness) = how.flatness {
            kurbo::flatten(std::mem::take(&mut path), flatness, |element| path.push(element));
        }
        path = if how.is_reversed { path.reverse_subpaths() } else { path };
        motion = how.motion;
    }
    let matrix =
        motion.then_translate(Vec2::new(900.0 * place as f64, 0.0)).as_coeffs().map(|it| it.to_string()).join(" ");
    let marks = format!("<circle cx='{}' cy='{}' r='2'/><path class='grain' d='M0-20V20'/>", notch.x, notch.y);
    format!("<g transform='matrix({matrix})'><path d='{}'/>{marks}</g>", path.to_svg())
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 64, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

    #[test]
    fn any_motion_order_direction_or_sampling_passes(pieces in prop::collection::vec((outline(), redrawing()), 1..4)) {
        let before: String = pieces.iter().enumerate().map(|(place, (sides, _))| draw(sides, None, place)).collect();
        let after: String = pieces.iter().rev().enumerate().map(|(place, (sides, how))| draw(sides, Some(how), place)).collect();
        let case = compare(&before, &after, &[]);
        prop_assert_eq!(&case["verdict"], "pass", "{:?}", said(&case));
    }

    #[test]
    fn any_dent_past_the_limit_is_found_and_located(
        sides in outline(), how in redrawing(), depth in 0.6..8.0_f64, is_outward: bool, at in 0.35..0.65, width in 0.1..0.3
    ) {
        let (side, foot) = (sides[0], sides[0].eval(at));
        let tip = foot + (side.end() - side.start()).turn_90().normalize() * if is_outward { -depth } else { depth };
        let corners = [side.start(), side.eval(at - width), tip, side.eval(at + width), side.end()];
        let dent = corners.windows(2).map(|ends| kurbo::Line::new(ends[0], ends[1]).into());
        let dented: Vec<_> = dent.chain(sides[1..].iter().copied()).collect();

        let case = compare(&draw(&sides, None, 0), &draw(&dented, Some(&how), 0), &[]);
        let finding = case["findings"].as_array().unwrap().iter().find(|finding| finding["metric"] == "deviation_mm");
        let finding = finding.ok_or_else(|| TestCaseError::fail("the dent is not found"))?;
        let [x, y] = [0, 1].map(|axis| finding["spot"]["to"][axis].as_f64().unwrap());
        prop_assert!((finding["value"].as_f64().unwrap() - depth).abs() < 0.1, "{finding}");
        // A scene has y upward, from the corner of the page.
        prop_assert!(Point::new(x - 5000.0, -y - 5000.0).distance(tip) < 1.0, "{finding} is not at {tip}");
    }
}
