//! Where markers stand on a shape, and which way they face.

use imvar_engine::ReadError;
use kurbo::{Affine, BezPath, PathEl, Point, Size, Vec2};
use roxmltree::Node;
use svgtypes::Angle;

use super::element::unreadable;
use super::style::Property;
use super::viewport::Frame;
use crate::plotter::Subpath;

pub(super) struct Vertex {
    /// The marker that belongs here.
    pub(super) property: Property,
    pub(super) at: Point,
    /// In radians: midway between the ways in and out.
    angle: f64,
}

pub(super) fn vertices(subpaths: &[Subpath]) -> Vec<Vertex> {
    let mut vertices = Vec::new();
    for Subpath { elements, ends } in subpaths {
        let is_closed = elements.last() == Some(&PathEl::ClosePath);
        let starts = [0].into_iter().chain(ends.iter().copied());
        let headings: Vec<_> = starts.clone().zip(ends).map(|(from, &to)| headings(&elements[from..=to])).collect();
        for (number, element) in starts.enumerate() {
            let arriving = number.checked_sub(1).map_or(headings.last().filter(|_| is_closed), |it| headings.get(it));
            let leaving = headings.get(number).or(headings.first().filter(|_| is_closed));
            let both = arriving.map(|it| it.1).unwrap_or_default() + leaving.map(|it| it.0).unwrap_or_default();
            let at = elements[element].end_point().unwrap_or_default();
            vertices.push(Vertex { property: Property::MarkerMid, at, angle: both.atan2() });
        }
    }
    if let [first, .., last] = &mut vertices[..] {
        (first.property, last.property) = (Property::MarkerStart, Property::MarkerEnd);
    }
    vertices
}

/// The unit vectors in which a run of elements leaves the end of the first, and arrives at the end of the last.
fn headings(elements: &[PathEl]) -> (Vec2, Vec2) {
    let start = elements[0].end_point().unwrap_or_default();
    let path: BezPath = [PathEl::MoveTo(start)].into_iter().chain(elements[1..].iter().copied()).collect();
    let mut points: Vec<_> =
        path.segments().map(|it| it.to_cubic()).flat_map(|curve| [curve.p0, curve.p1, curve.p2, curve.p3]).collect();
    points.dedup();
    match points[..] {
        [first, second, ..] => {
            ((second - first).normalize(), (points[points.len() - 1] - points[points.len() - 2]).normalize())
        }
        _ => Default::default(),
    }
}

pub(super) fn follows_width(marker: Node) -> bool {
    marker.attribute("markerUnits") != Some("userSpaceOnUse")
}

/// The frame of a marker's viewport at a vertex, the size of that, and the frame of its content.
pub(super) fn frames(
    marker: Node,
    vertex: &Vertex,
    outer: Frame,
    width: f64,
) -> Result<(Frame, Size, Frame), ReadError> {
    const USUAL_SIDE: f64 = 3.0;
    let angle = match marker.attribute("orient").map_or("0", str::trim) {
        "auto-start-reverse" if vertex.property == Property::MarkerStart => vertex.angle + std::f64::consts::PI,
        "auto" | "auto-start-reverse" => vertex.angle,
        angle => {
            angle.parse::<Angle>().map_err(|why| unreadable(marker, "orient", angle, why))?.to_degrees().to_radians()
        }
    };
    let scale = if follows_width(marker) { width } else { 1.0 };
    let side = |attribute| outer.length(marker, attribute).map(|side| side.unwrap_or(USUAL_SIDE));
    let room = Size::new(side("markerWidth")?, side("markerHeight")?);

    let fit = Frame { to_sheet: Affine::IDENTITY, ..outer }.enter(marker, room)?.to_sheet;
    let reference = fit * outer.vector(marker, "refX", "refY")?.to_point();
    let placing = Affine::translate(-reference.to_vec2()).then_scale(scale).then_rotate(angle);
    let viewport = outer.then(placing.then_translate(vertex.at.to_vec2()));
    Ok((viewport, room, viewport.enter(marker, room)?))
}
