//! Each separate change of a piece has a finding of its own, and a case with one more is decided apart.

use std::f64::consts::{PI, TAU};
use std::fmt::Write;

use fastrand::Rng;
use kurbo::{Affine, Point, Vec2};
use serde_json::{Value, json};

use crate::support::{Folder, roomy_sheet, shown};

fn piece(points: &[Point]) -> String {
    let mut data = String::from("M");
    points.iter().for_each(|point| write!(data, "{:.2},{:.2} ", point.x, point.y).unwrap());
    roomy_sheet(&format!("<path id='front' d='{data}Z'/>"))
}

/// The findings on a seam line that a person is shown, each as its move outward, from the least.
fn outward_moves(case: &Value) -> Vec<f64> {
    let findings = shown(case).into_iter().filter(|finding| finding["metric"] == "deviation_mm");
    let outward =
        |finding: Value| finding["value"].as_f64().unwrap() * if finding["direction"] == "in" { -1.0 } else { 1.0 };
    let mut moves: Vec<_> = findings.map(outward).collect();
    moves.sort_by(f64::total_cmp);
    moves
}

/// A piece of seven to nine uneven sides, the same with one to three changes that do not touch, and their amounts.
fn planted(random: &mut Rng) -> (Vec<Point>, Vec<Point>, Vec<f64>) {
    const POINTS_PER_SIDE: u32 = 40;
    let count = random.usize(7..=9);
    let corner = |index: usize| {
        let angle = (index as f64 + 0.4 * random.f64()) * TAU / count as f64;
        (Vec2::from_angle(angle) * (240.0 + 40.0 * random.f64())).to_point()
    };
    let corners: Vec<_> = (0..count).map(corner).collect();
    let heading = |side: usize| (corners[(side + 1) % count] - corners[side % count]).normalize();
    let outward = |side: usize| -heading(side).turn_90();

    let (mut moved, mut bows, mut amounts) = (corners.clone(), vec![0.0; count], Vec::new());
    for side in [1, 3, 5].into_iter().take(random.usize(1..=3)) {
        let amount = (2.0 + 13.0 * random.f64()) * if random.bool() { 1.0 } else { -1.0 };
        if random.bool() {
            bows[side] = amount;
            amounts.push(amount);
        } else {
            // The whole seam moves, and its neighbours grow or shrink.
            for (corner, neighbour) in [(side, side - 1), (side + 1, side + 1)] {
                moved[corner] += heading(neighbour) * amount / heading(neighbour).dot(outward(side));
            }
            amounts.push(amount);
        }
    }
    let points = (0..count).flat_map(|side| (0..POINTS_PER_SIDE).map(move |step| (side, step))).map(|(side, step)| {
        let share = f64::from(step) / f64::from(POINTS_PER_SIDE);
        moved[side].lerp(moved[(side + 1) % count], share) + outward(side) * bows[side] * (PI * share).sin().powi(2)
    });
    let layout = Affine::rotate(TAU * random.f64()).then_translate(Vec2::new(90.0, 40.0) * random.f64());
    let after = points.map(|point| layout * point).collect();
    amounts.sort_by(f64::total_cmp);
    (corners, after, amounts)
}

#[test]
fn one_to_three_planted_changes_come_back_within_15_per_cent() {
    let (mut folder, mut expected) = (Folder::new(), Vec::new());
    for seed in 0..200 {
        let (before, after, amounts) = planted(&mut Rng::with_seed(seed));
        folder = folder
            .with(&format!("old/{seed:03}.svg"), piece(&before))
            .with(&format!("new/{seed:03}.svg"), piece(&after));
        expected.push(amounts);
    }
    let report = folder.json(&["compare", "old", "new"]);
    let found = report["cases"].as_array().unwrap().iter().map(outward_moves);
    let is_right = |found: &[f64], planted: &[f64]| {
        found.len() == planted.len()
            && found.iter().zip(planted).all(|(found, planted)| (found / planted - 1.0).abs() <= 0.15)
    };
    let wrong: Vec<_> =
        found.zip(&expected).enumerate().filter(|(_, (found, planted))| !is_right(found, planted)).collect();
    assert!(wrong.is_empty(), "by seed, found and planted: {wrong:.1?}");
}

#[test]
fn a_slip_in_two_bodies_is_decided_apart_from_the_longer_hem_of_all() {
    let front = |size: f64, hem: f64, neck: f64, side: f64| {
        let top =
            [(0., 90. + neck), (35., 84. + 0.8 * neck), (62., 55. + 0.3 * neck), (75., 0.), (200., 45.), (185., 150.)];
        let corners = top.into_iter().chain([(260., 235.), (260. + side, 600. + hem / size), (0., 600. + hem / size)]);
        piece(&corners.map(|(x, y)| Point::new(x * size, y * size)).collect::<Vec<_>>())
    };
    for (hem, neck, side) in [(0., 6., 0.), (0., 24., 0.), (0., -6., 0.), (0., 0., 6.), (8., 0., 0.)] {
        let folder = (0..5).fold(Folder::new(), |folder, body| {
            let (size, slip) = (0.9 + 0.05 * f64::from(body), f64::from(body >= 3));
            let after = front(size, 40. + slip * hem, slip * neck, slip * side);
            folder.with(&format!("old/{body}.svg"), front(size, 0., 0., 0.)).with(&format!("new/{body}.svg"), after)
        });
        let report = folder.json(&["compare", "old", "new"]);
        let with_the_first = |cases: &&Value| cases.as_array().unwrap().contains(&json!("0.svg"));
        let cases = report["groups"].as_array().unwrap().iter().map(|group| &group["cases"]).find(with_the_first);
        let mut names: Vec<_> = cases.unwrap().as_array().unwrap().iter().map(|name| name.as_str().unwrap()).collect();
        names.sort_unstable();
        assert_eq!(names, ["0.svg", "1.svg", "2.svg"], "hem {hem}, neck {neck}, side {side}");
    }
}
