//! The types of number that a raster's cells may have.

use imvar_pixels::tiff::{Tiff, first_value};
use tiff::tags::Tag;

use super::{REWRITE, Result, unreadable};

/// Appends every `step`th number of some little-endian bytes to a list.
type Widen = fn(&[u8], usize, &mut Vec<f64>);

pub(super) struct NumberType {
    pub(super) bytes: usize,
    pub(super) is_single_precision: bool,
    pub(super) widen: Widen,
}

impl NumberType {
    pub(super) fn of(tiff: &mut Tiff) -> Result<Self> {
        const YCBCR: u16 = 6;
        let mut first = |tag| first_value(tiff, tag).map_err(unreadable);
        let (format, bits) = (first(Tag::SampleFormat)?, first(Tag::BitsPerSample)?);
        let widen: Widen = match (format, bits) {
            _ if first(Tag::PhotometricInterpretation)? == YCBCR => {
                return Err(format!("YCbCr is not supported. {REWRITE}"));
            }
            (1, 8) => |bytes, step, out| widen(bytes, step, out, u8::from_le_bytes),
            (1, 16) => |bytes, step, out| widen(bytes, step, out, u16::from_le_bytes),
            (1, 32) => |bytes, step, out| widen(bytes, step, out, u32::from_le_bytes),
            (2, 8) => |bytes, step, out| widen(bytes, step, out, i8::from_le_bytes),
            (2, 16) => |bytes, step, out| widen(bytes, step, out, i16::from_le_bytes),
            (2, 32) => |bytes, step, out| widen(bytes, step, out, i32::from_le_bytes),
            (3, 32) => |bytes, step, out| widen(bytes, step, out, f32::from_le_bytes),
            (3, 64) => |bytes, step, out| widen(bytes, step, out, f64::from_le_bytes),
            _ => return Err(format!("its type of cell, of {bits} bits, is not supported. {REWRITE}")),
        };
        Ok(Self { bytes: usize::from(bits / 8), is_single_precision: (format, bits) == (3, 32), widen })
    }
}

fn widen<const N: usize, T: Into<f64>>(bytes: &[u8], step: usize, out: &mut Vec<f64>, read: impl Fn([u8; N]) -> T) {
    let numbers = bytes.as_chunks().0.iter();
    if step == 1 {
        out.extend(numbers.map(|&number| read(number).into()));
    } else {
        out.extend(numbers.step_by(step).map(|&number| read(number).into()));
    }
}
