//! Finds the features that make up a whole, by the shares of their areas or lengths that they have in common.

use std::cell::OnceCell;

use geo::{Area, BooleanOps, InteriorPoint, MultiPolygon};
use imvar_api::{Object, Point, Role, Scene};
use imvar_geometry::{Rect, Segments, bounds, farthest, globe};
use rstar::primitives::GeomWithData;
use rstar::{AABB, RTree};

/// A line may be this far from the one that it is part of, which is about a metre.
const SLACK_DEG: f64 = 1e-5;
/// A feature is part of the whole that has over this share of it, so that it is part of just one. The parts cover over
/// this share of the whole.
const MOST: f64 = 0.5;
/// The parts cover this share of the whole, together with any land that it traded with neighbours that live on. A release
/// often draws the outer edge anew.
const NEARLY_ALL: f64 = 0.8;
/// A whole's box may hold so many features that are no part of it, and so many more for each that is. Past that it is
/// reported as gone or reshaped, with no word of a split.
const MOST_OTHERS: (usize, usize) = (200, 8);

pub(super) struct Index<'s> {
    /// The features that have no partner.
    parts: Tree<'s>,
    /// The version that they are in, and all its features.
    scene: &'s Scene<'s>,
    all: OnceCell<Tree<'s>>,
}

/// Features, each by a place on it.
struct Tree<'s>(RTree<GeomWithData<[f64; 2], Part<'s>>>);

#[derive(Clone, Copy)]
struct Part<'s> {
    index: usize,
    feature: Object<'s>,
    size: f64,
}

impl<'s> Tree<'s> {
    fn of(features: impl Iterator<Item = Object<'s>>) -> Self {
        let placed = features.enumerate().filter_map(|(index, feature)| {
            let part = Some(Part { index, feature, size: size(feature) }).filter(|part| part.size > 0.0)?;
            Some(GeomWithData::new(place_on(feature).map(|place| [place.x, place.y])?, part))
        });
        Self(RTree::bulk_load(placed.collect()))
    }

    /// Those of the layer and the kind of `whole` whose place is in its box.
    fn near(&self, whole: Object) -> impl Iterator<Item = Part<'s>> {
        let Rect { x0, y0, x1, y1 } = extent(whole).inflate(SLACK_DEG, SLACK_DEG);
        let near = self.0.locate_in_envelope(AABB::from_corners([x0, y0], [x1, y1])).map(|placed| placed.data);
        near.filter(move |part| part.feature.layer() == whole.layer() && is_area(part.feature) == is_area(whole))
    }
}

impl<'s> Index<'s> {
    pub(super) fn new(parts: impl Iterator<Item = Object<'s>>, scene: &'s Scene<'s>) -> Self {
        Self { parts: Tree::of(parts), scene, all: OnceCell::new() }
    }

    pub(super) fn has_any_near(&self, whole: Object) -> bool {
        self.parts.near(whole).next().is_some()
    }

    /// The indices of those that make up `whole`, together with the `rest` of it that has kept its name.
    pub(super) fn parts_of(&self, whole: Object, rest: Option<Object>) -> Option<Vec<usize>> {
        let mut near = self.parts.near(whole).peekable();
        near.peek()?;
        let (all, left) = (size(whole), rest.map_or(0.0, size));
        if left >= all * (1.0 - f64::from(f32::EPSILON).sqrt()) {
            return None;
        }
        let (cover, left_over) = (Cover::of(whole), rest.map(Cover::of));
        let (mut parts, mut covered) = (Vec::new(), rest.map_or(0.0, |rest| cover.size_of(rest)));
        if covered < MOST * left {
            return None;
        }
        for (tried, part) in near.enumerate() {
            let is_most = |size: f64| size > MOST * part.size;
            let shared = if is_most(all) { cover.size_of(part.feature) } else { 0.0 };
            if is_most(shared) && !left_over.as_ref().is_some_and(|rest| is_most(rest.size_of(part.feature))) {
                parts.push(part.index);
                covered += shared;
            }
            // Features that cover it more than once lie on each other, and do not divide it.
            if covered * NEARLY_ALL > all || tried > MOST_OTHERS.0 + (1 + MOST_OTHERS.1) * parts.len() {
                return None;
            }
        }
        parts.sort_unstable();
        let is_accounted_for = || {
            let others = self.all.get_or_init(|| Tree::of(self.scene.objects())).near(whole).take(MOST_OTHERS.0);
            others.map(|other| cover.size_of(other.feature)).sum::<f64>() >= NEARLY_ALL * all
        };
        let is_made_up = || covered >= NEARLY_ALL * all || (covered > MOST * all && is_accounted_for());
        (parts.len() + usize::from(rest.is_some()) > 1 && is_made_up()).then_some(parts)
    }
}

struct Cover {
    edges: Segments,
    /// `None` for lines.
    polygons: Option<MultiPolygon>,
}

impl Cover {
    fn of(feature: Object) -> Self {
        let edges = Segments::of_all(feature.paths().map(|path| path.points()));
        Self { edges, polygons: is_area(feature).then(|| feature.polygons()) }
    }

    /// The area of a feature that lies in it. Of a line, the whole length or none.
    fn size_of(&self, feature: Object) -> f64 {
        let around = extent(feature);
        let is_covered = match &self.polygons {
            // An overlay takes every edge of the whole, so it is kept for the features that may cross one.
            Some(polygons) if self.edges.is_within(around.center(), around.size().to_vec2().length() / 2.0) => {
                return polygons.intersection(&feature.polygons()).unsigned_area();
            }
            Some(_) => self.edges.encloses(around.center()),
            None => self.runs_along(feature),
        };
        if is_covered { size(feature) } else { 0.0 }
    }

    fn runs_along(&self, line: Object) -> bool {
        let edges = || line.paths().flat_map(|path| globe::edges(path.coordinates())).collect::<Vec<_>>();
        line.paths().flat_map(|path| path.points()).all(|vertex| self.edges.is_within(vertex, SLACK_DEG))
            && farthest(&edges(), &self.edges, SLACK_DEG / 10.0).is_some_and(|gap| gap.distance < SLACK_DEG)
    }
}

fn place_on(feature: Object) -> Option<Point> {
    let inner = || feature.polygons().interior_point().map(|inside| Point::new(inside.x(), inside.y()));
    if is_area(feature) { inner() } else { feature.paths().next()?.points().next() }
}

fn is_area(feature: Object) -> bool {
    feature.outline().is_some()
}

/// In degrees, since only the shares of one whole are compared.
fn size(feature: Object) -> f64 {
    let length = || feature.paths_of(Role::LINE).map(|line| line.length()).sum();
    if is_area(feature) { feature.polygons().unsigned_area() } else { length() }
}

fn extent(feature: Object) -> Rect {
    bounds(feature.paths().flat_map(|path| path.points()))
}
