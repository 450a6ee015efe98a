//! The fields of a DICOM file, borrowed from its bytes.
//!
//! `dicom-object` sets aside whatever length a field claims, recurses as deep as sequences go, copies the pixels, and
//! misreads a sequence of unknown type.

use dicom_core::{DataDictionary, Tag, VR};
use dicom_dictionary_std::{StandardDataDictionary, tags};

/// Enhanced images go five deep, and structured reports ten.
const MOST_DEPTH: usize = 32;
/// Fields, items and fragments together. A segmentation of 100,000 frames has a quarter of this.
const MOST_FIELDS: usize = 10_000_000;

const UNDEFINED: usize = u32::MAX as usize;
const ITEM: Tag = Tag(0xfffe, 0xe000);
const END_OF_ITEM: Tag = Tag(0xfffe, 0xe00d);
const END_OF_SEQUENCE: Tag = Tag(0xfffe, 0xe0dd);
/// A tag and a length take at least this.
pub(super) const HEADER_BYTES: usize = 8;

/// How fields are written.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Syntax {
    Implicit,
    Explicit,
    BigEndian,
}

/// In the order of their tags.
pub(super) struct DataSet<'b>(Vec<(Tag, Value<'b>)>);

pub(super) enum Value<'b> {
    Bytes {
        bytes: &'b [u8],
        vr: VR,
        is_big_endian: bool,
    },
    Items(Vec<DataSet<'b>>),
    /// Compressed pixels: the table of the frames' offsets, then the pieces of the frames.
    Fragments(Vec<&'b [u8]>),
}

impl<'b> DataSet<'b> {
    /// Takes fields from the front of `rest` for as long as their tags are wanted. `None` if they are damaged.
    pub(super) fn read(rest: &mut &'b [u8], syntax: Syntax, is_wanted: impl Fn(Tag) -> bool) -> Option<Self> {
        let (mut fields, mut parser) = (Vec::new(), Parser { fields_left: MOST_FIELDS });
        // Some writers pad a file with a few bytes.
        while rest.len() >= HEADER_BYTES && is_wanted(syntax.tag(&mut &**rest)?) {
            fields.extend(parser.field(rest, syntax, 0)?);
        }
        Some(Self::new(fields))
    }

    fn new(mut fields: Vec<(Tag, Value<'b>)>) -> Self {
        fields.sort_by_key(|&(tag, _)| tag);
        Self(fields)
    }

    pub(super) fn get(&self, tag: Tag) -> Option<&Value<'b>> {
        Some(&self.0[self.0.binary_search_by_key(&tag, |&(tag, _)| tag).ok()?].1)
    }

    pub(super) fn elements(&self) -> impl Iterator<Item = (Tag, &Value<'b>)> {
        self.0.iter().map(|(tag, value)| (*tag, value))
    }
}

struct Parser {
    fields_left: usize,
}

impl Parser {
    /// The inner `None` is the end of an item.
    #[expect(clippy::option_option, reason = "the outer one is for damage, as everywhere here")]
    fn field<'b>(&mut self, rest: &mut &'b [u8], syntax: Syntax, depth: usize) -> Option<Option<(Tag, Value<'b>)>> {
        let (tag, vr, length) = self.header(rest, syntax)?;
        let inner = if vr == VR::UN && syntax != Syntax::Implicit { Syntax::of_unknown(rest) } else { syntax };
        // The dictionary lacks a vendor's own sequence, which shows by the item that it starts with.
        let is_sequence = length >= HEADER_BYTES && Syntax::Implicit.tag(&mut &**rest) == Some(ITEM);
        let unlisted = if is_sequence { VR::SQ } else { VR::UN };
        let own_vr = || StandardDataDictionary.by_tag(tag).map_or(unlisted, |entry| entry.vr.relaxed());
        // Implicit syntax does not say whether some fields have a sign, and each is to read the same in every syntax.
        let may_lack_sign = || vr == VR::SS && own_vr() == VR::US;
        let value = match (tag, if vr == VR::UN || may_lack_sign() { own_vr() } else { vr }, length) {
            (END_OF_ITEM, ..) => return Some(None),
            (tags::PIXEL_DATA, _, UNDEFINED) => Value::Fragments(self.fragments(rest, syntax)?),
            (.., UNDEFINED) => Value::Items(self.items(rest, inner, depth + 1)?),
            (_, VR::SQ, _) => Value::Items(self.items(&mut rest.split_off(..length)?, inner, depth + 1)?),
            (_, vr, _) => {
                Value::Bytes { bytes: rest.split_off(..length)?, vr, is_big_endian: inner == Syntax::BigEndian }
            }
        };
        Some(Some((tag, value)))
    }

    fn items<'b>(&mut self, rest: &mut &'b [u8], syntax: Syntax, depth: usize) -> Option<Vec<DataSet<'b>>> {
        let mut items = Vec::new();
        while !rest.is_empty() {
            items.push(match self.header(rest, syntax).filter(|_| depth <= MOST_DEPTH)? {
                (ITEM, _, UNDEFINED) => self.item(rest, syntax, depth)?,
                (ITEM, _, length) => self.item(&mut rest.split_off(..length)?, syntax, depth)?,
                (END_OF_SEQUENCE, ..) => break,
                _ => return None,
            });
        }
        Some(items)
    }

    fn item<'b>(&mut self, rest: &mut &'b [u8], syntax: Syntax, depth: usize) -> Option<DataSet<'b>> {
        let mut fields = Vec::new();
        while !rest.is_empty()
            && let Some(field) = self.field(rest, syntax, depth)?
        {
            fields.push(field);
        }
        Some(DataSet::new(fields))
    }

    fn fragments<'b>(&mut self, rest: &mut &'b [u8], syntax: Syntax) -> Option<Vec<&'b [u8]>> {
        let mut fragments = Vec::new();
        loop {
            match self.header(rest, syntax)? {
                (ITEM, _, length) => fragments.push(rest.split_off(..length)?),
                (END_OF_SEQUENCE, ..) => return Some(fragments),
                _ => return None,
            }
        }
    }

    /// A tag, the type if it is given, and a length.
    fn header(&mut self, rest: &mut &[u8], syntax: Syntax) -> Option<(Tag, VR, usize)> {
        use VR::{OB, OD, OF, OL, OV, OW, SQ, SV, UC, UN, UR, UT, UV};
        self.fields_left = self.fields_left.checked_sub(1)?;
        let tag = syntax.tag(rest)?;
        if syntax == Syntax::Implicit || tag.group() == ITEM.group() {
            return Some((tag, UN, syntax.number(rest, 4)?));
        }
        let vr = VR::from_binary(rest.split_off(..2)?.try_into().ok()?).unwrap_or(UN);
        let short = syntax.number(rest, 2)?;
        let is_long = matches!(vr, OB | OD | OF | OL | OV | OW | SQ | SV | UC | UN | UR | UT | UV);
        Some((tag, vr, if is_long { syntax.number(rest, 4)? } else { short }))
    }
}

