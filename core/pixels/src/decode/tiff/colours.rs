//! What the samples of a TIFF look like.

use tiff::tags::Tag;

use super::{Error, Result};
use crate::tiff::{Tiff, first_value};

/// Values of the photometric interpretation.
const WHITE_IS_ZERO: u16 = 0;
const BLACK_IS_ZERO: u16 = 1;
const RGB: u16 = 2;
const PALETTE: u16 = 3;
const CMYK: u16 = 5;
/// It is RGB once its JPEG is decoded.
pub(super) const YCBCR: u16 = 6;
/// Kinds of extra sample.
const PREMULTIPLIED_ALPHA: u16 = 1;
const ALPHA: u16 = 2;

pub(super) struct Colours {
    photometric: u16,
    bits: u16,
    /// Of a pixel: all of them, and those that give its colour.
    bands: usize,
    colour_bands: usize,
    /// The band that is alpha, and whether the colours were multiplied by it.
    alpha: Option<(usize, bool)>,
    /// For each value of the first band: red, green and blue, or three times its grey.
    table: Vec<[u8; 3]>,
}

impl Colours {
    pub(super) fn of(tiff: &mut Tiff) -> Result<Self> {
        let [photometric, bits, bands, format] =
            [Tag::PhotometricInterpretation, Tag::BitsPerSample, Tag::SamplesPerPixel, Tag::SampleFormat]
                .map(|tag| first_value(tiff, tag));
        let (photometric, bits, bands) = (photometric?, bits?, usize::from(bands?));
        let colour_bands = match photometric {
            WHITE_IS_ZERO | BLACK_IS_ZERO => 1,
            PALETTE if bits <= 8 => 1,
            RGB | YCBCR if bits >= 8 => 3,
            CMYK if bits >= 8 => 4,
            _ => return Err(Error::Unsupported(format!("its photometric interpretation, number {photometric},"))),
        };
        if format? != 1 || ![1, 2, 4, 8, 16].contains(&bits) || bands < colour_bands {
            return Err(Error::Unsupported("its kind of pixel".to_owned()));
        }
        let mut shorts = |tag| tiff.find_tag_unsigned_vec::<u16>(tag).map(Option::unwrap_or_default);
        let (extras, palette) = (shorts(Tag::ExtraSamples)?, shorts(Tag::ColorMap)?);
        let alpha =
            extras.into_iter().zip(colour_bands..bands).find(|(kind, _)| [PREMULTIPLIED_ALPHA, ALPHA].contains(kind));
        let alpha = alpha.map(|(kind, band)| (band, kind == PREMULTIPLIED_ALPHA));

        // All reds come first, then all greens. Some programs write them from 0 to 255.
        let shift = if palette.iter().all(|&level| level < 256) { 0 } else { 8 };
        let primary = |at: usize| palette.get(at).map_or(0, |level| (level >> shift) as u8);
        let most = (1 << bits.min(8)) - 1;
        let entry = |value: usize| match photometric {
            PALETTE => [0, 1, 2].map(|channel| primary(channel * palette.len() / 3 + value)),
            WHITE_IS_ZERO => [255 - (value.min(most) * 255 / most) as u8; 3],
            _ => [(value.min(most) * 255 / most) as u8; 3],
        };
        Ok(Self { photometric, bits, bands, colour_bands, alpha, table: (0..256).map(entry).collect() })
    }

    pub(super) fn are_plain_colours(&self) -> bool {
        self.colour_bands >= 3 && self.bits == 8 && !self.have_further_bands()
    }

    pub(super) fn have_a_palette(&self) -> bool {
        self.photometric == PALETTE
    }

    fn have_further_bands(&self) -> bool {
        self.bands > self.colour_bands + usize::from(self.alpha.is_some())
    }

    /// Puts a row into `out` as a [`Sink`](super::Sink) takes it, and returns its samples to a pixel.
    pub(super) fn show(&self, stored: &[u8], mask: Option<&[u8]>, out: &mut Vec<u8>) -> usize {
        let colours = if self.colour_bands == 1 && !self.have_a_palette() { 1 } else { 3 };
        let has_alpha = self.alpha.is_some() || mask.is_some();
        out.clear();
        match self.bands {
            1 if colours == 1 && !has_alpha => {
                out.extend(stored.iter().map(|&value| self.table[usize::from(value)][0]));
            }
            3 if self.colour_bands == 3 && !has_alpha => out.extend_from_slice(stored),
            _ => {
                for (pixel, column) in stored.chunks_exact(self.bands).zip(0..) {
                    let (colour, alpha) = self.pixel(pixel);
                    out.extend_from_slice(&colour[..colours]);
                    let is_masked = mask.is_some_and(|mask| mask.get(column) == Some(&0));
                    out.extend(has_alpha.then_some(if is_masked { 0 } else { alpha }));
                }
            }
        }
        colours + usize::from(has_alpha)
    }

    fn pixel(&self, samples: &[u8]) -> ([u8; 3], u8) {
        let times = |level: u8, above: u8, below: u8| {
            (u32::from(level) * u32::from(above) / u32::from(below.max(1))).min(255) as u8
        };
        let colour = match self.colour_bands {
            1 => self.table[usize::from(samples[0])],
            3 => [samples[0], samples[1], samples[2]],
            _ => [0, 1, 2].map(|ink| times(255 - samples[ink], 255 - samples[3], 255)),
        };
        let Some((band, is_premultiplied)) = self.alpha else { return (colour, u8::MAX) };
        let alpha = times(samples[band], 255, ((1_u16 << self.bits.min(8)) - 1) as u8);
        (if is_premultiplied { colour.map(|level| times(level, 255, alpha)) } else { colour }, alpha)
    }

    pub(super) fn hash_further_bands(&self, stored: &[u8], hasher: &mut blake3::Hasher) {
        if self.have_further_bands() {
            let further = stored.chunks_exact(self.bands).flat_map(|pixel| &pixel[self.colour_bands..]);
            hasher.update(&further.copied().collect::<Vec<_>>());
        }
    }
}
