//! DXF: AAMA and ASTM D6673, whose numbered layers say what each line is, and flat drawings, in which nothing does.
//!
//! The group codes are read here because the `dxf` crate drops CLO's outlines without an error.

mod aama;
mod curves;
mod document;
mod draw;
mod record;
mod spline;
mod text;

use imvar_engine::ReadError;

use crate::conventions::Conventions;
use crate::finder;
use crate::piece::Piece;
use document::Document;
use draw::Painter;

/// The pieces, and a word for the flavour of DXF that they came in.
pub(crate) fn read(bytes: &[u8], conventions: &Conventions) -> Result<(&'static str, Vec<Piece>), ReadError> {
    if bytes.starts_with(b"AutoCAD Binary DXF") {
        return Err(ReadError::new("it is a binary DXF, which is not supported. Export it as ASCII."));
    }
    let mut detector = chardetng::EncodingDetector::new();
    detector.feed(bytes, true);
    let (text, ..) = detector.guess(None, true).decode(bytes);
    // Mac OS once ended lines so.
    let text = if text.contains('\n') { text } else { text.replace('\r', "\n").into() };

    let document = Document::new(record::split(&text)?)?;
    let mm_per_unit = conventions.mm_per_unit.map_or_else(|| document.mm_per_unit(), Ok)?;
    let mut painter = Painter::new(&document, conventions, mm_per_unit);
    if document.blocks.iter().any(aama::is_piece) {
        let flavour = if document.layers_in_use().any(aama::is_astm_layer) { "astm" } else { "aama" };
        Ok((flavour, aama::pieces(&document, &mut painter)?))
    } else {
        Ok(("dxf", finder::find(painter.draw(&document.entities)?)?))
    }
}
