use imvar_api::testing::{self, Recorded, compare, compare_matched};
use imvar_api::{Match, Point, Scene};

use super::*;

/// Given in metres from a place at 70° north, just west of the antimeridian.
fn place((east, north): (f64, f64)) -> Point {
    let scale = globe::scale(70.0);
    Point::new(179.999 + east / scale.x, 70.0 + north / scale.y)
}

fn polygon(corners: &[(f64, f64)]) -> Scene<'static> {
    testing::feature(|feature| _ = feature.ring(Role::OUTLINE, corners.iter().copied().map(place)))
}

fn line(points: &[(f64, f64, f64)]) -> Scene<'static> {
    let places = points.iter().map(|&(east, north, _)| place((east, north)));
    testing::feature(|feature| _ = feature.path(Role::LINE, places).heights(points.iter().map(|it| it.2)))
}

fn compared(before: &Scene, after: &Scene) -> Recorded {
    compare(&Displacement, before, after).unwrap()
}

/// The kind of each reading, and its metres.
fn changes(recorded: &Recorded, metric: Metric) -> Vec<(&str, f64)> {
    recorded.each(metric, |reading| (reading.kind().unwrap(), reading.value().round()))
}

const PLOT: [(f64, f64); 4] = [(0.0, 0.0), (100.0, 0.0), (100.0, 50.0), (0.0, 50.0)];

#[test]
fn a_move_is_told_from_a_change_of_shape() {
    let moved = polygon(&PLOT.map(|(east, north)| (east - 3.0, north + 4.0)));
    assert_eq!(changes(&compared(&polygon(&PLOT), &moved), DISPLACEMENT), [("moved", 5.0)]);
    let dented = polygon(&[(0.0, 0.0), (50.0, 7.0), (100.0, 0.0), (100.0, 50.0), (0.0, 50.0)]);
    assert_eq!(changes(&compared(&polygon(&PLOT), &dented), DISPLACEMENT), [("reshaped", 7.0)]);
}

#[test]
fn start_direction_and_a_cut_along_the_antimeridian_are_no_change() {
    let [a, b, c, d] = PLOT;
    assert_eq!(compared(&polygon(&PLOT), &polygon(&[c, b, a, d])).values(DISPLACEMENT), [0.0]);
    let (west, east) = (place(d), place(b));
    let halves = testing::feature(|feature| {
        for (outer, cut) in [(west.x, 180.0), (east.x - 360.0, -180.0)] {
            feature.ring(Role::OUTLINE, [(outer, east.y), (cut, east.y), (cut, west.y), (outer, west.y)]);
        }
    });
    assert!(compared(&polygon(&PLOT), &halves).values(DISPLACEMENT)[0] < 2.0 * ACCURACY_M);
}

#[test]
fn a_far_corner_of_a_large_feature_is_measured_at_its_own_latitude() {
    let wedge = |tip| {
        testing::feature(|feature| {
            _ = feature.ring(Role::OUTLINE, [(0.0, 0.0), (0.0, 80.0), (tip, 80.0), (40.0, 79.99)]);
        })
    };
    let found = compared(&wedge(40.0), &wedge(40.001)).values(DISPLACEMENT)[0];
    assert!((found - globe::scale(80.0).x / 1000.0).abs() < 0.01, "{found}");
}

#[test]
fn a_ramp_that_passes_over_itself_keeps_its_heights_apart() {
    let ramp = |top| line(&[(0., 0., 0.), (10., 0., 0.), (20., 0., 0.), (10., 9., 3.), (10., 0., 6.), (10., -9., top)]);
    assert_eq!(compared(&ramp(6.0), &ramp(6.0)).values(HEIGHT), [0.0]);
    assert_eq!(compared(&ramp(6.0), &ramp(4.0)).values(HEIGHT), [-2.0]);
}

#[test]
fn a_shift_of_the_layer_accounts_for_the_displacement_that_it_causes() {
    let (before, after) = (polygon(&PLOT), polygon(&PLOT.map(|(east, north)| (east, north - 8.0))));
    let matches =
        [Match::new(0, 0).aligned(Affine::IDENTITY, Affine::translate(place((0.0, 8.0)) - place((0.0, 0.0))))];
    let recorded = compare_matched(&Displacement, &Comparison::new(&before, &after, &matches)).unwrap();
    assert_eq!(changes(&recorded, LAYER_SHIFT), [("moved", 8.0)]);
    let of_its_own = recorded.readings(DISPLACEMENT).filter(|it| it.causes().all(|cause| cause != LAYER_SHIFT.name));
    assert_eq!(of_its_own.count(), 0);
}

#[test]
fn the_same_edges_around_another_inside_or_traced_again_are_a_change() {
    let with = |role| {
        testing::feature(|feature| {
            feature.ring(Role::OUTLINE, PLOT.map(place));
            feature.ring(role, [(10.0, 10.0), (30.0, 10.0), (30.0, 20.0), (10.0, 20.0)].map(place));
        })
    };
    assert_eq!(compared(&with(Role::HOLE), &with(Role::OUTLINE)).values(INSIDE)[0].round() as u32, 400);
    let [start, end] = [(0.0, 0.0, 0.0), (50.0, 0.0, 0.0)];
    assert_eq!(
        compared(&line(&[start, end]), &line(&[start, end, start, end])).values(RETRACED)[0].round() as u32,
        100
    );
}

#[test]
fn a_closed_line_is_reversed_by_its_direction_and_not_by_its_start() {
    let [a, b, c, d] = PLOT.map(|(east, north)| (east, north, 0.0));
    let reversals = |after: &[_]| compared(&line(&[a, b, c, d, a]), &line(after)).values(REVERSED).len();
    assert_eq!([reversals(&[a, d, c, b, a]), reversals(&[c, d, a, b, c])], [1, 0]);
}

#[test]
fn measures_are_compared_along_the_line() {
    let route = |east: &[f64], measures: &[f64]| {
        testing::feature(|feature| {
            let mut line = feature.path(Role::LINE, east.iter().map(|&east| place((east, 0.0))));
            if !measures.is_empty() {
                line.measures(measures.iter().copied());
            }
        })
    };
    let before = route(&[0.0, 100.0], &[0.0, 1.0]);
    assert_eq!(compared(&before, &route(&[0.0, 25.0, 100.0], &[0.0, 0.25, 1.0])).values(MEASURE), [0.0]);
    assert!((compared(&before, &route(&[0.0, 100.0], &[0.0, 3.0])).values(MEASURE)[0] - 2.0).abs() < 1e-3);
    let bare = compared(&before, &route(&[0.0, 100.0], &[]));
    assert_eq!(bare.each(KIND, |reading| reading.old_and_new()), [Some(["true", "false"])]);
}
