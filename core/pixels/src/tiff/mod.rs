//! The samples in the tiles and strips of a TIFF, as they are stored.
//!
//! The `tiff` crate reads the tags. Its own decoding refuses palettes, drops the bands that follow red, green and blue,
//! and fails on some of the tiles that GDAL packs with LZW.

mod tags;

use std::fs::File;
use std::io::{self, BufReader, Read, Seek, SeekFrom};

pub(crate) use tags::fingerprint;
pub use tags::{OtherTag, other_tags};
use tiff::decoder::{Decoder, IfdDecoder};
use tiff::tags::{ByteOrder, Tag};
use tiff::{TiffError, TiffResult};

/// An open file, at one of its images.
pub type Tiff = Decoder<BufReader<File>>;

/// Why there is no [`Codec`] for an image.
#[derive(Debug, thiserror::Error)]
pub enum CodecError {
    /// Its tags cannot be read.
    #[error(transparent)]
    Tags(#[from] TiffError),
    /// A tag, by its name, has a value that is not decoded here.
    #[error("its {0}, number {1}, is not supported")]
    Unsupported(&'static str, u16),
}

#[derive(Clone, Copy)]
enum Compression {
    None,
    Lzw,
    Deflate,
    PackBits,
    Zstd,
}

#[derive(Clone, Copy, PartialEq)]
enum Predictor {
    None,
    Horizontal,
    FloatingPoint,
}

/// The first value of a tag, or 1, which is the default of most.
pub fn first_value(tiff: &mut Tiff, tag: Tag) -> TiffResult<u16> {
    Ok(tiff.find_tag_unsigned_vec(tag)?.and_then(|values| values.first().copied()).unwrap_or(1))
}

/// The offset and the size of each tile or strip.
pub fn chunks(tiff: &mut Tiff) -> TiffResult<Vec<(u64, u64)>> {
    chunks_of(&mut tiff.image_ifd())
}

fn chunks_of(tags: &mut IfdDecoder) -> TiffResult<Vec<(u64, u64)>> {
    let offsets = tags.get_tag_u64_vec(Tag::TileOffsets).or_else(|_| tags.get_tag_u64_vec(Tag::StripOffsets))?;
    let sizes = tags.get_tag_u64_vec(Tag::TileByteCounts).or_else(|_| tags.get_tag_u64_vec(Tag::StripByteCounts))?;
    Ok(offsets.into_iter().zip(sizes).collect())
}

/// Hashes [`chunks`] as they are stored. They may not have more bytes than are `unread`, which they are taken from.
pub fn hash_chunks(
    file: &mut (impl Read + Seek),
    places: &[(u64, u64)],
    unread: &mut u64,
    hasher: &mut blake3::Hasher,
) -> TiffResult<()> {
    for &(offset, size) in places {
        *unread = unread.checked_sub(size).ok_or(TiffError::LimitsExceeded)?;
        file.seek(SeekFrom::Start(offset))?;
        hasher.update_reader(file.take(size))?;
    }
    Ok(())
}

/// Whether an image is a smaller copy of another.
pub fn is_overview(tags: &mut IfdDecoder) -> TiffResult<bool> {
    Ok(tags.find_tag_unsigned::<u32>(Tag::NewSubfileType)?.is_some_and(|kind| kind & 1 == 1))
}

/// How the chunks of one image are packed.
pub struct Codec {
    compression: Compression,
    predictor: Predictor,
    is_big_endian: bool,
    bits: usize,
}

impl Codec {
    /// Of the current image.
    pub fn of(tiff: &mut Tiff) -> Result<Self, CodecError> {
        let compression = match first_value(tiff, Tag::Compression)? {
            1 => Compression::None,
            5 => Compression::Lzw,
            8 | 32946 => Compression::Deflate,
            32773 => Compression::PackBits,
            50000 => Compression::Zstd,
            code => return Err(CodecError::Unsupported("compression", code)),
        };
        let bits = first_value(tiff, Tag::BitsPerSample)?;
        let predictor = match (compression, first_value(tiff, Tag::Predictor)?, bits) {
            (Compression::None | Compression::PackBits, ..) | (_, 0 | 1, _) => Predictor::None,
            (_, 2, 8 | 16 | 32 | 64) => Predictor::Horizontal,
            (_, 3, 8 | 16 | 32 | 64) => Predictor::FloatingPoint,
            (_, code, _) => return Err(CodecError::Unsupported("predictor", code)),
        };
        Ok(Self { compression, predictor, is_big_endian: tiff.byte_order() == ByteOrder::BigEndian, bits: bits.into() })
    }

    /// The whole of an image whose pixels have `bands` samples each, side by side. Each row starts on a new byte.
    ///
    /// It allocates the image and one chunk, so the caller must have limited the size of both.
    pub fn image(&self, tiff: &mut Tiff, bands: usize) -> TiffResult<Vec<u8>> {
        let ((columns, rows), (chunk_columns, chunk_rows)) = (tiff.dimensions()?, tiff.chunk_dimensions());
        let [row_bytes, chunk_row_bytes] =
            [columns, chunk_columns].map(|count| (count.max(1) as usize * bands * self.bits).div_ceil(8));
        let (mut image, mut places) = (vec![0; row_bytes * rows as usize], chunks(tiff)?.into_iter());
        for stripe in image.chunks_mut(row_bytes * chunk_rows.min(rows).max(1) as usize) {
            let mut chunk = vec![0; stripe.len() / row_bytes * chunk_row_bytes];
            for left in (0..row_bytes).step_by(chunk_row_bytes) {
                let (offset, size) = places.next().ok_or(io::Error::from(io::ErrorKind::UnexpectedEof))?;
                tiff.inner().seek(SeekFrom::Start(offset))?;
                self.decode(tiff.inner().take(size), chunk_row_bytes, bands, &mut chunk)?;
                let count = chunk_row_bytes.min(row_bytes - left);
                for (from, to) in chunk.chunks(chunk_row_bytes).zip(stripe.chunks_mut(row_bytes)) {
                    to[left..][..count].copy_from_slice(&from[..count]);
                }
            }
        }
        Ok(image)
    }

    /// Fills `out` with one chunk's little-endian samples, in rows of `row_bytes` with `bands` samples to a pixel.
    pub fn decode(&self, mut packed: impl Read, row_bytes: usize, bands: usize, out: &mut [u8]) -> io::Result<()> {
        match self.compression {
            Compression::None => packed.read_exact(out),
            Compression::Deflate => flate2::read::ZlibDecoder::new(packed).read_exact(out),
            Compression::Zstd => zstd::Decoder::new(packed).and_then(|mut decoder| decoder.read_exact(out)),
            Compression::PackBits => unpack_bits(BufReader::new(packed), out),
            Compression::Lzw => unpack_lzw(packed, out),
        }?;
        let size = self.bits.div_ceil(8);
        for row in out.chunks_exact_mut(row_bytes) {
            if self.predictor == Predictor::FloatingPoint {
                // Differences of bytes, in planes from the most significant to the least.
                (bands..row.len()).for_each(|at| row[at] = row[at].wrapping_add(row[at - bands]));
                for (plane, bytes) in row.to_vec().chunks_exact(row_bytes / size).enumerate() {
                    row.chunks_exact_mut(size).zip(bytes).for_each(|(number, &byte)| number[size - 1 - plane] = byte);
                }
            } else if self.is_big_endian {
                row.chunks_exact_mut(size).for_each(<[u8]>::reverse);
            }
            match size {
                _ if self.predictor != Predictor::Horizontal => {}
                1 => add_up::<1>(row, bands),
                2 => add_up::<2>(row, bands),
                4 => add_up::<4>(row, bands),
                _ => add_up::<8>(row, bands),
            }
        }
        Ok(())
    }
}

/// Undoes the horizontal predictor: each sample is stored as its difference from that of the pixel before.
fn add_up<const N: usize>(row: &mut [u8], bands: usize) {
    let whole = |bytes: [u8; N]| u64::from_le_bytes(std::array::from_fn(|at| bytes.get(at).copied().unwrap_or(0)));
    let (numbers, _) = row.as_chunks_mut::<N>();
    for at in bands..numbers.len() {
        let sum = whole(numbers[at]).wrapping_add(whole(numbers[at - bands]));
        numbers[at].copy_from_slice(&sum.to_le_bytes()[..N]);
    }
}

fn unpack_lzw(mut source: impl Read, mut out: &mut [u8]) -> io::Result<()> {
    let (mut packed, mut decoder) =
        (Vec::new(), weezl::decode::Decoder::with_tiff_size_switch(weezl::BitOrder::Msb, 8));
    source.read_to_end(&mut packed)?;
    let mut packed = &packed[..];
    while !out.is_empty() {
        let done = decoder.decode_bytes(packed, out);
        (packed, out) = (&packed[done.consumed_in..], &mut out[done.consumed_out..]);
        if !out.is_empty() && (done.status.is_err() || done.consumed_in + done.consumed_out == 0) {
            return Err(io::ErrorKind::InvalidData.into());
        }
    }
    Ok(())
}

fn unpack_bits(mut packed: impl Read, mut out: &mut [u8]) -> io::Result<()> {
    let mut byte = [0];
    while !out.is_empty() {
        packed.read_exact(&mut byte)?;
        let count = byte[0].cast_signed();
        if count != i8::MIN {
            let run;
            (run, out) = out.split_at_mut((usize::from(count.unsigned_abs()) + 1).min(out.len()));
            if count < 0 { packed.read_exact(&mut byte).map(|()| run.fill(byte[0])) } else { packed.read_exact(run) }?;
        }
    }
    Ok(())
}
