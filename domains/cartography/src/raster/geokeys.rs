//! The keys of GeoTIFF 1.1, which give a raster's CRS.

use std::collections::BTreeMap;
use std::ops::RangeInclusive;
use std::path::Path;

use imvar_pixels::tiff::Tiff;
use tiff::tags::Tag;

use super::statements::{Item, Items};
use super::{Result, tags, unreadable};
use crate::crs::{self, Stated, Wkt};
use crate::gdal;

const MODEL_TYPE: u16 = 1024;
const RASTER_TYPE: u16 = 1025;
const GEODETIC_CRS: u16 = 2048;
const PROJECTED_CRS: u16 = 3072;
const VERTICAL_CRS: u16 = 4096;
const VERTICAL_UNIT: u16 = 4099;
/// Names for people.
const CITATIONS: [u16; 4] = [1026, 2049, 3073, 4097];
/// Those of which GDAL makes a CRS that has no code.
const OF_OWN_CRS: [RangeInclusive<u16>; 3] = [MODEL_TYPE..=MODEL_TYPE, GEODETIC_CRS..=2062, PROJECTED_CRS..=3096];

/// A real file has a few dozen.
const MOST_KEYS: usize = 256;

/// Values that keys take.
const PROJECTED_MODEL: u16 = 1;
const GEOGRAPHIC_MODEL: u16 = 2;
const CELL_IS_AREA: u16 = 1;
const CELL_IS_POINT: u16 = 2;
const USER_DEFINED: u16 = 32767;
const UNITS: [(u16, &str); 3] = [(9001, "metre"), (9002, "foot"), (9003, "US survey foot")];

#[derive(Debug)]
enum Key {
    Code(u16),
    Numbers(Vec<f64>),
    Text(String),
}

pub(super) struct GeoKeys(BTreeMap<u16, Key>);

impl GeoKeys {
    pub(super) fn read(tiff: &mut Tiff) -> Result<Self> {
        let directory = tiff.find_tag_unsigned_vec::<u16>(Tag::GeoKeyDirectoryTag).map_err(unreadable)?;
        let (directory, numbers) = (directory.unwrap_or_default(), tags::numbers(tiff, Tag::GeoDoubleParamsTag)?);
        // A key cannot point further.
        let mut text = vec![0; 2 * usize::from(u16::MAX)];
        tiff.image_ifd().find_tag_bytes(Tag::GeoAsciiParamsTag, &mut text, 0).map_err(unreadable)?;
        let key = |&[key, tag, count, value]: &[u16; 4]| {
            let range = usize::from(value)..usize::from(value) + usize::from(count);
            let value = match Tag::from_u16_exhaustive(tag) {
                Tag::GeoDoubleParamsTag => Key::Numbers(numbers.get(range)?.to_vec()),
                Tag::GeoKeyDirectoryTag => Key::Numbers(directory.get(range)?.iter().copied().map(f64::from).collect()),
                Tag::GeoAsciiParamsTag => Key::Text(text[range].escape_ascii().to_string()),
                _ => Key::Code(value),
            };
            Some((key, value))
        };
        // Some programs pad the list with zeros.
        let entries = directory.get(4..).unwrap_or_default().as_chunks::<4>().0.iter().filter(|[key, ..]| *key != 0);
        let keys =
            Some(entries).filter(|entries| entries.clone().count() <= MOST_KEYS).and_then(|all| all.map(key).collect());
        keys.map(Self).ok_or_else(|| "its GeoKeys are damaged.".to_owned())
    }

    pub(super) fn are_cells_points(&self) -> bool {
        self.code(RASTER_TYPE) == Some(CELL_IS_POINT)
    }

    pub(super) fn has_heights(&self) -> bool {
        self.0.contains_key(&VERTICAL_CRS)
    }

    fn code(&self, key: u16) -> Option<u16> {
        match self.0.get(&key) {
            Some(&Key::Code(code @ 1..USER_DEFINED)) => Some(code),
            _ => None,
        }
    }

