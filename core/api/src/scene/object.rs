use geo_types::{LineString, MultiPolygon, Polygon};
use kurbo::Point;

use super::rows::ObjectRow;
use super::{Path, Role, Run, Scene, Value};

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

    /// Its keys and values. A key may come more than once.
    #[inline]
    pub fn attributes(&self) -> impl ExactSizeIterator<Item = (&'s str, Value<'s>)> + Clone + use<'s> {
        let scene = self.scene;
        scene.attributes[self.row.attributes.range()].iter().map(move |row| row.resolve(scene))
    }

    /// The first value of a key.
    #[inline]
    pub fn attribute(&self, key: &str) -> Option<Value<'s>> {
        let (rows, text) = (&self.scene.attributes[self.row.attributes.range()], self.scene.text.as_bytes());
        rows.iter().find(|row| text[row.key.range()] == *key.as_bytes()).map(|row| row.resolve(self.scene).1)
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

    /// Its paths of one role, each with the [`Role::DETAIL`]s that follow it.
    pub fn details_of(&self, role: Role) -> impl Iterator<Item = (Path<'s>, Vec<Path<'s>>)> + use<'s> {
        let scene = self.scene;
        let path = move |row| Path { scene, row };
        let runs = scene.paths[self.row.paths.range()].chunk_by(|_, next| next.role == Role::DETAIL);
        runs.filter(move |run| run[0].role == role).map(move |run| (path(&run[0]), run[1..].iter().map(path).collect()))
    }

    /// Its first outline. A pattern piece has exactly one.
    pub fn outline(&self) -> Option<Path<'s>> {
        self.paths_of(Role::OUTLINE).next()
    }

    /// The label of the seam nearest to a point: the way to say where on a piece something is.
    pub fn seam_near(&self, point: Point) -> Option<&'s str> {
        let seams = self.paths_of(Role::SEAM).map(|seam| (seam.distance_to(point), seam.label()));
        seams.min_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, label)| label)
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
