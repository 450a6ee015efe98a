//! All that a GeoPackage holds beside its layers, for the [`Header`].

use imvar_engine::Header;
use rusqlite::Connection;
use rusqlite::types::ValueRef;

use super::{Result, columns, quoted};
use crate::digest::Unordered;
use crate::map::Map;
use crate::metadata;
use crate::options::is_same_name;

/// The tables that are read with the layers or below, and those that only count rows or name extensions, whose own tables
/// are compared.
const ACCOUNTED_FOR: [&str; 9] = [
    "gpkg_contents",
    "gpkg_geometry_columns",
    "gpkg_spatial_ref_sys",
    "gpkg_data_columns",
    "gpkg_data_column_constraints",
    "gpkg_metadata",
    "gpkg_metadata_reference",
    "gpkg_extensions",
    "gpkg_ogr_contents",
];
/// The tables and views, but for SQLite's own and the spatial indexes.
const TABLES: &str = r"SELECT name, iif(type = 'view', sql, NULL) FROM sqlite_master own
    WHERE type IN ('table', 'view') AND name NOT LIKE 'sqlite\_%' ESCAPE '\' AND NOT EXISTS (
        SELECT 1 FROM sqlite_master WHERE sql LIKE 'CREATE VIRTUAL TABLE%USING rtree%'
        AND own.name IN (name, name || '_node', name || '_parent', name || '_rowid'))";
/// When QGIS saved a style.
const HARMLESS_COLUMN: (&str, &str) = ("layer_styles", "update_time");

/// Each query gives a layer or null, a name, and a value, which does not count if it is null or empty. With it come the
/// table and the column that it needs.
const FIELDS: [(&str, &str, &str); 10] = [
    (
        "gpkg_geometry_columns",
        "srs_id",
        "SELECT table_name, 'the undefined srs_id', srs_id FROM gpkg_geometry_columns
        WHERE srs_id > 0 AND srs_id NOT IN (SELECT srs_id FROM gpkg_spatial_ref_sys)",
    ),
    ("gpkg_contents", "description", "SELECT table_name, 'the description', description FROM gpkg_contents"),
    ("gpkg_contents", "identifier", "SELECT table_name, 'the title', nullif(identifier, table_name) FROM gpkg_contents"),
    (
        "gpkg_spatial_ref_sys",
        "epoch",
        "SELECT table_name, 'the epoch', epoch FROM gpkg_contents JOIN gpkg_spatial_ref_sys USING (srs_id)",
    ),
    (
        "gpkg_contents",
        "srs_id",
        "SELECT table_name, 'the CRS of the tiles', definition FROM gpkg_contents JOIN gpkg_spatial_ref_sys USING (srs_id)
        WHERE data_type NOT IN ('features', 'attributes')",
    ),
    (
        "gpkg_data_columns",
        "name",
        "SELECT table_name, 'the alias of field ' || column_name, nullif(name, column_name) FROM gpkg_data_columns
        UNION SELECT table_name, 'the alias of field ' || column_name, nullif(title, column_name) FROM gpkg_data_columns",
    ),
    (
        "gpkg_data_columns",
        "description",
        "SELECT table_name, 'the description of field ' || column_name, description FROM gpkg_data_columns",
    ),
    (
        "gpkg_data_columns",
        "mime_type",
        "SELECT table_name, 'the media type of field ' || column_name, nullif(mime_type, 'application/json')
        FROM gpkg_data_columns",
    ),
    (
        "gpkg_data_columns",
        "constraint_name",
        "SELECT table_name, 'the domain of field ' || column_name, constraint_name FROM gpkg_data_columns",
    ),
    (
        "gpkg_data_column_constraints",
        "min_is_inclusive",
        "SELECT NULL, concat_ws(' ', 'domain', constraint_name || ':', replace(constraint_type, 'enum', 'code'), value),
            coalesce(nullif(concat_ws(' ', iif(min_is_inclusive, 'from', 'above') || ' ' || min,
                iif(max_is_inclusive, 'to', 'below') || ' ' || max, description), ''), 'allowed')
        FROM gpkg_data_column_constraints ORDER BY 2, 3",
    ),
];
const METADATA: &str = "SELECT table_name, concat_ws(' ', column_name, row_id_value), metadata
    FROM gpkg_metadata LEFT JOIN gpkg_metadata_reference ON md_file_id = id ORDER BY 1, 2, 3";

