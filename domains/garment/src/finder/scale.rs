//! The tolerances that the steps of the finder share.
//!
//! People draw in round numbers, so lengths lie a little off them. On one, rounding would decide.

use imvar_drawing::diagonal;
use imvar_geometry::bounds;

use crate::sheet::Stroke;

/// A mark that is this near to a line is on it: about the width of a pen.
pub(super) const ON_LINE_MM: f64 = 0.5;
/// A draughtsman draws past a corner by up to an inch.
pub(super) const OVERSHOOT_MM: f64 = 25.7;
/// The sine of 3°. Lines that differ by less are meant to be parallel, or square.
pub(super) const ASKEW: f64 = 0.05;
/// The share by which two lengths or areas differ that are meant to be equal.
pub(super) const ROUNDING: f64 = 0.01;
/// At how many places a line is tested. That tells a share of it to 2%.
pub(super) const SAMPLES: usize = 48;
/// How many things at one place are looked at. No nest has more lines, and it keeps the work in a crowd linear.
pub(super) const CROWD: usize = 64;

/// A share that leaves room only for corners and slips.
pub(super) const NEARLY_ALL: f64 = 0.9;
/// The share of an outline that is left without its fold.
pub(super) const MOST: f64 = 0.65;
/// The share of an outline that one long side has.
pub(super) const MUCH: f64 = 0.35;
/// The share of a piece that a pocket or a dart covers at most, and of its outline that a short hem has.
pub(super) const LITTLE: f64 = 0.15;

/// What counts as small, in millimetres. It follows the drawing where that is far from life size, so that a file at
/// the wrong scale still reads as the same pattern.
#[derive(Clone, Copy, Debug)]
pub(super) struct Scale {
    /// The least size of a piece.
    pub(super) piece: f64,
    /// The greatest diameter of a notch symbol, a button or a drill hole.
    pub(super) symbol: f64,
    /// The greatest size of a notch that is a plain stroke.
    pub(super) notch: f64,
    /// The widest gap between lines that are meant to meet.
    pub(super) gap: f64,
}

impl Scale {
    pub(super) fn of<'s>(strokes: impl Iterator<Item = &'s Stroke>) -> Self {
        // Each is millimetres in life, and the least and the most that this may be of the longest line.
        /// The smallest pieces, such as a buttonhole's welt, are a centimetre square.
        const PIECE: (f64, f64, f64) = (13.9, 0.0, 0.05);
        /// A shirt button.
        const SYMBOL: (f64, f64, f64) = (12.3, 0.03, 0.12);
        /// A slit across a wide allowance.
        const NOTCH: (f64, f64, f64) = (20.3, 0.015, 0.2);
        /// Less than the narrowest allowance, a quarter of an inch.
        const GAP: (f64, f64, f64) = (5.1, 0.0, 0.025);
        let (longest, extent) =
            strokes.fold((0.0, bounds([])), |(longest, all), it| (it.size().max(longest), all.union(it.bounds)));
        // Where every line is drawn in short strokes, only the whole drawing tells that it is life size.
        let longest = longest.max((MOST * diagonal(extent)).min(GAP.0 / GAP.2));
        let [piece, symbol, notch, gap] =
            [PIECE, SYMBOL, NOTCH, GAP].map(|(in_life, least, most)| in_life.clamp(least * longest, most * longest));
        Self { piece, symbol, notch, gap }
    }

    /// The greatest size of a symbol with all its parts, or of an arrowhead.
    pub(super) fn figure(self) -> f64 {
        2.0 * self.symbol
    }
}
