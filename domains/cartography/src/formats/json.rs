//! What is asked of JSON before it is read as a map.

use std::fs::File;
use std::io::BufReader;
use std::path::Path;

use serde::de::{self, Deserializer, IgnoredAny, MapAccess, Visitor};

/// The `type` of the first object in a file, in lower case, wherever among its keys that stands.
pub(crate) fn json_type(path: &Path) -> Option<String> {
    struct Seek<'f>(&'f mut Option<String>);
    impl<'de> Visitor<'de> for Seek<'_> {
        type Value = ();

        fn expecting(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
            f.write_str("an object")
        }

        fn visit_map<A: MapAccess<'de>>(self, mut map: A) -> Result<(), A::Error> {
            while let Some(key) = map.next_key::<String>()? {
                if key == "type" {
                    *self.0 = None;
                    *self.0 = Some(map.next_value::<String>()?.to_lowercase());
                    // An error is the only way to stop before the end.
                    return Err(de::Error::custom("found"));
                } else if key == "features" {
                    // If the file breaks off among them, it is a damaged map.
                    *self.0 = Some("featurecollection".to_owned());
                }
                map.next_value::<IgnoredAny>()?;
            }
            *self.0 = None;
            Ok(())
        }
    }
    let file = BufReader::new(imvar_engine::text::reader(File::open(path).ok().filter(|_| path.is_file())?));
    let mut found = None;
    _ = serde_json::Deserializer::from_reader(file).deserialize_map(Seek(&mut found));
    found
}

/// Python and GDAL write `NaN` and `Infinity`, which JSON lacks. These become null, and a number too large to hold.
pub(super) fn with_standard_numbers(text: &str) -> Option<String> {
    let (mut mended, mut rest, mut is_mended) = (String::new(), text, false);
    while let Some(at) = rest.find(['"', 'N', 'I']) {
        let word = [("NaN", "null"), ("Infinity", "1e999")].into_iter().find(|(word, _)| rest[at..].starts_with(word));
        let end = at + word.map_or_else(|| token_bytes(&rest[at..]), |(word, _)| word.len());
        mended.extend([&rest[..at], word.map_or(&rest[at..end], |(_, standard)| standard)]);
        (rest, is_mended) = (&rest[end..], is_mended || word.is_some());
    }
    is_mended.then(|| mended + rest)
}

/// Of the string that a text starts with, or else of its first letter.
fn token_bytes(text: &str) -> usize {
    let mut is_escaped = false;
    let mut ends = |byte| {
        !std::mem::replace(&mut is_escaped, false) && {
            is_escaped = byte == b'\\';
            byte == b'"'
        }
    };
    if text.starts_with('"') { text.bytes().skip(1).position(&mut ends).map_or(text.len(), |at| at + 2) } else { 1 }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_bare_words_are_mended() {
        let mended = with_standard_numbers(r#"{"NaN \" NaN": NaN, "\\": -Infinity}"#);
        assert_eq!(mended.unwrap(), r#"{"NaN \" NaN": null, "\\": -1e999}"#);
    }
}
