//! GeoJSON: a collection, one feature or geometry, or a sequence of features, one on each line.
//!
//! It is read in place. The `geojson` crate would build a tree of the whole file, and sort the fields.

use std::borrow::Cow;
use std::fmt;

use foldhash::HashMap;
use imvar_api::feature::{Field, FieldKind};
use imvar_api::{Role, Value};
use imvar_engine::ReadError;
use serde::de::{Deserializer, IgnoredAny, MapAccess, SeqAccess, Visitor};
use serde::{Deserialize, de};
use serde_json::value::RawValue;

use crate::cell::Cell;
use crate::crs::Stated;
use crate::draft::Draft;
use crate::map::Map;
use crate::options::Options;
use crate::shape::{Position, Shape, ring_role};

/// A feature's own `id`, as a field. It only numbers the rows, unless it is the key.
const ID: &str = "id";

/// Any GeoJSON object.
#[derive(Deserialize)]
#[serde(expecting = "a GeoJSON object")]
struct Node<'t> {
    #[serde(rename = "type", borrow)]
    kind: &'t RawValue,
    features: Option<Vec<Node<'t>>>,
    geometry: Option<Box<Node<'t>>>,
    geometries: Option<Vec<Node<'t>>>,
    coordinates: Option<&'t RawValue>,
    properties: Option<Properties<'t>>,
    id: Option<&'t RawValue>,
    name: Option<&'t RawValue>,
    crs: Option<&'t RawValue>,
}

pub(super) fn read(bytes: &[u8], stem: &str, options: &Options) -> Result<Draft, ReadError> {
    let (text, _, is_malformed) = encoding_rs::UTF_8.decode(bytes);
    // Record separators are space as far as a sequence goes.
    let text = if text.starts_with('\u{1e}') { text.replace('\u{1e}', " ").into() } else { text };
    let mended =
        ["NaN", "Infinity"].iter().any(|it| text.contains(it)).then(|| super::json::with_standard_numbers(&text));
    let text = mended.flatten().map_or(text, Cow::Owned);
    let line_at = |offset: usize| text[..offset].bytes().filter(|&byte| byte == b'\n').count() + 1;
    if is_malformed {
        let line = line_at(text.find(char::REPLACEMENT_CHARACTER).unwrap_or_default());
        return Err(ReadError::at(line, "it is not UTF-8, as GeoJSON must be."));
    }
    let at =
        |node: &Node, why: String| ReadError::at(line_at(node.kind.get().as_ptr().addr() - text.as_ptr().addr()), why);

    let roots: Vec<Node> =
        serde_json::Deserializer::from_str(&text).into_iter().collect::<Result<_, _>>().map_err(|error| {
            let cause = if error.is_eof() {
                "it is cut off.".to_owned()
            } else {
                format!("it is not GeoJSON: {}.", bare(&error))
            };
            ReadError::at(error.line(), cause)
        })?;
    let first = roots.first().ok_or_else(|| ReadError::new("the file is empty. Did the export fail?"))?;
    let nodes = || roots.iter().flat_map(|root| root.features.as_deref().unwrap_or(std::slice::from_ref(root)));

    let name = first.name.and_then(|name| serde_json::from_str(name.get()).ok()).unwrap_or(stem);
    let (fields, places) = fields(nodes());
    let own_id = fields.iter().position(|field| field.kind == FieldKind::RowId);
    let mut map = Map::new("geojson", &[name], options).map_err(ReadError::new)?;
    let mut features = map.layer(name, Some(crs(first, nodes(), options)), fields).map_err(ReadError::new)?;
    let mut shape = Shape::default();
    for (node, row) in nodes().zip(0..) {
        shape.clear();
        draw(node, &mut shape).map_err(|why| at(node, why))?;
        let mut cells: Vec<_> = node.properties().map(|(name, value)| (places[&*name.0], cell(value))).collect();
        cells.extend(own_id.zip(node.id.map(cell)));
        let id = node.id.and_then(|id| id.get().parse().ok()).unwrap_or(row);
        features.add(id, &cells, &shape).map_err(|why| at(node, why))?;
    }
    map.finish().map_err(ReadError::new)
}

/// The standard has longitude and latitude only, but its first version had a `crs`, which GDAL still writes.
fn crs<'n>(root: &Node, mut nodes: impl Iterator<Item = &'n Node<'n>>, options: &Options) -> Stated {
    let is_in_degrees = |node| {
        let mut shape = Shape::default();
        draw(node, &mut shape).ok()?;
        shape.paths().next().map(|(_, path)| path[0][0].abs() <= 360.0 && path[0][1].abs() <= 90.0)
    };
    let crs: serde_json::Value = root.crs.and_then(|crs| serde_json::from_str(crs.get()).ok()).unwrap_or_default();
    match (&crs["properties"]["name"], &crs["properties"]["code"]) {
        (serde_json::Value::String(name), _) => Stated::Text(name.clone()),
        (_, serde_json::Value::Number(code)) => Stated::Text(format!("EPSG:{code}")),
        // Such a file should hold longitude and latitude, and often does not.
        _ if crs.is_null() && options.crs.is_some() && nodes.find_map(is_in_degrees) == Some(false) => Stated::Nothing,
        _ if crs.is_null() => Stated::Text("CRS84".to_owned()),
        _ => Stated::Nothing,
    }
}

