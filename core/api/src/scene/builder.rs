use std::borrow::Cow;

use foldhash::HashMap;
use kurbo::Point;

use super::rows::{AttributeKey, AttributeRow, LeftoverRow, ObjectRow, PathExtras, PathRow, Span, ValueRow};
use super::{Aspect, Format, Grid, Leftover, Object, Role, Run, Scene, Space};
use crate::Value;
use crate::facts::map::{Map, Raster};
use crate::facts::piece::{CUT_OUT, PIXEL_MM, Piece};
use crate::facts::scan::{self, Region, Scan};
use crate::facts::{ObjectFacts, SceneFacts};

/// Makes a [`Scene`], one object after another.
///
/// ```
/// use imvar_api::{Role, SceneBuilder, Space};
///
/// let mut map = SceneBuilder::new(Space::GLOBE, "geojson");
/// let mut road = map.object("A1");
/// road.layer("roads").attribute("lanes", 4_i64);
/// road.path(Role::LINE, [(24.9, 60.1), (25.0, 60.2)]).heights([12.0, 15.5]);
///
/// let map = map.finish();
/// let road = map.object(0);
/// assert_eq!((road.name(), road.layer()), ("A1", "roads"));
/// assert_eq!(road.attribute("lanes").and_then(|lanes| lanes.as_number()), Some(4.0));
/// assert_eq!(road.paths().next().and_then(|line| line.heights()), Some(&[12.0, 15.5][..]));
/// ```
#[derive(Debug)]
pub struct SceneBuilder {
    scene: Scene<'static>,
    /// Keys and layer names come again on every object, so each is stored once.
    keys: HashMap<Box<str>, AttributeKey>,
    layers: HashMap<Box<str>, Span>,
}

impl SceneBuilder {
    /// Starts an empty scene. See [`Scene::format`] for `format`.
    pub fn new(space: Space, format: &str) -> Self {
        let scene = Scene {
            space,
            format: Format::new(Span::new(0..format.len())),
            grid: None,
            facts: Cow::default(),
            own_attributes: Cow::default(),
            object_facts: Cow::default(),
            objects: Cow::default(),
            attributes: Cow::default(),
            keys: Cow::default(),
            paths: Cow::default(),
            path_extras: Cow::default(),
            points: Cow::default(),
            ordinates: Cow::default(),
            runs: Cow::default(),
            text: format.to_owned().into(),
            leftovers: Cow::default(),
        };
        scene.into()
    }

    /// Starts a copy of a scene that lacks its layers, its objects, and the lines of its leftovers.
    pub fn like(scene: &Scene) -> Self {
        let mut copy = Self::new(scene.space, scene.format());
        (copy.scene.format, copy.scene.grid) = (scene.format, scene.grid);
        *copy.facts() = SceneFacts { layers: Vec::new().into(), ..(*scene.facts).clone() };
        scene.attributes().for_each(|(key, value)| _ = copy.attribute(key, value));
        for leftover in scene.leftovers() {
            copy.leftover(leftover.name(), leftover.is_furniture()).like(leftover.content);
        }
        copy
    }

    /// Says what its format [is able to state](Scene::states).
    pub fn stating(&mut self, aspects: &[Aspect]) -> &mut Self {
        aspects.iter().for_each(|&aspect| self.scene.format.add(aspect));
        self
    }

    /// Sets [`Scene::pixel_mm`].
    pub fn pixel_mm(&mut self, size: f64) -> &mut Self {
        self.attribute(PIXEL_MM, size)
    }

    /// [`Scene::map`], to fill in.
    pub fn map(&mut self) -> &mut Map {
        &mut self.facts().map
    }

    /// Sets [`Scene::raster`].
    pub fn raster(&mut self, raster: Raster) -> &mut Self {
        self.facts().raster = Some(raster).into();
        self
    }

    /// [`Scene::scan`], to fill in.
    pub fn scan(&mut self) -> &mut Scan {
        &mut self.facts().scan
    }

