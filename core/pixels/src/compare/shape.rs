//! Finds a small thing that has another shape, such as one letter of a word.
//!
//! Each pixel of an "e" has ink of an "o" within a pixel of it, so the [`residual`](super::residual) hardly sees that
//! change. But no one motion turns the first into the second. In each small window, the difference is fitted by least
//! squares as a shift, as Lucas and Kanade do, and as a change of blur and of weight. What is left over is a change.

use glam::{DMat4, DVec4};

use super::CELL_PX;
use super::block::{Block, Plane, WIDTH, blurred, combined, greatest};
use super::frame::Overlap;

const WINDOW_PX: usize = 2 * CELL_PX;
/// What a fit leaves of a shift by up to a pixel, as a root mean square: so many levels, and this share of the gradient.
const LEFT_OVER: (f64, f64) = (6.0, 0.15);
/// The middle of a window stands for all its pixels, of which it has a quarter.
const GAIN: f64 = 4.0;

/// Whether one renderer seems to have drawn both. Another gives each letter a shape of its own, and then most pixels on an
/// edge differ, in more places than a few words have.
pub(super) fn are_drawn_alike(overlap: &Overlap) -> bool {
    const SAMPLED_ROWS: usize = 5;
    const EDGE: u8 = 16;
    const FEW_WORDS: usize = 200;
    let ([columns, rows], mut counts) = (overlap.extent.clone(), [0_usize; 2]);
    for y in rows.step_by(SAMPLED_ROWS).filter(|_| !columns.is_empty()) {
        let (starts, count) = (overlap.indices(columns.start, y), (columns.end - columns.start) as usize);
        let [old, new] = [0, 1].map(|side| &overlap.pictures[side].planes[1].as_raw()[starts[side]..][..count]);
        for ((own, next), other) in old.iter().zip(&old[1..]).zip(new) {
            counts[usize::from(own != other)] += usize::from(own.abs_diff(*next) > EDGE);
        }
    }
    let [same, differing] = counts;
    differing <= same.max(FEW_WORDS)
}

/// Raises the excess of each pixel to what a fit leaves unexplained in the window around it.
pub(super) fn raise_excess(block: &Block, blurred_luma: &[Plane; 2], excess: &mut [u8]) {
    // A difference is linear in a shift only if the edges are wider than that.
    let both = blurred_luma.each_ref().map(|plane| blurred(plane));
    let apart = greatest(&greatest(&combined(&both[0], &both[1], u8::abs_diff)));
    for top in (CELL_PX..excess.len() / WIDTH - WINDOW_PX).step_by(CELL_PX) {
        for first in (top * WIDTH + CELL_PX..(top + 1) * WIDTH - WINDOW_PX).step_by(CELL_PX) {
            let is_faint = f64::from(apart[first + CELL_PX * (WIDTH + 1)]) < 3.0 * LEFT_OVER.0;
            if is_faint || !block.shares(first, WINDOW_PX, CELL_PX) {
                continue;
            }
            let level = (GAIN * past_the_fit(&both, first)) as u8;
            for row in (0..CELL_PX).filter(|_| level > 0) {
                let middle = &mut excess[first + (row + CELL_PX / 2) * WIDTH + CELL_PX / 2..][..CELL_PX];
                middle.iter_mut().for_each(|own| *own = level.max(*own));
            }
        }
    }
}

fn past_the_fit([old, new]: &[Plane; 2], first: usize) -> f64 {
    let mean = |at: usize| f64::from(u16::from(old[at]) + u16::from(new[at])) / 2.0;
    let (mut normal, mut right, mut squares) = (DMat4::IDENTITY, DVec4::ZERO, 0.0);
    for at in (0..WINDOW_PX).flat_map(|row| (first + row * WIDTH..).take(WINDOW_PX)) {
        let [left, across, up, down] = [at - 1, at + 1, at - WIDTH, at + WIDTH].map(mean);
        let (x, y) = ((across - left) / 2.0, (down - up) / 2.0);
        let terms = DVec4::new(x, y, left + across + up + down - 4.0 * mean(at), (x * x + y * y).sqrt());
        let difference = f64::from(new[at]) - f64::from(old[at]);
        normal += DMat4::from_cols(terms * terms.x, terms * terms.y, terms * terms.z, terms * terms.w);
        (right, squares) = (right + terms * difference, squares + difference * difference);
    }
    let root_mean = |sum: f64| (sum.max(0.0) / (WINDOW_PX * WINDOW_PX) as f64).sqrt();
    root_mean(squares - right.dot(normal.inverse() * right)) - LEFT_OVER.0 - LEFT_OVER.1 * root_mean(normal.w_axis.w)
}
