//! A script's values as JSON: short, and to a precision that arithmetic's own error does not reach.

use kurbo::Point;
use rhai::{Array, Dynamic, Map};
use serde_json::{Value, json};

use crate::pattern::{Path, Piece};

/// A hundredth of a millimetre, as curves are drawn. A number under 10 may be a ratio, and gets finer steps.
const STEPS_PER_UNIT: f64 = 100.0;
const STEPS_PER_SMALL_UNIT: f64 = 10_000.0;
const SMALL: f64 = 10.0;
/// In steps. Halves are common in drafting, and would otherwise be rounded either way by the last bit.
const NUDGE: f64 = 1e-4;
/// Of a longer list or a deeper map, the rest shows in whatever is worked out from it.
const MOST_ITEMS: usize = 32;
const DEEPEST: usize = 3;

pub(super) fn json(value: &Dynamic) -> Value {
    within(value, DEEPEST)
}

fn within(value: &Dynamic, levels: usize) -> Value {
    if let Some(number) = as_number(value) {
        rounded(number)
    } else if let Ok(flag) = value.as_bool() {
        flag.into()
    } else if let Some(point) = value.read_lock::<Point>() {
        coordinates(*point)
    } else if let Some(path) = value.read_lock::<Path>() {
        json!({ "from": coordinates(path.start()), "to": coordinates(path.end()), "length": rounded(path.length()) })
    } else if let Some(name) = piece_name(value) {
        name.into()
    } else if value.is_string() {
        value.to_string().into()
    } else if let Some(items) = value.read_lock::<Array>().filter(|_| levels > 0) {
        items.iter().take(MOST_ITEMS).map(|item| within(item, levels - 1)).collect()
    } else if let Some(fields) = value.read_lock::<Map>().filter(|_| levels > 0) {
        fields.iter().take(MOST_ITEMS).map(|(key, field)| (key.as_str(), within(field, levels - 1))).collect()
    } else {
        Value::Null
    }
}

pub(super) fn as_number(value: &Dynamic) -> Option<f64> {
    value.as_float().or_else(|_| value.as_int().map(|whole| whole as f64)).ok()
}

pub(super) fn piece_name(value: &Dynamic) -> Option<String> {
    value.read_lock::<Piece>().map(|piece| piece.name.clone())
}

pub(super) fn rounded(number: f64) -> Value {
    in_steps(number, if number.abs() < SMALL { STEPS_PER_SMALL_UNIT } else { STEPS_PER_UNIT })
}

fn coordinates(point: Point) -> Value {
    json!([in_steps(point.x, STEPS_PER_UNIT), in_steps(point.y, STEPS_PER_UNIT)])
}

fn in_steps(number: f64, steps_per_unit: f64) -> Value {
    let number = (number * steps_per_unit + NUDGE).round() / steps_per_unit;
    if number.fract() == 0.0 && number.abs() < f64::from(i32::MAX) { (number as i64).into() } else { number.into() }
}
