//! The tags of a TIFF that say more than how its pixels are stored.

use std::io::{self, Read, Seek};

use tiff::decoder::ifd::Value;
use tiff::decoder::{Decoder, IfdDecoder};
use tiff::tags::{Tag, Type};
use tiff::{Directory, TiffError, TiffResult};

/// Tags that a program may write anew for the same picture.
const HARMLESS: &[&[u16]] = &[
    // The size and the type of the samples, which every reader has in the pixels themselves.
    &[256, 257, 258, 277, 339],
    // Compression.
    &[259, 292, 293, 317, 347, 530, 531, 532, 50674],
    // Strips, tiles, planes, free space, and the numbering of pages.
    &[254, 255, 273, 278, 279, 284, 288, 289, 297, 322, 323, 324, 325],
    // The least and the greatest sample.
    &[280, 281, 340, 341],
    // The file's name, its software, date, author and computer.
    &[269, 305, 306, 315, 316],
    // Exif's versions, dates, copies of the size, and its pointer to rules for cameras.
    &[36864, 40960, 36867, 36868, 36880, 36881, 36882, 37520, 37521, 37522, 40962, 40963, 40965],
];

const INK_SET: Tag = Tag::Unknown(332);

/// Tags with the one value that is the same as having none.
const DEFAULTS: [(Tag, &str); 5] = [
    (Tag::PhotometricInterpretation, "1"),
    (Tag::Threshholding, "1"),
    (Tag::FillOrder, "1"),
    (Tag::Orientation, "1"),
    (INK_SET, "1"),
];

/// Tags that point to further directories.
const POINTERS: [Tag; 3] = [Tag::SubIfd, Tag::ExifDirectory, Tag::GpsDirectory];
/// Of one tag. A pyramid of overviews has a few dozen.
const MOST_DIRECTORIES: usize = 256;
/// A value of more bytes is given as its hash.
const MOST_SHOWN_BYTES: u64 = 1024;

/// A tag that may change what a picture means.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct OtherTag {
    /// Its number or, of one in an Exif, GPS or sub-directory, that of the tag that points there.
    pub number: u16,
    /// Such as "TIFF tag 274 (Orientation)".
    pub name: String,
    /// Its text, or its numbers with commas between them. A long or binary value is its size and a hash.
    pub value: String,
}

/// The tags of the current image, but for those that are harmless or at their default. A reader leaves out the ones that
/// it applies, and has the others compared.
pub fn other_tags<R: Read + Seek>(tiff: &mut Decoder<R>) -> TiffResult<Vec<OtherTag>> {
    // No two values overlap, so a small file cannot stand for an enormous one.
    let mut unread = tiff.inner().seek(io::SeekFrom::End(0))?;
    let mut tags = listed(&mut tiff.image_ifd(), &mut unread)?;
    for pointer in POINTERS {
        let Some(places) = tiff.find_tag(pointer)? else { continue };
        let places = places.into_ifd_vec()?;
        if places.len() > MOST_DIRECTORIES {
            return Err(TiffError::LimitsExceeded);
        }
        for place in places {
            let directory = tiff.read_directory(place)?;
            tags.extend(subordinate(tiff, &directory, &mut unread)?.into_iter().map(|(name, value)| OtherTag {
                number: pointer.to_u16(),
                name: format!("{name} in {pointer:?}"),
                value,
            }));
        }
    }
    Ok(tags)
}

/// The names and values in a directory that a tag points to, with its pixels if it has any. An overview has none.
fn subordinate<R: Read + Seek>(
    tiff: &mut Decoder<R>,
    directory: &Directory,
    unread: &mut u64,
) -> TiffResult<Vec<(String, String)>> {
    let mut tags = tiff.read_directory_tags(directory);
    if super::is_overview(&mut tags)? {
        return Ok(Vec::new());
    }
    let mut values: Vec<_> = listed(&mut tags, unread)?.into_iter().map(|tag| (tag.name, tag.value)).collect();
    if directory.contains(Tag::ImageWidth) {
        let (places, mut hasher) = (super::chunks_of(&mut tags)?, blake3::Hasher::new());
        super::hash_chunks(tiff.inner(), &places, unread, &mut hasher)?;
        values.push(("the image".to_owned(), fingerprint(&hasher)));
    }
    Ok(values)
}

