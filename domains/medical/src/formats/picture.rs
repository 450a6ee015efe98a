//! PNG and TIFF, which have no spacing. The pages of a TIFF are slices.
//!
//! These are the decoders of the `image` crate, which itself would turn a palette's indices into colours and read only
//! the first page.

use std::fs::File;
use std::io::BufReader;

use tiff::decoder::{Decoder, DecodingResult, Limits};
use tiff::tags::Tag;

use super::{Convert, Volume, ensure_could_hold, pixel_grid, unreadable};
use crate::samples::{Coding, Number, Samples, unpacked};

/// How the pixels of a decoded page lie in its bytes.
struct Page<'b> {
    bytes: &'b [u8],
    size: [u32; 2],
    bits: usize,
    channels: usize,
    coding: Coding,
}

pub(super) fn read_png<T>(file: File, convert: &mut Convert<T>) -> Result<Volume<T>, String> {
    let damaged = |error| format!("it is cut off, damaged or no PNG ({error}).");
    let file_bytes = file.metadata().map_err(unreadable)?.len();
    let mut reader = png::Decoder::new(BufReader::new(file)).read_info().map_err(damaged)?;
    let (columns, rows) = reader.info().size();
    let grid = pixel_grid([columns.into(), rows.into(), 1])?;
    let length = reader.output_buffer_size().unwrap_or(usize::MAX);
    ensure_could_hold(length as u64, file_bytes, true)?;

    let mut bytes = vec![0; length];
    let frame = reader.next_frame(&mut bytes).map_err(damaged)?;
    let bits = frame.bit_depth as usize;
    let coding = Coding { is_big_endian: true, ..Coding::plain(Number::Unsigned, bits.div_ceil(8)) };
    let page = Page { bytes: &bytes, size: [columns, rows], bits, channels: frame.color_type.samples(), coding };
    Ok(Volume::new("png", grid, false, vec![page.convert(convert)?]))
}

pub(super) fn read_tiff<T>(file: File, convert: &mut Convert<T>) -> Result<Volume<T>, String> {
    const THUMBNAIL: u32 = 1;
    const WHITE_IS_ZERO: u16 = 0;
    let damaged = |error| format!("it is cut off, damaged or a kind of TIFF that is not supported ({error}).");
    let mut decoder = Decoder::new(BufReader::new(file)).map_err(damaged)?.with_limits(Limits::default());
    let (columns, rows) = decoder.dimensions().map_err(damaged)?;
    let mut contents = Vec::new();
    loop {
        if decoder.get_tag_u32(Tag::NewSubfileType).unwrap_or_default() & THUMBNAIL == 0 {
            pixel_grid([columns.into(), rows.into(), contents.len() as u64 + 1])?;
            if decoder.dimensions().map_err(damaged)? != (columns, rows) {
                return Err("its pages differ in size, and so are no slices of one volume.".to_owned());
            }
            let colour = decoder.colortype().map_err(damaged)?;
            let is_inverted = decoder.get_tag_unsigned(Tag::PhotometricInterpretation).ok() == Some(WHITE_IS_ZERO);
            let mut page = decoder.read_image().map_err(damaged)?;
            let number = match page {
                DecodingResult::F16(_) => return Err("its 16-bit floats are not supported.".to_owned()),
                DecodingResult::F32(_) | DecodingResult::F64(_) => Number::Float,
                DecodingResult::I8(_) | DecodingResult::I16(_) | DecodingResult::I32(_) | DecodingResult::I64(_) => {
                    Number::Signed
                }
                _ => Number::Unsigned,
            };
            let mut buffer = page.as_buffer(0);
            // The decoder turns such values round for showing. Like MONOCHROME1, they count as they are stored.
            if is_inverted && number == Number::Unsigned {
                buffer.as_bytes_mut().iter_mut().for_each(|byte| *byte = !*byte);
            }
            let (bits, channels) = (usize::from(colour.bit_depth()), usize::from(colour.num_samples()));
            let coding = Coding::plain(number, bits.div_ceil(8));
            contents.push(
                Page { bytes: buffer.as_bytes(), size: [columns, rows], bits, channels, coding }.convert(convert)?,
            );
        }
        if !decoder.more_images() {
            return Ok(Volume::new(
                "tiff",
                pixel_grid([columns.into(), rows.into(), contents.len() as u64])?,
                false,
                contents,
            ));
        }
        decoder.next_image().map_err(damaged)?;
    }
}

impl Page<'_> {
    fn convert<T>(&self, convert: &mut Convert<T>) -> Result<T, String> {
        let Self { size: [columns, rows], bits, channels, coding, .. } = *self;
        let row_bytes = (columns as usize * channels * bits).div_ceil(8);
        let is_usual = bits.is_power_of_two() && bits <= 64 && (channels == 1 || (bits >= 8 && channels <= 4));
        let bytes = self
            .bytes
            .get(..row_bytes * rows as usize)
            .filter(|_| is_usual)
            .ok_or("its kind of pixel is not supported.")?;
        let single: Vec<_> = match channels {
            1 if bits >= 8 => return convert(&Samples { bytes, columns, coding }),
            1 => bytes.chunks(row_bytes).flat_map(|row| unpacked(row, bits, columns as usize)).collect(),
            _ => greys(bytes, channels, coding.bytes)?,
        };
        convert(&Samples { bytes: &single, columns, coding })
    }
}

/// Painting programs save a grey mask with three channels or four. What is transparent is 0.
fn greys(bytes: &[u8], channels: usize, width: usize) -> Result<Vec<u8>, String> {
    let mut greys = Vec::with_capacity(bytes.len() / channels);
    for pixel in bytes.chunks_exact(channels * width) {
        let (colours, alpha) = pixel.split_at(if channels < 3 { width } else { 3 * width });
        if !alpha.is_empty() && alpha.iter().all(|&byte| byte == 0) {
            greys.extend(alpha);
        } else if colours.chunks(width).all(|channel| *channel == colours[..width]) {
            greys.extend(&colours[..width]);
        } else {
            return Err("it is in colour, and a colour is no value. Save it in grey, or with a palette.".to_owned());
        }
    }
    Ok(greys)
}
