//! PNG. Its other chunks cannot change what is seen, but for those of an animation.

use std::io::Cursor;

use png::{ColorType, Decoder, Limits, Reader, Transformations, Unit};

use super::{ANIMATION, Facts, Format, Other, Result, Sink, damaged, exif};

fn open(bytes: &[u8]) -> Result<Reader<Cursor<&[u8]>>> {
    // It is spent on a row and on the other chunks.
    let mut decoder = Decoder::new_with_limits(Cursor::new(bytes), Limits { bytes: 256 << 20 });
    decoder.set_transformations(Transformations::normalize_to_color8());
    decoder.set_ignore_text_chunk(true);
    decoder.read_info().map_err(damaged)
}

pub(super) fn facts(bytes: &[u8]) -> Result<Facts> {
    const METRES_PER_INCH: f64 = 0.0254;
    let reader = open(bytes)?;
    let info = reader.info();
    let mut facts = Facts::new(Format::Png, info.size().into(), info.color_type == ColorType::Indexed);
    let per_metre = info.pixel_dims.filter(|dots| dots.unit == Unit::Meter);
    facts.dpi = per_metre.map(|dots| [dots.xppu, dots.yppu].map(|count| f64::from(count) * METRES_PER_INCH));
    exif::apply(info.exif_metadata.as_deref(), &mut facts);
    facts.state_colour_profile(info.icc_profile.as_deref());
    facts.others.extend(info.animation_control.map(|_| Other::of_bytes(ANIMATION, bytes)));
    Ok(facts)
}

pub(super) fn rows(bytes: &[u8], sink: &mut Sink) -> Result<()> {
    let mut reader = open(bytes)?;
    let samples = reader.output_color_type().0.samples();
    if reader.info().interlaced {
        let mut whole = vec![0; reader.output_buffer_size().unwrap_or_default()];
        let frame = reader.next_frame(&mut whole).map_err(damaged)?;
        whole.chunks_exact(frame.line_size).for_each(|row| sink(row, samples));
    } else {
        while let Some(row) = reader.next_row().map_err(damaged)? {
            sink(row.data(), samples);
        }
    }
    reader.finish().map_err(damaged)
}
