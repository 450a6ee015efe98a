//! A restyle: colours that changed wherever they were.
//!
//! Only even areas say which colour became which, since an edge is a blend of several. Under a restyle, a pixel has
//! changed if one version is even there and the other lacks the colour that goes with it, or if both have something drawn
//! there and neither is the other in other colours.

mod palette;
mod structure;

use foldhash::HashMap;
use palette::Palette;

use super::block::{Block, Plane, blurred, combined, greatest, least, outside, raise};
use super::frame::Overlap;
use super::residual::Residual;
use super::{Cell, EXACT_TOLERANCE};
use crate::Rgb;

/// A colour that changed in less of the picture is a patch.
const LEAST_SHARE: f64 = 0.01;
/// One pixel in so many is counted, across and down.
const SAMPLED: usize = 2;
/// A colour of fewer samples says nothing of a style.
const LEAST_SAMPLES: u64 = 8;
/// How far a colour may be from its partner, beyond the tolerance of each. Partners are looked up by bins of four levels.
const MISFIT: u8 = 6;

pub(super) struct Restyle {
    /// Each old and new colour, with about how many pixels have it, most first.
    pub(super) table: Vec<([Rgb; 2], u64)>,
    palettes: [Palette; 2],
    /// For each colour of a version's palette, the one that goes with it in the other version.
    partners: [Vec<Option<Rgb>>; 2],
    tolerance: u8,
}

impl Restyle {
    /// `cells` are those that changed if there is none.
    pub(super) fn find(overlap: &Overlap, cells: &[Cell], tolerance: u8) -> Option<Self> {
        let least_px = LEAST_SHARE * overlap.pixels() as f64;
        if cells.iter().map(Cell::changed_px).sum::<u64>() as f64 <= least_px {
            return None;
        }
        let samples = even_samples(overlap, evenness(tolerance));
        let palettes = [0, 1].map(|side| {
            Palette::of(samples.iter().map(|(colours, count)| (colours[side], *count)), evenness(tolerance))
        });
        let mut counts = HashMap::<[usize; 2], u64>::default();
        for (colours, count) in &samples {
            if let [Some(old), Some(new)] = [0, 1].map(|side| palettes[side].index(colours[side])) {
                *counts.entry([old, new]).or_default() += count;
            }
        }
        let mut counts: Vec<_> = counts.into_iter().filter(|&(_, count)| count >= LEAST_SAMPLES).collect();
        counts.sort_unstable_by_key(|&(pair, count)| (std::cmp::Reverse(count), pair));

        let colours = |pair: [usize; 2]| [0, 1].map(|side| palettes[side].colours[pair[side]]);
        let is_kept = |pair: [usize; 2]| are_alike(colours(pair), tolerance.saturating_mul(2));
        let all: u64 = counts.iter().map(|(_, count)| count).sum();
        let is_mostly_kept =
            2 * counts.iter().filter(|(pair, _)| is_kept(*pair)).map(|(_, count)| count).sum::<u64>() > all;
        // Where the style stays, an area that takes another's colour has become that other: a park is now a lake.
        let takes_anothers = |pair: [usize; 2]| {
            is_mostly_kept
                && !is_kept(pair)
                && palettes[0].colours.iter().any(|&old| are_alike([old, colours(pair)[1]], tolerance))
        };

        let mut partners = palettes.each_ref().map(|palette| vec![None; palette.colours.len()]);
        let mut table = Vec::new();
        for &(pair, count) in &counts {
            let is_first = [0, 1].map(|side| partners[side][pair[side]].is_none());
            let is_content = takes_anothers(pair);
            for side in (0..2).filter(|&side| is_first[side]) {
                partners[side][pair[side]] = Some(colours(pair)[if is_content { side } else { 1 - side }]);
            }
            let is_recoloured = !is_content && !are_alike(colours(pair), tolerance);
            if is_first == [true; 2] && is_recoloured {
                table.push((colours(pair), count * (SAMPLED * SAMPLED) as u64));
            }
        }
        let is_restyle = table.iter().map(|(_, pixels)| pixels).sum::<u64>() as f64 > least_px;
        is_restyle.then_some(Self { table, palettes, partners, tolerance })
    }

