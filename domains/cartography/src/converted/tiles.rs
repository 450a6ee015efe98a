//! MBTiles: GDAL converts the tiles of the highest zoom level, unless they are pictures.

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

/// An MBTiles file of pictures, for the domain that compares their pixels.
pub struct PictureTiles(Connection);

impl PictureTiles {
    /// Whether a file says that its tiles are pictures.
    pub fn are_in(path: &Path) -> bool {
        are_pictures(path)
    }

    /// Opens a file, and states all that it holds besides its tiles.
    pub fn open(path: &Path, header: &mut Header) -> std::result::Result<Self, String> {
        let opened = open(path).and_then(|file| state_all_but_tiles(&file, header).map(|()| Self(file)));
        // These show in the tiles themselves, and GDAL makes the description of the file's name.
        ["format", "minzoom", "maxzoom", "description"].into_iter().for_each(|name| header.make_incidental(name));
        opened.map_err(damaged)
    }

    /// The zoom level, the column and the row of each tile. Rows count from the south.
    pub fn places(&self) -> std::result::Result<Vec<[u32; 3]>, String> {
        let mut query = self.0.prepare("SELECT zoom_level, tile_column, tile_row FROM tiles").map_err(damaged)?;
        let places = query.query_map([], |row| <(u32, u32, u32)>::try_from(row).map(Into::into));
        places.and_then(Iterator::collect).map_err(damaged)
    }

    /// The file of the tile at one of those places.
    pub fn tile(&self, place: [u32; 3]) -> std::result::Result<Vec<u8>, String> {
        let query = "SELECT tile_data FROM tiles WHERE zoom_level = ? AND tile_column = ? AND tile_row = ?";
        self.0.query_one(query, place, |row| row.get(0)).map_err(damaged)
    }
}

fn damaged(why: impl std::fmt::Display) -> String {
    format!("it is cut off, damaged or no MBTiles ({why}).")
}

pub(super) fn account(source: &Path, header: &mut Header) -> Result<()> {
    let file = open(source)?;
    for level in file.prepare(OTHER_LEVELS)?.query_map([], |row| row.get::<_, i64>(0))? {
        let level = level?;
        let tiles = rows_hash(&file, &format!("{TILES}{level}"))?;
        tiles.into_iter().for_each(|hash| header.state_hash(format!("zoom level {level}"), hash));
    }
    state_all_but_tiles(&file, header)
}

fn state_all_but_tiles(file: &Connection, header: &mut Header) -> Result<()> {
    let metadata = format!("SELECT name, value FROM metadata WHERE value != '' AND name NOT IN ({HARMLESS_METADATA})");
    for row in file.prepare(&metadata)?.query_map([], |row| <(String, String)>::try_from(row))? {
        let (name, value) = row?;
        header.state(name, value.as_str());
    }
    let others = format!(
        r"SELECT name FROM sqlite_master WHERE type = 'table' AND name NOT IN ({READ_TABLES}) AND name NOT LIKE 'sqlite\_%' ESCAPE '\'"
    );
    for table in file.prepare(&others)?.query_map([], |row| row.get::<_, String>(0))? {
        let table = table?;
        let rows = rows_hash(file, &format!("SELECT * FROM {}", quoted(&table)))?;
        rows.into_iter().for_each(|hash| header.state_hash(format!("table {table}"), hash));
    }
    Ok(())
}
