//! A raster's shades of grey, at no finer a resolution than its size allows.

use image::GrayImage;
use imvar_engine::ReadError;
use imvar_pixels::decode::Source;
use kurbo::{Affine, Point, Rect, Vec2};

use crate::Unread;

/// A raster with more is reduced to as many. An A0 sheet at 150 dpi has 35 million.
const MOST_PIXELS: f64 = 36e6;

pub(super) struct Greys {
    pub(super) pixels: GrayImage,
    /// How many of the file's pixels one of these is wide and high.
    pub(super) reduction: f64,
    /// Of the file's pixels, the right way up.
    pub(super) dpi: Option<Vec2>,
}

/// A colour counts by its darkest channel, so that a yellow line is as plain as a black one.
fn darkest(colour: &[u8]) -> u8 {
    colour.iter().copied().fold(u8::MAX, u8::min)
}

fn on_white<const SAMPLES: usize>(row: &[u8], out: &mut Vec<u8>) {
    out.extend(row.as_chunks::<SAMPLES>().0.iter().map(|pixel| match pixel.split_last() {
        Some((&alpha, colour)) if SAMPLES.is_multiple_of(2) => {
            255 - (u16::from(255 - darkest(colour)) * u16::from(alpha) / 255) as u8
        }
        _ => darkest(pixel),
    }));
}

impl Greys {
    /// Of the pixels that are reduced to one, it takes the darkest, so that no hairline fades.
    pub(super) fn decode(source: &mut Source) -> Result<Self, ReadError> {
        let size @ [width, height] = source.facts.size;
        let step = (f64::from(width) * f64::from(height) / MOST_PIXELS).sqrt().ceil() as u32;
        let [columns, rows] = size.map(|side| side.div_ceil(step));
        let (mut pixels, mut greys, mut count) = (vec![u8::MAX; columns as usize * rows as usize], Vec::new(), 0);
        let decoded = source.rows(&mut |row, samples| {
            greys.clear();
            [on_white::<1>, on_white::<2>, on_white::<3>, on_white::<4>][samples - 1](row, &mut greys);
            let own = &mut pixels[(count / step * columns) as usize..][..columns as usize];
            match step {
                1 => own.copy_from_slice(&greys),
                _ => own
                    .iter_mut()
                    .zip(greys.chunks(step as usize))
                    .for_each(|(own, more)| *own = darkest(more).min(*own)),
            }
            count += 1;
        });
        decoded.map_err(|error| ReadError::new(error.to_string()))?;
        let pixels = source.facts.upright(GrayImage::from_raw(columns, rows, pixels).unwrap_or_default());
        let dpi = source.facts.dpi.filter(|dpi| dpi.iter().all(|&dpi| dpi > 1.0));
        let dpi = dpi.map(|[x, y]| if pixels.width() == columns { Vec2::new(x, y) } else { Vec2::new(y, x) });
        Ok(Self { pixels, reduction: step.into(), dpi })
    }

    /// Paints some embedded pictures on one sheet. `None` if one has no pixels, or if they are too coarse.
    pub(super) fn of_pictures(pictures: &[Unread]) -> Option<Self> {
        let mut placed = Vec::new();
        for picture in pictures {
            let (colours, &[corner, across, _, down, ..]) = (picture.pixels.as_ref()?, &picture.frame[..]) else {
                return None;
            };
            let (across, down) =
                ((across - corner) / f64::from(colours.size().0), (down - corner) / f64::from(colours.size().1));
            placed.push((colours, Affine::new([across.x, across.y, down.x, down.y, corner.x, corner.y])));
        }
        let sheet = imvar_geometry::bounds(pictures.iter().flat_map(|picture| picture.frame.iter().copied()));
        let finest = placed.iter().map(|(_, place)| place.determinant().abs().sqrt()).reduce(f64::min)?;
        let step = ((sheet.area() / MOST_PIXELS).sqrt() / finest).ceil();
        let pixel_mm = Some(finest * step).filter(|size| super::PIXELS_MM.contains(size))?;
        let to_pixels = Affine::new([1.0, 0.0, 0.0, -1.0, -sheet.x0, sheet.y1]).then_scale(pixel_mm.recip());
        let Rect { x1: width, y1: height, .. } = to_pixels.transform_rect_bbox(sheet);
        let mut pixels = GrayImage::from_pixel(width.round() as u32, height.round() as u32, [u8::MAX].into());
        for (colours, place) in placed {
            let (to_own, from_own) = ((to_pixels * place).inverse(), to_pixels * place);
            let area =
                from_own.transform_rect_bbox(Rect::new(0.0, 0.0, colours.size().0.into(), colours.size().1.into()));
            for y in (area.y0 * step).round() as u32..(area.y1 * step).round() as u32 {
                for x in (area.x0 * step).round() as u32..(area.x1 * step).round() as u32 {
                    let at = Point::new((f64::from(x) + 0.5) / step, (f64::from(y) + 0.5) / step);
                    let own = Some(to_own * at).filter(|own| own.x >= 0.0 && own.y >= 0.0);
                    let colour = own.and_then(|own| colours.samples(own.x as u32, own.y as u32));
                    if let Some((grey, colour)) = pixels.get_pixel_mut_checked(at.x as u32, at.y as u32).zip(colour) {
                        grey[0] = darkest(colour).min(grey[0]);
                    }
                }
            }
        }
        Some(Self { pixels, reduction: 1.0, dpi: Some(Vec2::splat(crate::MM_PER_INCH / pixel_mm)) })
    }
}
