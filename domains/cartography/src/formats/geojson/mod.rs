//! GeoJSON: a collection, one feature or geometry, or a sequence of features, one on each line.
//!
//! It is read in place. The `geojson` crate would build a tree of the whole file, and sort the fields.

mod node;

use std::borrow::Cow;

use foldhash::HashMap;
use imvar_api::feature::{Field, FieldKind};
use imvar_api::{Role, Value};
use imvar_engine::{Header, ReadError};
use node::{Node, Place, Text};
use serde::Deserialize;
use serde_json::value::RawValue;

use crate::cell::Cell;
use crate::crs::Stated;
use crate::draft::Draft;
use crate::map::Map;
use crate::naming::is_row_number;
use crate::options::Options;
use crate::shape::{Shape, ring_role};

/// A feature's own `id`, as a field.
const ID: &str = "id";
/// Of a collection: what a server or a program says of the request, the date, itself and its rounding.
const HARMLESS_MEMBERS: &str = "numberMatched numberReturned totalFeatures links timeStamp timestamp generator \
    xy_coordinate_resolution z_coordinate_resolution";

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

    let collection = Some(first).filter(|root| root.features.is_some());
    roots.iter().try_for_each(|root| root.check_members().map_err(|why| at(root, why)))?;
    let name = collection.and_then(|root| serde_json::from_str(root.member("name")?.get()).ok()).unwrap_or(stem);
    let own_crs = first.member("crs");
    let (mut fields, places) = fields(nodes(), own_crs);
    let own_id = id_field(nodes(), name, places.contains_key(ID)).map(|field| {
        fields.push(field);
        fields.len() - 1
    });
    let mut map = Map::new("geojson", &[name], options).map_err(ReadError::new)?;
    roots.iter().filter(|root| root.features.is_some()).for_each(|root| state_members(root, own_crs, &mut map.header));
    let crs = crs(own_crs, nodes(), options);
    if let (Stated::Nothing, Some(unknown)) = (&crs, own_crs) {
        map.header.state("member crs", cell(unknown).value());
    }
    let mut features = map.layer(name, Some(crs), fields).map_err(ReadError::new)?;
    let mut spare_numbers = blake3::Hasher::new();
    let mut shape = Shape::default();
    for (node, row) in nodes().zip(0..) {
        shape.clear();
        draw(node, &mut shape, &mut spare_numbers).map_err(|why| at(node, why))?;
        let mut cells = Vec::with_capacity(places.len().min(node.properties.len() + 1));
        each_value(node, own_crs, |name, value| cells.push((places[&*name], cell(value))));
        cells.extend(own_id.zip(node.id.map(cell)));
        let id = node.id.and_then(|id| id.get().parse().ok()).unwrap_or(row);
        features.add(id, &cells, &shape).map_err(|why| at(node, why))?;
    }
    if spare_numbers.count() > 0 {
        map.header.state_hash("a geometry whose positions hold more than x, y, z and m", spare_numbers.finalize());
    }
    map.finish().map_err(ReadError::new)
}

/// A geometry on its own, as a cell of a table may hold it.
pub(super) fn read_geometry(text: &str, shape: &mut Shape) -> Result<(), String> {
    let (node, mut spare_numbers) = (serde_json::from_str(text).map_err(|error| bare(&error))?, blake3::Hasher::new());
    draw(&node, shape, &mut spare_numbers)?;
    let mut is_plain = spare_numbers.count() == 0;
    each_value(&node, None, |_, _| is_plain = false);
    if is_plain { Ok(()) } else { Err("it holds more than positions".to_owned()) }
}

/// Visits a feature's properties, and then each member of it or of its geometry that is not read, as `@name`.
fn each_value<'n>(node: &'n Node, crs: Option<&RawValue>, mut visit: impl FnMut(Cow<'n, str>, &'n RawValue)) {
    node.properties.iter().for_each(|(Text(name), value)| visit(Cow::Borrowed(name), value));
    node.each_foreign_member("@", crs, &mut |name, value| visit(name.into(), value));
}

fn state_members(collection: &Node, crs: Option<&RawValue>, header: &mut Header) {
    each_value(collection, crs, |name, value| match name.trim_start_matches('@') {
        // A GeoPackage has it by this name.
        "description" => header.state("the description", cell(value).value()),
        name if name == "name" || HARMLESS_MEMBERS.split_whitespace().any(|harmless| harmless == name) => {}
        name => header.state(format!("member {name}"), cell(value).value()),
    });
    collection.id.into_iter().for_each(|id| header.state("member id", cell(id).value()));
}

