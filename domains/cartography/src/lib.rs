//! Reads vector maps from GeoJSON, GeoPackage, Shapefile, FlatGeobuf and CSV, and rasters from GeoTIFF, and matches their
//! features. Other formats are [`converted`] first.
//!
//! Each format hands its layers and features to a [`Map`](map::Map), which names them. They are taken to longitude and
//! latitude on WGS 84 by a [`Route`](crs::Route) that suits both versions. Nothing after that knows of a format or a CRS.

mod archive;
mod areas;
mod cell;
mod converted;
mod crs;
mod digest;
mod draft;
mod encoding;
mod formats;
mod gdal;
mod key;
mod map;
mod matching;
mod metadata;
mod naming;
mod options;
mod raster;
mod shape;
mod sidecars;
mod versions;

use std::path::{Path, PathBuf};

use converted::Foreign;
pub use converted::tiles::PictureTiles;
use formats::Format;
use imvar_api::{Match, Scene, Setting, Settings, Space};
use imvar_engine::{Domain, Edits, Excerpt, ReadError, Reader};
use options::Options;
pub use raster::{Georeference, picture_parts};

/// The domain of maps.
#[derive(Clone, Copy, Debug)]
pub struct Cartography;

impl Domain for Cartography {
    fn name(&self) -> &'static str {
        "cartography"
    }

    fn noun(&self) -> &'static str {
        "feature"
    }

    fn space(&self) -> Space {
        Space::GLOBE
    }

    fn recognises(&self, path: &Path) -> bool {
        Format::of(path).is_some_and(|format| format.is_map(path)) || Foreign::of(path).is_some()
    }

    fn shared_extensions(&self) -> &'static [&'static str] {
        &["tif", "tiff", "mbtiles"]
    }

    fn parts(&self, path: &Path) -> Vec<PathBuf> {
        let foreign = Foreign::of(path).map(|format| format.parts(path));
        foreign.or_else(|| Some(Format::of(path).filter(|format| format.is_map(path))?.parts(path))).unwrap_or_default()
    }

    fn essential_parts(&self, path: &Path) -> Vec<PathBuf> {
        match Format::of(path) {
            Some(Format::GeoTiff) if raster::is_placed(path) => raster::essential_parts(path),
            // Without a schema, every value is still compared.
            _ if Foreign::of(path) == Some(Foreign::Gml) => Vec::new(),
            _ => self.parts(path).into_iter().filter(|part| part.metadata().is_ok_and(|file| file.len() > 0)).collect(),
        }
    }

    fn settings(&self) -> &'static [Setting] {
        options::SETTINGS
    }

    fn reader(&self, settings: &Settings) -> Result<Box<dyn Reader>, String> {
        Ok(Box::new(Options::new(settings)?))
    }
}

impl Reader for Options {
    fn read(&self, path: &Path) -> Result<Scene<'static>, ReadError> {
        versions::one(path, self)
    }

    fn read_together(&self, paths: [&Path; 2]) -> Option<[Result<Scene<'static>, ReadError>; 2]> {
        Some(versions::both(paths, self))
    }

    fn excerpt(&self, paths: [&Path; 2]) -> Option<Excerpt> {
        formats::excerpt(Some(paths).filter(|it| it.map(Format::of) == [Some(Format::GeoPackage); 2])?, self)
    }

    fn reconcile(&self, versions: [Scene<'static>; 2]) -> Result<[Scene<'static>; 2], String> {
        Ok(naming::reconcile(versions))
    }

    fn pair(&self, baseline: &Scene, candidate: &Scene) -> Vec<Match> {
        matching::pair(baseline, candidate)
    }

    fn pair_edits(&self, baseline: &Scene, candidate: &Scene) -> Edits {
        matching::pair_edits(baseline, candidate)
    }
}
