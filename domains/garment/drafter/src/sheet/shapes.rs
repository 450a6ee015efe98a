//! SVG elements from geometry and text.

use kurbo::Point;
use svg::node::element::{Circle, Path, Text};

/// To a thousandth of a millimetre, which hides the last digits of arithmetic and nothing that is measured.
pub(super) fn rounded(length: f64) -> f64 {
    // Adding zero turns -0 into 0.
    (length * 1000.0).round() / 1000.0 + 0.0
}

/// An open line.
pub(super) fn line(points: &[Point]) -> Path {
    Path::new().set("d", path_data(points))
}

/// A closed line, from points whose last repeats the first.
pub(super) fn ring(points: &[Point]) -> Path {
    Path::new().set("d", path_data(&points[..points.len().saturating_sub(1)]) + " Z")
}

pub(super) fn circle(centre: Point, radius: f64) -> Circle {
    Circle::new().set("cx", rounded(centre.x)).set("cy", rounded(centre.y)).set("r", radius)
}

pub(super) fn text(words: &str, at: Point, size: f64) -> Text {
    Text::new(printable(words)).set("x", rounded(at.x)).set("y", rounded(at.y)).set("font-size", rounded(size))
}

/// The `svg` crate escapes markup, but XML has no way at all to write these characters.
pub(super) fn printable(text: &str) -> String {
    text.replace(|it: char| it.is_control() || matches!(it, '\u{fffe}' | '\u{ffff}'), " ")
}

fn path_data(points: &[Point]) -> String {
    let pairs: Vec<_> = points.iter().map(|point| format!("{},{}", rounded(point.x), rounded(point.y))).collect();
    format!("M{}", pairs.join(" L"))
}