    /// Adds to [`Scene::header`].
    #[doc(hidden)]
    pub fn header(&mut self, fields: impl IntoIterator<Item = crate::HeaderField>) {
        self.facts().header.extend(fields);
    }

    pub(crate) fn facts(&mut self) -> &mut SceneFacts {
        self.scene.facts.to_mut()
    }

    /// Sets the grid that regions lie on.
    pub fn grid(&mut self, grid: Grid) -> &mut Self {
        self.scene.grid = Some(grid);
        self
    }

    /// Describes the scene as a whole.
    pub fn attribute<'v>(&mut self, key: &str, value: impl Into<Value<'v>>) -> &mut Self {
        let row = AttributeRow { key: self.key(key), value: self.value_row(value.into()) };
        self.scene.own_attributes.to_mut().push(row);
        self
    }

    /// Looks a key up once, for [`ObjectBuilder::attribute_at`] to take for many objects of this scene.
    #[doc(hidden)]
    pub fn key(&mut self, name: &str) -> AttributeKey {
        if let Some(&key) = self.keys.get(name) {
            return key;
        }
        let span = self.store(name);
        let key = AttributeKey(append(&mut self.scene.keys, [span]).start);
        self.keys.insert(name.into(), key);
        key
    }

    /// Starts the next object.
    pub fn object(&mut self, name: &str) -> ObjectBuilder<'_> {
        let row = self.empty_row(name);
        self.scene.objects.to_mut().push(row);
        ObjectBuilder(self, Kind::Object)
    }

    /// Starts a [`Leftover`] that may be part of the work. Its name is a noun for it.
    pub fn rest(&mut self, name: &str) -> ObjectBuilder<'_> {
        self.leftover(name, false)
    }

    /// Starts a [`Leftover`] that is surely no part of the work.
    pub fn furniture(&mut self, name: &str) -> ObjectBuilder<'_> {
        self.leftover(name, true)
    }

    /// The finished scene.
    pub fn finish(self) -> Scene<'static> {
        self.scene
    }

    /// Starts either kind of [`Leftover`].
    pub fn leftover(&mut self, name: &str, is_furniture: bool) -> ObjectBuilder<'_> {
        let content = self.empty_row(name);
        self.scene.leftovers.to_mut().push(LeftoverRow { content, is_furniture });
        ObjectBuilder(self, Kind::Leftover)
    }

    #[inline]
    fn empty_row(&mut self, name: &str) -> ObjectRow {
        let at_end = |length| Span::new(length..length);
        ObjectRow {
            name: self.store(name),
            layer: Span::default(),
            attributes: at_end(self.scene.attributes.len()),
            paths: at_end(self.scene.paths.len()),
            runs: at_end(self.scene.runs.len()),
            facts: Span::default(),
        }
    }

    #[inline]
    fn value_row(&mut self, value: Value) -> ValueRow {
        match value {
            Value::Null => ValueRow::Null,
            Value::Flag(flag) => ValueRow::Flag(flag),
            Value::Integer(integer) => ValueRow::Integer(integer.to_ne_bytes()),
            Value::Number(number) => ValueRow::Number(number.to_ne_bytes()),
            Value::Text(text) => ValueRow::Text(self.store(text)),
        }
    }

    #[inline]
    fn store(&mut self, text: &str) -> Span {
        let start = self.scene.text.len();
        self.scene.text.to_mut().push_str(text);
        Span::new(start..self.scene.text.len())
    }

    fn layer(&mut self, name: &str) -> Span {
        if let Some(&span) = self.layers.get(name) {
            return span;
        }
        let span = self.store(name);
        self.layers.insert(name.into(), span);
        span
    }
}

