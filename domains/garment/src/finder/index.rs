//! Things that are looked up by where they are.

use imvar_geometry::Boxes;
use kurbo::{Point, Rect};

use super::scale::CROWD;

pub(super) struct Index<T> {
    items: Vec<(Rect, T)>,
    /// Most sheets have so few of a kind that to try them all is quicker than to build a tree.
    tree: Option<Boxes>,
}

impl<T: Copy> Index<T> {
    pub(super) fn new(items: impl IntoIterator<Item = T>, area: impl Fn(T) -> Rect) -> Self {
        let items: Vec<_> = items.into_iter().map(|item| (area(item), item)).collect();
        Self { tree: (items.len() > CROWD).then(|| Boxes::new(items.iter().map(|it| it.0))), items }
    }

    pub(super) fn len(&self) -> usize {
        self.items.len()
    }

    /// Those that overlap or touch an area, in no particular order.
    pub(super) fn within(&self, area: Rect) -> impl Iterator<Item = T> {
        let (mut in_tree, mut all) = (self.tree.as_ref().map(|tree| tree.overlapping(area)), self.items.iter());
        std::iter::from_fn(move || match &mut in_tree {
            Some(found) => found.next().map(|index| self.items[index].1),
            None => all.find(|it| it.0.overlaps(area)).map(|it| it.1),
        })
    }

    pub(super) fn near(&self, place: Point, reach: f64) -> impl Iterator<Item = T> {
        self.within(spot(place).inflate(reach, reach))
    }
}

pub(super) fn spot(place: Point) -> Rect {
    Rect::from_points(place, place)
}
