//! What a TIFF says of its pages and of the size of its voxels: in its tags, or in ImageJ's or OME's description.

use imvar_pixels::tiff::Tiff;
use tiff::decoder::ifd::Value;
use tiff::tags::Tag;

use crate::formats::millimetres_in;

#[derive(Default)]
pub(super) struct Calibration {
    /// ImageJ's number of pages, which it may keep behind the first without a directory each.
    pub(super) images: u64,
    /// Between columns, rows and slices, in millimetres; 0 where it is not given.
    pub(super) spacing: [f64; 3],
    /// A bare resolution is as often a printer's 72 dpi, so only ImageJ and OME are taken at their word.
    pub(super) is_measured: bool,
}

impl Calibration {
    pub(super) fn read(tiff: &mut Tiff) -> Result<Self, String> {
        const NO_UNIT: u16 = 1;
        const CENTIMETRES: u16 = 3;
        let description = tiff.get_tag_ascii_string(Tag::ImageDescription).unwrap_or_default();
        let [across, down] = [Tag::XResolution, Tag::YResolution].map(|tag| match tiff.find_tag(tag) {
            Ok(Some(Value::Rational(pixels, length))) if pixels > 0 => Some(f64::from(length) / f64::from(pixels)),
            _ => None,
        });
        if description.starts_with("ImageJ=") {
            let field = |key: &str| description.lines().find_map(|line| line.strip_prefix(key)?.strip_prefix('='));
            let number = |key| field(key).and_then(|it| it.trim().parse::<f64>().ok());
            let [images, frames, channels, slices] = ["images", "frames", "channels", "slices"].map(number);
            ensure_one_volume([frames, channels, slices])?;
            let lengths = [(across, "xunit"), (down, "yunit"), (number("spacing"), "zunit")];
            let spacing = lengths.map(|(length, unit)| {
                Some(length.unwrap_or(1.0).abs() * millimetres_in(field(unit).or(field("unit"))?)?)
            });
            let images = images.unwrap_or_default() as u64;
            return Ok(Self { images, spacing: spacing.map(Option::unwrap_or_default), is_measured: true });
        }
        let document = roxmltree::Document::parse(&description).ok();
        if let Some(pixels) =
            document.iter().flat_map(roxmltree::Document::descendants).find(|it| it.has_tag_name("Pixels"))
        {
            let number = |key: &str| pixels.attribute(key)?.parse::<f64>().ok();
            ensure_one_volume(["SizeT", "SizeC", "SizeZ"].map(number))?;
            let spacing = ["PhysicalSizeX", "PhysicalSizeY", "PhysicalSizeZ"].map(|key| {
                Some(number(key)? * millimetres_in(pixels.attribute(format!("{key}Unit").as_str()).unwrap_or("um"))?)
            });
            return Ok(Self { images: 0, spacing: spacing.map(Option::unwrap_or_default), is_measured: true });
        }
        let unit = match tiff.get_tag_unsigned(Tag::ResolutionUnit) {
            Ok(NO_UNIT) => 0.0,
            Ok(CENTIMETRES) => 10.0,
            _ => 25.4,
        };
        Ok(Self { spacing: [across, down, None].map(|length| length.unwrap_or_default() * unit), ..Self::default() })
    }
}

/// A writer that is not told the axes calls slices channels, so channels without slices count as slices.
fn ensure_one_volume(counts: [Option<f64>; 3]) -> Result<(), String> {
    match counts.map(|count| count.unwrap_or(1.0) as u64) {
        [times, ..] if times > 1 => {
            Err(format!("it holds {times} points in time. Save the one to measure on its own."))
        }
        [_, channels, slices] if channels > 1 && slices > 1 => {
            Err(format!("it holds {channels} channels. Save the one to measure on its own."))
        }
        _ => Ok(()),
    }
}
