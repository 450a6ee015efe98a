//! Small circles with something inside: notches and buttons. They are known by their looks, as their ids may be gone.

use kurbo::Point;

use super::{Boxes, Sizes, recognise};
use crate::drawing::{Purpose, Stroke};
use crate::piece::{Mark, Notch, Piece};

pub(super) struct Symbol {
    pub(super) at: Point,
    pub(super) group: Option<usize>,
    kind: Kind,
}

enum Kind {
    /// With what the circle holds. FreeSewing tells front from back by it.
    Notch(&'static str),
    Button,
}

impl Symbol {
    pub(super) fn is_notch(&self) -> bool {
        matches!(self.kind, Kind::Notch(_))
    }

    pub(super) fn add_to(self, piece: &mut Piece) {
        match self.kind {
            Kind::Notch(kind) => piece.notches.push(Notch { at: self.at, kind }),
            Kind::Button => piece.marks.push(Mark { points: vec![self.at], kind: "button" }),
        }
    }
}

/// Takes the symbols out of the strokes.
pub(super) fn gather(strokes: Vec<Stroke>, sizes: Sizes) -> (Vec<Symbol>, Vec<Stroke>) {
    let is_small = |stroke: &Stroke| {
        stroke.bounds.size().max_side() <= sizes.symbol && matches!(stroke.pen.claim, None | Some(Purpose::Notch))
    };
    let (mut small, mut rest): (Vec<_>, Vec<_>) = strokes.into_iter().partition(is_small);
    small.sort_by(|a, b| b.size().total_cmp(&a.size()));
    let boxes = Boxes::new(small.iter().map(|stroke| stroke.bounds));

    let mut symbols = Vec::new();
    let mut taken = vec![false; small.len()];
    for (index, ring) in small.iter().enumerate() {
        let Some(diameter) = recognise::circle(ring).filter(|_| !taken[index]) else { continue };
        let at = ring.bounds.center();
        let is_inside = |part: &Stroke| {
            part.pen.symbol == ring.pen.symbol && part.points.iter().all(|point| point.distance(at) < 0.48 * diameter)
        };
        let parts: Vec<_> = boxes.overlapping(ring.bounds).filter(|&it| !taken[it] && is_inside(&small[it])).collect();
        if parts.is_empty() {
            continue;
        }
        let is_central = |&part: &usize| small[part].bounds.center().distance(at) < 0.05 * diameter;
        let kind = match (parts.iter().all(is_central), parts.iter().all(|&part| small[part].is_ring())) {
            (true, true) => Kind::Notch("dot"),
            (true, false) => Kind::Notch("cross"),
            (false, _) if ring.pen.claim.is_some() => Kind::Notch(""),
            (false, _) => Kind::Button,
        };
        symbols.push(Symbol { at, group: ring.pen.group, kind });
        parts.into_iter().chain([index]).for_each(|part| taken[part] = true);
    }
    rest.extend(small.into_iter().zip(taken).filter_map(|(stroke, taken)| (!taken).then_some(stroke)));
    (symbols, rest)
}
