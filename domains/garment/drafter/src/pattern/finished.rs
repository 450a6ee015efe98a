//! A piece that is known to close, with its cut line and its notches on that line.

use imvar_geometry::{Segments, bounds, signed_area, tangle};
use kurbo::{Line, Point, Rect, Vec2};

use super::allowance::{Side, cut_line};
use super::{Edge, Mark, ON_SEAM_MM, Piece, Result, SAME_POINT_MM};

/// Deep enough to see, and short of the seam in an allowance of 6 mm.
const NOTCH_DEPTH_MM: f64 = 5.0;
/// An outline or a loop in it that encloses less is only rounding.
const LEAST_AREA_MM2: f64 = 1.0;

#[derive(Debug)]
pub(crate) struct FinishedPiece {
    pub(crate) piece: Piece,
    /// A ring.
    pub(crate) seam_line: Vec<Point>,
    /// A ring, unless the piece has no allowance anywhere.
    pub(crate) cut_line: Option<Vec<Point>>,
    /// Each from the edge of the cloth inward.
    pub(crate) notches: Vec<Line>,
}

impl FinishedPiece {
    pub(super) fn new(piece: Piece) -> Result<Self> {
        let seam_line = piece.outline.ring().map_err(|why| format!("in \"{}\", {why}", piece.name))?;
        let outline = Segments::new(seam_line.iter().copied());
        if let Some(tangle) = tangle(&outline).filter(|tangle| tangle.area > LEAST_AREA_MM2) {
            return Err(format!("the outline of \"{}\" crosses itself near {:.0}", piece.name, tangle.at));
        }
        let area = signed_area(&seam_line);
        if area.abs() < LEAST_AREA_MM2 {
            return Err(format!("the outline of \"{}\" encloses nothing", piece.name));
        }

        let sides = sides(&piece);
        let cut_line = sides.iter().any(|side| side.width > 0.0).then(|| cut_line(sides));
        let cloth_edge = cut_line.as_ref().map_or(outline, |ring| Segments::new(ring.iter().copied()));
        let notches = notch_places(&piece).into_iter().map(|place| {
            let (edge, seam) = &piece.outline.edges()[piece.outline.seam_at(place)?];
            let station = seam.nearest(place);
            Ok(notch(station.point, station.left() * -area.signum(), piece.allowance(edge.name()), &cloth_edge))
        });
        Ok(Self { notches: notches.collect::<Result<_>>()?, piece, seam_line, cut_line })
    }

    /// The box around everything that is drawn for it.
    pub(crate) fn bounds(&self) -> Rect {
        let marks = self.piece.marks.iter().flat_map(Mark::points);
        let grain = self.piece.grain.iter().flat_map(|line| [line.p0, line.p1]);
        bounds(self.cut_line.iter().flatten().chain(&self.seam_line).copied().chain(marks).chain(grain))
    }
}

impl Mark {
    pub(crate) fn points(&self) -> Vec<Point> {
        match self {
            Self::InnerLine(path) => path.points().to_vec(),
            Self::DrillHole(at) | Self::Button(at) => vec![*at],
            Self::Buttonhole(line) => vec![line.p0, line.p1],
        }
    }
}

/// What the allowance is measured from. A dart is not cut out, so the allowance of its seam runs on across it.
fn sides(piece: &Piece) -> Vec<Side> {
    let mut sides: Vec<Side> = Vec::new();
    for (edge, path) in piece.outline.edges() {
        match (edge, sides.last().copied()) {
            (Edge::Seam(name), _) => {
                sides.extend(path.segments().map(|line| Side { line, width: piece.allowance(name) }));
            }
            (Edge::Dart(dart), Some(Side { line, width })) => {
                let [start, peak, end] = dart.cap((line.p1 - line.p0).normalize());
                sides.extend([Line::new(start, peak), Line::new(peak, end)].map(|line| Side { line, width }));
            }
            _ => sides.extend(path.segments().map(|line| Side { line, width: 0.0 })),
        }
    }
    sides
}

/// The script's notches and the legs of each dart, each place once.
fn notch_places(piece: &Piece) -> Vec<Point> {
    let darts = piece.outline.edges().iter().filter(|(edge, _)| matches!(edge, Edge::Dart(_)));
    let legs = darts.flat_map(|(_, legs)| [legs.start(), legs.end()]).filter(|&it| piece.outline.seam_at(it).is_ok());
    let mut places: Vec<Point> = Vec::new();
    for place in piece.notches.iter().copied().chain(legs) {
        if places.iter().all(|other| other.distance(place) > ON_SEAM_MM) {
            places.push(place);
        }
    }
    places
}

/// The snip for a place on the seam line, square to the seam.
fn notch(place: Point, outward: Vec2, allowance: f64, cloth_edge: &Segments) -> Line {
    // Beside a dart or an inner corner the edge is farther than the allowance.
    let probe = Line::new(place - outward * SAME_POINT_MM, place + outward * (2.0 * allowance + SAME_POINT_MM));
    let mut first: Option<f64> = None;
    cloth_edge.crossings(probe, |hit| first = Some(first.map_or(hit.along, |first| first.min(hit.along))));
    let nearest = || cloth_edge.nearest(place + outward * allowance).map_or(place, |nearest| nearest.point);
    let mouth = first.map_or_else(nearest, |along| probe.p0.lerp(probe.p1, along));
    Line::new(mouth, mouth - outward * NOTCH_DEPTH_MM)
}
