//! Which candidates lie in which, and which of them are seam lines and cut lines.

use imvar_engine::ReadError;
use imvar_geometry::Boxes;
use kurbo::Point;

use super::candidates::{Candidate, Closure};
use super::index::Index;
use super::parallel::{Offsets, is_allowance_of};
use super::scale::{CROWD, LITTLE, MOST, MUCH, NEARLY_ALL, Scale};
use super::{extract, sharing};
use crate::piece;
use crate::sheet::Purpose;

/// An outermost ring, with the seam line that runs parallel inside it.
pub(super) struct Shell {
    pub(super) outer: Candidate,
    pub(super) seam_line: Option<Candidate>,
    /// How many rings it holds.
    held: usize,
}

/// The outermost rings of each size. `clues` are the places of grainlines and cutting words.
pub(super) fn outermost(
    mut candidates: Vec<Candidate>,
    clues: &Index<Point>,
    scale: Scale,
) -> Result<Vec<Shell>, ReadError> {
    let yields = yielding(&candidates);
    extract(&mut candidates, &yields);
    let (mut shells, mut boxes) = (Vec::<Shell>::new(), Boxes::default());
    for inner in candidates {
        let may_hold = |&it: &usize| inner.grade.is_none() || shells[it].outer.size() == inner.size();
        let near = boxes.overlapping(inner.ring.bounds).filter(may_hold);
        if let Some(shell) = near.filter(|&it| holds(&shells[it].outer, &inner, scale)).max() {
            let shell = &mut shells[shell];
            shell.held += 1;
            // The seam line is among the largest rings, which come first.
            let could_be = shell.seam_line.is_none() && shell.held <= CROWD && inner.closure != Closure::Open;
            if could_be && shell.outer.size() == inner.size() && is_seam_line_in(&shell.outer, &inner, scale) {
                shell.seam_line = Some(inner);
            }
            continue;
        }
        // What leans on a piece is its allowance or a dimension, unless it is marked as a piece is.
        if inner.closure != Closure::Borrowed || clues.within(inner.ring.bounds).any(|it| inner.edge().encloses(it)) {
            boxes.insert(shells.len(), inner.ring.bounds);
            shells.push(Shell { outer: inner, seam_line: None, held: 0 });
            piece::limit_count(shells.len())?;
        }
    }
    shells.sort_by_key(|it| (it.outer.size().unwrap_or(usize::MAX), it.outer.ring.pen.group));
    Ok(shells)
}

/// Which rings give way to a surer one that they cover much of, and are no cut line of: a guide, or a part's allowance.
fn yielding(candidates: &[Candidate]) -> Vec<bool> {
    let is_closed = |it: &Candidate| matches!(it.closure, Closure::OnePen | Closure::SeveralPens);
    let sureness =
        |it: &Candidate| (is_closed(it), !it.ring.pen.is_dashed() || it.ring.pen.said() == Some(Purpose::SeamLine));
    let all = Index::new(candidates, |it| it.ring.bounds);
    let yields = |own: &Candidate| {
        let near = all.within(own.ring.bounds).take(CROWD);
        let mut surer = near.filter(|it| sureness(it) > sureness(own) && it.size() == own.size());
        surer.any(|other| {
            if other.area > own.area {
                // One that lies wholly inside may be the seam line. One that is borrowed may be a neighbour.
                return own.closure != Closure::Borrowed && (LITTLE..NEARLY_ALL).contains(&own.share_within(other));
            }
            let is_covered = other.area >= LITTLE * own.area && other.share_within(own) >= 0.5;
            let could_be_a_cut_line = is_closed(own) && !sharing::is_a_dashed_cut_line(&own.ring);
            is_covered && !(could_be_a_cut_line && is_allowance_of(&own.ring.points, &other.ring.points))
        })
    };
    candidates.iter().map(|it| sureness(it) < (true, true) && yields(it)).collect()
}

fn holds(outer: &Candidate, inner: &Candidate, scale: Scale) -> bool {
    match inner.share_within(outer) {
        0.5.. if overlays(outer, inner, scale) => false,
        NEARLY_ALL.. => true,
        0.0 => false,
        // A mark on the edge sticks out, and so does a pocket that only the largest size holds.
        _ if inner.ring.size() <= scale.figure().min(outer.ring.size() / 2.0) => true,
        MUCH.. if inner.size() != outer.size() => true,
        // So does a seam line where the allowance cuts into it.
        share => share >= 0.5 && is_cut_line_of(outer, inner),
    }
}

/// Whether a ring crosses another of about its size, as a front does that is drafted over its back.
fn overlays(outer: &Candidate, inner: &Candidate, scale: Scale) -> bool {
    let (own, other) = (&outer.ring, &inner.ring);
    let sticks_out = |&it: &Point| !outer.edge().encloses(it) && !outer.edge().is_within(it, scale.gap / 2.0);
    let is_a_peer = 2.0 * inner.area >= outer.area && own.pen.said() == other.pen.said();
    if !is_a_peer || own.pen.is_dashed() != other.pen.is_dashed() || !other.points.iter().any(sticks_out) {
        return false;
    }
    let offsets = outer.offsets_from(inner);
    let share_edges = offsets.on_it >= offsets.alongside || (offsets.on_it >= 2.0 * LITTLE && offsets.even < MUCH);
    share_edges || !is_cut_line_of(outer, inner)
}

fn is_cut_line_of(outer: &Candidate, inner: &Candidate) -> bool {
    let differ_in = |purpose| (outer.ring.pen.said() == Some(purpose)) != (inner.ring.pen.said() == Some(purpose));
    let is_said =
        (differ_in(Purpose::CutLine) || differ_in(Purpose::SeamLine)) && 2.0 * inner.ring.size() > outer.ring.size();
    outer.ring.pen.claim != Some(Purpose::SeamLine)
        && (is_said || is_allowance_of(&outer.ring.points, &inner.ring.points))
}

/// A dashed or open line in a solid ring is more often stitches or a fold, unless it keeps an allowance's width.
fn is_seam_line_in(outer: &Candidate, inner: &Candidate, scale: Scale) -> bool {
    let is_fainter = inner.closure == Closure::Borrowed || (inner.ring.pen.is_dashed() && !outer.ring.pen.is_dashed());
    let keeps_a_width = || {
        let Offsets { alongside, even, width, .. } = outer.offsets_from(inner);
        width >= scale.gap && even >= MOST * alongside
    };
    let is_sure = !is_fainter || inner.ring.pen.said() == Some(Purpose::SeamLine);
    (is_sure || (inner.area >= MUCH * outer.area && keeps_a_width())) && is_cut_line_of(outer, inner)
}