impl From<Scene<'static>> for SceneBuilder {
    /// Goes on with a scene that was finished.
    fn from(scene: Scene<'static>) -> Self {
        let key = |(&span, number): (&Span, u32)| (scene.text(span).into(), AttributeKey(number));
        Self { keys: scene.keys.iter().zip(0..).map(key).collect(), layers: HashMap::default(), scene }
    }
}

/// Adds to the latest object or leftover of a [`SceneBuilder`].
#[derive(Debug)]
pub struct ObjectBuilder<'b>(&'b mut SceneBuilder, Kind);

#[derive(Clone, Copy, Debug)]
enum Kind {
    Object,
    Leftover,
}

impl ObjectBuilder<'_> {
    /// Sets [`Object::layer`].
    #[inline]
    pub fn layer(&mut self, layer: &str) -> &mut Self {
        self.row().layer = if layer.is_empty() { Span::default() } else { self.0.layer(layer) };
        self
    }

    /// Gives it the layer, the attributes and the facts of another object, and none of its geometry.
    pub fn like(&mut self, object: Object) -> &mut Self {
        object.attributes().for_each(|(key, value)| _ = self.attribute(key, value));
        self.layer(object.layer()).facts(object.own_facts().iter().cloned())
    }

    /// Sets [`Object::piece`].
    pub fn piece(&mut self, piece: Piece) -> &mut Self {
        piece.list(|key, value| _ = self.attribute(key, value));
        self.facts([ObjectFacts::Piece(piece)])
    }

    /// Sets [`Object::region`].
    pub fn region(&mut self, region: Region) -> &mut Self {
        region.label.map(|label| self.attribute(scan::LABEL, label));
        region.segment.as_ref().map(|segment| self.attribute(scan::SEGMENT, segment.as_str()));
        self.facts([ObjectFacts::Region(region)])
    }

    /// Sets [`Leftover::text`] and [`Leftover::gist`].
    pub fn text(&mut self, words: &str, gist: Option<&str>) -> &mut Self {
        self.attribute(Leftover::TEXT, words);
        gist.map(|gist| self.attribute(Leftover::GIST, gist));
        self
    }

    /// Sets [`Leftover::digest`].
    pub fn digest(&mut self, digest: i64) -> &mut Self {
        self.attribute(Leftover::DIGEST, digest)
    }

    /// Sets [`Leftover::is_fault`].
    pub fn fault(&mut self) -> &mut Self {
        self.attribute(Leftover::FAULT, true)
    }

    /// Sets [`Leftover::doubt`].
    pub fn doubt(&mut self, words: &str) -> &mut Self {
        self.attribute(Leftover::DOUBT, words)
    }

    fn facts(&mut self, facts: impl IntoIterator<Item = ObjectFacts>) -> &mut Self {
        self.row().facts = append(&mut self.0.scene.object_facts, facts);
        self
    }

    /// Adds an attribute.
    pub fn attribute<'v>(&mut self, key: &str, value: impl Into<Value<'v>>) -> &mut Self {
        let key = self.0.key(key);
        self.attribute_at(key, value.into())
    }

    /// Adds an attribute whose key is from [`SceneBuilder::key`].
    #[doc(hidden)]
    #[inline]
    pub fn attribute_at(&mut self, key: AttributeKey, value: Value) -> &mut Self {
        let row = AttributeRow { key, value: self.0.value_row(value) };
        self.row().attributes.end = append(&mut self.0.scene.attributes, [row]).end;
        self
    }

    /// Adds a path.
    pub fn path(&mut self, role: Role, points: impl IntoIterator<Item = impl Into<Point>>) -> PathBuilder<'_> {
        let points = points.into_iter().map(Into::into).map(|point: Point| [point.x, point.y]);
        let points = append(&mut self.0.scene.points, points);
        let drawn_segments = (points.end - points.start).saturating_sub(1);
        let (row, index) = (PathRow { role, drawn_segments, points, extras: u32::MAX }, self.0.scene.paths.len());
        self.row().paths.end = append(&mut self.0.scene.paths, [row]).end;
        PathBuilder { object: ObjectBuilder(self.0, self.1), index }
    }

    /// Adds a path that returns to its first point.
    pub fn ring(&mut self, role: Role, corners: impl IntoIterator<Item = impl Into<Point>>) -> PathBuilder<'_> {
        let mut corners = corners.into_iter().map(Into::into).peekable();
        let first: Option<Point> = corners.peek().copied();
        self.path(role, corners.chain(first))
    }

    /// Adds voxels, which must come sorted by slice, row and column.
    pub fn runs(&mut self, runs: impl IntoIterator<Item = Run>) -> &mut Self {
        self.row().runs.end = append(&mut self.0.scene.runs, runs).end;
        self
    }

    #[inline]
    fn row(&mut self) -> &mut ObjectRow {
        let row = match self.1 {
            Kind::Object => self.0.scene.objects.to_mut().last_mut(),
            Kind::Leftover => self.0.scene.leftovers.to_mut().last_mut().map(|row| &mut row.content),
        };
        row.expect("an object builder follows its row")
    }
}

