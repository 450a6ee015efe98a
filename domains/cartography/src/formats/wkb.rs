//! Well-known binary, as GeoPackage wraps it or a CSV file spells it.
//!
//! `geozero` reads it too, but a coordinate at a time, with no bound on nesting, and it leaves arcs to its caller.

use imvar_api::Role;

use super::cursor::Cursor;
use crate::shape::{Position, Shape, ring_role};

/// Collections within collections. Real data has two levels.
const MOST_DEPTH: usize = 16;
/// The bit of a type's code by which PostGIS says that the code of a CRS follows.
const HAS_SRID: u32 = 1 << 29;

/// How a type of geometry is built. FlatGeobuf numbers the types alike.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Build {
    Point,
    Straight,
    Arcs,
    /// Rings that are plain lists of positions.
    Polygon,
    /// Curves that follow each other.
    Compound,
    /// Rings that are curves.
    CurvePolygon,
    Collection,
}

impl Build {
    pub(super) fn of(code: u32) -> Result<Self, String> {
        match code {
            1 => Ok(Self::Point),
            2 => Ok(Self::Straight),
            3 | 17 => Ok(Self::Polygon),
            4..=7 | 11 | 12 | 15 | 16 => Ok(Self::Collection),
            8 => Ok(Self::Arcs),
            9 => Ok(Self::Compound),
            10 => Ok(Self::CurvePolygon),
            _ => Err(format!("its geometry has the unknown type {code}")),
        }
    }

    /// Starts the path that a curve needs, unless it goes on with one.
    pub(super) fn begin(self, within: Within, shape: &mut Shape) -> Result<(), String> {
        let is_curve = matches!(self, Self::Straight | Self::Arcs | Self::Compound);
        if within.depth > MOST_DEPTH {
            return Err(format!("its geometry is nested more than {MOST_DEPTH} deep"));
        } else if within.is_in_path && !is_curve {
            return Err("its geometry is damaged".to_owned());
        } else if is_curve && !within.is_in_path {
            shape.start(Role::LINE);
        }
        Ok(())
    }

    /// Prepares for one of the parts of a geometry that has parts.
    pub(super) fn part(self, index: usize, within: Within, shape: &mut Shape) -> Within {
        if self == Self::CurvePolygon {
            shape.start(ring_role(index));
        }
        Within { depth: within.depth + 1, is_in_path: self != Self::Collection }
    }
}

/// Where a geometry stands in the one around it.
#[derive(Clone, Copy, Default)]
pub(super) struct Within {
    depth: usize,
    is_in_path: bool,
}

pub(super) fn read_geopackage(blob: &[u8], shape: &mut Shape) -> Result<(), String> {
    let mut bytes = Cursor(blob);
    let [b'G', b'P', _version, flags, _srs_id @ ..] = bytes.array::<8>()? else {
        return Err("its geometry is not in GeoPackage's form".to_owned());
    };
    let envelope = [0, 32, 48, 48, 64].get(usize::from(flags >> 1 & 7)).ok_or("its geometry is damaged")?;
    bytes.take(*envelope)?;
    read(&mut bytes, Within::default(), shape)
}

/// In hexadecimal digits.
pub(super) fn read_hex(text: &str, shape: &mut Shape) -> Result<(), String> {
    let byte = |at| u8::from_str_radix(text.get(at..at + 2)?, 16).ok();
    let bytes: Vec<_> = (0..text.len()).step_by(2).map(byte).collect::<Option<_>>().ok_or("it is damaged")?;
    let mut bytes = Cursor(&bytes);
    read(&mut bytes, Within::default(), shape)?;
    if bytes.0.is_empty() { Ok(()) } else { Err("it is damaged".to_owned()) }
}

/// The code that PostGIS puts into a geometry in hexadecimal digits.
pub(super) fn hex_srid(text: &str) -> Option<u32> {
    let number = |at: usize| {
        let number = u32::from_str_radix(text.get(at..at + 8)?, 16).ok()?;
        Some(if text.starts_with("01") { number.swap_bytes() } else { number })
    };
    number(10).filter(|_| text.starts_with('0') && number(2).is_some_and(|code| code & HAS_SRID != 0))
}

fn read(bytes: &mut Cursor, within: Within, shape: &mut Shape) -> Result<(), String> {
    let is_little = bytes.array()? == [1];
    let count = |bytes: &mut Cursor| bytes.array().map(if is_little { u32::from_le_bytes } else { u32::from_be_bytes });
    // ISO adds thousands for z and m, and the older form sets the highest bits.
    let code = count(bytes)?;
    if code & HAS_SRID != 0 {
        count(bytes)?;
    }
    let (thousands, kind) = ((code & 0xffff) / 1000, (code & 0xffff) % 1000);
    let (has_z, has_m) = (thousands & 1 != 0 || code >> 31 != 0, thousands & 2 != 0 || code >> 30 & 1 != 0);
    let layout = Layout { is_little, has_z, has_m, numbers: 2 + usize::from(has_z) + usize::from(has_m) };

    let build = Build::of(kind)?;
    build.begin(within, shape)?;
    let parts = if build == Build::Point { 1 } else { count(bytes)? };
    match build {
        Build::Point => shape.points(layout.positions(bytes, parts)?),
        Build::Straight => layout.extend(shape, bytes, parts)?,
        Build::Arcs => shape.extend_arcs(&layout.positions(bytes, parts)?.collect::<Vec<_>>())?,
        Build::Polygon => {
            for ring in 0..parts as usize {
                let length = count(bytes)?;
                layout.extend(shape.start(ring_role(ring)), bytes, length)?;
            }
        }
        _ => (0..parts as usize).try_for_each(|part| read(bytes, build.part(part, within, shape), shape))?,
    }
    Ok(())
}

/// A little-endian x and y, with no height and no measure.
#[inline]
pub(super) fn flat(&[x, y]: &[[u8; 8]; 2]) -> Position {
    [f64::from_le_bytes(x), f64::from_le_bytes(y), f64::NAN, f64::NAN]
}

#[derive(Clone, Copy)]
struct Layout {
    is_little: bool,
    has_z: bool,
    has_m: bool,
    numbers: usize,
}

impl Layout {
    fn extend(self, shape: &mut Shape, bytes: &mut Cursor, count: u32) -> Result<(), String> {
        // Nearly every file is like this, and a loop that knows it is five times as quick.
        if self.is_little && self.numbers == 2 {
            let (places, _) = bytes.take((count as usize).saturating_mul(16))?.as_chunks().0.as_chunks();
            shape.extend(places.iter().map(flat));
        } else {
            shape.extend(self.positions(bytes, count)?);
        }
        Ok(())
    }

    fn positions<'b>(
        self,
        bytes: &mut Cursor<'b>,
        count: u32,
    ) -> Result<impl Iterator<Item = Position> + use<'b>, String> {
        let (numbers, _) = bytes.take((count as usize).saturating_mul(self.numbers * 8))?.as_chunks();
        let number = move |bytes| if self.is_little { f64::from_le_bytes(bytes) } else { f64::from_be_bytes(bytes) };
        let position = move |it: &[[u8; 8]]| {
            let optional = |is_there, at: usize| if is_there { number(it[at]) } else { f64::NAN };
            [number(it[0]), number(it[1]), optional(self.has_z, 2), optional(self.has_m, self.numbers - 1)]
        };
        Ok(numbers.chunks_exact(self.numbers).map(position))
    }
}
