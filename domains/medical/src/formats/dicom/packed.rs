//! Compressed frames, and what has to be known of one before a decoder is trusted with it.

use dicom_dictionary_std::uids;
use jpeg_decoder::PixelFormat;

use super::data_set::HEADER_BYTES;
use super::{DAMAGED_PIXELS, UNSUPPORTED_CODEC, jpeg_2000};
use crate::samples::word;

#[derive(Clone, Copy)]
pub(super) enum Compression {
    RunLengths,
    Jpeg,
    JpegLs,
    Jpeg2000,
}

impl Compression {
    pub(super) fn of(syntax: &str) -> Result<Self, String> {
        match syntax {
            uids::RLE_LOSSLESS => Ok(Self::RunLengths),
            uids::JPEG_BASELINE8_BIT | uids::JPEG_EXTENDED12_BIT | uids::JPEG_LOSSLESS | uids::JPEG_LOSSLESS_SV1 => {
                Ok(Self::Jpeg)
            }
            uids::JPEGLS_LOSSLESS | uids::JPEGLS_NEAR_LOSSLESS => Ok(Self::JpegLs),
            uids::JPEG2000_LOSSLESS
            | uids::JPEG2000
            | uids::JPEG2000MC_LOSSLESS
            | uids::JPEG2000MC
            | uids::HTJ2K_LOSSLESS
            | uids::HTJ2K_LOSSLESS_RPCL
            | uids::HTJ2K => Ok(Self::Jpeg2000),
            _ => Err("its compression is not supported: only RLE, JPEG, JPEG-LS and JPEG 2000 are.".into()),
        }
    }

    /// Into little-endian samples of `width` bytes.
    pub(super) fn decode(self, stream: &[u8], size: [u64; 2], width: usize) -> Result<Vec<u8>, String> {
        let pixels = (size[0] * size[1]) as usize;
        let bytes = match self {
            Self::RunLengths => run_lengths(stream, pixels, width),
            Self::JpegLs => match jpegls::decode(stream, size[0] as u32, size[1] as u32) {
                Err(jpegls::CodecError::Unsupported(_)) => return Err(UNSUPPORTED_CODEC.to_owned()),
                decoded => decoded.ok().and_then(|(samples, ..)| narrowed(samples, width)),
            },
            Self::Jpeg => {
                let bytes = jpeg(stream, size)?;
                narrowed(bytes.chunks((bytes.len() / pixels).max(1)).map(|it| word(it, IS_BIG_ENDIAN) as u16), width)
            }
            Self::Jpeg2000 => narrowed(jpeg_2000::decode(stream, size)?, width),
        };
        Ok(bytes.filter(|bytes| bytes.len() == pixels * width).ok_or(DAMAGED_PIXELS)?)
    }
}

/// Of the machine, in whose order the JPEG decoder writes.
const IS_BIG_ENDIAN: bool = cfg!(target_endian = "big");

/// `None` if samples do not have the one or two bytes that the JPEG family allows.
fn narrowed(samples: impl IntoIterator<Item = u16>, width: usize) -> Option<Vec<u8>> {
    match width {
        1 => Some(samples.into_iter().map(|sample| sample as u8).collect()),
        2 => Some(samples.into_iter().flat_map(u16::to_le_bytes).collect()),
        _ => None,
    }
}

/// The fragments of each frame, from the table of offsets and all fragments after it.
pub(super) fn frames<'f, 'b>(all: &'f [&'b [u8]], count: usize) -> Result<Vec<&'f [&'b [u8]]>, String> {
    let (table, fragments) = all.split_first().ok_or(DAMAGED_PIXELS)?;
    let frames: Vec<_> = if fragments.len() == count {
        fragments.chunks(1).collect()
    } else if count == 1 {
        vec![fragments]
    } else if table.is_empty() {
        // Without a table, a frame begins where a stream does: JPEG, JPEG 2000, or that in a box.
        let marks = [b"\xff\xd8\xff", jpeg_2000::MARK, b"\0\0\0\x0cjP"];
        fragments.chunk_by(|_, next| !marks.iter().any(|mark| next.starts_with(mark))).collect()
    } else {
        let mut starts = table.chunks_exact(4).skip(1).map(|offset| word(offset, false) as usize).peekable();
        let mut end = 0;
        let is_last_of_frame = |fragment: &&[u8]| {
            end += HEADER_BYTES + fragment.len();
            starts.next_if_eq(&end).is_some()
        };
        fragments.split_inclusive(is_last_of_frame).collect()
    };
    Ok(Some(frames).filter(|frames| frames.len() == count).ok_or(DAMAGED_PIXELS)?)
}

