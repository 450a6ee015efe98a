//! Points that are looked up by where they are.

use imvar_geometry::{Boxes, Segments};
use kurbo::{Point, Rect};

pub(super) struct Places(Vec<Point>, Boxes);

impl FromIterator<Point> for Places {
    fn from_iter<I: IntoIterator<Item = Point>>(points: I) -> Self {
        let points = Vec::from_iter(points);
        let boxes = Boxes::new(points.iter().map(|&point| Rect::from_points(point, point)));
        Self(points, boxes)
    }
}

impl Places {
    pub(super) fn within(&self, area: Rect) -> impl Iterator<Item = Point> {
        self.1.overlapping(area).map(|index| self.0[index])
    }

    pub(super) fn has_one_in(&self, ring: &Segments) -> bool {
        self.within(ring.bounds()).any(|point| ring.encloses(point))
    }
}
