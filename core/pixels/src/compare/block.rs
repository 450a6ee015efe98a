//! A part of both pictures that fits the processor's cache, and the filters on it.
//!
//! A filter runs over a plane as one long row, which the compiler vectorises; those of `imageproc` go pixel by pixel. What
//! it makes of the ends of the rows is wrong, and lies in the margin.

use std::ops::Range;

use super::frame::Overlap;

/// Each filter of 3 × 3 uses up one pixel of it.
pub(super) const MARGIN: usize = 8;
/// With the margin.
pub(super) const WIDTH: usize = 256;
pub(super) const HEIGHT: usize = 128;

/// One channel of a block, row by row.
pub(super) type Plane = Vec<u8>;

pub(super) struct Block {
    /// The place of its first pixel, which is in the margin.
    pub(super) corner: [i64; 2],
    /// Its columns and rows that are in the overlap.
    pub(super) shared: [Range<usize>; 2],
    /// Red, green and blue of the baseline, and of the candidate. Beyond their overlap, its last pixels are repeated.
    pub(super) planes: [[Plane; 3]; 2],
}

impl Block {
    /// Those that cover an overlap, on a grid from the baseline's first pixel.
    pub(super) fn all(overlap: &Overlap) -> impl Iterator<Item = Self> {
        let starts = |axis: usize, size: usize| {
            let (range, step) = (&overlap.extent[axis], size - 2 * MARGIN);
            let first = range.start - range.start % step as i64;
            (first..range.end).step_by(step).filter(move |_| !range.is_empty()).map(|start| start - MARGIN as i64)
        };
        starts(1, HEIGHT).flat_map(move |top| starts(0, WIDTH).map(move |left| Self::at(overlap, [left, top])))
    }

    fn at(overlap: &Overlap, corner @ [left, top]: [i64; 2]) -> Self {
        let [columns, rows] = &overlap.extent;
        let (first, end) = (left.max(columns.start), (left + WIDTH as i64).min(columns.end));
        let height = HEIGHT.min(((rows.end - top) as usize).next_multiple_of(MARGIN) + MARGIN);
        let plane = |side: usize, channel: usize| {
            let (source, mut plane) =
                (overlap.pictures[side].planes[channel].as_raw(), Vec::with_capacity(WIDTH * height));
            for y in (top..).take(height).map(|y| y.clamp(rows.start, rows.end - 1)) {
                let (row, start) = (&source[overlap.indices(first, y)[side]..][..(end - first) as usize], plane.len());
                plane.resize(start + (first - left) as usize, row[0]);
                plane.extend_from_slice(row);
                plane.resize(start + WIDTH, row[row.len() - 1]);
            }
            plane
        };
        let own = |range: &Range<i64>, start: i64| (range.start - start).max(0) as usize..(range.end - start) as usize;
        Self {
            corner,
            shared: [own(columns, left), own(rows, top)],
            planes: [0, 1].map(|side| [0, 1, 2].map(|channel| plane(side, channel))),
        }
    }

    /// Whether a square from a pixel on, with a rim around it, is in the overlap.
    pub(super) fn shares(&self, first: usize, side: usize, rim: usize) -> bool {
        let starts = self.shared.iter().zip([first % WIDTH, first / WIDTH]);
        starts.into_iter().all(|(range, start)| start >= range.start + rim && start + side + rim <= range.end)
    }

    pub(super) fn colour(&self, side: usize, at: usize) -> crate::Rgb {
        self.planes[side].each_ref().map(|plane| plane[at])
    }
}

/// Each pixel with the two that lie `step` before and after it.
fn along(plane: &[u8], step: usize, of_three: impl Fn(u8, u8, u8) -> u8) -> Plane {
    let mut out = Vec::with_capacity(plane.len());
    out.extend_from_slice(&plane[..step]);
    let triples = plane.iter().zip(&plane[step..]).zip(&plane[2 * step..]);
    out.extend(triples.map(|((&before, &own), &after)| of_three(before, own, after)));
    out.extend_from_slice(&plane[plane.len() - step..]);
    out
}

fn around(plane: &[u8], of_three: impl Fn(u8, u8, u8) -> u8) -> Plane {
    along(&along(plane, 1, &of_three), WIDTH, &of_three)
}

/// By the binomial filter of 3 × 3, whose σ is 0.7 pixels.
pub(super) fn blurred(plane: &[u8]) -> Plane {
    let rounded_up = |a: u8, b: u8| ((u16::from(a) + u16::from(b) + 1) >> 1) as u8;
    around(plane, |before, own, after| rounded_up(before.midpoint(after), own))
}

/// The least of the 3 × 3 pixels around each.
pub(super) fn least(plane: &[u8]) -> Plane {
    around(plane, |a, b, c| a.min(b).min(c))
}

/// The greatest of them.
pub(super) fn greatest(plane: &[u8]) -> Plane {
    around(plane, |a, b, c| a.max(b).max(c))
}

pub(super) fn combined(own: &[u8], others: &[u8], of_two: impl Fn(u8, u8) -> u8) -> Plane {
    own.iter().zip(others).map(|(&own, &other)| of_two(own, other)).collect()
}

/// Raises each level of `all` to that of `more`.
pub(super) fn raise(all: &mut [u8], more: &[u8]) {
    all.iter_mut().zip(more).for_each(|(level, &more)| *level = more.max(*level));
}

/// How far each level lies outside a range.
pub(super) fn outside(levels: &[u8], [least, greatest]: [&[u8]; 2]) -> Plane {
    let ranges = levels.iter().zip(least).zip(greatest);
    ranges
        .map(|((&level, &least), &greatest)| least.saturating_sub(level).max(level.saturating_sub(greatest)))
        .collect()
}

pub(super) fn is_all_zero(levels: &[u8]) -> bool {
    levels.iter().fold(0, |any, level| any | level) == 0
}
