//! Edges that are drawn once, and belong to several outlines.

use std::collections::{BTreeMap, BTreeSet};

use imvar_drawing::TOUCHING_MM;
use imvar_geometry::{Boxes, Segments, Station, length, signed_area, stations};
use kurbo::Point;

use super::candidates::{Candidate, Closure, enclose};
use super::chains::{self, Chain, Run};
use super::graph::Graph;
use super::places::Places;
use super::recognise;
use super::scale::{CROWD, MOST, OVERSHOOT_MM, SAMPLES, Scale};
use crate::sheet::{Purpose, Stroke};

/// Closes each run whose ends lie on one other line, such as a fold or a neighbour's edge. Returns what stays open.
pub(super) fn close_along_others(
    open: &[Run],
    strokes: &[Stroke],
    scale: Scale,
    found: &mut Vec<Candidate>,
) -> Vec<Chain> {
    let lines: Vec<_> = open.iter().map(Run::joined).collect();
    // A stroke may run on past the ring that it is in, as the fold of a nest does.
    let edges = found.iter().filter(|it| it.sources.len() > 1).flat_map(|it| &it.sources).map(|&it| &strokes[it]);
    let others: Vec<_> = lines.iter().map(|it| &it.line).chain(found.iter().map(|it| &it.ring)).chain(edges).collect();
    let boxes = Boxes::new(others.iter().map(|line| line.bounds));
    let (mut is_used, mut closed) = (vec![false; open.len()], Vec::new());
    for (index, Chain { line, .. }) in lines.iter().enumerate().filter(|(_, it)| !is_a_dashed_cut_line(&it.line)) {
        let longest = length(&line.points) - scale.piece;
        let near = boxes.near(line.start(), OVERSHOOT_MM).take(CROWD);
        let near = near.filter(|&other| other != index && line.start().distance(line.end()) < longest);
        let ways = near.flat_map(|other| ways_along(others[other], line, scale).into_iter().map(move |it| (other, it)));
        let ways = ways.filter(|(_, (way, _))| length(&way.points) < longest);
        let cost = |(_, (way, misses)): &(usize, (Stroke, f64))| length(&way.points) + 2.0 * misses;
        let best = ways.min_by(|a, b| cost(a).total_cmp(&cost(b)));
        let Some((other, (way, _))) = best else { continue };

        let is_free = other < open.len();
        let fold = recognise::straight(&way).filter(|_| is_free && way.pen.is_dashed() && !line.pen.is_dashed());
        let is_whole = is_free && length(&others[other].points) - length(&way.points) <= 2.0 * OVERSHOOT_MM;
        if let Some(mut ring) = completed(&open[index], way, scale) {
            is_used[index] = true;
            if is_whole {
                is_used[other] = true;
                ring.sources.extend(lines[other].sources.iter().filter(|&&it| strokes[it].pen.said().is_none()));
            }
            closed.push(Candidate { fold, closure: if is_free { Closure::OnePen } else { Closure::Borrowed }, ..ring });
        }
    }
    found.extend(closed);
    open.iter().zip(is_used).filter(|(_, is_used)| !is_used).flat_map(|(run, _)| run.parts.clone()).collect()
}

/// Such a line is known for what it is, and needs no closing.
pub(super) fn is_a_dashed_cut_line(line: &Stroke) -> bool {
    line.pen.hint == Some(Purpose::CutLine) && line.pen.is_dashed()
}

/// A ring with one stretch replaced by a run that is about as long and ends on it, as a size does that draws only what
/// differs.
pub(super) fn spliced(ring: &Stroke, run: &Run, scale: Scale) -> Option<Candidate> {
    let (line, whole) = (run.joined().line, length(&ring.points));
    let likeness = |kept: &Stroke| {
        let ratio = (whole - length(&kept.points)) / length(&line.points);
        ratio.min(ratio.recip())
    };
    let ways = ways_along(ring, &line, scale).into_iter().map(|(way, _)| way);
    completed(run, ways.filter(|it| likeness(it) >= MOST).max_by(|a, b| likeness(a).total_cmp(&likeness(b)))?, scale)
}

fn completed(run: &Run, way: Stroke, scale: Scale) -> Option<Candidate> {
    let mut lines = run.parts.clone();
    lines.push(Chain { line: way, sources: Vec::new() });
    let mut ring = enclose(&mut lines, Closure::OnePen, scale).into_iter().max_by(|a, b| a.area.total_cmp(&b.area))?;
    ring.ring.pen = run.parts[0].line.pen.clone();
    Some(ring)
}

