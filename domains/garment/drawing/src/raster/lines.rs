//! Makes smooth lines of a skeleton. Places are in pixels.

use imvar_geometry::{Boxes, Segments, bounds, length};
use kurbo::{Point, Rect};

use super::graph::Graph;
use super::ink::Bitmap;
use super::{arrows, walker};
use crate::sharpen::{redrawn, sharpened_onto, simplified, straightened};

/// The way round the smallest piece on a fold.
const SHORTEST_ROUND_MM: f64 = 150.0;
const WIDEST_ALLOWANCE_MM: f64 = 60.0;
/// How near an end is to the line that it meets.
const MEETS_MM: f64 = 1.5;

#[derive(Default)]
pub(super) struct Line {
    /// At least one.
    pub(super) points: Vec<Point>,
    pub(super) look: Look,
    /// Whether it meets no other.
    pub(super) is_apart: bool,
    pub(super) is_clutter: bool,
}

#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(super) enum Look {
    #[default]
    Solid,
    Dashed,
    /// With a head at each end.
    Arrow,
}

/// Puts some lines in the place of those that they were joined from.
pub(super) fn replace(lines: &mut Vec<Line>, is_joined: Vec<bool>, joined: Vec<Line>) {
    let mut is_joined = is_joined.into_iter();
    lines.retain(|_| is_joined.next() == Some(false));
    lines.extend(joined);
}

impl Line {
    pub(super) fn bounds(&self) -> Rect {
        bounds(self.points.iter().copied())
    }

    /// One that stands for a row of dashes.
    pub(super) fn dashed(points: &[Point], gap: f64) -> Self {
        Self { points: redrawn(points, 1.0, 2.0 * gap), look: Look::Dashed, ..Self::default() }
    }
}

/// `drawn` is the ink as the file has it.
pub(super) fn follow(graph: &Graph, drawn: &Bitmap, pixel_mm: f64) -> Vec<Line> {
    let mut walks = walker::walk_all(graph, drawn, pixel_mm);
    close_along_folds(&mut walks, pixel_mm);
    let line = |(points, is_apart): (Vec<Point>, bool)| {
        let shaft = arrows::shaft(&points, graph.ink, pixel_mm);
        Line {
            look: if shaft.is_some() { Look::Arrow } else { Look::Solid },
            points: shaft.unwrap_or_else(|| smooth(&points, graph.ink, pixel_mm)),
            is_apart,
            ..Line::default()
        }
    };
    let mut lines: Vec<_> = walks.into_iter().map(line).collect();
    land_on_long_lines(&mut lines, pixel_mm);
    lines
}

/// Thinning draws a junction towards the line that ends there, and smoothing takes the other line away from it.
/// A short line that lies in the ink of a long one is what thinning left of a crossing.
fn land_on_long_lines(lines: &mut Vec<Line>, pixel_mm: f64) {
    const MOST_PIXELS: f64 = 3.5;
    const IN_INK_PIXELS: f64 = 2.0;
    /// Longer than any notch or letter.
    const LONG_MM: f64 = 45.0;
    let is_long = |line: &Line| length(&line.points) * pixel_mm >= LONG_MM;
    let edges = Segments::of_all(lines.iter().filter(|it| is_long(it)).map(|it| it.points.iter().copied()));
    lines.retain(|line| {
        length(&line.points) > 2.0 * MOST_PIXELS || !line.points.iter().all(|&it| edges.is_within(it, IN_INK_PIXELS))
    });
    for line in lines.iter_mut().filter(|it| !is_long(it) && !it.is_apart) {
        for end in [0, line.points.len() - 1] {
            let landing = edges.nearest(line.points[end]).filter(|it| it.distance <= MOST_PIXELS);
            landing.into_iter().for_each(|it| line.points[end] = it.point);
        }
    }
}

