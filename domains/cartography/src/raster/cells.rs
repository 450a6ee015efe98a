//! The cells of a GeoTIFF, row by row. Only one row of its tiles is held at a time.

use std::fs::File;
use std::io::{Read, Seek, SeekFrom};
use std::path::Path;

use imvar_pixels::tiff::{Codec, CodecError, chunks};
use tiff::tags::Tag;

use super::header::{self, Header};
use super::numbers::NumberType;
use super::{REWRITE, Result, unreadable};

const MOST_HELD_BYTES: usize = 1 << 30;

pub(super) struct Cells {
    pub(super) header: Header,
    /// What a stored value is multiplied by, to be in metres.
    pub(super) unit: f64,
    file: File,
    codec: Codec,
    numbers: NumberType,
    /// The columns and rows of a tile. A strip is a tile as wide as the raster.
    tile: [u32; 2],
    /// The offset and the size of each. One of no size was left out, and has no data.
    places: Vec<(u64, u64)>,
    is_planar: bool,
    /// The first of the tiles that are held.
    held: Option<usize>,
    tiles: Vec<Vec<u8>>,
}

impl Cells {
    pub(super) fn open(path: &Path) -> Result<Self> {
        let mut tiff = header::open(path).map_err(unreadable)?;
        let header = Header::new(&mut tiff, path)?;
        let codec = Codec::of(&mut tiff).map_err(|error| match error {
            CodecError::Tags(error) => unreadable(error),
            CodecError::Unsupported(..) => format!("{error}. {REWRITE}"),
        })?;
        let numbers = NumberType::of(&mut tiff)?;
        let (width, height) = tiff.chunk_dimensions();
        let tile = [width.max(1), height.clamp(1, header.rows)];
        let factors = [header.columns.div_ceil(tile[0]), tile[0], tile[1]].map(|it| it as usize);
        if factors.into_iter().fold(header.bands * numbers.bytes, usize::saturating_mul) > MOST_HELD_BYTES {
            return Err(format!("a row of its tiles is past the limit of 1 GiB. {REWRITE}"));
        }
        let places = chunks(&mut tiff).map_err(unreadable)?;
        let is_planar = tiff.find_tag_unsigned::<u16>(Tag::PlanarConfiguration).map_err(unreadable)? == Some(2);
        let (file, tiles) = (File::open(path).map_err(|error| unreadable(error.into()))?, vec![Vec::new(); factors[0]]);
        Ok(Self { header, unit: 1.0, file, codec, numbers, tile, places, is_planar, held: None, tiles })
    }

    /// Puts the values of a row into `out`, with NaN for no data.
    pub(super) fn row(&mut self, band: usize, row: u32, out: &mut Vec<f64>) -> Result<()> {
        let ([width, height], size) = (self.tile, self.numbers.bytes);
        let (plane, first, step) = if self.is_planar { (band, 0, 1) } else { (0, band, self.header.bands) };
        let row_bytes = width as usize * step * size;
        let start = (plane * self.header.rows.div_ceil(height) as usize + (row / height) as usize) * self.tiles.len();
        if self.held != Some(start) {
            let rows = height.min(self.header.rows - row / height * height) as usize;
            for (tile, number) in self.tiles.iter_mut().zip(start..) {
                let &(offset, packed) = self.places.get(number).ok_or("a tile is missing.")?;
                tile.resize(if packed == 0 { 0 } else { rows * row_bytes }, 0);
                if packed > 0 {
                    self.file.seek(SeekFrom::Start(offset)).map_err(|error| unreadable(error.into()))?;
                    let decoded = self.codec.decode((&self.file).take(packed), row_bytes, step, tile);
                    decoded.map_err(|_| "it is cut off, or a tile is damaged.")?;
                }
            }
            self.held = Some(start);
        }
        // The tag has a decimal, and the cells what single precision makes of it.
        let nodata =
            self.header.nodata.map(|it| if self.numbers.is_single_precision { f64::from(it as f32) } else { it });
        out.clear();
        for tile in &self.tiles {
            match tile.chunks(row_bytes).nth((row % height) as usize) {
                Some(bytes) => (self.numbers.widen)(&bytes[first * size..], step, out),
                None => out.resize(out.len() + width as usize, nodata.unwrap_or(0.0)),
            }
        }
        out.truncate(self.header.columns as usize);
        let (nodata, [scale, offset]) = (nodata.unwrap_or(f64::NAN), self.header.scales[band].map(|it| it * self.unit));
        #[expect(clippy::float_cmp, reason = "nodata is one exact value")]
        out.iter_mut().for_each(|cell| *cell = if *cell == nodata { f64::NAN } else { *cell * scale + offset });
        Ok(())
    }
}
