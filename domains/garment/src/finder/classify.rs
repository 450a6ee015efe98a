//! What each line on a piece is for.

use std::collections::BTreeMap;

use imvar_api::Role;
use imvar_drawing::{Group, StrokeStyle, TOUCHING_MM};
use imvar_geometry::{Segments, stations};
use kurbo::{Line, Point};

use super::scale::{MOST, MUCH, ON_LINE_MM, SAMPLES, Scale};
use super::{arrows, notches, parallel, recognise, sharing};
use crate::piece::{Piece, Sign};
use crate::sheet::{Purpose, Stroke};

/// What is known of a piece while its lines are sorted.
pub(super) struct Setting<'s> {
    pub(super) outline: &'s Segments,
    pub(super) scale: Scale,
    pub(super) groups: &'s [Group],
    /// Whether the format says that the lines are the piece's, wherever they lie.
    pub(super) owns_all: bool,
}

impl Setting<'_> {
    pub(super) fn is_on_edge(&self, point: Point) -> bool {
        self.outline.is_within(point, ON_LINE_MM)
    }
}

/// Gives a piece its strokes, each in its role. Returns those that only lie near it.
pub(super) fn classify(piece: &mut Piece, mut strokes: Vec<Stroke>, setting: &Setting) -> Vec<Stroke> {
    let traces = strokes.extract_if(.., |stroke| stroke.pen.seam.is_some());
    piece.named_seams.extend(traces.filter_map(|stroke| Some((stroke.pen.seam.clone()?, stroke))));
    arrows::take(piece, &mut strokes, setting);
    piece.details.extend(strokes.extract_if(.., |it| it.pen.claim == Some(Purpose::Detail) || retraces(it, setting)));
    let mut strokes = cut_lines(piece, strokes, setting);
    let cut_line = Segments::of_all(piece.cut_lines.iter().map(|line| line.points.iter().copied()));
    notches::take(piece, &mut strokes, [&cut_line, setting.outline], setting);

    let strays = strokes
        .extract_if(.., |it| !setting.owns_all && !is_on_cloth(it, &piece.outline, &cut_line, setting))
        .collect();
    for stroke in strokes {
        if is_drill_hole(&stroke, setting.scale) {
            let hole = Sign::symbol(Role::MARK, "drill hole", [stroke.centre], vec![as_drilled(stroke)]);
            piece.signs.push(Sign { is_to_scale: true, ..hole });
        } else if let Some(axis) = buttonhole(&stroke, setting.scale) {
            piece.signs.push(Sign::symbol(Role::MARK, "buttonhole", [axis.p0, axis.p1], vec![stroke]));
        } else {
            piece.inner_lines.push(stroke);
        }
    }
    strays
}

/// Whether a stroke only draws a stretch of the outline again, as a line that carries a caption may.
fn retraces(stroke: &Stroke, Setting { outline, scale, .. }: &Setting) -> bool {
    // Where only the dashes are drawn, the line may be taken to end a gap later than it does.
    let at_an_end = if stroke.pen.is_rebuilt { scale.gap } else { TOUCHING_MM };
    stroke.pen.claim.is_none()
        && stroke.size() > scale.symbol
        && stations(&stroke.points, SAMPLES).all(|station| outline.is_within(station.point, TOUCHING_MM))
        && [stroke.start(), stroke.end()].into_iter().all(|end| outline.is_within(end, at_an_end))
}

/// Takes the lines outside the piece that follow its outline, and with them the short ones in the same dashes that
/// join them up.
fn cut_lines(piece: &mut Piece, strokes: Vec<Stroke>, Setting { outline, scale, .. }: &Setting) -> Vec<Stroke> {
    // Beyond a cut line that goes all round, there is no cloth.
    let is_complete = piece.cut_lines.iter().any(Stroke::is_ring);
    let mut others = Vec::new();
    let mut outside: BTreeMap<StrokeStyle, Vec<Stroke>> = BTreeMap::new();
    for stroke in strokes {
        let (pen, is_dashed) = (&stroke.pen, stroke.pen.is_dashed());
        let could_be = !is_complete && !pen.has_arrows && (is_dashed || stroke.size() > scale.figure());
        match pen.claim {
            Some(Purpose::CutLine) => piece.cut_lines.push(stroke),
            None if sharing::is_a_dashed_cut_line(&stroke) => piece.cut_lines.push(stroke),
            None if could_be && parallel::share_within(&stroke, outline) <= MOST => {
                outside.entry(pen.style).or_default().push(stroke);
            }
            _ => others.push(stroke),
        }
    }
    for strokes in outside.into_values() {
        let follow = parallel::follow_as_an_allowance(strokes.iter().map(|stroke| &stroke.points[..]), outline);
        if follow { &mut piece.cut_lines } else { &mut others }.extend(strokes);
    }
    others
}

/// Whether a stroke reaches onto the piece or its allowance, and is not a line across the whole sheet.
fn is_on_cloth(stroke: &Stroke, piece: &Stroke, cut_line: &Segments, Setting { outline, .. }: &Setting) -> bool {
    let is_on_it = |point: Point| {
        let allowance = || cut_line.nearest(point).map_or(0.0, |edge| outline.distance(edge.point));
        outline.encloses(point) || outline.distance(point) <= allowance() + ON_LINE_MM
    };
    let mut places =
        [stroke.start(), stroke.end()].into_iter().chain(stations(&stroke.points, SAMPLES).map(|it| it.point));
    stroke.pen.claim.is_some() || (MOST * stroke.size() <= piece.size() && places.any(is_on_it))
}

fn is_drill_hole(stroke: &Stroke, scale: Scale) -> bool {
    stroke.pen.claim == Some(Purpose::DrillHole)
        || stroke.points.len() == 1
        || (stroke.pen.said() != Some(Purpose::CutOut)
            && recognise::circle(stroke).is_some_and(|it| it <= scale.symbol))
}

/// The z of a point is the diameter of its hole.
fn as_drilled(stroke: Stroke) -> Stroke {
    let Some(radius) = stroke.pen.pointer.map(|pointer| pointer.heading * pointer.depth / 2.0) else { return stroke };
    Stroke::new(vec![stroke.start() - radius, stroke.start() + radius], 1, stroke.pen)
}

/// Its axis, if the stroke is a small, slim rectangle.
fn buttonhole(stroke: &Stroke, scale: Scale) -> Option<Line> {
    let shape = recognise::rectangle(stroke).filter(|_| stroke.pen.said() != Some(Purpose::CutOut))?;
    // It is no longer than the largest button is wide, and narrower than a small one.
    (shape.width <= MUCH * scale.symbol.min(shape.length()) && shape.length() < 2.0 * scale.figure())
        .then_some(shape.axis)
}
