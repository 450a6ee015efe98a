//! Checks a DICOM file's lengths and nesting before it is parsed. The parser sets aside whatever an element claims, and
//! recurses as deep as sequences go.

use std::io::Read;

use dicom_core::{DataDictionary, Tag, VR};
use dicom_dictionary_std::{StandardDataDictionary, tags, uids};
use flate2::bufread::DeflateDecoder;

pub(super) const BIG_ENDIAN: &str = "1.2.840.10008.1.2.2";

/// Enhanced images go five deep, and structured reports ten.
const MOST_DEPTH: usize = 32;
const UNDEFINED: usize = u32::MAX as usize;
const DELIMITERS: u16 = 0xfffe;
const ITEM: u16 = 0xe000;

#[derive(Clone, Copy)]
struct Syntax {
    is_explicit: bool,
    is_big_endian: bool,
}

const EXPLICIT: Syntax = Syntax { is_explicit: true, is_big_endian: false };
const IMPLICIT: Syntax = Syntax { is_explicit: false, is_big_endian: false };

/// Whether everything in it ends where it says, and it inflates to no more than `most_bytes`.
pub(super) fn is_sound(file: &[u8], most_bytes: u64) -> bool {
    let check = || {
        let mut rest = file.get(128..).and_then(|it| it.strip_prefix(b"DICM")).or(file.strip_prefix(b"DICM"))?;
        let mut uid = "";
        while rest.starts_with(&[2, 0]) {
            let (tag, _, length) = EXPLICIT.header(&mut rest)?;
            let value = rest.split_off(..length)?;
            if tag == tags::TRANSFER_SYNTAX_UID {
                uid = str::from_utf8(value).ok()?.trim_end_matches(['\0', ' ']);
            }
        }
        match uid {
            uids::IMPLICIT_VR_LITTLE_ENDIAN => IMPLICIT.elements(&mut rest, 0),
            BIG_ENDIAN => Syntax { is_big_endian: true, ..EXPLICIT }.elements(&mut rest, 0),
            uids::DEFLATED_EXPLICIT_VR_LITTLE_ENDIAN => {
                let mut inflated = Vec::new();
                DeflateDecoder::new(rest).take(most_bytes).read_to_end(&mut inflated).ok()?;
                EXPLICIT.elements(&mut &inflated[..], 0).filter(|()| (inflated.len() as u64) < most_bytes)
            }
            _ => EXPLICIT.elements(&mut rest, 0),
        }
    };
    check().is_some()
}

impl Syntax {
    /// Goes through elements or items, to a delimiter or to the end.
    fn elements(self, rest: &mut &[u8], depth: usize) -> Option<()> {
        // Some writers pad a file with a few bytes.
        while rest.len() >= 8 {
            let (tag, vr, length) = self.header(rest).filter(|_| depth <= 2 * MOST_DEPTH)?;
            match (tag, length) {
                (Tag(DELIMITERS, kind), _) if kind != ITEM && depth > 0 => break,
                (tags::PIXEL_DATA, UNDEFINED) => {
                    while let (Tag(DELIMITERS, ITEM), _, length) = self.header(rest)? {
                        rest.split_off(..length)?;
                    }
                }
                (_, UNDEFINED) => self.elements(rest, depth + 1)?,
                _ if vr == VR::SQ => self.elements(&mut rest.split_off(..length)?, depth + 1)?,
                _ => drop(rest.split_off(..length)?),
            }
        }
        Some(())
    }

    /// An item counts as a sequence, since it too holds elements.
    fn header(self, rest: &mut &[u8]) -> Option<(Tag, VR, usize)> {
        let tag = Tag(self.number(rest, 2)? as u16, self.number(rest, 2)? as u16);
        if tag.0 == DELIMITERS {
            return Some((tag, VR::SQ, self.number(rest, 4)?));
        } else if !self.is_explicit {
            let vr = StandardDataDictionary.by_tag(tag).map_or(VR::UN, |entry| entry.vr.relaxed());
            return Some((tag, vr, self.number(rest, 4)?));
        }
        let name = rest.split_off(..2)?;
        let vr = VR::from_binary([name[0], name[1]]).unwrap_or(VR::UN);
        let is_long = matches!(
            vr,
            VR::OB
                | VR::OD
                | VR::OF
                | VR::OL
                | VR::OV
                | VR::OW
                | VR::SQ
                | VR::SV
                | VR::UC
                | VR::UN
                | VR::UR
                | VR::UT
                | VR::UV
        );
        let short = self.number(rest, 2)?;
        Some((tag, vr, if is_long { self.number(rest, 4)? } else { short }))
    }

    fn number(self, rest: &mut &[u8], bytes: usize) -> Option<usize> {
        let (bytes, append) =
            (rest.split_off(..bytes)?.iter(), |number: usize, &byte: &u8| number << 8 | usize::from(byte));
        Some(if self.is_big_endian { bytes.fold(0, append) } else { bytes.rfold(0, append) })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn file(elements: &[u8]) -> Vec<u8> {
        [b"DICM\x02\0\x10\0UI\x04\x001.2\0", elements].concat()
    }

    #[test]
    fn a_length_past_the_end_and_endless_nesting_are_unsound() {
        assert!(is_sound(&file(b"\x09\0\x10\0OB\0\0\x02\0\0\0ab"), 99));
        assert!(!is_sound(&file(b"\x09\0\x10\0OB\0\0\xfe\xff\xff\xffab"), 99));
        let opening = b"\x08\0\x15\x11SQ\0\0\xff\xff\xff\xff\xfe\xff\0\xe0\xff\xff\xff\xff";
        assert!(is_sound(&file(&opening.repeat(MOST_DEPTH)), 99));
        assert!(!is_sound(&file(&opening.repeat(100_000)), 99));
    }
}
