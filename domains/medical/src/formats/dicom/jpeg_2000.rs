//! JPEG 2000, through decoders that have no unsafe code: the worst that a stream can do to them is a panic.

use std::panic::catch_unwind;

use super::{DAMAGED_PIXELS, UNSUPPORTED_CODEC};
use crate::samples::word;

/// The start of a stream, and of its header.
pub(super) const MARK: &[u8] = b"\xff\x4f\xff\x51";

struct Header {
    bits: u64,
    is_signed: bool,
    is_high_throughput: bool,
}

/// Of a stream that has one channel of this size. A signed sample comes in two's complement.
pub(super) fn decode(frame: &[u8], size: [u64; 2]) -> Result<Vec<u16>, &'static str> {
    // What comes before it is a box that says how to show it.
    let stream = &frame[frame.windows(MARK.len()).position(|it| it == MARK).ok_or(DAMAGED_PIXELS)?..];
    let Header { bits, is_signed, is_high_throughput } = header(stream, size).ok_or(DAMAGED_PIXELS)?;
    // The decoder of HTJ2K takes the low end of each step of the quantiser, where the standard's takes the middle.
    if bits > 16 || (is_high_throughput && is_reversible(stream) != Some(true)) {
        return Err(UNSUPPORTED_CODEC);
    }
    let decoded = catch_unwind(|| if is_high_throughput { high_throughput(stream) } else { classic(stream, bits) });
    // Both decoders take every stream for unsigned, and add half of the range.
    let half = if is_signed { 1 << (bits - 1) } else { 0 };
    Ok(decoded.map_err(|_| DAMAGED_PIXELS)??.into_iter().map(|sample| sample.wrapping_sub(half)).collect())
}

fn classic(stream: &[u8], bits: u64) -> Result<Vec<u16>, &'static str> {
    use hayro_jpeg2000::{DecodeError, DecodeSettings, DecoderContext, Image, MarkerError};
    let refusal = |error| {
        if matches!(error, DecodeError::Marker(MarkerError::Unsupported)) { UNSUPPORTED_CODEC } else { DAMAGED_PIXELS }
    };
    let image = Image::new(stream, &DecodeSettings { strict: true, ..DecodeSettings::default() }).map_err(refusal)?;
    let mut context = DecoderContext::default();
    let (decoded, greatest) = (image.decode(&mut context).map_err(refusal)?, u16::MAX >> (16 - bits));
    let samples = decoded.components().first().ok_or(DAMAGED_PIXELS)?.samples();
    Ok(samples.iter().map(|sample| (sample.round() as u16).min(greatest)).collect())
}

/// `hayro-jpeg2000` has no HTJ2K. This one has, but it rounds the other kind less well than OpenJPEG does.
fn high_throughput(stream: &[u8]) -> Result<Vec<u16>, &'static str> {
    use dicom_toolkit_jpeg2000::{DecodeError, DecodeSettings, DecodingError, Image};
    let settings = DecodeSettings { strict: true, ..DecodeSettings::default() };
    let image = Image::new(stream, &settings).and_then(|image| image.decode_native()).map_err(|error| {
        if matches!(error, DecodeError::Decoding(DecodingError::UnsupportedFeature(_))) {
            UNSUPPORTED_CODEC
        } else {
            DAMAGED_PIXELS
        }
    })?;
    Ok(image.data.chunks(image.bytes_per_sample.into()).map(|sample| word(sample, false) as u16).collect())
}

/// Whether the coding style in a stream's main header has the 5/3 wavelet, which needs no quantiser.
fn is_reversible(stream: &[u8]) -> Option<bool> {
    const CODING_STYLE: u64 = 0xff52;
    const WAVELET_AT: usize = 13;
    let mut segment = stream.get(2..)?;
    while word(segment.get(..2)?, true) != CODING_STYLE {
        segment = segment.get(2 + word(segment.get(2..4)?, true) as usize..)?;
    }
    Some(*segment.get(WAVELET_AT)? == 1)
}

/// `None` unless it is of one channel and of this size.
fn header(stream: &[u8], [columns, rows]: [u64; 2]) -> Option<Header> {
    /// A decoder sets aside much for each tile.
    const SMALLEST_TILE: u64 = 16;
    let number = |at: usize, bytes: usize| Some(word(stream.get(at..at + bytes)?, true));
    let field = |index: usize| number(8 + 4 * index, 4);
    let is_tiled_sanely = field(4)? >= SMALLEST_TILE.min(columns) && field(5)? >= SMALLEST_TILE.min(rows);
    let own = [field(0)?.checked_sub(field(2)?)?, field(1)?.checked_sub(field(3)?)?, number(40, 2)?];
    let (capabilities, depth) = (number(6, 2)?, number(42, 1)?);
    let header = Header {
        bits: (depth & 0x7f) + 1,
        is_signed: depth & 0x80 != 0,
        is_high_throughput: capabilities & 0x4000 != 0,
    };
    (own == [columns, rows, 1] && is_tiled_sanely).then_some(header)
}
