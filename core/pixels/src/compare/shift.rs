//! Finds the shift by whole pixels that lays most edges on each other. Edges stay where they are in any style.

use std::ops::Range;

use crate::Picture;

/// The rows that are tried: in each of so many bands, the one with most edges.
const BANDS: usize = 24;
/// A stronger edge counts as this, so that a pale road weighs as much as a black letter.
const STRONGEST: u8 = 48;

#[derive(Default)]
pub(super) struct Fit {
    /// How far right and down the candidate's content lies.
    pub(super) shift: [i64; 2],
    /// The share of the edges that then lie on each other, from 0 to 1.
    pub(super) likeness: f64,
}

/// `offset` is where the candidate's first pixel is thought to lie, and `extent` is what both then show.
pub(super) fn best([old, new]: [&Picture; 2], offset: [i64; 2], extent: &[Range<i64>; 2], reach: i64) -> Fit {
    // What a shift moves out of the frame is not compared, so that must be little of it.
    let reach = extent.iter().fold(reach, |reach, range| reach.min((range.end - range.start) / 16));
    let [columns, rows] = extent.each_ref().map(|range| range.start + reach + 1..range.end - reach - 1);
    if columns.is_empty() || rows.is_empty() {
        return Fit::default();
    }
    let (width, side) = ((columns.end - columns.start) as usize, 2 * reach as usize + 1);
    let rows: Vec<_> = rows.collect();
    let mut sums = vec![[0_u64; 2]; side * side];
    for band in rows.chunks(rows.len().div_ceil(BANDS)) {
        // An edge shows in two rows.
        let tried = band.iter().step_by(2).map(|&y| (edges(old, columns.start, y, width), y));
        let Some((own, y)) = tried.max_by_key(|(edges, _)| total(edges)) else { continue };
        for (sums, down) in sums.chunks_mut(side).zip(-reach..) {
            let others = edges(new, columns.start - offset[0] - reach, y - offset[1] + down, width + side - 1);
            let both = total(&own) + total(&others[reach as usize..][..width]);
            for ([apart, all], others) in sums.iter_mut().zip(others.windows(width)) {
                (*apart, *all) = (*apart + distance(&own, others), *all + both);
            }
        }
    }
    let fit = |(index, [apart, all]): (usize, [u64; 2])| Fit {
        shift: [index % side, index / side].map(|place| place as i64 - reach),
        likeness: 1.0 - apart as f64 / all.max(1) as f64,
    };
    // A shift must do clearly better than a shorter one: along a straight road, they all fit.
    let merit = |fit: &Fit| fit.likeness - 0.002 * (fit.shift[0].abs() + fit.shift[1].abs()) as f64;
    sums.into_iter().enumerate().map(fit).max_by(|a, b| merit(a).total_cmp(&merit(b))).unwrap_or_default()
}

/// How strong an edge runs through each pixel of a part of a row.
fn edges(picture: &Picture, x: i64, y: i64, count: usize) -> Vec<u8> {
    let width = picture.size()[0] as usize;
    let (at, mut strengths) = (y as usize * width + x as usize, vec![0_u8; count]);
    for plane in &picture.planes {
        let from = |start: usize| &plane.as_raw()[start..][..count];
        let [across, down] = [1, width].map(|step| from(at - step).iter().zip(from(at + step)));
        for ((strength, (left, right)), (above, below)) in strengths.iter_mut().zip(across).zip(down) {
            *strength = left.abs_diff(*right).saturating_add(above.abs_diff(*below)).min(STRONGEST).max(*strength);
        }
    }
    strengths
}

fn total(levels: &[u8]) -> u64 {
    let (blocks, rest) = levels.as_chunks::<64>();
    let sum = |block: &[u8]| u64::from(block.iter().fold(0_u32, |sum, &level| sum.wrapping_add(level.into())));
    blocks.iter().map(|block| sum(block)).sum::<u64>() + sum(rest)
}

/// The sum of absolute differences, in blocks of the size that one instruction takes.
fn distance(own: &[u8], others: &[u8]) -> u64 {
    let sum = |own: &[u8], others: &[u8]| {
        let apart = own.iter().zip(others).map(|(&own, &other)| (i32::from(own) - i32::from(other)).unsigned_abs());
        u64::from(apart.fold(0, u32::wrapping_add))
    };
    let ((own, own_rest), (others, others_rest)) = (own.as_chunks::<32>(), others.as_chunks::<32>());
    own.iter().zip(others).map(|(own, others)| sum(own, others)).fold(sum(own_rest, others_rest), u64::wrapping_add)
}
