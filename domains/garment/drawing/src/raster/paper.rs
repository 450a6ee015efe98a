//! The paper of a raster: its shade, which is lighter in one corner than in another, and its grain.

use image::GrayImage;

/// The shade is taken in squares of so many pixels.
pub(super) const BLOCK: usize = 32;

pub(super) struct Paper {
    /// For each block, row by row.
    shades: Vec<u8>,
    across: usize,
    /// The interquartile range of a usual block, which is 0 in a rendering.
    pub(super) grain: u8,
}

impl Paper {
    pub(super) fn of(greys: &GrayImage) -> Self {
        /// A shadow leaves the paper this share of its usual shade. What is darker is a fill.
        const DIMMEST: f64 = 0.7;
        const SAMPLED: usize = 4;
        let (width, height) = (greys.width() as usize, greys.height() as usize);
        let (across, down, greys) = (width.div_ceil(BLOCK), height.div_ceil(BLOCK), greys.as_raw());
        let quartile = |shades: &mut [u8], which: usize| {
            if shades.is_empty() { 0 } else { *shades.select_nth_unstable(which * shades.len() / 4).1 }
        };
        let of_block = |block: usize| {
            let along = |start: usize, end: usize| (start * BLOCK..end.min((start + 1) * BLOCK)).step_by(SAMPLED);
            let rows = along(block / across, height);
            let mut shades: Vec<_> =
                rows.flat_map(|y| along(block % across, width).map(move |x| greys[y * width + x])).collect();
            let upper = quartile(&mut shades, 3);
            (upper, upper - quartile(&mut shades, 1))
        };
        let (own, mut ranges): (Vec<_>, Vec<_>) = (0..across * down).map(of_block).unzip();
        let dimmest = (DIMMEST * f64::from(quartile(&mut own.clone(), 3))) as u8;
        let lightest_around = |block: usize| {
            let around = |at: usize, count: usize| at.saturating_sub(1)..(at + 2).min(count);
            let blocks =
                around(block / across, down).flat_map(|y| around(block % across, across).map(move |x| y * across + x));
            blocks.map(|other| own[other]).fold(dimmest, u8::max)
        };
        Self { shades: (0..own.len()).map(lightest_around).collect(), across, grain: quartile(&mut ranges, 2) }
    }

    /// Those of the blocks along a row of pixels.
    pub(super) fn shades(&self, row: usize) -> &[u8] {
        &self.shades[row / BLOCK * self.across..][..self.across]
    }

    /// What is darker than this is ink, however wide it is. The noise of a scan and the ringing of a JPEG are lighter.
    pub(super) fn dark(shade: u8) -> u8 {
        const DARKNESS: f64 = 0.78;
        (DARKNESS * f64::from(shade)) as u8
    }
}
