//! A DICOM file: a preamble, the fields that say how the rest is written, and the rest.

use std::io::Read;
use std::path::Path;

use dicom_core::Tag;
use dicom_dictionary_std::{tags, uids};
use flate2::bufread::DeflateDecoder;

use super::data_set::{DataSet, Syntax};
use crate::formats::unreadable;

/// Of one file, which is in memory whole, also once it is inflated.
const MOST_BYTES: u64 = 4 << 30;
const PREAMBLE_BYTES: usize = 128;
const MARK: &[u8] = b"DICM";
const BIG_ENDIAN: &str = "1.2.840.10008.1.2.2";

const DAMAGED: &str = "it is cut off, damaged or no DICOM file.";

pub(super) struct File {
    /// The id of its transfer syntax, which names its compression too.
    pub(super) syntax: String,
    bytes: Vec<u8>,
    /// Where its data set starts in them.
    start: usize,
}

impl File {
    pub(super) fn has_mark(path: &Path) -> bool {
        crate::formats::opening::<{ PREAMBLE_BYTES + MARK.len() }>(path).is_some_and(|bytes| bytes.ends_with(MARK))
    }

    pub(super) fn open(path: &Path) -> Result<Self, String> {
        let too_large = || format!("it is larger than the limit of {} GiB.", MOST_BYTES >> 30);
        if path.metadata().map_err(unreadable)?.len() > MOST_BYTES {
            return Err(too_large());
        }
        let file = Self::new(std::fs::read(path).map_err(unreadable)?, MOST_BYTES + 1).ok_or(DAMAGED)?;
        if file.bytes.len() as u64 > MOST_BYTES { Err(too_large()) } else { Ok(file) }
    }

    pub(super) fn data_set(&self) -> Result<DataSet<'_>, String> {
        Ok(self.fields(|_| true).ok_or(DAMAGED)?.0)
    }

    /// Looks at the fields up to a tag. Only the start of the file is read, unless they run on past that.
    pub(super) fn peek<T>(path: &Path, last: Tag, look: impl Fn(&DataSet) -> T) -> Option<T> {
        const OPENING_BYTES: u64 = 16 << 10;
        let look = |file: Self| {
            let (fields, has_more) = file.fields(|tag| tag <= last)?;
            has_more.then(|| look(&fields))
        };
        let mut opening = Vec::new();
        std::fs::File::open(path).ok()?.take(OPENING_BYTES).read_to_end(&mut opening).ok()?;
        Self::new(opening, OPENING_BYTES).and_then(look).or_else(|| look(Self::open(path).ok()?))
    }

    fn new(bytes: Vec<u8>, most_inflated: u64) -> Option<Self> {
        let mut rest = bytes.get(PREAMBLE_BYTES..).and_then(|it| it.strip_prefix(MARK)).or(bytes.strip_prefix(MARK))?;
        let meta = DataSet::read(&mut rest, Syntax::Explicit, |tag| tag.group() == tags::TRANSFER_SYNTAX_UID.group())?;
        let syntax = str::from_utf8(meta.word(tags::TRANSFER_SYNTAX_UID)).ok().filter(|it| !it.is_empty())?.to_owned();
        if syntax != uids::DEFLATED_EXPLICIT_VR_LITTLE_ENDIAN {
            return Some(Self { syntax, start: bytes.len() - rest.len(), bytes });
        }
        let mut inflated = Vec::new();
        DeflateDecoder::new(rest).take(most_inflated).read_to_end(&mut inflated).ok()?;
        Some(Self { syntax, bytes: inflated, start: 0 })
    }

    /// With whether one that is not wanted follows them.
    fn fields(&self, is_wanted: impl Fn(Tag) -> bool) -> Option<(DataSet<'_>, bool)> {
        let syntax = match self.syntax.as_str() {
            uids::IMPLICIT_VR_LITTLE_ENDIAN => Syntax::Implicit,
            BIG_ENDIAN => Syntax::BigEndian,
            _ => Syntax::Explicit,
        };
        let mut rest = &self.bytes[self.start..];
        Some((DataSet::read(&mut rest, syntax, is_wanted)?, rest.len() >= super::data_set::HEADER_BYTES))
    }
}
