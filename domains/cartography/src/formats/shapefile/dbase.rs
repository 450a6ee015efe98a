//! The `.dbf` of a shapefile.
//!
//! The `dbase` crate reads every number as a float, which runs 64-bit ids together.

use std::borrow::Cow;

use imvar_api::feature::{Field, FieldKind};

use crate::cell::Cell;
use crate::encoding::Encoding;
use crate::formats::cursor::Cursor;

const END_OF_FIELDS: u8 = 0x0d;
const DELETED: u8 = b'*';

pub(super) struct Table<'b> {
    pub(super) fields: Vec<Field>,
    widths: Vec<usize>,
    records: &'b [u8],
    record_bytes: usize,
    encoding: Encoding,
}

impl<'b> Table<'b> {
    /// `stated` is the encoding that a `.cpg` names. The header's own comes next, and `assumed` last.
    pub(super) fn new(file: &'b [u8], stated: Option<Encoding>, assumed: Option<Encoding>) -> Result<Self, String> {
        let mut bytes = Cursor(file);
        let header: [u8; 32] = bytes.array()?;
        let count = u32::from_le_bytes([header[4], header[5], header[6], header[7]]) as usize;
        let [header_bytes, record_bytes] =
            [8, 10].map(|at| usize::from(u16::from_le_bytes([header[at], header[at + 1]])));
        let (descriptors, _) = bytes.take(header_bytes.saturating_sub(header.len()))?.as_chunks::<32>();
        let encoding = stated.or(Encoding::of_driver(header[29])).or(assumed).unwrap_or(Encoding::UTF_8);
        let records = bytes.take(count.saturating_mul(record_bytes))?;

        let mut table = Self { fields: Vec::new(), widths: Vec::new(), records, record_bytes, encoding };
        for descriptor in descriptors.iter().take_while(|descriptor| descriptor[0] != END_OF_FIELDS) {
            let name = table.text(descriptor[..11].split(|&byte| byte == 0).next().unwrap_or_default())?;
            let kind = match (descriptor[11], descriptor[17]) {
                (b'C', _) => FieldKind::Text,
                (b'N' | b'F', 0) => FieldKind::Integer,
                (b'N' | b'F', _) => FieldKind::Real,
                (b'L', _) => FieldKind::Flag,
                (b'D', _) => FieldKind::Date,
                (other, _) => return Err(format!("its field {name} has the unsupported type {:?}", char::from(other))),
            };
            table.fields.push(Field::new(name, kind));
            table.widths.push(descriptor[16].into());
        }
        if table.widths.iter().sum::<usize>() >= record_bytes {
            return Err("its header is damaged".to_owned());
        }
        Ok(table)
    }

    pub(super) fn len(&self) -> usize {
        self.records.len() / self.record_bytes
    }

    /// The cells of a row; `None` if it is marked as deleted.
    pub(super) fn row(&self, row: usize) -> Result<Option<Vec<(usize, Cell<'b>)>>, String> {
        let mut record = Cursor(&self.records[row * self.record_bytes..]);
        if record.array()? == [DELETED] {
            return Ok(None);
        }
        let cell = |(index, (field, &width)): (usize, (&Field, &usize))| {
            let text = record.take(width)?.split(|&byte| byte == 0).next().unwrap_or_default().trim_ascii();
            let cell = self.text(text).map_err(|why| format!("row {}, field {}: {why}", row + 1, field.name))?;
            Ok((index, typed(cell, field.kind)))
        };
        self.fields.iter().zip(&self.widths).enumerate().map(cell).collect::<Result<_, String>>().map(Some)
    }

    fn text<'t>(&self, bytes: &'t [u8]) -> Result<Cow<'t, str>, String> {
        let advice = "its text is in an unknown encoding. Name that in a .cpg file, or as `reader.encoding`";
        self.encoding.decode(bytes).ok_or_else(|| advice.to_owned())
    }
}

/// What is not of its field's kind stays text, so that a change to it still shows.
fn typed(text: Cow<str>, kind: FieldKind) -> Cell {
    match kind {
        _ if text.is_empty() => Cell::NULL,
        FieldKind::Integer | FieldKind::Real if text.starts_with('*') => Cell::NULL,
        // As a float, an id too long for an integer would lose digits.
        FieldKind::Integer if text.bytes().all(|byte| byte.is_ascii_digit()) => {
            text.parse::<i64>().map_or_else(|_| Cell::text(text), Cell::of)
        }
        FieldKind::Integer | FieldKind::Real => {
            let number =
                text.parse::<i64>().map(Cell::of).or_else(|_| text.replace(',', ".").parse().map(Cell::number));
            number.unwrap_or_else(|_| Cell::text(text))
        }
        FieldKind::Flag if text == "?" => Cell::NULL,
        FieldKind::Flag => Cell::of(text.starts_with(['T', 't', 'Y', 'y'])),
        FieldKind::Date if text.bytes().all(|byte| byte == b'0') => Cell::NULL,
        FieldKind::Date if text.len() == 8 && text.is_ascii() => {
            Cell::Owned(format!("{}-{}-{}", &text[..4], &text[4..6], &text[6..]))
        }
        _ => Cell::text(text),
    }
}
