//! The rows of one image in a TIFF, with a byte for each sample. One strip, or one row of tiles, is in memory at a time.

use std::fs::File;
use std::io::{Read, Seek, SeekFrom};
use std::path::Path;

use hayro_ccitt::{DecodeSettings, EncodingMode};
use tiff::tags::Tag;

use super::colours::YCBCR;
use super::{Error, MOST_PIXELS, Result, damaged};
use crate::decode::{jpeg, webp};
use crate::tiff::{Codec, CodecError, Tiff, chunks, first_value};

/// A satellite's picture has a few more than red, green and blue.
const MOST_BANDS: usize = 8;

enum Packing {
    Lossless(Codec),
    Fax(DecodeSettings),
    /// With the tables that its tiles share, and whether they are YCbCr.
    Jpeg(Vec<u8>, bool),
    WebP,
}

pub(super) struct Stripes {
    file: File,
    packing: Packing,
    /// Whether the lowest bit of each byte comes first.
    is_reversed: bool,
    bits: usize,
    bands: usize,
    /// Whether each band has chunks of its own.
    is_planar: bool,
    size: [usize; 2],
    chunk_size: [usize; 2],
    places: Vec<(u64, u64)>,
    /// The chunks of the current stripe, band by band and from left to right.
    decoded: Vec<Vec<u8>>,
    next_row: usize,
}

/// The places of the current image's chunks, if the file has them all.
pub(super) fn whole_chunks(tiff: &mut Tiff, path: &Path) -> Result<Vec<(u64, u64)>> {
    let (places, length) = (chunks(tiff)?, path.metadata()?.len());
    let is_whole = places.iter().all(|&(offset, size)| offset.saturating_add(size) <= length);
    if is_whole { Ok(places) } else { Err(damaged("a tile lies past its end")) }
}

impl Stripes {
    pub(super) fn of(tiff: &mut Tiff, path: &Path) -> Result<Self> {
        let ((width, height), (chunk_width, chunk_height)) = (tiff.dimensions()?, tiff.chunk_dimensions());
        let chunk_size = [chunk_width.max(1), chunk_height.min(height).max(1)].map(|side| side as usize);
        let bands = usize::from(first_value(tiff, Tag::SamplesPerPixel)?);
        let stripe = (width as usize).next_multiple_of(chunk_size[0]) as u64 * chunk_size[1] as u64;
        if stripe > MOST_PIXELS || bands > MOST_BANDS {
            return Err(Error::Unsupported("a TIFF with such large tiles, or so many bands,".to_owned()));
        }
        let packing = Packing::of(tiff, chunk_width)?;
        Ok(Self {
            file: File::open(path)?,
            is_reversed: first_value(tiff, Tag::FillOrder)? == 2,
            // A decoder of faxes gives a byte for each pixel.
            bits: if matches!(packing, Packing::Lossless(_)) {
                first_value(tiff, Tag::BitsPerSample)?.into()
            } else {
                8
            },
            packing,
            bands,
            is_planar: first_value(tiff, Tag::PlanarConfiguration)? == 2,
            size: [width as usize, height as usize],
            chunk_size,
            places: whole_chunks(tiff, path)?,
            decoded: Vec::new(),
            next_row: 0,
        })
    }

    pub(super) fn is_lossy(&self) -> bool {
        matches!(self.packing, Packing::Jpeg(..) | Packing::WebP)
    }

    /// How many planes there are, and how many bands each has.
    fn planes(&self) -> (usize, usize) {
        if self.is_planar { (self.bands, 1) } else { (1, self.bands) }
    }

    fn chunk_row_bytes(&self) -> usize {
        (self.chunk_size[0] * self.planes().1 * self.bits).div_ceil(8)
    }

    /// Puts the next row into `out`, if there is one. Of 16 bits, it keeps the upper 8.
    pub(super) fn next_row(&mut self, out: &mut Vec<u8>) -> Result<bool> {
        let ([width, height], [chunk_width, chunk_height]) = (self.size, self.chunk_size);
        if self.next_row == height {
            return Ok(false);
        } else if self.next_row.is_multiple_of(chunk_height) {
            self.decode_stripe()?;
        }
        let (across, (planes, bands), row_bytes) = (width.div_ceil(chunk_width), self.planes(), self.chunk_row_bytes());
        out.resize(width * self.bands, 0);
        for (index, chunk) in self.decoded.iter().enumerate() {
            let (plane, left) = (index / across, index % across * chunk_width);
            let row = &chunk[self.next_row % chunk_height * row_bytes..][..row_bytes];
            let (count, target) = (chunk_width.min(width - left) * bands, &mut out[left * self.bands + plane..]);
            if self.bits == 8 && planes == 1 {
                target[..count].copy_from_slice(&row[..count]);
                continue;
            }
            for (at, sample) in target.iter_mut().step_by(planes).take(count).enumerate() {
                *sample = match self.bits {
                    16 => row[2 * at + 1],
                    bits => row[at * bits / 8] << (at * bits % 8) >> (8 - bits),
                };
            }
        }
        self.next_row += 1;
        Ok(true)
    }

