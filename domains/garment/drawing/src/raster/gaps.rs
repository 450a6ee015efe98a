//! Makes one line of the parts of a worn or a finely dashed one. Places are in pixels.

use imvar_geometry::{Boxes, length};
use kurbo::{Point, Rect, Vec2};

use super::lines::{Line, Look, replace};
use crate::sharpen::redrawn;

/// Between the ends of two skeletons, which each stop short of their ink.
const WIDEST_MM: f64 = 2.3;
/// The strokes of a word may line up, but not for so long.
const SHORTEST_MM: f64 = 40.3;
/// On average. A line whose parts are longer is worn.
const LONGEST_DASH_MM: f64 = 15.0;

/// An end is twice the index of its line, and one more if it is the last point.
fn place(lines: &[Line], end: usize) -> Point {
    let points = &lines[end / 2].points;
    points[end % 2 * (points.len() - 1)]
}

pub(super) fn close(lines: &mut Vec<Line>, pixel_mm: f64) {
    let (partners, mut is_passed) = (partners(lines, pixel_mm), vec![false; lines.len()]);
    let (mut is_joined, mut joined) = (is_passed.clone(), Vec::new());
    // A chain is followed from a loose end, if it has one.
    let loose = (0..partners.len()).filter(|&end| partners[end].is_none());
    for first in loose.chain(0..partners.len()) {
        let ends = std::iter::successors(Some(first), |end| partners[end ^ 1]);
        let chain: Vec<_> = ends.take_while(|end| !std::mem::replace(&mut is_passed[end / 2], true)).collect();
        let along = |&end: &usize| {
            let points = &lines[end / 2].points;
            (0..points.len()).map(move |at| points[if end.is_multiple_of(2) { at } else { points.len() - 1 - at }])
        };
        let mut points: Vec<_> = chain.iter().flat_map(along).collect();
        if chain.len() > 1 && length(&points) * pixel_mm >= SHORTEST_MM {
            points.extend(partners[first].map(|_| points[0]));
            chain.iter().for_each(|end| is_joined[end / 2] = true);
            let is_dashed = length(&points) * pixel_mm < LONGEST_DASH_MM * chain.len() as f64;
            let look = if is_dashed { Look::Dashed } else { Look::Solid };
            joined.push(Line { points: redrawn(&points, 1.0, WIDEST_MM / pixel_mm), look, ..Line::default() });
        }
    }
    replace(lines, is_joined, joined);
}

/// For each end, the one that it faces across a gap. The narrowest gaps are closed first.
fn partners(lines: &[Line], pixel_mm: f64) -> Vec<Option<usize>> {
    /// The cosine of 25°.
    const IN_LINE: f64 = 0.9;
    /// A dot has no direction.
    const DOT_MM: f64 = 1.5;
    // The last pixels of a skeleton may hook to one side.
    let outward = |end: usize| {
        let (points, tip) = (&lines[end / 2].points, place(lines, end));
        let mut inward =
            (0..points.len()).map(|at| points[if end.is_multiple_of(2) { at } else { points.len() - 1 - at }]);
        inward.find(|point| point.distance(tip) * pixel_mm > DOT_MM).map(|from| (tip - from).normalize())
    };
    let faces = |end: usize, way: Vec2| outward(end).is_none_or(|it| it.dot(way) >= IN_LINE);
    let is_open =
        |line: &Line| line.look != Look::Arrow && (line.points.len() < 4 || line.points.first() != line.points.last());
    let ends: Vec<_> = (0..2 * lines.len()).filter(|end| is_open(&lines[end / 2])).collect();
    let places = Boxes::new(ends.iter().map(|&end| Rect::from_origin_size(place(lines, end), (0.0, 0.0))));
    let near = |own: usize| {
        places.near(place(lines, own), WIDEST_MM / pixel_mm).map(|it| ends[it]).map(move |other| (own, other))
    };
    let gap = |(own, other): (usize, usize)| {
        let across = place(lines, other) - place(lines, own);
        let is_one = own / 2 < other / 2 && faces(own, across.normalize()) && faces(other, -across.normalize());
        is_one.then(|| (across.length(), own, other))
    };
    let mut gaps: Vec<_> = ends.iter().flat_map(|&end| near(end)).filter_map(gap).collect();
    gaps.sort_by(|a, b| a.0.total_cmp(&b.0).then((a.1, a.2).cmp(&(b.1, b.2))));
    let mut partners = vec![None; 2 * lines.len()];
    for (_, own, other) in gaps {
        // Both ends of a dot are near to the same line.
        let is_a_loop = partners[own ^ 1] == Some(other ^ 1) && [own, other].iter().any(|&end| outward(end).is_none());
        if partners[own].is_none() && partners[other].is_none() && !is_a_loop {
            (partners[own], partners[other]) = (Some(other), Some(own));
        }
    }
    partners
}
