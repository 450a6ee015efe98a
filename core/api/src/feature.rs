//! What a map says of its layers and their fields.

use std::collections::HashSet;

pub use crate::facts::map::{Change, FieldKind, Map};
use crate::facts::map::{FieldRow, LayerRow};
use crate::{Object, Scene, SceneBuilder, Value};

/// A layer that has moved further than this, in metres, is in the wrong CRS, and its shapes cannot be compared.
pub const ASTRAY_M: f64 = 10_000.0;

/// A feature whose vertices are all within this of where they were, in metres, has not moved.
pub const ROUNDING_M: f64 = 0.002;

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
        let layer = |row: &LayerRow| Self {
            name: row.name.to_string(),
            fields: row.fields.iter().map(|field| Field::new(field.name.as_str(), field.kind)).collect(),
            key: row.key.iter().map(ToString::to_string).collect(),
        };
        scene.facts.layers.iter().map(layer).collect()
    }

    /// Adds it to a scene.
    pub fn describe(&self, scene: &mut SceneBuilder) {
        scene.facts().layers.push(LayerRow {
            name: self.name.as_str().into(),
            fields: self
                .fields
                .iter()
                .map(|field| FieldRow { name: field.name.as_str().into(), kind: field.kind })
                .collect(),
            key: self.key.iter().map(|field| field.as_str().into()).collect(),
        });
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
    key.iter().any(|field| feature.attribute(field).is_some_and(Value::is_given))
}

/// Whether two values are one, as different formats write it: 3 and 3.0, or true and 1. So are two results
/// of one computation, such as an area, that differ from their twelfth digit on.
pub fn is_same_value(a: Value, b: Value) -> bool {
    /// dBASE keeps 15 decimals, and text formats as many digits.
    const ROUNDING: f64 = 1e-15;
    /// As a share of a number, its twelfth digit is less than this.
    const NOISE: f64 = 1e-10;
    #[expect(clippy::float_cmp, reason = "a decimal is read as just this quotient")]
    let is_in_cents = |number: f64| (number * 100.0).round() / 100.0 == number;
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
        _ => number(a).zip(number(b)).is_some_and(|(a, b)| {
            // An amount of money is counted and not computed, so each of its digits matters.
            let share = if is_in_cents(a) && is_in_cents(b) { 10.0 * ROUNDING } else { NOISE };
            (a - b).abs() <= ROUNDING + share * a.abs().min(b.abs())
        }),
    }
}
