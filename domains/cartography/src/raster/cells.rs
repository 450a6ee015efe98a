//! The values of a raster's cells, as GDAL gives them: scaled, and without those that are nodata or masked.

use std::path::Path;

use imvar_engine::Header;
use imvar_pixels::tiff::{Tiff, chunks, hash_chunks, is_overview, other_tags};
use tiff::tags::Tag;

use super::definition::{self, Definition};
use super::samples::Samples;
use super::{CUT_OFF, Result, beside, unreadable};
use crate::options::Options;

pub(super) struct Cells {
    pub(super) definition: Definition,
    /// The further images and the sidecars that are not read.
    pub(super) unread: Header,
    samples: Samples,
    /// It has 0 for a cell without data, in one band for all or in one for each.
    mask: Option<Samples>,
    mask_row: Vec<f64>,
}

impl Cells {
    pub(super) fn open(path: &Path, options: &Options) -> Result<Self> {
        let mut tiff = definition::open(path).map_err(unreadable)?;
        let (definition, samples) = (Definition::new(&mut tiff, path, options)?, Samples::of(&mut tiff, path)?);
        let mut cells = Self { definition, unread: Header::default(), samples, mask: None, mask_row: Vec::new() };
        cells.go_through_images(&mut tiff, path)?;
        match beside::find(path, beside::MASK).filter(|_| cells.mask.is_none()) {
            Some(file) => cells.mask = Some(cells.mask_beside(&file).map_err(|why| format!("its .msk: {why}"))?),
            None => beside::state(path, beside::MASK, &mut cells.unread)?,
        }
        beside::state_unread(path, &mut cells.unread)?;
        Ok(cells)
    }

    /// Takes the mask that follows the first image, and states any other that is no overview.
    fn go_through_images(&mut self, tiff: &mut Tiff, path: &Path) -> Result<()> {
        const MASK: u32 = 4;
        // No two chunks overlap, so a small file cannot stand for an enormous one.
        let mut unread = ensure_whole(tiff, path)?;
        while tiff.more_images() {
            tiff.next_image().map_err(unreadable)?;
            ensure_whole(tiff, path)?;
            if is_overview(&mut tiff.image_ifd()).map_err(unreadable)? {
                continue;
            }
            let is_mask = self.mask.is_none() && tiff.get_tag_u32(Tag::NewSubfileType).is_ok_and(|kind| kind == MASK);
            if let Some(mask) = is_mask.then(|| self.as_mask(tiff, path).ok()).flatten() {
                self.mask = Some(mask);
                continue;
            }
            let mut hasher = blake3::Hasher::new();
            let form = [Tag::ImageWidth, Tag::BitsPerSample, Tag::SampleFormat].map(|tag| tiff.get_tag(tag).ok());
            hasher.update(format!("{form:?}{:?}", other_tags(tiff).map_err(unreadable)?).as_bytes());
            let places = chunks(tiff).map_err(unreadable)?;
            hash_chunks(tiff.inner(), &places, &mut unread, &mut hasher).map_err(unreadable)?;
            self.unread.state_hash("a further image in the TIFF", hasher.finalize());
        }
        Ok(())
    }

    fn mask_beside(&self, file: &Path) -> Result<Samples> {
        let mut tiff = definition::open(file).map_err(unreadable)?;
        ensure_whole(&mut tiff, file)?;
        self.as_mask(&mut tiff, file)
    }

    fn as_mask(&self, tiff: &mut Tiff, path: &Path) -> Result<Samples> {
        let mask = Samples::of(tiff, path)?;
        let fits = mask.size == self.samples.size && [1, self.samples.bands].contains(&mask.bands);
        if fits { Ok(mask) } else { Err("it has another size than the raster.".to_owned()) }
    }

    /// Puts the values of a row into `out`, with NaN for no data.
    pub(super) fn row(&mut self, band: usize, row: u32, out: &mut Vec<f64>) -> Result<()> {
        let (own, [scale, offset]) = (self.definition.bands[band].nodata, self.definition.bands[band].scale);
        let [least, most] = self.samples.numbers.stored_as(own.unwrap_or(f64::NAN));
        self.samples.row(band, row, own.map_or(0.0, |_| least), out)?;
        out.iter_mut()
            .for_each(|cell| *cell = if (least..=most).contains(cell) { f64::NAN } else { *cell * scale + offset });
        if let Some(mask) = &mut self.mask {
            mask.row(band % mask.bands, row, 0.0, &mut self.mask_row)?;
            out.iter_mut()
                .zip(&self.mask_row)
                .filter(|(_, shown)| **shown == 0.0)
                .for_each(|(cell, _)| *cell = f64::NAN);
        }
        Ok(())
    }
}

/// Returns the size of the file. The end of a tile may be lost though its cells can still be decoded.
fn ensure_whole(tiff: &mut Tiff, path: &Path) -> Result<u64> {
    let size = path.metadata().map_err(|error| unreadable(error.into()))?.len();
    let is_whole =
        chunks(tiff).map_err(unreadable)?.iter().all(|&(offset, bytes)| offset.saturating_add(bytes) <= size);
    if is_whole { Ok(size) } else { Err(CUT_OFF.to_owned()) }
}