    pub(super) fn residual(&self, block: &Block) -> Residual {
        let smooth = block.planes.each_ref().map(|planes| planes.each_ref().map(|plane| blurred(plane)));
        let planes = if self.tolerance > EXACT_TOLERANCE { &smooth } else { &block.planes };
        let ranges = planes.each_ref().map(|planes| planes.each_ref().map(|plane| [least(plane), greatest(plane)]));
        let mut excess = structure::unexplained(&smooth);
        let allowed = MISFIT.saturating_add(self.tolerance.saturating_mul(2));
        for (side, other) in [(0, 1), (1, 0)] {
            let (expected, is_known) = self.expected(side, &planes[side], &ranges[side]);
            let is_known_around = least(&is_known);
            for ((expected, found), [found_least, found_greatest]) in
                expected.iter().zip(&planes[other]).zip(&ranges[other])
            {
                let lacking = outside(expected, [found_least, found_greatest]);
                let foreign = outside(found, [&least(expected), &greatest(expected)]);
                for (residual, is_known) in [(lacking, &is_known), (foreign, &is_known_around)] {
                    raise(
                        &mut excess,
                        &combined(&residual, is_known, |residual, mask| residual.saturating_sub(allowed) & mask),
                    );
                }
            }
        }
        Residual { changed: excess.clone(), excess }
    }

    /// What the other version should have where this one is even; and 255 at those pixels, 0 at the others.
    fn expected(&self, side: usize, [red, green, blue]: &[Plane; 3], ranges: &[[Plane; 2]; 3]) -> ([Plane; 3], Plane) {
        let mut is_known = vec![u8::MAX; red.len()];
        for [least, greatest] in ranges {
            for ((mask, least), greatest) in is_known.iter_mut().zip(least).zip(greatest) {
                *mask &= if greatest.wrapping_sub(*least) <= evenness(self.tolerance) { u8::MAX } else { 0 };
            }
        }
        let mut expected = [(); 3].map(|()| vec![0; red.len()]);
        for (at, mask) in is_known.iter_mut().enumerate().filter(|(_, mask)| **mask != 0) {
            match self.palettes[side].index([red[at], green[at], blue[at]]).and_then(|index| self.partners[side][index])
            {
                Some(partner) => expected.iter_mut().zip(partner).for_each(|(plane, level)| plane[at] = level),
                None => *mask = 0,
            }
        }
        (expected, is_known)
    }
}

/// How much an even area may vary. Compression moves its colour as a whole further than it roughens it.
fn evenness(tolerance: u8) -> u8 {
    tolerance.min(EXACT_TOLERANCE).max(tolerance / 2)
}

fn are_alike([own, other]: [Rgb; 2], tolerance: u8) -> bool {
    own.iter().zip(other).all(|(own, other)| own.abs_diff(other) <= tolerance)
}

/// The old and the new colour of the places where both versions are even, with how many have each two.
fn even_samples(overlap: &Overlap, tolerance: u8) -> Vec<([Rgb; 2], u64)> {
    /// A photograph has a colour of its own for nearly every sample, and so no style.
    const MOST_PAIRS: usize = 1 << 18;
    let [columns, rows] = overlap.extent.each_ref().map(|range| range.start + 1..range.end - 1);
    let count = (columns.end - columns.start).max(0) as usize;
    let mut counts = HashMap::<[Rgb; 2], u64>::default();
    for y in rows.step_by(SAMPLED).filter(|_| count > 0) {
        let (starts, mut steps) = (overlap.indices(columns.start, y), vec![0; count]);
        for (picture, start) in overlap.pictures.iter().zip(starts) {
            let width = picture.size()[0] as usize;
            for plane in picture.planes.iter().map(image::GrayImage::as_raw) {
                for beside in [start - 1, start + 1, start - width, start + width] {
                    raise(&mut steps, &combined(&plane[start..][..count], &plane[beside..], u8::abs_diff));
                }
            }
        }
        let colour =
            |side: usize, at: usize| overlap.pictures[side].planes.each_ref().map(|it| it.as_raw()[starts[side] + at]);
        let even = (0..count).step_by(SAMPLED).filter(|&at| steps[at] <= tolerance);
        let pairs: Vec<_> = even.map(|at| [colour(0, at), colour(1, at)]).collect();
        for run in pairs.chunk_by(|a, b| a == b) {
            if counts.len() < MOST_PAIRS || counts.contains_key(&run[0]) {
                *counts.entry(run[0]).or_default() += run.len() as u64;
            }
        }
    }
    counts.into_iter().collect()
}
