//! Gaps and overlaps between two polygons that shared an edge.

use std::f64::consts::TAU;

use imvar_api::{Figure, Metrics, Pair, Point, Vec2};
use imvar_geometry::{Ground, Line, globe};

use super::version::{Kind, Version};
use super::{GAP, OVERLAP, TOUCHING_M, blame};

/// Two corners that touch are no shared edge.
const SHORTEST_M: f64 = 5.0 * TOUCHING_M;

#[derive(Clone, Copy)]
struct Fault {
    width_m: f64,
    /// On the first feature, and on the second.
    across: [Point; 2],
}

pub(super) fn record(both: [Pair; 2], [baseline, candidate]: &[Version; 2], out: &mut Metrics) {
    let old = both.map(|pair| baseline.ground(pair.baseline, Kind::Area));
    let shared = shared_stretches([&old[0], &old[1]]);
    if shared.is_empty() {
        return;
    }
    let new = both.map(|pair| candidate.ground(pair.candidate, Kind::Area));
    // The gap, then the overlap.
    let mut worst = [None::<Fault>; 2];
    let (layer, mut still_touch, mut in_gaps) = (both[0].baseline.layer(), false, Vec::new());
    for side in 0..2 {
        let (own, other) = (&new[side], &new[1 - side]);
        for (place, stretch) in successors(&shared, &old[side], own) {
            let (opposite, is_overlap) = (other.nearest(place).0, other.encloses(place));
            let from = if is_overlap { place } else { facing(place, stretch, opposite, other) };
            let width_m = globe::offset(from, opposite).length();
            still_touch |= width_m <= TOUCHING_M;
            let middle = place.midpoint(opposite);
            // Where a third feature has come between them, there is no gap. Two that lay on each other still may.
            let is_fault = || {
                if is_overlap {
                    own.encloses(middle) && !old.iter().all(|it| it.encloses(middle))
                } else {
                    // If the neighbour is nearest where the two still meet, the place lies beyond the end of their edge.
                    own.distance(opposite) > TOUCHING_M
                        && !candidate.covers(layer, middle)
                        && old.iter().any(|it| it.encloses(middle) || it.distance(middle) < TOUCHING_M)
                }
            };
            if width_m <= TOUCHING_M || !is_fault() {
                continue;
            }
            in_gaps.extend((!is_overlap).then(|| (middle, distance_across(stretch, middle))));
            if worst[usize::from(is_overlap)].is_none_or(|worst| width_m > worst.width_m) {
                let across = if side == 0 { [from, opposite] } else { [opposite, from] };
                worst[usize::from(is_overlap)] = Some(Fault { width_m, across });
            }
        }
    }
    // If they still share their edge, it may only be the outer edge of the layer that has moved, where theirs ends.
    worst[0].take_if(|gap| {
        let was_covered = |place| baseline.covers(layer, place);
        still_touch && !in_gaps.iter().any(|&(place, moved_m)| is_inland(place, gap.width_m.max(moved_m), was_covered))
    });
    let kinds = [(GAP, "gap", "a gap of {} m opened towards {}"), (OVERLAP, "overlap", "reaches {} m into {}")];
    for ((metric, kind, form), Fault { width_m, across }) in
        kinds.into_iter().zip(worst).filter_map(|(a, b)| Some((a, b?)))
    {
        let moves = [0, 1].map(|side| old[side].distance(across[side]));
        let (mut annotation, other) = blame(both, moves, metric, width_m, out);
        annotation.kind(kind).at((across[0], across[1])).phrase(form, &[&Figure(width_m), &other]);
    }
}

/// Whether the layer went on all around a place, for twice as far as the edges there have moved. If not, a gap at it may be
/// no more than a notch in the layer's outer edge.
fn is_inland(place: Point, moved_m: f64, was_covered: impl Fn(Point) -> bool) -> bool {
    const WAYS: u8 = 16;
    let to_degrees = globe::to_metres(place, place.y).inverse();
    let around = (0..WAYS).map(|way| Vec2::from_angle(TAU * f64::from(way) / f64::from(WAYS)) * 2.0 * moved_m);
    around.map(|offset| to_degrees * offset.to_point()).all(was_covered)
}

