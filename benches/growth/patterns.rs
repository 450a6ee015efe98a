//! Crowded sheets. In each candidate, all of what is crowded has changed a little.

use std::io;
use std::path::Path;

/// The side of the one piece that some sheets have, which is a square with a corner cut off.
const SIDE_MM: f64 = 2000.0;

fn write(file: &Path, side_mm: f64, elements: impl Iterator<Item = String>) -> io::Result<()> {
    let size = format!(r#"width="{side_mm}mm" height="{side_mm}mm" viewBox="0 0 {side_mm} {side_mm}""#);
    let content = elements.collect::<Vec<_>>().join("\n");
    std::fs::write(
        file,
        format!(r#"<svg xmlns="http://www.w3.org/2000/svg" {size} fill="none" stroke="black">{content}</svg>"#),
    )
}

fn on_a_piece(file: &Path, elements: impl Iterator<Item = String>) -> io::Result<()> {
    let outline = format!(r#"<path d="M 10 10 H {SIDE_MM} V {SIDE_MM} H 60 L 10 1900 Z"/>"#);
    write(file, 2.0 * SIDE_MM, [outline].into_iter().chain(elements))
}

fn shares(count: usize) -> impl Iterator<Item = f64> {
    (0..count).map(move |index| index as f64 / count as f64)
}

pub(crate) fn like_pieces(file: &Path, count: usize, is_candidate: bool) -> io::Result<()> {
    let (across, hem) = (count.isqrt(), if is_candidate { 83 } else { 80 });
    let piece = |index: usize| {
        let [x, y] = [index % across, index / across].map(|place| 10 + 120 * place);
        format!(r#"<path d="M {x} {y} h 40 l 20 15 v {hem} h -60 z"/>"#)
    };
    write(file, 120.0 * (across + 4) as f64, (0..count).map(piece))
}

pub(crate) fn strip(file: &Path, count: usize, is_candidate: bool) -> io::Result<()> {
    sharing_edges(file, count, 1, is_candidate)
}

pub(crate) fn grid(file: &Path, count: usize, is_candidate: bool) -> io::Result<()> {
    sharing_edges(file, count / count.isqrt(), count.isqrt(), is_candidate)
}

/// Each edge is drawn once. Each piece has a hem line, and a bent top edge.
fn sharing_edges(file: &Path, columns: usize, rows: usize, is_candidate: bool) -> io::Result<()> {
    let corners = (0..=columns).flat_map(|column| (0..=rows).map(move |row| (column, row)));
    let elements = corners.flat_map(|(column, row)| {
        let (x, y, has_right, has_below) = (10 + 40 * column, 10 + 100 * row, column < columns, row < rows);
        let bend = usize::from(has_below) * if is_candidate { 8 } else { 5 };
        [
            has_right.then(|| format!(r#"<path d="M {x} {y} l 20 {bend} l 20 -{bend}"/>"#)),
            (has_right && has_below).then(|| format!(r#"<path d="M {x} {} h 40"/>"#, y + 80)),
            has_below.then(|| format!(r#"<path d="M {x} {y} v 100"/>"#)),
            (has_right && has_below)
                .then(|| format!(r#"<text x="{}" y="{}" font-size="3">Cut 2</text>"#, x + 5, y + 50)),
        ]
    });
    write(file, (40 * columns).max(100 * rows) as f64 + 50.0, elements.flatten())
}

pub(crate) fn slanted_lines(file: &Path, count: usize, is_candidate: bool) -> io::Result<()> {
    let run = if is_candidate { 803 } else { 800 };
    let line = |share: f64| format!(r#"<path d="M {:.3} 100 l {run} 1500"/>"#, 100.0 + 1000.0 * share);
    on_a_piece(file, shares(count).map(line))
}

/// At the larger size they are 0.025 mm apart, so nearly all of a moved line lies on others.
pub(crate) fn near_lines(file: &Path, count: usize, is_candidate: bool) -> io::Result<()> {
    let shift = if is_candidate { 2.0 } else { 0.0 };
    let line = |share: f64| format!(r#"<path d="M {:.3} 100 l 500 1000"/>"#, 100.0 + shift + 500.0 * share);
    let outline = r#"<path d="M 10 10 H 1210 V 1210 H 60 L 10 1100 Z"/>"#.to_owned();
    write(file, SIDE_MM, [outline].into_iter().chain(shares(count).map(line)))
}

pub(crate) fn grainlines(file: &Path, count: usize, is_candidate: bool) -> io::Result<()> {
    let (across, slant) = (count.isqrt(), if is_candidate { 2 } else { 0 });
    let line = |index: usize| {
        let [x, y] = [index % across, index / across].map(|place| 100.0 + 1700.0 * place as f64 / across as f64);
        format!(r#"<path class="grainline" d="M {x:.3} {y:.3} l {slant} 15"/>"#)
    };
    on_a_piece(file, (0..count).map(line))
}

pub(crate) fn rings(file: &Path, count: usize, is_candidate: bool) -> io::Result<()> {
    let shift = if is_candidate { 3.0 } else { 0.0 };
    let ring = |share: f64| {
        let reach = 50.0 + 600.0 * share;
        let (left, top) = (1000.0 + shift - reach, 1000.0);
        format!(
            r#"<path d="M {left:.3} {top} l {reach:.3} -{reach:.3} {reach:.3} {reach:.3} -{reach:.3} {reach:.3} z"/>"#
        )
    };
    on_a_piece(file, shares(count).map(ring))
}
