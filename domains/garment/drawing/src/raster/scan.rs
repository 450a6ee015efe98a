//! Where a raster has ink, pixel by pixel. A verdict rests on this, and not on the lines that are traced from it.

use std::iter::successors;
use std::ops::Range;

use image::GrayImage;
use kurbo::{Affine, Point, Vec2};

use super::paper::{BLOCK, Paper};

/// A pale line is darker than the paper to either side of it by so many levels of 255, or by so many times its grain.
const PALEST: (u8, f64) = (12, 4.5);
/// How far to either side. What is wider and as pale may be a shadow, unless it has sharp edges.
const BESIDE_MM: f64 = 1.2;

/// A dark area has an edge where it is lighter so many pixels away. Within that rim it is a tint.
const EDGE_PIXELS: usize = 2;

/// The ink of a raster, with a bit for each pixel.
///
/// There are two thresholds, so that a line that lies at one of them is no change: what is surely ink in one version must
/// be at least a trace of it in the other.
#[derive(Debug)]
pub struct Scan {
    sure: Vec<u64>,
    traces: Vec<u64>,
    size: [usize; 2],
    /// From the middle of a pixel, by its column and row; and back.
    to_sheet: Affine,
    to_pixels: Affine,
    /// The shorter side of a pixel.
    step_mm: f64,
}

impl Scan {
    pub(super) fn of(greys: &GrayImage, paper: &Paper, to_sheet: Affine) -> Self {
        let size @ [width, height] = [greys.width() as usize, greys.height() as usize];
        let ([across, _, _, down, ..], words) = (to_sheet.as_coeffs(), (width * height).div_ceil(64));
        let (step_mm, to_pixels) = (across.abs().min(down.abs()), to_sheet.inverse());
        let mut scan = Self { sure: vec![0; words], traces: vec![0; words], size, to_sheet, to_pixels, step_mm };
        let palest = PALEST.0.max((PALEST.1 * f64::from(paper.grain)) as u8);
        let reach = ((BESIDE_MM / step_mm).round() as usize).max(3);
        for (y, row) in greys.chunks(width.max(1)).enumerate() {
            for (block, (own, &shade)) in row.chunks(BLOCK).zip(paper.shades(y)).enumerate() {
                let pale = shade.saturating_sub(palest / 2);
                if own.iter().copied().fold(u8::MAX, u8::min) >= pale {
                    continue;
                }
                for (&grey, x) in own.iter().zip(block * BLOCK..).filter(|&(&grey, _)| grey < pale) {
                    let (own, [valley, _], [_, edge]) =
                        (mean(greys, [x, y]), beside(greys, [x, y], reach), beside(greys, [x, y], EDGE_PIXELS));
                    let depth = valley.min(shade).saturating_sub(own);
                    let is_darker_than = |light: u8| light.min(shade).saturating_sub(own.max(grey)) >= palest;
                    // A pale area with no paper beyond it is the scanner's lid beside the sheet.
                    let is_sure = depth.min(shade - grey) >= palest
                        || grey < Paper::dark(edge.min(shade))
                        || (is_darker_than(edge) && away_from_edge(greys, [x, y], reach).any(is_darker_than));
                    let is_a_trace = is_sure || grey < shade / 2 || depth.max(edge.saturating_sub(own)) >= palest / 2;
                    let (word, bit) = ((y * width + x) / 64, (y * width + x) % 64);
                    scan.sure[word] |= u64::from(is_sure) << bit;
                    scan.traces[word] |= u64::from(is_a_trace) << bit;
                }
            }
        }
        scan
    }

    /// The longer side of a pixel. No line is known much better than that.
    pub fn pixel_mm(&self) -> f64 {
        let [across, _, _, down, ..] = self.to_sheet.as_coeffs();
        across.abs().max(down.abs())
    }

    /// The places that surely have ink: one of those in each square of about this side.
    pub fn places(&self, spacing_mm: f64) -> Vec<Point> {
        let (width, step) = (self.size[0], ((spacing_mm / self.step_mm) as usize).max(1));
        let (mut places, mut taken_in_row) = (Vec::new(), vec![usize::MAX; width.div_ceil(step)]);
        for at in set_bits(&self.sure, 0..width * self.size[1]) {
            let (x, y) = (at % width, at / width);
            if std::mem::replace(&mut taken_in_row[x / step], y / step) != y / step {
                places.push(self.to_sheet * Point::new(x as f64, y as f64));
            }
        }
        places
    }

