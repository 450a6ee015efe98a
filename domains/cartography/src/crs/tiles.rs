//! A projection, made some thirty times faster by fitting a polynomial to each small square of it.

use imvar_api::{Point, Vec2};
use imvar_geometry::globe;
use proj4rs::Proj;
use proj4rs::transform::transform;

use crate::shape::Position;

/// On a square of this size, a quadratic is within [`ACCURACY_M`] of the usual projections.
const TILE_M: f64 = 2048.0;
/// A square on which it is not, such as one near a pole, is transformed point by point.
const ACCURACY_M: f64 = 2e-4;
/// Outside its domain, a projection gives places that do not lead back to within this.
const ROUND_TRIP_M: f64 = 1.0;
/// The squares that are kept, along each axis.
const KEPT: i64 = 64;

pub(super) struct Tiles {
    source: Proj,
    globe: Proj,
    unit_m: f64,
    per_unit: f64,
    kept: Vec<Tile>,
    latest: Tile,
}

#[derive(Clone, Copy)]
struct Tile {
    /// Counted in tiles.
    corner: [f64; 2],
    /// Of `u^i · v^j`, where both run from -1 to 1.
    coefficients: Option<[[Vec2; 3]; 3]>,
}

impl Tiles {
    pub(super) fn new(source: Proj, unit_m: f64) -> Self {
        let globe = Proj::from_proj_string("+proj=longlat +datum=WGS84").expect("it is a valid definition");
        let latest = Tile { corner: [f64::NAN; 2], coefficients: None };
        Self { source, globe, unit_m, per_unit: unit_m / TILE_M, kept: vec![latest; (KEPT * KEPT) as usize], latest }
    }

    /// The answer depends on the point alone, so that features which share a vertex still do.
    #[inline]
    pub(super) fn locate(&mut self, x: f64, y: f64) -> Option<Point> {
        let (across, up) = self.enter(x, y);
        match &self.latest.coefficients {
            Some(coefficients) => Some(evaluate(coefficients, 2.0 * across - 1.0, 2.0 * up - 1.0)),
            None => self.exact(x, y),
        }
    }

    /// Whether [`locate`](Self::locate) has an answer.
    pub(super) fn covers(&mut self, x: f64, y: f64) -> bool {
        self.enter(x, y);
        self.latest.coefficients.is_some() || self.exact(x, y).is_some()
    }

    /// Puts a whole path into `out` if it lies in one square and has no edge longer than `short_m`, as most do. That is
    /// twice as quick as point by point, and gives the same.
    pub(super) fn locate_small(&mut self, path: &[Position], short_m: f64, out: &mut Vec<Position>) -> bool {
        let Some(&[x, y, ..]) = path.first() else { return false };
        self.enter(x, y);
        let (Tile { corner, coefficients: Some(coefficients) }, per_unit) = (self.latest, self.per_unit) else {
            return false;
        };
        let (mut last, short) = ((x, y), short_m / self.unit_m);
        out.resize(path.len(), [0.0; 4]);
        for (&[x, y, height, measure], located) in path.iter().zip(out) {
            let (across, up) = (x * per_unit - corner[0], y * per_unit - corner[1]);
            if !(is_in_tile(across, up) && (x - last.0).abs() + (y - last.1).abs() < short) {
                return false;
            }
            let place = evaluate(&coefficients, 2.0 * across - 1.0, 2.0 * up - 1.0);
            (last, *located) = ((x, y), [place.x, place.y, height, measure]);
        }
        true
    }

    /// Makes a point's square the latest, and returns the shares of it that lie west and south of the point.
    #[inline]
    fn enter(&mut self, x: f64, y: f64) -> (f64, f64) {
        let (u, v) = (x * self.per_unit, y * self.per_unit);
        if !is_in_tile(u - self.latest.corner[0], v - self.latest.corner[1]) {
            self.turn_to([u.floor(), v.floor()]);
        }
        (u - self.latest.corner[0], v - self.latest.corner[1])
    }

