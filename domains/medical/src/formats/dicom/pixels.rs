//! The pixel data of a DICOM file, a frame at a time.

use std::borrow::Cow;

use dicom_core::VR;
use dicom_dictionary_std::tags;

use super::data_set::{DataSet, Value};
use super::fields::unusable;
use super::packed::{self, Compression};
use crate::formats::{Convert, ensure_could_hold, pixel_grid};
use crate::samples::{Coding, Number, Samples};

pub(super) struct Pixels<'f> {
    /// Columns, rows and frames.
    pub(super) size: [u64; 3],
    bits_allocated: u64,
    pub(super) coding: Coding,
    stored: Stored<'f>,
}

enum Stored<'f> {
    /// All frames, one after another.
    Plain(Cow<'f, [u8]>),
    /// The fragments of each frame.
    Packed(Compression, Vec<&'f [&'f [u8]]>),
}

impl<'f> Pixels<'f> {
    pub(super) fn new(file: &'f DataSet, syntax: &str) -> Result<Self, String> {
        let floats = file.get(tags::FLOAT_PIXEL_DATA).or(file.get(tags::DOUBLE_FLOAT_PIXEL_DATA));
        let data =
            file.get(tags::PIXEL_DATA).or(floats).ok_or("it holds no image, or is cut off before its pixels.")?;
        let needed = |tag| file.number(tag)?.map(|number| number as u64).ok_or_else(|| unusable(tag));
        if file.number(tags::SAMPLES_PER_PIXEL)?.is_some_and(|samples| samples > 1.0) {
            return Err("it is in colour, and a colour is no value.".to_owned());
        }
        let frames = file.number(tags::NUMBER_OF_FRAMES)?.map_or(1, |frames| frames as u64);
        let (size, bits_allocated) =
            ([needed(tags::COLUMNS)?, needed(tags::ROWS)?, frames], needed(tags::BITS_ALLOCATED)?);
        pixel_grid(size)?;

        let number = match file.number(tags::PIXEL_REPRESENTATION)? {
            _ if floats.is_some() => Number::Float,
            Some(signed) if signed > 0.0 && bits_allocated > 1 => Number::Signed,
            _ => Number::Unsigned,
        };
        // Each word is big-endian on its own, which leaves the order of a sample's words in doubt.
        let has_turned_words = matches!(data, Value::Bytes { vr: VR::OW, is_big_endian: true, .. });
        if !matches!(bits_allocated, 1 | 8 | 16 | 32 | 64)
            || (has_turned_words && bits_allocated > 16)
            || (floats.is_some() && bits_allocated < 32)
        {
            return Err(unusable(tags::BITS_ALLOCATED));
        }
        let bits = file.number(tags::BITS_STORED)?.map_or(bits_allocated, |bits| bits as u64);
        let is_lowest = file.number(tags::HIGH_BIT)?.is_none_or(|high| (high as u64).checked_add(1) == Some(bits));
        if !(1..=bits_allocated).contains(&bits) || !is_lowest {
            return Err(unusable(if is_lowest { tags::BITS_STORED } else { tags::HIGH_BIT }));
        }
        let is_big_endian = matches!(data, Value::Bytes { is_big_endian: true, .. });
        let coding = Coding::plain(number, bits_allocated.div_ceil(8) as usize);
        let coding = Coding { bits: bits as u32, is_big_endian, ..coding };

        let stored = match data {
            &Value::Bytes { bytes, .. } => {
                let claimed = (size.iter().product::<u64>() * bits_allocated).div_ceil(8);
                let bytes: Cow<[u8]> = if has_turned_words && bits_allocated < 16 {
                    bytes.as_chunks().0.iter().flat_map(|&[high, low]| [low, high]).collect()
                } else {
                    bytes.into()
                };
                ensure_could_hold(claimed, bytes.len() as u64, false)?;
                Stored::Plain(bytes)
            }
            Value::Fragments(all) => Stored::Packed(Compression::of(syntax)?, packed::frames(all, frames as usize)?),
            Value::Items(_) => return Err(unusable(tags::PIXEL_DATA)),
        };
        Ok(Self { size, bits_allocated, coding, stored })
    }

    pub(super) fn convert<T>(&self, index: usize, coding: Coding, convert: &mut Convert<T>) -> Result<T, String> {
        let [columns, rows, _] = self.size;
        let (pixels, width) = ((columns * rows) as usize, self.coding.bytes);
        let bytes: Cow<[u8]> = match &self.stored {
            // Bits run on from frame to frame, the first in the lowest place of its byte.
            Stored::Plain(all) if self.bits_allocated == 1 => {
                (index * pixels..).take(pixels).map(|bit| all[bit / 8] >> (bit % 8) & 1).collect()
            }
            Stored::Plain(all) => all[index * pixels * width..][..pixels * width].into(),
            Stored::Packed(how, frames) => how.decode(&frames[index].concat(), [columns, rows], width)?.into(),
        };
        convert(&Samples { bytes: &bytes, columns: columns as u32, coding })
    }
}
