//! Rings that a file does not quite draw: with small gaps and overshoots at their corners, or open along a fold.

use std::rc::Rc;

use imvar_drawing::{StrokeStyle, TOUCHING_MM};
use imvar_geometry::{Boxes, Segments, length};
use kurbo::{Line, Point};

use super::{Sizes, chains, extract, recognise};
use crate::sheet::Stroke;

/// A hand on a mouse misses a corner by up to this.
const GAP_MM: f64 = 2.05;
/// A draughtsman draws past a corner by up to this.
const OVERSHOOT_MM: f64 = 25.7;

/// How a ring came about.
#[derive(Debug)]
pub(crate) struct Mending {
    /// The strokes as the file has them. They are what counts if the ring bounds no piece after all.
    sources: Vec<Stroke>,
    /// What was cut off them.
    pub(crate) trimmings: Vec<Stroke>,
    /// The widest gap that was bridged.
    pub(crate) gap: f64,
    /// The edge that was open.
    pub(crate) fold: Option<Line>,
}

pub(super) fn undo(mut stroke: Stroke) -> Vec<Stroke> {
    stroke.pen.mending.take().map_or_else(|| vec![stroke], |mending| mending.sources.clone())
}

/// Where an end of a stroke meets another.
#[derive(Clone, Copy)]
struct Corner {
    at: Point,
    /// The segment that it is on, counted from that end; `None` if the stroke ends there as it is drawn.
    segment: Option<usize>,
    gap: f64,
}

/// Takes the rings out of open strokes whose ends nearly meet, or cross.
pub(super) fn at_corners(open: &mut Vec<Stroke>, sizes: Sizes) -> Vec<Stroke> {
    let corners = corners(open, sizes);
    if corners.iter().flatten().all(|corner| corner.segment.is_none()) {
        return Vec::new();
    }
    let (trimmed, trimmings): (Vec<_>, Vec<_>) =
        open.iter().zip(corners.as_chunks().0).map(|(stroke, &ends)| trim(stroke, ends)).unzip();
    let mut is_used = vec![false; open.len()];
    let rings = chains::rings(&trimmed).into_iter().map(|(parts, mut ring)| {
        parts.iter().for_each(|&part| is_used[part] = true);
        let gaps = parts.iter().flat_map(|&part| &corners[2 * part..2 * part + 2]).flatten().map(|corner| corner.gap);
        ring.pen.mending = Some(Rc::new(Mending {
            sources: parts.iter().map(|&part| open[part].clone()).collect(),
            trimmings: parts.iter().flat_map(|&part| trimmings[part].clone()).collect(),
            gap: gaps.fold(0.0, f64::max),
            fold: None,
        }));
        ring
    });
    let rings = rings.collect();
    extract(open, &is_used);
    rings
}

/// For the start and the end of each stroke. An end goes to the meeting that changes least.
fn corners(open: &[Stroke], sizes: Sizes) -> Vec<Option<Corner>> {
    /// Bounds the work where many ends crowd together, as those of hatching do.
    const MOST_NEIGHBOURS: usize = 12;
    /// A millimetre of gap is as unlikely as this many of overshoot.
    const GAP_COST: f64 = 20.0;
    let tails: Vec<_> =
        open.iter().flat_map(|it| [tail(it, it.points.iter()), tail(it, it.points.iter().rev())]).collect();
    // A notch near a corner is not where the outline goes.
    let is_long = |end: &usize| open[end / 2].size() > sizes.notch.max(sizes.symbol);
    let mut boxes = Boxes::default();
    (0..tails.len()).filter(is_long).for_each(|end| boxes.insert(end, tails[end].bounds().inflate(GAP_MM, GAP_MM)));

    let mut meetings = Vec::new();
    for end in (0..tails.len()).filter(is_long) {
        for other in boxes.overlapping(tails[end].bounds()).take(MOST_NEIGHBOURS).filter(|other| other / 2 > end / 2) {
            let Some((at, gap)) = meeting(&tails[end], &tails[other]) else { continue };
            let overshoot: f64 = [end, other].map(|it| tails[it].lines()[0].p0.distance(at)).iter().sum();
            meetings.push((GAP_COST * gap + overshoot, [end, other], at, gap));
        }
    }
    meetings.sort_by(|a, b| a.0.total_cmp(&b.0));

    let mut corners: Vec<Option<Corner>> = vec![None; tails.len()];
    for (_, ends, at, gap) in meetings {
        let settled = ends.iter().find_map(|&end| corners[end]).map_or(at, |corner| corner.at);
        for end in ends.into_iter().filter(|_| settled.distance(at) <= GAP_MM) {
            let is_as_drawn = gap == 0.0 && tails[end].lines()[0].p0.distance(settled) <= TOUCHING_MM;
            let segment = tails[end].nearest(settled).map(|nearest| nearest.segment).filter(|_| !is_as_drawn);
            let corner = Corner { at: settled, segment, gap };
            corners[end].get_or_insert(corner);
        }
    }
    corners
}

