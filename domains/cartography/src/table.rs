//! A CSV file as a map. GDAL reads it, and turns a place that it cannot read into none, so those are looked for here.

use std::fs::File;
use std::io::Read;
use std::path::Path;

use csv::{ByteRecord, ReaderBuilder};
use imvar_engine::ReadError;

/// The names of the columns that make it a map.
const SHAPES: &str = "wkt,geometry,geom,the_geom,wkb_geometry";
const EASTINGS: &str = "x,lon,long,lng,longitude,easting";
const NORTHINGS: &str = "y,lat,latitude,northing";

pub(crate) const NO_PLACES: &str = "its first line must name a column such as `WKT`, or two such as `lon` and `lat`. \
    Is there a title above the header?";

pub(crate) struct Table {
    separator: u8,
    header: Vec<String>,
}

impl Table {
    /// `None` unless its header has places.
    pub(crate) fn open(path: &Path) -> Option<Self> {
        const MOST_HEADER_BYTES: u64 = 1 << 16;
        let is_csv = path.extension().is_some_and(|it| it.eq_ignore_ascii_case("csv")) && path.is_file();
        let table = |separator: u8| {
            let file = File::open(path).ok()?.take(MOST_HEADER_BYTES);
            let header = ReaderBuilder::new().delimiter(separator).from_reader(file).byte_headers().ok()?.clone();
            Some(Self { separator, header: header.iter().map(text).collect() })
        };
        let has_places = |table: &Self| table.shape_column().is_some() || table.coordinate_columns().is_some();
        b",;\t".iter().copied().filter(|_| is_csv).filter_map(table).find(has_places)
    }

    /// With which GDAL is to open it.
    pub(crate) fn open_options(keeps_places: bool) -> Vec<String> {
        vec![
            format!("GEOM_POSSIBLE_NAMES={SHAPES}"),
            format!("X_POSSIBLE_NAMES={EASTINGS}"),
            format!("Y_POSSIBLE_NAMES={NORTHINGS}"),
            format!("KEEP_GEOM_COLUMNS={}", if keeps_places { "YES" } else { "NO" }),
        ]
    }

    pub(crate) fn shape_column(&self) -> Option<&str> {
        Some(&self.header[self.column(SHAPES)?])
    }

    fn coordinate_columns(&self) -> Option<[usize; 2]> {
        Some([self.column(EASTINGS)?, self.column(NORTHINGS)?])
    }

    fn column(&self, names: &str) -> Option<usize> {
        self.header.iter().position(|column| names.split(',').any(|name| column.eq_ignore_ascii_case(name)))
    }

    /// A row has two numbers, or nothing in either column.
    pub(crate) fn check_coordinates(&self, path: &Path) -> Result<(), ReadError> {
        let Some(columns) = self.coordinate_columns() else { return Ok(()) };
        let mut rows = ReaderBuilder::new().delimiter(self.separator).flexible(true).from_reader(File::open(path)?);
        let mut row = ByteRecord::new();
        while rows.read_byte_record(&mut row).map_err(|error| ReadError::new(error.to_string()))? {
            let cells = columns.map(|column| text(row.get(column).unwrap_or_default()));
            let is_number = |cell: &str| cell.replace(',', ".").parse().is_ok_and(f64::is_finite);
            let wrong = (0..2).find(|&axis| !is_number(&cells[axis])).filter(|_| !cells.concat().is_empty());
            if let Some(axis) = wrong {
                let (line, name) = (row.position().map_or(0, csv::Position::line), &self.header[columns[axis]]);
                return Err(ReadError::at(
                    line as usize,
                    format!("`{name}` is \"{}\", which is no number.", cells[axis]),
                ));
            }
        }
        Ok(())
    }
}

fn text(cell: &[u8]) -> String {
    String::from_utf8_lossy(cell).trim().to_owned()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn checked(content: &str) -> Option<Result<(), ReadError>> {
        let file = tempfile::Builder::new().suffix(".CSV").tempfile().unwrap();
        std::fs::write(&file, content).unwrap();
        Some(Table::open(file.path())?.check_coordinates(file.path()))
    }

    #[test]
    fn a_place_is_two_numbers_or_nothing() {
        assert_eq!(checked("\u{feff}Lon;LAT;name\r\n9,1;50.2;A\r\n;;B\r\n"), Some(Ok(())));
        for (row, said) in [("ca. 9,50", "`lon` is \"ca. 9\""), ("9,", "`lat` is \"\""), ("NaN,50", "`lon` is \"NaN\"")]
        {
            let expected = ReadError::at(3, format!("{said}, which is no number."));
            assert_eq!(checked(&format!("lon,lat\n9,50\n{row}\n")), Some(Err(expected)));
        }
        assert_eq!(checked("Wells\nlon,lat\n9,50\n"), None);
    }
}