    /// The nearest trace of ink, if one is within reach.
    pub fn nearest(&self, place: Point, reach_mm: f64) -> Option<Point> {
        let middle = self.to_pixels * place;
        let inked = self.traces_around(middle, reach_mm);
        let nearest = inked.min_by(|a, b| a.distance_squared(middle).total_cmp(&b.distance_squared(middle)))?;
        Some(self.to_sheet * nearest).filter(|nearest| nearest.distance(place) <= reach_mm)
    }

    /// The middle of the line that a place is on.
    pub fn middle_of_line(&self, place: Point) -> Point {
        const WIDEST_LINE_MM: f64 = 1.0;
        let inked = self.traces_around(self.to_pixels * place, WIDEST_LINE_MM);
        let (sum, count) = inked.fold((Vec2::ZERO, 0.0), |(sum, count), pixel| (sum + pixel.to_vec2(), count + 1.0));
        if count > 0.0 { self.to_sheet * (sum / count).to_point() } else { place }
    }

    pub(super) fn scale(&mut self, factor: f64) {
        self.to_sheet = self.to_sheet.then_scale(factor);
        (self.to_pixels, self.step_mm) = (self.to_sheet.inverse(), self.step_mm * factor);
    }

    /// The pixels with a trace of ink in a square around one, by their columns and rows.
    fn traces_around(&self, middle: Point, reach_mm: f64) -> impl Iterator<Item = Point> {
        let reach = reach_mm / self.step_mm;
        let around =
            |middle: f64, side: usize| (middle - reach).ceil() as usize..side.min((middle + reach + 1.0) as usize);
        let (columns, width) = (around(middle.x, self.size[0]), self.size[0]);
        around(middle.y, self.size[1]).flat_map(move |y| {
            set_bits(&self.traces, y * width + columns.start..y * width + columns.end)
                .map(move |at| Point::new((at - y * width) as f64, y as f64))
        })
    }
}

/// The places of the ones in a range of bits.
fn set_bits(words: &[u64], range: Range<usize>) -> impl Iterator<Item = usize> {
    let spanned = if range.is_empty() { 0..0 } else { range.start / 64..range.end.div_ceil(64) };
    let of_word = move |word: usize| {
        let left =
            successors(Some(words[word]), |bits| Some(bits & bits.wrapping_sub(1))).take_while(|&bits| bits != 0);
        left.map(move |bits| 64 * word + bits.trailing_zeros() as usize)
    };
    spanned.flat_map(of_word).filter(move |at| range.contains(at))
}

/// That of the 3 × 3 pixels around one, in which noise and ringing cancel. Beyond the raster, it is that of the rim.
fn mean(greys: &GrayImage, [x, y]: [usize; 2]) -> u8 {
    let (width, height, greys) = (greys.width() as usize, greys.height() as usize, greys.as_raw());
    if width.min(height) < 3 {
        return u8::MAX;
    }
    let at = y.clamp(1, height - 2) * width + x.clamp(1, width - 2);
    let row = |middle: usize| u16::from(greys[middle - 1]) + u16::from(greys[middle]) + u16::from(greys[middle + 1]);
    ((row(at - width) + row(at) + row(at + width)) / 9) as u8
}

/// How light it is some pixels away, in the direction in which that is most: on both sides, and on either.
fn beside(greys: &GrayImage, [x, y]: [usize; 2], reach: usize) -> [u8; 2] {
    let (left, right, above, below) = (x.saturating_sub(reach), x + reach, y.saturating_sub(reach), y + reach);
    let opposites = [
        [[left, y], [right, y]],
        [[x, above], [x, below]],
        [[left, above], [right, below]],
        [[left, below], [right, above]],
    ];
    opposites.into_iter().fold([0, 0], |[both, either], [one, other]| {
        let (one, other) = (mean(greys, one), mean(greys, other));
        [both.max(one.min(other)), either.max(one.max(other))]
    })
}