/// The fields in the order in which they first come, with the kind that all their values have, and each one's index.
fn fields<'n>(nodes: impl Iterator<Item = &'n Node<'n>>) -> (Vec<Field>, HashMap<&'n str, usize>) {
    let (mut fields, mut places, mut has_ids) = (Vec::new(), HashMap::default(), false);
    for node in nodes {
        has_ids |= node.id.is_some();
        for (name, value) in node.properties() {
            let place = *places.entry(&*name.0).or_insert_with(|| {
                fields.push(Field::new(&*name.0, FieldKind::Unknown));
                fields.len() - 1
            });
            let own = match cell(value).value() {
                Value::Null => continue,
                Value::Flag(_) => FieldKind::Flag,
                Value::Integer(_) => FieldKind::Integer,
                Value::Number(_) => FieldKind::Real,
                _ => FieldKind::Text,
            };
            let kind = &mut fields[place].kind;
            *kind = match (*kind, own) {
                (FieldKind::Text, _) | (_, FieldKind::Text) => FieldKind::Text,
                (FieldKind::Real, _) => FieldKind::Real,
                _ => own,
            };
        }
    }
    fields.extend((has_ids && !places.contains_key(ID)).then(|| Field::new(ID, FieldKind::RowId)));
    (fields, places)
}

fn cell(json: &RawValue) -> Cell<'_> {
    let text = json.get();
    match text.as_bytes().first() {
        Some(b'n') => Cell::NULL,
        Some(b't' | b'f') => Cell::of(text == "true"),
        Some(b'"') => serde_json::from_str(text).map_or_else(|_| Cell::of(text), |Text(text)| Cell::text(text)),
        Some(b'[' | b'{') => Cell::text(text.into()),
        // As a float, an id too long for an integer would lose digits.
        _ if text.bytes().all(|byte| byte.is_ascii_digit()) => text.parse::<i64>().map_or(Cell::of(text), Cell::of),
        _ => text.parse::<i64>().map(Cell::of).or_else(|_| text.parse().map(Cell::number)).unwrap_or(Cell::of(text)),
    }
}

fn draw(node: &Node, shape: &mut Shape) -> Result<(), String> {
    let plain = |places: Vec<Place>| places.into_iter().filter_map(|Place(position)| position);
    let mut paths = |paths: Vec<Vec<Place>>, role: fn(usize) -> Role| {
        paths.into_iter().enumerate().for_each(|(index, path)| shape.start(role(index)).extend(plain(path)));
    };
    match node.kind.get().trim_matches('"').to_ascii_lowercase().as_str() {
        "linestring" => paths(vec![node.coordinates()?], |_| Role::LINE),
        "multilinestring" => paths(node.coordinates()?, |_| Role::LINE),
        "polygon" => paths(node.coordinates()?, ring_role),
        "multipolygon" => node.coordinates::<Vec<_>>()?.into_iter().for_each(|rings| paths(rings, ring_role)),
        "point" => shape.points(plain(vec![node.coordinates()?])),
        "multipoint" => shape.points(plain(node.coordinates()?)),
        "geometrycollection" => node.geometries.iter().flatten().try_for_each(|part| draw(part, shape))?,
        "feature" => node.geometry.iter().try_for_each(|geometry| draw(geometry, shape))?,
        "featurecollection" => return Err("a FeatureCollection needs a list of `features`.".to_owned()),
        _ => return Err(format!("{} is no type of GeoJSON.", node.kind)),
    }
    Ok(())
}

impl<'t> Node<'t> {
    fn properties(&self) -> impl Iterator<Item = (&Text<'t>, &'t RawValue)> {
        self.properties.iter().flat_map(|it| &it.0).map(|(name, value)| (name, *value))
    }

    fn coordinates<T: Deserialize<'t>>(&self) -> Result<T, String> {
        serde_json::from_str(self.coordinates.map_or("[]", RawValue::get))
            .map_err(|error| format!("the coordinates of a {} are wrong: {}.", self.kind, bare(&error)))
    }
}

/// An error without its place.
fn bare(error: &serde_json::Error) -> String {
    error.to_string().replace(&format!(" at line {} column {}", error.line(), error.column()), "")
}

/// Borrowed, unless it has escapes.
#[derive(Deserialize)]
struct Text<'t>(#[serde(borrow)] Cow<'t, str>);

/// In the file's order.
struct Properties<'t>(Vec<(Text<'t>, &'t RawValue)>);

impl<'de: 't, 't> Deserialize<'de> for Properties<'t> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        struct Entries;
        impl<'de> Visitor<'de> for Entries {
            type Value = Properties<'de>;

            fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
                f.write_str("an object of properties")
            }

            fn visit_map<A: MapAccess<'de>>(self, mut map: A) -> Result<Self::Value, A::Error> {
                std::iter::from_fn(|| map.next_entry().transpose()).collect::<Result<_, _>>().map(Properties)
            }

            // PHP writes an empty object as an empty list.
            fn visit_seq<A: SeqAccess<'de>>(self, _: A) -> Result<Self::Value, A::Error> {
                Ok(Properties(Vec::new()))
            }
        }
        deserializer.deserialize_any(Entries)
    }
}

/// A position, unless it is empty.
struct Place(Option<Position>);

impl<'de> Deserialize<'de> for Place {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        struct Numbers;
        impl<'de> Visitor<'de> for Numbers {
            type Value = Place;

            fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
                f.write_str("a position such as [24.9, 60.2]")
            }

            fn visit_seq<A: SeqAccess<'de>>(self, mut numbers: A) -> Result<Place, A::Error> {
                let Some(x) = numbers.next_element()? else { return Ok(Place(None)) };
                let y = numbers.next_element()?.ok_or_else(|| de::Error::invalid_length(1, &self))?;
                let z = numbers.next_element::<Option<f64>>()?.flatten().unwrap_or(f64::NAN);
                let m = numbers.next_element::<serde_json::Value>()?.and_then(|it| it.as_f64()).unwrap_or(f64::NAN);
                while numbers.next_element::<IgnoredAny>()?.is_some() {}
                Ok(Place(Some([x, y, z, m])))
            }
        }
        deserializer.deserialize_seq(Numbers)
    }
}
