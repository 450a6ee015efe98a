//! Notches that are drawn as they are cut: slits, Vs, Ts and the like.

use imvar_api::Role;
use imvar_drawing::TOUCHING_MM;
use imvar_geometry::{Segments, centre};
use kurbo::{Line, Point};

use super::classify::Setting;
use super::scale::ON_LINE_MM;
use crate::aama;
use crate::piece::{MOST_MARKS, Piece, Sign};
use crate::sheet::{Purpose, Stroke};

/// The strokes of one notch, and where each of them meets the edge.
struct Figure {
    strokes: Vec<Stroke>,
    places: Vec<Point>,
}

/// Gives a piece the strokes that are its notches. `edges` are the cut line, then the outline.
pub(super) fn take(piece: &mut Piece, strokes: &mut Vec<Stroke>, edges: [&Segments; 2], setting: &Setting) {
    let is_small = |stroke: &Stroke| stroke.size() <= setting.scale.figure();
    let mut figures: Vec<Figure> = Vec::new();
    let mut others = Vec::new();
    for stroke in strokes.drain(..) {
        let pen = &stroke.pen;
        let is_said = pen.claim == Some(Purpose::Notch) || (pen.hint == Some(Purpose::Notch) && is_small(&stroke));
        let is_plain = pen.claim.is_none() && stroke.size() <= setting.scale.notch && !pen.is_dashed();
        let place = (is_said || is_plain).then(|| edges.iter().find_map(|edge| meeting(&stroke, edge))).flatten();
        // Past the limit the file is refused.
        let Some(place) = place.or(is_said.then_some(stroke.centre)).filter(|_| figures.len() <= MOST_MARKS) else {
            others.push(stroke);
            continue;
        };
        match figures.iter_mut().find(|figure| figure.takes(&stroke, Some(place), edges)) {
            Some(figure) => {
                figure.places.extend(edges.iter().find_map(|edge| meeting(&stroke, edge)));
                figure.strokes.push(stroke);
            }
            None => figures.push(Figure { strokes: vec![stroke], places: vec![place] }),
        }
    }
    // The bar of a T.
    for stroke in others {
        let could_join = stroke.pen.claim.is_none() && is_small(&stroke);
        let figure = could_join.then(|| figures.iter_mut().find(|figure| figure.takes(&stroke, None, edges))).flatten();
        figure.map_or(&mut *strokes, |figure| &mut figure.strokes).push(stroke);
    }

    piece.signs.extend(figures.into_iter().map(|Figure { strokes, places }| {
        let pen = &strokes[0].pen;
        let kind = if pen.claim.is_some() { aama::notch_kind(&setting.groups[pen.group]) } else { "" };
        let strokes = strokes.into_iter().map(as_cut).collect();
        Sign { role: Role::NOTCH, points: vec![middle(&places)], kind, strokes, is_to_scale: true }
    }));
}

impl Figure {
    /// Whether a stroke is part of it. Two notches that only share a point of the edge are a double notch.
    fn takes(&self, stroke: &Stroke, place: Option<Point>, edges: [&Segments; 2]) -> bool {
        let is_elsewhere =
            || place.is_some_and(|place| self.places.iter().all(|own| own.distance(place) > 2.0 * ON_LINE_MM));
        let joins = |point: Point| !is_elsewhere() || edges.iter().all(|edge| edge.distance(point) > ON_LINE_MM);
        let touches = |a: &Stroke, b: &Stroke| {
            let line = a.edge();
            [b.start(), b.end(), b.centre].into_iter().any(|it| line.distance(it) <= TOUCHING_MM && joins(it))
        };
        self.strokes.iter().any(|own| {
            own.pen.symbol == stroke.pen.symbol
                && own.bounds.inflate(TOUCHING_MM, TOUCHING_MM).overlaps(stroke.bounds)
                && (touches(own, stroke) || touches(stroke, own))
        })
    }
}

/// A point that has a depth stands for a slit or, with a width too, for a V.
fn as_cut(stroke: Stroke) -> Stroke {
    let Some(pointer) = stroke.pen.pointer else { return stroke };
    let (at, across) = (stroke.start(), pointer.heading.turn_90() * pointer.width / 2.0);
    let points = [at - across, at + pointer.heading * pointer.depth, at + across];
    Stroke::new(points[..if pointer.width == 0.0 { 2 } else { 3 }].to_vec(), 1, stroke.pen)
}

/// Where a small stroke meets an edge, unless it only runs along it.
fn meeting(stroke: &Stroke, edge: &Segments) -> Option<Point> {
    let is_on_edge = |point: &Point| edge.distance(*point) <= ON_LINE_MM;
    let runs_along = || stroke.size() > 2.0 * ON_LINE_MM && stroke.points.iter().all(is_on_edge);
    if !edge.bounds().inflate(ON_LINE_MM, ON_LINE_MM).overlaps(stroke.bounds) || runs_along() {
        return None;
    }
    let mut places: Vec<_> =
        stroke.points[usize::from(stroke.is_ring())..].iter().copied().filter(is_on_edge).collect();
    if places.is_empty() {
        for ends in stroke.points.windows(2) {
            edge.crossings(Line::new(ends[0], ends[1]), |hit| places.push(ends[0].lerp(ends[1], hit.along)));
        }
    }
    (!places.is_empty()).then(|| edge.nearest(middle(&places))).flatten().map(|nearest| nearest.point)
}

/// Midway between the two that are farthest apart, however many lie between.
fn middle(places: &[Point]) -> Point {
    let farthest = |from: Point| places.iter().copied().max_by(|a, b| a.distance(from).total_cmp(&b.distance(from)));
    let end = farthest(centre(places.chunks(1))).unwrap_or_default();
    end.midpoint(farthest(end).unwrap_or(end))
}
