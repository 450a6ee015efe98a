//! From a file's coordinates to longitude and latitude on WGS 84.

mod identify;
mod route;
mod system;
mod tiles;
mod vertical;
mod wkt;

use imvar_api::{Figure, Point};
use imvar_geometry::globe;
use proj4rs::Proj;
pub(crate) use route::{End, Route};
pub(crate) use system::System;
use tiles::Tiles;
pub(crate) use vertical::{FOOT_M, US_FOOT_M};
pub(crate) use wkt::Wkt;

use crate::shape::{MOST_ADDED, Position};

/// An edge is straight in its own CRS, and gets vertices until it is this near to straight on the globe.
const STRAIGHT_M: f64 = 0.005;
/// Up to 80° of latitude, no shorter edge bends that much.
pub(crate) const SHORT_M: f64 = 200.0;
/// A longer edge might go either way round the world.
const LONG_M: f64 = 1e6;
/// Enough for an edge across a continent, and a bound on the work near a pole.
const MOST_HALVINGS: u32 = 14;
/// Rounding leaves coordinates this far past the poles and the antimeridian.
const SLACK_DEG: f64 = 1e-5;

/// What a file says of its CRS.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Stated {
    Nothing,
    /// Nothing, since the file that would say it is missing.
    NoPrj,
    /// A code, a URN, WKT or a PROJ string.
    Text(String),
}

impl Stated {
    /// By its code if that is known, and else by its definition.
    pub(crate) fn of(authority: &str, code: i64, wkt: &str) -> Self {
        let is_registered = authority.eq_ignore_ascii_case("EPSG") && identify::by_code(code).is_some();
        if is_registered || (code > 0 && !wkt.contains('[') && !authority.eq_ignore_ascii_case("NONE")) {
            Self::Text(format!("{authority}:{code}"))
        } else if wkt.contains('[') {
            Self::Text(wkt.to_owned())
        } else {
            Self::Nothing
        }
    }
}

/// The WKT 1 of a code such as `EPSG:3067`, from the registry here or else from GDAL.
pub(crate) fn definition_of(code: &str) -> Option<String> {
    identify::registered(code).map(|registered| registered.wkt.to_owned()).or_else(|| crate::gdal::wkt(code))
}

pub(crate) struct Crs {
    /// `None` if the coordinates are on the globe already.
    tiles: Option<Tiles>,
    /// About how many metres a unit is.
    pub(crate) unit_m: f64,
}

impl Crs {
    pub(crate) const ON_GLOBE: Self = Self { tiles: None, unit_m: 110_574.0 };

    /// From a PROJ string.
    pub(crate) fn new(definition: &str) -> Result<Self, String> {
        let source =
            Proj::from_proj_string(definition).map_err(|_| format!("its CRS is not built in: {definition}."))?;
        let unit_m = if source.is_latlong() { Self::ON_GLOBE.unit_m } else { source.to_meter() };
        let is_on_globe = source.is_latlong() && identify::is_wgs84(definition);
        Ok(Self { tiles: (!is_on_globe).then(|| Tiles::new(source, unit_m)), unit_m })
    }

    /// Whether a position has a place on the globe.
    pub(crate) fn covers(&mut self, &[x, y, ..]: &Position) -> bool {
        self.tiles.as_mut().map_or_else(|| is_in_range(x, y), |tiles| tiles.covers(x, y))
    }

    /// Puts a path into `out`. Its longitudes never jump, so they may run past 180°.
    pub(crate) fn locate(&mut self, path: &[Position], out: &mut Vec<Position>) -> Result<(), String> {
        if self.tiles.as_mut().is_some_and(|tiles| tiles.locate_small(path, SHORT_M, out)) {
            return Ok(());
        }
        out.clear();
        let mut last: Option<Position> = None;
        for &position in path {
            let [x, y, ..] = position;
            let Some(tiles) = &mut self.tiles else {
                out.push(if is_in_range(x, y) { position } else { return Err(out_of_range(x, y)) });
                continue;
            };
            let reached = reach(tiles, last, position, self.unit_m, MOST_HALVINGS, out);
            reached.ok_or_else(|| format!("({x}, {y}) is outside what its CRS covers. Is that the right CRS?"))?;
            if out.len() > path.len() + MOST_ADDED {
                return Err(too_many_vertices());
            }
            last = Some(position);
        }
        Ok(())
    }
}

