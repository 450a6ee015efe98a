//! The numbers in a tile or a strip, as they are stored.
//!
//! The `tiff` crate reads the tags. Its own decoding refuses palettes, drops the bands that follow red, green and blue,
//! and fails on some of the tiles that GDAL packs with LZW.

use std::io::Read;

use tiff::tags::{ByteOrder, Tag};

use super::header::Tiff;
use super::{REWRITE, Result, unreadable};

const DAMAGED: &str = "it is cut off, or a tile is damaged.";

#[derive(Clone, Copy)]
enum Packing {
    None,
    Lzw,
    Deflate,
    PackBits,
    Zstd,
}

#[derive(Clone, Copy, PartialEq)]
enum Predictor {
    None,
    Horizontal,
    FloatingPoint,
}

/// Adds every so-manyth number of some little-endian bytes to a list.
type Widen = fn(&[u8], usize, &mut Vec<f64>);

pub(super) struct Coding {
    packing: Packing,
    predictor: Predictor,
    is_big_endian: bool,
    pub(super) number_bytes: usize,
    pub(super) is_single_precision: bool,
    pub(super) widen: Widen,
}

impl Coding {
    pub(super) fn new(tiff: &mut Tiff) -> Result<Self> {
        const YCBCR: u16 = 6;
        let mut first = |tag| {
            Ok::<_, String>(
                tiff.find_tag_unsigned_vec::<u16>(tag)
                    .map_err(unreadable)?
                    .and_then(|it| it.first().copied())
                    .unwrap_or(1),
            )
        };
        let unsupported = |what: String| format!("{what} is not supported. {REWRITE}");
        let packing = match first(Tag::Compression)? {
            1 => Packing::None,
            5 => Packing::Lzw,
            8 | 32946 => Packing::Deflate,
            32773 => Packing::PackBits,
            50000 => Packing::Zstd,
            code => return Err(unsupported(format!("its compression, number {code},"))),
        };
        let predictor = match (packing, first(Tag::Predictor)?) {
            (Packing::None | Packing::PackBits, _) | (_, 1) => Predictor::None,
            (_, 2) => Predictor::Horizontal,
            (_, _) => Predictor::FloatingPoint,
        };
        let (format, bits) = (first(Tag::SampleFormat)?, first(Tag::BitsPerSample)?);
        let widen: Widen = match (format, bits) {
            _ if first(Tag::PhotometricInterpretation)? == YCBCR => return Err(unsupported("YCbCr".to_owned())),
            (1, 8) => |bytes, step, out| widen(bytes, step, out, u8::from_le_bytes),
            (1, 16) => |bytes, step, out| widen(bytes, step, out, u16::from_le_bytes),
            (1, 32) => |bytes, step, out| widen(bytes, step, out, u32::from_le_bytes),
            (2, 8) => |bytes, step, out| widen(bytes, step, out, i8::from_le_bytes),
            (2, 16) => |bytes, step, out| widen(bytes, step, out, i16::from_le_bytes),
            (2, 32) => |bytes, step, out| widen(bytes, step, out, i32::from_le_bytes),
            (3, 32) => |bytes, step, out| widen(bytes, step, out, f32::from_le_bytes),
            (3, 64) => |bytes, step, out| widen(bytes, step, out, f64::from_le_bytes),
            _ => return Err(unsupported(format!("its type of cell, of {bits} bits,"))),
        };
        let (is_big_endian, is_single_precision) =
            (tiff.byte_order() == ByteOrder::BigEndian, (format, bits) == (3, 32));
        Ok(Self { packing, predictor, is_big_endian, number_bytes: usize::from(bits / 8), is_single_precision, widen })
    }

    /// Fills `out` with little-endian numbers, in rows of `row_bytes` with `bands` numbers to a cell.
    pub(super) fn decode(&self, mut packed: impl Read, row_bytes: usize, bands: usize, out: &mut [u8]) -> Result<()> {
        let unpacked = match self.packing {
            Packing::None => packed.read_exact(out),
            Packing::Deflate => flate2::read::ZlibDecoder::new(packed).read_exact(out),
            Packing::Zstd => zstd::Decoder::new(packed).and_then(|mut it| it.read_exact(out)),
            Packing::PackBits => unpack_bits(std::io::BufReader::new(packed), out),
            Packing::Lzw => unpack_lzw(packed, out),
        };
        unpacked.map_err(|_| DAMAGED)?;
        let size = self.number_bytes;
        for row in out.chunks_exact_mut(row_bytes) {
            if self.predictor == Predictor::FloatingPoint {
                // Differences of bytes, in planes from the most significant to the least.
                (bands..row.len()).for_each(|at| row[at] = row[at].wrapping_add(row[at - bands]));
                for (plane, bytes) in row.to_vec().chunks_exact(row_bytes / size).enumerate() {
                    row.chunks_exact_mut(size).zip(bytes).for_each(|(number, &byte)| number[size - 1 - plane] = byte);
                }
            } else if self.is_big_endian {
                row.chunks_exact_mut(size).for_each(<[u8]>::reverse);
            }
            match size {
                _ if self.predictor != Predictor::Horizontal => {}
                1 => add_up::<1>(row, bands),
                2 => add_up::<2>(row, bands),
                4 => add_up::<4>(row, bands),
                _ => add_up::<8>(row, bands),
            }
        }
        Ok(())
    }
}

fn widen<const N: usize, T: Into<f64>>(bytes: &[u8], step: usize, out: &mut Vec<f64>, read: impl Fn([u8; N]) -> T) {
    let numbers = bytes.as_chunks().0.iter();
    if step == 1 {
        out.extend(numbers.map(|&it| read(it).into()));
    } else {
        out.extend(numbers.step_by(step).map(|&it| read(it).into()));
    }
}

/// Each number is stored as its difference from that of the cell before.
fn add_up<const N: usize>(row: &mut [u8], bands: usize) {
    let whole = |bytes: [u8; N]| u64::from_le_bytes(std::array::from_fn(|at| bytes.get(at).copied().unwrap_or(0)));
    let (numbers, _) = row.as_chunks_mut::<N>();
    for at in bands..numbers.len() {
        let sum = whole(numbers[at]).wrapping_add(whole(numbers[at - bands]));
        numbers[at].copy_from_slice(&sum.to_le_bytes()[..N]);
    }
}

fn unpack_lzw(mut source: impl Read, mut out: &mut [u8]) -> std::io::Result<()> {
    let (mut packed, mut decoder) =
        (Vec::new(), weezl::decode::Decoder::with_tiff_size_switch(weezl::BitOrder::Msb, 8));
    source.read_to_end(&mut packed)?;
    let mut packed = &packed[..];
    while !out.is_empty() {
        let done = decoder.decode_bytes(packed, out);
        (packed, out) = (&packed[done.consumed_in..], &mut out[done.consumed_out..]);
        if !out.is_empty() && (done.status.is_err() || done.consumed_in + done.consumed_out == 0) {
            return Err(std::io::ErrorKind::InvalidData.into());
        }
    }
    Ok(())
}

fn unpack_bits(mut packed: impl Read, mut out: &mut [u8]) -> std::io::Result<()> {
    let mut byte = [0];
    while !out.is_empty() {
        packed.read_exact(&mut byte)?;
        let count = byte[0].cast_signed();
        if count != i8::MIN {
            let run;
            (run, out) = out.split_at_mut((usize::from(count.unsigned_abs()) + 1).min(out.len()));
            if count < 0 { packed.read_exact(&mut byte).map(|()| run.fill(byte[0])) } else { packed.read_exact(run) }?;
        }
    }
    Ok(())
}
