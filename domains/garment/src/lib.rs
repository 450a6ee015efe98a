//! Reads sewing patterns from SVG, DXF, PDF, HPGL and rasters, and pairs their pieces.
//!
//! A file comes as a [`Drawing`]: lines and text in millimetres. The finder tells by geometry which lines are pieces and
//! what each other line is for, unless a DXF's blocks and layers say so. Whatever ends up on no piece is the rest, which
//! is compared too. So a wrong guess makes a finding vaguer, and hides nothing.

mod aama;
mod conventions;
mod finder;
mod handles;
mod layered;
mod nest;
mod pairing;
mod piece;
mod rest;
mod sheet;
mod words;

use std::path::Path;

use conventions::Conventions;
use imvar_api::{Aspect, Comparison, Match, Scene, SceneBuilder, Setting, Settings, Space};
use imvar_drawing::{Drawing, Format};
use imvar_engine::{Domain, Handle, ReadError, Reader, RestChange};
use piece::Piece;
use rest::Rest;
use sheet::Sheet;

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
        Format::of(path).is_some() && !path.is_dir()
    }

    /// A raster may as well be a mask or a photograph.
    fn claims(&self, path: &Path) -> bool {
        self.recognises(path) && Format::of(path) != Some(Format::Raster)
    }

    fn largest_file(&self) -> u64 {
        imvar_drawing::MOST_BYTES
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
        let pattern = Pattern::read(path, self)?;
        if pattern.pieces.is_empty() {
            return Err(ReadError::new(
                "the sheet has no pieces: nothing on it is a closed, visible line. Did the generator fail? \
                 `imvar show` draws what was read.",
            ));
        }
        pattern.into_scene(self)
    }

    fn survey(&self, path: &Path) -> Result<(Scene<'static>, Vec<Handle>), ReadError> {
        let pattern = Pattern::read(path, self)?;
        let handles = handles::tally(&pattern.pieces, &pattern.rest, &pattern.drawing.groups);
        Ok((pattern.into_scene(self)?, handles))
    }

    fn pair(&self, baseline: &Scene, candidate: &Scene) -> Vec<Match> {
        pairing::pair(baseline, candidate)
    }

    fn uncertainty_mm(&self, scene: &Scene) -> f64 {
        uncertainty_mm(scene)
    }

    fn compare_rest(&self, comparison: &Comparison) -> Vec<RestChange> {
        rest::compare(comparison)
    }
}

/// How far a scene's lines may be from those that were drawn.
fn uncertainty_mm(scene: &Scene) -> f64 {
    /// One for the printing, one for the threshold and one for the thinning.
    const PIXELS: f64 = 3.0;
    PIXELS * scene.pixel_mm().unwrap_or_default()
}

/// All that a file holds, sorted into pieces and the rest.
struct Pattern {
    /// A word for the format, and for the flavour of a DXF.
    format: &'static str,
    /// What that format states in terms that hold in others too.
    aspects: &'static [Aspect],
    pieces: Vec<Piece>,
    rest: Rest,
    /// Only its groups and its page are left.
    drawing: Drawing,
}

impl Pattern {
    fn read(path: &Path, conventions: &Conventions) -> Result<Self, ReadError> {
        let (mut drawing, mut rest) = (conventions.read_drawing(path)?, Rest::default());
        let (is_dxf, flavour) = (drawing.format == Format::Dxf, aama::flavour(&drawing));
        let is_in_layers = is_dxf && flavour.is_none() && !aama::has_its_layers(&drawing);
        let has_text = !drawing.labels.is_empty();
        let mut sheet = Sheet::new(&mut drawing, conventions, &mut rest);
        let mut stated = match flavour {
            Some(_) => aama::take_pieces(&mut sheet)?,
            None if is_in_layers => layered::take_sizes(&mut sheet, &mut rest)?,
            None => Vec::new(),
        };
        if stated.is_empty() && (is_in_layers || !is_dxf) {
            stated = nest::take_sizes(&mut sheet, &mut rest)?;
        }
        let pieces = finder::find(sheet, stated, &mut rest)?;
        let format = flavour.unwrap_or(match drawing.format {
            Format::Dxf => "dxf",
            Format::Pdf => "pdf",
            Format::TiledPdf => "tiled pdf",
            // Text that one flavour has no place for is not missed in it.
            Format::TiledPdfWithCover => "tiled pdf with cover",
            Format::Hpgl if !has_text => "hpgl without text",
            Format::Hpgl => "hpgl",
            Format::Raster => "raster",
            _ => "svg",
        });
        // AAMA and ASTM have a layer for the lines that are cut out.
        let aspects: &[_] = if flavour.is_some() { &[Aspect::CutOuts] } else { &[] };
        Ok(Self { format, aspects, pieces, rest, drawing })
    }

    fn into_scene(self, conventions: &Conventions) -> Result<Scene<'static>, ReadError> {
        let mut scene = SceneBuilder::new(Space::PLANE, self.format);
        scene.stating(self.aspects);
        self.drawing.pixel_mm.into_iter().for_each(|pixel| _ = scene.pixel_mm(pixel));
        piece::write_all(self.pieces, self.drawing.page, conventions, &mut scene)?;
        self.rest.write(&mut scene);
        Ok(scene.finish())
    }
}
