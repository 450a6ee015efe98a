//! One version of a map, with the edges of those features that are asked about.

use std::cell::{OnceCell, RefCell};
use std::collections::HashMap;
use std::rc::Rc;

use imvar_api::{Object, Path, Point, Role, Scene};
use imvar_geometry::{Boxes, Ground, Rect};

use super::TOUCHING_M;

#[derive(Clone, Copy)]
pub(super) enum Kind {
    Area,
    Line,
}

impl Kind {
    pub(super) fn paths(self, feature: Object<'_>) -> impl Iterator<Item = Path<'_>> + Clone {
        feature.paths().filter(move |path| match self {
            Self::Area => matches!(path.role(), Role::OUTLINE | Role::HOLE),
            Self::Line => path.role() == Role::LINE,
        })
    }

    pub(super) fn is_of(self, feature: Object) -> bool {
        self.paths(feature).next().is_some()
    }

    pub(super) fn around(self, feature: Object, margin_m: f64) -> Rect {
        Ground::around(self.paths(feature).map(|path| path.coordinates()), margin_m)
    }
}

pub(super) struct Version<'s> {
    scene: &'s Scene<'s>,
    /// Of each kind, by the index of a feature.
    grounds: [RefCell<HashMap<usize, Rc<Ground>>>; 2],
    areas: OnceCell<(Vec<Object<'s>>, Boxes)>,
}

impl<'s> Version<'s> {
    pub(super) fn new(scene: &'s Scene<'s>) -> Self {
        Self { scene, grounds: Default::default(), areas: OnceCell::new() }
    }

    pub(super) fn ground(&self, feature: Object, kind: Kind) -> Rc<Ground> {
        let new = || Rc::new(Ground::new(kind.paths(feature).map(|path| path.coordinates())));
        Rc::clone(self.grounds[kind as usize].borrow_mut().entry(feature.index()).or_insert_with(new))
    }

    /// Whether a place is in a polygon of a layer, or on its edge.
    pub(super) fn covers(&self, layer: &str, place: Point) -> bool {
        let (areas, boxes) = self.areas.get_or_init(|| {
            let areas: Vec<_> = self.scene.objects().filter(|&it| Kind::Area.is_of(it)).collect();
            let boxes = Boxes::new(areas.iter().map(|&it| Kind::Area.around(it, TOUCHING_M)));
            (areas, boxes)
        });
        boxes.on_globe(place).map(|at| areas[at]).filter(|it| it.layer() == layer).any(|feature| {
            let ground = self.ground(feature, Kind::Area);
            ground.encloses(place) || ground.distance(place) < TOUCHING_M / 2.0
        })
    }
}
