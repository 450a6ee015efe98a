//! Things that are looked up by where they are.

use imvar_geometry::Boxes;
use kurbo::{Point, Rect};

pub(super) struct Index<T> {
    items: Vec<T>,
    boxes: Boxes,
}

impl<T: Copy> Index<T> {
    pub(super) fn new(items: impl IntoIterator<Item = T>, area: impl Fn(T) -> Rect) -> Self {
        let items = Vec::from_iter(items);
        Self { boxes: Boxes::new(items.iter().copied().map(area)), items }
    }

    pub(super) fn len(&self) -> usize {
        self.items.len()
    }

    /// Those that overlap or touch an area, in no particular order.
    pub(super) fn within(&self, area: Rect) -> impl Iterator<Item = T> {
        self.boxes.overlapping(area).map(|index| self.items[index])
    }

    pub(super) fn near(&self, place: Point, reach: f64) -> impl Iterator<Item = T> {
        self.within(spot(place).inflate(reach, reach))
    }
}

pub(super) fn spot(place: Point) -> Rect {
    Rect::from_points(place, place)
}
