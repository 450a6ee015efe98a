//! PNG, JPEG, WebP and TIFF, as rows of 8-bit pixels. Few rows are in memory at once, where the format allows that.

mod exif;
mod jpeg;
mod png;
mod tiff;
mod webp;

use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

use image::metadata::Orientation;
use image::{DynamicImage, GrayImage};

/// An A0 sheet at 300 dpi has 140 million. No picture with more is opened.
pub const MOST_PIXELS: u64 = 200_000_000;
/// Of a file that is read whole, as all but a TIFF are.
const MOST_BYTES: u64 = 1 << 30;

/// Why a picture cannot be read.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    /// The file cannot be opened.
    #[error("cannot be read: {0}")]
    File(#[from] io::Error),
    /// It has no bytes.
    #[error("the file is empty. Did the generator fail?")]
    Empty,
    /// It starts as none of the formats does.
    #[error("it is no PNG, JPEG, WebP or TIFF")]
    OtherFormat,
    /// With what its decoder says.
    #[error("it is cut off or damaged ({0})")]
    Damaged(String),
    /// With a noun for what is not supported.
    #[error("{0} is not supported. Save it as a PNG.")]
    Unsupported(String),
    /// With the limit.
    #[error("it has more than the limit of {} million pixels", .0 / 1_000_000)]
    TooManyPixels(u64),
    /// It is past the limit on bytes.
    #[error("it is larger than the limit of {} GiB", MOST_BYTES >> 30)]
    TooManyBytes,
}

type Result<T> = std::result::Result<T, Error>;

fn damaged(why: impl std::fmt::Display) -> Error {
    Error::Damaged(why.to_string().trim().to_owned())
}

/// A file format.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[expect(missing_docs, reason = "they are their names")]
pub enum Format {
    Png,
    Jpeg,
    WebP,
    Tiff,
}

impl Format {
    /// By the first bytes of a file.
    pub fn of(opening: &[u8]) -> Option<Self> {
        match opening {
            [0x89, b'P', b'N', b'G', ..] => Some(Self::Png),
            [0xff, 0xd8, ..] => Some(Self::Jpeg),
            [b'R', b'I', b'F', b'F', _, _, _, _, b'W', b'E', b'B', b'P', ..] => Some(Self::WebP),
            [b'I', b'I', 42 | 43, 0, ..] | [b'M', b'M', 0, 42 | 43, ..] => Some(Self::Tiff),
            _ => None,
        }
    }

    /// In lower case.
    pub fn name(self) -> &'static str {
        ["png", "jpeg", "webp", "tiff"][self as usize]
    }
}

/// What a file says of its picture.
#[derive(Clone, Debug)]
pub struct Facts {
    /// Its format, whatever its name says.
    pub format: Format,
    /// Its width and height as it is stored.
    pub size: [u32; 2],
    /// Whether its colours were rounded off, by compression or to a palette.
    pub is_lossy: bool,
    /// The pixels to an inch, across and down as it is stored.
    pub dpi: Option<[f64; 2]>,
    /// How it is to be turned.
    pub orientation: Orientation,
    /// What it holds besides, and is not applied.
    pub others: Vec<Other>,
}

impl Facts {
    fn new(format: Format, size: [u32; 2], is_lossy: bool) -> Self {
        Self { format, size, is_lossy, dpi: None, orientation: Orientation::NoTransforms, others: Vec::new() }
    }

    /// Refuses a picture with more pixels.
    pub fn ensure_at_most(&self, pixels: u64) -> Result<()> {
        let [width, height] = self.size.map(u64::from);
        if width * height > pixels { Err(Error::TooManyPixels(pixels)) } else { Ok(()) }
    }

    /// Turns one channel of the picture the right way up.
    pub fn upright(&self, channel: GrayImage) -> GrayImage {
        let mut image = DynamicImage::from(channel);
        image.apply_orientation(self.orientation);
        image.into_luma8()
    }

    fn state_colour_profile(&mut self, profile: Option<&[u8]>) {
        self.others.extend(profile.map(|bytes| Other { may_show: false, ..Other::of_bytes(COLOUR_PROFILE, bytes) }));
    }
}

const COLOUR_PROFILE: &str = "the colour profile";
const ANIMATION: &str = "the animation";

