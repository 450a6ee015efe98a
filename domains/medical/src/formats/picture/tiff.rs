//! A TIFF, whose pages are slices.

use std::fs::File;
use std::io::{BufReader, Read, Seek, SeekFrom};

use glam::DVec3;
use imvar_pixels::tiff::{Codec, Tiff, first_value};
use tiff::TiffError;
use tiff::decoder::{Decoder, Limits};
use tiff::tags::{ByteOrder, Tag};

use super::Page;
use super::calibration::Calibration;
use crate::formats::{Convert, Hints, MOST_PIXELS, Volume, ensure_could_hold, pixel_grid, placed, unreadable};
use crate::samples::{Coding, Number};

const DAMAGED: &str = "it is cut off, damaged or no TIFF";

pub(in crate::formats) fn read<T>(file: File, hints: &Hints, convert: &mut Convert<T>) -> Result<Volume<T>, String> {
    const THUMBNAIL: u32 = 1;
    let file_bytes = file.metadata().map_err(unreadable)?.len();
    let mut tiff = Decoder::new(BufReader::new(file)).map_err(refusal)?.with_limits(Limits::default());
    let (size, calibration) = (tiff.dimensions().map_err(refusal)?, Calibration::read(&mut tiff)?);
    let grid = |slices: u64| pixel_grid([size.0.into(), size.1.into(), slices]);
    let (mut contents, mut tags) = (Vec::new(), Vec::new());
    loop {
        if tiff.get_tag_u32(Tag::NewSubfileType).unwrap_or_default() & THUMBNAIL == 0 {
            grid(contents.len() as u64 + 1)?;
            if tiff.dimensions().map_err(refusal)? != size {
                return Err("its pages differ in size, and so are no slices of one volume.".to_owned());
            }
            let (layout, bytes) = page(&mut tiff)?;
            contents.push(Page { bytes: &bytes, ..layout }.convert(convert)?);
            tags.push(super::tags::unapplied(&mut tiff, &Page { bytes: &bytes, ..layout }).map_err(refusal)?);
            if contents.len() == 1 && !tiff.more_images() && calibration.images > 1 {
                grid(calibration.images)?;
                ensure_could_hold(bytes.len() as u64 * calibration.images, file_bytes, false)?;
                contents.extend(pages_behind(&mut tiff, layout, bytes, calibration.images, convert)?);
            }
        }
        if !tiff.more_images() {
            break;
        }
        tiff.next_image().map_err(refusal)?;
    }
    if (contents.len() as u64) < calibration.images {
        return Err("it has fewer pages than its description says. Was it cut off?".to_owned());
    }

    let (mut grid, Calibration { spacing, is_measured, .. }) = (grid(contents.len() as u64)?, calibration);
    let is_whole = spacing[..if grid.is_flat() { 2 } else { 3 }].iter().all(|step| step.is_normal());
    if is_measured && is_whole && hints.spacing == [None; 3] {
        grid = placed(grid, [0, 1, 2].map(|axis| DVec3::AXES[axis] * spacing[axis]), DVec3::ZERO);
    }
    let mut volume = Volume::new("tiff", grid, false, contents);
    volume.unapplied.add_slices(tags);
    Ok(Volume { stated_spacing: (spacing[0] > 0.0).then_some(spacing), ..volume })
}

fn refusal(error: TiffError) -> String {
    match error {
        TiffError::UnsupportedError(what) => format!("it is a kind of TIFF that is not supported ({what})."),
        // The others may quote a tag.
        TiffError::LimitsExceeded => "it has a page or a tag that is past the limit of the decoder.".to_owned(),
        _ => format!("{DAMAGED}."),
    }
}

/// How the current page lies in its bytes, and those.
fn page(tiff: &mut Tiff) -> Result<(Page<'static>, Vec<u8>), String> {
    const WHITE_IS_ZERO: usize = 0;
    const YCBCR: usize = 6;
    let mut first = |tag| first_value(tiff, tag).map(usize::from).map_err(refusal);
    let (bits, channels) = (first(Tag::BitsPerSample)?, first(Tag::SamplesPerPixel)?);
    let (colours, planes) = (first(Tag::PhotometricInterpretation)?, first(Tag::PlanarConfiguration)?);
    let number = match first(Tag::SampleFormat)? {
        _ if !bits.is_power_of_two() || bits > 64 || !(1..=4).contains(&channels) || colours >= YCBCR => None,
        _ if planes > 1 && channels > 1 => None,
        1 => Some(Number::Unsigned),
        2 => Some(Number::Signed),
        3 if bits >= 32 => Some(Number::Float),
        _ => None,
    };
    let number = number.ok_or("its kind of pixel is not supported.")?;
    let coding = Coding::plain(number, bits.div_ceil(8));
    let bytes = if let Ok(codec) = Codec::of(tiff) {
        let ((columns, rows), (_, most_rows)) = (tiff.chunk_dimensions(), tiff.dimensions().map_err(refusal)?);
        let is_sane = (1..=MOST_PIXELS).contains(&(u64::from(columns) * u64::from(rows.min(most_rows))));
        is_sane.then(|| codec.image(tiff, channels).ok()).flatten().ok_or(format!("{DAMAGED}."))?
    } else {
        // The `tiff` crate also knows the codecs of faxes.
        let mut page = tiff.read_image().map_err(refusal)?;
        // The decoder turns such values round for showing. Like MONOCHROME1, they count as they are stored.
        let is_inverted = colours == WHITE_IS_ZERO && number == Number::Unsigned;
        page.as_buffer(0).as_bytes().iter().map(|&byte| if is_inverted { !byte } else { byte }).collect()
    };
    Ok((Page { bytes: &[], size: tiff.dimensions().map_err(refusal)?.into(), bits, channels, coding }, bytes))
}

/// The further pages of a stack that ImageJ wrote with one directory.
fn pages_behind<T>(
    tiff: &mut Tiff,
    mut layout: Page,
    mut bytes: Vec<u8>,
    count: u64,
    convert: &mut Convert<T>,
) -> Result<Vec<T>, String> {
    let is_plain = tiff.get_tag_unsigned::<u16>(Tag::Compression).unwrap_or(1) == 1;
    let first = tiff.get_tag_u64_vec(Tag::StripOffsets).ok().and_then(|all| all.first().copied());
    let first = first.filter(|_| is_plain).ok_or("it has fewer pages than its description says.")?;
    tiff.inner().seek(SeekFrom::Start(first + bytes.len() as u64)).map_err(unreadable)?;
    layout.coding.is_big_endian = tiff.byte_order() == ByteOrder::BigEndian;
    let next = |_| {
        tiff.inner().read_exact(&mut bytes).map_err(unreadable)?;
        Page { bytes: &bytes, ..layout }.convert(convert)
    };
    (1..count).map(next).collect()
}
