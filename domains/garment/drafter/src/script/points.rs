//! Points and headings, and the motions that points share with lines.

use kurbo::{Affine, Point, Vec2};
use rhai::{Dynamic, Engine};

use super::Outcome;
use super::numbers::number;
use crate::pattern::curve::direction;
use crate::pattern::{Path, within_reach};

const COMPASS: [(&str, Vec2); 4] = [
    ("right", Vec2::new(1.0, 0.0)),
    ("up", Vec2::new(0.0, -1.0)),
    ("left", Vec2::new(-1.0, 0.0)),
    ("down", Vec2::new(0.0, 1.0)),
];

pub(super) fn register(engine: &mut Engine) {
    engine
        .register_type_with_name::<Point>("point")
        .register_fn("point", |x: Dynamic, y: Dynamic| checked(Point::new(number(&x)?, number(&y)?)))
        .register_get("x", |point: &mut Point| point.x)
        .register_get("y", |point: &mut Point| point.y)
        .register_fn("to_string", |point: Point| format!("{point:.1}"))
        .register_fn("distance", |a: Point, b: Point| a.distance(b))
        .register_fn("heading", |from: Point, to: Point| -> Outcome<_> { Ok(degrees(direction(from, to)?)) })
        .register_fn("step", |from: Point, way: Dynamic, by: Dynamic| checked(from + heading(&way)? * number(&by)?))
        .register_fn("toward", |from: Point, to: Point, by: Dynamic| {
            checked(from + direction(from, to)? * number(&by)?)
        })
        .register_fn("between", |a: Point, b: Point, share: Dynamic| checked(a.lerp(b, number(&share)?)));
    register_motions(engine, |point: Point, motion| checked(motion * point));
    register_motions(engine, |path: Path, motion| Ok(path.transformed(motion)?));
}

fn register_motions<T: Clone + 'static>(engine: &mut Engine, moved: fn(T, Affine) -> Outcome<T>) {
    for (name, way) in COMPASS {
        engine.register_fn(name, move |it: T, by: Dynamic| moved(it, Affine::translate(way * number(&by)?)));
    }
    engine.register_fn("rotated", move |it: T, pivot: Point, degrees: Dynamic| {
        moved(it, Affine::rotate_about(-number(&degrees)?.to_radians(), pivot))
    });
    engine.register_fn("mirrored", move |it: T, a: Point, b: Point| moved(it, Affine::reflect(a, direction(a, b)?)));
}

fn checked(point: Point) -> Outcome<Point> {
    Ok(within_reach(point)?)
}

/// The unit vector for a word of the compass, or for degrees anticlockwise from "right" as seen on the sheet.
pub(super) fn heading(value: &Dynamic) -> Outcome<Vec2> {
    let Ok(word) = value.as_immutable_string_ref() else { return Ok(Vec2::from_angle(-number(value)?.to_radians())) };
    let way = COMPASS.iter().find(|(name, _)| *name == word.as_str()).map(|&(_, way)| way);
    Ok(way.ok_or_else(|| format!("\"{value}\" is no heading. Write degrees, or right, up, left or down."))?)
}

pub(super) fn degrees(heading: Vec2) -> f64 {
    -heading.atan2().to_degrees()
}
