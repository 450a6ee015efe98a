//! GeoPackage: tables of features in an SQLite file.

mod excerpt;
mod unread;

use std::error::Error;
use std::path::Path;

pub(crate) use excerpt::excerpt;
use imvar_api::Value;
use imvar_api::feature::{Field, FieldKind};
use percent_encoding::{NON_ALPHANUMERIC, percent_encode};
use rusqlite::types::ValueRef;
use rusqlite::{Connection, ErrorCode, OpenFlags, Row, Statement};
pub(crate) use unread::rows_hash;

use super::wkb;
use crate::cell::Cell;
use crate::crs::Stated;
use crate::draft::Draft;
use crate::map::{Features, Map};
use crate::options::Options;
use crate::shape::Shape;

type Result<T> = std::result::Result<T, Box<dyn Error>>;

const FORMAT: &str = "geopackage";
/// How the name of its write-ahead log ends.
pub(super) const LOG: &str = "-wal";
/// A table is read once from end to end, so few pages serve as well as many, and stay in the processor's cache.
const CACHED_PAGES: i32 = 32;

/// QGIS keeps its styles in a table beside the data.
const TABLES: &str = "SELECT table_name FROM gpkg_contents
    WHERE data_type IN ('features', 'attributes') AND table_name != 'layer_styles' ORDER BY table_name";
const GEOMETRY: &str = "SELECT column_name, organization, organization_coordsys_id, definition
    FROM gpkg_geometry_columns LEFT JOIN gpkg_spatial_ref_sys USING (srs_id) WHERE table_name = ?1 COLLATE NOCASE";
const WKT_2: &str = "SELECT ifnull(definition_12_063, '')
    FROM gpkg_geometry_columns LEFT JOIN gpkg_spatial_ref_sys USING (srs_id) WHERE table_name = ?1 COLLATE NOCASE";
/// The name and the type of each, and whether it is SQLite's own number of the row: any other primary key has an index.
const COLUMNS: &str = "SELECT name, upper(type), pk = 1 AND 'pk' NOT IN (SELECT origin FROM pragma_index_list(?1))
    FROM pragma_table_xinfo(?1) WHERE hidden != 1";

pub(super) fn read(path: &Path, options: &Options) -> std::result::Result<Draft, String> {
    let unreadable =
        |error: Box<dyn Error>| format!("it is cut off, damaged or no GeoPackage ({}).", explained(&*error));
    let file = open(path).map_err(unreadable)?;
    let tables = tables(&file).map_err(unreadable)?;
    let mut map = Map::new(FORMAT, &tables.iter().map(String::as_str).collect::<Vec<_>>(), options)?;
    for table in tables.iter().filter(|table| tables.len() == 1 || options.wants(table)) {
        read_layer(&file, table, &mut map).map_err(|error| format!("layer {table}: {}", explained(&*error)))?;
    }
    unread::add(&file, &tables, &mut map).map_err(unreadable)?;
    map.finish()
}

pub(crate) fn open(path: &Path) -> Result<Connection> {
    let flags = OpenFlags::SQLITE_OPEN_READ_ONLY | OpenFlags::SQLITE_OPEN_URI | OpenFlags::SQLITE_OPEN_NO_MUTEX;
    let mut file = Connection::open_with_flags(uri(path), flags)?;
    file.pragma_update(None, "trusted_schema", false)?;
    file.pragma_update(None, "cache_size", CACHED_PAGES)?;
    // SQLite takes what is missing of the last page for zeros.
    let (own_bytes, page_bytes) =
        (bytes_of(path), file.pragma_query_value(None, "page_size", |row| row.get::<_, u32>(0))?);
    if !own_bytes.is_multiple_of(page_bytes.into()) {
        return Err("it ends within a page".into());
    }
    limit_work(&mut file, own_bytes + log_bytes(path))?;
    Ok(file)
}

/// Even a reader leaves files beside a database with a write-ahead log, unless it is told that nothing can change.
/// That would pass over the edits of a GIS that still has it open, so a log that is there is read.
fn uri(path: &Path) -> String {
    let place = percent_encode(path.as_os_str().as_encoded_bytes(), NON_ALPHANUMERIC);
    format!("file:{place}?immutable={}", u8::from(log_bytes(path) == 0))
}

fn log_bytes(path: &Path) -> u64 {
    let mut log = path.as_os_str().to_owned();
    log.push(LOG);
    bytes_of(log.as_ref())
}

fn bytes_of(path: &Path) -> u64 {
    path.metadata().map_or(0, |file| file.len())
}

