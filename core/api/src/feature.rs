//! What a map says of its layers and their fields.

use std::collections::HashSet;

use crate::{Object, Path, Scene, SceneBuilder, Value};

/// The [`Scene::format`] of a shapefile, which cannot tell empty text from none, nor keep spaces at its ends.
pub const SHAPEFILE: &str = "shapefile";

/// A layer that has moved further than this, in metres, is in the wrong CRS, and its shapes cannot be compared.
pub const ASTRAY_M: f64 = 10_000.0;

/// A feature whose vertices are all within this of where they were, in metres, has not moved.
pub const ROUNDING_M: f64 = 0.002;

/// An attribute of the scene. Text, once for each layer that was taken from an old datum to the other version's.
pub const DATUM_SHIFT: &str = "datum_shift";

/// An attribute of the candidate's scene, for each layer in another CRS than the baseline's. See [`changes`].
pub const CRS_CHANGED: &str = "crs_changed";

/// The same, for each layer whose heights are measured from another datum.
pub const HEIGHT_DATUM_CHANGED: &str = "height_datum_changed";

/// An attribute of the scene. Text: a CRS whose place on the globe is unknown. Its plane was laid on the equator.
pub const UNPLACED: &str = "unplaced";

/// An attribute of the scene. Text: what its only layer, which has no name in the scene, is called in the file.
pub const OWN_NAME: &str = "own_name";

const LAYER: &str = "layer";
const KEY: &str = "key";

/// A set of features that have the same fields.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Layer {
    /// As in [`Object::layer`]. It is empty if both versions have just one layer.
    pub name: String,
    /// Its fields. A feature has an attribute for each of them that is not null.
    pub fields: Vec<Field>,
    /// The fields that together name a feature. Without any, features are named by their row.
    pub key: Vec<String>,
}

/// A column of a [`Layer`].
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Field {
    /// Its name, spelt the same in both versions.
    pub name: String,
    /// What it holds.
    pub kind: FieldKind,
}

/// What a [`Field`] holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum FieldKind {
    /// Text.
    Text,
    /// Whole numbers.
    Integer,
    /// Any numbers.
    Real,
    /// Yes or no.
    Flag,
    /// Dates, with or without a time.
    Date,
    /// Only the number of each row. Features have no attribute for it.
    RowId,
    /// The file does not say, and no value shows it.
    Unknown,
}

impl FieldKind {
    const ALL: [Self; 7] = [Self::Text, Self::Integer, Self::Real, Self::Flag, Self::Date, Self::RowId, Self::Unknown];

    /// What messages call it.
    pub fn name(self) -> &'static str {
        ["text", "integer", "real", "boolean", "date", "row id", "unknown"][self as usize]
    }
}

impl Field {
    /// A field of this name and kind.
    pub fn new(name: impl Into<String>, kind: FieldKind) -> Self {
        Self { name: name.into(), kind }
    }
}

impl Layer {
    /// A layer without a key.
    pub fn new(name: impl Into<String>, fields: Vec<Field>) -> Self {
        Self { name: name.into(), fields, key: Vec::new() }
    }

    /// The layers of a map, empty ones too.
    pub fn all(scene: &Scene) -> Vec<Self> {
        let mut layers: Vec<Self> = Vec::new();
        for (what, name) in scene.attributes().filter_map(|(what, name)| Some((what, name.as_text()?))) {
            let kind = FieldKind::ALL.into_iter().find(|kind| kind.name() == what);
            match (what, layers.last_mut()) {
                (LAYER, _) => layers.push(Self::new(name, Vec::new())),
                (KEY, Some(layer)) => layer.key.push(name.to_owned()),
                (_, Some(layer)) => layer.fields.extend(kind.map(|kind| Field::new(name, kind))),
                (_, None) => {}
            }
        }
        layers
    }

    /// Writes it into a scene's attributes, where [`all`](Self::all) finds it.
    pub fn describe(&self, scene: &mut SceneBuilder) {
        scene.attribute(LAYER, self.name.as_str());
        self.key.iter().for_each(|field| _ = scene.attribute(KEY, field.as_str()));
        self.fields.iter().for_each(|field| _ = scene.attribute(field.kind.name(), field.name.as_str()));
    }

    /// Whether [`describe`](Self::describe) writes attributes with this key.
    pub fn is_described_by(key: &str) -> bool {
        key == LAYER || key == KEY || FieldKind::ALL.iter().any(|kind| kind.name() == key)
    }

