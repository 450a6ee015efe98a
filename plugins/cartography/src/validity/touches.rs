//! Rings that touch as OGC's simple features do not allow, though they enclose nothing twice.

use std::collections::HashMap;

use imvar_api::{Point, Role};
use imvar_geometry::{Segments, Sets};

/// A vertex is on an edge if it is within this. A projected edge of 200 m bends by about as much on the globe.
const ON_M: f64 = 0.001;
/// Along a ring, places that are nearer than this are one corner.
const CORNER_M: f64 = 0.02;

/// Where an edge is: in which ring and polygon, and how far along the ring it starts.
#[derive(Clone, Copy)]
struct Edge {
    ring: usize,
    polygon: usize,
    along: f64,
}

/// Whether every edge of a ring is seen from its middle, in one turn and from no great slant. Most are so, and such a
/// ring neither crosses nor touches itself.
pub(super) fn is_star(ring: &[Point]) -> bool {
    let middle = (ring[1..].iter().fold(imvar_api::Vec2::ZERO, |sum, it| sum + it.to_vec2()) / (ring.len() - 1) as f64)
        .to_point();
    let (mut from, mut turns) = (ring[0] - middle, 0);
    let way = ring.get(1).map_or(0.0, |&second| from.cross(second - middle).signum());
    let is_seen = |vertex: &Point| {
        let to = *vertex - middle;
        let (twice_area, arms) = (way * from.cross(to), [from, to].map(imvar_api::Vec2::length_squared));
        turns += usize::from(from.y <= 0.0 && to.y > 0.0);
        from = to;
        twice_area > 0.0 && arms.iter().all(|arm| twice_area * twice_area > ON_M * ON_M * arm)
    };
    ring[1..].iter().all(is_seen) && turns == 1
}

/// The first fault of a feature's rings, which are in metres, and where it is.
pub(super) fn fault(rings: &[(Role, Vec<Point>)]) -> Option<(&'static str, Point)> {
    let (mut edges, mut lengths, mut polygon) = (Vec::new(), Vec::new(), 0);
    for (ring, (role, points)) in rings.iter().enumerate() {
        polygon += usize::from(*role == Role::OUTLINE);
        let mut along = 0.0;
        for ends in points.windows(2) {
            edges.push(Edge { ring, polygon, along });
            along += ends[0].distance(ends[1]);
        }
        lengths.push(along);
    }
    let lines =
        rings.iter().flat_map(|(_, points)| points.windows(2).map(|it| imvar_geometry::Line::new(it[0], it[1])));
    let segments = Segments::of_lines(lines.collect());
    // Rings, and then the places where rings of one polygon touch. A round trip through them cuts a piece off.
    let (mut sets, mut contacts, mut joined) =
        (Sets::new(rings.len()), HashMap::new(), std::collections::HashSet::new());
    for (own, line) in edges.iter().zip(segments.lines()) {
        let mut near = Vec::new();
        segments.within(line.p0, ON_M, |segment, share| near.push((segment, share)));
        // Two edges that run opposite ways may overlap by their ends alone.
        segments.within(line.p1, ON_M, |segment, share| {
            let is_shared = edges[segment].ring != own.ring && runs_along(*line, segments.lines()[segment]);
            near.extend(is_shared.then_some((segment, share)));
        });
        for (segment, share) in near {
            let (other, others) = (edges[segment], segments.lines()[segment]);
            if other.ring == own.ring {
                let apart = (other.along + share * others.length() - own.along).abs();
                if apart.min(lengths[own.ring] - apart) > CORNER_M {
                    return Some(("a ring touches itself, or doubles back in a spike", line.p0));
                }
            } else if runs_along(*line, others) {
                let words = if other.polygon == own.polygon { "rings share an edge" } else { "parts share an edge" };
                return Some((words, line.p0));
            } else if other.polygon == own.polygon {
                let place = (own.polygon, [line.p0.x, line.p0.y].map(|it| (it / CORNER_M).round() as i64));
                let contact = *contacts.entry(place).or_insert_with(|| sets.add());
                if [own.ring, other.ring]
                    .into_iter()
                    .any(|ring| joined.insert((ring, contact)) && !sets.join(ring, contact))
                {
                    return Some(("holes cut the inside apart", line.p0));
                }
            }
        }
    }
    None
}

/// Whether two edges that touch have a stretch in common.
fn runs_along(a: imvar_geometry::Line, b: imvar_geometry::Line) -> bool {
    let [short, long] = if a.length() < b.length() { [a, b] } else { [b, a] };
    let way = (long.p1 - long.p0) / long.length();
    let ends = [short.p0, short.p1].map(|end| end - long.p0);
    let [from, to] = ends.map(|end| end.dot(way).clamp(0.0, long.length()));
    ends.iter().all(|end| end.cross(way).abs() <= ON_M) && (to - from).abs() > CORNER_M
}