/// A layer may be a view, and a view may never end. Reading a table takes under one step of SQLite's for each byte.
fn limit_work(file: &mut Connection, bytes: u64) -> Result<()> {
    const STEPS_PER_BYTE: u64 = 100;
    const STEPS_PER_CHECK: u16 = 10_000;
    let mut left = bytes.saturating_mul(STEPS_PER_BYTE) / u64::from(STEPS_PER_CHECK) + 100;
    let is_spent = move || {
        left = left.saturating_sub(1);
        left == 0
    };
    Ok(file.progress_handler(STEPS_PER_CHECK.into(), Some(is_spent))?)
}

fn explained(error: &(dyn Error + 'static)) -> String {
    match error.downcast_ref().and_then(rusqlite::Error::sqlite_error_code) {
        Some(ErrorCode::OperationInterrupted) => "a view takes too long. Export it as a table".to_owned(),
        _ => error.to_string(),
    }
}

pub(crate) fn tables(file: &Connection) -> Result<Vec<String>> {
    Ok(file.prepare(TABLES)?.query_map([], |row| row.get(0))?.collect::<rusqlite::Result<_>>()?)
}

#[derive(PartialEq)]
struct Table<'n> {
    name: &'n str,
    columns: Vec<Column>,
    geometry: Option<(String, Stated)>,
}

#[derive(PartialEq)]
struct Column {
    field: Field,
    is_single_precision: bool,
}

fn read_layer(file: &Connection, name: &str, map: &mut Map) -> Result<()> {
    let table = Table::new(file, name)?;
    let (mut query, mut features) = (table.query(file)?, table.begin(map)?);
    let (mut rows, mut shape, mut count) = (query.query([])?, Shape::default(), 0);
    while let Some(row) = rows.next()? {
        count += 1;
        table.add(row, count, &mut features, &mut shape)?;
    }
    Ok(())
}

/// Visits each value of a layer with the name of its column, and returns how many rows have a geometry.
pub(crate) fn each_value(file: &Connection, name: &str, mut visit: impl FnMut(&str, Value)) -> Result<usize> {
    let table = Table::new(file, name)?;
    let (mut query, mut geometries) = (table.query(file)?, 0);
    let mut rows = query.query([])?;
    while let Some(row) = rows.next()? {
        geometries += usize::from(table.geometry(row).is_some());
        for (index, column) in table.columns.iter().enumerate().filter(|&(index, _)| Some(index) != table.id()) {
            visit(&column.field.name, table.cell(row, index).value());
        }
    }
    Ok(geometries)
}

impl<'n> Table<'n> {
    fn new(file: &Connection, name: &'n str) -> Result<Self> {
        let (geometry, mut columns) = (geometry_column(file, name)?, columns(file, name)?);
        columns.retain(|it| !geometry.as_ref().is_some_and(|(name, _)| name.eq_ignore_ascii_case(&it.field.name)));
        Ok(Self { name, columns, geometry })
    }

    /// The index of the column that numbers its rows.
    fn id(&self) -> Option<usize> {
        self.columns.iter().position(|column| column.field.kind == FieldKind::RowId)
    }

    /// Gives its columns, then its geometry.
    fn query<'f>(&self, file: &'f Connection) -> Result<Statement<'f>> {
        self.select(file, &self.id().map(|id| format!("ORDER BY {}", id + 1)).unwrap_or_default())
    }

    /// Gives the row that has some value in a column.
    fn query_by_id<'f>(&self, file: &'f Connection, id: usize) -> Result<Statement<'f>> {
        self.select(file, &format!("WHERE {} = ?1", quoted(&self.columns[id].field.name)))
    }

    fn select<'f>(&self, file: &'f Connection, clause: &str) -> Result<Statement<'f>> {
        let selected = self.quoted_names().collect::<Vec<_>>().join(", ");
        Ok(file.prepare(&format!("SELECT {selected} FROM {} {clause}", quoted(self.name)))?)
    }

    /// Those of its columns, then that of its geometry.
    fn quoted_names(&self) -> impl Iterator<Item = String> {
        let names = self.columns.iter().map(|column| &column.field.name).chain(self.geometry.iter().map(|it| &it.0));
        names.map(|name| quoted(name))
    }

    fn begin<'m, 'o>(&self, map: &'m mut Map<'o>) -> Result<Features<'m, 'o>> {
        let fields = self.columns.iter().map(|column| column.field.clone()).collect();
        // TopoJSON comes through GDAL with no CRS. Any position that is no longitude and latitude is an error.
        let stated = |(_, crs): &(_, Stated)| match crs {
            Stated::Nothing if map.options.crs.is_none() => Stated::Text("CRS84".to_owned()),
            _ => crs.clone(),
        };
        Ok(map.layer(self.name, self.geometry.as_ref().map(stated), fields)?)
    }

    /// `count` stands in for the id of a row that has none.
    fn add(&self, row: &Row, count: i64, features: &mut Features, shape: &mut Shape) -> Result<()> {
        let cells: Vec<_> = (0..self.columns.len()).map(|index| (index, self.cell(row, index))).collect();
        let id = if let Some(Value::Integer(id)) = self.id().map(|id| cells[id].1.value()) { id } else { count };
        draw(self.geometry(row), shape).map_err(|why| format!("fid {id}: {why}."))?;
        Ok(features.add(id, &cells, shape)?)
    }

    fn cell<'r>(&self, row: &'r Row, index: usize) -> Cell<'r> {
        self.columns[index].cell(row.get_ref_unwrap(index))
    }

    fn geometry<'r>(&self, row: &'r Row) -> Option<&'r [u8]> {
        as_geometry(self.geometry.as_ref().map(|_| row.get_ref_unwrap(self.columns.len()))?)
    }
}

