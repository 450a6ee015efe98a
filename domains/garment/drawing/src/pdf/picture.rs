//! The pixels of a picture in a PDF.

use hayro_interpret::hayro_syntax::Filter;
use hayro_interpret::{Image, ImageData, LumaData, Paint};
use image::imageops::{self, FilterType};
use image::{DynamicImage, GrayImage, RgbImage, Rgba, RgbaImage};

use crate::Pixels;
use crate::picture::MOST_PIXELS;

/// `None` if it is too large, or cannot be decoded.
pub(super) fn decoded(image: &Image) -> Option<Pixels> {
    let mut pixels = None;
    match image {
        _ if u64::from(image.width()) * u64::from(image.height()) > MOST_PIXELS => {}
        Image::Stencil(stencil) => stencil.with_stencil(
            |mask, paint| {
                let colour = if let Paint::Color(colour) = paint { colour.to_rgba().to_rgba8() } else { [0; 4] };
                let filled = RgbaImage::from_pixel(mask.width, mask.height, Rgba(colour));
                pixels = masked(filled, Some(mask)).map(|picture| Pixels::new(&picture, false));
            },
            None,
        ),
        Image::Raster(raster) => raster.with_rgba(
            |colours, mask| {
                let filters = raster.stream().filters();
                let is_lossy = filters.iter().any(|filter| matches!(filter, Filter::DctDecode | Filter::JpxDecode));
                let colours: Option<DynamicImage> = match colours {
                    ImageData::Rgb(rgb) => RgbImage::from_raw(rgb.width, rgb.height, rgb.data).map(Into::into),
                    ImageData::Luma(luma) => greys(luma).map(Into::into),
                };
                let picture = colours.and_then(|colours| masked(colours.into_rgba8(), mask));
                pixels = picture.map(|picture| Pixels::new(&picture, is_lossy));
            },
            None,
        ),
    }
    pixels
}

fn greys(luma: LumaData) -> Option<GrayImage> {
    GrayImage::from_raw(luma.width, luma.height, luma.data)
}

/// A mask may have another resolution than its picture, and then the finer counts.
fn masked(mut picture: RgbaImage, mask: Option<LumaData>) -> Option<RgbaImage> {
    if let Some(mask) = mask {
        let mut mask = greys(mask)?;
        if mask.dimensions() != picture.dimensions() {
            let (width, height) = std::cmp::max(mask.dimensions(), picture.dimensions());
            mask = imageops::resize(&mask, width, height, FilterType::Nearest);
            picture = imageops::resize(&picture, width, height, FilterType::Nearest);
        }
        picture.pixels_mut().zip(mask.pixels()).for_each(|(pixel, alpha)| pixel[3] = alpha[0]);
    }
    Some(picture)
}
