//! The pages that the `tiff` crate does not decode: those with a palette, and some of those that are packed with LZW.

use std::io::{Read, Seek, SeekFrom};

use tiff::decoder::ChunkType;
use tiff::tags::Tag;

use super::tiff::Tiff;
use crate::formats::MOST_PIXELS;
use crate::samples::word;

const PLAIN: u16 = 1;
const LZW: u16 = 5;
const DEFLATE: [u16; 2] = [8, 32946];
const HORIZONTAL: u16 = 2;

/// Whether [`page`] can undo how the page is packed.
pub(super) fn can_read(tiff: &mut Tiff) -> bool {
    let [packing, predictor, planes] =
        [Tag::Compression, Tag::Predictor, Tag::PlanarConfiguration].map(|tag| tiff.get_tag_unsigned(tag).unwrap_or(1));
    ([PLAIN, LZW].contains(&packing) || DEFLATE.contains(&packing)) && predictor <= HORIZONTAL && planes == 1
}

/// Puts a page together from its strips or tiles, in the file's order of bytes. `None` if it is damaged.
pub(super) fn page(tiff: &mut Tiff, bits: usize, channels: usize, is_big_endian: bool) -> Option<Vec<u8>> {
    let tags = match tiff.get_chunk_type() {
        ChunkType::Strip => [Tag::StripOffsets, Tag::StripByteCounts],
        ChunkType::Tile => [Tag::TileOffsets, Tag::TileByteCounts],
    };
    let (offsets, lengths) = (tiff.get_tag_u64_vec(tags[0]).ok()?, tiff.get_tag_u64_vec(tags[1]).ok()?);
    let [packing, predictor] = [Tag::Compression, Tag::Predictor].map(|tag| tiff.get_tag_unsigned(tag).unwrap_or(1));
    let ((columns, rows), (wide, high)) = (tiff.dimensions().ok()?, tiff.chunk_dimensions());
    let high = Some(high.min(rows)).filter(|&high| (1..=MOST_PIXELS).contains(&(u64::from(wide) * u64::from(high))))?;
    let [row_bytes, chunk_row_bytes] = [columns, wide].map(|count| (count as usize * channels * bits).div_ceil(8));

    let mut page = vec![0; row_bytes * rows as usize];
    let mut places = offsets.into_iter().zip(lengths);
    for band in page.chunks_mut(row_bytes * high as usize) {
        for left in (0..row_bytes).step_by(chunk_row_bytes) {
            let (offset, length) = places.next()?;
            tiff.inner().seek(SeekFrom::Start(offset)).ok()?;
            let mut chunk = vec![0; band.len() / row_bytes * chunk_row_bytes];
            unpack(tiff.inner().take(length), packing, &mut chunk)?;
            for (from, to) in chunk.chunks_mut(chunk_row_bytes).zip(band.chunks_mut(row_bytes)) {
                if predictor == HORIZONTAL && packing != PLAIN {
                    add_up(from, Some(bits / 8).filter(|&width| width > 0)?, channels, is_big_endian);
                }
                let count = chunk_row_bytes.min(row_bytes - left);
                to[left..][..count].copy_from_slice(&from[..count]);
            }
        }
    }
    Some(page)
}

fn unpack(mut source: impl Read, packing: u16, out: &mut [u8]) -> Option<()> {
    match packing {
        PLAIN => source.read_exact(out).ok(),
        LZW => {
            let (mut packed, mut done) = (Vec::new(), (0, 0));
            source.read_to_end(&mut packed).ok()?;
            let mut decoder = weezl::decode::Decoder::with_tiff_size_switch(weezl::BitOrder::Msb, 8);
            while done.1 < out.len() {
                let step = decoder.decode_bytes(&packed[done.0..], &mut out[done.1..]);
                done = (done.0 + step.consumed_in, done.1 + step.consumed_out);
                if done.1 < out.len() && (step.status.is_err() || step.consumed_in + step.consumed_out == 0) {
                    return None;
                }
            }
            Some(())
        }
        _ => flate2::read::ZlibDecoder::new(source).read_exact(out).ok(),
    }
}

/// Each sample was stored less the one to its left.
fn add_up(row: &mut [u8], width: usize, channels: usize, is_big_endian: bool) {
    for at in (width * channels..row.len()).step_by(width) {
        let [own, left] = [at, at - width * channels].map(|at| word(&row[at..at + width], is_big_endian));
        row[at..at + width].copy_from_slice(&own.wrapping_add(left).to_le_bytes()[..width]);
        if is_big_endian {
            row[at..at + width].reverse();
        }
    }
}