/// What is neither null nor bytes gives a byte that is no geometry.
fn as_geometry(value: ValueRef<'_>) -> Option<&[u8]> {
    (value != ValueRef::Null).then(|| value.as_bytes().ok().filter(|bytes| !bytes.is_empty()).unwrap_or(&[0]))
}

fn draw(geometry: Option<&[u8]>, shape: &mut Shape) -> std::result::Result<(), String> {
    shape.clear();
    geometry.map_or(Ok(()), |blob| wkb::read_geopackage(blob, shape))
}

fn geometry_column(file: &Connection, table: &str) -> Result<Option<(String, Stated)>> {
    if !file.table_exists(None, "gpkg_geometry_columns")? {
        return Ok(None);
    }
    let mut query = file.prepare(GEOMETRY)?;
    let mut rows = query.query([table])?;
    let Some(row) = rows.next()? else { return Ok(None) };
    let text = |index| row.get::<_, Option<String>>(index).map(Option::unwrap_or_default);
    // The two systems of the organisation `NONE` that every GeoPackage has stand for "undefined".
    let code = row.get::<_, Option<i64>>(2)?.unwrap_or_default();
    // GDAL has a third. A system that WKT 1 cannot express is in an extension's column.
    let mut wkt = text(3)?;
    if !wkt.contains('[') && file.column_exists(None, "gpkg_spatial_ref_sys", "definition_12_063")? {
        wkt = file.query_row(WKT_2, [table], |row| row.get(0))?;
    }
    let is_undefined = code <= 0 || wkt.starts_with(r#"LOCAL_CS["Undefined"#);
    let crs = if is_undefined { Stated::Nothing } else { Stated::of(&text(1)?, code, &wkt) };
    Ok(Some((text(0)?, crs)))
}

fn columns(file: &Connection, table: &str) -> Result<Vec<Column>> {
    let column = |row: &Row| {
        let (name, declared): (String, String) = (row.get(0)?, row.get(1)?);
        let kind = match declared.as_str() {
            "INTEGER" if row.get(2)? => FieldKind::RowId,
            "BOOLEAN" => FieldKind::Flag,
            "FLOAT" | "DOUBLE" | "REAL" => FieldKind::Real,
            "DATE" | "DATETIME" => FieldKind::Date,
            _ if declared.contains("INT") => FieldKind::Integer,
            _ if declared.starts_with("TEXT") => FieldKind::Text,
            _ => FieldKind::Unknown,
        };
        Ok(Column { field: Field::new(name, kind), is_single_precision: declared == "FLOAT" })
    };
    Ok(file.prepare(COLUMNS)?.query_map([table], column)?.collect::<rusqlite::Result<_>>()?)
}

impl Column {
    fn cell<'r>(&self, value: ValueRef<'r>) -> Cell<'r> {
        match value {
            ValueRef::Null => Cell::NULL,
            ValueRef::Integer(integer) if self.field.kind == FieldKind::Flag => Cell::of(integer != 0),
            ValueRef::Integer(integer) => Cell::of(integer),
            ValueRef::Real(real) if self.is_single_precision && f64::from(real as f32).to_bits() == real.to_bits() => {
                Cell::single(real as f32)
            }
            ValueRef::Real(real) => Cell::number(real),
            ValueRef::Text(text) => str::from_utf8(text).map_or_else(|_| Cell::bytes(text), |it| Cell::text(it.into())),
            ValueRef::Blob(bytes) => Cell::bytes(bytes),
        }
    }
}

/// A name as an SQL identifier, whatever it holds.
pub(crate) fn quoted(name: &str) -> String {
    format!("\"{}\"", name.replace('"', "\"\""))
}
