//! Gathers changed cells that touch into patches. The cells may come from many tiles of one picture.

use std::ops::Range;

use foldhash::HashMap;
use imvar_geometry::Sets;

use crate::Rgb;
use crate::compare::{CELL_PX, Cell};

/// Neighbouring pixels that changed. Places are pixels of the grid that the cells are on.
#[derive(Clone, Debug, PartialEq)]
pub struct Patch {
    /// Left, top, right and bottom.
    pub bounds: [u64; 4],
    /// How many pixels changed.
    pub pixels: u64,
    /// The sum of the levels by which they are past what is harmless.
    pub weight: u64,
    /// The colour that changed most, in the baseline and in the candidate. `None` is transparent.
    pub colours: [Option<Rgb>; 2],
    /// The mean step between neighbouring pixels, in each.
    pub detail: [f64; 2],
    /// Its cells, row by row: the top of each run of them, and its columns. They reach a little past the bounds.
    pub runs: Vec<(u64, Range<u64>)>,
}

/// The patches of at least some weight, the heaviest first.
pub fn gather(mut cells: Vec<Cell>, least_weight: u64) -> Vec<Patch> {
    let key = |cell: &Cell| (cell.place[1], cell.place[0]);
    cells.sort_unstable_by_key(key);
    let (mut sets, mut above) = (Sets::new(cells.len()), 0);
    for (index, &Cell { place: [x, y], .. }) in cells.iter().enumerate() {
        if index > 0 && cells[index - 1].place == [x.wrapping_sub(1), y] {
            sets.join(index - 1, index);
        }
        let Some(row) = y.checked_sub(1) else { continue };
        above += cells[above..].iter().take_while(|cell| key(cell) < (row, x.saturating_sub(1))).count();
        let touching = cells[above..].iter().take_while(|cell| key(cell) <= (row, x + 1)).count();
        (above..above + touching).for_each(|other| _ = sets.join(other, index));
    }
    let mut members: Vec<_> = (0..cells.len()).map(|index| (sets.root(index) as u32, index as u32)).collect();
    members.sort_unstable();
    let patch = |members: &[(u32, u32)]| {
        let own = members.iter().map(|&(_, index)| &cells[index as usize]);
        let weight = own.clone().map(|cell| u64::from(cell.weight)).sum();
        (weight >= least_weight.max(1) && own.clone().any(|cell| cell.pixels != 0)).then(|| Patch::of(&own, weight))
    };
    let mut patches: Vec<_> = members.chunk_by(|a, b| a.0 == b.0).filter_map(patch).collect();
    patches.sort_by_key(|patch| (std::cmp::Reverse(patch.weight), patch.bounds));
    patches
}

impl Patch {
    fn of<'c>(cells: &(impl ExactSizeIterator<Item = &'c Cell> + Clone), weight: u64) -> Self {
        const SIDE: u64 = CELL_PX as u64;
        let (mut bounds, mut runs) = ([u64::MAX, u64::MAX, 0, 0], Vec::<(u64, Range<u64>)>::new());
        for cell in cells.clone() {
            let [left, top] = cell.place.map(|place| u64::from(place) * SIDE);
            for bit in (0..SIDE * SIDE).filter(|bit| cell.pixels >> bit & 1 == 1) {
                let (x, y) = (left + bit % SIDE, top + bit / SIDE);
                bounds = [bounds[0].min(x), bounds[1].min(y), bounds[2].max(x + 1), bounds[3].max(y + 1)];
            }
            match runs.last_mut() {
                Some((row, columns)) if (*row, columns.end) == (top, left) => columns.end += SIDE,
                _ => runs.push((top, left..left + SIDE)),
            }
        }
        let detail =
            |side: usize| cells.clone().map(|cell| f64::from(cell.detail[side])).sum::<f64>() / cells.len() as f64;
        let colour = |side: usize| {
            let mut weights = HashMap::<_, u64>::default();
            cells.clone().for_each(|cell| *weights.entry(cell.colours[side]).or_default() += u64::from(cell.weight));
            weights.into_iter().max_by_key(|&(colour, weight)| (weight, colour)).and_then(|(colour, _)| colour)
        };
        let pixels = cells.clone().map(Cell::changed_px).sum();
        Self { bounds, pixels, weight, colours: [0, 1].map(colour), detail: [0, 1].map(detail), runs }
    }
}