pub(super) fn add(file: &Connection, layers: &[String], map: &mut Map) -> Result<()> {
    let options = map.options;
    let is_layer = |table: &str| layers.iter().any(|layer| is_same_name(layer, table));
    let is_wanted = |table: &str| options.wants(table) || (layers.len() == 1 && is_layer(table));
    let has_one_layer = map.has_one_layer();
    // `None` for what is about a table that the profile leaves out.
    let suffix = |table: Option<String>| match table {
        Some(table) if !is_wanted(&table) => None,
        Some(table) if !(has_one_layer && is_layer(&table)) => Some(format!(" of {}", table.to_lowercase())),
        _ => Some(String::new()),
    };

    let mut accounted_for = ACCOUNTED_FOR.to_vec();
    for (table, column, query) in FIELDS {
        if file.table_exists(None, table)? && file.column_exists(None, table, column)? {
            state_fields(file, query, suffix, &mut map.header)?;
        } else if table.starts_with("gpkg_data") {
            // An earlier version of the standard names its columns otherwise.
            accounted_for.retain(|other| *other != table);
        }
    }
    if file.table_exists(None, "gpkg_metadata")? && file.table_exists(None, "gpkg_metadata_reference")? {
        for row in file.prepare(METADATA)?.query_map([], |row| <(Option<String>, String, String)>::try_from(row))? {
            let (table, place, document) = row?;
            if let Some(suffix) = suffix(table) {
                metadata::state_document(&document, format!("{suffix} {place}").trim_end(), &mut map.header);
            }
        }
    } else {
        accounted_for.retain(|table| !table.starts_with("gpkg_metadata"));
    }
    for row in file.prepare(TABLES)?.query_map([], |row| <(String, Option<String>)>::try_from(row))? {
        let (table, view) = row?;
        if !is_layer(&table) && !accounted_for.contains(&table.as_str()) && is_wanted(&table) {
            state_table(file, &table, view, &mut map.header)?;
        }
    }
    Ok(())
}

fn state_fields(
    file: &Connection,
    query: &str,
    suffix: impl Fn(Option<String>) -> Option<String>,
    header: &mut Header,
) -> Result<()> {
    let mut query = file.prepare(query)?;
    let mut rows = query.query([])?;
    while let Some(row) = rows.next()? {
        let Some(suffix) = suffix(row.get(0)?) else { continue };
        let name = row.get::<_, String>(1)? + &suffix;
        match row.get_ref(2)? {
            ValueRef::Null | ValueRef::Text([]) => {}
            ValueRef::Integer(number) => header.state(name, number),
            ValueRef::Real(number) => header.state(name, number),
            ValueRef::Text(bytes) | ValueRef::Blob(bytes) => match str::from_utf8(bytes) {
                Ok(text) => header.state(name, text),
                Err(_) => header.state_bytes(name, bytes),
            },
        }
    }
    Ok(())
}

/// `view` is the definition of one. What it selects from is compared anyway.
fn state_table(file: &Connection, table: &str, view: Option<String>, header: &mut Header) -> Result<()> {
    if let Some(definition) = view {
        header.state_bytes(format!("view {table}"), definition.as_bytes());
        return Ok(());
    }
    let names = columns(file, table)?.into_iter().map(|column| column.field.name);
    let names: Vec<_> =
        names.filter(|column| (table, column.as_str()) != HARMLESS_COLUMN).map(|name| quoted(&name)).collect();
    let rows = rows_hash(file, &format!("SELECT {} FROM {}", names.join(", "), quoted(table)))?;
    rows.into_iter().for_each(|hash| header.state_hash(format!("table {table}"), hash));
    Ok(())
}

/// The same for the same columns, and the same rows in any order. `None` if there are no rows.
pub(crate) fn rows_hash(file: &Connection, query: &str) -> Result<Option<blake3::Hash>> {
    let mut query = file.prepare(query)?;
    let (names, mut all) = (query.column_names().collect::<Vec<_>>().join("\0"), None::<Unordered>);
    let (columns, mut rows) = (query.column_count(), query.query([])?);
    while let Some(row) = rows.next()? {
        let mut hasher = blake3::Hasher::new();
        hasher.update(names.as_bytes());
        for column in 0..columns {
            match row.get_ref_unwrap(column) {
                ValueRef::Text(bytes) | ValueRef::Blob(bytes) => {
                    hasher.update(&bytes.len().to_le_bytes()).update(bytes)
                }
                plain => hasher.update(format!("{plain:?}").as_bytes()),
            };
        }
        all.get_or_insert_default().add_hash(hasher.finalize());
    }
    Ok(all.map(Unordered::hash))
}
