//! The dark pixels, from which lines are traced.

use image::GrayImage;
use imvar_engine::ReadError;
use kurbo::{Point, Vec2};

use super::paper::{BLOCK, Paper};

/// A sheet of lines has a twentieth of that.
const MOST_INK: f64 = 0.35;

/// One pixel of paper goes all round it, so that every pixel of ink has eight neighbours.
#[derive(Clone)]
pub(super) struct Bitmap {
    pub(super) width: usize,
    pub(super) pixels: Vec<bool>,
}

impl Bitmap {
    pub(super) fn of(greys: &GrayImage, paper: &Paper) -> Self {
        let (width, height) = (greys.width() as usize, greys.height() as usize);
        let mut ink = Self { width: width + 2, pixels: vec![false; (width + 2) * (height + 2)] };
        for (y, row) in greys.chunks(width.max(1)).enumerate() {
            let inked = &mut ink.pixels[(y + 1) * (width + 2) + 1..][..width];
            for ((greys, inked), &paper) in row.chunks(BLOCK).zip(inked.chunks_mut(BLOCK)).zip(paper.shades(y)) {
                let darker_than = Paper::dark(paper);
                inked.iter_mut().zip(greys).for_each(|(is_ink, &grey)| *is_ink = grey < darker_than);
            }
        }
        ink
    }

    pub(super) fn height(&self) -> usize {
        self.pixels.len() / self.width
    }

    pub(super) fn place(&self, index: usize) -> Point {
        Point::new((index % self.width) as f64, (index / self.width) as f64)
    }

    pub(super) fn index(&self, place: Point) -> Option<usize> {
        let (x, y) = (place.x.round() as usize, place.y.round() as usize);
        (x < self.width && y < self.height()).then(|| y * self.width + x)
    }

    pub(super) fn is_ink(&self, place: Point) -> bool {
        self.index(place).is_some_and(|it| self.pixels[it])
    }

    /// Clockwise from the one above.
    pub(super) fn neighbours(&self, index: usize) -> [usize; 8] {
        let (above, below) = (index - self.width, index + self.width);
        [above, above + 1, index + 1, below + 1, below, below - 1, index - 1, above - 1]
    }

    pub(super) fn inked(&self) -> Vec<usize> {
        let chunks =
            self.pixels.chunks(64).enumerate().filter(|(_, chunk)| chunk.iter().fold(false, |any, &it| any | it));
        chunks.flat_map(|(at, chunk)| (0..chunk.len()).filter(|&it| chunk[it]).map(move |it| 64 * at + it)).collect()
    }

    /// Closes the gaps of a finely dotted or a worn line, and leaves only the rim of a filled area.
    pub(super) fn prepare(&mut self, pixel_mm: f64) -> Result<(), ReadError> {
        const HALF_GAP_MM: f64 = 0.2;
        const PINHOLE_MM2: f64 = 0.25;
        /// Deeper in than the middle of an arrowhead or a dot.
        const RIM_MM: f64 = 2.2;
        if self.pixels.iter().filter(|&&it| it).count() as f64 > MOST_INK * self.pixels.len() as f64 {
            return Err(ReadError::new("over a third of it is dark. Is it a drawing of dark lines on light paper?"));
        }
        for _ in 0..(HALF_GAP_MM / pixel_mm).round() as usize {
            for index in self.inked() {
                for side in self.neighbours(index).into_iter().step_by(2) {
                    self.pixels[side] = self.pixels[side] || !self.is_margin(side);
                }
            }
        }
        self.fill_pinholes((PINHOLE_MM2 / pixel_mm.powi(2)).ceil() as usize);
        let (mut deep, mut core) = (self.inked(), self.clone());
        for _ in 0..(RIM_MM / pixel_mm).ceil() as usize {
            let is_bare = |&mut it: &mut usize| core.neighbours(it).iter().any(|&other| !core.pixels[other]);
            deep.extract_if(.., is_bare).collect::<Vec<_>>().into_iter().for_each(|it| core.pixels[it] = false);
        }
        deep.into_iter().for_each(|it| self.pixels[it] = false);
        Ok(())
    }

