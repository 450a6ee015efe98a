//! Makes a change of each stretch of ink that is left over, and names it by what was traced there.

use std::collections::BTreeMap;

use imvar_api::{Cover, Object, Role};
use imvar_drawing::{Label, Unread, diagonal};
use imvar_engine::{ObjectId, RestChange, RestEvent, RestWeight, Site};
use imvar_geometry::{Segments, bounds};
use kurbo::Point;

use super::SIDES;
use super::cloud::places_of_letters;
use super::laying::{Laying, Leftover, Sheets, WITHIN_A_CHANGE_MM, gathered};
use crate::source::Source;

/// What ink may be taken for: its role, its noun, and how far from such a path it lies.
const ROLES: [(Role, &str, f64); 7] = [
    (Role::NOTCH, "notch", 6.0),
    (Role::MARK, "mark", 6.0),
    (Role::OUTLINE, "seam line", 1.5),
    (Role::CUT_LINE, "cut line", 1.5),
    (Role::GRAIN, "arrow", 3.0),
    (Role::FOLD, "fold mark", 3.0),
    (Role::INNER_LINE, "inner line", 1.5),
];
/// No plugin that passes a piece has measured a line further off than this.
const FARTHEST_MM: f64 = 12.0;
/// Of one version of one change, for a page to draw.
const MOST_DOTS: usize = 400;

/// A leftover, with its version and its place on the baseline.
#[derive(Clone, Copy)]
struct Placed {
    side: usize,
    left: Leftover,
    on_baseline: Point,
}

pub(super) fn of_ink(sheets: &Sheets, laying: &Laying) -> Vec<RestChange> {
    let mut by_piece = BTreeMap::<_, Vec<_>>::new();
    for side in SIDES {
        for &left in &laying.leftovers[side] {
            let on_baseline = if side == 0 { left.place.at } else { left.motion * left.place.at };
            by_piece.entry(left.piece.map(|piece| id(sheets, side, piece))).or_default().push(Placed {
                side,
                left,
                on_baseline,
            });
        }
    }
    let mut changes = Vec::new();
    for (piece, placed) in by_piece {
        let stretches = gathered(placed, |own| own.on_baseline, WITHIN_A_CHANGE_MM);
        changes.extend(stretches.iter().map(|stretch| of_stretch(sheets, piece, stretch)));
    }
    // Once pieces have moved, the ink of one that has no partner may lie on that of its twin by chance.
    let unpaired = SIDES.into_iter().flat_map(|side| {
        (0..sheets.pairs[side].len())
            .filter(move |&piece| sheets.pairs[side][piece].is_none())
            .map(move |piece| id(sheets, side, piece))
    });
    let touched: Vec<_> = unpaired.filter(|_| laying.is_new_layout).collect();
    changes.extend((!touched.is_empty()).then(|| RestChange {
        weight: RestWeight::Excused,
        touched,
        ..RestChange::of_ink(RestEvent::Changed, "")
    }));
    changes
}

fn id(sheets: &Sheets, side: usize, piece: usize) -> ObjectId {
    match (side, sheets.pairs[side][piece]) {
        (0, _) => ObjectId::Baseline(piece),
        (_, Some(pair)) => ObjectId::Baseline(sheets.comparison.matches()[pair].baseline()),
        (_, None) => ObjectId::Candidate(piece),
    }
}

