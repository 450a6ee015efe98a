//! PNG and TIFF. The `image` crate would turn a palette's indices into colours, and read only the first page.

mod calibration;
mod chunks;
mod tags;
mod tiff;

use std::io::Cursor;
use std::path::{Path, PathBuf};

pub(super) use self::tiff::read as read_tiff;
use super::{Convert, Volume, ensure_could_hold, pixel_grid};
use crate::samples::{Coding, Number, Samples, unpacked};
use crate::unapplied::{Content, Purpose, Unapplied};

/// How the pixels of a decoded page lie in its bytes.
#[derive(Clone, Copy)]
struct Page<'b> {
    bytes: &'b [u8],
    size: [u32; 2],
    bits: usize,
    channels: usize,
    coding: Coding,
}

/// The files beside a picture that put it on the ground, as those of a map of land cover do.
pub(super) fn sidecars(picture: &Path) -> Vec<PathBuf> {
    let world_files = if picture.extension().is_some_and(|own| own.eq_ignore_ascii_case("png")) {
        ["pgw", "pngw"]
    } else {
        ["tfw", "tifw"]
    };
    let extensions = world_files.into_iter().chain(["wld", "prj"]);
    let spellings = extensions
        .map(|extension| [extension.to_owned(), extension.to_uppercase()].map(|spelt| picture.with_extension(spelt)));
    spellings.filter_map(|files| files.into_iter().find(|file| file.is_file())).collect()
}

pub(super) fn read_png<T>(file: &[u8], convert: &mut Convert<T>) -> Result<Volume<T>, String> {
    let damaged = |error| format!("it is cut off, damaged or no PNG ({error}).");
    let mut reader = png::Decoder::new(Cursor::new(file)).read_info().map_err(damaged)?;
    let (columns, rows) = reader.info().size();
    if reader.info().animation_control.is_some_and(|it| it.num_frames > 1) {
        return Err("it is an animation. Save the frame to measure on its own.".to_owned());
    }
    let grid = pixel_grid([columns.into(), rows.into(), 1])?;
    let length = reader.output_buffer_size().unwrap_or(usize::MAX);
    ensure_could_hold(length as u64, file.len() as u64, true)?;

    let mut bytes = vec![0; length];
    let frame = reader.next_frame(&mut bytes).map_err(damaged)?;
    let bits = frame.bit_depth as usize;
    let coding = Coding { is_big_endian: true, ..Coding::plain(Number::Unsigned, bits.div_ceil(8)) };
    let page = Page { bytes: &bytes, size: [columns, rows], bits, channels: frame.color_type.samples(), coding };
    let (info, mut unapplied) = (reader.info(), chunks::unapplied(file));
    if let Some(palette) = info.palette.as_ref().filter(|_| info.color_type == png::ColorType::Indexed) {
        page.state_colours(palette.as_chunks().0, &mut unapplied);
    }
    let stated_spacing = info.pixel_dims.filter(|dots| dots.unit == png::Unit::Meter && dots.xppu.min(dots.yppu) > 0);
    let stated_spacing = stated_spacing.map(|dots| [1e3 / f64::from(dots.xppu), 1e3 / f64::from(dots.yppu), 0.0]);
    Ok(Volume { stated_spacing, unapplied, ..Volume::new("png", grid, false, vec![page.convert(convert)?]) })
}

impl Page<'_> {
    /// The colour of each value that it has. Programs fill up the rest of a palette as they like.
    fn state_colours(&self, palette: &[[u8; 3]], unapplied: &mut Unapplied) {
        let (columns, mut is_used) = (self.size[0] as usize, [false; 256]);
        for row in self.bytes.chunks((columns * self.bits).div_ceil(8)) {
            unpacked(row, self.bits, columns).for_each(|value| is_used[usize::from(value)] = true);
        }
        for (value, [red, green, blue]) in palette.iter().take(256).enumerate().filter(|&(value, _)| is_used[value]) {
            let colour = Content::Quoted(format!("#{red:02x}{green:02x}{blue:02x}"));
            unapplied.state(format!("the colour of value {value}"), Purpose::Palette, colour);
        }
    }

    fn convert<T>(&self, convert: &mut Convert<T>) -> Result<T, String> {
        let Self { size: [columns, rows], bits, channels, coding, .. } = *self;
        let row_bytes = (columns as usize * channels * bits).div_ceil(8);
        let is_usual = bits.is_power_of_two() && bits <= 64 && (channels == 1 || (bits >= 8 && channels <= 4));
        let bytes = self
            .bytes
            .get(..row_bytes * rows as usize)
            .filter(|_| is_usual)
            .ok_or("its kind of pixel is not supported.")?;
        let single: Vec<_> = match channels {
            1 if bits >= 8 => return convert(&Samples { bytes, columns, coding }),
            1 => bytes.chunks(row_bytes).flat_map(|row| unpacked(row, bits, columns as usize)).collect(),
            _ => greys(bytes, channels, coding.bytes)?,
        };
        convert(&Samples { bytes: &single, columns, coding })
    }
}

/// Painting programs save a mask with three channels or four, and some draw it in its alpha, with one ink.
fn greys(bytes: &[u8], channels: usize, width: usize) -> Result<Vec<u8>, String> {
    let is_zero = |sample: &[u8]| sample.iter().all(|&byte| byte == 0);
    let is_clear = |alpha: &[u8]| !alpha.is_empty() && is_zero(alpha);
    let pixels =
        bytes.chunks_exact(channels * width).map(|it| it.split_at(if channels < 3 { width } else { 3 * width }));
    let is_grey = |colours: &[u8]| colours.chunks(width).all(|channel| *channel == colours[..width]);
    let visible = pixels.clone().filter(|(_, alpha)| !is_clear(alpha));
    let Some((ink, cover)) = visible.clone().next() else {
        // Nothing shows. If the colours vary, a program has left the alpha at 0.
        let first = pixels.clone().next().map(|(colours, _)| colours);
        if pixels.clone().all(|(colours, _)| Some(colours) == first) {
            return Ok(vec![0; bytes.len() / channels]);
        }
        return greys(&pixels.flat_map(|(colours, _)| colours).copied().collect::<Vec<_>>(), channels - 1, width);
    };
    let (has_one_ink, has_one_cover) = (visible.clone().all(|it| it.0 == ink), visible.clone().all(|it| it.1 == cover));
    let has_clear = pixels.clone().any(|(_, alpha)| is_clear(alpha));
    if has_one_ink && (!has_one_cover || (has_clear && (is_zero(ink) || !is_grey(ink)))) {
        Ok(pixels.flat_map(|(_, alpha)| alpha).copied().collect())
    } else if !has_one_cover {
        Err("both its shades and its alpha vary, so it is not clear which is the mask. Save it in grey.".to_owned())
    } else if visible.clone().all(|(colours, _)| is_grey(colours)) {
        Ok(pixels
            .flat_map(|(colours, alpha)| if is_clear(alpha) { alpha } else { &colours[..width] })
            .copied()
            .collect())
    } else {
        Err("it is in colour, and a colour is no value. Save it in grey or with a palette, or use the profile `picture`.".to_owned())
    }
}