    /// Each key that is no part of it, and does not merely repeat what its code means, goes into `items`.
    pub(super) fn crs(mut self, path: &Path, items: &mut Items) -> Option<Stated> {
        self.0.retain(|&key, value| !matches!((key, value), (RASTER_TYPE, Key::Code(CELL_IS_AREA | CELL_IS_POINT))));
        let is_geographic = self.code(MODEL_TYPE) == Some(GEOGRAPHIC_MODEL);
        let code_key = if is_geographic { GEODETIC_CRS } else { PROJECTED_CRS };
        let (flat, vertical) = (self.code(code_key), self.code(VERTICAL_CRS));
        let crs = match (flat, vertical) {
            _ if self.0.is_empty() => return None,
            (Some(flat), Some(vertical)) => format!("EPSG:{flat}+{vertical}"),
            (Some(flat), None) => format!("EPSG:{flat}"),
            (None, _) => self.own_crs(path, is_geographic),
        };
        if vertical.is_none() {
            self.0.retain(|&key, value| !matches!((key, value), (VERTICAL_CRS, Key::Code(0 | USER_DEFINED))));
            if let Some((_, unit)) = UNITS.iter().find(|&&(code, _)| self.code(VERTICAL_UNIT) == Some(code)) {
                items.set(Some(0), Item::Unit, unit);
                self.0.remove(&VERTICAL_UNIT);
            }
        }
        let is_read = |key: u16| match flat {
            Some(_) if key == MODEL_TYPE => matches!(self.code(key), Some(PROJECTED_MODEL | GEOGRAPHIC_MODEL)),
            Some(_) => key == code_key || (key == VERTICAL_CRS && vertical.is_some()),
            None => OF_OWN_CRS.iter().any(|keys| keys.contains(&key)),
        };
        for (&key, value) in self.0.iter().filter(|&(key, _)| !is_read(*key) && !CITATIONS.contains(key)) {
            let code = if key < VERTICAL_CRS { flat } else { vertical };
            let definition = code.and_then(|code| crs::definition_of(&format!("EPSG:{code}")));
            if !definition.as_deref().and_then(Wkt::parse).is_some_and(|definition| is_implied(key, value, &definition))
            {
                items.other(None, format!("GeoKey {key}"), &value.text());
            }
        }
        Some(Stated::Text(crs))
    }

    /// Without GDAL, all that can be told of such a system is whether another file has the same keys.
    fn own_crs(&self, path: &Path, is_geographic: bool) -> String {
        std::path::absolute(path).ok().and_then(|path| gdal::wkt(path.to_str()?)).unwrap_or_else(|| {
            let digest = blake3::hash(format!("{:?}", self.0).as_bytes()).to_hex();
            let keyword = if is_geographic { "GEOGCS" } else { "LOCAL_CS" };
            format!("{keyword}[\"a CRS of its own ({})\"]", &digest[..12])
        })
    }
}

impl Key {
    fn text(&self) -> String {
        match self {
            Self::Code(code) => code.to_string(),
            Self::Numbers(numbers) => tags::listed(numbers),
            Self::Text(text) => text.clone(),
        }
    }
}

/// Whether a key says what the definition of the file's code does.
fn is_implied(key: u16, value: &Key, definition: &Wkt) -> bool {
    /// EPSG has two codes for the degree.
    const DEGREES: [u16; 2] = [9102, 9122];
    /// Programs derive a flattening or an axis from the others, and round it.
    const ROUNDING: f64 = 1e-9;
    let part = |keyword| definition.find(keyword);
    let has_code = |part: Option<&Wkt>, code: u16| part.and_then(Wkt::code) == Some(format!("EPSG:{code}"));
    let number = |keyword, index| part(keyword).and_then(|part: &Wkt| part.number(index));
    let is_near = |own: f64, other: Option<f64>| other.is_some_and(|other| (own - other).abs() <= ROUNDING * own.abs());
    let angular_unit = || part("GEOGCS")?.child("UNIT");
    match (key, value) {
        (GEODETIC_CRS, &Key::Code(code)) => has_code(part("GEOGCS"), code),
        (2050, &Key::Code(code)) => has_code(part("DATUM"), code),
        (2051, &Key::Code(code)) => has_code(part("PRIMEM"), code),
        (2052, &Key::Code(code)) => code == UNITS[0].0,
        (2054, &Key::Code(code)) if DEGREES.contains(&code) => {
            DEGREES.iter().any(|&code| has_code(angular_unit(), code))
        }
        (2054, &Key::Code(code)) => has_code(angular_unit(), code),
        (2056, &Key::Code(code)) => has_code(part("SPHEROID"), code),
        (3076 | VERTICAL_UNIT, &Key::Code(code)) => has_code(definition.child("UNIT"), code),
        (4098, &Key::Code(code)) => has_code(part("VERT_DATUM"), code),
        (2057, Key::Numbers(axis)) => axis.iter().all(|&axis| is_near(axis, number("SPHEROID", 1))),
        (2058, Key::Numbers(axis)) => {
            let minor =
                number("SPHEROID", 1).zip(number("SPHEROID", 2)).map(|(major, inverse)| major - major / inverse);
            axis.iter().all(|&axis| is_near(axis, minor))
        }
        (2059, Key::Numbers(inverse)) => inverse.iter().all(|&inverse| is_near(inverse, number("SPHEROID", 2))),
        (2061, Key::Numbers(longitude)) => longitude.iter().all(|&longitude| is_near(longitude, number("PRIMEM", 1))),
        (2062, Key::Numbers(shift)) => {
            shift.iter().zip(0..).all(|(&own, index)| is_near(own, number("TOWGS84", index).or(Some(0.0))))
        }
        _ => false,
    }
}
