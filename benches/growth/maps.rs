//! Large maps. Each candidate is written in another order and with other vertices, and has a few real changes.

use std::f64::consts::TAU;
use std::fs::File;
use std::io::{self, BufWriter, Write};
use std::path::Path;

use serde_json::{Value, json};

/// About a metre.
const METRE: f64 = 1e-5;

fn write(file: &Path, geometries: impl Iterator<Item = Value>) -> io::Result<()> {
    let mut out = BufWriter::new(File::create(file)?);
    for geometry in geometries {
        writeln!(out, "{}", json!({"type": "Feature", "properties": {"use": "farm"}, "geometry": geometry}))?;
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
