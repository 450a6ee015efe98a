//! Which candidates lie in which, and which of them are seam lines and cut lines.

use imvar_drawing::Group;
use imvar_engine::ReadError;
use imvar_geometry::{Boxes, Segments};
use kurbo::Point;

use super::candidates::{Candidate, Closure};
use super::parallel::{Offsets, is_allowance_of, share_within};
use super::places::Places;
use super::scale::{CROWD, LITTLE, MOST, MUCH, NEARLY_ALL, Scale};
use super::{extract, sharing};
use crate::piece;
use crate::sheet::Purpose;

/// An outermost ring, with the seam line that runs parallel inside it.
pub(super) struct Shell {
    pub(super) outer: Candidate,
    pub(super) seam_line: Option<Candidate>,
    edge: Segments,
    /// How many rings it holds.
    held: usize,
}

/// The outermost rings of each size. `clues` are the places of grainlines and cutting words.
pub(super) fn outermost(
    mut candidates: Vec<Candidate>,
    clues: &Places,
    groups: &[Group],
    scale: Scale,
) -> Result<Vec<Shell>, ReadError> {
    let yields = yielding(&candidates);
    extract(&mut candidates, &yields);
    let (mut shells, mut boxes) = (Vec::<Shell>::new(), Boxes::default());
    for inner in candidates {
        let may_hold = |&it: &usize| inner.grade.is_none() || shells[it].outer.size() == inner.size();
        let near = boxes.overlapping(inner.ring.bounds).filter(may_hold);
        if let Some(shell) = near.filter(|&it| shells[it].holds(&inner, groups, scale)).max() {
            let shell = &mut shells[shell];
            shell.held += 1;
            // The seam line is among the largest rings, which come first.
            let could_be = shell.seam_line.is_none() && shell.held <= CROWD && inner.closure != Closure::Open;
            if could_be
                && shell.outer.size() == inner.size()
                && is_cut_line_of(&shell.outer, &inner)
                && !may_be_stitches(&shell.outer, &inner, scale)
            {
                shell.seam_line = Some(inner);
            }
            continue;
        }
        // What leans on a piece is its allowance or a dimension, unless it is marked as a piece is.
        let edge = inner.ring.edge();
        if inner.closure != Closure::Borrowed || clues.has_one_in(&edge) {
            boxes.insert(shells.len(), inner.ring.bounds);
            shells.push(Shell { outer: inner, seam_line: None, edge, held: 0 });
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
    let boxes = Boxes::new(candidates.iter().map(|it| it.ring.bounds));
    let yields = |own: &Candidate| {
        let near = boxes.overlapping(own.ring.bounds).take(CROWD).map(|other| &candidates[other]);
        let mut surer = near.filter(|it| sureness(it) > sureness(own) && it.size() == own.size());
        surer.any(|other| {
            let share = |a: &Candidate, b: &Candidate| share_within(&a.ring.points, &b.ring.edge());
            if other.area > own.area {
                // One that lies wholly inside may be the seam line. One that is borrowed may be a neighbour.
                return own.closure != Closure::Borrowed && (LITTLE..NEARLY_ALL).contains(&share(own, other));
            }
            let is_covered = other.area >= LITTLE * own.area && share(other, own) >= 0.5;
            let is_its_cut_line = || is_allowance_of(&own.ring.points, &other.ring.points);
            if is_closed(own) && !sharing::is_a_dashed_cut_line(&own.ring) {
                is_covered && !is_its_cut_line()
            } else {
                is_covered || is_its_cut_line()
            }
        })
    };
    candidates.iter().map(|it| sureness(it) < (true, true) && yields(it)).collect()
}

impl Shell {
    fn holds(&self, inner: &Candidate, groups: &[Group], scale: Scale) -> bool {
        match share_within(&inner.ring.points, &self.edge) {
            0.5.. if self.is_overlaid_by(inner, groups, scale) => false,
            NEARLY_ALL.. => true,
            0.0 => false,
            // A mark on the edge sticks out, and so does a pocket that only the largest size holds.
            share if inner.ring.size() <= scale.figure() || (share >= MUCH && inner.size() != self.outer.size()) => {
                true
            }
            // So does a seam line where the allowance cuts into it.
            share => share >= 0.5 && is_cut_line_of(&self.outer, inner),
        }
    }

    /// Whether a ring of about its size crosses it, as a front does that is drafted over its back.
    fn is_overlaid_by(&self, inner: &Candidate, groups: &[Group], scale: Scale) -> bool {
        let (own, other) = (&self.outer.ring, &inner.ring);
        let sticks_out = |&it: &Point| !self.edge.encloses(it) && !self.edge.is_within(it, scale.gap / 2.0);
        let is_a_peer = 2.0 * inner.area >= self.outer.area && own.pen.said() == other.pen.said();
        if !is_a_peer || own.pen.is_dashed() != other.pen.is_dashed() || !other.points.iter().any(sticks_out) {
            return false;
        }
        let names = [own, other].map(|it| groups[it.pen.group].name.as_deref());
        let offsets = Offsets::of([&own.points[..]], &other.edge());
        let share_edges = offsets.on_it >= offsets.alongside || (offsets.on_it >= 2.0 * LITTLE && offsets.even < MUCH);
        matches!(names, [Some(own), Some(other)] if own != other) || share_edges || !is_cut_line_of(&self.outer, inner)
    }
}

fn is_cut_line_of(outer: &Candidate, inner: &Candidate) -> bool {
    let differ_in = |purpose| (outer.ring.pen.said() == Some(purpose)) != (inner.ring.pen.said() == Some(purpose));
    let is_said =
        (differ_in(Purpose::CutLine) || differ_in(Purpose::SeamLine)) && 2.0 * inner.ring.size() > outer.ring.size();
    outer.ring.pen.claim != Some(Purpose::SeamLine)
        && (is_said || is_allowance_of(&outer.ring.points, &inner.ring.points))
}

/// A dashed or open line in a solid ring is more often stitches or a fold, unless it keeps an allowance's width.
fn may_be_stitches(outer: &Candidate, inner: &Candidate, scale: Scale) -> bool {
    let is_fainter = inner.closure == Closure::Borrowed || (inner.ring.pen.is_dashed() && !outer.ring.pen.is_dashed());
    is_fainter && inner.ring.pen.said() != Some(Purpose::SeamLine) && {
        let Offsets { alongside, even, width, .. } = Offsets::of([&outer.ring.points[..]], &inner.ring.edge());
        width < scale.gap || even < MOST * alongside || inner.area < MUCH * outer.area
    }
}
