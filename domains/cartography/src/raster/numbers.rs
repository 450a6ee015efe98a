//! The types of number that a raster's cells may have.

use imvar_pixels::tiff::{Tiff, first_value};
use tiff::tags::Tag;

use super::{REWRITE, Result, unreadable};

/// The share by which a number of six digits may be off.
const ROUNDED: f64 = 1e-5;

/// Appends every `step`th number of some little-endian bytes to a list.
type Widen = fn(&[u8], usize, &mut Vec<f64>);

pub(super) struct NumberType {
    pub(super) bits: usize,
    is_single_precision: bool,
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
            // A mask's.
            (1, 1) if first(Tag::SamplesPerPixel)? == 1 => |bytes, _, out| {
                out.extend(
                    bytes.iter().flat_map(|byte| (0..u8::BITS).rev().map(move |bit| f64::from(byte >> bit & 1))),
                );
            },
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
        Ok(Self { bits: bits.into(), is_single_precision: (format, bits) == (3, 32), widen })
    }

    /// The least and the greatest number that stand for a nodata.
    pub(super) fn stored_as(&self, nodata: f64) -> [f64; 2] {
        match extreme(nodata) {
            Some(extreme) => {
                let inner = extreme * (1.0 - ROUNDED);
                if extreme < 0.0 { [f64::MIN, inner] } else { [inner, f64::MAX] }
            }
            // The tag has a decimal, and the cells what single precision makes of it.
            None if self.is_single_precision => [f64::from(nodata as f32); 2],
            None => [nodata; 2],
        }
    }
}

/// One number for all the ways in which programs write a nodata: -9999.9 for -9999.900390625.
pub(super) fn plain_nodata(nodata: f64) -> f64 {
    let nodata = extreme(nodata).unwrap_or(nodata);
    let single = nodata as f32;
    let is_single =
        (f64::from(single) - nodata).abs() <= 1e-15 * nodata.abs() && (nodata.fract() != 0.0 || nodata.abs() > 1e15);
    single.to_string().parse().ok().filter(|_| is_single).unwrap_or(nodata)
}

/// The end of the range of floats that a number was rounded from, such as -3.40282e38.
fn extreme(number: f64) -> Option<f64> {
    let near = [f32::MAX.into(), f64::MAX].into_iter().find(|most| (number.abs() / most - 1.0).abs() <= ROUNDED);
    near.map(|most| most.copysign(number))
}

fn widen<const N: usize, T: Into<f64>>(bytes: &[u8], step: usize, out: &mut Vec<f64>, read: impl Fn([u8; N]) -> T) {
    let numbers = bytes.as_chunks().0.iter();
    if step == 1 {
        out.extend(numbers.map(|&number| read(number).into()));
    } else {
        out.extend(numbers.step_by(step).map(|&number| read(number).into()));
    }
}
