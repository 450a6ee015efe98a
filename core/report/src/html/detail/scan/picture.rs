//! One slice of the scan under the regions. It keeps the scan's values, so that the page can choose the window.

use std::io::Write;

use base64::prelude::{BASE64_STANDARD, Engine};
use flate2::Compression;
use flate2::write::ZlibEncoder;
use imvar_api::Grid;
use imvar_engine::Underlay;
use serde::Serialize;

const MOST_PIXELS_ACROSS: u32 = 512;
/// Values that are not whole numbers are rounded to this many steps, which is as fine as a CT's.
const STEPS: f32 = 4095.0;

#[derive(Serialize)]
pub(super) struct Picture {
    size: [u32; 2],
    /// A pixel of level `n` has the value `least + (n - 1) * step`. One of level 0 has none.
    least: f32,
    step: f32,
    /// In base 64 and deflated: each level less the one before it, as all the high bytes and then all the low ones.
    levels: String,
}

impl Picture {
    /// `None` where there is no scan. `first` is where the grid's first voxel is among the image's own.
    pub(super) fn new(underlay: &Underlay, grid: &Grid, first: [f64; 3], slice: u32) -> Option<Self> {
        let size = [0, 1].map(|axis| grid.size[axis].min(MOST_PIXELS_ACROSS));
        let values = sampled(underlay, grid, first, slice, size)?;
        let known = values.iter().flatten().copied();
        let (least, most) = (known.clone().reduce(f32::min)?, known.clone().reduce(f32::max)?);
        let is_exact = known.clone().all(|value| value.fract() == 0.0) && most - least < f32::from(u16::MAX);
        let step = if is_exact { 1.0 } else { (most / STEPS - least / STEPS).max(f32::MIN_POSITIVE) };

        let mut previous = 0;
        let change = |value: &Option<f32>| {
            let level = value.map_or(0, |value| ((value - least) / step + 1.5) as u16);
            level.wrapping_sub(std::mem::replace(&mut previous, level)).to_be_bytes().into()
        };
        let (high, low): (Vec<u8>, Vec<u8>) = values.iter().map(change).unzip();
        let mut packed = ZlibEncoder::new(Vec::new(), Compression::new(2));
        let packed = packed.write_all(&[high, low].concat()).and_then(|()| packed.finish()).ok()?;
        Some(Self { size, least, step, levels: BASE64_STANDARD.encode(packed) })
    }
}

/// The value of the scan's nearest voxel at each pixel, row by row.
fn sampled(
    underlay: &Underlay,
    grid: &Grid,
    first: [f64; 3],
    slice: u32,
    [width, height]: [u32; 2],
) -> Option<Vec<Option<f32>>> {
    let backdrop = underlay.backdrop.as_ref()?;
    let own = &backdrop.grid;
    let in_scan = |x: u32, y: u32| {
        let index = |at: u32, across: u32, axis: usize| {
            (f64::from(at) + 0.5) * f64::from(grid.size[axis]) / f64::from(across) - 0.5
        };
        let index = [index(x, width, 0), index(y, height, 1), slice.into()];
        // Flat images are compared by row and column, wherever they lie.
        if grid.is_flat() && own.is_flat() {
            [index[0] + first[0], index[1] + first[1], 0.0]
        } else {
            own.index(grid.place(index))
        }
    };
    // The mapping is affine, so three pixels give all the others.
    let (corner, right, below) = (in_scan(0, 0), in_scan(1, 0), in_scan(0, 1));
    let value = |x: f64, y: f64| {
        let at = (0..3).try_rfold(0, |at, axis| {
            let from_edge = 0.5 + corner[axis] + x * (right[axis] - corner[axis]) + y * (below[axis] - corner[axis]);
            let size = own.size[axis];
            (0.0..f64::from(size)).contains(&from_edge).then(|| at * size as usize + from_edge as u32 as usize)
        })?;
        backdrop.values.get(at).copied().filter(|it| it.is_finite())
    };
    let mut values = Vec::with_capacity((width * height) as usize);
    (0..height).for_each(|y| values.extend((0..width).map(|x| value(x.into(), y.into()))));
    Some(values)
}
