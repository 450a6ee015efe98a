//! A raster's shades of grey, and the size that it says its pixels have.

use std::io::Cursor;

use image::{DynamicImage, GrayImage, ImageDecoder, ImageFormat, ImageReader, Limits};
use imvar_engine::ReadError;
use kurbo::Vec2;
use tiff::decoder::ifd::Value;
use tiff::tags::Tag;

/// A0 at 300 dpi has 140 million.
const MOST_PIXELS: u64 = 200_000_000;
const INCHES_PER_METRE: f64 = 1000.0 / crate::MM_PER_INCH;

pub(super) struct Raster {
    pub(super) greys: GrayImage,
    pub(super) dpi: Option<Vec2>,
    pub(super) has_further_pages: bool,
}

pub(super) fn raster(bytes: &[u8]) -> Result<Raster, ReadError> {
    let damaged = |error| ReadError::new(format!("it cannot be read as a picture: {error}"));
    let mut reader = ImageReader::new(Cursor::new(bytes)).with_guessed_format()?;
    let format = reader.format();
    // A decoder paints what is missing of a JPEG grey.
    if format == Some(ImageFormat::Jpeg) && !has_last_scan_ended(bytes) {
        return Err(ReadError::new(crate::CUT_OFF));
    }
    reader.limits(Limits::no_limits());
    let mut decoder = reader.into_decoder().map_err(damaged)?;
    let (width, height) = decoder.dimensions();
    if u64::from(width) * u64::from(height) > MOST_PIXELS {
        return Err(ReadError::new(format!(
            "it has more than the limit of {} million pixels",
            MOST_PIXELS / 1_000_000
        )));
    }
    let orientation = decoder.orientation().map_err(damaged)?;
    let mut greys = DynamicImage::from(on_white(DynamicImage::from_decoder(decoder).map_err(damaged)?));
    greys.apply_orientation(orientation);

    let (dpi, has_further_pages) = match format {
        Some(ImageFormat::Png) => (dpi_of_png(bytes), false),
        Some(ImageFormat::Tiff) => facts_of_tiff(bytes).unwrap_or_default(),
        _ => (dpi_of_jpeg(bytes), false),
    };
    let is_turned = greys.width() != width;
    let dpi = dpi.filter(|dpi| dpi.x > 1.0 && dpi.y > 1.0).map(|it| if is_turned { Vec2::new(it.y, it.x) } else { it });
    Ok(Raster { greys: greys.into_luma8(), dpi, has_further_pages })
}

/// A colour counts by its darkest channel, so that a yellow line is as plain as a black one.
fn on_white(image: DynamicImage) -> GrayImage {
    let (width, height) = (image.width(), image.height());
    let darkest = |colour: &[u8]| colour[0].min(colour[1]).min(colour[2]);
    let greys = match image {
        DynamicImage::ImageLuma8(greys) => return greys,
        DynamicImage::ImageRgb8(colours) => colours.chunks(3).map(darkest).collect(),
        other => {
            let over_white = |it: &[u8]| 255 - (u16::from(255 - darkest(it)) * u16::from(it[3]) / 255) as u8;
            other.into_rgba8().chunks(4).map(over_white).collect()
        }
    };
    GrayImage::from_raw(width, height, greys).unwrap_or_default()
}

fn has_last_scan_ended(jpeg: &[u8]) -> bool {
    let last = |marker: [u8; 2]| memchr::memmem::rfind(jpeg, &marker);
    last([0xff, 0xd9]) > last([0xff, 0xda])
}

fn dpi_of_png(bytes: &[u8]) -> Option<Vec2> {
    let size = png::Decoder::new(Cursor::new(bytes)).read_info().ok()?.info().pixel_dims?;
    (size.unit == png::Unit::Meter).then(|| Vec2::new(size.xppu.into(), size.yppu.into()) / INCHES_PER_METRE)
}

fn facts_of_tiff(bytes: &[u8]) -> Option<(Option<Vec2>, bool)> {
    let mut tiff = tiff::decoder::Decoder::new(Cursor::new(bytes)).ok()?;
    let units_per_inch = match tiff.find_tag_unsigned::<u16>(Tag::ResolutionUnit).ok()? {
        None | Some(2) => Some(1.0),
        Some(3) => Some(crate::MM_PER_INCH / 10.0),
        _ => None,
    };
    let [x, y] = [Tag::XResolution, Tag::YResolution].map(|tag| match tiff.get_tag(tag) {
        Ok(Value::Rational(pixels, units)) => Some(f64::from(pixels) / f64::from(units) * units_per_inch?),
        _ => None,
    });
    Some((x.zip(y).map(Vec2::from), tiff.more_images()))
}

/// By its JFIF header. A camera has none, or one without a unit, and what its Exif says is of no paper.
fn dpi_of_jpeg(bytes: &[u8]) -> Option<Vec2> {
    let [0xff, 0xd8, 0xff, 0xe0, _, _, b'J', b'F', b'I', b'F', 0, _, _, unit, x1, x0, y1, y0, ..] = *bytes else {
        return None;
    };
    let density = Vec2::new(u16::from_be_bytes([x1, x0]).into(), u16::from_be_bytes([y1, y0]).into());
    [None, Some(density), Some(density * crate::MM_PER_INCH / 10.0)].get(usize::from(unit)).copied()?
}
