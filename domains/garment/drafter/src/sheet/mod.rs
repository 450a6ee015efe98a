//! Writes a pattern as one SVG sheet, in which a unit is a millimetre.

mod caption;
mod layout;
mod piece;
mod shapes;

use kurbo::{Point, Rect, Vec2};
use svg::node::element::{Definitions, Group, Marker, Rectangle, Style};
use svg::{Document, Node};

use crate::pattern::Pattern;

const MARGIN_MM: f64 = 20.0;
const TEST_SQUARE_MM: f64 = 100.0;
/// Where the pieces start: far enough below the title that no reader takes it for the name of one.
const HEADER_MM: f64 = 150.0;
/// Room for the test square and a title of 40 letters.
const LEAST_WIDTH_MM: f64 = 600.0;
const TITLE_MM: f64 = 20.0;
const NOTE_MM: f64 = 7.0;

pub(crate) fn to_svg(pattern: &Pattern) -> String {
    // Whole millimetres, so that moving a piece on the sheet changes no digit of it.
    let boxes: Vec<_> = pattern.pieces.iter().map(|piece| piece.bounds().expand()).collect();
    let places = layout::arrange(&boxes.iter().map(Rect::size).collect::<Vec<_>>());
    let width = places.iter().map(|place| place.x1 + 2.0 * MARGIN_MM).fold(LEAST_WIDTH_MM, f64::max);
    let height = places.iter().map(|place| place.y1).fold(0.0, f64::max) + HEADER_MM + MARGIN_MM;

    let mut sheet = Document::new()
        .set("width", format!("{width}mm"))
        .set("height", format!("{height}mm"))
        .set("viewBox", (0, 0, width, height))
        .add(Style::new(include_str!("style.css")))
        .add(Definitions::new().add(arrowhead("head", -1.0)).add(arrowhead("tail", 1.0)))
        .add(header(&pattern.title));
    for ((piece, area), place) in pattern.pieces.iter().zip(boxes).zip(places) {
        let shift = place.origin() - area.origin() + Vec2::new(MARGIN_MM, HEADER_MM);
        sheet.append(piece::group(piece).set("transform", format!("translate({} {})", shift.x, shift.y)));
    }
    format!("{sheet}\n")
}

/// `back` is the way from the tip to the barbs, along the line.
fn arrowhead(id: &str, back: f64) -> Marker {
    let barb = |side: f64| Point::new(9.0 * back, 3.0 * side);
    let head = shapes::ring(&[Point::ZERO, barb(1.0), barb(-1.0), Point::ZERO]).set("fill", "#1f5c99");
    let marker = Marker::new().set("id", id).set("orient", "auto").set("markerUnits", "userSpaceOnUse");
    marker.set("overflow", "visible").add(head)
}

fn header(title: &str) -> Group {
    let square = Rectangle::new().set("x", MARGIN_MM).set("y", MARGIN_MM).set("class", "scalebox");
    let middle = Point::new(MARGIN_MM, MARGIN_MM) + Vec2::new(TEST_SQUARE_MM, TEST_SQUARE_MM) / 2.0;
    let note = format!("Test square, {TEST_SQUARE_MM} mm");
    Group::new()
        .add(square.set("width", TEST_SQUARE_MM).set("height", TEST_SQUARE_MM))
        .add(shapes::text(&note, middle, NOTE_MM).set("text-anchor", "middle"))
        .add(shapes::text(title, Point::new(TEST_SQUARE_MM + 2.0 * MARGIN_MM, MARGIN_MM + TITLE_MM), TITLE_MM))
}
