//! Sorts out the short lines of a raster: the dashes of one line, the letters of a text, or marks of their own.

use imvar_geometry::{Boxes, Segments, bounds, length};
use kurbo::{Point, Rect};

use super::lines::Line;
use crate::diagonal;

/// No letter is larger, nor any part of a logo.
const LARGEST_MM: f64 = 40.3;

pub(super) fn sort(lines: &mut Vec<Line>, pixel_mm: f64) {
    join_dashes(lines, pixel_mm);
    mark_crowds(lines, pixel_mm);
    mark_contours(lines, pixel_mm);
}

fn area(line: &Line) -> Rect {
    bounds(line.points.iter().copied())
}

/// Makes one line of each row of short, straight lines that are alike and evenly spaced.
fn join_dashes(lines: &mut Vec<Line>, pixel_mm: f64) {
    const FEWEST: usize = 8;
    const LONGEST_MM: f64 = 12.0;
    /// The cosine of 35°.
    const IN_LINE: f64 = 0.82;
    let is_a_dash =
        |line: &Line| line.is_apart && line.points.len() <= 3 && length(&line.points) * pixel_mm <= LONGEST_MM;
    let dashes: Vec<_> = (0..lines.len()).filter(|&it| is_a_dash(&lines[it])).collect();
    let centres: Vec<Point> = dashes.iter().map(|&it| area(&lines[it]).center()).collect();
    let lengths: Vec<_> = dashes.iter().map(|&it| length(&lines[it].points)).collect();
    let boxes = Boxes::new(centres.iter().map(|&it| Rect::from_points(it, it)));
    let mut is_taken = vec![false; dashes.len()];
    let mut joined = Vec::new();
    for first in 0..dashes.len() {
        let is_like = |other: usize| (lengths[other] - lengths[first]).abs() <= 3.0 + lengths[first] / 3.0;
        let nearest = |from: Point, reach: f64, is_free: &dyn Fn(usize) -> bool| {
            let near = boxes.near(from, reach).filter(|&it| !is_taken[it] && is_like(it) && is_free(it));
            near.min_by(|&a, &b| centres[a].distance(from).total_cmp(&centres[b].distance(from)))
        };
        let second = nearest(centres[first], 3.0 * lengths[first] + 2.0 / pixel_mm, &|it| it != first);
        let Some(second) = second.filter(|_| !is_taken[first]) else { continue };
        let (mut row, pitch) = (vec![first, second], centres[first].distance(centres[second]));
        for _ in 0..2 {
            while let [.., before, last] = row[..] {
                let heading = (centres[last] - centres[before]).normalize();
                let goes_on = |it: usize| {
                    let step = centres[it] - centres[last];
                    it != row[0]
                        && it != last
                        && step.normalize().dot(heading) >= IN_LINE
                        && (step.length() - pitch).abs() <= 2.0 + pitch / 5.0
                };
                let Some(next) =
                    nearest(centres[last] + heading * pitch, pitch, &goes_on).filter(|_| row.len() <= dashes.len())
                else {
                    break;
                };
                row.push(next);
            }
            row.reverse();
        }
        if row.len() >= FEWEST {
            row.iter().for_each(|&it| is_taken[it] = true);
            joined.push(Line::dashed(&row.iter().map(|&it| centres[it]).collect::<Vec<_>>(), pitch));
        }
    }
    let mut is_gone = vec![false; lines.len()];
    dashes.into_iter().zip(is_taken).for_each(|(line, is_taken)| is_gone[line] = is_taken);
    let mut is_gone = is_gone.into_iter();
    lines.retain(|_| is_gone.next() == Some(false));
    lines.extend(joined);
}

/// Short lines that crowd together are lettering or a picture, unless each of them is a notch on a long line.
fn mark_crowds(lines: &mut [Line], pixel_mm: f64) {
    const FEWEST: usize = 3;
    /// Letters are no further apart than this, and a share of their size.
    const APART: (f64, f64) = (1.5, 0.2);
    const TOUCHES_MM: f64 = 0.7;
    let (short, long): (Vec<_>, Vec<_>) =
        (0..lines.len()).partition(|&it| diagonal(area(&lines[it])) * pixel_mm <= LARGEST_MM);
    let edges = Segments::of_all(long.iter().map(|&it| lines[it].points.iter().copied()));
    let surroundings = |line: &Line| {
        let reach = APART.0 / pixel_mm + APART.1 * diagonal(area(line));
        area(line).inflate(reach, reach)
    };
    let areas: Vec<_> = short.iter().map(|&it| surroundings(&lines[it])).collect();
    let (mut waiting, mut is_taken) = (Boxes::new(areas.iter().copied()), vec![false; short.len()]);
    for first in 0..short.len() {
        let (mut crowd, mut next) = (Vec::new(), vec![first]);
        while let Some(index) = next.pop() {
            if !std::mem::replace(&mut is_taken[index], true) {
                crowd.push(short[index]);
                next.extend(waiting.drain(areas[index]));
            }
        }
        let is_a_notch =
            |&it: &usize| lines[it].points.iter().any(|&point| edges.distance(point) * pixel_mm <= TOUCHES_MM);
        if crowd.len() >= FEWEST && !crowd.iter().all(is_a_notch) {
            crowd.into_iter().for_each(|it| lines[it].is_clutter = true);
        }
    }
}

/// A winding line that many strokes of a picture end on is part of that picture.
fn mark_contours(lines: &mut [Line], pixel_mm: f64) {
    const FEWEST_ENDS: usize = 6;
    const MEETS_MM: f64 = 1.0;
    const FEWEST_POINTS: usize = 10;
    let crowded = lines.iter().filter(|line| line.is_clutter);
    let ends: Vec<_> = crowded.flat_map(|line| [line.points[0], line.points[line.points.len() - 1]]).collect();
    let places = Boxes::new(ends.iter().map(|&end| Rect::from_points(end, end)));
    let could_be =
        |it: &&mut Line| it.points.len() >= FEWEST_POINTS && diagonal(area(it)) * pixel_mm <= 1.5 * LARGEST_MM;
    for line in lines.iter_mut().filter(|it| !it.is_clutter).filter(could_be) {
        let own = Segments::new(line.points.iter().copied());
        let met = places.overlapping(area(line)).filter(|&it| own.distance(ends[it]) * pixel_mm <= MEETS_MM);
        line.is_clutter = met.count() >= FEWEST_ENDS;
    }
}
