use kurbo::{Point, Rect};
use rstar::primitives::{GeomWithData, Rectangle};
use rstar::{AABB, RTree};

/// Numbered boxes, to be found by place.
///
/// ```
/// use imvar_geometry::{Boxes, Rect};
///
/// let boxes = Boxes::new([Rect::new(0.0, 0.0, 2.0, 2.0), Rect::new(5.0, 0.0, 7.0, 2.0)]);
/// assert_eq!(boxes.near((4.0, 1.0).into(), 1.5).collect::<Vec<_>>(), [1]);
/// ```
#[derive(Debug, Default)]
pub struct Boxes(RTree<GeomWithData<Rectangle<[f64; 2]>, usize>>);

impl Boxes {
    /// Numbers them from 0.
    pub fn new(boxes: impl IntoIterator<Item = Rect>) -> Self {
        Self(RTree::bulk_load(boxes.into_iter().enumerate().map(|(number, area)| entry(number, area)).collect()))
    }

    /// Adds one.
    pub fn insert(&mut self, number: usize, area: Rect) {
        self.0.insert(entry(number, area));
    }

    /// Takes one out.
    pub fn remove(&mut self, number: usize, area: Rect) {
        self.0.remove(&entry(number, area));
    }

    /// Those that overlap or touch an area, in no particular order.
    pub fn overlapping(&self, area: Rect) -> impl Iterator<Item = usize> {
        self.0.locate_in_envelope_intersecting(envelope(area)).map(|entry| entry.data)
    }

    /// Those that are within a reach of a point, along both axes.
    pub fn near(&self, point: Point, reach: f64) -> impl Iterator<Item = usize> {
        self.overlapping(Rect::from_points(point, point).inflate(reach, reach))
    }

    /// Those around a longitude and latitude, on whichever side of the antimeridian they are written.
    pub fn on_globe(&self, place: Point) -> impl Iterator<Item = usize> {
        [0.0, -360.0, 360.0].into_iter().flat_map(move |turn| self.near(Point::new(place.x + turn, place.y), 0.0))
    }

    /// Takes out those that overlap or touch an area.
    pub(crate) fn drain(&mut self, area: Rect) -> impl Iterator<Item = usize> {
        self.0.drain_in_envelope_intersecting(envelope(area)).map(|entry| entry.data)
    }
}

fn entry(number: usize, area: Rect) -> GeomWithData<Rectangle<[f64; 2]>, usize> {
    GeomWithData::new(envelope(area).into(), number)
}

fn envelope(area: Rect) -> AABB<[f64; 2]> {
    AABB::from_corners([area.x0, area.y0], [area.x1, area.y1])
}