/// How light it is at every so many pixels, from one beside an edge to the rim of the raster, away from the lighter side.
fn away_from_edge(greys: &GrayImage, pixel: [usize; 2], stride: usize) -> impl Iterator<Item = u8> {
    const WAYS: [[isize; 2]; 8] = [[-1, -1], [1, -1], [-1, 1], [1, 1], [-1, 0], [1, 0], [0, -1], [0, 1]];
    let last = [greys.width(), greys.height()].map(|side| side as usize - 1);
    let moved = move |from: [usize; 2], way: [isize; 2], by: isize| {
        [0, 1].map(|axis| from[axis].saturating_add_signed(way[axis] * by).min(last[axis]))
    };
    let contrast = |&way: &[isize; 2]| {
        let [ahead, behind] = [1, -1].map(|sign| mean(greys, moved(pixel, way, sign * EDGE_PIXELS.cast_signed())));
        behind.saturating_sub(ahead)
    };
    let way = WAYS.into_iter().max_by_key(contrast).unwrap_or_default();
    let is_at_the_rim = move |at: [usize; 2]| (0..2).any(|axis| way[axis] != 0 && at[axis].is_multiple_of(last[axis]));
    let next = move |&at: &[usize; 2]| (!is_at_the_rim(at)).then(|| moved(at, way, stride.cast_signed()));
    successors(Some(pixel), next).map(|at| mean(greys, at))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_pale_line_is_ink_and_a_pale_margin_is_not() {
        let greys =
            GrayImage::from_fn(200, 100, |x, _| [if (40..42).contains(&x) || x >= 150 { 225 } else { 255 }].into());
        let scan = Scan::of(&greys, &Paper::of(&greys), Affine::scale(0.25));
        let places = scan.places(0.25);
        assert!(!places.is_empty() && places.iter().all(|place| (10.0..=10.25).contains(&place.x)));
        let nearest = |x: f64| scan.nearest(Point::new(x, 12.0), 3.0);
        assert_eq!([nearest(13.0), nearest(13.5)], [Some(Point::new(10.25, 12.0)), None]);
    }

    #[test]
    fn a_wide_pale_line_has_ink_along_its_edges_and_a_soft_shadow_has_none() {
        let inked_columns = |grey: fn(u32) -> u32| {
            let greys = GrayImage::from_fn(300, 100, |x, _| [grey(x) as u8].into());
            let places = Scan::of(&greys, &Paper::of(&greys), Affine::scale(0.25)).places(0.25);
            places.iter().map(|place| (4.0 * place.x) as u32).collect::<std::collections::BTreeSet<_>>()
        };
        assert_eq!(inked_columns(|x| if (140..160).contains(&x) { 225 } else { 255 }), [140, 141, 158, 159].into());
        assert_eq!(inked_columns(|x| if (20..280).contains(&x) { 225 } else { 255 }), [20, 21, 278, 279].into());
        assert_eq!(inked_columns(|x| 225 + x.abs_diff(150).min(30)), [].into());
    }

    #[test]
    fn the_lid_around_a_turned_sheet_has_no_ink_even_at_its_corners() {
        for turn in [0.0, 0.02, 0.3, 0.8] {
            let to_sheet = Affine::rotate(turn) * Affine::translate((-150.0, -150.0));
            let greys = GrayImage::from_fn(300, 300, |x, y| {
                let place = to_sheet * Point::new(x.into(), y.into());
                [if place.x.abs().max(place.y.abs()) < 90.0 { 255 } else { 225 }].into()
            });
            assert_eq!(Scan::of(&greys, &Paper::of(&greys), Affine::scale(0.25)).places(0.25), [], "{turn}");
        }
    }

    #[test]
    fn a_dark_tint_has_ink_along_its_edge_and_where_a_line_is_drawn_on_it() {
        let greys = GrayImage::from_fn(400, 100, |x, _| {
            [if x == 360 {
                0
            } else if x >= 300 {
                150
            } else {
                255
            }]
            .into()
        });
        let scan = Scan::of(&greys, &Paper::of(&greys), Affine::scale(0.25));
        let columns: std::collections::BTreeSet<_> =
            scan.places(0.25).iter().map(|place| (4.0 * place.x) as u32).collect();
        assert!(columns.contains(&300) && columns.contains(&360));
        assert!(columns.iter().all(|x| (300..303).contains(x) || (359..362).contains(x)), "{columns:?}");
        assert_eq!(scan.nearest(Point::new(82.5, 12.0), 3.0), None);
    }
}
