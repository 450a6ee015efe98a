//! The pixel data of a DICOM file, a frame at a time.

use std::borrow::Cow;

use dicom_core::VR;
use dicom_dictionary_std::{tags, uids};
use dicom_encoding::adapters::PixelDataObject;
use dicom_encoding::{Codec, TransferSyntaxIndex};
use dicom_object::DefaultDicomObject;
use dicom_transfer_syntax_registry::TransferSyntaxRegistry;

use super::header::{Fields, Frame, unusable};
use super::{packed, structure};
use crate::formats::{Convert, ensure_could_hold, pixel_grid};
use crate::samples::{Coding, Number, Samples};

const DAMAGED: &str = "its compressed pixels are cut off or damaged.";

pub(super) struct Pixels<'f> {
    file: &'f DefaultDicomObject,
    /// Columns, rows and frames.
    pub(super) size: [u64; 3],
    bits_allocated: u64,
    coding: Coding,
    /// All frames, unless they are compressed.
    plain: Option<Cow<'f, [u8]>>,
}

impl<'f> Pixels<'f> {
    pub(super) fn new(file: &'f DefaultDicomObject) -> Result<Self, String> {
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
        // The library puts words into the machine's order, which is right only if a sample is a word.
        let is_reordered = file.meta().transfer_syntax() == structure::BIG_ENDIAN && data.vr() == VR::OW;
        if !matches!(bits_allocated, 1 | 8 | 16 | 32 | 64)
            || (is_reordered && bits_allocated > 16)
            || (floats.is_some() && bits_allocated < 32)
        {
            return Err(unusable(tags::BITS_ALLOCATED));
        }
        let bits = file.number(tags::BITS_STORED)?.map_or(bits_allocated, |bits| bits as u64);
        let is_lowest = file.number(tags::HIGH_BIT)?.is_none_or(|high| high as u64 + 1 == bits);
        if !(1..=bits_allocated).contains(&bits) || !is_lowest {
            return Err(unusable(if is_lowest { tags::BITS_STORED } else { tags::HIGH_BIT }));
        }
        let coding = Coding { bits: bits as u32, ..Coding::plain(number, bits_allocated.div_ceil(8) as usize) };

        let plain = data.to_bytes().ok();
        match &plain {
            Some(bytes) => ensure_could_hold(
                (size.iter().product::<u64>() * bits_allocated).div_ceil(8),
                bytes.len() as u64,
                false,
            )?,
            None => ensure_could_hold(frames, data.fragments().map_or(0, |all| all.len() as u64), false)?,
        }
        Ok(Self { file, size, bits_allocated, coding, plain })
    }

    pub(super) fn convert<T>(&self, index: usize, frame: &Frame, convert: &mut Convert<T>) -> Result<T, String> {
        let (pixels, columns) = ((self.size[0] * self.size[1]) as usize, self.size[0] as u32);
        let length = pixels * self.coding.bytes;
        let bytes: Cow<[u8]> = match &self.plain {
            // Bits run on from frame to frame, the first in the lowest place of its byte.
            Some(all) if self.bits_allocated == 1 => {
                (index * pixels..).take(pixels).map(|bit| all[bit / 8] >> (bit % 8) & 1).collect()
            }
            Some(all) => all[index * length..][..length].into(),
            None => Some(self.decode(index as u32)?).filter(|bytes| bytes.len() == length).ok_or(DAMAGED)?.into(),
        };
        let is_big_endian = self.coding.is_big_endian && self.plain.is_some();
        let coding = Coding { slope: frame.slope, intercept: frame.intercept, is_big_endian, ..self.coding };
        convert(&Samples { bytes: &bytes, columns, coding })
    }

    /// In little-endian order.
    fn decode(&self, frame: u32) -> Result<Vec<u8>, String> {
        let uid = self.file.meta().transfer_syntax();
        let (stream, [columns, rows, _]) = (self.file.frame_pixel_data(frame).ok_or(DAMAGED)?, self.size);
        if uid == uids::RLE_LOSSLESS {
            return Ok(packed::run_lengths(&stream, (columns * rows) as usize, self.coding.bytes).ok_or(DAMAGED)?);
        } else if [uids::JPEGLS_LOSSLESS, uids::JPEGLS_NEAR_LOSSLESS].contains(&uid) {
            let (samples, ..) = jpegls::decode(&stream, columns as u32, rows as u32).map_err(|_| DAMAGED)?;
            return Ok(samples
                .into_iter()
                .flat_map(|sample| sample.to_le_bytes().into_iter().take(self.coding.bytes))
                .collect());
        }
        let syntax = TransferSyntaxRegistry.get(uid).ok_or("its transfer syntax is unknown.")?;
        let Codec::EncapsulatedPixelData(Some(decoder), _) = syntax.codec() else {
            return Err(format!(
                "its compression, {}, is not supported. Convert it with a DICOM toolkit.",
                syntax.name()
            ));
        };
        if !packed::has_size(&stream, [columns, rows]) {
            return Err(DAMAGED.to_owned());
        }
        let mut bytes = Vec::new();
        decoder.decode_frame(self.file, frame, &mut bytes).map_err(|_| DAMAGED)?;
        Ok(bytes)
    }
}
