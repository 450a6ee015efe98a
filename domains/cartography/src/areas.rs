//! The few places that were edited, to be asked about every feature of a large map.

use std::ops::RangeInclusive;

use imvar_geometry::{Boxes, Rect};

/// Features that are further apart than this are no neighbours.
pub(crate) const NEIGHBOURLY_M: f64 = 1.0;

/// The squares along each side of the grid, which then fits in a processor's cache.
const SQUARES: usize = 512;

pub(crate) struct Areas {
    boxes: Boxes,
    /// For x, then y.
    axes: [Axis; 2],
    /// Whether each square has any. Most features are in squares that have none, and need no search.
    grid: Vec<bool>,
}

#[derive(Clone, Copy)]
struct Axis {
    start: f64,
    squares_per_unit: f64,
}

/// A box in half the memory, since one is kept for nearly every feature.
#[derive(Clone, Copy)]
pub(crate) struct SmallBox([f32; 4]);

impl SmallBox {
    /// It is rounded outward. Around the bounds of nothing, it touches nothing.
    pub(crate) fn around(Rect { x0, y0, x1, y1 }: Rect) -> Self {
        Self([(x0 as f32).next_down(), (y0 as f32).next_down(), (x1 as f32).next_up(), (y1 as f32).next_up()])
    }
}

impl Areas {
    pub(crate) fn new(areas: Vec<Rect>) -> Self {
        let extent = areas.iter().copied().reduce(|a, b| a.union(b)).unwrap_or_default();
        let axes = [(extent.x0, extent.width()), (extent.y0, extent.height())]
            .map(|(start, side)| Axis { start, squares_per_unit: SQUARES as f64 / side });
        let mut grid = vec![false; SQUARES * SQUARES];
        areas.iter().flat_map(|&area| squares(axes, area)).for_each(|row| grid[row].fill(true));
        Self { boxes: Boxes::new(areas), axes, grid }
    }

    pub(crate) fn touch(&self, SmallBox(edges): SmallBox) -> bool {
        let [x0, y0, x1, y1] = edges.map(f64::from);
        let area = Rect::new(x0, y0, x1, y1);
        x0 <= x1
            && squares(self.axes, area).any(|row| self.grid[row].contains(&true))
            && self.boxes.overlapping(area).next().is_some()
    }
}

/// Those under an area, row by row. What lies outside the grid counts as at its edge.
fn squares([across, up]: [Axis; 2], area: Rect) -> impl Iterator<Item = RangeInclusive<usize>> {
    let square = |axis: Axis, at: f64| (((at - axis.start) * axis.squares_per_unit) as u32 as usize).min(SQUARES - 1);
    let [west, east] = [area.x0, area.x1].map(|x| square(across, x));
    let [south, north] = [area.y0, area.y1].map(|y| square(up, y));
    (south..=north).map(move |row| row * SQUARES + west..=row * SQUARES + east)
}
