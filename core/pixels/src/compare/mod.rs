//! Finds where two pictures show something else.
//!
//! What is harmless is named, and all else is a change: another resolution, a shift of the whole, an edge that lies
//! within a pixel of its place, and a colour within a tolerance. None of these grows with how much else has changed, so a
//! change all over the picture cannot hide itself.
//!
//! | Module | Does |
//! |---|---|
//! | `backdrop` | Chooses the colour that stands for what is transparent or ignored |
//! | `frame`, `shift` | Lay the candidate on the baseline |
//! | `block` | Cuts both into blocks that fit the processor's cache, and filters those |
//! | `residual` | Says how far each pixel is from all that the other picture has near it |
//! | `shape` | Finds a small thing that has another shape in the same place |
//! | `restyle` | Finds colours that changed wherever they were, and what changed besides |
//! | `cell` | Sums up the changed pixels in squares of 4 × 4 |

#![expect(clippy::cast_possible_wrap, reason = "a place in a picture has far fewer than 63 bits")]

mod backdrop;
mod block;
mod cell;
mod frame;
mod residual;
mod restyle;
mod shape;
mod shift;

pub use cell::{CELL_PX, Cell};
use frame::Overlap;
use restyle::Restyle;

use crate::{Picture, Rgb};

/// Of 255. Two programs round a colour differently by less.
pub const EXACT_TOLERANCE: u8 = 2;
/// Of 255: what JPEG at a quality of 70, or a palette of 64 colours, does to an even colour.
pub const LOSSY_TOLERANCE: u8 = 10;

/// What is harmless between two pictures.
#[derive(Clone, Debug)]
pub struct Options<'o> {
    /// How far the whole may have moved, across and down.
    pub most_shift_px: u32,
    /// How far a colour may be from its own, of 255.
    pub tolerance: u8,
    /// Boxes that are not compared: left, top, right and bottom, in the baseline's pixels.
    pub ignored: &'o [[f64; 4]],
    /// The candidate's edges in the baseline's pixels, if they are known.
    pub frame: Option<[f64; 4]>,
    /// Whether what is transparent counts as white, as it must against a format without alpha.
    pub is_on_white: bool,
}

impl Default for Options<'_> {
    fn default() -> Self {
        Self { most_shift_px: 8, tolerance: EXACT_TOLERANCE, ignored: &[], frame: None, is_on_white: false }
    }
}

/// A colour that became another wherever it was. `None` is transparent.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Recolouring {
    /// In the baseline and in the candidate.
    pub colours: [Option<Rgb>; 2],
    /// About how many pixels have it.
    pub pixels: u64,
}

/// How a candidate differs from its baseline.
#[derive(Clone, Debug)]
pub struct Difference {
    /// The cells that changed, on the grid of the coarser picture. Specks among them are noise.
    pub cells: Vec<Cell>,
    /// How many of the baseline's pixels one of that grid is wide and high.
    pub pixel_size: [f64; 2],
    /// The candidate's edges in the baseline's pixels, without the shift.
    pub frame: [f64; 4],
    /// How far right and down the candidate's content lies, in the baseline's pixels.
    pub shift: [f64; 2],
    /// The table of a restyle, with the colour that covers most first.
    pub restyle: Vec<Recolouring>,
    /// How many pixels of that grid were compared.
    pub pixels: u64,
}

/// Compares a baseline and a candidate.
pub fn compare(mut pictures: [Picture; 2], options: &Options) -> Difference {
    let [width, height] = pictures[0].size();
    let own_frame = [0.0, 0.0, width.into(), height.into()];
    if [None, Some(own_frame)].contains(&options.frame) && pictures[0] == pictures[1] {
        let (cells, restyle, pixels) = (Vec::new(), Vec::new(), u64::from(width) * u64::from(height));
        return Difference { cells, pixel_size: [1.0; 2], frame: own_frame, shift: [0.0; 2], restyle, pixels };
    }
    let needs_backdrop = !options.ignored.is_empty() || !pictures.iter().all(Picture::is_opaque);
    let unused = needs_backdrop.then(|| backdrop::unused_colour(&pictures));
    let backdrop = unused.filter(|_| !options.is_on_white);
    pictures.iter_mut().for_each(|picture| picture.flatten(backdrop.unwrap_or([u8::MAX; 3])));
    let mut overlap = Overlap::find(pictures, options);
    options.ignored.iter().for_each(|&bounds| overlap.paint(bounds, unused.unwrap_or_default()));

    let shown = |colour: Rgb| Some(colour).filter(|_| Some(colour) != backdrop);
    let are_drawn_alike = shape::are_drawn_alike(&overlap);
    let mut cells = cell::gather(&overlap, shown, |block| residual::of(block, options.tolerance, are_drawn_alike));
    let restyle = Restyle::find(&overlap, &cells, options.tolerance);
    if let Some(restyle) = &restyle {
        cells = cell::gather(&overlap, shown, |block| Some(restyle.residual(block)));
    }
    let table = restyle.iter().flat_map(|restyle| &restyle.table);
    let restyle = table.map(|&(colours, pixels)| Recolouring { colours: colours.map(shown), pixels }).collect();
    let Overlap { pixel_size, frame, shift, .. } = overlap;
    Difference { cells, pixel_size, frame, shift, restyle, pixels: overlap.pixels() }
}