/// Puts a path into `out` as it is.
pub(crate) fn keep(path: &[Position], out: &mut Vec<Position>) -> Result<(), String> {
    path.clone_into(out);
    path.iter()
        .find(|[x, y, ..]| !(x.is_finite() && y.is_finite()))
        .map_or(Ok(()), |it| Err(out_of_range(it[0], it[1])))
}

pub(crate) fn too_many_vertices() -> String {
    let most = Figure(MOST_ADDED as f64);
    format!("its long edges take more than the limit of {most} vertices. Is that the right CRS?")
}

/// Adds the edge that ends at `to`.
fn reach(
    tiles: &mut Tiles,
    from: Option<Position>,
    to: Position,
    unit_m: f64,
    halvings: u32,
    out: &mut Vec<Position>,
) -> Option<()> {
    let mut end = tiles.locate(to[0], to[1])?;
    if let (Some(from), Some(&[lon, lat, ..])) = (from, out.last()) {
        end.x = globe::near(end.x, lon);
        let squared_m2 = ((to[0] - from[0]).powi(2) + (to[1] - from[1]).powi(2)) * unit_m * unit_m;
        if squared_m2 > SHORT_M * SHORT_M && halvings > 0 {
            let middle = std::array::from_fn(|axis| from[axis].midpoint(to[axis]));
            let bend = globe::offset(end.midpoint(Point::new(lon, lat)), tiles.locate(middle[0], middle[1])?);
            if squared_m2 > LONG_M * LONG_M || bend.length() > STRAIGHT_M {
                reach(tiles, Some(from), middle, unit_m, halvings - 1, out)?;
                return reach(tiles, Some(middle), to, unit_m, halvings - 1, out);
            }
        }
    }
    out.push([end.x, end.y, to[2], to[3]]);
    Some(())
}

fn is_in_range(longitude: f64, latitude: f64) -> bool {
    longitude.abs() <= 360.0 + SLACK_DEG && latitude.abs() <= 90.0 + SLACK_DEG
}

fn out_of_range(x: f64, y: f64) -> String {
    let advice = if x.abs() <= 90.0 && y.abs() <= 360.0 {
        "Are its axes swapped?"
    } else {
        "If the file is projected and does not say so, `reader.crs` must name that projection."
    };
    if x.is_finite() && y.is_finite() {
        format!("({}, {}) is out of range for a longitude and a latitude. {advice}", Figure(x), Figure(y))
    } else {
        format!("({x}, {y}) is not a place.")
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn on_globe(crs: &str, path: &[(f64, f64)]) -> Result<Vec<Point>, String> {
        let mut out = Vec::new();
        let path: Vec<_> = path.iter().map(|&(x, y)| [x, y, f64::NAN, f64::NAN]).collect();
        Crs::new(&System::of(crs)?.definition(None)?)?.locate(&path, &mut out)?;
        Ok(out.into_iter().map(|[x, y, ..]| Point::new(x, y)).collect())
    }

    #[test]
    fn web_mercator_follows_its_closed_form() {
        let (radius, lat) = (6_378_137.0, 70_f64.to_radians());
        let place = (radius * 25_f64.to_radians(), radius * lat.tan().asinh());
        assert!(globe::offset(on_globe("EPSG:3857", &[place]).unwrap()[0], Point::new(25.0, 70.0)).length() < 1e-3);
    }

    #[test]
    fn a_long_edge_gets_vertices_and_no_jump_at_the_antimeridian() {
        let path = on_globe("EPSG:32660", &[(600_000.0, 6e6), (800_000.0, 6e6)]).unwrap();
        assert!(path.len() > 100 && path.is_sorted_by(|a, b| a.x < b.x) && path[path.len() - 1].x > 181.0);
    }

    #[test]
    fn a_few_long_edges_cannot_stand_for_millions_of_vertices() {
        let across_the_pole = [(-3e6, 1.0), (3e6, 1.0), (-3e6, 2e6), (3e6, 2e6)].repeat(100);
        assert!(on_globe("EPSG:3413", &across_the_pole).unwrap_err().contains("limit of 2,000,000"));
    }
}
