//! Reads sewing patterns from SVG, DXF, PDF, HPGL and rasters, and pairs their pieces.
//!
//! A file comes as ink: lines, fills and text in millimetres. Two versions are compared by that alone. The finder tells by
//! geometry which lines are pieces and what each other line is for, unless a DXF's blocks and layers say so. It only
//! explains the ink that changed, so a wrong guess makes a finding vaguer, and changes no verdict.

mod aama;
mod conventions;
mod finder;
mod gauge;
mod glossary;
mod handles;
mod ink;
mod layered;
mod pairing;
mod pattern;
mod piece;
mod rest;
mod scanned;
mod sheet;
mod source;
mod words;

use std::path::Path;

use conventions::Conventions;
use gauge::Templates;
use glossary::Glossary;
use imvar_api::{Match, Scene, Setting, Settings, Space};
use imvar_drawing::Format;
use imvar_engine::{Domain, Gauge, Handle, Overlay, ReadError, Reader, Sameness, WORTH_A_THREAD_BYTES};
use pattern::Pattern;
use source::Source;

const NO_PIECES: &str = "the sheet has no pieces: nothing on it is a closed, visible line. Did the generator fail? \
    `imvar show` draws what was read.";

/// The domain of sewing patterns.
#[derive(Clone, Copy, Debug)]
pub struct Garment {
    /// What programs and people call things on a pattern, as TOML.
    pub glossary: &'static str,
}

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
        Format::of(path).is_some() && !path.is_dir()
    }

    /// A raster may as well be a mask or a photograph.
    fn claims(&self, path: &Path) -> bool {
        self.recognises(path) && Format::of(path) != Some(Format::Raster)
    }

    fn largest_file(&self) -> u64 {
        imvar_drawing::MOST_BYTES
    }

    fn calibrate(&self, accepted: &[Scene]) -> Vec<u8> {
        postcard::to_allocvec(&Templates::learn(accepted)).expect("templates are plain data")
    }

    fn gauge(&self, calibration: &[u8]) -> Option<Box<dyn Gauge>> {
        Some(Box::new(postcard::from_bytes::<Templates>(calibration).ok()?))
    }

    fn settings(&self) -> &'static [Setting] {
        conventions::SETTINGS
    }

    fn reader(&self, settings: &Settings) -> Result<Box<dyn Reader>, String> {
        Ok(Box::new(Conventions::new(settings, Glossary::parse(self.glossary)?)?))
    }
}

impl Reader for Conventions {
    fn read(&self, path: &Path) -> Result<Scene<'static>, ReadError> {
        let source = Source::read(path, self)?;
        let pattern = Pattern::find(&source, self)?;
        if pattern.pieces.is_empty() { Err(ReadError::new(NO_PIECES)) } else { pattern.scene(self) }
    }

    fn overlay(&self, paths: [&Path; 2], enough: Sameness) -> Option<Result<Overlay, [Option<ReadError>; 2]>> {
        let read = |side: usize| Source::read(paths[side], self);
        let is_large = paths[0].metadata().is_ok_and(|file| file.len() > WORTH_A_THREAD_BYTES);
        // Two rasters that are read at once take twice the memory.
        let may_be_rasters = paths.iter().all(|path| matches!(Format::of(path), Some(Format::Raster | Format::Pdf)));
        Some(match if is_large && !may_be_rasters { rayon::join(|| read(0), || read(1)) } else { (read(0), read(1)) } {
            (Ok(before), Ok(after)) => {
                let sources = [before, after];
                let has_a_raster = sources.iter().any(|source| source.drawing.scan.is_some());
                if has_a_raster { scanned::overlay(sources, self) } else { ink::overlay(&sources, self, enough) }
                    .map_err(|(side, error)| [0, 1].map(|own| (own == side).then(|| error.clone())))
            }
            (before, after) => Err([before.err(), after.err()]),
        })
    }

    fn survey(&self, path: &Path) -> Result<(Scene<'static>, Vec<Handle>), ReadError> {
        let source = Source::read(path, self)?;
        let pattern = Pattern::find(&source, self)?;
        Ok((pattern.scene(self)?, handles::tally(&pattern.pieces, &pattern.rest, &source.drawing.groups)))
    }

    fn pair(&self, baseline: &Scene, candidate: &Scene) -> Vec<Match> {
        pairing::pair(baseline, candidate)
    }

    fn uncertainty_mm(&self, scene: &Scene) -> f64 {
        /// How far a traced line may be off: one for the printing, one for the threshold and one for the thinning.
        const PIXELS: f64 = 3.0;
        PIXELS * scene.pixel_mm().unwrap_or_default()
    }
}