fn distance_across(stretch: Line, place: Point) -> f64 {
    globe::offset(stretch.p0, place).cross(globe::offset(stretch.p0, stretch.p1).normalize()).abs()
}

/// Where to measure a gap from. If the neighbour has also slid along the edge, its nearest place is a corner that lies
/// aslant, and the way there is longer than the gap is wide.
fn facing(place: Point, stretch: Line, opposite: Point, other: &Ground) -> Point {
    let corners = other.vertices_near(Line::new(opposite, opposite), TOUCHING_M);
    if corners.into_iter().all(|corner| globe::offset(corner, opposite).length() > TOUCHING_M) {
        return place;
    }
    let along = globe::offset(stretch.p0, stretch.p1);
    place + (stretch.p1 - stretch.p0) * (globe::offset(place, opposite).dot(along) / along.length_squared())
}

/// The stretches along which two outlines run together, whether or not they have the same vertices there.
fn shared_stretches(mut grounds: [&Ground; 2]) -> Vec<Line> {
    grounds.sort_by_key(|ground| ground.edges().len());
    let [small, large] = grounds;
    let mut stretches = Vec::new();
    for edge in small.edges().filter(|&edge| !globe::is_cut(edge)) {
        let along = globe::offset(edge.p0, edge.p1);
        let share = |vertex| {
            let offset = globe::offset(edge.p0, vertex);
            let share = offset.dot(along) / along.length_squared();
            (0.0..1.0)
                .contains(&share)
                .then_some(share)
                .filter(|&it| globe::offset(edge.p0.lerp(edge.p1, it), vertex).length() <= TOUCHING_M)
        };
        let vertices = large.vertices_near(edge, TOUCHING_M);
        if vertices.is_empty() {
            continue;
        }
        let mut shares: Vec<_> = vertices.into_iter().filter_map(share).chain([0.0, 1.0]).collect();
        shares.sort_by(f64::total_cmp);
        let pieces = shares.windows(2).filter(|it| (it[1] - it[0]) * along.length() > SHORTEST_M);
        let pieces = pieces.map(|it| Line::new(edge.p0.lerp(edge.p1, it[0]), edge.p0.lerp(edge.p1, it[1])));
        stretches.extend(
            pieces.filter(|it| [it.p0, it.midpoint(), it.p1].iter().all(|&at| large.distance(at) <= TOUCHING_M)),
        );
    }
    stretches
}

/// The places on a feature's new outline that stand for the stretches that it shared, each with its stretch.
fn successors(shared: &[Line], old: &Ground, new: &Ground) -> Vec<(Point, Line)> {
    let mut places = Vec::new();
    for &stretch in shared {
        // At the very ends, the nearest place is as likely to be on the next edge.
        let length = globe::offset(stretch.p0, stretch.p1).length();
        let inset = (SHORTEST_M / length).min(0.25);
        let nearest = [inset, 0.5, 1.0 - inset].map(|share| new.nearest(stretch.p0.lerp(stretch.p1, share)));
        places.extend(nearest.map(|(place, _)| (place, stretch)));

        // A new vertex beside the stretch, for which no other part of the old outline is nearer.
        let along = globe::offset(stretch.p0, stretch.p1) / length;
        let is_beside = |vertex: &Point| {
            let offset = globe::offset(stretch.p0, *vertex);
            (SHORTEST_M..length - SHORTEST_M).contains(&offset.dot(along))
                && offset.cross(along).abs() <= old.distance(*vertex) + TOUCHING_M
        };
        places.extend(new.vertices_near(stretch, 1.0).into_iter().filter(is_beside).map(|vertex| (vertex, stretch)));
    }
    places
}