/// Undoes DICOM's run-length coding. The decoder of `dicom-rs` panics on a short segment.
fn run_lengths(frame: &[u8], pixels: usize, width: usize) -> Option<Vec<u8>> {
    /// Two bytes stand for 128 at most.
    const TIGHTEST: usize = 64;
    let (header, _) = frame.get(..64).filter(|_| pixels * width <= frame.len() * TIGHTEST)?.as_chunks();
    let field = |index: usize| u32::from_le_bytes(header[index]) as usize;
    let mut samples = vec![0; pixels * width];
    // Each segment has one byte of every sample, the highest first.
    for segment in 0..Some(width).filter(|&width| field(0) == width)? {
        let (mut rest, mut bytes) = (frame.get(field(1 + segment)..)?, Vec::with_capacity(pixels));
        while bytes.len() < pixels {
            match rest.split_off_first()?.cast_signed() {
                -128 => {}
                repeats @ ..0 => {
                    bytes.resize(bytes.len() + 1 + usize::from(repeats.unsigned_abs()), *rest.split_off_first()?);
                }
                count => bytes.extend(rest.split_off(..=usize::from(count.unsigned_abs()))?),
            }
        }
        samples
            .iter_mut()
            .skip(width - 1 - segment)
            .step_by(width)
            .zip(bytes)
            .for_each(|(sample, byte)| *sample = byte);
    }
    Some(samples)
}

/// Decoders go by a stream's own word, so it must be of one channel and of the size that the header gives.
fn jpeg(stream: &[u8], size: [u64; 2]) -> Result<Vec<u8>, &'static str> {
    let refusal =
        |error| if matches!(error, jpeg_decoder::Error::Unsupported(_)) { UNSUPPORTED_CODEC } else { DAMAGED_PIXELS };
    let mut decoder = jpeg_decoder::Decoder::new(stream);
    decoder.read_info().map_err(refusal)?;
    let info = decoder.info().ok_or(DAMAGED_PIXELS)?;
    let is_grey = matches!(info.pixel_format, PixelFormat::L8 | PixelFormat::L16);
    if is_grey && [info.width, info.height].map(u64::from) == size {
        decoder.decode().map_err(refusal)
    } else {
        Err(DAMAGED_PIXELS)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn run_lengths_are_undone_and_a_short_segment_is_refused() {
        let mut frame = [2_u32, 64, 66].map(u32::to_le_bytes).concat();
        frame.resize(64, 0);
        frame.extend([0xfe, 1, 0x80, 2, 7, 8, 9]);
        assert_eq!(run_lengths(&frame, 3, 2).unwrap(), [7, 1, 8, 1, 9, 1]);
        assert_eq!(run_lengths(&frame[..frame.len() - 1], 3, 2), None);
    }

    #[test]
    fn a_kind_of_jpeg_that_is_not_supported_is_not_called_damaged() {
        let arithmetic = [0xff, 0xd8, 0xff, 0xe0, 0, 2, 0xff, 0xc9, 0, 11, 8, 0, 3, 0, 4, 1, 1, 0x11, 0];
        assert_eq!(jpeg(&arithmetic, [4, 3]), Err(UNSUPPORTED_CODEC));
        assert_eq!(jpeg(&arithmetic[..12], [4, 3]), Err(DAMAGED_PIXELS));
    }

    #[test]
    fn fragments_go_to_frames_by_the_table_of_offsets() {
        let all: [&[u8]; 4] = [b"\0\0\0\0\x16\0\0\0", b"ab", b"cdef", b"gh"];
        assert_eq!(frames(&all, 2).unwrap(), [&all[1..3], &all[3..]]);
        assert_eq!(frames(&all, 1).unwrap(), [&all[1..]]);
        assert!(frames(&all, 4).is_err());
    }

    #[test]
    fn without_a_table_a_frame_begins_where_a_stream_does() {
        let all: [&[u8]; 4] = [b"", b"\xff\xd8\xff\xe0", b"rest", b"\xff\xd8\xff\xe0"];
        assert_eq!(frames(&all, 2).unwrap(), [&all[1..3], &all[3..]]);
    }
}
