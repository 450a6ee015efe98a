//! The encodings of a shapefile's text.

use std::borrow::Cow;

use oem_cp::code_table::DECODING_TABLE_CP_MAP;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Encoding {
    Web(&'static encoding_rs::Encoding),
    /// By its code page.
    Dos(u16),
}

impl Encoding {
    pub(crate) const UTF_8: Self = Self::Web(encoding_rs::UTF_8);

    /// By a name as a `.cpg` file has it: `UTF-8`, `CP1252`, `ANSI 1251`, `88591`.
    pub(crate) fn named(name: &str) -> Option<Self> {
        let name = name.trim();
        let by_label = |label: &str| encoding_rs::Encoding::for_label(label.as_bytes()).map(Self::Web);
        let digits: String = name.chars().filter(char::is_ascii_digit).collect();
        by_label(name).or_else(|| match digits.strip_prefix("8859") {
            Some(part) => by_label(&format!("iso-8859-{part}")),
            None => Self::of_code_page(digits.parse().ok()?),
        })
    }

    /// By the language driver in a dBASE header.
    pub(crate) fn of_driver(driver: u8) -> Option<Self> {
        Self::of_code_page(match driver {
            1 | 9 | 11 | 13 | 15 | 17 | 21 | 24 | 25 | 27 => 437,
            2 | 10 | 14 | 16 | 18 | 20 | 22 | 26 | 29 | 37 | 55 => 850,
            3 | 87..=89 => 1252,
            4 => 10000,
            8 | 23 | 102 => 865,
            19 | 123 => 932,
            28 | 108 => 863,
            31 | 34 | 35 | 64 | 100 | 135 => 852,
            36 => 860,
            38 | 101 => 866,
            77 | 122 => 936,
            78 | 121 => 949,
            79 | 120 => 950,
            80 | 124 => 874,
            103 => 861,
            106 | 134 => 737,
            107 | 136 => 857,
            125 => 1255,
            126 => 1256,
            150 => 10007,
            200 => 1250,
            201 => 1251,
            202 => 1254,
            203 => 1253,
            204 => 1257,
            _ => return None,
        })
    }

    fn of_code_page(page: u16) -> Option<Self> {
        let dos = DECODING_TABLE_CP_MAP.contains_key(&page).then_some(Self::Dos(page));
        codepage::to_encoding(page).map(Self::Web).or(dos)
    }

    /// `None` if the bytes are not in it. A last letter that the width of its field cut in half is left out.
    pub(crate) fn decode(self, bytes: &[u8]) -> Option<Cow<'_, str>> {
        match self {
            _ if self == Self::UTF_8 => match str::from_utf8(bytes) {
                Err(error) if error.error_len().is_none() && !bytes[..error.valid_up_to()].is_ascii() => {
                    self.decode(&bytes[..error.valid_up_to()])
                }
                text => text.ok().map(Cow::from),
            },
            Self::Web(encoding) => Some(encoding.decode_without_bom_handling(bytes).0),
            Self::Dos(page) => DECODING_TABLE_CP_MAP.get(&page)?.decode_string_checked(bytes).map(Cow::from),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_spelling_of_a_code_page_is_known() {
        for (name, bytes) in [("CP1252", b"\xe4"), ("ANSI 1252\r\n", b"\xe4"), ("88591", b"\xe4"), ("OEM 850", b"\x84")]
        {
            assert_eq!(Encoding::named(name).unwrap().decode(bytes).unwrap(), "ä", "{name}");
        }
        assert_eq!(Encoding::of_driver(201).unwrap().decode(b"\xc6").unwrap(), "Ж");
        assert_eq!(Encoding::named("65001").unwrap().decode(b"K\xe4pyl\xe4"), None);
    }
}