fn listed(tags: &mut IfdDecoder, unread: &mut u64) -> TiffResult<Vec<OtherTag>> {
    let is_harmless = |tag: Tag| HARMLESS.iter().any(|numbers| numbers.contains(&tag.to_u16()));
    let entries = tags.directory().iter().filter(|(tag, _)| !is_harmless(*tag) && !POINTERS.contains(tag));
    let entries: Vec<_> = entries.map(|(tag, entry)| (tag, entry.field_type(), entry.count())).collect();
    let mut others = Vec::new();
    for (tag, kind, count) in entries {
        *unread = unread.checked_sub(count).ok_or(io::Error::from(io::ErrorKind::UnexpectedEof))?;
        let value = if matches!(kind, Type::ASCII | Type::BYTE | Type::UNDEFINED) {
            // The crate's own reading of text stops at the first NUL, and refuses all but UTF-8.
            let mut bytes = vec![0; count as usize];
            tags.find_tag_bytes(tag, &mut bytes, 0)?;
            shown(&bytes, kind == Type::ASCII)
        } else {
            shown(numbers(tags.get_tag(tag)?).as_bytes(), true)
        };
        if !is_default(tag, &value) {
            let number = tag.to_u16();
            let known = Tag::from_u16(number).map(|tag| format!(" ({tag:?})")).unwrap_or_default();
            others.push(OtherTag { number, name: format!("TIFF tag {number}{known}"), value });
        }
    }
    Ok(others)
}

fn is_default(tag: Tag, value: &str) -> bool {
    // The Python package tifffile repeats the size in the description of every file.
    let size = value.strip_prefix(r#"{"shape": ["#).and_then(|rest| rest.strip_suffix("]}"));
    let is_only_size = size.is_some_and(|size| size.bytes().all(|byte| b"0123456789, ".contains(&byte)));
    DEFAULTS.contains(&(tag, value)) || (tag == Tag::ImageDescription && (value.is_empty() || is_only_size))
}

fn shown(bytes: &[u8], is_text: bool) -> String {
    let text = str::from_utf8(bytes).ok().filter(|_| is_text && bytes.len() as u64 <= MOST_SHOWN_BYTES);
    text.map_or_else(|| fingerprint(blake3::Hasher::new().update(bytes)), |text| text.trim_end_matches('\0').to_owned())
}

pub(crate) fn fingerprint(hasher: &blake3::Hasher) -> String {
    format!("{} bytes #{}", hasher.count(), &hasher.finalize().to_hex()[..16])
}

/// The same for the same numbers in any type.
fn numbers(value: Value) -> String {
    match value {
        Value::List(values) => values.into_iter().map(numbers).collect::<Vec<_>>().join(", "),
        Value::Rational(above, below) => (f64::from(above) / f64::from(below)).to_string(),
        Value::SRational(above, below) => (f64::from(above) / f64::from(below)).to_string(),
        Value::Float(number) => number.to_string(),
        Value::Double(number) => number.to_string(),
        whole => match (whole.clone().into_u64(), whole.clone().into_i64()) {
            (Ok(number), _) => number.to_string(),
            (_, Ok(number)) => number.to_string(),
            _ => format!("{whole:?}"),
        },
    }
}

#[cfg(test)]
mod tests {
    use std::io::Cursor;

    use tiff::encoder::{TiffEncoder, TiffValue, colortype};

    use super::*;

    /// What a picture with one more tag has beyond its resolution, which the encoder always writes.
    fn with(number: u16, value: impl TiffValue) -> Vec<[String; 2]> {
        let mut bytes = Cursor::new(Vec::new());
        let mut file = TiffEncoder::new(&mut bytes).unwrap();
        let mut image = file.new_image::<colortype::Gray8>(1, 1).unwrap();
        image.encoder().write_tag(Tag::from_u16_exhaustive(number), value).unwrap();
        image.write_data(&[0]).unwrap();
        bytes.rewind().unwrap();
        let tags = other_tags(&mut Decoder::new(bytes).unwrap()).unwrap().into_iter();
        tags.filter(|tag| ![282, 283, 296].contains(&tag.number)).map(|tag| [tag.name, tag.value]).collect()
    }

    #[test]
    fn a_tag_is_listed_unless_it_is_harmless_or_at_its_default() {
        assert_eq!(with(274, 3_u16), [["TIFF tag 274 (Orientation)", "3"]]);
        assert_eq!(with(65000, &[1.5, -2.0][..]), [["TIFF tag 65000", "1.5, -2"]]);
        assert_eq!(with(65000, "feet"), [["TIFF tag 65000", "feet"]]);
        assert_ne!(with(65000, &[0_u8, 255][..]), with(65000, &[0_u8, 254][..]));
        let unlisted = [with(274, 1_u16), with(305, "a program"), with(270, r#"{"shape": [1, 1]}"#)];
        assert!(unlisted.iter().all(Vec::is_empty));
    }
}
