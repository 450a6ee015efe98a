//! DXF, as text or binary.
//!
//! The group codes are read here because the `dxf` crate drops CLO's outlines without an error.

mod binary;
mod curves;
mod document;
mod draw;
mod record;
mod setting;
mod spline;
mod text;

use encoding_rs::{Encoding, UTF_8, WINDOWS_1252};
use imvar_engine::ReadError;
use memchr::memmem;

use crate::{Drawing, Options, Unread, digest};
use document::Document;

pub(crate) fn read(bytes: &[u8], options: &Options) -> Result<Drawing, ReadError> {
    match bytes.strip_prefix(binary::SENTINEL) {
        // Its lines would be those of a text that the user never sees.
        Some(pairs) => read_text(&binary::as_text(pairs)?, options).map_err(|error| ReadError::new(error.cause)),
        None => read_text(bytes, options),
    }
}

fn read_text(bytes: &[u8], options: &Options) -> Result<Drawing, ReadError> {
    let (text, _, is_malformed) = declared_encoding(bytes).decode(bytes);
    // Mac OS once ended lines so.
    let text = if text.contains('\n') { text } else { text.replace('\r', "\n").into() };

    let mut drawing = draw::draw(&Document::new(record::split(&text)?)?, options)?;
    if is_malformed {
        let letters: Vec<_> = bytes.iter().filter(|byte| !byte.is_ascii()).collect();
        drawing.unread.push(Unread::new("text in another encoding than the file declares", digest(letters), 0));
    }
    Ok(drawing)
}

/// UTF-8 from AutoCAD 2007 on. Before that the header names a code page, as `ANSI_1251`, or leaves it at 1252.
fn declared_encoding(bytes: &[u8]) -> &'static Encoding {
    const AUTOCAD_2007: &str = "AC1021";
    let variable = |name: &str| {
        let lines = bytes[memmem::find(bytes, name.as_bytes())?..].split(|byte| b"\r\n".contains(byte));
        str::from_utf8(lines.map(<[u8]>::trim_ascii).filter(|line| !line.is_empty()).nth(2)?).ok()
    };
    let named = |name: &str| match name.trim_start_matches(|it: char| it.is_alphabetic() || it == '_').parse() {
        Ok(number) => codepage::to_encoding_no_replacement(number),
        Err(_) => Encoding::for_label_no_replacement(name.as_bytes()),
    };
    if variable("$ACADVER").is_some_and(|version| version >= AUTOCAD_2007) {
        UTF_8
    } else {
        variable("$DWGCODEPAGE").and_then(named).unwrap_or(WINDOWS_1252)
    }
}
