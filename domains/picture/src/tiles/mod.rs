//! A set of map tiles in Web Mercator. Each zoom level is one large picture, and a layer of the scene.

mod comparison;
mod folder;

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};

pub(crate) use comparison::compare;
use imvar_cartography::PictureTiles;
use imvar_engine::Header;
use imvar_engine::files::has_extension;
use imvar_pixels::decode::{self, Source};
use rayon::prelude::*;

use crate::changes::Version;
use crate::file::Decoded;
use crate::options::Options;

/// With tiles of the largest side, the columns of cells at this level still have 32 bits.
const HIGHEST_ZOOM: u32 = 23;
const LARGEST_SIDE: u32 = 1024;

/// Rows count from the north.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Place {
    pub(crate) zoom: u32,
    pub(crate) x: u32,
    pub(crate) y: u32,
}

pub(crate) struct TileSet {
    store: Store,
    pub(crate) places: BTreeSet<Place>,
    /// Of its first tile, and so of all.
    pub(crate) side: u32,
    header: Header,
}

enum Store {
    Folder(BTreeMap<Place, PathBuf>),
    MbTiles(Mutex<PictureTiles>),
}

pub(crate) fn is_set(path: &Path) -> bool {
    if path.is_dir() { folder::is_set(path) } else { has_extension(path, &["mbtiles"]) && PictureTiles::are_in(path) }
}

/// Decodes every tile, so that one that is damaged is an error.
pub(crate) fn read(path: &Path, options: &Options) -> Result<Version, String> {
    let set = TileSet::open(path, options)?;
    let fault = set.places.par_iter().find_map_first(|&place| set.tile(place).err());
    fault.map_or_else(|| Ok(set.version()), Err)
}

impl Place {
    fn new([zoom, x, y]: [u32; 3]) -> Option<Self> {
        (zoom <= HIGHEST_ZOOM && x.max(y) >> zoom == 0).then_some(Self { zoom, x, y })
    }

    /// With its row counted from the other pole.
    fn flipped(self) -> Self {
        Self { y: (1 << self.zoom) - 1 - self.y, ..self }
    }

    pub(crate) fn layer(self) -> String {
        format!("zoom {}", self.zoom)
    }

    /// The level that a [`layer`](Self::layer) is.
    pub(crate) fn zoom_of(layer: &str) -> Option<u32> {
        layer.strip_prefix("zoom ")?.parse().ok()
    }
}

impl TileSet {
    pub(crate) fn open(path: &Path, options: &Options) -> Result<Self, String> {
        let mut header = Header::default();
        let (places, store) = if path.is_dir() {
            let files = folder::list(path, options.counts_from_south, &mut header)?;
            (files.keys().copied().collect(), Store::Folder(files))
        } else {
            let file = PictureTiles::open(path, &mut header)?;
            let places = file.places()?.into_iter().map(|place| Place::new(place).map(Place::flipped));
            let outside = || format!("a tile lies outside its zoom level, or past level {HIGHEST_ZOOM}.");
            (places.collect::<Option<BTreeSet<_>>>().ok_or_else(outside)?, Store::MbTiles(Mutex::new(file)))
        };
        let mut set = Self { store, places, side: 0, header };
        let &first = set.places.first().ok_or("it has no tiles.")?;
        set.side = set.source(first, set.bytes(first)?)?.facts.size[0];
        if set.side > LARGEST_SIDE || !set.side.is_multiple_of(16) {
            return Err(format!(
                "its tiles are {} pixels wide. That must be a multiple of 16, up to {LARGEST_SIDE}.",
                set.side
            ));
        }
        Ok(set)
    }

    fn version(&self) -> Version {
        let mut version = Version::new("tiles", [self.side; 2], self.header.clone());
        version.picture.tile_count = Some(self.places.len() as f64);
        version
    }

    /// Of a tile that it has.
    fn bytes(&self, place: Place) -> Result<Vec<u8>, String> {
        /// A PNG of the largest side that is not compressed at all has half of this.
        const MOST_BYTES: u64 = 16 << 20;
        match &self.store {
            Store::Folder(files) if files[&place].metadata().is_ok_and(|file| file.len() > MOST_BYTES) => {
                Err(self.fault(place, &format!("it is larger than the limit of {} MiB", MOST_BYTES >> 20)))
            }
            Store::Folder(files) => {
                std::fs::read(&files[&place]).map_err(|error| self.fault(place, &decode::Error::from(error)))
            }
            Store::MbTiles(file) => {
                let Place { zoom, x, y } = place.flipped();
                file.lock().unwrap_or_else(PoisonError::into_inner).tile([zoom, x, y])
            }
        }
    }

    fn fault(&self, place @ Place { zoom, x, y }: Place, why: &dyn std::fmt::Display) -> String {
        match &self.store {
            Store::Folder(files) => format!("{}: {why}", files[&place].display()),
            Store::MbTiles(_) => format!("tile {zoom}/{x}/{y}: {why}"),
        }
    }

    fn source(&self, place: Place, bytes: Vec<u8>) -> Result<Source, String> {
        Source::of_bytes(bytes).map_err(|error| self.fault(place, &error))
    }

    fn decode(&self, place: Place, bytes: Vec<u8>) -> Result<Decoded, String> {
        let source = self.source(place, bytes)?;
        if source.facts.size != [self.side; 2] || source.facts.others.iter().any(|other| other.may_show) {
            return Err(self.fault(place, &format!("it is not a still picture of {0} × {0} pixels.", self.side)));
        }
        Decoded::of(Ok(source)).map_err(|error| self.fault(place, &error))
    }

    /// One that it has.
    pub(crate) fn tile(&self, place: Place) -> Result<Decoded, String> {
        self.decode(place, self.bytes(place)?)
    }
}