/// Something in a file that is not applied to its pixels.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Other {
    /// What messages call it.
    pub name: String,
    /// Its text, or a hash.
    pub value: String,
    /// Whether it may change what is seen in the picture, as a further page does and a caption does not.
    pub may_show: bool,
}

impl Other {
    fn of_bytes(name: &str, bytes: &[u8]) -> Self {
        Self::of_hash(name, blake3::Hasher::new().update(bytes))
    }

    fn of_hash(name: &str, hasher: &blake3::Hasher) -> Self {
        Self { name: name.to_owned(), value: crate::tiff::fingerprint(hasher), may_show: true }
    }
}

/// Takes each row in turn, with its samples to a pixel: 1 of grey, 2 with alpha, 3 of colour, 4 with alpha.
pub type Sink<'s> = dyn FnMut(&[u8], usize) + 's;

/// A picture that is open, and not yet decoded.
pub struct Source {
    /// What its header says.
    pub facts: Facts,
    content: Content,
}

enum Content {
    Bytes(Vec<u8>),
    Tiff(Box<tiff::Image>),
}

impl Source {
    /// Opens a file, by its content.
    pub fn open(path: &Path) -> Result<Self> {
        let (mut file, mut bytes) = (File::open(path)?, Vec::new());
        file.by_ref().take(12).read_to_end(&mut bytes)?;
        match Format::of(&bytes) {
            Some(Format::Tiff) => {
                let (facts, image) = tiff::open(path)?;
                Self::checked(facts, Content::Tiff(Box::new(image)))
            }
            Some(_) if file.metadata()?.len() > MOST_BYTES => Err(Error::TooManyBytes),
            Some(_) => file.read_to_end(&mut bytes).map_err(Error::from).and_then(|_| Self::of_bytes(bytes)),
            None => Self::of_bytes(bytes),
        }
    }

    /// Opens a PNG, JPEG or WebP that is in memory.
    pub fn of_bytes(bytes: Vec<u8>) -> Result<Self> {
        let facts = match Format::of(&bytes) {
            _ if bytes.is_empty() => Err(Error::Empty),
            Some(Format::Png) => png::facts(&bytes),
            Some(Format::Jpeg) => jpeg::facts(&bytes),
            Some(Format::WebP) => webp::facts(&bytes),
            Some(Format::Tiff) | None => Err(Error::OtherFormat),
        }?;
        Self::checked(facts, Content::Bytes(bytes))
    }

    fn checked(facts: Facts, content: Content) -> Result<Self> {
        if facts.size.contains(&0) {
            return Err(damaged("it has no pixels"));
        }
        facts.ensure_at_most(MOST_PIXELS).map(|()| Self { facts, content })
    }

    /// Decodes every row, as it is stored.
    pub fn rows(&mut self, sink: &mut Sink) -> Result<()> {
        let ([width, height], mut count) = (self.facts.size.map(|side| side as usize), 0);
        let mut counted = |row: &[u8], samples: usize| {
            if row.len() == width * samples && count < height {
                count += 1;
                sink(row, samples);
            }
        };
        match (&mut self.content, self.facts.format) {
            (Content::Tiff(image), _) => image.rows(&mut self.facts.others, &mut counted),
            (Content::Bytes(bytes), Format::Jpeg) => jpeg::rows(bytes, &mut counted),
            (Content::Bytes(bytes), Format::WebP) => webp::rows(bytes, &mut counted),
            (Content::Bytes(bytes), _) => png::rows(bytes, &mut counted),
        }?;
        if count == height { Ok(()) } else { Err(damaged("rows are missing")) }
    }
}

/// Whether a file has a channel each for red, green and blue, and no other but alpha. A mask, a map of classes and a
/// satellite's bands have not. It reads the header alone.
pub fn is_in_colour(path: &Path) -> bool {
    const PNG_COLOUR_TYPE_AT: usize = 25;
    let mut opening = Vec::new();
    let read = File::open(path).and_then(|file| file.take(32).read_to_end(&mut opening));
    match read.ok().and_then(|_| Format::of(&opening)) {
        Some(Format::Png) => matches!(opening.get(PNG_COLOUR_TYPE_AT), Some(2 | 6)),
        Some(Format::Tiff) => tiff::is_in_colour(path),
        Some(Format::Jpeg | Format::WebP) => true,
        None => false,
    }
}
