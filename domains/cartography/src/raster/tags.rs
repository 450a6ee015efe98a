//! What the tags of a GeoTIFF say: where it lies, and what its numbers mean.

use std::path::Path;

use imvar_api::Affine;
use imvar_pixels::tiff::{Tiff, first_value, other_tags};
use tiff::tags::Tag;

use super::geokeys::GeoKeys;
use super::statements::{Item, Items, Statements};
use super::{Result, unreadable};
use crate::metadata;

const GDAL_METADATA: Tag = Tag::Unknown(42112);
/// The tags that are read here, and the resolution, which is only that of a print.
const ACCOUNTED_FOR: [Tag; 13] = [
    Tag::ModelPixelScaleTag,
    Tag::ModelTiepointTag,
    Tag::ModelTransformationTag,
    Tag::GeoKeyDirectoryTag,
    Tag::GeoDoubleParamsTag,
    Tag::GeoAsciiParamsTag,
    GDAL_METADATA,
    Tag::GdalNodata,
    Tag::ColorMap,
    Tag::ExtraSamples,
    Tag::XResolution,
    Tag::YResolution,
    Tag::ResolutionUnit,
];
/// Values of the photometric interpretation.
const RGB: u16 = 2;
const PALETTE: u16 = 3;

pub(super) fn have_a_place(tiff: &mut Tiff) -> bool {
    [Tag::ModelTiepointTag, Tag::ModelTransformationTag]
        .into_iter()
        .any(|tag| tiff.image_ifd().find_entry(tag).is_some())
}

pub(super) fn read(tiff: &mut Tiff, bands: usize, path: &Path) -> Result<Statements> {
    let mut items = Items::default();
    let photometric = first_value(tiff, Tag::PhotometricInterpretation).map_err(unreadable)?;
    for tag in other_tags(tiff).map_err(unreadable)? {
        let is_read = tag.number == Tag::PhotometricInterpretation.to_u16() && [RGB, PALETTE].contains(&photometric);
        if !is_read && ACCOUNTED_FOR.iter().all(|own| own.to_u16() != tag.number) {
            items.other(None, tag.name, &tag.value);
        }
    }
    colours(tiff, photometric, bands, &mut items)?;
    if let Some(nodata) = text(tiff, Tag::GdalNodata)? {
        (0..bands).for_each(|band| items.set(Some(band), Item::Nodata, &nodata));
    }
    if let Some(document) = text(tiff, GDAL_METADATA)?.filter(|document| !document.is_empty()) {
        gdal_metadata(&document, &mut items).ok_or("its GDAL metadata is damaged.")?;
    }

    let Statements { place, crs, items: by_keys } = placement(tiff, bands == 1, path)?;
    items.fall_back_on(by_keys, "the GeoTIFF tags");
    Ok(Statements { place, crs, items })
}

/// What the GeoTIFF tags alone say.
pub(super) fn placement(tiff: &mut Tiff, may_be_heights: bool, path: &Path) -> Result<Statements> {
    let (keys, mut items) = (GeoKeys::read(tiff)?, Items::default());
    let place = place(tiff, keys.has_heights() && may_be_heights, &mut items)?;
    let to_corner = Affine::translate(if keys.are_cells_points() { (-0.5, -0.5) } else { (0.0, 0.0) });
    let crs = keys.crs(path, &mut items);
    Ok(Statements { place: place.map(|place| place * to_corner), crs, items })
}

fn text(tiff: &mut Tiff, tag: Tag) -> Result<Option<String>> {
    let text = tiff.find_tag(tag).and_then(|value| value.map(tiff::decoder::ifd::Value::into_string).transpose());
    text.map_err(unreadable)
}

/// Empty if there is no such tag.
pub(super) fn numbers(tiff: &mut Tiff, tag: Tag) -> Result<Vec<f64>> {
    let numbers = tiff.find_tag(tag).and_then(|value| value.map(tiff::decoder::ifd::Value::into_f64_vec).transpose());
    numbers.map(Option::unwrap_or_default).map_err(unreadable)
}

