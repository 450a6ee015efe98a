//! Tells the columns of numbers in a CSV file from those of text.

use std::borrow::Cow;

use csv::StringRecord;
use foldhash::HashSet;

use super::cell;
use super::layout::Layout;
use crate::cell::{Cell, plain_number};

/// A column that is no place.
pub(super) struct Column {
    pub(super) name: String,
    index: usize,
    has_decimal_comma: bool,
    /// Whether a `.csvt` says so, or a cell is no number.
    has_text: bool,
    spelling: Spelling,
}

/// Programs write a number with a fixed count of decimals, or with no more than it needs. So where 1.9 and 1.10 stand in
/// one column, they are codes.
#[derive(Default)]
struct Spelling {
    decimals: Option<usize>,
    do_decimals_vary: bool,
    has_spare_zero: bool,
}

impl Column {
    /// `types` is the text of a `.csvt`.
    pub(super) fn all(layout: &Layout, types: Option<&str>) -> Vec<Self> {
        // A comma within brackets would be a fault of the `.csvt`, which has a point there.
        let types: Vec<_> = types.unwrap_or_default().split([',', ';']).map(str::to_lowercase).collect();
        let mut taken = HashSet::default();
        let column = |(index, own): (usize, &String)| {
            // GDAL names a column so that has no name of its own.
            let name = if own.is_empty() || !taken.insert(own.to_lowercase()) {
                format!("field_{}", index + 1)
            } else {
                own.clone()
            };
            let has_text = types.get(index).is_some_and(|kind| kind.contains("string"));
            Self { name, index, has_decimal_comma: layout.separator != b',', has_text, spelling: Spelling::default() }
        };
        layout.names.iter().enumerate().filter(|&(index, _)| !layout.places.has(index)).map(column).collect()
    }

    /// Every row comes here first.
    pub(super) fn learn(&mut self, row: &StringRecord) {
        let text = self.with_point(cell(row, self.index));
        if self.has_text || text.is_empty() {
            return;
        }
        self.has_text = plain_number(&text).is_none();
        let (spelling, decimals) = (&mut self.spelling, text.split_once('.').map_or("", |(_, decimals)| decimals));
        if !decimals.is_empty() && !decimals.contains(['e', 'E']) {
            spelling.do_decimals_vary |= *spelling.decimals.get_or_insert(decimals.len()) != decimals.len();
            spelling.has_spare_zero |= decimals.len() > 1 && decimals.ends_with('0');
        }
    }

    pub(super) fn cell<'r>(&self, row: &'r StringRecord) -> Cell<'r> {
        let text = cell(row, self.index);
        let is_text = self.has_text || (self.spelling.do_decimals_vary && self.spelling.has_spare_zero);
        match plain_number(&self.with_point(text)).filter(|_| !is_text) {
            _ if text.is_empty() => Cell::NULL,
            Some(number) => Cell::Plain(number),
            // A spreadsheet saves them in capitals.
            None if text.eq_ignore_ascii_case("true") => Cell::of(true),
            None if text.eq_ignore_ascii_case("false") => Cell::of(false),
            None if is_gdal_date(text) => Cell::Owned(text.replace('/', "-")),
            None if text.contains("\r\n") => Cell::text(text.replace("\r\n", "\n").into()),
            None => Cell::text(text.into()),
        }
    }

    fn with_point<'t>(&self, text: &'t str) -> Cow<'t, str> {
        if self.has_decimal_comma && text.contains(',') { text.replace(',', ".").into() } else { text.into() }
    }
}

fn is_gdal_date(text: &str) -> bool {
    const PATTERN: &[u8] = b"0000/00/00";
    let fits = |(byte, &wanted): (u8, &u8)| if wanted == b'0' { byte.is_ascii_digit() } else { byte == wanted };
    text.len() == PATTERN.len() && text.bytes().zip(PATTERN).all(fits)
}
