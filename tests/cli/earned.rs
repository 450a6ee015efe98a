//! The rule itself, on seeded random drawings that were made with no reading in mind: every line counts, and neither
//! the place of the whole nor the order of its lines does.

use std::f64::consts::TAU;

use kurbo::{Affine, Point, Vec2};
use proptest::prelude::*;
use proptest::sample::Index;
use proptest::test_runner::RngSeed;

use crate::support::{Folder, compare, roomy_sheet, said};

const STYLES: [&str; 9] = [
    "",
    "",
    "",
    "stroke-dasharray='4 2'",
    "fill='grey' stroke='none'",
    "class='grainline'",
    "class='notch'",
    "class='logo'",
    "marker-start='url(#head)' marker-end='url(#head)'",
];
const HEAD: &str =
    "<marker id='head' orient='auto-start-reverse' overflow='visible'><path d='M0 0L-6 2V-2Z'/></marker>";
/// So that every drawing has a piece, whatever is taken out of it.
const ANCHOR: &str = "<path d='M-400 0H-150L-130 400L-400 380Z'/>";

#[derive(Clone, Debug)]
struct Stroke {
    points: Vec<Point>,
    style: &'static str,
}

/// A line, a zigzag, a polygon, a rectangle or a circle, from the size of a notch to that of a piece.
fn stroke() -> impl Strategy<Value = Stroke> {
    let size = prop_oneof![3.0..12.0, 12.0..60.0, 60.0..350.0];
    let radii = prop::collection::vec(0.5..1.0, 3..7);
    (0..5_u8, (0.0..900.0, 0.0..900.0), size, 0.0..TAU, radii, prop::sample::select(&STYLES[..])).prop_map(
        |(kind, centre, size, turn, radii, style): (u8, (f64, f64), f64, f64, Vec<f64>, _)| {
            let around = |radii: &[f64]| -> Vec<Vec2> {
                let corner = |index: usize| Vec2::from_angle(TAU * index as f64 / radii.len() as f64) * radii[index];
                (0..radii.len()).chain([0]).map(corner).collect()
            };
            let (width, height) = (radii[0], radii[1] / 2.0);
            let corners = match kind {
                0 if !style.starts_with("fill") => vec![Vec2::new(-1.0, 0.0), Vec2::new(1.0, 0.0)],
                0 | 1 => around(&radii)[..radii.len()].to_vec(),
                2 => around(&radii),
                3 => [(0.0, 0.0), (width, 0.0), (width, height), (0.0, height), (0.0, 0.0)].map(Vec2::from).into(),
                _ => around(&[0.5; 32]),
            };
            let placing = Affine::scale(size).then_rotate(turn).then_translate(centre.into());
            Stroke { points: corners.into_iter().map(|corner| placing * corner.to_point()).collect(), style }
        },
    )
}

fn draw(strokes: &[Stroke], motion: Affine) -> String {
    let line = |(number, Stroke { points, style }): (usize, &Stroke)| {
        let points: Vec<_> = points.iter().map(|point| format!("{},{}", point.x, point.y)).collect();
        format!("<polyline id='s{number}' {style} points='{}'/>", points.join(" "))
    };
    let matrix = motion.as_coeffs().map(|number| number.to_string()).join(" ");
    format!(
        "{HEAD}<g transform='matrix({matrix})'>{ANCHOR}{}</g>",
        strokes.iter().enumerate().map(line).collect::<String>()
    )
}

fn drawing() -> impl Strategy<Value = Vec<Stroke>> {
    prop::collection::vec(stroke(), 1..16)
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 128, rng_seed: RngSeed::Fixed(2), failure_persistence: None, ..Default::default() })]

    #[test]
    fn any_line_that_is_removed_gives_a_finding(strokes in drawing(), which: Index) {
        let mut fewer = strokes.clone();
        fewer.remove(which.index(strokes.len()));
        let case = compare(&draw(&strokes, Affine::IDENTITY), &draw(&fewer, Affine::IDENTITY), &[]);
        prop_assert!(is_news(&case), "{:?}", said(&case));
    }

    #[test]
    fn any_line_that_is_moved_by_5_mm_gives_a_finding(strokes in drawing(), which: Index, way in 0.0..TAU) {
        let (mut changed, which) = (strokes.clone(), which.index(strokes.len()));
        changed[which].points.iter_mut().for_each(|point| *point += Vec2::from_angle(way) * 5.0);
        let before = draw(&strokes, Affine::IDENTITY);
        let case = compare(&before, &draw(&changed, Affine::IDENTITY), &[]);
        // A whole piece that moves is only a new layout.
        prop_assert!(is_news(&case) || is_an_outline(&before, which), "{:?}", said(&case));
    }

    #[test]
    fn no_shift_turn_or_order_of_the_whole_needs_review(
        (strokes, shuffled) in drawing().prop_flat_map(|strokes| (Just(strokes.clone()), Just(strokes).prop_shuffle())),
        turn in 0.0..TAU,
        shift in (-999.0..999.0, -999.0..999.0),
    ) {
        let motion = Affine::rotate(turn).then_translate(shift.into());
        let case = compare(&draw(&strokes, Affine::IDENTITY), &draw(&shuffled, motion), &[]);
        prop_assert_eq!(&case["verdict"], "pass", "{:?}", said(&case));
    }
}

/// Whether there is a finding other than a defect that both versions have.
fn is_news(case: &serde_json::Value) -> bool {
    case["findings"].as_array().unwrap().iter().any(|it| it["plugin"] != "soundness" || it["severity"] == "review")
}

fn is_an_outline(drawing: &str, stroke: usize) -> bool {
    let shown = Folder::new().with("a.svg", roomy_sheet(drawing)).json(&["show", "a.svg", "--output", "shown.svg"]);
    let mut handles = shown["handles"].as_array().unwrap().iter();
    handles.any(|handle| handle["name"] == format!("s{stroke}") && handle["read_as"]["outline"] == 1)
}