/// Adds to the latest path of a [`SceneBuilder`].
#[derive(Debug)]
pub struct PathBuilder<'b> {
    object: ObjectBuilder<'b>,
    index: usize,
}

impl PathBuilder<'_> {
    /// Sets [`Path::label`](super::Path::label).
    pub fn label(&mut self, label: &str) -> &mut Self {
        self.extras().label = self.object.0.store(label);
        self
    }

    /// Sets [`Path::drawn_segments`](super::Path::drawn_segments), if that is not one for each straight line.
    pub fn drawn_segments(&mut self, count: usize) -> &mut Self {
        self.row().drawn_segments = count as u32;
        self
    }

    /// Gives each point its height.
    ///
    /// # Panics
    ///
    /// If there is not one height for each point.
    pub fn heights(&mut self, heights: impl IntoIterator<Item = f64>) -> &mut Self {
        self.extras().heights = self.ordinates(heights);
        self
    }

    /// Gives each point its measure (M).
    ///
    /// # Panics
    ///
    /// If there is not one measure for each point.
    pub fn measures(&mut self, measures: impl IntoIterator<Item = f64>) -> &mut Self {
        self.extras().measures = self.ordinates(measures);
        self
    }

    /// Sets [`Path::is_cut_out`](super::Path::is_cut_out).
    pub fn cut_out(&mut self, is_cut_out: bool) -> &mut Self {
        self.label(if is_cut_out { CUT_OUT } else { "" })
    }

    /// Adds a stroke that it is drawn with, as one of its [details](Object::details_of).
    pub fn detail(&mut self, points: impl IntoIterator<Item = impl Into<Point>>) -> &mut Self {
        self.object.path(Role::DETAIL, points);
        self.extras().details.end += 1;
        self
    }

    fn ordinates(&mut self, values: impl IntoIterator<Item = f64>) -> Span {
        let values = append(&mut self.object.0.scene.ordinates, values);
        assert_eq!(values.range().len(), self.row().points.range().len(), "a path needs one value for each point");
        values
    }

    fn row(&mut self) -> &mut PathRow {
        &mut self.object.0.scene.paths.to_mut()[self.index]
    }

    fn extras(&mut self) -> &mut PathExtras {
        let Scene { paths, path_extras, .. } = &mut self.object.0.scene;
        let own = &mut paths.to_mut()[self.index].extras;
        if *own == u32::MAX {
            let details = Span::new(self.index + 1..self.index + 1);
            *own = append(path_extras, [PathExtras { details, ..PathExtras::default() }]).start;
        }
        &mut path_extras.to_mut()[*own as usize]
    }
}

#[inline]
fn append<T: Clone>(buffer: &mut Cow<[T]>, items: impl IntoIterator<Item = T>) -> Span {
    let start = buffer.len();
    buffer.to_mut().extend(items);
    Span::new(start..buffer.len())
}