/// A piece on the fold has one edge for its seam line and its cut line, and that runs straight on into the cut line.
/// This gives it to the seam line too.
fn close_along_folds(walks: &mut [(Vec<Point>, bool)], pixel_mm: f64) {
    let long: Vec<_> =
        (0..walks.len()).filter(|&it| walks[it].0.len() as f64 * pixel_mm >= SHORTEST_ROUND_MM).collect();
    let boxes = Boxes::new(long.iter().map(|&it| bounds(walks[it].0.iter().copied())));
    let fold_of = |line: &[Point], cut: &[Point]| {
        let (edge, ends) = (Segments::new(cut.iter().copied()), [line[line.len() - 1], line[0]]);
        let met = ends.map(|end| edge.nearest(end).filter(|it| it.distance * pixel_mm <= MEETS_MM));
        let (from, to) = (met[0]?.segment, met[1]?.segment);
        let (first, last) = (from.min(to), from.max(to));
        let is_round_its_start = cut.first() == cut.last() && 2 * (last - first) > cut.len();
        let mut fold =
            if is_round_its_start { [&cut[last..], &cut[..=first]].concat() } else { cut[first..=last].to_vec() };
        if (from > to) != is_round_its_start {
            fold.reverse();
        }
        let is_alongside = || {
            line.iter().step_by(16).all(|&it| edge.distance(it) * pixel_mm <= WIDEST_ALLOWANCE_MM || edge.encloses(it))
        };
        (length(line) > length(&fold).max((length(cut) - length(&fold)) / 2.0) && is_alongside()).then_some(fold)
    };
    for &inner in &long {
        let line = &walks[inner].0;
        let outer = boxes.near(line[0], MEETS_MM / pixel_mm).map(|it| long[it]).filter(|&it| it != inner);
        if let Some(fold) = outer.filter(|_| line.first() != line.last()).find_map(|it| fold_of(line, &walks[it].0)) {
            let start = line[0];
            walks[inner].0.extend(fold.into_iter().chain([start]));
        }
    }
}

/// Without the steps of the pixels, and with the corners that thinning rounds off.
fn smooth(points: &[Point], ink: &Bitmap, pixel_mm: f64) -> Vec<Point> {
    /// In pixels: how far a line may be from its points, and how far to either side they are averaged.
    const TOLERANCE: f64 = 0.7;
    const AROUND: usize = 2;
    const BLUNT_MM: f64 = 1.0;
    let average = |at: usize| {
        let reach = AROUND.min(at).min(points.len() - 1 - at);
        let near = &points[at - reach..=at + reach];
        // Not across the gap of a junction.
        let is_even = near.windows(2).all(|step| step[0].distance(step[1]) <= 2.0);
        if is_even {
            near.iter().fold(Point::ZERO, |sum, it| sum + it.to_vec2() / near.len() as f64)
        } else {
            points[at]
        }
    };
    let averaged: Vec<_> = (0..points.len()).map(average).collect();
    let sharper = |line: &[Point]| sharpened_onto(line, 5.0 + BLUNT_MM / pixel_mm, |corner| ink.is_ink(corner));
    // The round end of a slim dart becomes two corners, and only then one.
    simplified(&sharper(&sharper(&straightened(&averaged, TOLERANCE))), TOLERANCE)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn what_is_left_of_a_crossing_goes_and_a_notch_stays() {
        let line = |ends: [(f64, f64); 2]| Line { points: ends.map(Point::from).to_vec(), ..Line::default() };
        let [edge, remnant, notch] = [[(0., 0.), (400., 0.)], [(99., 1.), (102., -1.)], [(200., 1.), (200., 6.)]];
        let mut lines = vec![line(edge), line(remnant), line(notch)];
        land_on_long_lines(&mut lines, 0.25);
        let kept: Vec<_> = lines.into_iter().map(|it| it.points).collect();
        assert_eq!(kept, [line(edge).points, line([(200., 0.), (200., 6.)]).points]);
    }
}
