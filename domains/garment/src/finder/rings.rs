//! Finds the rings that could bound a piece.

use std::collections::BTreeMap;

use imvar_drawing::StrokeStyle;
use imvar_geometry::{Boxes, Segments, length, signed_area};

use super::lettering::LETTERING_MM;
use super::{Sizes, chains, extract, furniture, mending, parallel, recognise};
use crate::piece::Piece;
use crate::rest::{Kind, Rest};
use crate::sheet::{Label, Purpose, Stroke};

/// Splits strokes into those that could bound a piece, and the others.
pub(super) fn candidates(strokes: Vec<Stroke>, sizes: Sizes) -> (Vec<Stroke>, Vec<Stroke>) {
    /// An outline with a gap must be read as one. Half a circle, whose gap is 0.64 of its length, is too open.
    const WIDEST_GAP: f64 = 0.35;
    let is_line_drawing = strokes.iter().any(|stroke| stroke.pen.style != StrokeStyle::FillOnly);
    let are_claimed = strokes.iter().any(|stroke| stroke.pen.claim == Some(Purpose::SeamLine));
    let could_bound = |stroke: &Stroke| match (stroke.pen.claim, stroke.pen.style) {
        _ if stroke.pen.seam.is_some() && !stroke.is_ring() => false,
        (Some(Purpose::SeamLine), _) => true,
        _ if are_claimed || stroke.pen.has_arrows || stroke.pen.tip.is_some() => false,
        (Some(claim), _) => claim == Purpose::CutLine,
        (None, StrokeStyle::Dashed(_)) => stroke.pen.hint == Some(Purpose::SeamLine),
        (None, StrokeStyle::FillOnly) => !is_line_drawing || stroke.size() > LETTERING_MM,
        (None, _) => true,
    };
    let (bounding, mut loose): (Vec<_>, Vec<_>) = strokes.into_iter().partition(could_bound);

    let is_open = |stroke: &Stroke| !stroke.is_ring() && stroke.points.len() > 1;
    let (mut open, mut closed): (Vec<_>, Vec<_>) = chains::join(bounding, |_| false).into_iter().partition(is_open);
    closed.extend(mending::at_corners(&mut open, sizes));
    closed.extend(mending::along_folds(&mut open, &loose, sizes));

    // A line that only doubles back has three points.
    let nearly_closes = |stroke: &Stroke| {
        let gap = stroke.start().distance(stroke.end());
        stroke.size() >= sizes.piece && gap <= WIDEST_GAP * length(&stroke.points) && (gap > 0.0 || stroke.is_ring())
    };
    let (rings, others): (Vec<_>, Vec<_>) =
        closed.into_iter().chain(chains::join(open, nearly_closes)).partition(nearly_closes);
    loose.extend(others);
    (rings, loose)
}

/// Where the format has stated the pieces, a ring on one of them is a line on it, and one around them is the cloth.
pub(super) fn leave_to(stated: &[Piece], rings: &mut Vec<Stroke>, loose: &mut Vec<Stroke>, rest: &mut Rest) {
    let boxes = Boxes::new(stated.iter().map(|piece| piece.outline.bounds));
    let is_on = |ring: &Stroke, piece: &Stroke| Segments::new(piece.points.iter().copied()).encloses(ring.centre);
    for ring in std::mem::take(rings) {
        let mut near =
            boxes.overlapping(ring.bounds).map(|piece| &stated[piece].outline).collect::<Vec<_>>().into_iter();
        if near.clone().any(|piece| piece.size() > ring.size() && is_on(&ring, piece)) {
            loose.push(ring);
        } else if near.any(|piece| is_on(piece, &ring)) {
            rest.add_figure(Kind::Frame, false, mending::undo(ring));
        } else {
            rings.push(ring);
        }
    }
}

/// A dashed ring is a piece if it is neither on a solid one nor around one, and is more than a guide.
pub(super) fn add_dashed(rings: &mut Vec<Stroke>, loose: &mut Vec<Stroke>, labels: &[Label], sizes: Sizes) {
    /// Darts and pockets cover less of a piece.
    const COVERED: f64 = 0.15;
    if rings.iter().any(|ring| ring.pen.claim == Some(Purpose::SeamLine)) {
        return;
    }
    let boxes = Boxes::new(rings.iter().map(|ring| ring.bounds));
    let is_free = |dashed: &Stroke| {
        let mut covered = 0.0;
        boxes.overlapping(dashed.bounds).map(|ring| &rings[ring].points).all(|solid| {
            covered += parallel::share_inside(solid, &dashed.points) * signed_area(solid).abs();
            covered <= COVERED * signed_area(&dashed.points).abs()
                && parallel::share_inside(&dashed.points, solid) <= COVERED
                && !parallel::is_allowance_of(&dashed.points, solid)
        })
    };
    let is_piece = |dashed: &Stroke| {
        let shape = recognise::rectangle(dashed);
        let is_plain = shape.is_some() || recognise::circle(dashed).is_some();
        let is_named = || {
            let area = Segments::new(dashed.points.iter().copied());
            labels.iter().any(|label| area.encloses(label.at))
        };
        dashed.size() > sizes.figure()
            && is_free(dashed)
            && !shape.is_some_and(furniture::is_paper)
            && (!is_plain || rings.is_empty() || is_named())
    };

    let (mut found, mut is_used) = (Vec::new(), vec![false; loose.len()]);
    let mut open: BTreeMap<StrokeStyle, Vec<usize>> = BTreeMap::new();
    for (index, stroke) in loose.iter().enumerate() {
        let is_dashed =
            matches!(stroke.pen.style, StrokeStyle::Dashed(_)) && stroke.pen.claim.is_none() && stroke.points.len() > 1;
        if is_dashed && !stroke.is_ring() {
            open.entry(stroke.pen.style).or_default().push(index);
        } else if is_dashed && is_piece(stroke) {
            is_used[index] = true;
            found.push(stroke.clone());
        }
    }
    for indices in open.into_values().filter(|indices| indices.len() > 1) {
        let strokes: Vec<_> = indices.iter().map(|&index| loose[index].clone()).collect();
        for (parts, ring) in chains::rings(&strokes).into_iter().filter(|(_, ring)| is_piece(ring)) {
            parts.into_iter().for_each(|part| is_used[indices[part]] = true);
            found.push(ring);
        }
    }
    extract(loose, &is_used);
    rings.extend(found);
}
