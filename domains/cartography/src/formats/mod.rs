//! The file formats. Each reads its layers into a [`Map`](crate::map::Map).

mod cursor;
mod flatgeobuf;
mod geojson;
mod geopackage;
mod shapefile;
mod wkb;

use std::fs::File;
use std::io::Read;
use std::path::Path;

pub(crate) use geopackage::excerpt;
use imvar_api::Scene;
use imvar_engine::ReadError;
pub(crate) use shapefile::Encoding;

use crate::options::Options;

/// Of a file that is read whole, which a GeoPackage is not. It is as much as a shapefile can hold.
const MOST_BYTES: u64 = 4 << 30;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Format {
    GeoJson,
    Json,
    GeoPackage,
    Shapefile,
    Zip,
    FlatGeobuf,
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
            _ => None,
        }
    }

    /// JSON and zip files hold all sorts of things. One that cannot be looked into counts, so that it becomes an error.
    pub(crate) fn is_map(self, path: &Path) -> bool {
        const OPENING_BYTES: u64 = 4096;
        let mut opening = Vec::new();
        match (self, File::open(path)) {
            _ if path.is_dir() => false,
            (Self::Json, Ok(file)) if file.metadata().is_ok_and(|it| it.len() > 0) => {
                file.take(OPENING_BYTES).read_to_end(&mut opening).is_err()
                    || String::from_utf8_lossy(&opening).contains("\"Feature")
            }
            (Self::Zip, Ok(file)) => shapefile::may_be_in_zip(file),
            _ => true,
        }
    }
}

pub(crate) fn read(path: &Path, options: &Options) -> Result<Scene<'static>, ReadError> {
    if path.metadata()?.len() == 0 {
        return Err(ReadError::new("the file is empty. Did the export fail?"));
    }
    let stem = path.file_stem().unwrap_or_default().to_string_lossy();
    let scene = match Format::of(path) {
        Some(Format::GeoJson | Format::Json) => return geojson::read(&read_file(path)?, &stem, options),
        Some(Format::GeoPackage) => geopackage::read(path, options),
        Some(Format::Shapefile) => shapefile::read(path, options),
        Some(Format::Zip) => shapefile::read_zip(File::open(path)?, options),
        Some(Format::FlatGeobuf) => flatgeobuf::read(&read_file(path)?, &stem, options),
        None => Err("a map must be named .geojson, .json, .gpkg, .shp, .zip or .fgb.".to_owned()),
    };
    scene.map_err(ReadError::new)
}

fn read_file(path: &Path) -> std::io::Result<Vec<u8>> {
    let file = File::open(path)?;
    let size = file.metadata()?.len();
    read_whole(file, size)
}

/// Reads no more than was stated, so that a zip file cannot inflate without end.
fn read_whole(source: impl Read, stated: u64) -> std::io::Result<Vec<u8>> {
    if stated > MOST_BYTES {
        return Err(std::io::Error::other(format!("it is larger than the limit of {} GiB", MOST_BYTES >> 30)));
    }
    let mut bytes = Vec::new();
    source.take(stated).read_to_end(&mut bytes)?;
    Ok(bytes)
}
