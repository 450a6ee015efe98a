//! The file formats. Each reads its layers into a [`Map`](crate::map::Map).

mod csv;
mod cursor;
mod flatgeobuf;
mod geojson;
pub(crate) mod geopackage;
mod json;
mod shapefile;
mod wkb;
mod wkt;

use std::fs::File;
use std::io::{BufReader, Read};
use std::path::{Path, PathBuf};

pub(crate) use geopackage::excerpt;
use imvar_engine::ReadError;
pub(crate) use json::json_type;

use crate::draft::Draft;
use crate::options::Options;
use crate::{raster, sidecars};

/// Of a file that is read whole, as GeoJSON and a shapefile are. It is as much as the latter can hold.
const MOST_BYTES: u64 = 4 << 30;
const BUFFER_BYTES: usize = 64 << 10;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Format {
    GeoJson,
    Json,
    GeoPackage,
    Shapefile,
    Zip,
    FlatGeobuf,
    Csv,
    GeoTiff,
}

impl Format {
    pub(crate) fn of(path: &Path) -> Option<Self> {
        match path.extension()?.to_str()?.to_ascii_lowercase().as_str() {
            "geojson" | "geojsonl" | "geojsons" => Some(Self::GeoJson),
            "json" => Some(Self::Json),
            "gpkg" => Some(Self::GeoPackage),
            "shp" => Some(Self::Shapefile),
            "zip" | "shz" => Some(Self::Zip),
            "fgb" => Some(Self::FlatGeobuf),
            "csv" => Some(Self::Csv),
            "tif" | "tiff" => Some(Self::GeoTiff),
            _ => None,
        }
    }

    /// JSON, CSV, TIFF and zip files hold all sorts of things. JSON or a zip file that cannot be looked into counts, so that it becomes an error.
    pub(crate) fn is_map(self, path: &Path) -> bool {
        const TYPES: [&str; 6] =
            ["feature", "featurecollection", "geometrycollection", "point", "linestring", "polygon"];
        match (self, File::open(path)) {
            _ if path.is_dir() => false,
            (Self::GeoTiff, _) => raster::is_placed(path),
            (Self::Json, Ok(file)) if file.metadata().is_ok_and(|it| it.len() > 0) => {
                json_type(path).is_some_and(|kind| TYPES.contains(&kind.trim_start_matches("multi")))
            }
            (Self::Zip, Ok(file)) => shapefile::may_be_in_zip(file),
            (Self::Csv, file) => file.is_ok_and(csv::is_map),
            _ => true,
        }
    }

    /// The files beside a map that are read with it.
    pub(crate) fn parts(self, path: &Path) -> Vec<PathBuf> {
        let beside = |extension: &&str| sidecars::in_place_of_extension(path, extension);
        match self {
            Self::Shapefile => shapefile::SIDECARS.iter().filter_map(beside).collect(),
            Self::Csv => csv::SIDECARS.iter().filter_map(beside).collect(),
            Self::GeoPackage => sidecars::after_name(path, geopackage::LOG).into_iter().collect(),
            Self::GeoTiff => raster::parts(path),
            Self::GeoJson | Self::Json | Self::Zip | Self::FlatGeobuf => Vec::new(),
        }
    }
}

pub(crate) fn read(path: &Path, options: &Options) -> Result<Draft, ReadError> {
    if path.metadata()?.len() == 0 {
        return Err(ReadError::new("the file is empty. Did the export fail?"));
    }
    let stem = path.file_stem().unwrap_or_default().to_string_lossy();
    let scene = match Format::of(path) {
        Some(Format::GeoJson | Format::Json) => return geojson::read(&read_file(path)?, &stem, options),
        Some(Format::GeoTiff) => raster::read(path, options),
        Some(Format::GeoPackage) => geopackage::read(path, options),
        Some(Format::Shapefile) => shapefile::read(path, options),
        Some(Format::Zip) => shapefile::read_zip(File::open(path)?, options),
        Some(Format::FlatGeobuf) => flatgeobuf::read(BufReader::with_capacity(BUFFER_BYTES, File::open(path)?), &stem, options),
        Some(Format::Csv) => return csv::read(path, &stem, options),
        None => Err("a map must be named .geojson, .json, .gpkg, .shp, .zip, .fgb, .csv or .tif, or be in a format that GDAL converts.".to_owned()),
    };
    scene.map_err(ReadError::new)
}

pub(crate) fn read_file(path: &Path) -> std::io::Result<Vec<u8>> {
    let file = File::open(path)?;
    let size = file.metadata()?.len();
    read_whole(file, size)
}

/// Reads no more than was stated, so that a zip file cannot inflate without end.
pub(crate) fn read_whole(source: impl Read, stated: u64) -> std::io::Result<Vec<u8>> {
    if stated > MOST_BYTES {
        return Err(std::io::Error::other(format!("it is larger than the limit of {} GiB", MOST_BYTES >> 30)));
    }
    let mut bytes = Vec::new();
    source.take(stated).read_to_end(&mut bytes)?;
    Ok(bytes)
}
