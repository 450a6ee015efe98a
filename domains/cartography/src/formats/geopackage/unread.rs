//! The tables that hold no features, such as the tiles of a raster. Only a fingerprint of each is compared.

use rusqlite::Connection;
use rusqlite::types::ValueRef;

use super::{Result, quoted};
use crate::map::Map;

const OTHER_TABLES: &str = r"SELECT name FROM sqlite_master WHERE type = 'table' AND name NOT LIKE 'gpkg\_%' ESCAPE '\'
    AND name NOT LIKE 'rtree\_%' ESCAPE '\' AND name NOT LIKE 'sqlite\_%' ESCAPE '\' ORDER BY name";
/// QGIS keeps its styles in this one.
const STYLES: &str = "layer_styles";
/// Where tiles lie and what their numbers mean, each with the column that names the table of tiles.
const ABOUT_TILES: [(&str, &str); 4] = [
    ("gpkg_tile_matrix_set", "table_name"),
    ("gpkg_tile_matrix", "table_name"),
    ("gpkg_2d_gridded_coverage_ancillary", "tile_matrix_set_name"),
    ("gpkg_2d_gridded_tile_ancillary", "tpudt_name"),
];

pub(super) fn add(file: &Connection, layers: &[String], map: &mut Map) -> Result<()> {
    let tables: Vec<String> =
        file.prepare(OTHER_TABLES)?.query_map([], |row| row.get(0))?.collect::<rusqlite::Result<_>>()?;
    let options = map.options;
    for table in tables.iter().filter(|it| options.wants(it) && !layers.iter().any(|own| own.eq_ignore_ascii_case(it)))
    {
        let mut digest = rows_digest(file, &format!("SELECT * FROM {}", quoted(table)), None)?;
        for (about, column) in ABOUT_TILES {
            if file.table_exists(None, about)? {
                let query = format!("SELECT * FROM {about} WHERE {column} = ?1");
                digest = digest.wrapping_add(rows_digest(file, &query, Some(table))?);
            }
        }
        map.unread(&format!("table {table}"), digest, table == STYLES);
    }
    Ok(())
}

/// The same for the same rows in any order.
fn rows_digest(file: &Connection, query: &str, parameter: Option<&str>) -> Result<i64> {
    let mut query = file.prepare(query)?;
    let (columns, mut sum) = (query.column_count(), 0_i64);
    let mut rows = query.query(rusqlite::params_from_iter(parameter))?;
    while let Some(row) = rows.next()? {
        let mut hasher = blake3::Hasher::new();
        for column in 0..columns {
            match row.get_ref_unwrap(column) {
                ValueRef::Text(bytes) | ValueRef::Blob(bytes) => {
                    hasher.update(&bytes.len().to_le_bytes()).update(bytes)
                }
                plain => hasher.update(format!("{plain:?}").as_bytes()),
            };
        }
        sum = sum.wrapping_add(crate::map::digest(&hasher));
    }
    Ok(sum)
}
