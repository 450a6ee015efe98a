//! Reads SVG, DXF, PDF, HPGL and rasters as a [`Drawing`]: its ink, which is the lines, fills, letters and pictures
//! that show on paper, in millimetres, with nothing left of the format.
//!
//! It does not know what a drawing is of. Whatever might show and cannot be applied becomes an [`Unread`], so that a
//! change in it can still be noticed.

mod area;
mod clip;
mod dashes;
mod drawing;
mod dxf;
mod flatten;
mod hpgl;
mod label;
mod memo;
mod paint;
mod pdf;
mod picture;
mod plotter;
mod raster;
mod sharpen;
mod stroke;
mod svg;
mod typeset;
mod visibility;

use std::fs::File;
use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher, Hash};
use std::io::Read;
use std::path::Path;

pub use dashes::Dashes;
pub use drawing::{Drawing, Format, Group, Nature, Tiling, Unread};
use imvar_engine::ReadError;
pub use label::{Label, Letter};
pub use memo::Memo;
pub use pdf::Tiles;
pub use picture::Pixels;
pub use raster::Scan;
pub use stroke::{Pen, Pointer, Stroke, StrokeStyle, TOUCHING_MM, Tip, diagonal};

/// The length of an inch.
pub const MM_PER_INCH: f64 = 25.4;
/// The largest file that is read. A graded nest of 150 pieces is under 2 MiB, so this leaves room for an embedded
/// photograph.
pub const MOST_BYTES: u64 = 64 << 20;
const CUT_OFF: &str = "the file is cut off. Was it written to the end?";

/// What a user knows of a file better than the file does.
#[derive(Clone, Copy, Default)]
#[non_exhaustive]
pub struct Options<'o> {
    /// The pixels to an inch of an SVG that has no physical size, or of a raster, whatever that says.
    pub dpi: Option<f64>,
    /// The side of the test square on a raster, which then gives its scale.
    pub test_square_mm: Option<f64>,
    /// The size of a DXF's unit.
    pub mm_per_unit: Option<f64>,
    /// How the pages of a PDF are tiles of one sheet, if their content does not tell.
    pub tiles: Option<Tiles>,
    /// Whether something with this [tag](Group::tags) matters so little that a fault in it makes it [`Unread`], and
    /// does not fail the file.
    pub excuses: Option<&'o dyn Fn(&str) -> bool>,
}

impl Options<'_> {
    fn excuses<'t>(&self, mut tags: impl Iterator<Item = &'t str>) -> bool {
        self.excuses.is_some_and(|excuses| tags.any(excuses))
    }
}

impl Format {
    /// The format that a file's name says, if [`read`] can read that.
    pub fn of(path: &Path) -> Option<Self> {
        Some(match path.extension()?.to_str()?.to_ascii_lowercase().as_str() {
            "svg" | "svgz" => Self::Svg,
            "dxf" => Self::Dxf,
            "pdf" => Self::Pdf,
            "plt" | "hpgl" | "hpg" | "hgl" => Self::Hpgl,
            "png" | "tif" | "tiff" | "jpg" | "jpeg" => Self::Raster,
            _ => return None,
        })
    }
}

/// Reads a file in the format that its name says, or else as an SVG.
pub fn read(path: &Path, options: &Options) -> Result<Drawing, ReadError> {
    let bytes = || {
        let file = File::open(path)?;
        let size = file.metadata()?.len();
        let bytes = read_all(file, size)?;
        if bytes.trim_ascii().is_empty() {
            Err(ReadError::new("the file is empty. Did the generator fail?"))
        } else {
            Ok(bytes)
        }
    };
    match Format::of(path).unwrap_or_default() {
        Format::Svg => svg::read(&bytes()?, options),
        Format::Dxf => dxf::read(&bytes()?, options),
        Format::Pdf | Format::TiledPdf | Format::TiledPdfWithCover => {
            pdf::read(bytes()?, options).map(|drawing| raster::of_pictures(&drawing, options).unwrap_or(drawing))
        }
        Format::Hpgl => hpgl::read(&bytes()?),
        Format::Raster => raster::read(path, options),
    }
}

/// Reads to the end, unless that is past the limit on size.
fn read_all(source: impl Read, expected: u64) -> Result<Vec<u8>, ReadError> {
    let too_large = || ReadError::new(format!("it is larger than the limit of {} MiB", MOST_BYTES >> 20));
    if expected > MOST_BYTES {
        return Err(too_large());
    }
    let mut bytes = Vec::with_capacity(expected as usize + 1);
    source.take(MOST_BYTES + 1).read_to_end(&mut bytes)?;
    if bytes.len() as u64 > MOST_BYTES { Err(too_large()) } else { Ok(bytes) }
}

/// A number that is the same for the same content, in one build of the program.
fn digest(content: impl Hash) -> u64 {
    BuildHasherDefault::<DefaultHasher>::new().hash_one(content)
}
