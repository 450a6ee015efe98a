//! Tells what simple figure a stroke is.

use imvar_drawing::TOUCHING_MM;
use imvar_geometry::{corners, length, signed_area};
use kurbo::{Line, Point, Vec2};

use super::scale::{ASKEW, LITTLE, MUCH, NEARLY_ALL, ROUNDING};
use crate::sheet::Stroke;

/// The diameter, if it is a circle.
pub(crate) fn circle<P>(stroke: &imvar_drawing::Stroke<P>) -> Option<f64> {
    /// An octagon is as coarse as exporters draw a small circle.
    const FEWEST_POINTS: usize = 9;
    let (centre, radius) = (stroke.centre, stroke.size() / 2.0);
    let is_on_it = |point: &Point| (point.distance(centre) - radius).abs() <= LITTLE * radius / 2.0;
    (stroke.is_ring() && stroke.points.len() >= FEWEST_POINTS && stroke.points.iter().all(is_on_it))
        .then_some(2.0 * radius)
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Rectangle {
    /// From the middle of one short side to the middle of the other.
    pub(super) axis: Line,
    pub(super) width: f64,
}

impl Rectangle {
    pub(crate) fn length(self) -> f64 {
        self.axis.length()
    }
}

pub(crate) fn rectangle<P>(stroke: &imvar_drawing::Stroke<P>) -> Option<Rectangle> {
    /// Room for vertices that an exporter left along the sides. It spares every curved piece the search for corners.
    const MOST_POINTS: usize = 17;
    if !stroke.is_ring() || stroke.points.len() > MOST_POINTS {
        return None;
    }
    let corners: [usize; 4] = corners(&stroke.points, 2.0 * ASKEW, 0.0).try_into().ok()?;
    let [a, b, c, d] = corners.map(|corner| stroke.points[corner]);
    let (across, along) = (a.distance(b), b.distance(c));
    let agree = |x: f64, y: f64| (x - y).abs() <= ROUNDING / 2.0 * y;
    let is_rectangle = agree(signed_area(&stroke.points).abs(), across * along) && agree(a.distance(c), b.distance(d));
    let axis =
        if across < along { Line::new(a.midpoint(b), c.midpoint(d)) } else { Line::new(b.midpoint(c), d.midpoint(a)) };
    is_rectangle.then_some(Rectangle { axis, width: across.min(along) })
}

/// Whether a ring is an upright rectangle, perhaps with round corners, as the boxes around text are.
pub(super) fn is_box(ring: &Stroke) -> bool {
    signed_area(&ring.points).abs() >= (1.0 - 2.0 * ROUNDING) * ring.bounds.area()
}

/// The line between its ends, if it keeps to that.
pub(super) fn straight(stroke: &Stroke) -> Option<Line> {
    let line = Line::new(stroke.start(), stroke.end());
    (line.length() > 0.0 && length(&stroke.points) <= (1.0 + ROUNDING * ROUNDING) * line.length()).then_some(line)
}

/// The shaft, if it is an arrow drawn in one stroke, as Valentina draws a grainline.
pub(super) fn arrow(stroke: &Stroke) -> Option<Line> {
    // Two heads of two barbs each, which the pen may go over twice.
    if !(5..=12).contains(&stroke.points.len()) {
        return None;
    }
    let segments = stroke.points.windows(2).map(|ends| Line::new(ends[0], ends[1]));
    let shaft = segments.max_by(|a, b| a.length().total_cmp(&b.length()))?;
    let (tips, direction) = ([shaft.p0, shaft.p1], (shaft.p1 - shaft.p0).normalize());
    let is_at_a_tip = |point: &Point| tips.iter().any(|tip| tip.distance(*point) <= MUCH * shaft.length());
    (is_astride(stroke, shaft.p0, direction) && stroke.points.iter().all(is_at_a_tip)).then_some(shaft)
}

/// Whether a stroke is an arrowhead at the tip of a shaft that arrives in a direction, which is a unit vector.
pub(super) fn is_head(stroke: &Stroke, tip: Point, direction: Vec2) -> bool {
    // A V, a triangle or a barbed triangle, with a vertex on the shaft.
    let is_at_tip = stroke.centre.distance(tip) <= stroke.size() / 2.0 + TOUCHING_MM;
    let foremost =
        || stroke.points.iter().max_by(|a, b| a.to_vec2().dot(direction).total_cmp(&b.to_vec2().dot(direction)));
    is_at_tip
        && ((3..=6).contains(&stroke.points.len()) || has_a_hollow_back(stroke, direction))
        && is_astride(stroke, tip, direction)
        && foremost().is_some_and(|&point| direction.cross(point - tip).abs() <= TOUCHING_MM)
}

/// Whether the strokes of an arrow spread out beside the last half of its shaft, and come to a point there. Fletching
/// spreads out too, but is widest at its end.
pub(super) fn ends_in_a_head(arrow: &[Stroke], shaft: Line) -> bool {
    let (middle, direction) = (shaft.midpoint(), (shaft.p1 - shaft.p0).normalize());
    let arms = arrow.iter().flat_map(|stroke| &stroke.points).map(|&point| point - middle);
    let (mut tip, mut barb) = (0.0_f64, (0.0, 0.0));
    for (along, aside) in arms.map(|arm| (arm.dot(direction), arm.cross(direction).abs())).filter(|arm| arm.0 > 0.0) {
        tip = tip.max(along);
        barb = if aside > barb.1 { (along, aside) } else { barb };
    }
    barb.1 > TOUCHING_MM && tip - barb.0 > TOUCHING_MM
}

/// Whether a ring keeps within the triangle of its foremost point and its two outermost.
fn has_a_hollow_back(ring: &Stroke, direction: Vec2) -> bool {
    let farthest = |way: Vec2| {
        let points = ring.points.iter().copied();
        points.max_by(|a, b| a.to_vec2().dot(way).total_cmp(&b.to_vec2().dot(way))).unwrap_or_default()
    };
    let corners = [direction, direction.turn_90(), -direction.turn_90(), direction].map(farthest);
    let is_inside = |point: &Point| {
        corners.windows(2).all(|side| (side[1] - side[0]).normalize().cross(*point - side[0]) >= -TOUCHING_MM)
    };
    ring.is_ring() && ring.points.iter().all(is_inside)
}

/// A head reaches equally far to both sides of its shaft, and a slim rectangle or a dart does not.
fn is_astride(stroke: &Stroke, on_shaft: Point, direction: Vec2) -> bool {
    let offsets = stroke.points.iter().map(|&point| direction.cross(point - on_shaft));
    let (right, left) =
        offsets.fold((0.0_f64, 0.0_f64), |(right, left), offset| (right.max(-offset), left.max(offset)));
    left > 0.0 && left.min(right) >= NEARLY_ALL * left.max(right)
}

/// The line between its ends, if it is a square bracket, which marks the edge that goes on the fold.
pub(super) fn bracket(stroke: &Stroke) -> Option<Line> {
    let [start, first, second, end] = stroke.points[..] else { return None };
    let (out, along, back) = (first - start, second - first, end - second);
    let is_square = out.dot(along).abs() <= ASKEW * out.length() * along.length();
    (is_square && (out + back).length() <= ASKEW * out.length()).then(|| Line::new(start, end))
}
