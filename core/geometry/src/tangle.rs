//! How much of a ring is turned inside out or covered twice.

use kurbo::{Line, Point};

use crate::Segments;

/// Past this many strips the area is estimated from an even choice of them, which bounds the work on a scribble.
const MOST_STRIPS: usize = 4096;

/// The part of the plane that a ring winds around backwards, or more than once.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Tangle {
    /// Its area.
    pub area: f64,
    /// A place in it.
    pub at: Point,
}

/// The loops of a ring that crosses itself; `None` if it has none.
///
/// Counting crossings would not do: the two sides of a slit cross wherever rounding has it, and enclose nothing.
///
/// ```
/// # use imvar_geometry::{Segments, tangle};
/// # use kurbo::Point;
/// let bow_tie = [(0.0, 0.0), (30.0, 15.0), (30.0, -5.0), (0.0, 10.0), (0.0, 0.0)].map(Point::from);
/// assert!((tangle(&Segments::new(bow_tie)).unwrap().area - 50.0).abs() < 1e-9);
/// ```
pub fn tangle(ring: &Segments) -> Option<Tangle> {
    let lines = ring.lines();
    let mut levels = if ring.may_cross_itself() { crossing_levels(ring) } else { Vec::new() };
    if levels.is_empty() {
        return None;
    }
    levels.extend(lines.iter().map(|line| line.p0.y));
    levels.sort_by(f64::total_cmp);
    let levels: Vec<_> = levels.iter().step_by(levels.len().div_ceil(MOST_STRIPS)).collect();

    let twice_area: f64 = lines.iter().map(|line| (line.p0 - lines[0].p0).cross(line.p1 - lines[0].p0)).sum();
    let (left, right) = (ring.bounds().x0 - 1.0, ring.bounds().x1 + 1.0);
    let (mut area, mut largest) = (0.0, (0.0, Point::ZERO));
    // Between two levels every width changes linearly, so the width halfway up gives the exact area.
    for strip in levels.windows(2) {
        let (y, height) = (strip[0].midpoint(*strip[1]), strip[1] - strip[0]);
        let mut hits = Vec::new();
        ring.crossings(Line::new((left, y), (right, y)), |hit| hits.push(hit));
        hits.sort_by(|a, b| a.along.total_cmp(&b.along));
        let mut winding = 0;
        for span in hits.windows(2) {
            winding += if span[0].leftward == (twice_area < 0.0) { 1 } else { -1 };
            if !(0..=1).contains(&winding) {
                let [from, to] = [span[0], span[1]].map(|hit| left + hit.along * (right - left));
                let piece = (to - from) * height;
                area += piece;
                if piece > largest.0 {
                    largest = (piece, Point::new(from.midpoint(to), y));
                }
            }
        }
    }
    (area > 0.0).then_some(Tangle { area, at: largest.1 })
}

/// The heights at which segments that are not neighbours meet.
fn crossing_levels(ring: &Segments) -> Vec<f64> {
    let count = ring.lines().len();
    let mut levels = Vec::new();
    for (index, &line) in ring.lines().iter().enumerate() {
        ring.crossings(line, |hit| {
            if (2..count - 1).contains(&hit.segment.abs_diff(index)) {
                levels.push(line.p0.lerp(line.p1, hit.along).y);
            }
        });
        if levels.len() > MOST_STRIPS {
            break;
        }
    }
    levels
}

#[cfg(test)]
mod tests {
    use super::*;

    fn area<const N: usize>(corners: [(f64, f64); N]) -> f64 {
        let ring = corners.into_iter().chain([corners[0]]).map(Point::from);
        tangle(&Segments::new(ring)).map_or(0.0, |tangle| tangle.area)
    }

    #[test]
    fn a_slit_to_a_hole_is_no_tangle() {
        let keyhole =
            [(0., 0.), (5., 0.), (5., 3.), (4., 5.), (6., 5.), (5., 3.), (5., 0.), (9., 0.), (9., 9.), (0., 9.)];
        assert!(area(keyhole) < 1e-9);
    }

    #[test]
    fn an_overlap_counts_like_a_twist_in_either_direction() {
        let mut curl = [(0., 0.), (10., 0.), (10., 10.), (2., 10.), (2., 6.), (6., 6.), (6., 12.), (0., 12.)];
        assert!((area(curl) - 16.0).abs() < 1e-9, "{}", area(curl));
        curl.reverse();
        assert!((area(curl) - 16.0).abs() < 1e-9);
    }
}
