//! Weighs what speaks for each outermost ring being a piece, and what speaks against it.

use std::collections::BTreeSet;

use imvar_api::Role;
use imvar_drawing::{Group, MM_PER_INCH, StrokeStyle};

use super::index::{Index, spot};
use super::recognise;
use super::scale::ON_LINE_MM;
use crate::conventions::Conventions;
use crate::glossary::Topic;
use crate::piece::{Piece, cutting};
use crate::rest::{Kind, Rest};
use crate::sheet::{Label, Sheet, Stroke};
use crate::words;

/// The points for a sign that little else has. One that a box or a drawing may have too gets one point.
const STRONG: i32 = 2;

/// What the profile says of a ring, by its classes, ids and layers, its [`handle`], or a line of text on it.
pub(super) fn told(ring: &Stroke, labels: &[Label], groups: &[Group], conventions: &Conventions) -> Option<bool> {
    conventions.is_piece(|| {
        let tags = Sheet::lineage(groups, ring.pen.group).flat_map(|group| groups[group].tags());
        tags.chain(labels.iter().map(|it| it.text.as_str())).map(str::to_owned).chain([handle(ring)]).collect()
    })
}

/// What a profile can call any ring: its width and height in millimetres.
pub(super) fn handle(ring: &Stroke) -> String {
    format!("{:.0} x {:.0}", ring.bounds.width(), ring.bounds.height())
}

/// Whether a line of text says how to cut a piece or how to lay it on the cloth.
pub(super) fn is_a_clue(text: &str) -> bool {
    cutting::is_instruction(text) || words::without_count(text).is_some()
}

/// Keeps those that have no more against them than for them. Each that is a near thing is said to be.
pub(super) fn weigh(found: Vec<Piece>, groups: &[Group], conventions: &Conventions, rest: &mut Rest) -> Vec<Piece> {
    let says = |piece: &Piece, topic| piece.labels.iter().any(|it| conventions.glossary.mentions(&it.text, topic));
    let has = |piece: &Piece, role| piece.signs.iter().any(|sign| sign.role == role);
    let is_marked = |it: &Piece| {
        it.size.is_some()
            || has(it, Role::GRAIN)
            || has(it, Role::FOLD)
            || it.labels.iter().any(|it| is_a_clue(&it.text))
            || says(it, Topic::Direction)
    };
    let marked: Vec<_> = found.iter().map(is_marked).collect();
    let is_plain = |it: &Piece| recognise::is_box(&it.outline) || recognise::circle(&it.outline).is_some();
    // What the pieces of this sheet are like.
    let unmarked = found.iter().zip(&marked).filter(|&(it, &is_marked)| !is_marked && !is_plain(it));
    let are_marked = marked.iter().filter(|&&it| it).count() > unmarked.count();
    let is_dashed = |it: &Piece| it.cut_lines.iter().chain([&it.outline]).all(|it| it.pen.is_dashed());
    let typical = found.iter().zip(&marked).filter(|&(it, &is_marked)| is_marked || (!are_marked && !is_plain(it)));
    let usual_styles: BTreeSet<_> = typical.map(|(it, _)| is_dashed(it)).collect();

    let places_of = |kind| Index::new(rest.strokes().filter(|it| it.0 == kind).map(|it| it.2[0].centre), spot);
    let (legends, lettering) = (places_of(Kind::Legend), places_of(Kind::Lettering));
    let points = |piece: &Piece| {
        let is_box = recognise::is_box(&piece.outline);
        let holds = |places: &Index<_>| places.within(piece.outline.bounds).next().is_some();
        // A word of two letters is too short to be told from holes.
        let is_lettered = holds(&lettering) || piece.inner_lines.iter().any(|it| it.pen.style == StrokeStyle::FillOnly);
        let is_unusual = !usual_styles.is_empty() && !usual_styles.contains(&is_dashed(piece));
        let is_called_so =
            piece.labels.iter().any(|it| conventions.glossary.name_in(&it.text).is_some_and(|(_, is_known)| is_known));
        let evidence = [
            (is_called_so, STRONG),
            (piece.outline.pen.said().is_some(), 1),
            (!piece.cut_lines.is_empty(), 1),
            (has(piece, Role::NOTCH), 1),
            (!is_plain(piece), 1),
            (is_box && (says(piece, Topic::Sheet) || holds(&legends)), -STRONG - 1),
            (is_box && are_marked && (piece.labels.len() > 1 || is_lettered || is_a_round_square(piece)), -1),
            (is_unusual && are_marked, -STRONG),
            (is_unusual && piece.labels.is_empty(), -1),
        ];
        evidence.iter().filter(|(holds, _)| *holds).map(|(_, points)| points).sum::<i32>()
    };
    let scores: Vec<_> =
        found.iter().zip(&marked).map(|(it, &is_marked)| if is_marked { STRONG } else { points(it) }).collect();

    let mut pieces = Vec::new();
    for (piece, score) in found.into_iter().zip(scores) {
        let told = told(piece.outer_ring(), &piece.labels, groups, conventions);
        let is_piece = told.unwrap_or(score >= 0);
        let is_sure = score >= STRONG || (!are_marked && is_piece && (score > 0 || !piece.labels.is_empty()));
        if told.is_none() && !is_sure {
            let name = piece.labels.first().map_or_else(|| handle(piece.outer_ring()), |label| label.text.clone());
            let verdict = if is_piece { "is taken as a piece on little evidence" } else { "is not taken as a piece" };
            rest.add_doubt(format!("{} \"{name}\" {verdict}", Kind::Shape.noun()), piece.outline.centre);
        }
        if is_piece {
            pieces.push(piece);
        } else {
            let Piece { outline, cut_lines, inner_lines, details, signs, labels, .. } = piece;
            let lines = [vec![outline], cut_lines, inner_lines, details].into_iter();
            let lines = lines.chain(signs.into_iter().map(|sign| sign.strokes)).flatten();
            rest.add_figure(Kind::Shape, told.is_some(), lines.collect());
            labels.into_iter().for_each(|label| rest.add_text(label, false));
        }
    }
    pieces
}

/// Whether its sides are 5 or 10 cm or whole inches, as those of a test square are.
fn is_a_round_square(piece: &Piece) -> bool {
    let area = piece.outline.bounds;
    let is_the_side = |side: f64| (area.width() - side).abs().max((area.height() - side).abs()) <= ON_LINE_MM;
    [50.0, 100.0].into_iter().chain([1.0, 2.0, 3.0, 4.0].map(|inches| inches * MM_PER_INCH)).any(is_the_side)
}
