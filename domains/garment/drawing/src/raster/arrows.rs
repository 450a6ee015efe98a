//! Lines whose ink swells at both ends, as that of a grainline or a fold mark does. Places are in pixels.

use imvar_geometry::{length, stations};
use kurbo::{Point, Vec2};

use super::ink::Bitmap;
use crate::sharpen::{sharpened, simplified};

const LONGEST_HEAD_MM: f64 = 8.0;

/// The straight line or the bracket that a walk follows, if it has a head at each end.
pub(super) fn shaft(walk: &[Point], ink: &Bitmap, pixel_mm: f64) -> Option<Vec<Point>> {
    /// How far lettering that crosses a shaft, or its own head, takes the skeleton off it.
    const WOBBLE_MM: f64 = 1.5;
    const SHORTEST_MM: f64 = 24.0;
    if length(walk) * pixel_mm < SHORTEST_MM {
        return None;
    }
    let mut shaft = sharpened(&corners(walk, WOBBLE_MM / pixel_mm), 2.0 * WOBBLE_MM / pixel_mm);
    // A walk goes on into a letter that touches a head.
    for _ in 0..2 {
        let end = shaft[shaft.len() - 1];
        while let [_, .., before, _] = shaft[..]
            && before.distance(end) * pixel_mm < LONGEST_HEAD_MM
        {
            shaft.pop();
        }
        shaft.reverse();
    }
    let mut depths: Vec<_> = stations(walk, 31).map(|station| ink.depth(station.point)).collect();
    depths.sort_by(f64::total_cmp);
    let half_width = *depths.get(depths.len() / 4)?;
    if ![2, 4].contains(&shaft.len()) || shaft.first() == shaft.last() {
        return None;
    }
    if let [start, first, second, end] = shaft[..] {
        let out = (end - start).normalize().turn_90();
        let depth = out * out.dot(first.midpoint(second) - start);
        if [first - start, second - end].iter().any(|&leg| (leg - depth).length() * pixel_mm > 2.0 * WOBBLE_MM) {
            return None;
        }
        shaft = vec![start, start + depth, end + depth, end];
    }
    // The skeleton stops in the middle of a head.
    for (end, (tip, back)) in [0, shaft.len() - 1].into_iter().zip(ends(&shaft)) {
        shaft[end] = ink.end_of_ink(tip, -back, LONGEST_HEAD_MM / pixel_mm) + back * half_width;
    }
    ends(&shaft).iter().all(|&(tip, back)| has_head(tip, back, half_width, ink, pixel_mm)).then_some(shaft)
}

/// With its ends. Simplifying alone keeps some point of a bracket's long side, since all are as far from its chord.
fn corners(walk: &[Point], tolerance: f64) -> Vec<Point> {
    let mut corners = Vec::new();
    for next in simplified(walk, tolerance) {
        if let [.., before, last] = corners[..]
            && simplified(&[before, last, next], tolerance).len() == 2
        {
            corners.pop();
        }
        corners.push(next);
    }
    corners
}

/// A V for each end.
pub(super) fn heads(shaft: &[Point], pixel_mm: f64) -> [Vec<Point>; 2] {
    const HEAD_MM: Vec2 = Vec2::new(4.0, 1.5);
    ends(shaft).map(|(tip, back)| {
        let barb = |side: f64| tip + (back * HEAD_MM.x + back.turn_90() * side * HEAD_MM.y) / pixel_mm;
        vec![barb(1.0), tip, barb(-1.0)]
    })
}

/// Each with the way back along the line.
fn ends(line: &[Point]) -> [(Point, Vec2); 2] {
    let last = line.len() - 1;
    [(0, 1), (last, last - 1)].map(|(tip, before)| (line[tip], (line[before] - line[tip]).normalize()))
}

/// Whether there is ink to both sides of the shaft for longer than a line that crosses it is wide.
fn has_head(tip: Point, back: Vec2, half_width: f64, ink: &Bitmap, pixel_mm: f64) -> bool {
    /// By how much a head is wider than its shaft on each side, and for how long.
    const SWELLING_MM: (f64, f64) = (0.3, 1.2);
    let across = back.turn_90() * (half_width + SWELLING_MM.0 / pixel_mm);
    let places = (0..(LONGEST_HEAD_MM / pixel_mm) as usize).map(|step| tip + back * step as f64);
    places.filter(|&it| ink.is_ink(it + across) && ink.is_ink(it - across)).count() as f64 * pixel_mm >= SWELLING_MM.1
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_bracket_has_two_corners_though_its_long_side_wobbles() {
        let walk = [(0., 0.), (15., 0.), (16., 120.), (15., 300.), (0., 300.)].map(Point::from);
        assert_eq!(corners(&walk, 1.5), [0, 1, 3, 4].map(|at| walk[at]));
    }
}
