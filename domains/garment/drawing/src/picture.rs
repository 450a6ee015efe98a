//! The pixels of an embedded picture, and whether two pictures show the same.

use std::sync::Arc;

use image::imageops::{self, FilterType};
use image::{DynamicImage, GenericImage, GenericImageView, GrayImage, Rgba, RgbaImage};
use kurbo::Point;

/// A picture as it looks on white paper.
#[derive(Clone, Debug)]
pub struct Pixels {
    /// Grey or RGB, with 8 bits to a sample.
    colours: Arc<DynamicImage>,
    /// Whether nothing under it shows.
    pub(crate) is_opaque: bool,
    /// Whether it was stored with lossy compression.
    is_lossy: bool,
}

impl Pixels {
    /// `colours` are grey or RGB, with 8 bits to a sample.
    pub(crate) fn new(colours: DynamicImage, is_lossy: bool) -> Self {
        Self { colours: Arc::new(colours), is_opaque: true, is_lossy }
    }

    pub(crate) fn of_rgba(picture: RgbaImage, is_lossy: bool) -> Self {
        let alpha = GrayImage::from_fn(picture.width(), picture.height(), |x, y| [picture[(x, y)][3]].into());
        Self::new(DynamicImage::from(picture).into_rgb8().into(), is_lossy).with_alpha(alpha)
    }

    /// The alpha may have another resolution than the picture, and then the finer counts.
    pub(crate) fn with_alpha(mut self, alpha: GrayImage) -> Self {
        if alpha.dimensions() > self.colours.dimensions() {
            self.colours = Arc::new(self.colours.resize_exact(alpha.width(), alpha.height(), FilterType::Nearest));
        }
        self.is_opaque = alpha.iter().all(|&level| level == u8::MAX);
        self.fade(alpha);
        self
    }

    pub(crate) fn size(&self) -> (u32, u32) {
        self.colours.dimensions()
    }

    /// The samples of a pixel, if it has one there.
    pub(crate) fn samples(&self, x: u32, y: u32) -> Option<&[u8]> {
        match &*self.colours {
            DynamicImage::ImageLuma8(greys) => Some(&greys.get_pixel_checked(x, y)?.0),
            colours => Some(&colours.as_rgb8()?.get_pixel_checked(x, y)?.0),
        }
    }

    /// Blanks the pixels whose place on the sheet `keeps` refuses.
    pub(crate) fn retain(&mut self, frame: &[Point], keeps: impl Fn(Point) -> bool) {
        let (size, colours) = (self.size(), Arc::make_mut(&mut self.colours));
        for (x, y) in (0..size.1).flat_map(|y| (0..size.0).map(move |x| (x, y))) {
            if !keeps(place(frame, size, x, y)) {
                colours.put_pixel(x, y, Rgba([u8::MAX; 4]));
            }
        }
    }

    /// Lets the paper show as far as a mask of the same frame is dark.
    pub(crate) fn mask(&mut self, mask: &Self) {
        self.fade(mask.colours.to_luma8());
    }

    fn fade(&mut self, mut alpha: GrayImage) {
        let (width, height) = self.size();
        if alpha.dimensions() != (width, height) {
            alpha = imageops::resize(&alpha, width, height, FilterType::Nearest);
        }
        let (levels, samples): (&mut [u8], _) = match Arc::make_mut(&mut self.colours) {
            DynamicImage::ImageLuma8(greys) => (greys, 1),
            DynamicImage::ImageRgb8(colours) => (colours, 3),
            _ => return,
        };
        for (pixel, &alpha) in levels.chunks_mut(samples).zip(alpha.iter()) {
            pixel.iter_mut().for_each(|level| *level = on_white(*level, alpha));
        }
    }

