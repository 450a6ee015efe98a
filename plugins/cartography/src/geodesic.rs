//! Area and length on the WGS 84 ellipsoid, along geodesics between the vertices. Heights do not count.

use geo::{Distance, GeodesicArea, Polygon};
use imvar_api::{Harmless, Invariant, Metric, Metrics, Path, Result, Role, Scene, Space, Vec2};
use imvar_geometry::{Line, globe};

const AREA: Metric = Metric::new("area_m2", "area", "m²").means("The area on WGS 84");
const LENGTH: Metric = Metric::new("length_m", "length", "m").means("The length on WGS 84, without heights");

/// Within this of a point, a tangent plane agrees with the ellipsoid to a millionth, at a hundredth of the cost.
const NEAR_DEG: f64 = 0.03;

/// The area of polygons, less their holes, and the length of lines.
#[derive(Debug, Default)]
pub(crate) struct Geodesic;

impl Invariant for Geodesic {
    const NAME: &str = "geodesic";
    const ABOUT: &str = "Area and length on the ellipsoid";
    const METRICS: &[Metric] = &[AREA, LENGTH];
    const UNMOVED_BY: &[Harmless] = Harmless::ALL;
    const SPACES: &[Space] = &[Space::GLOBE];
    const IGNORES_UNCHANGED: bool = true;

    fn measure(&self, scene: &Scene, out: &mut Metrics) -> Result<()> {
        let (mut total_area, mut total_length) = (0.0, 0.0);
        for feature in scene.objects() {
            let (mut area, mut length) = (0.0, 0.0);
            for path in feature.paths() {
                match path.role() {
                    Role::OUTLINE => area += ring_area(path),
                    Role::HOLE => area -= ring_area(path),
                    Role::LINE => length += globe::edges(path.coordinates()).map(edge_length).sum::<f64>(),
                    _ => {}
                }
            }
            out.record(feature, AREA, area);
            out.record(feature, LENGTH, length);
            total_area += area;
            total_length += length;
        }
        out.total(AREA, total_area);
        out.total(LENGTH, total_length);
        Ok(())
    }
}

fn is_near(offset: Vec2) -> bool {
    offset.x.abs() < NEAR_DEG && offset.y.abs() < NEAR_DEG
}

fn edge_length(Line { p0, p1 }: Line) -> f64 {
    if is_near(p1 - p0) {
        return globe::offset(p0, p1).length();
    }
    geo::Geodesic.distance(geo::Point::new(p0.x, p0.y), geo::Point::new(p1.x, p1.y))
}

fn ring_area(ring: Path) -> f64 {
    let origin = ring.points().next().unwrap_or_default();
    // Meridians converge and parallels bend, both by the sine of the latitude.
    let (scale, bend) = (globe::scale(origin.y), origin.y.to_radians().sin().to_radians());
    let (mut last, mut twice_area) = (Vec2::ZERO, 0.0);
    for offset @ Vec2 { x, y } in ring.points().map(|point| point - origin) {
        if !is_near(offset) {
            return Polygon::new(ring.coordinates().to_vec().into(), Vec::new()).geodesic_area_signed().abs();
        }
        let in_plane = Vec2::new(x * (scale.x - scale.y * bend * y), y * scale.y + scale.x * bend / 2.0 * x * x);
        twice_area += std::mem::replace(&mut last, in_plane).cross(in_plane);
    }
    twice_area.abs() / 2.0
}

#[cfg(test)]
mod tests {
    use imvar_api::testing::{self, measure};

    use super::*;

    #[test]
    fn an_octant_and_a_quarter_meridian_have_their_published_sizes() {
        let world = testing::feature(|feature| {
            feature.ring(Role::OUTLINE, [(0.0, 0.0), (0.0, 90.0), (90.0, 0.0)]);
            feature.path(Role::LINE, [(0.0, 0.0), (0.0, 90.0)]);
        });
        let recorded = measure(&Geodesic, &world).unwrap();
        assert!((recorded.values(AREA)[0] * 8.0 / 510_065_621_724_088.0 - 1.0).abs() < 1e-9);
        assert!((recorded.values(LENGTH)[0] - 10_001_965.729).abs() < 1e-3);
    }

    #[test]
    fn the_tangent_plane_agrees_with_the_ellipsoid_at_any_latitude() {
        for latitude in [-80.0, 0.0, 45.0, 60.0, 89.0] {
            let corners = [(25.0, latitude), (25.029, latitude + 0.002), (25.01, latitude + 0.029)];
            let exact = Polygon::new(corners.to_vec().into(), Vec::new()).geodesic_area_unsigned();
            let found =
                measure(&Geodesic, &testing::feature(|feature| _ = feature.ring(Role::OUTLINE, corners))).unwrap();
            assert!((found.values(AREA)[0] / exact - 1.0).abs() < 2e-5, "at {latitude}");
        }
    }
}