/// The field for the features' own ids, unless they say nothing. Row numbers are not compared, but may be the key.
fn id_field<'n>(nodes: impl Iterator<Item = &'n Node<'n>>, layer: &str, is_name_taken: bool) -> Option<Field> {
    let (mut has_ids, mut has_codes) = (false, false);
    for (node, id) in nodes.filter_map(|node| Some((node, node.id?))) {
        let is_repeated = || node.properties.iter().any(|(name, value)| name.0 == ID && cell(value) == cell(id));
        has_ids = true;
        has_codes |= cell(id).value().as_text().is_some_and(|id| !is_row_number(id, layer) && !is_repeated());
    }
    match (has_codes, is_name_taken) {
        (true, true) => Some(Field::new(format!("@{ID}"), FieldKind::Text)),
        (true, false) => Some(Field::new(ID, FieldKind::Text)),
        (false, _) => (has_ids && !is_name_taken).then(|| Field::new(ID, FieldKind::RowId)),
    }
}

/// The standard has longitude and latitude only, but its first version had a `crs`, which GDAL still writes.
fn crs<'n>(member: Option<&RawValue>, mut nodes: impl Iterator<Item = &'n Node<'n>>, options: &Options) -> Stated {
    let is_in_degrees = |node| {
        let mut shape = Shape::default();
        draw(node, &mut shape, &mut blake3::Hasher::new()).ok()?;
        shape.paths().next().map(|(_, path)| path[0][0].abs() <= 360.0 && path[0][1].abs() <= 90.0)
    };
    let crs: serde_json::Value = member.and_then(|crs| serde_json::from_str(crs.get()).ok()).unwrap_or_default();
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
fn fields<'n>(
    nodes: impl Iterator<Item = &'n Node<'n>>,
    crs: Option<&RawValue>,
) -> (Vec<Field>, HashMap<Cow<'n, str>, usize>) {
    let (mut fields, mut places) = (Vec::new(), HashMap::default());
    for node in nodes {
        each_value(node, crs, |name, value| {
            let place = *places.entry(name).or_insert_with_key(|name| {
                fields.push(Field::new(&**name, FieldKind::Unknown));
                fields.len() - 1
            });
            let own = match cell(value).value() {
                Value::Null => return,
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
        });
    }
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

/// Coordinates that hold more than a position can are put into `spare_numbers` as they are written.
fn draw(node: &Node, shape: &mut Shape, spare_numbers: &mut blake3::Hasher) -> Result<(), String> {
    let has_more = std::cell::Cell::new(false);
    let plain = |places: Vec<Place>| {
        has_more.set(has_more.get() || places.iter().any(|place| place.has_more));
        places.into_iter().filter_map(|place| place.position)
    };
    let mut paths = |paths: Vec<Vec<Place>>, role: fn(usize) -> Role| {
        paths.into_iter().enumerate().for_each(|(index, path)| shape.start(role(index)).extend(plain(path)));
    };
    node.check_members()?;
    match node.kind.get().trim_matches('"').to_ascii_lowercase().as_str() {
        "linestring" => paths(vec![coordinates(node)?], |_| Role::LINE),
        "multilinestring" => paths(coordinates(node)?, |_| Role::LINE),
        "polygon" => paths(coordinates(node)?, ring_role),
        "multipolygon" => coordinates::<Vec<_>>(node)?.into_iter().for_each(|rings| paths(rings, ring_role)),
        "point" => shape.points(plain(vec![coordinates(node)?])),
        "multipoint" => shape.points(plain(coordinates(node)?)),
        "geometrycollection" | "feature" => node.parts().try_for_each(|part| draw(part, shape, spare_numbers))?,
        "featurecollection" => return Err("a FeatureCollection needs a list of `features`.".to_owned()),
        _ => return Err(format!("{} is no type of GeoJSON.", node.kind)),
    }
    if let Some(written) = node.coordinates.filter(|_| has_more.get()) {
        spare_numbers.update(cell(written).value().as_text().unwrap_or_default().as_bytes());
    }
    Ok(())
}

fn coordinates<'t, T: Deserialize<'t>>(node: &Node<'t>) -> Result<T, String> {
    serde_json::from_str(node.coordinates.map_or("[]", RawValue::get))
        .map_err(|error| format!("the coordinates of a {} are wrong: {}.", node.kind, bare(&error)))
}

/// An error without its place.
fn bare(error: &serde_json::Error) -> String {
    error.to_string().replace(&format!(" at line {} column {}", error.line(), error.column()), "")
}
