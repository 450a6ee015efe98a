//! Finds the rings that are pieces.

use imvar_engine::ReadError;
use imvar_geometry::{Segments, length, signed_area, stations};

use super::{Boxes, Sizes, chains, parallel};
use crate::drawing::{Ink, Purpose, Stroke, TOUCHING_MM};
use crate::piece::{self, Piece};

/// Text that was turned into outlines is no taller than this.
pub(super) const LETTERING_MM: f64 = 40.0;

/// Splits strokes into those that could bound a piece, and the rest.
pub(super) fn candidates(strokes: Vec<Stroke>, sizes: Sizes) -> (Vec<Stroke>, Vec<Stroke>) {
    let is_line_drawing = strokes.iter().any(|stroke| stroke.pen.ink != Ink::FillOnly);
    let are_claimed = strokes.iter().any(|stroke| stroke.pen.claim == Some(Purpose::SeamLine));
    let could_bound = |stroke: &Stroke| match (stroke.pen.claim, stroke.pen.ink) {
        _ if stroke.pen.seam.is_some() && !stroke.is_ring() => false,
        (Some(Purpose::SeamLine), _) => true,
        _ if are_claimed || stroke.pen.has_arrows => false,
        (Some(claim), _) => claim == Purpose::CutLine,
        (None, Ink::Solid) => true,
        (None, Ink::Dashed(_)) => stroke.pen.hint == Some(Purpose::SeamLine),
        (None, Ink::FillOnly) => !is_line_drawing || stroke.size() > LETTERING_MM,
    };
    let (bounding, mut loose): (Vec<_>, Vec<_>) = strokes.into_iter().partition(could_bound);

    // An outline with a gap must be read, or a change in it would never show.
    let nearly_closes = |stroke: &Stroke| {
        stroke.size() >= sizes.piece && stroke.start().distance(stroke.end()) <= 0.35 * length(&stroke.points)
    };
    let (rings, open): (Vec<_>, Vec<_>) = chains::join(bounding, nearly_closes).into_iter().partition(nearly_closes);
    loose.extend(open);
    (rings, loose)
}

/// An outermost ring, with the rings inside it.
struct Shell {
    ring: Stroke,
    segments: Segments,
    inner: Vec<Stroke>,
}

/// Makes a piece of each outermost ring, in the order of the file. The other rings join the loose strokes.
pub(super) fn outermost(rings: Vec<Stroke>, loose: &mut Vec<Stroke>, sizes: Sizes) -> Result<Vec<Piece>, ReadError> {
    let mut rings = without_open_companions(rings, loose);
    rings.sort_by_cached_key(|ring| std::cmp::Reverse(signed_area(&ring.points).abs().to_bits()));

    let (mut shells, mut boxes) = (Vec::<Shell>::new(), Boxes::default());
    for ring in rings {
        let holder = boxes.overlapping(ring.bounds).filter(|&shell| shells[shell].holds(&ring, sizes)).max();
        if let Some(shell) = holder {
            shells[shell].inner.push(ring);
        } else {
            boxes.insert(shells.len(), ring.bounds);
            let segments = Segments::new(ring.points.iter().copied().chain([ring.start()]));
            shells.push(Shell { ring, segments, inner: Vec::new() });
            piece::limit_count(shells.len())?;
        }
    }
    shells.sort_by_key(|shell| shell.ring.pen.group);
    Ok(shells.into_iter().map(|shell| shell.into_piece(loose)).collect())
}

/// An open line that lies on a true ring of about its size is that ring's allowance or facing, not a piece with a gap.
fn without_open_companions(rings: Vec<Stroke>, loose: &mut Vec<Stroke>) -> Vec<Stroke> {
    let (mut closed, open): (Vec<_>, Vec<_>) = rings.into_iter().partition(Stroke::is_ring);
    let boxes = Boxes::new(closed.iter().map(|ring| ring.bounds));
    let (companions, alone): (Vec<_>, Vec<_>) = open.into_iter().partition(|line| {
        boxes
            .overlapping(line.bounds)
            .any(|ring| closed[ring].bounds.intersect(line.bounds).area() >= 0.4 * line.bounds.area())
    });
    loose.extend(companions);
    closed.extend(alone);
    closed
}

impl Shell {
    fn holds(&self, ring: &Stroke, sizes: Sizes) -> bool {
        const SAMPLES: usize = 20;
        let is_within = |point| self.segments.encloses(point) || self.segments.distance(point) <= TOUCHING_MM;
        let within = stations(&ring.points, SAMPLES).filter(|station| is_within(station.point)).count();
        match within * 100 / SAMPLES {
            90.. => true,
            // A mark on the edge sticks out.
            1.. if ring.size() <= 2.0 * sizes.symbol => true,
            // So does a seam line where the allowance cuts into it.
            50.. => self.is_cut_line_of(ring),
            _ => false,
        }
    }

    fn is_cut_line_of(&self, inner: &Stroke) -> bool {
        let says = |stroke: &Stroke, purpose| stroke.pen.claim.or(stroke.pen.hint) == Some(purpose);
        let is_said = says(&self.ring, Purpose::CutLine) != says(inner, Purpose::CutLine)
            || says(&self.ring, Purpose::SeamLine) != says(inner, Purpose::SeamLine);
        let is_large = inner.size() > 0.5 * self.ring.size();
        self.ring.pen.claim != Some(Purpose::SeamLine)
            && ((is_said && is_large) || parallel::is_allowance_of(&self.ring.points, &inner.points))
    }

    fn into_piece(mut self, loose: &mut Vec<Stroke>) -> Piece {
        /// The seam line is among the largest rings, which come first.
        const MOST_TRIES: usize = 4;
        let seam_line = self.inner.iter().take(MOST_TRIES).position(|inner| self.is_cut_line_of(inner));
        let piece = match seam_line.map(|index| self.inner.remove(index)) {
            // An allowance that was laid to the wrong side of its seam line.
            Some(inner) if inner.pen.hint == Some(Purpose::CutLine) && self.ring.pen.hint != inner.pen.hint => {
                Piece::new(self.ring, vec![inner])
            }
            Some(inner) => Piece::new(inner, vec![self.ring]),
            None => Piece::new(self.ring, Vec::new()),
        };
        loose.extend(self.inner);
        piece
    }
}