    /// Where two dashes or two lines just touch, specks of paper are left, and thinning would make a loop round each.
    fn fill_pinholes(&mut self, most_pixels: usize) {
        let mut hole = Vec::new();
        // The first pixel of a hole has ink above it and to its left.
        for first in self.inked().into_iter().map(|it| it + 1) {
            if self.pixels[first] || !self.pixels[first - self.width] {
                continue;
            }
            hole.splice(.., [first]);
            let mut next = 0;
            while next < hole.len() && hole.len() <= most_pixels && hole[next] >= first && !self.is_margin(hole[next]) {
                for side in self.neighbours(hole[next]).into_iter().step_by(2) {
                    hole.extend((!self.pixels[side] && !hole.contains(&side)).then_some(side));
                }
                next += 1;
            }
            hole.iter().filter(|_| next == hole.len()).for_each(|&it| self.pixels[it] = true);
        }
    }

    fn is_margin(&self, index: usize) -> bool {
        [0, self.width - 1].contains(&(index % self.width)) || [0, self.height() - 1].contains(&(index / self.width))
    }

    /// How many pixels wide a line is on average. A dotted one counts as narrower.
    pub(super) fn width_along(&self, line: &[Point]) -> f64 {
        /// In pixels: the length over which its direction is taken, and the most to each side.
        const REACH: usize = 4;
        const WIDEST: usize = 12;
        const SAMPLES: usize = 40;
        let across = |near: &[Point]| {
            let (middle, side) = (near[REACH], (near[2 * REACH] - near[0]).normalize().turn_90());
            let to_side = |way: f64| {
                let steps = (0..2 * WIDEST).map(|step| middle + side * way * (0.25 + step as f64 / 2.0));
                // The skeleton may run beside a line of one pixel.
                steps
                    .enumerate()
                    .take_while(|&(step, it)| step < 2 || self.is_ink(it))
                    .filter(|&(_, it)| self.is_ink(it))
                    .count()
            };
            (to_side(1.0) + to_side(-1.0)) as f64 / 2.0
        };
        let places = line.windows(2 * REACH + 1).step_by(line.len().div_ceil(SAMPLES).max(1));
        let count = places.len().max(1) as f64;
        places.map(across).sum::<f64>() / count
    }

    /// The last place that is inked on the way from one, which is a unit vector, within so many pixels.
    pub(super) fn end_of_ink(&self, from: Point, way: Vec2, most: f64) -> Point {
        let places = (1..=most as usize).map(|step| from + way * step as f64);
        places.take_while(|&it| self.is_ink(it)).last().unwrap_or(from)
    }

    /// How far the nearest paper is from a place, in pixels.
    pub(super) fn depth(&self, place: Point) -> f64 {
        const WAYS: [(f64, f64); 8] = [
            (1., 0.),
            (0.707, 0.707),
            (0., 1.),
            (-0.707, 0.707),
            (-1., 0.),
            (-0.707, -0.707),
            (0., -1.),
            (0.707, -0.707),
        ];
        let is_deeper = |steps: &u32| WAYS.iter().all(|&way| self.is_ink(place + Vec2::from(way) * f64::from(*steps)));
        (1..self.width as u32).take_while(is_deeper).count() as f64 + 0.5
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_pinhole_is_filled_and_a_larger_hole_and_a_bay_are_not() {
        let bitmap =
            |rows: [&str; 6]| Bitmap { width: 14, pixels: rows.concat().bytes().map(|it| it == b'#').collect() };
        let with = |row| {
            bitmap(["..............", ".############.", row, ".####...####..", ".############.", ".............."])
        };
        let mut ink = with(".#..#...###...");
        ink.fill_pinholes(4);
        assert_eq!(ink.pixels, with(".####...###...").pixels);
    }
}