    /// The place in its frame where it differs most from another picture, unless compression or another resolution
    /// explains every difference.
    pub fn difference(&self, other: &Self, frame: &[Point]) -> Option<Point> {
        /// Of 255, in the mean of 3 × 3 pixels: luma, and the two chromas, which JPEG keeps at half the resolution. A lost
        /// black hairline makes 85, and the ringing around one at a quality of 50 makes under 20.
        const LOSSY: [f32; 3] = [26.0, 60.0, 60.0];
        /// What a conversion between colour spaces may round away.
        const LOSSLESS: [f32; 3] = [4.0; 3];
        if self.colours == other.colours {
            return None;
        }
        let size = (self.colours.width().min(other.colours.width()), self.colours.height().min(other.colours.height()));
        let is_exact = !self.is_lossy && !other.is_lossy && self.colours.dimensions() == other.colours.dimensions();
        let limits = if is_exact { LOSSLESS } else { LOSSY };
        let [own, others] = [self, other].map(|picture| match &picture.colours {
            colours if colours.dimensions() == size => Arc::clone(colours),
            colours => Arc::new(colours.resize_exact(size.0, size.1, FilterType::Triangle)),
        });
        let excess = |x: u32, y: u32| {
            let window = (y.saturating_sub(1)..size.1.min(y + 2))
                .flat_map(|row| (x.saturating_sub(1)..size.0.min(x + 2)).map(move |column| (column, row)));
            let (mut sums, mut count) = ([0.0_f32; 3], 0.0);
            for (column, row) in window {
                let [was, is] = [&own, &others].map(|picture| picture.get_pixel(column, row).0.map(f32::from));
                sums = std::array::from_fn(|channel| sums[channel] + was[channel] - is[channel]);
                count += 1.0;
            }
            let [red, green, blue] = sums.map(|sum| sum / count);
            let luma = 0.299 * red + 0.587 * green + 0.114 * blue;
            let differences = [luma, 0.564 * (blue - luma), 0.713 * (red - luma)];
            differences.iter().zip(limits).map(|(difference, limit)| difference.abs() / limit).fold(0.0, f32::max)
        };
        let differing = own.pixels().filter(|&(x, y, pixel)| pixel != others.get_pixel(x, y));
        let worst = differing.map(|(x, y, _)| (excess(x, y), x, y)).max_by(|a, b| a.0.total_cmp(&b.0));
        worst.filter(|&(excess, ..)| excess > 1.0).map(|(_, x, y)| place(frame, size, x, y))
    }
}

fn on_white(level: u8, alpha: u8) -> u8 {
    255 - (u32::from(255 - level) * u32::from(alpha) / 255) as u8
}

/// The middle of a pixel, in a frame that starts at the first pixel and runs along the first row.
fn place(frame: &[Point], (width, height): (u32, u32), x: u32, y: u32) -> Point {
    let share = |index: u32, count: u32| (f64::from(index) + 0.5) / f64::from(count);
    frame[0] + (frame[1] - frame[0]) * share(x, width) + (frame[3] - frame[0]) * share(y, height)
}

#[cfg(test)]
mod tests {
    use image::codecs::jpeg::JpegEncoder;
    use kurbo::Rect;

    use super::*;
    use crate::area::ring_around;

    #[test]
    fn compression_is_no_change_and_a_lost_hairline_is() {
        let ruled = |has_tick: bool| {
            let is_black = |x, y| x % 17 == 0 || y % 23 == 0 || (has_tick && x == 42 && (30..36).contains(&y));
            RgbaImage::from_fn(100, 100, |x, y| Rgba(if is_black(x, y) { [0, 0, 0, 255] } else { [255; 4] }))
        };
        let compressed = |picture: RgbaImage| {
            let mut file = Vec::new();
            JpegEncoder::new_with_quality(&mut file, 50).encode_image(&DynamicImage::from(picture).to_rgb8()).unwrap();
            Pixels::new(image::load_from_memory(&file).unwrap(), true)
        };
        let (original, frame) = (Pixels::of_rgba(ruled(true), false), ring_around(Rect::new(0.0, 0.0, 100.0, 100.0)));
        assert_eq!(original.difference(&compressed(ruled(true)), &frame), None);
        let place = original.difference(&compressed(ruled(false)), &frame).unwrap();
        assert!(place.distance(Point::new(42.5, 33.0)) < 4.0, "{place}");
    }
}
