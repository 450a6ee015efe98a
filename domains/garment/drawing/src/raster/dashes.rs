//! Makes one line of each row of short, straight lines that are alike and evenly spaced. Places are in pixels.

use imvar_geometry::{Boxes, length};
use kurbo::{Point, Rect, Vec2};

use super::ink::Bitmap;
use super::lines::{Line, replace};

/// The dots and stems of a word may line up, but not so many.
const FEWEST: usize = 8;
const LONGEST_MM: f64 = 12.0;
/// The space between the dots of a dotted line, which have no length to go by.
const DOTS_APART_MM: f64 = 3.5;
/// As wide as a symbol, or a word that a line crosses at a slant.
const MOST_HIDDEN_MM: f64 = 30.0;

pub(super) fn join(lines: &mut Vec<Line>, ink: &Bitmap, pixel_mm: f64) {
    let is_a_dash =
        |line: &Line| line.is_apart && line.points.len() <= 3 && length(&line.points) * pixel_mm <= LONGEST_MM;
    let places: Vec<_> = (0..lines.len()).filter(|&it| is_a_dash(&lines[it])).collect();
    let centres: Vec<_> = places.iter().map(|&it| lines[it].bounds().center()).collect();
    let mut dashes = Dashes {
        lengths: places.iter().map(|&it| length(&lines[it].points)).collect(),
        boxes: Boxes::new(centres.iter().map(|&it| Rect::from_points(it, it))),
        is_taken: vec![false; places.len()],
        centres,
        ink,
        pixel_mm,
    };
    let joined = (0..places.len()).filter_map(|first| dashes.take_row(first)).collect();
    let mut is_joined = vec![false; lines.len()];
    places.into_iter().zip(dashes.is_taken).for_each(|(line, is_taken)| is_joined[line] = is_taken);
    replace(lines, is_joined, joined);
}

struct Dashes<'i> {
    centres: Vec<Point>,
    lengths: Vec<f64>,
    boxes: Boxes,
    is_taken: Vec<bool>,
    ink: &'i Bitmap,
    pixel_mm: f64,
}

/// What the dashes of one line have in common.
#[derive(Clone, Copy)]
struct Pattern {
    length: f64,
    /// From one centre to the next.
    pitch: f64,
}

impl Dashes<'_> {
    fn take_row(&mut self, first: usize) -> Option<Line> {
        let (centre, length) = (self.centres[first], self.lengths[first]);
        let reach = 3.0 * length + DOTS_APART_MM / self.pixel_mm;
        let second = self.nearest(centre, reach, length, |it| it != first).filter(|_| !self.is_taken[first])?;
        let pattern = Pattern { length, pitch: centre.distance(self.centres[second]) };
        let mut row = vec![first, second];
        row.iter().for_each(|&it| self.is_taken[it] = true);
        // The first end is tried again, since only a row that is long enough goes on under other ink.
        for _ in 0..3 {
            while let Some(next) = self.onward(&row, pattern) {
                self.is_taken[next] = true;
                row.push(next);
            }
            row.reverse();
        }
        if row.len() < FEWEST {
            row.iter().for_each(|&it| self.is_taken[it] = false);
            return None;
        }
        let mut points: Vec<_> = row.iter().map(|&it| self.centres[it]).collect();
        for _ in 0..2 {
            points.extend(self.landing(&points, pattern));
            points.reverse();
        }
        Some(Line::dashed(&points, pattern.pitch))
    }

    fn onward(&self, row: &[usize], pattern: Pattern) -> Option<usize> {
        let back = |steps: usize| self.centres[row[row.len().saturating_sub(steps + 1)]];
        self.next(back(0), (back(0) - back(1)).normalize(), pattern).or_else(|| {
            (row.len() >= FEWEST).then(|| self.beyond_other_ink(back(0), (back(0) - back(3)).normalize(), pattern))?
        })
    }

    fn next(&self, last: Point, heading: Vec2, Pattern { length, pitch }: Pattern) -> Option<usize> {
        /// The cosine of 35°.
        const IN_LINE: f64 = 0.82;
        self.nearest(last + heading * pitch, pitch, length, |it| {
            let step = self.centres[it] - last;
            step.normalize().dot(heading) >= IN_LINE && (step.length() - pitch).abs() <= 2.0 + pitch / 5.0
        })
    }

    /// The dash at which a row comes out from under lettering or a symbol. Where the paper is bare, the row has ended.
    fn beyond_other_ink(&self, last: Point, heading: Vec2, pattern: Pattern) -> Option<usize> {
        /// The cosine of 15°.
        const IN_LINE: f64 = 0.966;
        self.nearest(last, MOST_HIDDEN_MM / self.pixel_mm, pattern.length, |it| {
            let (beyond, way) = (self.centres[it], (self.centres[it] - last).normalize());
            let goes_on = |next: usize| (self.centres[next] - beyond).normalize().dot(way) >= IN_LINE;
            let is_inked = || {
                let steps: Vec<_> =
                    (0..last.distance(beyond) as usize).map(|it| self.ink.is_ink(last + way * it as f64)).collect();
                steps.split(|&is_ink| is_ink).all(|bare| bare.len() as f64 <= pattern.pitch)
            };
            way.dot(heading) >= IN_LINE && self.next(beyond, way, pattern).is_some_and(goes_on) && is_inked()
        })
    }

    /// Where a row meets the line that it ends on. Its last dash is merged with that, or the line is in its last gap.
    fn landing(&self, row: &[Point], Pattern { pitch, .. }: Pattern) -> Option<Point> {
        let (last, before) = (row[row.len() - 1], row[row.len() - 3]);
        let heading = (last - before).normalize();
        let ahead = (0..=(1.25 * pitch) as usize).map(|step| last + heading * step as f64);
        let met = ahead.skip_while(|&it| self.ink.is_ink(it)).find(|&it| self.ink.is_ink(it))?;
        Some(met.midpoint(self.ink.end_of_ink(met, heading, pitch)))
    }

    /// The nearest free dash of about this length for which a test holds.
    fn nearest(&self, from: Point, reach: f64, length: f64, test: impl Fn(usize) -> bool) -> Option<usize> {
        let is_like = |it: usize| (self.lengths[it] - length).abs() <= 3.0 + length / 3.0;
        let near = self.boxes.near(from, reach).filter(|&it| !self.is_taken[it] && is_like(it) && test(it));
        near.min_by(|&a, &b| self.centres[a].distance(from).total_cmp(&self.centres[b].distance(from)))
    }
}
