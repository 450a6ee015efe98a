//! The tags of a TIFF's page that the reader does not apply.

use imvar_pixels::tiff::{OtherTag, Tiff, other_tags};
use tiff::TiffResult;
use tiff::tags::Tag;

use super::Page;
use crate::unapplied::{Content, Purpose, Unapplied};

/// Of ImageJ's description: those that are applied, and those of its own windows.
const IMAGEJ_KEYS: &str = "ImageJ images frames channels slices spacing unit xunit yunit zunit loop hyperstack mode";
/// How the names start of OME's elements and attributes that are applied, or that say how, when or by what it was stored.
const OME_NAMES: &str = "Size PhysicalSize Type SignificantBits SamplesPerPixel BigEndian Interleaved DimensionOrder TiffData UUID ID Creator \
     AcquisitionDate schemaLocation";

pub(super) fn unapplied(tiff: &mut Tiff, page: &Page) -> TiffResult<Unapplied> {
    const WHITE_IS_ZERO: &str = "0";
    const XMP: u16 = 700;
    let mut found = Unapplied::default();
    for OtherTag { number, name, value } in other_tags(tiff)? {
        match Tag::from_u16_exhaustive(number) {
            Tag::PhotometricInterpretation if value == WHITE_IS_ZERO => {
                found.state(name, Purpose::Display, Content::Quoted("WhiteIsZero".to_owned()));
            }
            Tag::PhotometricInterpretation
            | Tag::ExtraSamples
            | Tag::XResolution
            | Tag::YResolution
            | Tag::ResolutionUnit => {}
            Tag::ColorMap if page.bits <= 8 => {
                // All reds come first, then all greens and all blues, with 16 bits each.
                let shades = tiff.get_tag_u16_vec(Tag::ColorMap)?;
                let count = shades.len() / 3;
                let colour = |value| [0, 1, 2].map(|channel| (shades[channel * count + value] >> 8) as u8);
                page.state_colours(&(0..count).map(colour).collect::<Vec<_>>(), &mut found);
            }
            Tag::ImageDescription => {
                let whole = tiff.get_tag_ascii_string(Tag::ImageDescription).unwrap_or(value);
                state_description(&whole, &mut found);
            }
            Tag::Orientation => found.state(name, Purpose::Meaning, Content::Quoted(value)),
            Tag::Make | Tag::Model | Tag::Copyright | Tag::ExifDirectory | Tag::IccProfile | Tag::Unknown(XMP) => {
                found.state(name, Purpose::Description, Content::Hidden(value.into()));
            }
            _ => found.state(name, Purpose::Meaning, Content::Hidden(value.into())),
        }
    }
    Ok(found)
}

fn state_description(description: &str, found: &mut Unapplied) {
    if description.starts_with("ImageJ=") {
        let fields = description.lines().filter_map(|line| line.split_once('='));
        for (key, value) in fields.filter(|(key, _)| !IMAGEJ_KEYS.split(' ').any(|known| known == *key)) {
            let purpose = if ["min", "max"].contains(&key) { Purpose::Palette } else { Purpose::Meaning };
            found.state(format!("ImageJ's {key}"), purpose, Content::Hidden(value.into()));
        }
    } else if let Some(ome) =
        roxmltree::Document::parse(description).ok().filter(|xml| xml.root_element().has_tag_name("OME"))
    {
        let counts = |name: &str| !OME_NAMES.split(' ').any(|start| name.starts_with(start));
        for element in ome.descendants().filter(|node| node.is_element() && counts(node.tag_name().name())) {
            let attributes = element.attributes().map(|attribute| (attribute.name(), attribute.value()));
            let text = element.text().map(str::trim).filter(|text| !text.is_empty()).map(|text| ("text", text));
            for (name, value) in attributes.chain(text).filter(|(name, _)| counts(name)) {
                let name = format!("OME's {}.{name}", element.tag_name().name());
                found.state(name, Purpose::Description, Content::Hidden(value.into()));
            }
        }
    } else {
        found.state("ImageDescription", Purpose::Description, Content::Hidden(description.into()));
    }
}
