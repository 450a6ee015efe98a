//! Fills closed contours. A pixel is inside if its centre is, and a contour within another of its plane is a hole.

use glam::DVec3;
use imvar_api::Grid;

/// Of one contour with the rows of the grid. A body's outline has a few thousand.
const MOST_CROSSINGS: usize = 1_000_000;
/// A contour may rise through this share of a slice, from rounded numbers.
const MOST_TILT: f64 = 0.25;

#[derive(PartialEq)]
pub(super) struct Outline {
    /// In slices.
    height: f64,
    /// Sorted. Each is a row, and the first column that is past the contour there.
    crossings: Vec<(u32, u32)>,
}

impl Outline {
    /// The grid holds all of the points.
    pub(super) fn new(points: &[DVec3], grid: &Grid) -> Result<Self, String> {
        // A contour that was traced from a mask runs through centres, and rounding must not decide on which side.
        const NUDGE: f64 = 1e-4;
        let points: Vec<_> = points.iter().map(|it| DVec3::from(grid.index(it.to_array())) - NUDGE).collect();
        let height = points[0].z;
        if points.iter().any(|point| (point.z - height).abs() > MOST_TILT) {
            return Err("its contours do not all lie in the slices of one grid.".to_owned());
        }
        let mut crossings = Vec::new();
        for (from, to) in points.iter().zip(points.iter().cycle().skip(1)) {
            let column = |row: u32| from.x + (to.x - from.x) * (f64::from(row) - from.y) / (to.y - from.y);
            let rows = from.y.min(to.y).ceil() as u32..(from.y.max(to.y).ceil() as u32).min(grid.size[1]);
            crossings.extend(rows.map(|row| (row, (column(row).ceil() as u32).min(grid.size[0]))));
            if crossings.len() > MOST_CROSSINGS {
                return Err("one of its contours is past the limit of a million crossings of rows.".to_owned());
            }
        }
        crossings.sort_unstable();
        Ok(Self { height, crossings })
    }

    pub(super) fn slice(&self) -> u32 {
        self.height.round() as u32
    }

    pub(super) fn is_empty(&self) -> bool {
        self.crossings.as_chunks().0.iter().all(|[start, end]| start == end)
    }
}

/// One slice of pixels, which is filled again and again.
pub(super) struct Plane {
    pixels: Vec<u8>,
    columns: usize,
}

impl Plane {
    pub(super) fn new(grid: &Grid) -> Self {
        Self { pixels: vec![0; grid.size[0] as usize * grid.size[1] as usize], columns: grid.size[0] as usize }
    }

    /// Outlines whose heights differ by more than `apart` add to each other, and make no holes.
    pub(super) fn filled<'o>(&mut self, outlines: impl Iterator<Item = &'o Outline>, apart: f64) -> &[u8] {
        self.pixels.fill(0);
        let mut outlines: Vec<_> = outlines.collect();
        outlines.sort_by(|a, b| a.height.total_cmp(&b.height).then_with(|| a.crossings.cmp(&b.crossings)));
        // A contour that is written twice is no hole in itself.
        outlines.dedup();
        for level in outlines.chunk_by(|a, b| b.height - a.height <= apart) {
            let mut crossings: Vec<_> = level.iter().flat_map(|outline| &outline.crossings).copied().collect();
            crossings.sort_unstable();
            for &[(row, start), (_, end)] in crossings.as_chunks().0 {
                self.pixels[row as usize * self.columns..][start as usize..end as usize].fill(1);
            }
        }
        &self.pixels
    }
}
