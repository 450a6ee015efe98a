//! Sums up the changed pixels in small squares, which is all that is kept of the pictures.

use super::block::{Block, MARGIN, WIDTH, is_all_zero};
use super::frame::Overlap;
use super::residual::Residual;
use crate::Rgb;

/// The side of a cell.
pub const CELL_PX: usize = 4;

/// An edge this near to the frame may have come from just beyond it, where nothing is known.
const RIM_PX: usize = 2;
/// So a change there counts this many times less. A seam along a whole side still counts enough.
const RIM_DISCOUNT: u16 = 16;

/// A square of pixels of which some changed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Cell {
    /// Its column and row among the cells.
    pub place: [u32; 2],
    /// A bit for each pixel that changed, row by row from the lowest.
    pub(crate) pixels: u16,
    /// The sum of the levels by which they are past what is harmless.
    pub(crate) weight: u16,
    /// Of the pixel that changed most, in the baseline and in the candidate. `None` is transparent.
    pub(crate) colours: [Option<Rgb>; 2],
    /// The mean step between neighbouring pixels, in each.
    pub(crate) detail: [u8; 2],
}

impl Cell {
    /// One whose pixels all changed as much as they can.
    pub fn whole(place: [u32; 2], colours: [Option<Rgb>; 2]) -> Self {
        Self { place, pixels: u16::MAX, weight: u16::MAX, colours, detail: [0; 2] }
    }

    /// How many of its pixels changed.
    pub fn changed_px(&self) -> u64 {
        self.pixels.count_ones().into()
    }
}

/// `shown` tells a colour from the backdrop.
pub(super) fn gather(
    overlap: &Overlap,
    shown: impl Fn(Rgb) -> Option<Rgb>,
    residual: impl Fn(&Block) -> Option<Residual>,
) -> Vec<Cell> {
    let mut cells = Vec::new();
    for block in Block::all(overlap) {
        let Some(Residual { excess, changed }) = residual(&block) else { continue };
        let place = |at: usize| [block.corner[0] + (at % WIDTH) as i64, block.corner[1] + (at / WIDTH) as i64];
        for top in (MARGIN..excess.len() / WIDTH - MARGIN).step_by(CELL_PX) {
            let rows = top * WIDTH..(top + CELL_PX) * WIDTH;
            if is_all_zero(&excess[rows.clone()]) && is_all_zero(&changed[rows]) {
                continue;
            }
            for first in (top * WIDTH + MARGIN..(top + 1) * WIDTH - MARGIN).step_by(CELL_PX) {
                let is_blank =
                    |plane: &[u8]| (0..CELL_PX).all(|row| plane[first + row * WIDTH..][..CELL_PX] == [0; CELL_PX]);
                if is_blank(&excess) && is_blank(&changed) {
                    continue;
                }
                let square = (0..CELL_PX * CELL_PX).map(|bit| (bit, first + bit / CELL_PX * WIDTH + bit % CELL_PX));
                let own = square.clone().filter(|&(_, at)| (excess[at] | changed[at]) != 0 && block.shares(at, 1, 0));
                let (pixels, weight) = own.clone().fold((0, 0), |(bits, sum), (bit, at)| {
                    (bits | u16::from(changed[at] != 0) << bit, sum + u16::from(excess[at]))
                });
                let apart = |at: usize| -> u16 {
                    (0..3).map(|it| u16::from(block.planes[0][it][at].abs_diff(block.planes[1][it][at]))).sum()
                };
                let Some((_, worst)) = own.max_by_key(|&(_, at)| (excess[at] > 0, apart(at))) else { continue };
                cells.push(Cell {
                    place: place(first).map(|pixel| (pixel / CELL_PX as i64) as u32),
                    pixels,
                    weight: if block.shares(first, CELL_PX, RIM_PX) { weight } else { weight / RIM_DISCOUNT },
                    colours: [0, 1].map(|side| shown(block.colour(side, worst))),
                    detail: [0, 1].map(|side| detail(&block, side, first)),
                });
            }
        }
    }
    cells
}

/// Along the cell's two diagonals, each with the pixel that follows it.
fn detail(block: &Block, side: usize, first: usize) -> u8 {
    let step = |from: usize, to: usize| block.planes[side].iter().map(|plane| plane[from].abs_diff(plane[to])).max();
    let diagonals = [(first, WIDTH + 1), (first + CELL_PX - 1, WIDTH - 1)].into_iter();
    let steps = diagonals
        .flat_map(|(start, way)| (0..CELL_PX).filter_map(move |at| step(start + at * way, start + (at + 1) * way)));
    (steps.map(usize::from).sum::<usize>() / (2 * CELL_PX)) as u8
}
