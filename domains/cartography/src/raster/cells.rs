//! The cells of a GeoTIFF, row by row. Only one row of its tiles is held at a time.

use std::path::Path;

use tiff::decoder::DecodingResult;
use tiff::tags::Tag;

use super::file::{self, Tiff};
use super::header::{self, Header};
use super::{Result, unreadable};

const MOST_HELD_BYTES: u64 = 1 << 30;

pub(super) struct Cells {
    pub(super) header: Header,
    /// What a stored value is multiplied by, to be in metres.
    pub(super) unit: f64,
    tiff: Tiff,
    /// Of each tile. One of no size was left out, and has no data.
    sizes: Vec<u64>,
    is_planar: bool,
    /// The band and the row of tiles that are held.
    held: Option<(usize, u32)>,
    tiles: Vec<Option<DecodingResult>>,
}

impl Cells {
    pub(super) fn open(path: &Path) -> Result<Self> {
        let mut tiff = file::open(path).map_err(unreadable)?;
        let header = Header::new(&mut tiff, path)?;
        let bits = tiff.get_tag_u16_vec(Tag::BitsPerSample).unwrap_or_default().first().copied().unwrap_or(1);
        if bits % 8 != 0 {
            return Err(format!("cells of {bits} bits are not supported. {}", super::REWRITE));
        }
        let held_cells = u64::from(header.columns) * u64::from(tiff.chunk_dimensions().1.min(header.rows));
        if held_cells.saturating_mul(header.bands as u64 * u64::from(bits / 8)) > MOST_HELD_BYTES {
            return Err(format!("a row of its tiles is past the limit of 1 GiB. {}", super::REWRITE));
        }
        let sizes = header::chunks(&mut tiff).map_err(unreadable)?.into_iter().map(|(_, size)| size).collect();
        let is_planar = tiff.find_tag_unsigned::<u16>(Tag::PlanarConfiguration).map_err(unreadable)? == Some(2);
        Ok(Self { header, unit: 1.0, tiff, sizes, is_planar, held: None, tiles: Vec::new() })
    }

    /// Puts the values of a row into `out`, with NaN for no data.
    pub(super) fn row(&mut self, band: usize, row: u32, out: &mut Vec<f64>) -> Result<()> {
        let (width, height) = self.tiff.chunk_dimensions();
        let (plane, first, step) = if self.is_planar { (band, 0, 1) } else { (0, band, self.header.bands) };
        if self.held != Some((plane, row / height)) {
            let [across, down] = [self.header.columns.div_ceil(width), self.header.rows.div_ceil(height)];
            let start = (plane as u32 * down + row / height) * across;
            self.tiles.clear();
            for tile in start..start + across {
                let is_there = self.sizes.get(tile as usize) != Some(&0);
                self.tiles.push(is_there.then(|| self.tiff.read_chunk(tile)).transpose().map_err(unreadable)?);
            }
            self.held = Some((plane, row / height));
        }
        out.clear();
        let mut nodata = self.header.nodata.unwrap_or(f64::NAN);
        for tile in &self.tiles {
            let count = (self.header.columns as usize - out.len()).min(width as usize);
            let start = (row % height) as usize * count * step;
            let span = start + first..start + count * step;
            match tile {
                None => out.resize(out.len() + count, self.header.nodata.unwrap_or(0.0)),
                Some(DecodingResult::U8(cells)) => widen(cells.get(span), step, out)?,
                Some(DecodingResult::I8(cells)) => widen(cells.get(span), step, out)?,
                Some(DecodingResult::U16(cells)) => widen(cells.get(span), step, out)?,
                Some(DecodingResult::I16(cells)) => widen(cells.get(span), step, out)?,
                Some(DecodingResult::U32(cells)) => widen(cells.get(span), step, out)?,
                Some(DecodingResult::I32(cells)) => widen(cells.get(span), step, out)?,
                Some(DecodingResult::F16(cells)) => widen(cells.get(span), step, out)?,
                Some(DecodingResult::F64(cells)) => widen(cells.get(span), step, out)?,
                Some(DecodingResult::F32(cells)) => {
                    // The tag has the decimal, and the cells what single precision makes of it.
                    nodata = f64::from(nodata as f32);
                    widen(cells.get(span), step, out)?;
                }
                Some(_) => return Err(format!("integers of 64 bits are not supported. {}", super::REWRITE)),
            }
        }
        let [scale, offset] = self.header.scales[band].map(|it| it * self.unit);
        #[expect(clippy::float_cmp, reason = "nodata is one exact value")]
        out.iter_mut().for_each(|cell| *cell = if *cell == nodata { f64::NAN } else { *cell * scale + offset });
        Ok(())
    }
}

fn widen<T: Copy + Into<f64>>(cells: Option<&[T]>, step: usize, out: &mut Vec<f64>) -> Result<()> {
    let cells = cells.ok_or("a tile is too short.")?;
    if step == 1 {
        out.extend(cells.iter().map(|&cell| cell.into()));
    } else {
        out.extend(cells.iter().step_by(step).map(|&cell| cell.into()));
    }
    Ok(())
}