fn of_stretch(sheets: &Sheets, piece: Option<ObjectId>, stretch: &[Placed]) -> RestChange {
    let gap = |own: &Placed| {
        let (at, other) = (own.left.motion * own.left.place.at, &sheets.clouds[1 - own.side]);
        other.nearest(at, FARTHEST_MM).map_or(f64::INFINITY, |ink| ink.distance(at))
    };
    let mut worst = (0.0, stretch[0]);
    for own in stretch {
        worst = std::cmp::max_by(worst, (gap(own), *own), |a, b| a.0.total_cmp(&b.0));
        if worst.0.is_infinite() {
            break;
        }
    }
    let (distance_mm, Placed { side, left, on_baseline }) = worst;
    let scene = [sheets.comparison.baseline(), sheets.comparison.candidate()][side];
    let role = left.piece.and_then(|piece| role_at(scene.object(piece), left.place.at));
    let cover = role.map_or(Cover::Other, |(role, _)| Cover::Lines(role));

    let dots =
        SIDES.map(|side| stretch.iter().filter(|own| own.side == side).map(|own| own.on_baseline).collect::<Vec<_>>());
    let event = RestEvent::between(&dots.each_ref().map(|dots| dots.first()));
    let is_measured = event == RestEvent::Changed && distance_mm.is_finite();
    let amount = if is_measured {
        Some(distance_mm)
    } else {
        (event != RestEvent::Changed).then(|| diagonal(bounds(dots[side].iter().copied())))
    };
    RestChange {
        lines: dots
            .map(|dots| dots.iter().step_by(dots.len().div_ceil(MOST_DOTS).max(1)).map(|&dot| vec![dot]).collect()),
        motion: if side == 0 { left.motion.inverse() } else { left.motion },
        amount: amount.map(|amount| (amount, "mm")),
        spot: Some(on_baseline.into()),
        sites: piece.map(|object| Site { object, cover }).into_iter().collect(),
        touched: piece.into_iter().collect(),
        distance_mm,
        // Lettering and arrows follow a seam that moved.
        cause: Some("deviation_mm"),
        ..RestChange::of_ink(event, role.map_or("ink", |(_, noun)| noun))
    }
}

fn role_at(piece: Object, place: Point) -> Option<(Role, &'static str)> {
    let is_there = |&(role, _, reach): &(Role, &str, f64)| {
        piece.paths_of(role).any(|path| Segments::new(path.points()).distance(place) <= reach)
    };
    ROLES.into_iter().find(is_there).map(|(role, noun, _)| (role, noun))
}

/// `error` is the share of the baseline's size by which the candidate is larger.
pub(super) fn of_scale(error: f64) -> RestChange {
    RestChange {
        weight: RestWeight::Incidental,
        amount: Some((100.0 * error.abs(), "%")),
        advice: ", which is put down to the printer or the scanner. To trust the scale, set `reader.dpi`",
        distance_mm: f64::INFINITY,
        cover: Cover::Layout,
        ..RestChange::of_ink(RestEvent::Changed, "the scale")
    }
}

/// The text of a vector file that has left no ink at some letter. If the file lacks its font, the places of its letters are
/// only estimated, and that is a note.
pub(super) fn of_lost_text(sheets: &Sheets, laying: &Laying) -> Vec<RestChange> {
    let of_label = |side: usize, label: &Label| {
        let mut lost = places_of_letters(label).filter_map(|place| laying.leftover(sheets, side, place));
        // In a new layout, there is no telling where to look for the text of no piece.
        let Leftover { place, motion, piece } = lost.find(|left| left.piece.is_some() || !laying.is_new_layout)?;
        Some(RestChange {
            weight: if label.is_estimated { RestWeight::Incidental } else { RestWeight::Change },
            text: SIDES.map(|own| (own == side).then(|| label.text.clone())),
            spot: Some(if side == 0 { place.at } else { motion * place.at }.into()),
            sites: piece
                .map(|piece| Site { object: id(sheets, side, piece), cover: Cover::Other })
                .into_iter()
                .collect(),
            distance_mm: f64::INFINITY,
            ..RestChange::of_ink([RestEvent::Gone, RestEvent::New][side], "text")
        })
    };
    SIDES
        .into_iter()
        .flat_map(|side| sheets.clouds[side].labels.iter().filter_map(move |label| of_label(side, label)))
        .collect()
}

/// What a version holds that is neither ink nor a picture, and the other lacks.
pub(super) fn of_unread(sources: &[Source; 2]) -> Vec<RestChange> {
    let unread = |side: usize| sources[side].drawing.unread.iter().filter(|unread| unread.pixels.is_none());
    let is_alone = |side: usize, own: &Unread| {
        own.is_fault || !unread(1 - side).any(|other| (&other.what, other.digest) == (&own.what, own.digest))
    };
    let of_side = |side: usize| {
        let event = [RestEvent::Gone, RestEvent::New][side];
        unread(side).filter(move |own| is_alone(side, own)).map(move |own| RestChange::of_ink(event, &own.what))
    };
    SIDES.into_iter().flat_map(of_side).collect()
}
