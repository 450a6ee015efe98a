//! What each line on a piece is for.

use std::collections::BTreeMap;

use imvar_geometry::{Segments, stations};
use kurbo::{Line, Point};

use super::rings::LETTERING_MM;
use super::{Sizes, parallel, recognise};
use crate::drawing::{Ink, Purpose, Stroke, TOUCHING_MM};
use crate::piece::{Mark, Notch, Piece};

/// A notch or a fold line that is this near to an edge is on it.
const ON_EDGE_MM: f64 = 0.5;

/// Gives a piece its strokes, each in its role. `outline` holds the piece's own.
pub(super) fn classify(piece: &mut Piece, outline: &Segments, strokes: Vec<Stroke>, sizes: Sizes) {
    let mut undecided = Vec::new();
    for stroke in strokes {
        if let Some(name) = stroke.pen.seam.clone() {
            piece.named_seams.push((name, stroke));
        } else if let Some(stroke) = direction(piece, outline, stroke, sizes) {
            undecided.extend((!retraces(&stroke, outline, sizes)).then_some(stroke));
        }
    }
    let undecided = cut_lines(piece, outline, undecided, sizes);
    let cut_line = Segments::of_all(piece.cut_lines.iter().map(|line| line.points.iter().copied()));
    small_marks(piece, [&cut_line, outline], undecided, sizes);
}

/// Whether a stroke only draws a stretch of the outline again, as a line that carries a caption may.
fn retraces(stroke: &Stroke, outline: &Segments, sizes: Sizes) -> bool {
    const SAMPLES: usize = 32;
    let mut places =
        stations(&stroke.points, SAMPLES).map(|station| station.point).chain([stroke.start(), stroke.end()]);
    stroke.pen.claim.is_none()
        && stroke.size() > sizes.symbol
        && places.all(|place| outline.distance(place) <= TOUCHING_MM)
}

/// Takes the stroke if it is a grainline or marks the fold.
fn direction(piece: &mut Piece, outline: &Segments, stroke: Stroke, sizes: Sizes) -> Option<Stroke> {
    let (pen, is_long) = (&stroke.pen, stroke.size() > sizes.symbol);
    let said = pen.claim.or(pen.hint);
    let is_on_edge = |line: &Line| [line.p0, line.p1].iter().all(|&end| outline.distance(end) <= ON_EDGE_MM);
    let is_on_piece = |line: &Line| outline.encloses(line.midpoint()) || is_on_edge(line);
    let (is_unclaimed_solid, straight) = (pen.claim.is_none() && pen.ink == Ink::Solid, recognise::straight(&stroke));

    let fold = match said {
        Some(Purpose::Fold) if pen.claim.is_some() => recognise::bracket(&stroke).or(straight),
        Some(Purpose::Fold) => recognise::bracket(&stroke).or(straight.filter(is_on_edge)),
        _ => recognise::bracket(&stroke).filter(|_| is_unclaimed_solid && pen.has_arrows),
    };
    let grain = match said {
        Some(Purpose::Grain) => recognise::arrow(&stroke).or(straight),
        _ if is_unclaimed_solid => {
            recognise::arrow(&stroke).or(straight.filter(|_| pen.has_arrows)).filter(is_on_piece)
        }
        _ => None,
    };
    let is_meant = is_long || pen.has_arrows || (pen.claim.is_some() && stroke.points.len() == 2);
    match (fold, grain) {
        (Some(line), _) if is_meant => piece.folds.push(line),
        (_, Some(line)) if is_meant => piece.grains.push(line),
        // An arrowhead that is drawn on its own.
        _ if matches!(said, Some(Purpose::Grain | Purpose::Fold)) && stroke.size() <= 2.0 * sizes.symbol => {}
        _ => return Some(stroke),
    }
    None
}

/// Takes the lines outside the piece that follow its outline, and with them the short ones in the same dashes that
/// join them up.
fn cut_lines(piece: &mut Piece, outline: &Segments, strokes: Vec<Stroke>, sizes: Sizes) -> Vec<Stroke> {
    const SAMPLES: usize = 9;
    let is_outside = |stroke: &Stroke| {
        let is_clear = |point| !outline.encloses(point) && outline.distance(point) > TOUCHING_MM;
        3 * stations(&stroke.points, SAMPLES).filter(|station| is_clear(station.point)).count() >= SAMPLES
    };
    let mut rest = Vec::new();
    let mut outside: BTreeMap<Ink, Vec<Stroke>> = BTreeMap::new();
    for stroke in strokes {
        let is_dashed = matches!(stroke.pen.ink, Ink::Dashed(_));
        match (stroke.pen.claim, stroke.pen.hint) {
            (Some(Purpose::CutLine), _) => piece.cut_lines.push(stroke),
            (None, Some(Purpose::CutLine)) if is_dashed => piece.cut_lines.push(stroke),
            (None, _) if (is_dashed || stroke.size() > 2.0 * sizes.symbol) && is_outside(&stroke) => {
                outside.entry(stroke.pen.ink).or_default().push(stroke);
            }
            _ => rest.push(stroke),
        }
    }
    for strokes in outside.into_values() {
        let follow = parallel::follow_as_an_allowance(strokes.iter().map(|stroke| &stroke.points[..]), outline);
        if follow { &mut piece.cut_lines } else { &mut rest }.extend(strokes);
    }
    rest
}

