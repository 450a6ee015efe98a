//! Pieces that a new layout has put on each other, so that cutting one cuts into the other.

use imvar_api::Match;
use imvar_geometry::Boxes;
use kurbo::Point;

use super::layout::agree;
use super::marks::Ink;
use super::outlines::Ring;
use crate::pattern::Pattern;
use crate::piece::Piece;

/// Two pairs whose pieces overlap in the candidate only.
pub(super) struct Overlap {
    /// Their places among the matches.
    pub(super) pairs: [usize; 2],
    /// In the candidate.
    pub(super) place: Point,
}

pub(super) fn new(inks: &[Ink; 2], patterns: &[Pattern; 2], matches: &[Match]) -> Vec<Overlap> {
    /// Bounds the work in a heap of pieces.
    const MOST_NEIGHBOURS: usize = 32;
    let pieces = |side: usize| {
        let index = move |pair: &Match| if side == 0 { pair.baseline() } else { pair.candidate() };
        matches.iter().map(move |pair| &patterns[side].pieces[index(pair)]).collect::<Vec<_>>()
    };
    let neighbours = |pieces: &[&Piece]| {
        let boxes = Boxes::new(pieces.iter().map(|piece| piece.extent()));
        let near = |own: usize| {
            boxes
                .overlapping(pieces[own].extent())
                .take(MOST_NEIGHBOURS)
                .filter(move |&other| other < own)
                .map(move |other| [own, other])
        };
        (0..pieces.len()).flat_map(near).collect::<Vec<_>>()
    };
    let [before, after] = [pieces(0), pieces(1)];
    let overlap_in = |pieces: &[&Piece], [own, other]: [usize; 2]| overlap(pieces[own], pieces[other]);
    // Blocks need not be laid out at all. They are only if the baseline's are too.
    if inks[1].has_blocks()
        && (!inks[0].has_blocks() || neighbours(&before).into_iter().any(|it| overlap_in(&before, it).is_some()))
    {
        return Vec::new();
    }
    let have_moved = |&[own, other]: &[usize; 2]| !agree(matches[own].fit(), matches[other].fit(), after[own].extent());
    let pairs = neighbours(&after).into_iter().filter(have_moved).filter(|&pairs| overlap_in(&before, pairs).is_none());
    pairs.filter_map(|pairs| Some(Overlap { pairs, place: overlap_in(&after, pairs)? })).collect()
}

/// A place where the cloth of two pieces overlaps.
fn overlap(own: &Piece, other: &Piece) -> Option<Point> {
    if !own.extent().overlaps(other.extent()) {
        return None;
    }
    let [own, other] = [own, other].map(|piece| {
        // A cut line that is open along a fold encloses the cloth once it is closed there.
        let around = piece.cut_lines.iter().filter(|line| line.size() > piece.outline.size());
        let lines = around.chain([&piece.outline]);
        lines.map(|line| Ring::new(&[&line.points[..], &line.points[..1]].concat())).collect::<Vec<_>>()
    });
    own.iter().find_map(|own| other.iter().find_map(|other| own.overlap(other)))
}
