use std::sync::LazyLock;

use geo_types::{LineString, MultiPolygon, Polygon};
use kurbo::Point;

use super::rows::{AttributeRow, ObjectRow};
use super::{Path, Role, Run, Scene};
use crate::Value;
use crate::facts::ObjectFacts;
use crate::facts::piece::Piece;
use crate::facts::scan::Region;

/// A pattern piece, a map feature or a region of a scan.
#[derive(Clone, Copy, Debug)]
pub struct Object<'s> {
    pub(super) scene: &'s Scene<'s>,
    pub(super) row: &'s ObjectRow,
    pub(super) index: usize,
}

impl<'s> Object<'s> {
    /// Its place in [`Scene::objects`].
    pub fn index(&self) -> usize {
        self.index
    }

    /// What reports call it.
    #[inline]
    pub fn name(&self) -> &'s str {
        self.scene.text(self.row.name)
    }

    /// The set that it belongs to, such as a map layer or one size of a graded pattern. Empty if there is none.
    #[inline]
    pub fn layer(&self) -> &'s str {
        self.scene.text(self.row.layer)
    }

    /// What the file states of it as a pattern piece.
    pub fn piece(&self) -> &'s Piece {
        static BLANK: LazyLock<Piece> = LazyLock::new(Piece::default);
        if let [ObjectFacts::Piece(piece)] = self.own_facts() { piece } else { &BLANK }
    }

    /// What is known of it as a region of a scan.
    pub fn region(&self) -> &'s Region {
        static BLANK: LazyLock<Region> = LazyLock::new(Region::default);
        if let [ObjectFacts::Region(region)] = self.own_facts() { region } else { &BLANK }
    }

    /// Either of those, for plugins that are a command.
    #[doc(hidden)]
    pub fn facts(&self) -> Option<serde_json::Value> {
        self.own_facts().first().map(|facts| serde_json::json!(facts))
    }

    pub(crate) fn space(&self) -> super::Space {
        self.scene.space
    }

    pub(super) fn own_facts(&self) -> &'s [ObjectFacts] {
        &self.scene.object_facts[self.row.facts.range()]
    }

    /// The values that identify it in its layer, if that has a key and it has a value there.
    pub fn key(&self) -> Option<Vec<Value<'s>>> {
        let layer = self.scene.facts.layers.iter().find(|layer| layer.name == self.layer())?;
        let values: Vec<_> = layer.key.iter().map(|field| self.attribute(field).unwrap_or(Value::Null)).collect();
        values.iter().any(|value| value.is_given()).then_some(values)
    }

    /// Its keys and values, such as the fields of a feature. A key may come more than once.
    #[inline]
    pub fn attributes(&self) -> impl ExactSizeIterator<Item = (&'s str, Value<'s>)> + Clone + use<'s> {
        let scene = self.scene;
        scene.attributes[self.row.attributes.range()].iter().map(move |row| (row.key(scene), row.value(scene)))
    }

    /// The first value of a key.
    #[inline]
    pub fn attribute(&self, key: &str) -> Option<Value<'s>> {
        let Scene { attributes, keys, text, .. } = self.scene;
        let has_key = |row: &&AttributeRow| text.as_bytes()[keys[row.key.0 as usize].range()] == *key.as_bytes();
        attributes[self.row.attributes.range()].iter().find(has_key).map(|row| row.value(self.scene))
    }

    /// All its paths.
    #[inline]
    pub fn paths(&self) -> impl ExactSizeIterator<Item = Path<'s>> + Clone + use<'s> {
        let scene = self.scene;
        scene.paths[self.row.paths.range()].iter().map(move |row| Path { scene, row })
    }

    /// Its paths of one role.
    #[inline]
    pub fn paths_of(&self, role: Role) -> impl Iterator<Item = Path<'s>> + Clone + use<'s> {
        self.paths().filter(move |path| path.role() == role)
    }

    /// Its paths of one role, each with the [`Role::DETAIL`]s that it is drawn with.
    pub fn details_of(&self, role: Role) -> impl Iterator<Item = (Path<'s>, Vec<Path<'s>>)> + use<'s> {
        let scene = self.scene;
        let path = move |row| Path { scene, row };
        self.paths_of(role)
            .map(move |owner| (owner, scene.paths[owner.extras().details.range()].iter().map(path).collect()))
    }

    /// Its first outline. A pattern piece has exactly one.
    pub fn outline(&self) -> Option<Path<'s>> {
        self.paths_of(Role::OUTLINE).next()
    }

    /// The label of the seam nearest to a point: the way to say where on a piece something is.
    pub fn seam_near(&self, point: Point) -> Option<&'s str> {
        /// Two seams are as near to a corner, and rounding must not choose between them.
        const ROUNDING_MM: f64 = 1e-6;
        let seams = self.paths_of(Role::SEAM).map(|seam| (seam.distance_to(point), seam.label()));
        seams.reduce(|first, next| if next.0 < first.0 - ROUNDING_MM { next } else { first }).map(|(_, label)| label)
    }

    /// Its outlines with their holes, for the algorithms of the `geo` crate.
    pub fn polygons(&self) -> MultiPolygon {
        let mut polygons: Vec<Polygon> = Vec::new();
        for path in self.paths() {
            let ring = || LineString::from(path.coordinates().to_vec());
            match (path.role(), polygons.last_mut()) {
                (Role::OUTLINE, _) => polygons.push(Polygon::new(ring(), Vec::new())),
                (Role::HOLE, Some(polygon)) => polygon.interiors_push(ring()),
                _ => {}
            }
        }
        MultiPolygon(polygons)
    }

    /// Its voxels, sorted by slice, row and column.
    pub fn runs(&self) -> &'s [Run] {
        &self.scene.runs[self.row.runs.range()]
    }
}
