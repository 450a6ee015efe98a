//! CSV: a table with a column of geometries, or with two of coordinates.

mod layout;
mod values;

use std::fs::File;
use std::io::Read;
use std::path::Path;

use csv::StringRecord;
use imvar_api::feature::{Field, FieldKind};
use imvar_engine::ReadError;
use layout::{Layout, Places};
use values::Column;

use super::{geojson, read_file, wkb, wkt};
use crate::crs::Stated;
use crate::draft::Draft;
use crate::map::Map;
use crate::options::Options;
use crate::shape::Shape;
use crate::sidecars;

/// The files beside it that GDAL reads too: its CRS, and the types of its columns.
pub(super) const SIDECARS: [&str; 2] = ["prj", "csvt"];

const NO_PLACES: &str = "its header must name a column such as `WKT`, or two such as `lon` and `lat`.";

/// Whether its header has places.
pub(super) fn is_map(file: File) -> bool {
    const MOST_HEADER_BYTES: u64 = 1 << 16;
    let mut start = Vec::new();
    file.take(MOST_HEADER_BYTES).read_to_end(&mut start).is_ok()
        && Layout::of(&imvar_engine::text::decode(&start)).is_some()
}

pub(super) fn read(path: &Path, stem: &str, options: &Options) -> Result<Draft, ReadError> {
    let bytes = read_file(path)?;
    let text = imvar_engine::text::decode_any(&bytes);
    let layout = Layout::of(&text).ok_or_else(|| ReadError::new(NO_PLACES))?;
    let [prj, csvt] =
        SIDECARS.map(|extension| sidecars::in_place_of_extension(path, extension).as_deref().map(read_file));
    let [prj, csvt] =
        [prj.transpose()?, csvt.transpose()?].map(|bytes| Some(imvar_engine::text::decode(&bytes?).into_owned()));

    let mut columns = Column::all(&layout, csvt.as_deref());
    let mut srid = None;
    layout.each_row(&text, |row| {
        columns.iter_mut().for_each(|column| column.learn(row));
        let geometry = if let Places::Shapes(column) = layout.places { cell(row, column) } else { "" };
        let own = wkt::srid(geometry).0.or_else(|| wkb::hex_srid(geometry));
        match (own, srid) {
            (Some(own), Some(first)) if own != first => {
                return Err(format!("its SRID is {own}, after rows in {first}."));
            }
            _ => srid = srid.or(own),
        }
        Ok(())
    })?;

    let crs = match srid.map(|code| format!("EPSG:{code}")).or(prj) {
        Some(crs) => Stated::Text(crs),
        None if options.crs.is_some() => Stated::Nothing,
        // Any position that is no longitude and latitude is an error.
        None => Stated::Text("CRS84".to_owned()),
    };
    let mut map = Map::new("csv", &[stem], options).map_err(ReadError::new)?;
    map.scene().map().is_untyped = true;
    layout.title.iter().for_each(|line| map.header.state("the title", line.as_str()));
    let fields = columns.iter().map(|column| Field::new(&column.name, FieldKind::Unknown)).collect();
    let mut features = map.layer(stem, Some(crs), fields).map_err(ReadError::new)?;
    let (mut shape, mut id) = (Shape::default(), 0);
    layout.each_row(&text, |row| {
        id += 1;
        shape.clear();
        draw(row, &layout, &mut shape)?;
        features.add(id, &columns.iter().map(|column| column.cell(row)).enumerate().collect::<Vec<_>>(), &shape)
    })?;
    map.finish().map_err(ReadError::new)
}

/// Without the spaces or the NULs that an export of fixed width pads it with.
fn cell(row: &StringRecord, column: usize) -> &str {
    row.get(column).unwrap_or_default().trim_matches(|letter: char| letter.is_whitespace() || letter == '\0')
}

fn draw(row: &StringRecord, layout: &Layout, shape: &mut Shape) -> Result<(), String> {
    match layout.places {
        Places::Shapes(column) => {
            let drawn = match cell(row, column) {
                "" => Ok(()),
                json if json.starts_with('{') => geojson::read_geometry(json, shape),
                hex if hex.starts_with('0') => wkb::read_hex(hex, shape),
                text => wkt::read(wkt::srid(text).1, shape),
            };
            drawn.map_err(|why| format!("`{}` is no geometry: {}.", layout.names[column], why.trim_end_matches('.')))
        }
        Places::Coordinates(columns) if columns.iter().all(|&column| cell(row, column).is_empty()) => Ok(()),
        Places::Coordinates(columns) => {
            let [x, y] = columns.map(|column| {
                let (name, text) = (&layout.names[column], cell(row, column));
                let number =
                    text.replace(',', ".").replace('\u{2212}', "-").parse().ok().filter(|it: &f64| it.is_finite());
                number.ok_or_else(|| format!("`{name}` is \"{text}\", which is no number."))
            });
            shape.points([[x?, y?, f64::NAN, f64::NAN]]);
            Ok(())
        }
    }
}