    #[inline(never)]
    fn turn_to(&mut self, corner: [f64; 2]) {
        let [column, row] = corner.map(|it| (it as i64).rem_euclid(KEPT));
        let slot = (column * KEPT + row) as usize;
        if self.kept[slot].corner.map(f64::to_bits) != corner.map(f64::to_bits) {
            self.kept[slot] = Tile { corner, coefficients: self.fit(corner) };
        }
        self.latest = self.kept[slot];
    }

    fn fit(&self, [column, row]: [f64; 2]) -> Option<[[Vec2; 3]; 3]> {
        let unit = |tile: f64, within: f64| (tile + f64::midpoint(within, 1.0)) / self.per_unit;
        let centre = self.exact(unit(column, 0.0), unit(row, 0.0))?;
        let at =
            |u, v| self.exact(unit(column, u), unit(row, v)).map(|it| Vec2::new(globe::near(it.x, centre.x), it.y));
        let through = |[low, middle, high]: [Vec2; 3]| [middle, (high - low) / 2.0, (high + low) / 2.0 - middle];
        let along_v = |u| Some(through([at(u, -1.0)?, at(u, 0.0)?, at(u, 1.0)?]));
        let columns = [along_v(-1.0)?, along_v(0.0)?, along_v(1.0)?];
        let coefficients = [0, 1, 2].map(|power| through(columns.map(|column| column[power])));

        // The error of a quadratic through three even points is largest here.
        let worst = 3_f64.sqrt().recip();
        let is_close = |(u, v)| {
            at(u, v).is_some_and(|it| globe::offset(evaluate(&coefficients, u, v), it.to_point()).length() < ACCURACY_M)
        };
        [(worst, worst), (worst, -worst)].into_iter().all(is_close).then_some(coefficients)
    }

    fn exact(&self, x: f64, y: f64) -> Option<Point> {
        let is_angular = self.source.is_latlong();
        let given = if is_angular { (x.to_radians(), y.to_radians(), 0.0) } else { (x, y, 0.0) };
        let mut place = Some(given).filter(|_| x.is_finite() && y.is_finite())?;
        transform(&self.source, &self.globe, &mut place).ok()?;
        let point = Some(Point::new(place.0.to_degrees(), place.1.to_degrees())).filter(|it| it.is_finite())?;
        if !is_angular {
            transform(&self.globe, &self.source, &mut place).ok()?;
            // A point on the edge of a world map may come back on the opposite edge.
            let astray = (place.0.abs() - x.abs()).hypot(place.1 - y) * self.unit_m;
            let is_beyond_edge = self.source.projname() == "merc" && (place.1 - y).abs() < ROUND_TRIP_M;
            return (astray < ROUND_TRIP_M || is_beyond_edge).then_some(point);
        }
        Some(point)
    }
}

#[inline]
fn is_in_tile(across: f64, up: f64) -> bool {
    (0.0..1.0).contains(&across) && (0.0..1.0).contains(&up)
}

/// `coefficients[j][i]` is that of `u^i · v^j`.
#[inline]
fn evaluate(coefficients: &[[Vec2; 3]; 3], u: f64, v: f64) -> Point {
    let along_u = |[a, b, c]: &[Vec2; 3]| *a + (*b + *c * u) * u;
    (along_u(&coefficients[0]) + (along_u(&coefficients[1]) + along_u(&coefficients[2]) * v) * v).to_point()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_fit_agrees_with_the_projection_from_the_equator_to_the_pole() {
        for definition in ["+proj=utm +zone=33 +datum=WGS84", "+proj=stere +lat_0=90 +y_0=9e6 +x_0=5e5 +datum=WGS84"] {
            let mut tiles = Tiles::new(Proj::from_proj_string(definition).unwrap(), 1.0);
            for step in 0..=900 {
                let (x, y) = (500_100.0 - 333.3 * f64::from(900 - step), 9999.9 * f64::from(step));
                let error = globe::offset(tiles.locate(x, y).unwrap(), tiles.exact(x, y).unwrap()).length();
                assert!(error < 2.0 * ACCURACY_M, "{definition}: {error} m at {x}, {y}");
            }
        }
    }
}
