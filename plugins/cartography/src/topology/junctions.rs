//! Lines that met, at an end of one or at a vertex of both, and no longer do.

use std::collections::BTreeMap;

use imvar_api::{Figure, Metrics, Object, Pair, Point};
use imvar_geometry::{Ground, Line, globe};
use rstar::RTree;
use rstar::primitives::GeomWithData;

use super::version::{Kind, Version};
use super::{JUNCTION, TOUCHING_M, blame};

/// Places that agree to this many parts of a degree, which is about 10 cm, are one junction.
const STEPS_PER_DEGREE: f64 = 1e6;

struct Break<'s> {
    both: [Pair<'s>; 2],
    gap_m: f64,
    moves: [f64; 2],
    across: (Point, Point),
}

pub(super) fn record(neighbours: &[[Pair; 2]], [baseline, candidate]: &[Version; 2], out: &mut Metrics) {
    let mut breaks = BTreeMap::<_, Break>::new();
    for both in neighbours.iter().flat_map(|&[a, b]| [[a, b], [b, a]]) {
        let other = baseline.ground(both[1].baseline, Kind::Line);
        let junctions = junctions(both[0].baseline, &other);
        if junctions.is_empty() {
            continue;
        }
        let [own, other] = both.map(|pair| candidate.ground(pair.candidate, Kind::Line));
        // A junction may have moved with all its lines, so it is sought wherever it is the nearest of them.
        let mut successors = vec![Vec::new(); junctions.len()];
        let places = RTree::bulk_load(
            junctions.iter().enumerate().map(|(at, it)| GeomWithData::new(globe::in_space(it.0), at)).collect(),
        );
        for vertex in Kind::Line.paths(both[0].candidate).flat_map(|path| path.points()) {
            if let Some(nearest) = places.nearest_neighbor_iter(globe::in_space(vertex)).next() {
                successors[nearest.data].push(vertex);
            }
        }
        for (&(junction, was_end), mut places) in junctions.iter().zip(successors) {
            // A line that overshoots still passes through the junction, and so does one that was only thinned.
            if !was_end || places.is_empty() {
                places.push(own.nearest(junction).0);
            }
            let gaps = places.into_iter().map(|place| (place, other.nearest(place)));
            let Some((place, (opposite, gap_m))) = gaps.min_by(|a, b| a.1.1.total_cmp(&b.1.1)) else { continue };
            let spot = [junction.x, junction.y].map(|degrees| (degrees * STEPS_PER_DEGREE).round() as i64);
            let key = (both[0].baseline.layer(), spot);
            if gap_m > breaks.get(&key).map_or(TOUCHING_M, |it| it.gap_m) {
                let moves = [globe::offset(junction, place).length(), other.distance(junction)];
                breaks.insert(key, Break { both, gap_m, moves, across: (place, opposite) });
            }
        }
    }
    for Break { both, gap_m, moves, across } in breaks.into_values() {
        let (mut annotation, other) = blame(both, moves, JUNCTION, gap_m, out);
        annotation.kind("disconnected").at(across).phrase("no longer meets {}: {} m apart", &[&other, &Figure(gap_m)]);
    }
}

/// Each once, and with whether the feature ends there. Lines that merely cross, as at a bridge, have no junction.
fn junctions(feature: Object, other: &Ground) -> Vec<(Point, bool)> {
    let mut junctions = Vec::new();
    for path in Kind::Line.paths(feature) {
        let vertices = path.points().enumerate().map(|(at, it)| (it, at == 0 || at + 1 == path.coordinates().len()));
        junctions.extend(vertices.filter(|&(vertex, is_end)| is_joined(vertex, is_end, other, TOUCHING_M)));
    }
    junctions.sort_by(|a, b| a.0.x.total_cmp(&b.0.x).then(a.0.y.total_cmp(&b.0.y)));
    junctions.dedup_by_key(|(place, _)| *place);
    junctions
}

pub(super) fn is_joined(vertex: Point, is_end: bool, other: &Ground, reach_m: f64) -> bool {
    let near = other.vertices_near(Line::new(vertex, vertex), reach_m);
    near.iter().any(|&it| is_end || globe::offset(vertex, it).length() <= reach_m)
}
