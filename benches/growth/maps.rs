//! Large maps. Each candidate is written in another order and with other vertices, and has a few real changes.

use std::f64::consts::TAU;
use std::fs::File;
use std::io::{self, BufWriter, Write};
use std::path::Path;

use serde_json::{Value, json};

/// About a metre.
const METRE: f64 = 1e-5;

pub(crate) const KEY: &str = "number";

fn write(file: &Path, geometries: impl Iterator<Item = Value>) -> io::Result<()> {
    write_features(file, geometries.map(|geometry| (json!({"use": "farm"}), geometry)))
}

fn write_features(file: &Path, features: impl Iterator<Item = (Value, Value)>) -> io::Result<()> {
    let mut out = BufWriter::new(File::create(file)?);
    for (properties, geometry) in features {
        writeln!(out, "{}", json!({"type": "Feature", "properties": properties, "geometry": geometry}))?;
    }
    out.flush()
}

fn ring(centre: [f64; 2], corners: usize, radius: impl Fn(f64) -> f64) -> Value {
    let corner = |corner: usize| {
        let angle = TAU * (corner % corners) as f64 / corners as f64;
        [centre[0] + radius(angle) * angle.cos(), centre[1] + radius(angle) * angle.sin()]
            .map(|it| (it * 1e8).round() / 1e8)
    };
    json!({"type": "Polygon", "coordinates": [(0..=corners).map(corner).collect::<Vec<_>>()]})
}

pub(crate) fn parcels(file: &Path, count: usize, is_candidate: bool) -> io::Result<()> {
    let parcel = |turn: usize| {
        let number = if is_candidate { count - 1 - turn } else { turn };
        let shift = if !is_candidate {
            0.0
        } else if number % 100 == 0 {
            5.0
        } else {
            0.02
        };
        let centre = [(number % count.isqrt()) as f64 * 50.0 + shift, (number / count.isqrt()) as f64 * 50.0];
        ring(centre.map(|metres| 10.0 + metres * METRE), 12, |_| 15.0 * METRE)
    };
    write(file, (0..count).map(parcel))
}

pub(crate) fn stack(file: &Path, count: usize, is_candidate: bool) -> io::Result<()> {
    write(file, (usize::from(is_candidate)..count).map(|_| json!({"type": "Point", "coordinates": [10, 50]})))
}

pub(crate) fn coast(file: &Path, vertices: usize, is_candidate: bool) -> io::Result<()> {
    let bay = |angle: f64| if is_candidate && (1.0..1.01).contains(&angle) { 9.0 } else { 0.0 };
    let radius = |angle: f64| (30_000.0 + 900.0 * (40.0 * angle).sin() - bay(angle)) * METRE;
    write(file, [ring([10.0, 50.0], vertices + usize::from(is_candidate), radius)].into_iter())
}

/// With a key that is new for every feature of the candidate.
fn write_rekeyed(file: &Path, is_candidate: bool, geometries: impl Iterator<Item = Value>) -> io::Result<()> {
    let first = if is_candidate { 1_000_000 } else { 0 };
    write_features(file, geometries.zip(first..).map(|(geometry, key)| (json!({KEY: key}), geometry)))
}

pub(crate) fn long_lines(file: &Path, count: usize, is_candidate: bool) -> io::Result<()> {
    let line = |index: usize| {
        let west = 10.0 + 1000.0 * METRE * index as f64 / count as f64;
        let bend = if is_candidate { 9.0 * METRE } else { 0.0 };
        json!({"type": "LineString", "coordinates": [[west, 50.0], [west + 0.1 + bend, 50.1], [west + 0.2, 50.2]]})
    };
    write_rekeyed(file, is_candidate, (0..count).map(line))
}

pub(crate) fn overlapping(file: &Path, count: usize, is_candidate: bool) -> io::Result<()> {
    let radius = if is_candidate { 4000.0 } else { 5000.0 } * METRE;
    let polygon = |index: usize| ring([10.0 + 500.0 * METRE * index as f64 / count as f64, 50.0], 12, |_| radius);
    write_rekeyed(file, is_candidate, (0..count).map(polygon))
}

pub(crate) fn fields(file: &Path, count: usize, is_candidate: bool) -> io::Result<()> {
    const FEATURES: usize = 200;
    let feature = |number: usize| {
        let value = |field: usize| json!(number + field + usize::from(is_candidate && field == number));
        let values = (0..count).map(|field| (format!("field {field}"), value(field)));
        let place = json!({"type": "Point", "coordinates": [10.0 + number as f64 * 50.0 * METRE, 50]});
        (values.chain([(KEY.to_owned(), json!(number))]).collect(), place)
    };
    write_features(file, (0..FEATURES).map(feature))
}
