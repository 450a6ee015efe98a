//! Reduces a channel by area, as a renderer would have drawn it at the smaller size.
//!
//! The filters of `image` blur more than that, and its `thumbnail` takes whole pixels only.

use image::GrayImage;

/// For each new pixel along one axis: the first old one that it covers, and the share of each from there on.
fn shares(old: u32, new: u32) -> Vec<(usize, Vec<f32>)> {
    let step = f64::from(old) / f64::from(new);
    let covered = |index: u32| {
        let (start, end) = (f64::from(index) * step, f64::from(index + 1) * step);
        let pixels = start as usize..(end.ceil() as usize).min(old as usize);
        let share = |pixel: usize| ((end.min(pixel as f64 + 1.0) - start.max(pixel as f64)) / step) as f32;
        (pixels.start, pixels.map(share).collect())
    };
    (0..new).map(covered).collect()
}

pub(crate) fn by_area(plane: &GrayImage, [width, height]: [u32; 2]) -> GrayImage {
    let (old_width, columns) = (plane.width() as usize, shares(plane.width(), width));
    let (mut sums, mut reduced) = (vec![0.0; old_width], Vec::with_capacity(width as usize * height as usize));
    for (first, weights) in shares(plane.height(), height) {
        sums.fill(0.0);
        for (row, weight) in plane.as_raw()[first * old_width..].chunks_exact(old_width).zip(weights) {
            sums.iter_mut().zip(row).for_each(|(sum, &level)| *sum += weight * f32::from(level));
        }
        reduced.extend(columns.iter().map(|(first, weights)| {
            sums[*first..].iter().zip(weights).fold(0.5, |total, (sum, weight)| total + sum * weight) as u8
        }));
    }
    GrayImage::from_raw(width, height, reduced).unwrap_or_default()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_new_pixel_is_the_mean_of_what_it_covers() {
        let plane = GrayImage::from_raw(3, 2, vec![0, 90, 180, 60, 90, 240]).unwrap();
        // The columns are 30, 90 and 210, and each new pixel has one and a half of them.
        assert_eq!(by_area(&plane, [2, 1]).into_raw(), [50, 170]);
    }
}
