//! A binary DXF has the same pairs of group code and value as one in text, and is read as that.

use std::io::Write;

use imvar_engine::ReadError;

pub(super) const SENTINEL: &[u8] = b"AutoCAD Binary DXF\r\n\x1a\0";

/// The text of what follows the sentinel, in the encoding that its strings have.
pub(super) fn as_text(pairs: &[u8]) -> Result<Vec<u8>, ReadError> {
    // The first code is 0. Up to release 12 it takes one byte, so that the next is the S of SECTION.
    let has_wide_codes = pairs.get(1) == Some(&0);
    let (mut rest, mut text) = (Rest(pairs), Vec::with_capacity(2 * pairs.len()));
    loop {
        let at = SENTINEL.len() + pairs.len() - rest.0.len();
        let cut_off = || ReadError::new(format!("the file is cut off at byte {at}: it has no EOF"));
        let code = rest.code(has_wide_codes).ok_or_else(cut_off)?;
        let unknown = || ReadError::new(format!("at byte {at}, {code} stands where a group code should"));
        let value = rest.value(Kind::of(code).ok_or_else(unknown)?).ok_or_else(cut_off)?;
        writeln!(text, "{code}")?;
        text.extend(value.iter().map(|&byte| if b"\r\n".contains(&byte) { b' ' } else { byte }).chain([b'\n']));
        if code == 0 && value == b"EOF" {
            return Ok(text);
        }
    }
}

#[derive(Clone, Copy)]
enum Kind {
    Text,
    Double,
    /// Of so many bytes.
    Integer(usize),
    Chunk,
}

impl Kind {
    fn of(code: u16) -> Option<Self> {
        Some(match code {
            10..=59 | 110..=149 | 210..=239 | 460..=469 | 1010..=1059 => Self::Double,
            290..=299 => Self::Integer(1),
            60..=79 | 170..=179 | 270..=289 | 370..=389 | 400..=409 | 1060..=1070 => Self::Integer(2),
            90..=99 | 420..=429 | 440..=459 | 1071 => Self::Integer(4),
            160..=169 => Self::Integer(8),
            310..=319 | 1004 => Self::Chunk,
            0..=9 | 100..=109 | 300..=369 | 390..=399 | 410..=439 | 470..=481 | 999..=1009 => Self::Text,
            _ => return None,
        })
    }
}

struct Rest<'b>(&'b [u8]);

impl<'b> Rest<'b> {
    fn take(&mut self, count: usize) -> Option<&'b [u8]> {
        self.0.split_off(..count)
    }

    fn code(&mut self, is_wide: bool) -> Option<u16> {
        const WIDE_FOLLOWS: u8 = 255;
        match if is_wide { WIDE_FOLLOWS } else { self.take(1)?[0] } {
            WIDE_FOLLOWS => Some(u16::from_le_bytes(self.take(2)?.try_into().ok()?)),
            code => Some(code.into()),
        }
    }

    fn value(&mut self, kind: Kind) -> Option<Vec<u8>> {
        Some(match kind {
            Kind::Text => self.take(memchr::memchr(0, self.0)? + 1)?.split_last()?.1.to_vec(),
            Kind::Double => format!("{:?}", f64::from_le_bytes(self.take(8)?.try_into().ok()?)).into(),
            Kind::Integer(size) => {
                let (high, low) = self.take(size)?.split_last()?;
                let number = low.iter().rfold(i64::from(high.cast_signed()), |sum, &byte| sum << 8 | i64::from(byte));
                number.to_string().into()
            }
            Kind::Chunk => {
                let size = self.take(1)?[0];
                self.take(size.into())?.iter().flat_map(|byte| format!("{byte:02X}").into_bytes()).collect()
            }
        })
    }
}
