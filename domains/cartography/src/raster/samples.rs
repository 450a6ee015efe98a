//! The numbers in one image of a TIFF, row by row. Only one row of its tiles is held at a time.

use std::fs::File;
use std::io::{Read, Seek, SeekFrom};
use std::path::Path;

use imvar_pixels::tiff::{Codec, CodecError, Tiff, chunks, first_value};
use tiff::tags::Tag;

use super::numbers::NumberType;
use super::{CUT_OFF, REWRITE, Result, unreadable};

const MOST_HELD_BYTES: usize = 1 << 30;

pub(super) struct Samples {
    /// Its columns and rows.
    pub(super) size: [u32; 2],
    pub(super) bands: usize,
    pub(super) numbers: NumberType,
    file: File,
    codec: Codec,
    /// The columns and rows of a tile. A strip is a tile as wide as the raster.
    tile: [u32; 2],
    /// The offset and the size of each. One of no size was left out.
    places: Vec<(u64, u64)>,
    is_planar: bool,
    /// The first of the tiles that are held.
    held: Option<usize>,
    tiles: Vec<Vec<u8>>,
}

impl Samples {
    /// Of the current image of the TIFF at a path.
    pub(super) fn of(tiff: &mut Tiff, path: &Path) -> Result<Self> {
        let codec = Codec::of(tiff).map_err(|error| match error {
            CodecError::Tags(error) => unreadable(error),
            CodecError::Unsupported(..) => format!("{error}. {REWRITE}"),
        })?;
        let (numbers, size) = (NumberType::of(tiff)?, <[u32; 2]>::from(tiff.dimensions().map_err(unreadable)?));
        let bands = usize::from(first_value(tiff, Tag::SamplesPerPixel).map_err(unreadable)?);
        let (width, height) = tiff.chunk_dimensions();
        let tile = [width.max(1), height.clamp(1, size[1])];
        let factors = [size[0].div_ceil(tile[0]), tile[0], tile[1]].map(|factor| factor as usize);
        if factors.into_iter().fold(bands * numbers.bits, usize::saturating_mul) / 8 > MOST_HELD_BYTES {
            return Err(format!("a row of its tiles is past the limit of 1 GiB. {REWRITE}"));
        }
        let places = chunks(tiff).map_err(unreadable)?;
        let is_planar = first_value(tiff, Tag::PlanarConfiguration).map_err(unreadable)? == 2;
        let (file, tiles) = (File::open(path).map_err(|error| unreadable(error.into()))?, vec![Vec::new(); factors[0]]);
        Ok(Self { size, bands, numbers, file, codec, tile, places, is_planar, held: None, tiles })
    }

    /// Puts the numbers of a row into `out`, with `fill` where a tile was left out.
    pub(super) fn row(&mut self, band: usize, row: u32, fill: f64, out: &mut Vec<f64>) -> Result<()> {
        let ([width, height], bits) = (self.tile, self.numbers.bits);
        let (plane, first, step) = if self.is_planar { (band, 0, 1) } else { (0, band, self.bands) };
        let row_bytes = (width as usize * step * bits).div_ceil(8);
        let start = (plane * self.size[1].div_ceil(height) as usize + (row / height) as usize) * self.tiles.len();
        if self.held != Some(start) {
            let rows = height.min(self.size[1] - row / height * height) as usize;
            for (tile, number) in self.tiles.iter_mut().zip(start..) {
                let &(offset, packed) = self.places.get(number).ok_or("a tile is missing.")?;
                tile.resize(if packed == 0 { 0 } else { rows * row_bytes }, 0);
                if packed > 0 {
                    self.file.seek(SeekFrom::Start(offset)).map_err(|error| unreadable(error.into()))?;
                    self.codec.decode((&self.file).take(packed), row_bytes, step, tile).map_err(|_| CUT_OFF)?;
                }
            }
            self.held = Some(start);
        }
        out.clear();
        for tile in &self.tiles {
            let end = out.len() + width as usize;
            if let Some(bytes) = tile.chunks(row_bytes).nth((row % height) as usize) {
                (self.numbers.widen)(&bytes[first * bits / 8..], step, out);
            }
            out.resize(end, fill);
        }
        out.truncate(self.size[0] as usize);
        Ok(())
    }
}
