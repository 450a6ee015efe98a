//! The `d` of a path, as lines and Bézier curves.
//!
//! `svgtypes` and `kurbo` can each do this, but both turn arcs into curves at a tolerance of a tenth of a unit, which
//! is 2.5 mm in a file in inches.

use kurbo::{Arc, PathEl, Point, SvgArc, Vec2};
use svgtypes::{PathParser, PathSegment};

/// How far curves may stray from an arc, as a share of its radius.
pub(crate) const ARC_ERROR: f64 = 5e-6;

/// One unbroken line of a shape, in the shape's own units.
#[derive(Clone, Debug)]
pub(super) struct Subpath {
    pub(super) elements: Vec<PathEl>,
    /// How many lines, curves and arcs of some length it is drawn with.
    pub(super) segments: usize,
}

/// Collects subpaths, as a pen would draw them.
#[derive(Default)]
pub(super) struct Plotter {
    subpaths: Vec<Subpath>,
    start: Point,
    at: Point,
    is_down: bool,
}

impl Plotter {
    pub(super) fn move_to(&mut self, point: Point) {
        (self.start, self.at, self.is_down) = (point, point, false);
    }

    pub(super) fn line_to(&mut self, point: Point) {
        if point != self.at {
            self.draw([PathEl::LineTo(point)], point);
        }
    }

    pub(super) fn arc_to(&mut self, to: Point, radii: Vec2, x_rotation: f64, large_arc: bool, sweep: bool) {
        match Arc::from_svg_arc(&SvgArc { from: self.at, to, radii, x_rotation, large_arc, sweep }) {
            Some(arc) => self.arc(&arc, to),
            None => self.line_to(to),
        }
    }

    pub(super) fn arc(&mut self, arc: &Arc, to: Point) {
        let mut curves: Vec<_> = arc.append_iter(arc.radii.x.max(arc.radii.y) * ARC_ERROR).collect();
        if let Some(PathEl::CurveTo(_, _, end)) = curves.last_mut() {
            *end = to;
        }
        self.draw(curves, to);
    }

    pub(super) fn close(&mut self) {
        if self.is_down {
            self.line_to(self.start);
            self.subpaths.last_mut().into_iter().for_each(|subpath| subpath.elements.push(PathEl::ClosePath));
        }
        self.move_to(self.start);
    }

    pub(super) fn finish(self) -> Vec<Subpath> {
        self.subpaths
    }

    fn draw(&mut self, elements: impl IntoIterator<Item = PathEl>, to: Point) {
        if !std::mem::replace(&mut self.is_down, true) {
            self.subpaths.push(Subpath { elements: vec![PathEl::MoveTo(self.at)], segments: 0 });
        }
        if let Some(subpath) = self.subpaths.last_mut() {
            subpath.elements.extend(elements);
            subpath.segments += 1;
        }
        self.at = to;
    }
}

pub(super) fn plot(data: &str, plotter: &mut Plotter) -> Result<(), svgtypes::Error> {
    let mut last_curve = None;
    for segment in PathParser::from(data) {
        let (segment, at) = (segment?, plotter.at);
        let origin = if segment.is_abs() { Point::ZERO } else { at };
        let point = |x, y| origin + Vec2::new(x, y);
        let mirrored = |handle: Point| at + (at - handle);
        let previous = last_curve.take();
        match segment {
            PathSegment::MoveTo { x, y, .. } => plotter.move_to(point(x, y)),
            PathSegment::LineTo { x, y, .. } => plotter.line_to(point(x, y)),
            PathSegment::HorizontalLineTo { x, .. } => plotter.line_to(Point::new(origin.x + x, at.y)),
            PathSegment::VerticalLineTo { y, .. } => plotter.line_to(Point::new(at.x, origin.y + y)),
            PathSegment::CurveTo { x1, y1, x2, y2, x, y, .. } => {
                last_curve = Some(PathEl::CurveTo(point(x1, y1), point(x2, y2), point(x, y)));
            }
            PathSegment::SmoothCurveTo { x2, y2, x, y, .. } => {
                let handle = if let Some(PathEl::CurveTo(_, handle, _)) = previous { mirrored(handle) } else { at };
                last_curve = Some(PathEl::CurveTo(handle, point(x2, y2), point(x, y)));
            }
            PathSegment::Quadratic { x1, y1, x, y, .. } => {
                last_curve = Some(PathEl::QuadTo(point(x1, y1), point(x, y)))
            }
            PathSegment::SmoothQuadratic { x, y, .. } => {
                let handle = if let Some(PathEl::QuadTo(handle, _)) = previous { mirrored(handle) } else { at };
                last_curve = Some(PathEl::QuadTo(handle, point(x, y)));
            }
            PathSegment::EllipticalArc { rx, ry, x_axis_rotation, large_arc, sweep, x, y, .. } => {
                plotter.arc_to(point(x, y), Vec2::new(rx, ry), x_axis_rotation.to_radians(), large_arc, sweep);
            }
            PathSegment::ClosePath { .. } => plotter.close(),
        }
        if let Some(curve @ (PathEl::QuadTo(_, end) | PathEl::CurveTo(_, _, end))) = last_curve {
            plotter.draw([curve], end);
        }
    }
    Ok(())
}
