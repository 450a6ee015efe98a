//! Reads SVG and DXF as a [`Drawing`]: the lines and the text that show, in millimetres, with nothing left of the format.
//!
//! It does not know what a drawing is of. Whatever might show and cannot be applied becomes an [`Unread`], so that a
//! change in it can still be noticed.

mod drawing;
mod dxf;
mod flatten;
mod plotter;
mod stroke;
mod svg;

use std::fs::File;
use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher, Hash};
use std::io::Read;
use std::path::Path;

pub use drawing::{Drawing, Format, Group, Label, Nature, Unread};
use imvar_engine::ReadError;
pub use stroke::{Ink, Pen, Pointer, Stroke, TOUCHING_MM, Tip, diagonal};

/// The length of an inch.
pub const MM_PER_INCH: f64 = 25.4;
/// The largest file that is read. A graded nest of 150 pieces is under 2 MiB, so this leaves room for an embedded
/// photograph.
pub const MOST_BYTES: u64 = 64 << 20;

/// What a user knows of a file better than the file does.
#[derive(Clone, Copy, Default)]
#[non_exhaustive]
pub struct Options<'o> {
    /// The pixels to an inch of an SVG that has no physical size.
    pub dpi: Option<f64>,
    /// The size of a DXF's unit.
    pub mm_per_unit: Option<f64>,
    /// Whether something with this [tag](Group::tags) matters so little that a fault in it makes it [`Unread`], and
    /// does not fail the file.
    pub excuses: Option<&'o dyn Fn(&str) -> bool>,
}

impl Options<'_> {
    fn excuses<'t>(&self, mut tags: impl Iterator<Item = &'t str>) -> bool {
        self.excuses.is_some_and(|excuses| tags.any(excuses))
    }
}

/// Whether a file's name says that [`read`] can read it.
pub fn recognises(path: &Path) -> bool {
    has_extension(path, &["svg", "svgz", "dxf"])
}

/// Reads a DXF, if its name says that it is one, or else an SVG.
pub fn read(path: &Path, options: &Options) -> Result<Drawing, ReadError> {
    let file = File::open(path)?;
    let size = file.metadata()?.len();
    let bytes = read_all(file, size)?;
    if bytes.trim_ascii().is_empty() {
        return Err(ReadError::new("the file is empty. Did the generator fail?"));
    }
    if has_extension(path, &["dxf"]) { dxf::read(&bytes, options) } else { svg::read(&bytes, options) }
}

fn has_extension(path: &Path, extensions: &[&str]) -> bool {
    path.extension().is_some_and(|found| extensions.iter().any(|extension| found.eq_ignore_ascii_case(extension)))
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