/// Sorts the remaining strokes into notches, marks and inner lines. `edges` are the cut line, then the outline.
fn small_marks(piece: &mut Piece, edges: [&Segments; 2], strokes: Vec<Stroke>, sizes: Sizes) {
    let is_small = |stroke: &Stroke| stroke.size() <= 2.0 * sizes.symbol;
    let mut notches: Vec<(Stroke, Point)> = Vec::new();
    let mut rest = Vec::new();
    for stroke in strokes {
        let is_said =
            stroke.pen.claim == Some(Purpose::Notch) || (stroke.pen.hint == Some(Purpose::Notch) && is_small(&stroke));
        let could_be = is_said
            || (stroke.pen.claim.is_none()
                && stroke.size() <= sizes.notch
                && !matches!(stroke.pen.ink, Ink::Dashed(_)));
        let place = could_be.then(|| edges.iter().find_map(|edge| meeting(&stroke, edge))).flatten();
        match place.or(is_said.then(|| stroke.bounds.center())) {
            Some(place) if !notches.iter().any(|(notch, _)| are_one_figure(notch, &stroke)) => {
                notches.push((stroke, place));
            }
            Some(_) => {}
            None => rest.push(stroke),
        }
        if notches.len() > crate::piece::MOST_MARKS {
            break;
        }
    }
    for stroke in rest {
        let is_free = stroke.pen.claim.is_none();
        let is_buttonhole = |it: &recognise::Rectangle| {
            it.width <= sizes.symbol / 3.0 && (2.5 * it.width..4.0 * sizes.symbol).contains(&it.length())
        };
        if is_free && is_small(&stroke) && notches.iter().any(|(notch, _)| are_one_figure(notch, &stroke)) {
            // The bar of a T notch.
        } else if is_drill_hole(&stroke, sizes) {
            piece.marks.push(Mark { points: vec![stroke.bounds.center()], kind: "drill hole" });
        } else if let Some(hole) = recognise::rectangle(&stroke).filter(is_buttonhole) {
            piece.marks.push(Mark { points: vec![hole.axis.p0, hole.axis.p1], kind: "buttonhole" });
        } else if !(is_free && stroke.pen.ink == Ink::FillOnly && stroke.size() <= LETTERING_MM) {
            piece.inner_lines.push(stroke);
        }
    }
    piece.notches.extend(notches.into_iter().map(|(_, at)| Notch { at, kind: "" }));
}

fn is_drill_hole(stroke: &Stroke, sizes: Sizes) -> bool {
    stroke.pen.claim == Some(Purpose::DrillHole)
        || stroke.points.len() == 1
        || recognise::circle(stroke).is_some_and(|diameter| diameter <= sizes.symbol)
}

/// Where a small stroke meets an edge, unless it only runs along it.
fn meeting(stroke: &Stroke, edge: &Segments) -> Option<Point> {
    let is_on_edge = |point: &Point| edge.distance(*point) <= ON_EDGE_MM;
    let runs_along = || stroke.size() > 2.0 * ON_EDGE_MM && stroke.points.iter().all(is_on_edge);
    if !edge.bounds().inflate(ON_EDGE_MM, ON_EDGE_MM).overlaps(stroke.bounds) || runs_along() {
        return None;
    }
    let mut places: Vec<_> =
        stroke.points[usize::from(stroke.is_ring())..].iter().copied().filter(is_on_edge).collect();
    if places.is_empty() {
        for ends in stroke.points.windows(2) {
            edge.crossings(Line::new(ends[0], ends[1]), |hit| places.push(ends[0].lerp(ends[1], hit.along)));
        }
    }
    let middle = imvar_geometry::bounds(places.iter().copied()).center();
    (!places.is_empty()).then(|| edge.nearest(middle)).flatten().map(|nearest| nearest.point)
}

/// Whether two small strokes are parts of one placed symbol, or touch.
fn are_one_figure(a: &Stroke, b: &Stroke) -> bool {
    let touches = |a: &Stroke, b: &Stroke| {
        let line = Segments::new(a.points.iter().copied());
        [b.start(), b.end(), b.bounds.center()].iter().any(|&point| line.distance(point) <= TOUCHING_MM)
    };
    a.pen.symbol == b.pen.symbol
        && a.bounds.inflate(TOUCHING_MM, TOUCHING_MM).overlaps(b.bounds)
        && (touches(a, b) || touches(b, a))
}
