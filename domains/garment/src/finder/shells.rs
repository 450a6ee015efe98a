//! Which rings lie in which, and which of them are the pieces' seam lines and cut lines.

use imvar_drawing::{Group, TOUCHING_MM};
use imvar_engine::ReadError;
use imvar_geometry::{Boxes, Segments, signed_area, stations};

use super::{Sizes, parallel};
use crate::piece::{self, Piece};
use crate::sheet::{Purpose, Stroke};

/// A ring with this share of another's size or area is about as large.
const COMPARABLE: f64 = 0.5;

/// An outermost ring, with the rings inside it.
struct Shell {
    ring: Stroke,
    segments: Segments,
    inner: Vec<Stroke>,
}

/// Makes a piece of each outermost ring, in the order of the file. The other rings join the loose strokes.
pub(super) fn outermost(
    rings: Vec<Stroke>,
    loose: &mut Vec<Stroke>,
    groups: &[Group],
    sizes: Sizes,
) -> Result<Vec<Piece>, ReadError> {
    let mut rings = without_open_companions(rings, loose);
    rings.sort_by_cached_key(|ring| std::cmp::Reverse(signed_area(&ring.points).abs().round() as u64));

    let (mut shells, mut boxes) = (Vec::<Shell>::new(), Boxes::default());
    for ring in rings {
        let holder = boxes.overlapping(ring.bounds).filter(|&shell| shells[shell].holds(&ring, groups, sizes)).max();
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
    /// Of either line, the share that is inside the other. The rest may be on a fold, or cross it.
    const INSIDE: f64 = 0.4;
    /// A belt loop has this share of its allowance's area, and a dart has less of a piece's.
    const LEAST_AREA: f64 = 0.1;
    let (mut closed, open): (Vec<_>, Vec<_>) = rings.into_iter().partition(Stroke::is_ring);
    let boxes = Boxes::new(closed.iter().map(|ring| ring.bounds));
    let goes_with = |line: &Stroke, ring: &Stroke| {
        let is_comparable = ring.size() >= COMPARABLE * line.size()
            && signed_area(&ring.points).abs() >= LEAST_AREA * signed_area(&line.points).abs();
        parallel::share_inside(&line.points, &ring.points) >= INSIDE
            || (is_comparable && parallel::share_inside(&ring.points, &line.points) >= INSIDE)
    };
    let (companions, alone): (Vec<_>, Vec<_>) =
        open.into_iter().partition(|line| boxes.overlapping(line.bounds).any(|ring| goes_with(line, &closed[ring])));
    loose.extend(companions);
    closed.extend(alone);
    closed
}

impl Shell {
    fn holds(&self, ring: &Stroke, groups: &[Group], sizes: Sizes) -> bool {
        const SAMPLES: usize = 20;
        let is_within = |point| self.segments.encloses(point) || self.segments.is_within(point, TOUCHING_MM);
        let within = stations(&ring.points, SAMPLES).filter(|station| is_within(station.point)).count();
        match within * 100 / SAMPLES {
            50.. if self.is_overlaid_by(ring, groups) => false,
            90.. => true,
            // A mark on the edge sticks out.
            1.. if ring.size() <= sizes.figure() => true,
            // So does a seam line where the allowance cuts into it.
            50.. => self.is_cut_line_of(ring),
            _ => false,
        }
    }

    /// Whether a ring of about its size crosses it, and is another piece rather than its seam line.
    fn is_overlaid_by(&self, ring: &Stroke, groups: &[Group]) -> bool {
        /// Further than a careless facing does.
        const STICKS_OUT_MM: f64 = 2.0;
        let is_comparable = signed_area(&ring.points).abs() >= COMPARABLE * signed_area(&self.ring.points).abs();
        let sticks_out = |&point: &_| !self.segments.encloses(point) && !self.segments.is_within(point, STICKS_OUT_MM);
        if !is_comparable || self.ring.pen.said() != ring.pen.said() || !ring.points.iter().any(sticks_out) {
            return false;
        }
        let names = [&self.ring, ring].map(|it| groups[it.pen.group].name.as_deref());
        matches!(names, [Some(own), Some(other)] if own != other)
            || parallel::share_their_edges(&self.ring.points, &ring.points)
            || !self.is_cut_line_of(ring)
    }

    fn is_cut_line_of(&self, inner: &Stroke) -> bool {
        let says = |stroke: &Stroke, purpose| stroke.pen.said() == Some(purpose);
        let is_said = says(&self.ring, Purpose::CutLine) != says(inner, Purpose::CutLine)
            || says(&self.ring, Purpose::SeamLine) != says(inner, Purpose::SeamLine);
        let is_large = inner.size() > COMPARABLE * self.ring.size();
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