    fn decode_stripe(&mut self) -> Result<()> {
        let ([width, height], [chunk_width, chunk_height]) = (self.size, self.chunk_size);
        let (across, down) = (width.div_ceil(chunk_width), height.div_ceil(chunk_height));
        let (stripe, rows) = (self.next_row / chunk_height, chunk_height.min(height - self.next_row));
        self.decoded.clear();
        for (plane, column) in (0..self.planes().0).flat_map(|plane| (0..across).map(move |column| (plane, column))) {
            let place = self.places.get((plane * down + stripe) * across + column);
            let &(offset, size) = place.ok_or_else(|| damaged("tiles are missing"))?;
            let (mut packed, mut chunk) = (vec![0; size as usize], vec![0; rows * self.chunk_row_bytes()]);
            self.file.seek(SeekFrom::Start(offset))?;
            self.file.read_exact(&mut packed)?;
            packed.iter_mut().filter(|_| self.is_reversed).for_each(|byte| *byte = byte.reverse_bits());
            // GDAL stores nothing for a tile of zeros.
            if size > 0 {
                self.unpack(&packed, &mut chunk)?;
            }
            self.decoded.push(chunk);
        }
        Ok(())
    }

    fn unpack(&self, packed: &[u8], chunk: &mut [u8]) -> Result<()> {
        /// The last row of tiles may be stored whole, however little of it is in the picture.
        const TALLEST_TILE: usize = 4096;
        let (row_bytes, bands) = (self.chunk_row_bytes(), self.planes().1);
        let largest = [self.chunk_size[0], self.chunk_size[1].max(TALLEST_TILE)];
        if let Packing::Lossless(codec) = &self.packing {
            return codec.decode(packed, row_bytes, bands, chunk).map_err(damaged);
        }
        let (count, mut rows) = (chunk.len() / row_bytes, chunk.chunks_exact_mut(row_bytes));
        let mut sink = |row: &[u8], samples: usize| {
            let Some(target) = rows.next() else { return };
            if samples == bands && row.len() >= row_bytes {
                return target.copy_from_slice(&row[..row_bytes]);
            }
            // WebP leaves out an alpha that is opaque all over.
            target.fill(u8::MAX);
            for (to, from) in target.chunks_exact_mut(bands).zip(row.chunks_exact(samples)) {
                to.iter_mut().zip(from).for_each(|(to, from)| *to = *from);
            }
        };
        match &self.packing {
            Packing::Jpeg(tables, is_ycbcr) => {
                // Both are whole streams, with a marker of two bytes at either end.
                let spliced = tables.len().checked_sub(2).zip(packed.get(2..));
                let whole = spliced.map_or_else(|| packed.to_vec(), |(end, tile)| [&tables[..end], tile].concat());
                jpeg::rows_of_tile(&whole, largest, *is_ycbcr, &mut sink)?;
            }
            Packing::Fax(settings) => {
                let mut painter = FaxRows { row: vec![0; self.chunk_size[0]], sink: &mut sink };
                let settings = DecodeSettings { rows: count as u32, ..settings.clone() };
                hayro_ccitt::decode(packed, &mut painter, &settings).map_err(damaged)?;
            }
            _ => {
                webp::facts(packed)?.ensure_at_most((largest[0] * largest[1]) as u64)?;
                webp::rows(packed, &mut sink)?;
            }
        }
        if rows.len() == 0 { Ok(()) } else { Err(damaged("a tile ends early")) }
    }
}

impl Packing {
    fn of(tiff: &mut Tiff, columns: u32) -> Result<Self> {
        const T4_OPTIONS: Tag = Tag::Unknown(292);
        let fax = |encoding, end_of_line, rows_are_byte_aligned| {
            let (rows, end_of_block, strict, cancel) = (0, false, true, None);
            Self::Fax(DecodeSettings {
                columns,
                rows,
                end_of_block,
                end_of_line,
                rows_are_byte_aligned,
                encoding,
                strict,
                cancel,
            })
        };
        let is_ycbcr = first_value(tiff, Tag::PhotometricInterpretation)? == YCBCR;
        Ok(match first_value(tiff, Tag::Compression)? {
            7 => Self::Jpeg(tiff.get_tag_u8_vec(Tag::JPEGTables).unwrap_or_default(), is_ycbcr),
            _ if is_ycbcr => return Err(Error::Unsupported("YCbCr without JPEG compression".to_owned())),
            2 => fax(EncodingMode::Group3_1D, false, true),
            3 if tiff.get_tag_u32(T4_OPTIONS).is_ok_and(|options| options & 1 == 1) => {
                fax(EncodingMode::Group3_2D, true, false)
            }
            3 => fax(EncodingMode::Group3_1D, true, false),
            4 => fax(EncodingMode::Group4, false, false),
            50001 => Self::WebP,
            _ => Self::Lossless(Codec::of(tiff).map_err(|error| match error {
                CodecError::Tags(error) => error.into(),
                CodecError::Unsupported(tag, number) => Error::Unsupported(format!("its {tag}, number {number},")),
            })?),
        })
    }
}

/// Paints a fax's white runs 0 and its black runs 1, as TIFF has them.
struct FaxRows<'s> {
    row: Vec<u8>,
    sink: &'s mut dyn FnMut(&[u8], usize),
}

impl hayro_ccitt::Decoder for FaxRows<'_> {
    fn push_row(&mut self, changes: &[u32]) {
        let width = self.row.len();
        self.row.fill(0);
        for run in changes.chunks(2) {
            let [start, end] = [0, 1].map(|at| run.get(at).map_or(width, |&column| width.min(column as usize)));
            self.row[start.min(end)..end].fill(1);
        }
        (self.sink)(&self.row, 1);
    }
}
