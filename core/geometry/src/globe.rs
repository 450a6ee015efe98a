//! Metres on the ground, for points that are degrees of longitude and latitude on WGS 84.

use kurbo::{Affine, Line, Point, Vec2};

const RADIUS_M: f64 = 6_378_137.0;
const ECCENTRICITY_SQUARED: f64 = 6.694_379_990_141_32e-3;

/// A vertex is on the antimeridian or a pole if it is within this, which is 11 cm at most.
const ON_THE_EDGE_DEG: f64 = 1e-6;

/// The metres that a degree of longitude and one of latitude have, at a latitude.
///
/// ```
/// let scale = imvar_geometry::globe::scale(60.0);
/// assert_eq!((scale.x.round(), scale.y.round()), (55_800.0, 111_412.0));
/// ```
pub fn scale(latitude: f64) -> Vec2 {
    /// Keeps a degree of longitude at a pole from being nothing, by which nothing can be divided.
    const LEAST_COSINE: f64 = 1e-7;
    let cosine = latitude.to_radians().cos().max(LEAST_COSINE);
    let squared = 1.0 - ECCENTRICITY_SQUARED * (1.0 - cosine * cosine);
    let across = RADIUS_M.to_radians() / squared.sqrt();
    Vec2::new(across * cosine, across * (1.0 - ECCENTRICITY_SQUARED) / squared)
}

/// Takes degrees to metres from `origin`, as long as they are at a latitude. Edges stay straight.
pub fn to_metres(origin: Point, latitude: f64) -> Affine {
    let scale = scale(latitude);
    Affine::scale_non_uniform(scale.x, scale.y) * Affine::translate(-origin.to_vec2())
}

/// The way to write a longitude that is nearest to another.
#[inline]
pub fn near(longitude: f64, other: f64) -> f64 {
    if (longitude - other).abs() <= 180.0 {
        longitude
    } else {
        longitude - 360.0 * ((longitude - other) / 360.0).round()
    }
}

/// The metres east and north from one point to another. Within 10 km, that is right to a millionth.
pub fn offset(from: Point, to: Point) -> Vec2 {
    let scale = scale(from.y.midpoint(to.y));
    Vec2::new((near(to.x, from.x) - from.x) * scale.x, (to.y - from.y) * scale.y)
}

/// A point's place in space, in metres from the centre of a round earth.
pub fn in_space(point: Point) -> [f64; 3] {
    let [around, up] = [point.x, point.y].map(|degrees| Vec2::from_angle(degrees.to_radians()));
    [around.x * up.x, around.y * up.x, up.y].map(|share| share * RADIUS_M)
}

/// The edges of a path. A lone point is an edge of no length.
pub fn edges(path: &[[f64; 2]]) -> impl Iterator<Item = Line> + Clone {
    let ends = path.iter().skip(usize::from(path.len() > 1));
    path.iter().zip(ends).map(|(&[x0, y0], &[x1, y1])| Line::new((x0, y0), (x1, y1)))
}

/// Whether an edge of a ring runs along the antimeridian or a pole, where a flat map has to cut an area that goes on.
pub fn is_cut(Line { p0, p1 }: Line) -> bool {
    let is_at = |a: f64, b: f64, edge: f64| (a.abs() - edge).abs() < ON_THE_EDGE_DEG && (a - b).abs() < ON_THE_EDGE_DEG;
    is_at(p0.x, p1.x, 180.0) || is_at(p0.y, p1.y, 90.0)
}

/// The furthest in metres that a vertex has moved, if two paths have as many, from any start and in either direction.
/// `motion` is applied to the second, and a ring's start is sought to within `accuracy_m`.
pub fn vertex_by_vertex(old: &[[f64; 2]], new: &[[f64; 2]], motion: Affine, accuracy_m: f64) -> Option<f64> {
    let is_still = motion == Affine::IDENTITY;
    if old.len() != new.len() {
        return None;
    } else if is_still && old == new {
        return Some(0.0);
    }
    let scale = scale(old.first()?[1]);
    let squared = |&[x, y]: &[f64; 2], &[other_x, other_y]: &[f64; 2]| {
        let other = if is_still { Point::new(other_x, other_y) } else { motion * Point::new(other_x, other_y) };
        ((other.x - x) * scale.x).powi(2) + ((other.y - y) * scale.y).powi(2)
    };
    let wider = |widest: f64, (a, b)| {
        let squared = squared(a, b);
        if squared > widest { squared } else { widest }
    };
    let is_at = |a, b| squared(a, b) <= accuracy_m.powi(2);
    let is_ring = |path: &[[f64; 2]]| path.len() > 3 && path.first() == path.last();
    let start = if is_ring(old) && is_ring(new) { new.iter().position(|vertex| is_at(&old[0], vertex))? } else { 0 };
    let is_forward = old.iter().zip(new[start..].iter().chain(&new[1..=start])).take(2).all(|(a, b)| is_at(a, b));
    let (early, late) = (&new[1..=start], &new[start..]);
    let widest = if is_forward {
        old[late.len()..].iter().zip(early).fold(old.iter().zip(late).fold(0.0, wider), wider)
    } else {
        old[early.len()..]
            .iter()
            .zip(late.iter().rev())
            .fold(old.iter().zip(early.iter().rev()).fold(0.0, wider), wider)
    };
    Some(widest.sqrt())
}
