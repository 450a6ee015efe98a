use std::borrow::Cow;

use foldhash::HashMap;
use kurbo::Point;

use super::rows::{AttributeRow, LeftoverRow, ObjectRow, PathRow, Span, ValueRow};
use super::{Grid, Role, Run, Scene, Space, Value};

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
    shared: HashMap<Box<str>, Span>,
}

impl SceneBuilder {
    /// Starts an empty scene. See [`Scene::format`] for `format`.
    pub fn new(space: Space, format: &str) -> Self {
        let scene = Scene {
            space,
            format: Span::new(0..format.len()),
            grid: None,
            facts: Cow::default(),
            objects: Cow::default(),
            attributes: Cow::default(),
            paths: Cow::default(),
            points: Cow::default(),
            heights: Cow::default(),
            runs: Cow::default(),
            text: format.to_owned().into(),
            leftovers: Cow::default(),
        };
        Self { scene, shared: HashMap::default() }
    }

    /// Sets the grid that regions lie on.
    pub fn grid(&mut self, grid: Grid) -> &mut Self {
        self.scene.grid = Some(grid);
        self
    }

    /// Describes the scene as a whole.
    pub fn attribute<'v>(&mut self, key: &str, value: impl Into<Value<'v>>) -> &mut Self {
        let row = self.attribute_row(key, value.into());
        self.scene.facts.to_mut().push(row);
        self
    }

    /// Starts the next object.
    pub fn object(&mut self, name: &str) -> ObjectBuilder<'_> {
        let row = self.empty_row(name);
        self.scene.objects.to_mut().push(row);
        ObjectBuilder(self, Kind::Object)
    }

    /// Starts a [`Leftover`](super::Leftover) that may be part of the work. Its name is a noun for it.
    pub fn rest(&mut self, name: &str) -> ObjectBuilder<'_> {
        self.leftover(name, false)
    }

    /// Starts a [`Leftover`](super::Leftover) that is surely no part of the work.
    pub fn furniture(&mut self, name: &str) -> ObjectBuilder<'_> {
        self.leftover(name, true)
    }

    /// The finished scene.
    pub fn finish(self) -> Scene<'static> {
        self.scene
    }

    fn leftover(&mut self, name: &str, is_furniture: bool) -> ObjectBuilder<'_> {
        let content = self.empty_row(name);
        self.scene.leftovers.to_mut().push(LeftoverRow { content, is_furniture });
        ObjectBuilder(self, Kind::Leftover)
    }

    fn empty_row(&mut self, name: &str) -> ObjectRow {
        let at_end = |length| Span::new(length..length);
        ObjectRow {
            name: self.store(name),
            layer: Span::default(),
            attributes: at_end(self.scene.attributes.len()),
            paths: at_end(self.scene.paths.len()),
            runs: at_end(self.scene.runs.len()),
        }
    }

    fn attribute_row(&mut self, key: &str, value: Value) -> AttributeRow {
        let value = match value {
            Value::Null => ValueRow::Null,
            Value::Flag(flag) => ValueRow::Flag(flag),
            Value::Integer(integer) => ValueRow::Integer(integer),
            Value::Number(number) => ValueRow::Number(number),
            Value::Text(text) => ValueRow::Text(self.store(text)),
        };
        // Objects have the same keys in the same order, as a rule, and a guess is quicker to check than a key to look up.
        let Scene { objects, attributes, text, .. } = &self.scene;
        let guess = objects
            .last_chunk()
            .and_then(|[before, own]| attributes[before.attributes.range()].get(own.attributes.range().len()));
        let guess = guess.map(|row| row.key).filter(|span| text.as_bytes()[span.range()] == *key.as_bytes());
        AttributeRow { key: guess.unwrap_or_else(|| self.share(key)), value }
    }

    fn store(&mut self, text: &str) -> Span {
        let start = self.scene.text.len();
        self.scene.text.to_mut().push_str(text);
        Span::new(start..self.scene.text.len())
    }

    fn share(&mut self, text: &str) -> Span {
        if let Some(&span) = self.shared.get(text) {
            return span;
        }
        let span = self.store(text);
        self.shared.insert(text.into(), span);
        span
    }
}

impl From<Scene<'static>> for SceneBuilder {
    /// Goes on with a scene that was finished.
    fn from(scene: Scene<'static>) -> Self {
        Self { scene, shared: HashMap::default() }
    }
}

/// Adds to the latest object or leftover of a [`SceneBuilder`].
#[derive(Debug)]
pub struct ObjectBuilder<'b>(&'b mut SceneBuilder, Kind);

#[derive(Debug)]
enum Kind {
    Object,
    Leftover,
}

impl ObjectBuilder<'_> {
    /// Sets [`Object::layer`](super::Object::layer).
    pub fn layer(&mut self, layer: &str) -> &mut Self {
        self.row().layer = if layer.is_empty() { Span::default() } else { self.0.share(layer) };
        self
    }

    /// Adds an attribute.
    pub fn attribute<'v>(&mut self, key: &str, value: impl Into<Value<'v>>) -> &mut Self {
        let row = self.0.attribute_row(key, value.into());
        self.row().attributes.end = append(&mut self.0.scene.attributes, [row]).end;
        self
    }

    /// Adds a path.
    pub fn path(&mut self, role: Role, points: impl IntoIterator<Item = impl Into<Point>>) -> PathBuilder<'_> {
        let points = points.into_iter().map(Into::into).map(|point: Point| [point.x, point.y]);
        let points = append(&mut self.0.scene.points, points);
        let drawn_segments = (points.end - points.start).saturating_sub(1);
        let row = PathRow { role, drawn_segments, label: Span::default(), points, heights: Span::default() };
        self.row().paths.end = append(&mut self.0.scene.paths, [row]).end;
        PathBuilder(self.0)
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
pub struct PathBuilder<'b>(&'b mut SceneBuilder);

impl PathBuilder<'_> {
    /// Sets [`Path::label`](super::Path::label).
    pub fn label(&mut self, label: &str) -> &mut Self {
        self.row().label = self.0.store(label);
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
        let heights = append(&mut self.0.scene.heights, heights);
        let row = self.row();
        assert_eq!(heights.range().len(), row.points.range().len(), "a path needs one height for each point");
        row.heights = heights;
        self
    }

    fn row(&mut self) -> &mut PathRow {
        self.0.scene.paths.to_mut().last_mut().expect("a path builder follows its row")
    }
}

fn append<T: Clone>(buffer: &mut Cow<[T]>, items: impl IntoIterator<Item = T>) -> Span {
    let start = buffer.len();
    buffer.to_mut().extend(items);
    Span::new(start..buffer.len())
}
