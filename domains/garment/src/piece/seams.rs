//! Splits an outline into seams at its corners, and names them.

use std::collections::HashMap;
use std::f64::consts::FRAC_PI_4;

use imvar_geometry::{Segments, corners, signed_area, stations};
use kurbo::{Point, Vec2};

use super::Piece;
use crate::conventions::Conventions;

/// CAD systems export curves with kinks of up to 20°, and a seam ends in a much sharper turn.
const CORNER_DEG: f64 = 25.0;
/// Turns this near each other are one corner, and a named seam this near the outline is on it.
const REACH_MM: f64 = 0.5;
/// An outline with more corners is pinked or scalloped, and counts as one seam.
const MOST_SEAMS: usize = 200;
const BOTTOM: &str = "bottom edge";

pub(super) struct Seam {
    pub(super) name: String,
    /// At least two.
    pub(super) points: Vec<Point>,
}

/// The seams, clockwise from the bottom edge. `up` is a unit vector.
pub(super) fn split(piece: &Piece, name: &str, up: Vec2, conventions: &Conventions) -> Vec<Seam> {
    let mut ring = piece.outline.points.clone();
    if signed_area(&ring) > 0.0 {
        ring.reverse();
    }
    let traces: Vec<_> =
        piece.named_seams.iter().map(|(name, line)| (name, Segments::new(line.points.iter().copied()))).collect();
    let named_ends = piece.named_seams.iter().take(MOST_SEAMS).flat_map(|(_, line)| [line.start(), line.end()]);
    let named_ends: Vec<_> = named_ends.filter_map(|end| make_vertex(&mut ring, end)).collect();

    let mut breaks = corners(&ring, CORNER_DEG.to_radians(), REACH_MM);
    for end in named_ends {
        if breaks.iter().all(|&index| ring[index].distance(end) > REACH_MM) {
            breaks.extend(ring.iter().position(|&vertex| vertex == end));
        }
    }
    breaks.sort_unstable();
    if breaks.is_empty() || breaks.len() > MOST_SEAMS {
        breaks = vec![0];
    }

    let mut seams: Vec<_> =
        cut(&ring, &breaks).map(|points| Seam { name: given_name(&points, &traces), points }).collect();
    join_namesakes(&mut seams);
    let bottom = bottom(&seams, up);
    seams.rotate_left(bottom);

    let listed = conventions.seam_names(name, seams.len());
    let names = listed.map_or_else(|| stock_names(&seams, name, up), <[_]>::to_vec);
    for (seam, name) in seams.iter_mut().zip(names).filter(|(seam, _)| seam.name.is_empty()) {
        seam.name = name;
    }
    seams
}

/// The vertex of the ring at a place on it, which is put in if there is none.
fn make_vertex(ring: &mut Vec<Point>, place: Point) -> Option<Point> {
    let nearest = Segments::new(ring.iter().copied()).nearest(place).filter(|nearest| nearest.distance <= REACH_MM)?;
    let existing = ring[nearest.segment..].iter().take(2).find(|vertex| vertex.distance(nearest.point) < 0.02).copied();
    existing.or_else(|| {
        ring.insert(nearest.segment + 1, nearest.point);
        Some(nearest.point)
    })
}

fn cut(ring: &[Point], breaks: &[usize]) -> impl Iterator<Item = Vec<Point>> {
    let across_the_start = [&ring[breaks[breaks.len() - 1]..], &ring[1..=breaks[0]]].concat();
    breaks.windows(2).map(|ends| ring[ends[0]..=ends[1]].to_vec()).chain([across_the_start])
}

/// The name that the file gives to a stretch, or nothing.
fn given_name(points: &[Point], named: &[(&String, Segments)]) -> String {
    let traces = |line: &Segments| stations(points, 2).all(|station| line.is_within(station.point, REACH_MM));
    named.iter().find(|(_, line)| traces(line)).map(|(name, _)| (*name).clone()).unwrap_or_default()
}

