//! A feature's paths as a geometry that geozero writes.

use geozero::error::Result;
use geozero::{CoordDimensions, GeomProcessor, GeozeroGeometry};
use imvar_api::picture::Patch;
use imvar_api::{Object, Path, Role};

/// Longitude, latitude and height.
pub(crate) type Position = (f64, f64, Option<f64>);

/// Always of a multiple type, so that a GIS makes one layer of each dimension.
#[derive(Default)]
pub(crate) struct Geometry {
    polygons: Vec<Vec<Vec<Position>>>,
    lines: Vec<Vec<Position>>,
    points: Vec<Position>,
    has_heights: bool,
}

impl Geometry {
    /// With each position passed through `adjust`. `None` if the feature has no paths.
    pub(crate) fn of(feature: Object, adjust: fn(Position) -> Position) -> Option<Self> {
        let positions = |path: Path| -> Vec<_> {
            let position = |(index, &[x, y]): (usize, &[f64; 2])| adjust((x, y, path.heights().map(|all| all[index])));
            path.coordinates().iter().enumerate().map(position).collect()
        };
        // A picture's patch has its other paths in pixels.
        let is_patch = Patch::of(feature).is_some();
        let (mut geometry, paths) =
            (Self::default(), feature.paths().filter(|path| !is_patch || path.role() == Role::GROUND));
        for path in paths.clone() {
            geometry.has_heights |= path.heights().is_some();
            match (path.role(), geometry.polygons.last_mut()) {
                (Role::HOLE, Some(rings)) => rings.push(positions(path)),
                (Role::OUTLINE | Role::GROUND, _) => geometry.polygons.push(vec![positions(path)]),
                (Role::POINT, _) => geometry.points.extend(positions(path)),
                _ => geometry.lines.push(positions(path)),
            }
        }
        (paths.count() > 0).then_some(geometry)
    }
}

impl GeozeroGeometry for Geometry {
    fn dims(&self) -> CoordDimensions {
        if self.has_heights { CoordDimensions::xyz() } else { CoordDimensions::xy() }
    }

    fn process_geom<P: GeomProcessor>(&self, out: &mut P) -> Result<()> {
        let Self { polygons, lines, points, .. } = self;
        let [has_polygons, has_lines, has_points] =
            [polygons.len(), lines.len(), points.len()].map(|count| usize::from(count > 0));
        let parts = has_polygons + has_lines + has_points;
        if parts > 1 {
            out.geometrycollection_begin(parts, 0)?;
        }
        if !polygons.is_empty() {
            out.multipolygon_begin(polygons.len(), 0)?;
            for (index, rings) in polygons.iter().enumerate() {
                out.polygon_begin(false, rings.len(), index)?;
                write_lines(rings, out)?;
                out.polygon_end(false, index)?;
            }
            out.multipolygon_end(0)?;
        }
        if !lines.is_empty() {
            out.multilinestring_begin(lines.len(), has_polygons)?;
            write_lines(lines, out)?;
            out.multilinestring_end(has_polygons)?;
        }
        if !points.is_empty() {
            out.multipoint_begin(points.len(), parts - 1)?;
            write_positions(points, out)?;
            out.multipoint_end(parts - 1)?;
        }
        if parts > 1 { out.geometrycollection_end(0) } else { Ok(()) }
    }
}

fn write_lines(lines: &[Vec<Position>], out: &mut impl GeomProcessor) -> Result<()> {
    lines.iter().enumerate().try_for_each(|(index, line)| {
        out.linestring_begin(false, line.len(), index)?;
        write_positions(line, out)?;
        out.linestring_end(false, index)
    })
}

fn write_positions(positions: &[Position], out: &mut impl GeomProcessor) -> Result<()> {
    positions.iter().enumerate().try_for_each(|(index, &(x, y, z))| out.coordinate(x, y, z, None, None, None, index))
}

#[cfg(test)]
mod tests {
    use geozero::ToJson;
    use geozero::ToWkb;
    use geozero::wkb::GpkgWkb;
    use serde_json::{Value, json};

    use super::*;

    #[test]
    fn every_dimension_at_once_is_a_collection_in_both_formats() {
        let ring = [(0.0, 0.0), (4.0, 0.0), (0.0, 3.0), (0.0, 0.0)].map(|(x, y)| (x, y, None)).to_vec();
        let geometry = Geometry {
            polygons: vec![vec![ring.clone(); 2]],
            lines: vec![ring[..2].to_vec(); 2],
            points: ring[1..3].to_vec(),
            has_heights: false,
        };
        let (ring, line) = (json!([[0, 0], [4, 0], [0, 3], [0, 0]]), json!([[0, 0], [4, 0]]));
        let expected = json!({"type": "GeometryCollection", "geometries": [
            {"type": "MultiPolygon", "coordinates": [[ring, ring]]},
            {"type": "MultiLineString", "coordinates": [line, line]},
            {"type": "MultiPoint", "coordinates": [[4, 0], [0, 3]]},
        ]});
        let blob = geometry.to_gpkg_wkb(geometry.dims(), None, Vec::new()).unwrap();
        for json in [geometry.to_json(), GpkgWkb(blob).to_json()] {
            assert_eq!(json.unwrap().parse::<Value>().unwrap(), expected);
        }
    }
}
