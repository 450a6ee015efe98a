use kurbo::{Point, Rect};
use rstar::primitives::{GeomWithData, Rectangle};
use rstar::{AABB, RTree};

/// Up to here, to try every box takes less time than to build and search a tree.
const FEW: usize = 96;

/// Numbered boxes, to be found by place.
///
/// ```
/// use imvar_geometry::{Boxes, Rect};
///
/// let boxes = Boxes::new([Rect::new(0.0, 0.0, 2.0, 2.0), Rect::new(5.0, 0.0, 7.0, 2.0)]);
/// assert_eq!(boxes.near((4.0, 1.0).into(), 1.5).collect::<Vec<_>>(), [1]);
/// ```
#[derive(Debug, Default)]
pub struct Boxes {
    /// All of them, until there are too many and they go into the tree.
    list: Vec<(usize, Rect)>,
    tree: Option<RTree<GeomWithData<Rectangle<[f64; 2]>, usize>>>,
}

impl Boxes {
    /// Numbers them from 0.
    pub fn new(boxes: impl IntoIterator<Item = Rect>) -> Self {
        let mut boxes = Self { list: boxes.into_iter().map(|area| area.abs()).enumerate().collect(), tree: None };
        boxes.index_if_many();
        boxes
    }

    fn index_if_many(&mut self) {
        if self.list.len() > FEW {
            let entries = std::mem::take(&mut self.list).into_iter().map(|(number, area)| entry(number, area));
            self.tree = Some(RTree::bulk_load(entries.collect()));
        }
    }

    /// Adds one.
    pub fn insert(&mut self, number: usize, area: Rect) {
        match &mut self.tree {
            Some(tree) => tree.insert(entry(number, area)),
            None => self.list.push((number, area.abs())),
        }
        self.index_if_many();
    }

    /// Takes one out.
    pub fn remove(&mut self, number: usize, area: Rect) {
        match &mut self.tree {
            Some(tree) => _ = tree.remove(&entry(number, area)),
            None => self.list.retain(|&listed| listed != (number, area.abs())),
        }
    }

    /// Those that overlap or touch an area, in no particular order.
    pub fn overlapping(&self, area: Rect) -> impl Iterator<Item = usize> {
        let (area, mut list) = (area.abs(), self.list.iter());
        // The state of a search is large, and would be copied wherever this iterator goes.
        let mut search = self.tree.as_ref().map(|tree| Box::new(tree.locate_in_envelope_intersecting(envelope(area))));
        std::iter::from_fn(move || match &mut search {
            Some(search) => search.next().map(|entry| entry.data),
            None => list.find(|(_, own)| own.overlaps(area)).map(|&(number, _)| number),
        })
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
    pub(crate) fn drain(&mut self, area: Rect) -> Vec<usize> {
        match &mut self.tree {
            Some(tree) => tree.drain_in_envelope_intersecting(envelope(area)).map(|entry| entry.data).collect(),
            None => self.list.extract_if(.., |(_, own)| own.overlaps(area.abs())).map(|(number, _)| number).collect(),
        }
    }
}

fn entry(number: usize, area: Rect) -> GeomWithData<Rectangle<[f64; 2]>, usize> {
    GeomWithData::new(envelope(area).into(), number)
}

fn envelope(area: Rect) -> AABB<[f64; 2]> {
    AABB::from_corners([area.x0, area.y0], [area.x1, area.y1])
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn few_boxes_and_many_give_the_same_answers() {
        let square = |number: usize| Rect::from_origin_size((2.0 * number as f64, 0.0), (1.0, 1.0));
        let mut boxes = Boxes::new((0..4).map(square));
        boxes.remove(1, square(1));
        for number in 4..2 * FEW {
            boxes.insert(number, square(number));
            let mut found: Vec<_> = boxes.overlapping(Rect::new(6.0, 1.0, 1.0, 9.0)).collect();
            found.sort_unstable();
            assert_eq!(found, [0, 2, 3], "{number}");
        }
        assert_eq!(boxes.drain(square(FEW)), [FEW]);
        assert_eq!(boxes.overlapping(square(FEW)).count(), 0);
    }
}