/// The tags place the third axis too. As in GDAL, that applies to the cells if they are heights in a vertical CRS.
fn place(tiff: &mut Tiff, has_heights: bool, items: &mut Items) -> Result<Option<Affine>> {
    let (size, ties) = (numbers(tiff, Tag::ModelPixelScaleTag)?, numbers(tiff, Tag::ModelTiepointTag)?);
    let matrix = numbers(tiff, Tag::ModelTransformationTag)?;
    let (place, [scale, offset]) = match (&size[..], &ties[..], &matrix[..]) {
        (&[width, height, ref depth @ ..], &[column, row, level, x, y, z], _) => {
            let scale = depth.first().copied().unwrap_or_default();
            items.other(None, "the transformation beside the tiepoint", &listed(&matrix));
            (Affine::new([width, 0.0, 0.0, -height, x - column * width, y + row * height]), [scale, z - level * scale])
        }
        (_, _, &[xx, xy, xz, x, yx, yy, yz, y, zx, zy, scale, offset, ..]) => {
            items.other(None, "the tiepoint beside the transformation", &listed(&[size, ties].concat()));
            if [xz, yz, zx, zy].iter().any(|&tilt| tilt != 0.0) {
                items.other(None, "the tilt of the transformation", &listed(&[xz, yz, zx, zy]));
            }
            (Affine::new([xx, yx, xy, yy, x, y]), [scale, offset])
        }
        _ => {
            items.other(None, "the control points", &listed(&[size, ties, matrix].concat()));
            return Ok(None);
        }
    };
    if has_heights && scale != 0.0 {
        items.set(Some(0), Item::Scale, &scale.to_string());
        items.set(Some(0), Item::Offset, &offset.to_string());
    } else if ![0.0, 1.0].contains(&scale) || offset != 0.0 {
        items.other(None, "the scale and offset of the third axis", &listed(&[scale, offset]));
    }
    Ok(Some(place))
}

pub(super) fn listed(numbers: &[f64]) -> String {
    numbers.iter().map(f64::to_string).collect::<Vec<_>>().join(", ")
}

fn colours(tiff: &mut Tiff, photometric: u16, bands: usize, items: &mut Items) -> Result<()> {
    let mut shorts = |tag| tiff.find_tag_unsigned_vec::<u16>(tag).map(Option::unwrap_or_default).map_err(unreadable);
    let (extras, palette) = (shorts(Tag::ExtraSamples)?, shorts(Tag::ColorMap)?);
    for (role, band) in ["Red", "Green", "Blue"].into_iter().zip(0..bands).filter(|_| photometric == RGB) {
        items.set(Some(band), Item::Role, role);
    }
    for (&extra, band) in extras.iter().zip(bands.saturating_sub(extras.len())..) {
        let role = ["Undefined", "premultiplied Alpha", "Alpha"].get(usize::from(extra));
        items.set(Some(band), Item::Role, &role.map_or_else(|| extra.to_string(), |&role| role.to_owned()));
    }
    // All reds come first, then all greens. Some programs write them from 0 to 255.
    let (classes, shift) = (palette.len() / 3, if palette.iter().all(|&level| level < 256) { 0 } else { 8 });
    for class in (0..classes).filter(|_| photometric == PALETTE) {
        let [red, green, blue] = [0, 1, 2].map(|primary| (palette[primary * classes + class] >> shift) as u8);
        items.set_colour(0, class, [red, green, blue, u8::MAX]);
    }
    Ok(())
}

fn gdal_metadata(document: &str, items: &mut Items) -> Option<()> {
    let document = roxmltree::Document::parse(document).ok()?;
    for item in document.root_element().children().filter(roxmltree::Node::is_element) {
        let band = item.attribute("sample").map(str::parse).transpose().ok()?;
        // GDAL escapes a value twice.
        let written = item.text().unwrap_or_default();
        let value = quick_xml::escape::unescape(written).unwrap_or(written.into());
        let kind = match item.attribute("role") {
            Some("scale") => Item::Scale,
            Some("offset") => Item::Offset,
            Some("unittype") => Item::Unit,
            Some("colorinterp") => Item::Role,
            Some("description") => Item::Other("the description".to_owned()),
            _ => {
                let name = metadata::name(item.attribute("domain"), item.attribute("name").unwrap_or_default());
                name.into_iter().for_each(|name| items.other(band, name, &value));
                continue;
            }
        };
        items.set(band, kind, &value);
    }
    Some(())
}
