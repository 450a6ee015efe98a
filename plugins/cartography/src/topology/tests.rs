use imvar_api::testing::{Recorded, compare};
use imvar_api::{Role, Scene, SceneBuilder};

use super::*;

type Path<'p> = &'p [(f64, f64)];

/// Features a, b and so on, in metres from a place at 50° north.
fn map(role: Role, paths: &[Path]) -> Scene<'static> {
    let (mut map, to_degrees) =
        (SceneBuilder::new(Space::GLOBE, "test"), globe::to_metres((9.0, 50.0).into(), 50.0).inverse());
    for (path, name) in paths.iter().zip(["a", "b", "c", "d"]) {
        let (points, mut feature) = (path.iter().map(|&it| to_degrees * imvar_api::Point::from(it)), map.object(name));
        if role == Role::LINE {
            feature.path(role, points)
        } else {
            feature.ring(role, points)
        };
    }
    map.finish()
}

fn plot(west: f64, east: f64) -> [(f64, f64); 4] {
    [(west, 0.0), (east, 0.0), (east, 100.0), (west, 100.0)]
}

/// The metric of each reading, the neighbour that it names, and its centimetres.
fn plots(before: &[Path], after: &[Path]) -> Vec<(Metric, String, f64)> {
    let recorded = compare(&Topology, &map(Role::OUTLINE, before), &map(Role::OUTLINE, after)).unwrap();
    let found = |metric| {
        recorded.each(metric, |reading| (metric, reading.members().collect(), (reading.value() * 100.0).round()))
    };
    [GAP, OVERLAP].map(found).concat()
}

fn roads(before: &[Path], after: &[Path]) -> Recorded {
    compare(&Topology, &map(Role::LINE, before), &map(Role::LINE, after)).unwrap()
}

#[test]
fn neighbours_that_part_or_overlap_are_found_and_an_edge_that_moves_in_both_is_not() {
    let before: [Path; 2] = [&plot(0.0, 100.0), &plot(100.0, 200.0)];
    assert_eq!(plots(&before, &[&plot(0.0, 99.55), &plot(100.45, 200.0)]), [(GAP, "b".into(), 90.0)]);
    assert_eq!(plots(&before, &[before[0], &plot(99.7, 200.0)]), [(OVERLAP, "a".into(), 30.0)]);
    assert_eq!(plots(&before, &[&plot(0.0, 107.0), &plot(107.0, 200.0)]), []);
    assert_eq!(plots(&before, &[&plot(0.0, 90.0), before[1], &plot(90.0, 100.0)]), []);
}

#[test]
fn a_dent_between_the_old_vertices_is_a_gap_along_an_edge_that_has_none_in_common() {
    let small = [(100.0, 20.0), (150.0, 20.0), (150.0, 60.0), (100.0, 60.0)];
    let dented = [&small[..], &[(100.0, 31.0), (100.4, 30.0), (100.0, 29.0)]].concat();
    let found = plots(&[&plot(0.0, 100.0), &small], &[&plot(0.0, 100.0), &dented]);
    assert_eq!(found, [(GAP, "a".into(), 40.0)]);
}

#[test]
fn a_road_that_stops_short_or_overshoots_is_found_and_one_that_slides_along_is_not() {
    let main: Path = &[(0.0, 0.0), (200.0, 0.0)];
    let ending_at = |end| roads(&[main, &[(100.0, 80.0), (100.0, 0.0)]], &[main, &[(100.0, 80.0), end]]);
    let short = ending_at((100.0, 0.4));
    for recorded in [&short, &ending_at((100.0, -0.4))] {
        assert_eq!(
            recorded.each(JUNCTION, |reading| (reading.part(), (reading.value() * 10.0).round())),
            [(Some("a"), 4.0)]
        );
    }
    assert_eq!(short.each(PARTS, |reading| reading.old_and_new()), [Some(["1", "2"])]);

    let slid = ending_at((100.4, 0.0));
    assert_eq!((slid.values(JUNCTION), slid.values(PARTS)), (vec![], vec![]));
}

#[test]
fn a_link_that_is_gone_parts_a_network() {
    let [west, east, link]: [Path; 3] =
        [&[(0.0, 0.0), (50.0, 0.0)], &[(60.0, 0.0), (99.0, 0.0)], &[(50.0, 0.0), (60.0, 0.0)]];
    assert_eq!(roads(&[west, east, link], &[west, east]).values(PARTS), [1.0]);
}

#[test]
fn a_junction_that_moves_with_all_its_lines_is_whole() {
    let meeting_at = |at| [[(0.0, 0.0), at], [at, (200.0, 0.0)], [at, (100.0, 80.0)]];
    let [before, after] = [(100.0, 0.0), (107.0, 2.0)].map(meeting_at);
    let recorded = roads(&before.each_ref().map(|it| &it[..]), &after.each_ref().map(|it| &it[..]));
    assert_eq!((recorded.values(JUNCTION), recorded.values(PARTS)), (vec![], vec![]));
}

#[test]
fn a_gap_is_measured_across_also_where_the_neighbour_slid_along() {
    let before: [Path; 2] = [&plot(0.0, 100.0), &plot(100.0, 200.0)];
    let slid = plot(103.0, 203.0).map(|(east, north)| (east, north + 4.0));
    assert_eq!(plots(&before, &[before[0], &slid]), [(GAP, "a".into(), 300.0)]);
}

#[test]
fn an_outer_edge_that_moves_is_no_gap_and_a_wedge_from_the_same_corner_is_one() {
    let west = |y| [(0.0, 0.0), (100.0, 0.0), (100.0, y), (102.0, 200.0), (0.0, 200.0)];
    let east = |x, y| [(100.0, 0.0), (200.0, 0.0), (200.0, y + 30.0), (x, y)];
    let before: [Path; 2] = [&west(100.0), &east(100.0, 100.0)];
    assert_eq!(plots(&before, &[&west(99.6), &east(100.0, 99.6)]), []);
    assert_eq!(plots(&before, &[&west(70.0), &east(100.0, 70.0)]), []);
    assert_eq!(plots(&before, &[before[0], &east(100.4, 100.0)]), [(GAP, "a".into(), 40.0)]);
}

#[test]
fn a_corner_that_moves_along_the_outer_edge_is_no_gap() {
    let north = |corner| [corner, (313.0, 17.0), (313.0, 400.0), (-411.0, 400.0), (-411.0, 12.0)];
    let south = |corner| [corner, (-276.0, -1400.0), (313.0, -1400.0), (313.0, 17.0)];
    let [old, new] = [(-1.4, 26.7), (0.0, 0.0)];
    assert_eq!(plots(&[&north(old), &south(old)], &[&north(new), &south(new)]), []);
}
