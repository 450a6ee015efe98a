//! Reads pictures from PNG, JPEG, WebP and TIFF, and sets of map tiles from folders and MBTiles.
//!
//! A scene holds no pixels. Two versions are compared as they are read, by [`imvar_pixels`], and the patches that changed
//! become their objects. See [`imvar_api::picture`] for those scenes.

mod changes;
mod file;
mod ground;
mod options;
mod plates;
mod tiles;

use std::path::{Path, PathBuf};

use imvar_api::{Comparison, Match, Scene, Setting, Settings, Space};
use imvar_engine::files::has_extension;
use imvar_engine::{Domain, Plate, ReadError, Reader};
use imvar_pixels::decode;
use options::Options;

const EXTENSIONS: [&str; 6] = ["png", "jpg", "jpeg", "webp", "tif", "tiff"];

/// A sentence, with the version that it is about: 0 for the baseline, and 1 for the candidate.
type Fault = (usize, String);

/// The domain of rendered maps, screenshots and other pictures.
#[derive(Clone, Copy, Debug)]
pub struct Pictures;

fn is_picture_file(path: &Path) -> bool {
    has_extension(path, &EXTENSIONS) && !path.is_dir()
}

impl Pictures {
    /// Whether a file in grey, or with a palette, has so many shades that it is more likely a picture than a mask.
    pub fn resemble(path: &Path) -> bool {
        is_picture_file(path) && (decode::is_in_colour(path) || file::has_many_shades(path))
    }
}

impl Domain for Pictures {
    fn name(&self) -> &'static str {
        "picture"
    }

    fn noun(&self) -> &'static str {
        "patch"
    }

    fn space(&self) -> Space {
        Space::PIXELS
    }

    fn recognises(&self, path: &Path) -> bool {
        is_picture_file(path) || tiles::is_set(path)
    }

    /// A PNG or a TIFF in grey, or with a palette, is more likely a mask or a map of classes.
    fn claims(&self, path: &Path) -> bool {
        self.recognises(path) && (!has_extension(path, &["png", "tif", "tiff"]) || decode::is_in_colour(path))
    }

    fn shared_extensions(&self) -> &'static [&'static str] {
        &["png", "tif", "tiff", "mbtiles"]
    }

    fn parts(&self, path: &Path) -> Vec<PathBuf> {
        if is_picture_file(path) { imvar_cartography::picture_parts(path, false) } else { Vec::new() }
    }

    fn essential_parts(&self, path: &Path) -> Vec<PathBuf> {
        if is_picture_file(path) { imvar_cartography::picture_parts(path, true) } else { Vec::new() }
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
        let version = if tiles::is_set(path) { tiles::read(path, self) } else { file::read(path, self) };
        Ok(version.map_err(ReadError::new)?.scene().finish())
    }

    fn read_together(&self, paths: [&Path; 2]) -> Option<[Result<Scene<'static>, ReadError>; 2]> {
        let changes = match paths.map(tiles::is_set) {
            [true, true] => tiles::compare(paths, self),
            [false, false] => file::compare(paths, self),
            _ => Err((1, "a set of tiles can only be compared with another.".to_owned())),
        };
        Some(match changes {
            Ok(changes) => changes.into_scenes(self).map(Ok),
            Err((faulty, why)) => {
                let nothing = || imvar_api::SceneBuilder::new(Space::PIXELS, "").finish();
                [0, 1].map(|side| if side == faulty { Err(ReadError::new(&*why)) } else { Ok(nothing()) })
            }
        })
    }

    fn plates(&self, paths: [Option<&Path>; 2], comparison: &Comparison) -> Vec<Plate> {
        let of_side = |side: usize| paths[side].and_then(|path| plates::of(path, side, comparison, self).ok());
        (0..2).filter_map(of_side).flatten().collect()
    }

    fn pair(&self, baseline: &Scene, _candidate: &Scene) -> Vec<Match> {
        (0..baseline.objects().len()).map(|index| Match::new(index, index)).collect()
    }
}
