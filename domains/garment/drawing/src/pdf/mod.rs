//! PDF. Each page is read on its own, and the pages are then put together as tiles or laid side by side as sheets.

mod cut_tiles;
mod furniture;
mod layers;
mod page;
mod picture;
mod sheets;
mod survey;
mod tiles;

use hayro_interpret::hayro_syntax::{LoadPdfError, Pdf};
use imvar_engine::ReadError;
pub use tiles::Tiles;

use crate::{Drawing, Options};

/// A coat in all its sizes has some 150.
const MOST_PAGES: usize = 1000;

pub(crate) fn read(bytes: Vec<u8>, options: &Options) -> Result<Drawing, ReadError> {
    /// How far from the start the header may be, and the trailer from the end.
    const SLACK: usize = 1024;
    let has = |part: &[u8], mark: &[u8]| memchr::memmem::find(part, mark).is_some();
    if !has(&bytes[..bytes.len().min(SLACK)], b"%PDF-") {
        return Err(ReadError::new("it is not a PDF file"));
    }
    // What is left of such a file would be read as if it were all.
    if !has(&bytes[bytes.len().saturating_sub(SLACK)..], b"%%EOF") {
        return Err(ReadError::new(crate::CUT_OFF));
    }
    let pdf = Pdf::new(bytes).map_err(|error| match error {
        LoadPdfError::Decryption(_) => ReadError::new("it is encrypted. Save a copy without the password."),
        LoadPdfError::Invalid => ReadError::new("it is damaged: its pages cannot be found"),
    })?;
    if pdf.pages().len() > MOST_PAGES {
        return Err(ReadError::new(format!("it has more than the limit of {MOST_PAGES} pages")));
    }
    let (mut drawing, pages) = page::read_all(&pdf)?;
    sheets::lay_out(pages, options.tiles, &mut drawing)?;
    Ok(drawing)
}
