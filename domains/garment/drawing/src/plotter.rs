//! Lines, arcs and curves, collected as subpaths.

use std::f64::consts::TAU;

use kurbo::{Affine, Arc, PathEl, Point, SvgArc, Vec2};

/// How far curves may stray from an arc, as a share of its radius.
const ARC_ERROR: f64 = 5e-6;

/// One unbroken line of a shape, in the shape's own units.
#[derive(Clone, Debug)]
pub(crate) struct Subpath {
    pub(crate) elements: Vec<PathEl>,
    /// The last element of each line, curve and arc of some length that it is drawn with. A dot has none.
    pub(crate) ends: Vec<usize>,
}

/// Collects subpaths, as a pen would draw them.
#[derive(Default)]
pub(crate) struct Plotter {
    subpaths: Vec<Subpath>,
    start: Point,
    at: Point,
    is_down: bool,
}

impl Plotter {
    pub(crate) fn move_to(&mut self, point: Point) {
        (self.start, self.at, self.is_down) = (point, point, false);
    }

    pub(crate) fn line_to(&mut self, point: Point) {
        if point != self.at {
            self.draw([PathEl::LineTo(point)], point);
        }
        self.put_down();
    }

    pub(crate) fn arc_to(&mut self, to: Point, radii: Vec2, x_rotation: f64, large_arc: bool, sweep: bool) {
        match Arc::from_svg_arc(&SvgArc { from: self.at, to, radii, x_rotation, large_arc, sweep }) {
            Some(arc) => self.arc(&arc, to),
            None => self.line_to(to),
        }
    }

    pub(crate) fn arc(&mut self, arc: &Arc, to: Point) {
        let tolerance = arc.radii.x.max(arc.radii.y) * ARC_ERROR;
        // A tolerance of nothing would take curves without end.
        let mut curves: Vec<_> = arc.append_iter(if tolerance == 0.0 { 1.0 } else { tolerance }).collect();
        if let Some(PathEl::CurveTo(_, _, end)) = curves.last_mut() {
            *end = to;
        }
        self.draw(curves, to);
    }

    pub(crate) fn close(&mut self) {
        self.line_to(self.start);
        self.subpaths.last_mut().into_iter().for_each(|subpath| subpath.elements.push(PathEl::ClosePath));
        self.move_to(self.start);
    }

    pub(crate) fn finish(self) -> Vec<Subpath> {
        self.subpaths
    }

    pub(crate) fn follow(&mut self, path: &[PathEl]) {
        for &element in path {
            match element {
                PathEl::MoveTo(point) => self.move_to(point),
                PathEl::LineTo(point) => self.line_to(point),
                PathEl::QuadTo(_, end) | PathEl::CurveTo(_, _, end) => self.draw([element], end),
                PathEl::ClosePath => self.close(),
            }
        }
    }

    pub(crate) fn has_drawn(&self) -> bool {
        !self.subpaths.is_empty()
    }

    /// Where the pen is.
    pub(crate) fn at(&self) -> Point {
        self.at
    }

    pub(crate) fn ellipse(&mut self, centre: Point, radii: Vec2, rotation: f64, start: f64, sweep: f64) {
        let at = |angle: f64| {
            centre + (Affine::rotate(rotation) * Point::new(radii.x * angle.cos(), radii.y * angle.sin())).to_vec2()
        };
        self.move_to(at(start));
        self.arc(&Arc::new(centre, radii, start, sweep, rotation), at(start + sweep % TAU));
    }

    /// Draws curves that count as one segment.
    pub(crate) fn draw(&mut self, elements: impl IntoIterator<Item = PathEl>, to: Point) {
        self.put_down();
        if let Some(subpath) = self.subpaths.last_mut() {
            subpath.elements.extend(elements);
            subpath.ends.push(subpath.elements.len() - 1);
        }
        self.at = to;
    }

    fn put_down(&mut self) {
        if !std::mem::replace(&mut self.is_down, true) {
            self.subpaths.push(Subpath { elements: vec![PathEl::MoveTo(self.at)], ends: Vec::new() });
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_circle_of_any_radius_takes_few_curves() {
        for radius in [1e-320, -1e-320, 0.0, -50.0, 50.0, f64::INFINITY] {
            let mut plotter = Plotter::default();
            plotter.ellipse(Point::ZERO, Vec2::splat(radius), 0.0, 0.0, TAU);
            assert!(plotter.finish().iter().all(|circle| circle.elements.len() < 12), "{radius}");
        }
    }
}
