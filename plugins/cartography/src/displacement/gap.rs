//! The Hausdorff distance on the ground.
//!
//! Edges are straight in degrees, so they stay straight if degrees are merely stretched to metres. One stretch is right
//! for one latitude, so a large feature is measured band by band.

use std::collections::BTreeMap;

use geo::Distance;
use imvar_api::{Affine, Pair, Path, Point};
use imvar_geometry::{Gap, Line, Segments, farthest, globe};

use super::outline::Outline;

/// Across a band, the width of a degree changes by this share. It only sways which of two like gaps is the wider.
const BAND: f64 = 0.02;
/// Longer edges are cut to this, so that each piece lies in about one band.
const LONGEST_DEG: f64 = 0.25;

/// Along the geodesic.
pub(super) fn distance(from: Point, to: Point) -> f64 {
    let [from, to] = [from, to].map(|point| geo::Point::new(point.x, point.y.clamp(-90.0, 90.0)));
    geo::Geodesic.distance(from, to)
}

/// A quick upper bound for versions that have the same vertices, from any start and in either direction.
pub(super) fn vertex_by_vertex(pair: Pair, motion: Affine) -> Option<f64> {
    let (before, after) = (pair.baseline.paths(), pair.candidate.paths());
    if before.len() != after.len() || before.len() == 0 {
        return None;
    }
    before.zip(after).try_fold(0.0, |widest: f64, (before, after)| Some(widest.max(of_paths(before, after, motion)?)))
}

fn of_paths(before: Path, after: Path, motion: Affine) -> Option<f64> {
    let (old, new) = (before.coordinates(), after.coordinates());
    globe::vertex_by_vertex(old, new, motion, crate::displacement::ACCURACY_M).filter(|_| before.role() == after.role())
}

/// From the baseline to the candidate, in degrees, with its length in metres.
pub(super) fn widest(before: &Outline, after: &Outline, accuracy_m: f64) -> Option<Gap> {
    let gaps = directed(before, after, accuracy_m).chain(directed(after, before, accuracy_m).map(Gap::reversed));
    let widest = gaps.max_by(|a, b| a.distance.total_cmp(&b.distance))?;
    Some(Gap { distance: distance(widest.from, widest.to), ..widest })
}

/// The widest gap of each band.
fn directed(from: &Outline, to: &Outline, accuracy_m: f64) -> impl Iterator<Item = Gap> {
    let at_origin = globe::scale(from.origin.y).x;
    let mut bands: BTreeMap<i32, Vec<Line>> = BTreeMap::new();
    for line in from.edges.iter().filter(|edge| !edge.is_cut).map(|edge| edge.line) {
        let pieces = ((line.p1.y - line.p0.y).abs() / LONGEST_DEG).ceil().max(1.0);
        for piece in (0..pieces as u32).map(f64::from) {
            let piece = Line::new(line.p0.lerp(line.p1, piece / pieces), line.p0.lerp(line.p1, (piece + 1.0) / pieces));
            let is_near = (piece.p0.y - from.origin.y).abs() < BAND;
            let band = if is_near { 0.0 } else { (globe::scale(piece.midpoint().y).x / at_origin).ln() / BAND };
            bands.entry(band.round() as i32).or_default().push(piece);
        }
    }
    bands.into_values().filter_map(move |mut lines| {
        let to_metres = globe::to_metres(from.origin, lines[0].midpoint().y);
        lines.iter_mut().for_each(|line| *line = to_metres * *line);
        let gap = farthest(
            &lines,
            &Segments::of_lines(to.targets().map(|edge| to_metres * edge.line).collect()),
            accuracy_m,
        )?;
        Some(Gap { from: to_metres.inverse() * gap.from, to: to_metres.inverse() * gap.to, ..gap })
    })
}
