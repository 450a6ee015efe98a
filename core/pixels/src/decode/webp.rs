//! WebP, as a file or as a tile of a TIFF.

use std::io::Cursor;

use image_webp::WebPDecoder;

use super::{ANIMATION, Facts, Format, Other, Result, Sink, damaged, exif};

fn open(bytes: &[u8]) -> Result<WebPDecoder<Cursor<&[u8]>>> {
    const HEADER_BYTES: usize = 8;
    let stated = bytes.get(4..).and_then(<[u8]>::first_chunk).map(|&size| u32::from_le_bytes(size) as usize);
    if stated.is_none_or(|size| size + HEADER_BYTES > bytes.len()) {
        return Err(damaged("it is shorter than it says"));
    }
    let mut decoder = WebPDecoder::new(Cursor::new(bytes)).map_err(damaged)?;
    // For Exif and the colour profile.
    decoder.set_memory_limit(bytes.len());
    Ok(decoder)
}

pub(super) fn facts(bytes: &[u8]) -> Result<Facts> {
    let mut decoder = open(bytes)?;
    let mut facts = Facts::new(Format::WebP, decoder.dimensions().into(), decoder.is_lossy());
    exif::apply(decoder.exif_metadata().map_err(damaged)?.as_deref(), &mut facts);
    facts.state_colour_profile(decoder.icc_profile().map_err(damaged)?.as_deref());
    facts.others.extend(decoder.is_animated().then(|| Other::of_bytes(ANIMATION, bytes)));
    Ok(facts)
}

pub(super) fn rows(bytes: &[u8], sink: &mut Sink) -> Result<()> {
    let mut decoder = open(bytes)?;
    let samples = if decoder.has_alpha() { 4 } else { 3 };
    let mut whole = vec![0; decoder.output_buffer_size().unwrap_or_default()];
    decoder.read_image(&mut whole).map_err(damaged)?;
    whole.chunks_exact(decoder.dimensions().0.max(1) as usize * samples).for_each(|row| sink(row, samples));
    Ok(())
}