/// The stretch from an end of a stroke that may be overshoot.
fn tail<'p>(stroke: &Stroke, mut points: impl Iterator<Item = &'p Point>) -> Segments {
    /// So that the two tails leave something between them.
    const MOST_SHARE: f64 = 0.4;
    let mut left = OVERSHOOT_MM.min(MOST_SHARE * length(&stroke.points));
    let mut tail = Vec::from_iter(points.next().copied());
    for &point in points {
        let last = tail[tail.len() - 1];
        tail.push(last.lerp(point, (left / last.distance(point)).min(1.0)));
        left -= last.distance(point);
        if left <= 0.0 {
            break;
        }
    }
    Segments::new(tail)
}

/// Where two tails cross, or where the tip of one nearly touches the other; and the gap there.
fn meeting(a: &Segments, b: &Segments) -> Option<(Point, f64)> {
    let [tip_a, tip_b] = [a, b].map(|tail| tail.lines()[0].p0);
    let mut crossing = (tip_a.distance(tip_b) <= TOUCHING_MM).then_some((tip_a, 0.0));
    for &line in a.lines() {
        b.crossings(line, |hit| _ = crossing.get_or_insert((line.p0.lerp(line.p1, hit.along), 0.0)));
    }
    let nearest =
        [b.nearest(tip_a)?, a.nearest(tip_b)?].into_iter().min_by(|x, y| x.distance.total_cmp(&y.distance))?;
    crossing.or((nearest.distance <= GAP_MM).then_some((nearest.point, nearest.distance)))
}

/// The stroke from corner to corner, and what is cut off.
fn trim(stroke: &Stroke, corners: [Option<Corner>; 2]) -> (Stroke, Vec<Stroke>) {
    let (mut points, mut trimmings) = (stroke.points.clone(), Vec::new());
    for corner in corners {
        if let Some(Corner { at, segment: Some(segment), .. }) = corner
            && segment + 1 < points.len()
        {
            let cut_off = Stroke::new(points.splice(..=segment, [at]).chain([at]).collect(), 1, stroke.pen.clone());
            trimmings.extend((cut_off.size() > GAP_MM).then_some(cut_off));
        }
        points.reverse();
    }
    let trimmed = Stroke::new(points, stroke.segments, stroke.pen.clone());
    if trimmed.points.len() > 1 { (trimmed, trimmings) } else { (stroke.clone(), Vec::new()) }
}

/// Takes the rings out of open lines whose two ends lie on one straight, dashed line among the others.
pub(super) fn along_folds(open: &mut Vec<Stroke>, others: &[Stroke], sizes: Sizes) -> Vec<Stroke> {
    let dashed = others.iter().filter(|it| matches!(it.pen.style, StrokeStyle::Dashed(_)) && it.size() >= sizes.piece);
    let folds: Vec<_> = dashed.filter_map(recognise::straight).map(|line| Segments::of_lines(vec![line])).collect();
    if folds.is_empty() {
        return Vec::new();
    }
    let boxes = Boxes::new(folds.iter().map(Segments::bounds));
    let mut is_used = vec![false; open.len()];
    let ring = |(parts, mut line): (Vec<usize>, Stroke)| {
        let edge = Line::new(line.start(), line.end());
        let closes = |fold: usize| [edge.p0, edge.p1].iter().all(|&end| folds[fold].distance(end) <= GAP_MM);
        let bulges = || edge.length() >= sizes.piece && length(&line.points) > edge.length() + sizes.piece;
        (boxes.near(edge.p0, GAP_MM).any(closes) && bulges()).then(|| {
            parts.iter().for_each(|&part| is_used[part] = true);
            let sources = parts.iter().map(|&part| open[part].clone()).collect();
            line.close();
            line.pen.mending = Some(Rc::new(Mending { sources, trimmings: Vec::new(), gap: 0.0, fold: Some(edge) }));
            line
        })
    };
    let rings = chains::lines(open).into_iter().filter_map(ring).collect();
    extract(open, &is_used);
    rings
}
