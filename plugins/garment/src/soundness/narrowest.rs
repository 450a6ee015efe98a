//! The narrowest place at which a piece could tear in two.

use imvar_api::{Point, Vec2};
use imvar_geometry::{Line, Segments, corners, signed_area, stations};

const SAMPLES: usize = 64;
/// Two edges that are nearer to parallel than 15° make a strip. Any others only meet in a corner.
const FACING: f64 = 0.966;
/// Every point is narrow at its very end, so the two sides must be this far apart along the outline.
const LEAST_DETOUR_MM: f64 = 50.0;

/// The least width straight across a piece, between facing edges or from the tip of a dart, and where it is.
pub(super) fn neck(ring: &[Point], outline: &Segments) -> Option<(f64, (Point, Point))> {
    let turn = signed_area(ring).signum();
    let reach = outline.bounds().size().to_vec2().length();
    let mut along = vec![0.0];
    along.extend(outline.lines().iter().scan(0.0, |passed, line| {
        *passed += line.length();
        Some(*passed)
    }));
    let perimeter = along[along.len() - 1];

    let mut narrowest: Option<(f64, (Point, Point))> = None;
    let mut probe = |from: Point, from_along: f64, inward: Vec2, least_facing: f64| {
        let ray = Line::new(from, from + inward * narrowest.map_or(reach, |(width, _)| width));
        let mut first: Option<imvar_geometry::Hit> = None;
        outline.crossings(ray, |hit| {
            // Only where the ray leaves the piece, which is not at the edge that it starts from, nor at a slit there.
            let is_exit = hit.leftward == (turn > 0.0) && hit.along * ray.length() > 0.05;
            first = first.filter(|first| !is_exit || first.along <= hit.along).or(is_exit.then_some(hit));
        });
        let Some(hit) = first else { return };
        let (edge, to) = (outline.lines()[hit.segment], ray.p0.lerp(ray.p1, hit.along));
        let apart = (along[hit.segment] + edge.p0.distance(to) - from_along).abs();
        let is_facing = inward.cross((edge.p1 - edge.p0).normalize()).abs() >= least_facing;
        if is_facing && apart.min(perimeter - apart) >= LEAST_DETOUR_MM {
            narrowest = Some((from.distance(to), (from, to)));
        }
    };

    for station in stations(ring, SAMPLES) {
        probe(station.point, station.along, station.left() * turn, FACING);
    }
    for corner in corners(ring, 0.5, 0.5) {
        let before = ring[corner.checked_sub(1).unwrap_or(ring.len() - 2)];
        let (arriving, leaving) = ((ring[corner] - before).normalize(), (ring[corner + 1] - ring[corner]).normalize());
        if arriving.cross(leaving) * turn < 0.0 {
            probe(ring[corner], along[corner], (arriving - leaving).normalize(), 0.0);
        }
    }
    narrowest
}
