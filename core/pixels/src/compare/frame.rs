//! Brings two pictures to one resolution, and finds the part that both show.

use std::ops::Range;

use super::{Options, shift};
use crate::{Picture, Rgb};

/// Two opaque pictures with pixels of one size. Places are the baseline's.
pub(super) struct Overlap {
    pub(super) pictures: [Picture; 2],
    /// Where the candidate's first pixel lies.
    pub(super) offset: [i64; 2],
    /// The columns and the rows that both have.
    pub(super) extent: [Range<i64>; 2],
    /// These are as in a [`Difference`](super::Difference).
    pub(super) pixel_size: [f64; 2],
    pub(super) frame: [f64; 4],
    pub(super) shift: [f64; 2],
}

/// One way to lay the candidate on the baseline.
struct Trial {
    frame: [f64; 4],
    /// Each picture, if it had to be reduced.
    reduced: [Option<Picture>; 2],
    pixel_size: [f64; 2],
    /// Of the frame.
    offset: [i64; 2],
    fit: shift::Fit,
}

impl Overlap {
    pub(super) fn find(pictures: [Picture; 2], options: &Options) -> Self {
        let [[width, height], [own_width, own_height]] = pictures.each_ref().map(|it| it.size().map(f64::from));
        let scaled_height = own_height * width / own_width;
        // Either size may have been rounded to whole pixels.
        let has_same_shape = (scaled_height - height).abs() <= (width / own_width).max(1.0) * (height / width).max(1.0);
        let scaled = [0.0, 0.0, width, if has_same_shape { height } else { scaled_height }];
        let unscaled = [0.0, 0.0, own_width, own_height];
        // The first stands, unless the second fits better.
        let (first, second) = match options.frame {
            Some(frame) => (frame, None),
            None if pictures[0].size()[0] == pictures[1].size()[0] => (unscaled, None),
            None if has_same_shape => (scaled, Some(unscaled)),
            None => (unscaled, Some(scaled)),
        };
        let trial = |frame| Trial::new(&pictures, frame, options.most_shift_px);
        let first = trial(first);
        let best = second.map(trial).filter(|second| second.fit.likeness > first.fit.likeness).unwrap_or(first);

        let Trial { frame, reduced: [old, new], pixel_size, offset, fit } = best;
        let [baseline, candidate] = pictures;
        let pictures = [old.unwrap_or(baseline), new.unwrap_or(candidate)];
        let offset = [0, 1].map(|axis| offset[axis] - fit.shift[axis]);
        let shift = [0, 1].map(|axis| fit.shift[axis] as f64 * pixel_size[axis]);
        Self { extent: extent(pictures.each_ref(), offset), pictures, offset, pixel_size, frame, shift }
    }

    pub(super) fn pixels(&self) -> u64 {
        self.extent.iter().map(|range| (range.end - range.start) as u64).product()
    }

    /// Where a place is in each picture's planes.
    pub(super) fn indices(&self, x: i64, y: i64) -> [usize; 2] {
        let [width, own_width] = self.pictures.each_ref().map(|picture| i64::from(picture.size()[0]));
        [y * width + x, (y - self.offset[1]) * own_width + x - self.offset[0]].map(|index| index as usize)
    }

    /// Gives a box one colour in both. Its edges are in pixels of the baseline as it was.
    pub(super) fn paint(&mut self, [left, top, right, bottom]: [f64; 4], colour: Rgb) {
        let within = |axis: usize, start: f64, end: f64| {
            let (size, range) = (self.pixel_size[axis], &self.extent[axis]);
            ((start / size).floor() as i64).max(range.start)..((end / size).ceil() as i64).min(range.end)
        };
        let (columns, rows) = (within(0, left, right), within(1, top, bottom));
        for y in rows.filter(|_| !columns.is_empty()) {
            let starts = self.indices(columns.start, y);
            for (picture, start) in self.pictures.iter_mut().zip(starts) {
                for (plane, level) in picture.planes.iter_mut().zip(colour) {
                    (**plane)[start..][..(columns.end - columns.start) as usize].fill(level);
                }
            }
        }
    }
}

impl Trial {
    fn new(pictures: &[Picture; 2], frame: [f64; 4], most_shift_px: u32) -> Self {
        let sizes = pictures.each_ref().map(|picture| picture.size().map(f64::from));
        let span = [frame[2] - frame[0], frame[3] - frame[1]];
        let coarser = [0, 1].map(|axis| (span[axis] / sizes[1][axis]).max(1.0));
        let reduced = [(0, sizes[0]), (1, span)].map(|(side, span)| {
            let size = [0, 1].map(|axis| (span[axis] / coarser[axis]).round().max(1.0) as u32);
            (size != pictures[side].size()).then(|| pictures[side].reduced(size))
        });
        let both = [0, 1].map(|side| reduced[side].as_ref().unwrap_or(&pictures[side]));
        let pixel_size = [0, 1].map(|axis| sizes[0][axis] / f64::from(both[0].size()[axis]));
        let offset = [0, 1].map(|axis| (frame[axis] / pixel_size[axis]).round() as i64);
        let reach = (f64::from(most_shift_px) / pixel_size[0].max(pixel_size[1])).ceil() as i64;
        let fit = shift::best(both, offset, &extent(both, offset), reach);
        Self { frame, reduced, pixel_size, offset, fit }
    }
}

fn extent([baseline, candidate]: [&Picture; 2], offset: [i64; 2]) -> [Range<i64>; 2] {
    [0, 1].map(|axis| {
        let start = offset[axis].max(0);
        start
            ..i64::from(baseline.size()[axis])
                .min(offset[axis].saturating_add(candidate.size()[axis].into()))
                .max(start)
    })
}
