//! The seven shape elements, as subpaths.

use std::f64::consts::TAU;

use imvar_engine::ReadError;
use kurbo::{Point, Rect, Vec2};
use roxmltree::Node;
use svgtypes::NumberListParser;

use super::element::{fault, unreadable};
use super::path_data;
use super::viewport::Frame;
use crate::plotter::{Plotter, Subpath};

pub(super) const TAGS: [&str; 7] = ["path", "rect", "circle", "ellipse", "line", "polyline", "polygon"];

pub(super) fn subpaths(element: Node, frame: &Frame) -> Result<Vec<Subpath>, ReadError> {
    let mut plotter = Plotter::default();
    let place = |x, y| frame.vector(element, x, y).map(Vec2::to_point);
    match element.tag_name().name() {
        "path" => {
            let data = element.attribute("d").filter(|data| data.trim() != "none").unwrap_or_default();
            path_data::plot(data, &mut plotter).map_err(|why| unreadable(element, "d", data, why))?;
        }
        "rect" => {
            let size = extent(element, frame.vector(element, "width", "height")?)?.to_size();
            rectangle(&mut plotter, Rect::from_origin_size(place("x", "y")?, size), radii(element, frame)?);
        }
        "circle" => ellipse(&mut plotter, place("cx", "cy")?, extent(element, frame.vector(element, "r", "r")?)?),
        "ellipse" => ellipse(&mut plotter, place("cx", "cy")?, radii(element, frame)?),
        "line" => {
            plotter.move_to(place("x1", "y1")?);
            plotter.line_to(place("x2", "y2")?);
        }
        tag => {
            polyline(element, &mut plotter)?;
            if tag == "polygon" {
                plotter.close();
            }
        }
    }
    Ok(plotter.finish())
}

fn extent(element: Node, size: Vec2) -> Result<Vec2, ReadError> {
    if size.x < 0.0 || size.y < 0.0 { Err(fault(element, "has a negative size")) } else { Ok(size) }
}

/// Either radius stands in for the other.
fn radii(element: Node, frame: &Frame) -> Result<Vec2, ReadError> {
    let (x, y) = (frame.length(element, "rx")?, frame.length(element, "ry")?);
    extent(element, Vec2::new(x.or(y).unwrap_or_default(), y.or(x).unwrap_or_default()))
}

fn rectangle(plotter: &mut Plotter, rect: Rect, radii: Vec2) {
    if rect.is_zero_area() {
        return;
    }
    let Rect { x0, y0, x1, y1 } = rect;
    let radii = Vec2::new(radii.x.min(rect.width() / 2.0), radii.y.min(rect.height() / 2.0));
    let Vec2 { x: rx, y: ry } = if radii.x * radii.y > 0.0 { radii } else { Vec2::ZERO };
    plotter.move_to(Point::new(x0 + rx, y0));
    let sides = [
        ((x1 - rx, y0), (x1, y0 + ry)),
        ((x1, y1 - ry), (x1 - rx, y1)),
        ((x0 + rx, y1), (x0, y1 - ry)),
        ((x0, y0 + ry), (x0 + rx, y0)),
    ];
    for (end_of_side, end_of_corner) in sides {
        plotter.line_to(end_of_side.into());
        plotter.arc_to(end_of_corner.into(), Vec2::new(rx, ry), 0.0, false, true);
    }
    plotter.close();
}

fn ellipse(plotter: &mut Plotter, centre: Point, radii: Vec2) {
    if radii.x * radii.y > 0.0 {
        plotter.ellipse(centre, radii, 0.0, 0.0, TAU);
        plotter.close();
    }
}

/// `PointsParser` would stop at a NaN without a word.
fn polyline(element: Node, plotter: &mut Plotter) -> Result<(), ReadError> {
    let text = element.attribute("points").unwrap_or_default().trim();
    let numbers: Result<Vec<_>, _> = NumberListParser::from(text).collect();
    let numbers = numbers.map_err(|why| unreadable(element, "points", text, why))?;
    let (points, []) = numbers.as_chunks() else { return Err(fault(element, "has an x with no y in its `points`")) };
    for (index, &[x, y]) in points.iter().enumerate() {
        if index == 0 { plotter.move_to(Point::new(x, y)) } else { plotter.line_to(Point::new(x, y)) }
    }
    Ok(())
}