impl Syntax {
    /// What is in a field of unknown type is implicit, by section 6.2.2 of PS3.5. Some writers leave it explicit, which
    /// shows as a type after the first tag of the first item.
    fn of_unknown(value: &[u8]) -> Self {
        let vr = value.get(HEADER_BYTES + 4..).and_then(|it| VR::from_binary(*it.first_chunk()?));
        if vr.is_some() { Self::Explicit } else { Self::Implicit }
    }

    fn tag(self, rest: &mut &[u8]) -> Option<Tag> {
        Some(Tag(self.number(rest, 2)? as u16, self.number(rest, 2)? as u16))
    }

    fn number(self, rest: &mut &[u8], bytes: usize) -> Option<usize> {
        Some(crate::samples::word(rest.split_off(..bytes)?, self == Self::BigEndian) as usize)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn read(mut bytes: &[u8]) -> Option<DataSet<'_>> {
        DataSet::read(&mut bytes, Syntax::Explicit, |_| true)
    }

    #[test]
    fn a_length_past_the_end_and_endless_nesting_are_damage() {
        assert!(read(b"\x09\0\x10\0OB\0\0\x02\0\0\0ab").is_some());
        assert!(read(b"\x09\0\x10\0OB\0\0\xfe\xff\xff\xffab").is_none());
        let opening = b"\x08\0\x15\x11SQ\0\0\xff\xff\xff\xff\xfe\xff\0\xe0\xff\xff\xff\xff";
        assert!(read(&opening.repeat(MOST_DEPTH)).is_some());
        assert!(read(&opening.repeat(100_000)).is_none());
    }

    #[test]
    fn a_sequence_of_unknown_type_is_read_with_or_without_a_length() {
        let tag = &b"\x62\0\x02\0UN\0\0"[..];
        for type_and_length in [b"\x02\0\0\0", b"US\x02\0"] {
            let item = [&b"\xfe\xff\0\xe0\x0a\0\0\0\x62\0\x04\0"[..], type_and_length, b"\x07\0"].concat();
            let open = [tag, b"\xff\xff\xff\xff", &item, b"\xfe\xff\xdd\xe0\0\0\0\0"].concat();
            for bytes in [open, [tag, b"\x12\0\0\0", &item].concat()] {
                let file = read(&bytes).unwrap();
                assert_eq!(file.items(tags::SEGMENT_SEQUENCE)[0].number(tags::SEGMENT_NUMBER), Ok(Some(7.0)));
            }
        }
    }
}
