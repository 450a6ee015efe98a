//! The chunks of a PNG that say more than how its pixels are stored.

use crate::samples::word;
use crate::unapplied::{Content, Purpose, Unapplied};

/// The pixels, the palette and the resolution are read. Values count as they are stored, whatever their colour space.
const HARMLESS: &str = "IHDR IDAT IEND PLTE pHYs tIME gAMA cHRM sRGB iCCP cICP sBIT bKGD hIST sPLT";
/// How the keywords of texts start that name a program or a date.
const HARMLESS_KEYWORDS: [&str; 3] = ["Software", "Creation Time", "date:"];

pub(super) fn unapplied(file: &[u8]) -> Unapplied {
    const SIGNATURE_BYTES: usize = 8;
    const CHECKSUM_BYTES: usize = 4;
    let (mut found, mut rest) = (Unapplied::default(), file.get(SIGNATURE_BYTES..).unwrap_or_default());
    while let Some((length, kind)) = rest.split_off(..4).zip(rest.split_off(..4))
        && let Some(data) = rest.split_off(..word(length, true) as usize)
        && rest.split_off(..CHECKSUM_BYTES).is_some()
    {
        let kind = kind.escape_ascii().to_string();
        let is_text = ["tEXt", "zTXt", "iTXt"].contains(&kind.as_str());
        let is_harmless_text = is_text && HARMLESS_KEYWORDS.iter().any(|keyword| data.starts_with(keyword.as_bytes()));
        if !is_harmless_text && !HARMLESS.split(' ').any(|harmless| harmless == kind) {
            let purpose = if kind == "tRNS" { Purpose::Palette } else { Purpose::Description };
            found.state(format!("chunk {kind}"), purpose, Content::Hidden(data.to_vec()));
        }
    }
    found
}
