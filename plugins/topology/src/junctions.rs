//! Lines that met, at an end of one or at a vertex of both, and no longer do.

use std::collections::BTreeMap;

use imvar_api::{Figure, Metrics, Object, Pair, Point};
use imvar_geometry::{Ground, Line, globe};

use crate::version::{Kind, Version};
use crate::{JUNCTION, TOUCHING_M, blame};

/// Places that agree to this many parts of a degree, which is about 10 cm, are one junction.
const STEPS_PER_DEGREE: f64 = 1e6;

struct Break<'s> {
    both: [Pair<'s>; 2],
    gap_m: f64,
    moves: [f64; 2],
    across: (Point, Point),
}

pub(crate) fn record(neighbours: &[[Pair; 2]], [baseline, candidate]: &[Version; 2], out: &mut Metrics) {
    let mut breaks = BTreeMap::<_, Break>::new();
    for both in neighbours.iter().flat_map(|&[a, b]| [[a, b], [b, a]]) {
        let other = baseline.ground(both[1].baseline, Kind::Line);
        for junction in junctions(both[0].baseline, &other) {
            let [own, other] = both.map(|pair| candidate.ground(pair.candidate, Kind::Line));
            let (place, moved_m) = own.nearest(junction);
            let vertex = nearest_vertex(&own, junction, moved_m).unwrap_or(place);
            let (opposite, gap_m) = other.nearest(vertex);
            let spot = [junction.x, junction.y].map(|degrees| (degrees * STEPS_PER_DEGREE).round() as i64);
            let key = (both[0].baseline.layer(), spot);
            if gap_m > breaks.get(&key).map_or(TOUCHING_M, |it| it.gap_m) {
                let moves = [globe::offset(junction, vertex).length(), other.distance(junction)];
                breaks.insert(key, Break { both, gap_m, moves, across: (vertex, opposite) });
            }
        }
    }
    for Break { both, gap_m, moves, across } in breaks.into_values() {
        let (mut annotation, other) = blame(both, moves, JUNCTION, gap_m, out);
        annotation.kind("disconnected").at(across).phrase("no longer meets {}: {} m apart", &[&other, &Figure(gap_m)]);
    }
}

/// Lines that merely cross, as at a bridge, have no junction.
fn junctions(feature: Object, other: &Ground) -> Vec<Point> {
    let of_path = |path: imvar_api::Path| {
        let last = path.coordinates().len() - 1;
        let meets = |&(at, vertex): &(usize, Point)| is_joined(vertex, at == 0 || at == last, other, TOUCHING_M);
        path.points().enumerate().filter(meets).map(|(_, vertex)| vertex).collect::<Vec<_>>()
    };
    Kind::Line.paths(feature).flat_map(of_path).collect()
}

pub(crate) fn is_joined(vertex: Point, is_end: bool, other: &Ground, reach_m: f64) -> bool {
    let near = other.vertices_near(Line::new(vertex, vertex), reach_m);
    near.iter().any(|&it| is_end || globe::offset(vertex, it).length() <= reach_m)
}

/// A line that overshoots a junction still passes through it, but has no vertex there. One that was only thinned has
/// none anywhere near.
fn nearest_vertex(line: &Ground, junction: Point, distance_m: f64) -> Option<Point> {
    const OVERSHOOT_M: f64 = 1.0;
    let reach_m = distance_m + OVERSHOOT_M;
    let away = |vertex: &Point| globe::offset(junction, *vertex).length();
    let near = line.vertices_near(Line::new(junction, junction), reach_m).into_iter().filter(|it| away(it) <= reach_m);
    near.min_by(|a, b| away(a).total_cmp(&away(b)))
}
