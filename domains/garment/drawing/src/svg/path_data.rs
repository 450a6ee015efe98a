//! The `d` of a path, as lines and Bézier curves.
//!
//! `svgtypes` and `kurbo` can each do this, but both turn arcs into curves at a tolerance of a tenth of a unit, which
//! is 2.5 mm in a file in inches.

use kurbo::{PathEl, Point, Vec2};
use svgtypes::{PathParser, PathSegment};

use crate::plotter::Plotter;

pub(super) fn plot(data: &str, plotter: &mut Plotter) -> Result<(), svgtypes::Error> {
    let mut last_curve = None;
    for segment in PathParser::from(data) {
        let (segment, at) = match segment {
            // Browsers draw all before the spare numbers at its end.
            Err(svgtypes::Error::UnexpectedEndOfStream) if plotter.has_drawn() => break,
            segment => (segment?, plotter.at()),
        };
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
                last_curve = Some(PathEl::QuadTo(point(x1, y1), point(x, y)));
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
