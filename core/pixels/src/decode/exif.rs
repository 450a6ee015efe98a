//! The orientation and the resolution in Exif. A viewer passes over Exif that is damaged, and so does this.

use exif::{In, Reader, Tag, Value};
use image::metadata::Orientation;

use super::Facts;

pub(super) const CM_PER_INCH: f64 = 2.54;
/// What Exif states where the resolution is unknown.
const UNKNOWN_DPI: [f64; 2] = [72.0; 2];

pub(super) fn apply(chunk: Option<&[u8]>, facts: &mut Facts) {
    let Some(chunk) = chunk.map(|chunk| chunk.strip_prefix(b"Exif\0\0").unwrap_or(chunk)) else { return };
    facts.orientation = Orientation::from_exif_chunk(chunk).unwrap_or(facts.orientation);
    facts.dpi = facts.dpi.or_else(|| dpi(chunk).filter(|&dpi| dpi != UNKNOWN_DPI));
}

fn dpi(chunk: &[u8]) -> Option<[f64; 2]> {
    let exif = Reader::new().read_raw(chunk.to_vec()).ok()?;
    let value = |tag| Some(&exif.get_field(tag, In::PRIMARY)?.value);
    // A camera's resolution is that of no paper.
    if [Tag::ExposureTime, Tag::FNumber, Tag::FocalLength].into_iter().any(|tag| value(tag).is_some()) {
        return None;
    }
    let per_inch = units_per_inch(value(Tag::ResolutionUnit).and_then(|unit| unit.get_uint(0)))?;
    let [across, down] = [Tag::XResolution, Tag::YResolution].map(|tag| match value(tag)? {
        Value::Rational(ratios) => Some(ratios.first()?.to_f64() * per_inch),
        _ => None,
    });
    Some([across?, down?])
}

/// By the tag `ResolutionUnit`, which TIFF has too.
pub(super) fn units_per_inch(unit: Option<u32>) -> Option<f64> {
    match unit {
        None | Some(2) => Some(1.0),
        Some(3) => Some(CM_PER_INCH),
        _ => None,
    }
}
