//! MBTiles: GDAL converts the tiles of the highest zoom level.

use std::path::Path;

use imvar_engine::Header;
use rusqlite::Connection;

use super::Result;
use crate::formats::geopackage::{open, quoted, rows_hash};

/// What a tiler derives from the tiles, and what it says of itself.
const HARMLESS_METADATA: &str = "'name', 'version', 'bounds', 'center', 'json', 'generator', 'generator_options', \
    'antimeridian_adjusted_bounds', 'strategies'";
/// Tilers keep each distinct tile once in these, and join them in a view.
const READ_TABLES: &str = "'metadata', 'tiles', 'map', 'images', 'tiles_shallow', 'tiles_data'";
const OTHER_LEVELS: &str = "SELECT DISTINCT zoom_level FROM tiles
    WHERE zoom_level IS NOT (SELECT CAST(value AS INTEGER) FROM metadata WHERE name = 'maxzoom')";
/// The header of gzip has a date.
const TILES: &str = "SELECT tile_column, tile_row, substr(tile_data, iif(substr(tile_data, 1, 2) = x'1f8b', 11, 1))
    FROM tiles WHERE zoom_level = ";

/// Such tiles have no features.
pub(super) fn are_pictures(path: &Path) -> bool {
    let format = |file: Connection| {
        file.query_one("SELECT value FROM metadata WHERE name = 'format'", [], |row| row.get(0)).ok()
    };
    open(path).ok().and_then(format).is_some_and(|format: String| ["png", "jpg", "jpeg", "webp"].contains(&&*format))
}

pub(super) fn account(source: &Path, header: &mut Header) -> Result<()> {
    let file = open(source)?;
    let metadata = format!("SELECT name, value FROM metadata WHERE value != '' AND name NOT IN ({HARMLESS_METADATA})");
    for row in file.prepare(&metadata)?.query_map([], |row| <(String, String)>::try_from(row))? {
        let (name, value) = row?;
        header.state(name, value.as_str());
    }
    for level in file.prepare(OTHER_LEVELS)?.query_map([], |row| row.get::<_, i64>(0))? {
        let level = level?;
        let tiles = rows_hash(&file, &format!("{TILES}{level}"))?;
        tiles.into_iter().for_each(|hash| header.state_hash(format!("zoom level {level}"), hash));
    }
    let others = format!(
        r"SELECT name FROM sqlite_master WHERE type = 'table' AND name NOT IN ({READ_TABLES}) AND name NOT LIKE 'sqlite\_%' ESCAPE '\'"
    );
    for table in file.prepare(&others)?.query_map([], |row| row.get::<_, String>(0))? {
        let table = table?;
        let rows = rows_hash(&file, &format!("SELECT * FROM {}", quoted(&table)))?;
        rows.into_iter().for_each(|hash| header.state_hash(format!("table {table}"), hash));
    }
    Ok(())
}
