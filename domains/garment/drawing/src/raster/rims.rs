//! The edge of the ink of lettering. That is the same in any two rasters of it, as its skeleton is not.

use std::collections::HashSet;

use imvar_geometry::{length, stations};
use kurbo::{Point, Vec2};

use super::ink::Bitmap;
use crate::sharpen::simplified;

/// The rings around the `drawn` ink that some lines run through the middle of, in the `thinned` bitmap. In pixels.
pub(super) fn around<'l>(
    lines: impl Iterator<Item = &'l [Point]>,
    thinned: &Bitmap,
    drawn: &Bitmap,
) -> Vec<Vec<Point>> {
    /// To the corner of a stroke, and over the twig that led there, in halves of its width.
    const REACH: f64 = 2.0;
    let mut own = Bitmap { width: drawn.width, pixels: vec![false; drawn.pixels.len()] };
    let mut inked = Vec::new();
    for line in lines {
        let along = stations(line, length(line) as usize / 2).map(|station| station.point);
        for place in along.chain(line.iter().copied()) {
            let reach = (REACH * thinned.depth(place)) as i32 + 1;
            let near =
                (-reach..=reach).flat_map(|y| (-reach..=reach).map(move |x| place + Vec2::new(x.into(), y.into())));
            let pixels = near.filter_map(|it| drawn.index(it)).filter(|&it| drawn.pixels[it]);
            inked.extend(pixels.filter(|&it| !std::mem::replace(&mut own.pixels[it], true)));
        }
    }
    let mut passed = HashSet::new();
    inked.retain(|&pixel| !own.pixels[pixel - own.width]);
    inked.into_iter().filter_map(|pixel| rim(&own, pixel, &mut passed)).collect()
}

/// Goes clockwise from a pixel's upper side. `passed` has the pixels whose upper side is in a ring already.
fn rim(ink: &Bitmap, start: usize, passed: &mut HashSet<usize>) -> Option<Vec<Point>> {
    const TOLERANCE: f64 = 0.7;
    if passed.contains(&start) {
        return None;
    }
    // A side is named by the neighbour that lies beyond it.
    let (mut pixel, mut side, mut points) = (start, 0, Vec::new());
    while side != 0 || passed.insert(pixel) {
        let around = ink.neighbours(pixel);
        points.push(ink.place(pixel).midpoint(ink.place(around[side])));
        (pixel, side) = match [around[side + 1], around[(side + 2) % 8]] {
            [diagonal, _] if ink.pixels[diagonal] => (diagonal, (side + 6) % 8),
            [_, ahead] if ink.pixels[ahead] => (ahead, side),
            _ => (pixel, (side + 2) % 8),
        };
    }
    points.push(points[0]);
    Some(simplified(&points, TOLERANCE))
}
