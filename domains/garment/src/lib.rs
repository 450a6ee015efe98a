//! Reads sewing patterns from SVG and DXF, and pairs their pieces.
//!
//! A reader turns a file into a [`Drawing`](drawing::Drawing): lines and text in millimetres, with nothing left of the
//! format. The finder tells by geometry which lines are pieces and what each other line is for. A DXF whose layers say
//! that already gives its pieces directly.

mod conventions;
mod drawing;
mod dxf;
mod finder;
mod pairing;
mod piece;
mod plotter;
mod svg;

use std::fs::File;
use std::io::Read;
use std::path::Path;

use conventions::Conventions;
use imvar_api::{Match, Scene, Setting, Settings, Space};
use imvar_engine::{Domain, ReadError, Reader};

/// A graded nest of 150 pieces is under 2 MiB, so this leaves room for an embedded photograph.
const MOST_BYTES: u64 = 64 << 20;

/// The domain of sewing patterns.
#[derive(Clone, Copy, Debug)]
pub struct Garment;

impl Domain for Garment {
    fn name(&self) -> &'static str {
        "garment"
    }

    fn noun(&self) -> &'static str {
        "piece"
    }

    fn space(&self) -> Space {
        Space::PLANE
    }

    fn recognises(&self, path: &Path) -> bool {
        has_extension(path, &["svg", "svgz", "dxf"]) && !path.is_dir()
    }

    fn settings(&self) -> &'static [Setting] {
        conventions::SETTINGS
    }

    fn reader(&self, settings: &Settings) -> Result<Box<dyn Reader>, String> {
        Ok(Box::new(Conventions::new(settings)?))
    }
}

impl Reader for Conventions {
    fn read(&self, path: &Path) -> Result<Scene<'static>, ReadError> {
        let file = File::open(path)?;
        let size = file.metadata()?.len();
        let bytes = read_all(file, size)?;
        if bytes.trim_ascii().is_empty() {
            return Err(ReadError::new("the file is empty. Did the generator fail?"));
        }
        let (format, pieces) = if has_extension(path, &["dxf"]) {
            dxf::read(&bytes, self)?
        } else {
            ("svg", finder::find(svg::read(&bytes, self)?)?)
        };
        piece::scene(format, pieces, self)
    }

    fn pair(&self, baseline: &Scene, candidate: &Scene) -> Vec<Match> {
        pairing::pair(baseline, candidate)
    }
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
