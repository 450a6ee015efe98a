//! The first image of a TIFF, with the mask that GDAL stores after it.

mod colours;
mod stripes;

use std::fs::File;
use std::io::BufReader;
use std::path::Path;

use colours::Colours;
use image::metadata::Orientation;
use stripes::Stripes;
use tiff::TiffError;
use tiff::decoder::Decoder;
use tiff::decoder::ifd::Value;
use tiff::tags::Tag;

use super::{COLOUR_PROFILE, Error, Facts, Format, MOST_PIXELS, Other, Result, Sink, damaged, exif};
use crate::tiff::{Tiff, chunks, first_value, hash_chunks, is_overview, other_tags};

/// Tags that are applied here, and those of GeoTIFF, which are for whoever places the picture.
const ACCOUNTED_FOR: [u16; 16] =
    [262, 266, 274, 282, 283, 296, 320, 338, 529, 33550, 33922, 34264, 34735, 34736, 34737, 50675];
/// Tags that describe a picture: its caption, maker, page name, primaries, XMP, copyright, IPTC, Photoshop's resources,
/// Exif, GPS and GDAL's metadata.
const DESCRIPTIVE: [u16; 13] = [270, 271, 272, 285, 318, 319, 700, 33432, 33723, 34377, 34665, 34853, 42112];
/// A pyramid of overviews has a few dozen.
const MOST_IMAGES: usize = 10_000;

impl From<TiffError> for Error {
    fn from(error: TiffError) -> Self {
        match error {
            TiffError::UnsupportedError(what) => Self::Unsupported(format!("its kind of TIFF ({what})")),
            other => damaged(other),
        }
    }
}

pub(super) struct Image {
    pixels: Stripes,
    colours: Colours,
    /// It has 0 where nothing shows.
    mask: Option<Stripes>,
}

fn first_image(path: &Path) -> Result<Tiff> {
    Ok(Decoder::new(BufReader::new(File::open(path)?))?)
}

pub(super) fn is_in_colour(path: &Path) -> bool {
    first_image(path).and_then(|mut tiff| Colours::of(&mut tiff)).is_ok_and(|colours| colours.are_plain_colours())
}

pub(super) fn open(path: &Path) -> Result<(Facts, Image)> {
    let mut tiff = first_image(path)?;
    let mut facts = Facts::new(Format::Tiff, tiff.dimensions()?.into(), false);
    facts.ensure_at_most(MOST_PIXELS)?;
    let (colours, pixels) = (Colours::of(&mut tiff)?, Stripes::of(&mut tiff, path)?);
    facts.is_lossy = pixels.is_lossy() || colours.have_a_palette();
    facts.dpi = dpi(&mut tiff);
    let orientation = u8::try_from(first_value(&mut tiff, Tag::Orientation)?).ok().and_then(Orientation::from_exif);
    facts.orientation = orientation.unwrap_or(facts.orientation);
    for tag in other_tags(&mut tiff)?.into_iter().filter(|tag| !ACCOUNTED_FOR.contains(&tag.number)) {
        let is_profile = tag.number == Tag::IccProfile.to_u16();
        let name = if is_profile { COLOUR_PROFILE.to_owned() } else { tag.name };
        facts.others.push(Other {
            name,
            value: tag.value,
            may_show: !is_profile && !DESCRIPTIVE.contains(&tag.number),
        });
    }
    let mask = further_images(&mut tiff, path, &mut facts)?;
    Ok((facts, Image { pixels, colours, mask }))
}

fn dpi(tiff: &mut Tiff) -> Option<[f64; 2]> {
    let per_inch = exif::units_per_inch(tiff.find_tag_unsigned(Tag::ResolutionUnit).ok()?)?;
    let [across, down] = [Tag::XResolution, Tag::YResolution].map(|tag| match tiff.get_tag(tag) {
        Ok(Value::Rational(pixels, units)) => Some(f64::from(pixels) / f64::from(units) * per_inch),
        _ => None,
    });
    Some([across?, down?])
}

/// Returns the mask, and states every other image that is no overview.
fn further_images(tiff: &mut Tiff, path: &Path, facts: &mut Facts) -> Result<Option<Stripes>> {
    const MASK: u32 = 4;
    let (mut mask, mut pages, mut unread) = (None, blake3::Hasher::new(), path.metadata()?.len());
    for _ in 0..MOST_IMAGES {
        if !tiff.more_images() {
            facts.others.extend((pages.count() > 0).then(|| Other::of_hash("further pages", &pages)));
            return Ok(mask);
        }
        tiff.next_image()?;
        let places = stripes::whole_chunks(tiff, path)?;
        if is_overview(&mut tiff.image_ifd())? {
            continue;
        }
        let is_mask = tiff.get_tag_u32(Tag::NewSubfileType).is_ok_and(|kind| kind == MASK);
        if is_mask && mask.is_none() && <[u32; 2]>::from(tiff.dimensions()?) == facts.size {
            mask = Some(Stripes::of(tiff, path)?);
        } else {
            pages.update(format!("{:?}{:?}", tiff.dimensions()?, chunks(tiff)?.len()).as_bytes());
            hash_chunks(tiff.inner(), &places, &mut unread, &mut pages)?;
        }
    }
    Err(Error::Unsupported(format!("a TIFF of over {MOST_IMAGES} images")))
}

impl Image {
    /// Bands that are neither colour nor alpha are added to `others`.
    pub(super) fn rows(&mut self, others: &mut Vec<Other>, sink: &mut Sink) -> Result<()> {
        let (mut stored, mut shown, mut mask_row) = (Vec::new(), Vec::new(), Vec::new());
        let mut further_bands = blake3::Hasher::new();
        while self.pixels.next_row(&mut stored)? {
            if let Some(mask) = &mut self.mask {
                mask.next_row(&mut mask_row)?;
            }
            let samples = self.colours.show(&stored, self.mask.as_ref().map(|_| &mask_row[..]), &mut shown);
            self.colours.hash_further_bands(&stored, &mut further_bands);
            sink(&shown, samples);
        }
        others.extend((further_bands.count() > 0).then(|| Other::of_hash("further bands", &further_bands)));
        Ok(())
    }
}