/// A named seam may go around a corner.
fn join_namesakes(seams: &mut Vec<Seam>) {
    let count = seams.len();
    let start = (0..count).find(|&index| seams[index].name != seams[(index + count - 1) % count].name);
    seams.rotate_left(start.unwrap_or_default());
    seams.dedup_by(|next, seam| {
        let is_one = !seam.name.is_empty() && seam.name == next.name;
        seam.points.extend(next.points.iter().skip(1).filter(|_| is_one));
        is_one
    });
}

impl Seam {
    fn chord(&self) -> Vec2 {
        self.points[self.points.len() - 1] - self.points[0]
    }

    fn middle(&self) -> Vec2 {
        self.points[0].to_vec2() + self.chord() / 2.0
    }

    /// The way that it faces, in eighths of a turn clockwise from down.
    fn facing(&self, up: Vec2) -> f64 {
        let outward = self.chord().turn_90();
        (up.cross(outward).atan2(-up.dot(outward)) / FRAC_PI_4).rem_euclid(8.0)
    }
}

/// The lowest seam that faces down. If a dart splits that edge, it is the part on the right, however the body varies.
fn bottom(seams: &[Seam], up: Vec2) -> usize {
    const ABOUT_AS_LOW: f64 = 0.1;
    let height = |index: usize| seams[index].middle().dot(up);
    let faces_down = |index: &usize| !(1.0..7.0).contains(&seams[*index].facing(up));
    let mut candidates: Vec<_> = (0..seams.len()).filter(faces_down).collect();
    if candidates.is_empty() {
        candidates.extend(0..seams.len());
    }
    let lowest = candidates.iter().map(|&index| height(index)).fold(f64::INFINITY, f64::min);
    let highest = (0..seams.len()).map(height).fold(lowest, f64::max);
    let low = candidates.into_iter().filter(|&index| height(index) <= lowest + ABOUT_AS_LOW * (highest - lowest));
    low.max_by(|&a, &b| seams[a].middle().cross(up).total_cmp(&seams[b].middle().cross(up))).unwrap_or_default()
}

/// The side that a seam is on, from the way that it faces in eighths of a turn.
fn side(facing: f64) -> &'static str {
    /// 32°. Shoulders and back necks slope less, and front necks and armholes more, on bodies of any build.
    const LEVEL: f64 = 0.71;
    match facing {
        _ if !(LEVEL..8.0 - LEVEL).contains(&facing) => BOTTOM,
        _ if (facing - 4.0).abs() <= LEVEL => "top edge",
        ..4.0 => "left edge",
        _ => "right edge",
    }
}

/// Names by the way that each seam faces. Several that face one way are numbered, from the first that faces down.
fn stock_names(seams: &[Seam], piece: &str, up: Vec2) -> Vec<String> {
    let count = seams.len();
    let is_sleeve = piece.to_lowercase().ends_with("sleeve");
    let starts_dart = |index: usize| {
        let (down, back) = (seams[index % count].chord(), seams[(index + 1) % count].chord());
        // A clockwise ring turns left at the tip of a dart, and by most of a half turn.
        let is_hairpin = down.dot(back) < -0.7 * down.length() * back.length();
        is_hairpin
            && down.cross(back) >= 0.0
            && (down.length() - back.length()).abs() < 0.2 * down.length()
            && count > 3
    };
    let word = |index: usize| match side(seams[index].facing(up)) {
        _ if !seams[index].name.is_empty() => "",
        _ if count == 1 => "edge",
        _ if starts_dart(index) || starts_dart(index + count - 1) => "dart leg",
        BOTTOM if is_sleeve => "hem",
        "top edge" if is_sleeve => "cap",
        facing => facing,
    };
    let first = (0..count).find(|&index| side(seams[index].facing(up)) == BOTTOM).unwrap_or_default();
    let words: Vec<_> = (first..count).chain(0..first).map(word).collect();
    let mut seen = HashMap::new();
    let numbered = |&word: &&'static str| {
        let number = seen.entry(word).and_modify(|number| *number += 1).or_insert(1);
        if words.iter().filter(|&&other| other == word).count() > 1 {
            format!("{word} {number}")
        } else {
            word.to_owned()
        }
    };
    let mut names: Vec<_> = words.iter().map(numbered).collect();
    names.rotate_right(first);
    names
}
