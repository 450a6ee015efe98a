//! Turns the bytes of a file that declares no encoding into text. A byte-order mark selects UTF-8 or UTF-16, and is
//! dropped.

use std::borrow::Cow;
use std::io::Read;

/// Decodes UTF-8, with U+FFFD in place of what is malformed.
pub fn decode(bytes: &[u8]) -> Cow<'_, str> {
    encoding_rs::UTF_8.decode(bytes).0
}

/// Decodes what a spreadsheet may have saved in the code page of its user's language.
pub fn decode_any(bytes: &[u8]) -> Cow<'_, str> {
    let mut detector = chardetng::EncodingDetector::new();
    detector.feed(bytes, true);
    detector.guess(None, true).decode(bytes).0
}

/// Streams UTF-8. Malformed bytes pass unchanged, for the caller to refuse or interpret.
pub fn reader(source: impl Read) -> impl Read {
    encoding_rs_io::DecodeReaderBytesBuilder::new().utf8_passthru(true).strip_bom(true).build(source)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_byte_order_mark_changes_nothing() {
        let marked = "\u{feff}Ärmel";
        let utf16: Vec<_> = marked.encode_utf16().flat_map(u16::to_be_bytes).collect();
        for bytes in ["Ärmel".as_bytes(), marked.as_bytes(), &utf16] {
            let streamed = std::io::read_to_string(reader(bytes)).unwrap();
            assert_eq!([&*decode(bytes), &*decode_any(bytes), &streamed], ["Ärmel"; 3]);
        }
    }
}
