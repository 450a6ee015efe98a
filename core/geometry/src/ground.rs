//! Paths in degrees, to be asked about in metres.

use kurbo::{Affine, Line, Point, Rect, Vec2};

use crate::{Segments, bounds, globe};

/// The edges of some paths on the globe. Questions and answers are in degrees, and distances in metres.
#[derive(Debug)]
pub struct Ground {
    to_metres: Affine,
    to_degrees: Affine,
    segments: Segments,
}

impl Ground {
    /// Takes the paths of one feature, or of a few that are near each other.
    pub fn new<'p>(paths: impl Iterator<Item = &'p [[f64; 2]]> + Clone) -> Self {
        let origin = paths.clone().flatten().next().map_or(Point::ZERO, |&[x, y]| Point::new(x, y));
        let to_metres = globe::to_metres(origin, origin.y);
        // The halves of a feature that is cut at the antimeridian are laid side by side.
        let edges = paths.flat_map(|path| {
            let turns = path.first().map_or(0.0, |&[x, _]| globe::near(x, origin.x) - x);
            globe::edges(path).map(move |edge| to_metres * (edge + Vec2::new(turns, 0.0)))
        });
        Self { to_metres, to_degrees: to_metres.inverse(), segments: Segments::of_lines(edges.collect()) }
    }

    /// The whole turns that take a point to its side of the antimeridian.
    fn turns(&self, point: Point) -> Vec2 {
        Vec2::new(globe::near(point.x, (self.to_degrees * self.segments.bounds().center()).x) - point.x, 0.0)
    }

    /// Its edges.
    pub fn edges(&self) -> impl ExactSizeIterator<Item = Line> {
        self.segments.lines().iter().map(|&edge| self.to_degrees * edge)
    }

    /// The nearest place on an edge, and how far away that is: infinitely, if it has no edge.
    pub fn nearest(&self, point: Point) -> (Point, f64) {
        let turns = self.turns(point);
        let nearest =
            self.segments.nearest(self.to_metres * (point + turns)).map(|it| self.to_degrees * it.point - turns);
        nearest.map_or((point, f64::INFINITY), |it| (it, globe::offset(point, it).length()))
    }

    /// How far away the nearest place is.
    pub fn distance(&self, point: Point) -> f64 {
        self.nearest(point).1
    }

    /// The ends of the edges that come near a line. Some further ones may be among them.
    pub fn vertices_near(&self, line: Line, reach_m: f64) -> Vec<Point> {
        let turns = self.turns(line.midpoint());
        let (line, mut vertices) = (self.to_metres * (line + turns), Vec::new());
        self.segments.within(line.midpoint(), line.length() / 2.0 + reach_m, |segment, _| {
            let edge = self.to_degrees * self.segments.lines()[segment];
            vertices.extend([edge.p0 - turns, edge.p1 - turns]);
        });
        vertices
    }

    /// Whether a point is inside an odd number of its paths, which must be rings.
    pub fn encloses(&self, point: Point) -> bool {
        let (from, mut is_inside) = (self.to_metres * (point + self.turns(point)), false);
        let beyond = Point::new(self.segments.bounds().x1.max(from.x) + 1.0, from.y);
        self.segments.crossings(Line::new(from, beyond), |_| is_inside = !is_inside);
        is_inside
    }

    /// The box in degrees around some paths, with a margin in metres.
    pub fn around<'p>(paths: impl Iterator<Item = &'p [[f64; 2]]>, margin_m: f64) -> Rect {
        let area = bounds(paths.flatten().map(|&[x, y]| Point::new(x, y)));
        let scale = globe::scale(area.y0.abs().max(area.y1.abs()));
        area.inflate(margin_m / scale.x, margin_m / scale.y)
    }
}
