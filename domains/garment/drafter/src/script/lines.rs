//! Lines and curves: making them, measuring them, and finding points on them.

use imvar_geometry::bounds;
use kurbo::{Point, Vec2};
use rhai::{Array, Dynamic, Engine};

use super::Outcome;
use super::numbers::number;
use super::points::{degrees, heading};
use crate::pattern::{Path, curve};

pub(super) fn register(engine: &mut Engine) {
    engine
        .register_type_with_name::<Path>("line")
        .register_fn("line", |a: Point, b: Point| -> Outcome<_> { Ok(Path::new([a, b])?) })
        .register_fn("line", through)
        .register_fn("bezier", |a: Point, b: Point, c: Point, d: Point| -> Outcome<_> {
            Ok(curve::bezier(a, b, c, d)?)
        })
        .register_fn("curve", |a: Point, leaving: Dynamic, b: Point, arriving: Dynamic| -> Outcome<_> {
            Ok(curve::french(a, unless_free(&leaving)?, b, unless_free(&arriving)?)?)
        })
        .register_fn("+", |a: Path, b: Path| -> Outcome<_> { Ok(a.joined(&b)?) })
        .register_fn("reversed", |path: Path| path.reversed())
        .register_get("length", |path: &mut Path| path.length())
        .register_get("start", |path: &mut Path| path.start())
        .register_get("end", |path: &mut Path| path.end());
    engine
        .register_fn("along", |path: Path, by: Dynamic| -> Outcome<_> { Ok(path.station(number(&by)?)?.point) })
        .register_fn("nearest", |path: Path, point: Point| path.nearest(point).point)
        .register_fn("heading", |path: Path, at: Point| -> Outcome<_> {
            Ok(degrees(path.station(path.distance_to(at)?)?.heading))
        })
        .register_fn("part", |path: Path, from: Point, to: Point| -> Outcome<_> {
            Ok(path.part(path.distance_to(from)?, path.distance_to(to)?)?)
        })
        .register_fn("crossing", |a: Path, b: Path| -> Outcome<_> {
            Ok(a.crossing(&b).ok_or("the lines do not meet")?)
        })
        .register_fn("at_x", |path: Path, x: Dynamic| at_level(&path, Some(number(&x)?), None))
        .register_fn("at_y", |path: Path, y: Dynamic| at_level(&path, None, Some(number(&y)?)));
}

fn through(points: Array) -> Outcome<Path> {
    let points: Option<Vec<Point>> = points.into_iter().map(Dynamic::try_cast).collect();
    Ok(Path::new(points.ok_or("a line goes through points, and the list holds something else")?)?)
}

fn unless_free(value: &Dynamic) -> Outcome<Option<Vec2>> {
    let is_free = value.as_immutable_string_ref().is_ok_and(|word| word.as_str() == "free");
    if is_free { Ok(None) } else { heading(value).map(Some) }
}

/// Where a line first reaches an x or a y.
fn at_level(path: &Path, x: Option<f64>, y: Option<f64>) -> Outcome<Point> {
    // A little larger, so that the ruler has a length across a straight line too.
    let area = bounds(path.points().iter().copied()).inflate(1.0, 1.0);
    let ends = [(area.x0, area.y0), (area.x1, area.y1)].map(|end| Point::new(x.unwrap_or(end.0), y.unwrap_or(end.1)));
    let missed = || format!("the line from {:.1} to {:.1} does not reach that level", path.start(), path.end());
    Ok(path.crossing(&Path::new(ends)?).ok_or_else(missed)?)
}
