//! The pixels of a picture in a PDF.

use hayro_interpret::hayro_syntax::Filter;
use hayro_interpret::{Image, ImageData, LumaData, Paint};
use image::{DynamicImage, GrayImage, RgbImage};
use imvar_pixels::decode::MOST_PIXELS;

use crate::Pixels;

/// `None` if it is too large, or cannot be decoded.
pub(super) fn decoded(image: &Image) -> Option<Pixels> {
    let mut pixels = None;
    match image {
        _ if u64::from(image.width()) * u64::from(image.height()) > MOST_PIXELS => {}
        Image::Stencil(stencil) => stencil.with_stencil(
            |mask, paint| {
                let colour = if let Paint::Color(colour) = paint { colour.to_rgba().to_rgba8() } else { [0; 4] };
                let ([red, green, blue, _], (width, height)) = (colour, (mask.width, mask.height));
                let filled = if [red, green] == [blue; 2] {
                    GrayImage::from_pixel(width, height, [red].into()).into()
                } else {
                    RgbImage::from_pixel(width, height, [red, green, blue].into()).into()
                };
                pixels = greys(mask).map(|alpha| Pixels::new(filled, false).with_alpha(alpha));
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
                pixels = colours.map(|colours| Pixels::new(colours, is_lossy)).and_then(|opaque| match mask {
                    Some(mask) => Some(opaque.with_alpha(greys(mask)?)),
                    None => Some(opaque),
                });
            },
            None,
        ),
    }
    pixels
}

fn greys(luma: LumaData) -> Option<GrayImage> {
    GrayImage::from_raw(luma.width, luma.height, luma.data)
}