    /// The field of this name.
    pub fn field(&self, name: &str) -> Option<&Field> {
        self.fields.iter().find(|field| field.name == name)
    }

    /// The fields whose values can be compared with those of its other version.
    pub fn shared_with<'l>(&'l self, other: &'l Self) -> Shared<'l> {
        let [own, others] = [self, other].map(|layer| {
            let with_values = layer.fields.iter().filter(|field| field.kind != FieldKind::RowId);
            with_values.map(|field| field.name.as_str()).collect::<HashSet<_>>()
        });
        Shared { unshared: own.symmetric_difference(&others).copied().collect() }
    }
}

/// The fields that both versions of a layer have.
#[derive(Clone, Debug, Default)]
pub struct Shared<'l> {
    /// There are seldom any, which makes them the quicker to look among.
    unshared: HashSet<&'l str>,
}

impl Shared<'_> {
    /// Whether a field of either version is one of them.
    pub fn has(&self, field: &str) -> bool {
        !self.unshared.contains(field)
    }

    /// Each of them in which either feature has a value, with both values.
    pub fn values<'s>(
        &self,
        before: Object<'s>,
        after: Object<'s>,
    ) -> impl Iterator<Item = (&'s str, Value<'s>, Value<'s>)> {
        let [old_value, new_value] = [before, after].map(by_field);
        let kept = before.attributes().map(move |(field, old)| (field, old, new_value(field).unwrap_or(Value::Null)));
        let gained = after.attributes().filter(move |(field, _)| old_value(field).is_none());
        kept.chain(gained.map(|(field, new)| (field, Value::Null, new))).filter(|(field, ..)| self.has(field))
    }
}

/// Finds a feature's values by their fields, however many it has.
fn by_field<'s>(feature: Object<'s>) -> impl Fn(&str) -> Option<Value<'s>> {
    /// Up to here, a search is quicker than a table.
    const FEW: usize = 32;
    let table = feature.attributes().nth(FEW).map(|_| {
        let mut table = foldhash::HashMap::default();
        feature.attributes().for_each(|(field, value)| _ = table.entry(field).or_insert(value));
        table
    });
    move |field| table.as_ref().map_or_else(|| feature.attribute(field), |table| table.get(field).copied())
}

/// Whether a feature has a value in any of its layer's key fields. If not, it is named for its row.
pub fn has_key(feature: Object, key: &[String]) -> bool {
    let is_given = |value: Value| value.as_text().is_none_or(|text| !text.trim().is_empty());
    key.iter().any(|field| feature.attribute(field).is_some_and(is_given))
}

/// Each text that a scene has under a key.
pub fn texts<'s>(scene: &'s Scene, key: &str) -> Vec<&'s str> {
    scene.attributes().filter(|(own, _)| *own == key).filter_map(|(_, value)| value.as_text()).collect()
}

/// The layer, the old name and the new name of each [`CRS_CHANGED`] or [`HEIGHT_DATUM_CHANGED`].
pub fn changes<'s>(candidate: &'s Scene, key: &str) -> Vec<[&'s str; 3]> {
    texts(candidate, key).as_chunks().0.to_vec()
}

/// The measure (M) at each point of a path, if it has measures. They are its label, with spaces between them.
pub fn measures(path: Path) -> Option<Vec<f64>> {
    let label = Some(path.label()).filter(|label| !label.is_empty())?;
    let measures = label.split(' ').map(|number| number.parse().ok()).collect::<Option<Vec<_>>>()?;
    Some(measures).filter(|measures| measures.len() == path.coordinates().len())
}

/// Whether two values are one, as different formats write it: 3 and 3.0, or true and 1.
pub fn is_same_value(a: Value, b: Value) -> bool {
    /// dBASE keeps 15 decimals, and text formats as many digits.
    const ROUNDING: f64 = 1e-15;
    let number = |value| if let Value::Flag(flag) = value { Some(f64::from(flag)) } else { value.as_number() };
    let whole = |value| match value {
        Value::Integer(integer) => Some(i128::from(integer)),
        Value::Number(number) if number.fract() == 0.0 && number.abs() < 1e20 => Some(number as i128),
        _ => None,
    };
    match (a, b) {
        _ if a == b => true,
        // A long id that has lost its last digits is another id.
        _ if whole(a).is_some() && whole(b).is_some() => whole(a) == whole(b),
        _ => number(a)
            .zip(number(b))
            .is_some_and(|(a, b)| (a - b).abs() <= ROUNDING * (1.0 + 10.0 * a.abs().min(b.abs()))),
    }
}
