//! Whether two versions have the same thing drawn in a small window, in whatever colours.
//!
//! A window has few inks, and each pixel is a blend of them. If only the inks changed, the colours of one version are
//! therefore an affine function of the other's. What a least-squares fit leaves unexplained, both ways, is a change.

use std::ops::Add;

use glam::{Mat4, Vec4};

use crate::compare::CELL_PX;
use crate::compare::block::{Plane, WIDTH};

/// A window is so many cells wide and high.
const WINDOW_CELLS: usize = 2;
const SAMPLES: f32 = (WINDOW_CELLS * CELL_PX).pow(2) as f32 / 2.0;
/// What a fit leaves of a window with many inks: so many levels as a root mean square, or this share of the variance.
const LEFT_OVER: (f32, f32) = (10.0, 0.5);
/// The variance of rounding and compression, in levels squared. A fit must not rest on less.
const RIDGE: f32 = 1.0;
/// The middle of a window stands for the half of its pixels that are sampled.
const GAIN: f32 = 2.0;

/// Sums over pixels: of each version's colours, of their products, and of the old ones times the new.
#[derive(Clone, Copy)]
struct Moments {
    sums: [Vec4; 2],
    squares: [Mat4; 2],
    mixed: Mat4,
}

/// For each pixel, by how many levels the window around it is past what a fit explains.
pub(super) fn unexplained(planes: &[[Plane; 3]; 2]) -> Plane {
    let (mut excess, across) = (vec![0; planes[0][0].len()], WIDTH / CELL_PX);
    let row_of_cells = |row: usize| -> Vec<_> {
        (0..across).map(|column| Moments::of_cell(planes, (row * WIDTH + column) * CELL_PX)).collect()
    };
    // The first and the last row of cells are only margin.
    let mut above = row_of_cells(1);
    for row in 2..excess.len() / WIDTH / CELL_PX - 1 {
        let below = row_of_cells(row);
        for (column, (above, below)) in above.windows(WINDOW_CELLS).zip(below.windows(WINDOW_CELLS)).enumerate() {
            let level = (above[0] + above[1] + below[0] + below[1]).excess();
            let middle = (row * CELL_PX - CELL_PX / 2) * WIDTH + column * CELL_PX + CELL_PX / 2;
            (0..CELL_PX).filter(|_| level > 0).for_each(|line| excess[middle + line * WIDTH..][..CELL_PX].fill(level));
        }
        above = below;
    }
    excess
}

impl Moments {
    fn of_cell(planes: &[[Plane; 3]; 2], first: usize) -> Self {
        let mut moments = Self { sums: [Vec4::ZERO; 2], squares: [Mat4::ZERO; 2], mixed: Mat4::ZERO };
        for row in 0..CELL_PX {
            // Blurred pixels that touch say much the same, so every other one is enough.
            for at in [0, 2].map(|column| first + row * WIDTH + column + row % 2) {
                let (old, new) = (terms(&planes[0], at), terms(&planes[1], at));
                moments = moments
                    + Self { sums: [old, new], squares: [outer(old, old), outer(new, new)], mixed: outer(old, new) };
            }
        }
        moments
    }

    fn excess(&self) -> u8 {
        let means = self.sums.map(|sum| sum / SAMPLES);
        let spreads = [0, 1].map(|side| self.squares[side] * SAMPLES.recip() - outer(means[side], means[side]));
        if spreads.iter().any(|spread| trace(spread) < 3.0 * LEFT_OVER.0.powi(2)) {
            return 0;
        }
        let mixed = self.mixed * SAMPLES.recip() - outer(means[0], means[1]);
        let past = |own: Mat4, mixed: Mat4, other: Mat4| {
            // Two inks make the matrix all but singular.
            let inverse = (other + Mat4::IDENTITY * RIDGE).as_dmat4().inverse().as_mat4();
            let explained = trace(&(mixed * inverse * mixed.transpose()));
            ((trace(&own) - explained).max(0.0) / 3.0).sqrt()
                - (LEFT_OVER.1 * trace(&own) / 3.0).sqrt().max(LEFT_OVER.0)
        };
        let forth = past(spreads[0], mixed, spreads[1]);
        let least = if forth > 0.0 { forth.min(past(spreads[1], mixed.transpose(), spreads[0])) } else { 0.0 };
        (least * GAIN) as u8
    }
}

impl Add for Moments {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self {
            sums: [0, 1].map(|side| self.sums[side] + other.sums[side]),
            squares: [0, 1].map(|side| self.squares[side] + other.squares[side]),
            mixed: self.mixed + other.mixed,
        }
    }
}

/// Red, green, blue, and the square of their mean. With that a fit tells three greys apart, which lie on one line.
#[inline]
fn terms([red, green, blue]: &[Plane; 3], at: usize) -> Vec4 {
    let level = |plane: &Plane| f32::from(plane[at]) - 128.0;
    let (red, green, blue) = (level(red), level(green), level(blue));
    Vec4::new(red, green, blue, (red + green + blue).powi(2) / 288.0)
}

fn outer(column: Vec4, row: Vec4) -> Mat4 {
    Mat4::from_cols(column * row.x, column * row.y, column * row.z, column * row.w)
}

/// Over the three colours.
fn trace(matrix: &Mat4) -> f32 {
    matrix.x_axis.x + matrix.y_axis.y + matrix.z_axis.z
}
