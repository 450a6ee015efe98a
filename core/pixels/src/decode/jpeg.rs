//! JPEG, as a file or as a tile of a TIFF.

use zune_jpeg::zune_core::bytestream::ZCursor;
use zune_jpeg::zune_core::colorspace::ColorSpace;
use zune_jpeg::zune_core::options::DecoderOptions;
use zune_jpeg::{JpegDecoder, ScanlineReadStatus};

use super::{Facts, Format, Result, Sink, damaged, exif};

type Decoder<'b> = JpegDecoder<ZCursor<&'b [u8]>>;

/// `wanted` gives the colour space to decode to, by the one that is stored.
fn open(bytes: &[u8], wanted: impl Fn(ColorSpace) -> ColorSpace) -> Result<Decoder<'_>> {
    // A decoder paints what is missing grey.
    let last = |marker: [u8; 2]| memchr::memmem::rfind(bytes, &marker);
    if last([0xff, 0xd9]) <= last([0xff, 0xda]) {
        return Err(damaged("its last scan has no end"));
    }
    let side = usize::from(u16::MAX);
    let options = DecoderOptions::default().set_max_width(side).set_max_height(side).set_strict_mode(true);
    let mut decoder = JpegDecoder::new_with_options(ZCursor::new(bytes), options);
    decoder.decode_headers().map_err(damaged)?;
    let stored = decoder.input_colorspace().unwrap_or(ColorSpace::RGB);
    decoder.set_options(options.jpeg_set_out_colorspace(wanted(stored)));
    Ok(decoder)
}

fn grey_or_rgb(stored: ColorSpace) -> ColorSpace {
    if stored == ColorSpace::Luma { stored } else { ColorSpace::RGB }
}

pub(super) fn facts(bytes: &[u8]) -> Result<Facts> {
    let decoder = open(bytes, grey_or_rgb)?;
    let (width, height) = decoder.dimensions().unwrap_or_default();
    let mut facts = Facts::new(Format::Jpeg, [width as u32, height as u32], true);
    facts.dpi = jfif_dpi(bytes);
    exif::apply(decoder.exif().map(Vec::as_slice), &mut facts);
    facts.state_colour_profile(decoder.icc_profile().as_deref());
    Ok(facts)
}

fn jfif_dpi(bytes: &[u8]) -> Option<[f64; 2]> {
    let [0xff, 0xd8, 0xff, 0xe0, _, _, b'J', b'F', b'I', b'F', 0, _, _, unit, x1, x0, y1, y0, ..] = *bytes else {
        return None;
    };
    let per_inch = [None, Some(1.0), Some(exif::CM_PER_INCH)].get(usize::from(unit)).copied()??;
    Some([[x1, x0], [y1, y0]].map(|density| f64::from(u16::from_be_bytes(density)) * per_inch))
}

pub(super) fn rows(bytes: &[u8], sink: &mut Sink) -> Result<()> {
    decode(open(bytes, grey_or_rgb)?, sink)
}

/// The rows of a TIFF's tile, if it is no larger than `size`. Only the TIFF says whether its samples are YCbCr.
pub(super) fn rows_of_tile(bytes: &[u8], size: [usize; 2], is_ycbcr: bool, sink: &mut Sink) -> Result<()> {
    let decoder = open(bytes, |stored| if is_ycbcr { ColorSpace::RGB } else { stored })?;
    let (width, height) = decoder.dimensions().unwrap_or_default();
    // A strip may be padded to whole blocks.
    if width > size[0] + 16 || height > size[1] + 16 {
        return Err(damaged("a tile has another size than stated"));
    }
    decode(decoder, sink)
}

fn decode(mut decoder: Decoder, sink: &mut Sink) -> Result<()> {
    const ROWS_AT_ONCE: usize = 16;
    let samples = decoder.options().jpeg_get_out_colorspace().num_components();
    let row_bytes = (decoder.dimensions().unwrap_or_default().0 * samples).max(1);
    let (mut buffer, mut session) = (vec![0; row_bytes * ROWS_AT_ONCE], decoder.scanline_output());
    loop {
        match session.read_scanlines(&mut buffer, row_bytes).map_err(damaged)? {
            ScanlineReadStatus::RowsProcessed { rows: count @ 1.. } => {
                buffer.chunks_exact(row_bytes).take(count).for_each(|row| sink(row, samples));
            }
            ScanlineReadStatus::Complete => return Ok(()),
            _ => return Err(damaged("a scan ends early")),
        }
    }
}
