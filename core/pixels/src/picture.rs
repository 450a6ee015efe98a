//! A picture in memory, with each channel in a plane of its own.

use image::{GrayImage, ImageBuffer, Luma};

use crate::decode::{Error, Source};
use crate::resample;

/// Red, green and blue.
pub type Rgb = [u8; 3];

/// A picture the right way up.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Picture {
    pub(crate) planes: [GrayImage; 3],
    /// `None` if it is opaque.
    alpha: Option<GrayImage>,
}

impl Picture {
    /// Decodes a file.
    pub fn decode(source: &mut Source) -> Result<Self, Error> {
        let [width, height] = source.facts.size;
        let mut planes: [Vec<u8>; 4] = std::array::from_fn(|_| Vec::with_capacity(width as usize * height as usize));
        source.rows(&mut |row, samples| match samples {
            1 => split::<1>(row, [0; 3], &mut planes),
            2 => split::<2>(row, [0; 3], &mut planes),
            3 => split::<3>(row, [0, 1, 2], &mut planes),
            _ => split::<4>(row, [0, 1, 2], &mut planes),
        })?;
        let [red, green, blue, alpha] = planes;
        let upright = |plane| source.facts.upright(GrayImage::from_raw(width, height, plane).unwrap_or_default());
        let is_opaque = alpha.iter().fold(u8::MAX, |all, level| all & level) == u8::MAX;
        Ok(Self { planes: [red, green, blue].map(upright), alpha: (!is_opaque).then(|| upright(alpha)) })
    }

    /// One that shows nothing.
    pub fn transparent([width, height]: [u32; 2]) -> Self {
        Self {
            planes: std::array::from_fn(|_| GrayImage::new(width, height)),
            alpha: Some(GrayImage::new(width, height)),
        }
    }

    /// An opaque one, with the colour of each column and row.
    pub fn from_fn([width, height]: [u32; 2], colour: impl Fn(u32, u32) -> Rgb) -> Self {
        let plane = |channel: usize| GrayImage::from_fn(width, height, |x, y| Luma([colour(x, y)[channel]]));
        Self { planes: std::array::from_fn(plane), alpha: None }
    }

    /// Its width and height.
    pub fn size(&self) -> [u32; 2] {
        self.planes[0].dimensions().into()
    }

    /// The colour of a pixel, whatever its alpha.
    pub fn colour(&self, x: u32, y: u32) -> Rgb {
        self.planes.each_ref().map(|plane| plane[(x, y)][0])
    }

    /// The colour of its first pixel that shows, if any does.
    pub fn first_colour(&self) -> Option<Rgb> {
        let at = self.alpha.as_ref().map_or(Some(0), |alpha| alpha.iter().position(|&cover| cover > 0))?;
        Some(self.planes.each_ref().map(|plane| plane.as_raw()[at]))
    }

    /// Whether nothing under it would show.
    pub(crate) fn is_opaque(&self) -> bool {
        self.alpha.is_none()
    }

    /// Puts another in place of its pixels, from a column and a row on. What falls outside is left out.
    pub fn replace(&mut self, other: &Self, [left, top]: [i64; 2]) {
        let ([width, height], [other_width, other_height]) = (self.size().map(i64::from), other.size().map(i64::from));
        let (first, last) = (left.max(0), (left + other_width).min(width));
        if self.alpha.is_none() && other.alpha.is_some() {
            self.alpha = Some(GrayImage::from_pixel(width as u32, height as u32, Luma([u8::MAX])));
        }
        let sources = other.planes.iter().map(Some).chain([other.alpha.as_ref()]);
        for (target, source) in self.planes.iter_mut().chain(&mut self.alpha).zip(sources).filter(|_| first < last) {
            for row in top.max(0)..(top + other_height).min(height) {
                let to = &mut (**target)[(row * width + first) as usize..][..(last - first) as usize];
                let from = ((row - top) * other_width + first - left) as usize;
                match source {
                    Some(source) => to.copy_from_slice(&source.as_raw()[from..][..to.len()]),
                    None => to.fill(u8::MAX),
                }
            }
        }
    }

    /// The part with this corner and size.
    pub fn cropped(&self, [left, top]: [i64; 2], size: [u32; 2]) -> Self {
        let mut part = Self::transparent(size);
        part.replace(self, [-left, -top]);
        part.alpha.take_if(|alpha| alpha.iter().all(|&level| level == u8::MAX));
        part
    }

    /// At a smaller size, with each pixel the mean of those that it covers.
    pub fn reduced(&self, size: [u32; 2]) -> Self {
        let reduced = |plane: &GrayImage| resample::by_area(plane, size);
        Self { planes: self.planes.each_ref().map(reduced), alpha: self.alpha.as_ref().map(reduced) }
    }

    /// Lays it on a colour, so that it is opaque.
    pub(crate) fn flatten(&mut self, backdrop: Rgb) {
        let Some(alpha) = self.alpha.take() else { return };
        for (plane, behind) in self.planes.iter_mut().zip(backdrop.map(u16::from)) {
            for (level, cover) in plane.iter_mut().zip(alpha.iter().map(|&cover| u16::from(cover))) {
                *level = ((u16::from(*level) * cover + behind * (255 - cover) + 127) / 255) as u8;
            }
        }
    }

    /// The colours of some of its pixels that show, evenly spread.
    pub fn sampled_colours(&self) -> impl Iterator<Item = Rgb> {
        /// A prime, so that no grid in the picture is passed over.
        const STEP: usize = 7;
        let shows = |&at: &usize| self.alpha.as_ref().is_none_or(|alpha| alpha.as_raw()[at] > 0);
        let places = (0..self.planes[0].len()).step_by(STEP).filter(shows);
        places.map(|at| self.planes.each_ref().map(|plane| plane.as_raw()[at]))
    }

    /// Encodes it, as a JPEG if it is opaque and may be lossy, and else as a PNG. Returns the media type too.
    pub fn encoded(&self, may_be_lossy: bool) -> image::ImageResult<(&'static str, Vec<u8>)> {
        use image::codecs::{jpeg::JpegEncoder, png::PngEncoder};
        const QUALITY: u8 = 92;
        let ([width, height], mut bytes) = (self.size(), Vec::new());
        let Some(alpha) = &self.alpha else {
            let pixels = ImageBuffer::from_fn(width, height, |x, y| image::Rgb(self.colour(x, y)));
            return if may_be_lossy {
                pixels
                    .write_with_encoder(JpegEncoder::new_with_quality(&mut bytes, QUALITY))
                    .map(|()| ("image/jpeg", bytes))
            } else {
                pixels.write_with_encoder(PngEncoder::new(&mut bytes)).map(|()| ("image/png", bytes))
            };
        };
        let pixels = ImageBuffer::from_fn(width, height, |x, y| {
            let [red, green, blue] = self.colour(x, y);
            image::Rgba([red, green, blue, alpha[(x, y)][0]])
        });
        pixels.write_with_encoder(PngEncoder::new(&mut bytes)).map(|()| ("image/png", bytes))
    }
}

/// Adds a row to the planes. `colours` says which sample each of the first three takes.
fn split<const SAMPLES: usize>(row: &[u8], colours: [usize; 3], planes: &mut [Vec<u8>; 4]) {
    let alpha = SAMPLES.is_multiple_of(2).then_some(SAMPLES - 1);
    for (plane, sample) in planes.iter_mut().zip(colours.into_iter().chain(alpha)) {
        plane.extend(row.as_chunks::<SAMPLES>().0.iter().map(|pixel| pixel[sample]));
    }
}