/// The stretches of a line between the ends of another, if both meet it, and by how much they miss it. A ring has two.
fn ways_along(other: &Stroke, line: &Stroke, scale: Scale) -> Vec<(Stroke, f64)> {
    let edge = other.edge();
    let feet = chains::tails(line).map(|tail| {
        let mut first = f64::INFINITY;
        edge.crossings(tail, |hit| first = first.min(hit.along));
        let end =
            if first <= 1.0 && !edge.is_within(tail.p0, TOUCHING_MM) { tail.p0.lerp(tail.p1, first) } else { tail.p0 };
        edge.nearest(end).filter(|it| it.distance <= scale.gap)
    });
    let [Some(mut from), Some(mut to)] = feet else { return Vec::new() };
    let along = |segment: usize, point: Point| (segment, other.points[segment].distance(point));
    if along(from.segment, from.point) > along(to.segment, to.point) {
        (from, to) = (to, from);
    }
    let between = [&[from.point], &other.points[from.segment + 1..=to.segment], &[to.point]].concat();
    let around = [&[to.point], &other.points[to.segment + 1..], &other.points[..=from.segment], &[from.point]];
    let ways = [between].into_iter().chain(other.is_ring().then(|| around.concat()));
    ways.map(|points| Stroke::new(points, 1, other.pen.clone()))
        .filter(|way| way.points.len() > 1)
        .map(|way| (way, from.distance + to.distance))
        .collect()
}

/// Divides each ring that is drawn in parts along the lines across it, where those keep two titles apart.
pub(super) fn divide(found: &mut Vec<Candidate>, lines: &[&Chain], strokes: &[Stroke], titles: &Places, scale: Scale) {
    let boxes = Boxes::new(lines.iter().map(|it| it.line.bounds));
    for whole in std::mem::take(found) {
        let could_be = whole.sources.len() > 1 && titles.within(whole.ring.bounds).nth(1).is_some();
        let near = boxes.overlapping(whole.ring.bounds).take_while(|_| could_be).map(|index| lines[index]);
        let near: Vec<_> = near.filter(|it| it.line.size() > scale.notch).collect();
        let mut parts = faces(&whole.ring, &near, scale);
        let across = dividing(near.clone(), &parts, titles.within(whole.ring.bounds));
        if across.len() < near.len() {
            parts = faces(&whole.ring, &across, scale);
        }
        parts.retain(|face| titles.has_one_in(&Segments::new(face.iter().copied())));
        if parts.len() < 2 {
            found.push(whole);
            continue;
        }
        let sources: Vec<_> = across.iter().flat_map(|it| &it.sources).chain(&whole.sources).copied().collect();
        let places = Boxes::new(sources.iter().map(|&source| strokes[source].bounds));
        let segments = whole.ring.segments.div_ceil(parts.len()) + 1;
        found.extend(parts.into_iter().map(|face| {
            let line = Stroke::new(face, segments, whole.ring.pen.clone());
            let sources = places.overlapping(line.bounds.inflate(scale.gap, scale.gap)).map(|it| sources[it]).collect();
            Candidate { gap: whole.gap, ..Candidate::new(Chain { line, sources }, whole.closure) }
        }));
    }
}

/// None if there are no lines across the ring.
fn faces(ring: &Stroke, across: &[&Chain], scale: Scale) -> Vec<Vec<Point>> {
    let lines: Vec<_> = across.iter().map(|it| &it.line).chain([ring]).collect();
    if across.is_empty() { Vec::new() } else { Graph::new(&lines, scale.gap).faces }
}

/// The lines that are needed to keep titles apart. The others are inner lines, and the shortest are the likeliest.
fn dividing<'c>(
    mut across: Vec<&'c Chain>,
    faces: &[Vec<Point>],
    titles: impl Iterator<Item = Point>,
) -> Vec<&'c Chain> {
    // A face may lie in another, so a place is in the smallest that is around it.
    let mut faces: Vec<_> = faces.iter().collect();
    faces.sort_by(|a, b| signed_area(a).abs().total_cmp(&signed_area(b).abs()));
    let faces: Vec<_> = faces.into_iter().map(|face| Segments::new(face.iter().copied())).collect();
    let boxes = Boxes::new(faces.iter().map(Segments::bounds));
    let face_at = |place: Point| boxes.near(place, 0.0).filter(|&face| faces[face].encloses(place)).min();
    let with_title: BTreeSet<_> = titles.filter_map(face_at).collect();

    // Taking a line away merges the faces on its two sides. A face with a title stands for all that merged with it.
    let mut merged_into: Vec<_> = (0..faces.len()).collect();
    across.sort_by(|a, b| a.line.size().total_cmp(&b.line.size()));
    across.retain(|it| {
        let mut merged = BTreeMap::<usize, usize>::new();
        for Station { point, heading, .. } in stations(&it.line.points, SAMPLES) {
            let root = |face| {
                let next =
                    |face: &usize| Some(*merged.get(face).unwrap_or(&merged_into[*face])).filter(|it| it != face);
                std::iter::successors(Some(face), next).last().unwrap_or(face)
            };
            match [-TOUCHING_MM, TOUCHING_MM].map(|side| face_at(point + heading.turn_90() * side).map(root)) {
                [Some(a), Some(b)] if a != b && with_title.contains(&a) && with_title.contains(&b) => return true,
                [Some(a), Some(b)] if with_title.contains(&a) => merged.insert(b, a),
                [Some(a), Some(b)] => merged.insert(a, b),
                _ => None,
            };
        }
        merged.into_iter().for_each(|(face, into)| merged_into[face] = into);
        false
    });
    across
}
