//! Which edge a caption labels.

use imvar_geometry::{Nearest, Segments, corners};
use kurbo::{Affine, Line, ParamCurveNearest, Rect};

use super::marks::Ink;
use super::outlines::is_large_ring;
use super::rows::Row;

/// From an edge to the nearest letter of its label: an allowance, and so many sizes of the font.
const REACH: (f64, f64) = (15.0, 2.0);

/// The edges of all large closed lines of one version, from corner to corner.
pub(super) struct Edges {
    segments: Segments,
    /// The edge of each segment.
    numbers: Vec<usize>,
}

impl Edges {
    pub(super) fn of(ink: &Ink) -> Self {
        /// A corner turns by 30° within 2 mm.
        const CORNER: (f64, f64) = (0.52, 2.0);
        let (mut lines, mut count) = (Vec::new(), 0);
        for ring in ink.source.drawing.strokes.iter().filter(|&stroke| is_large_ring(stroke)) {
            let corners = corners(&ring.points, CORNER.0, CORNER.1);
            let edge =
                |segment: usize| count + corners.partition_point(|&corner| corner <= segment) % corners.len().max(1);
            let segments = ring.points.windows(2).enumerate();
            lines.extend(segments.map(|(index, ends)| (Line::new(ends[0], ends[1]), edge(index))));
            count += corners.len().max(1);
        }
        let (lines, numbers) = lines.into_iter().unzip();
        Self { segments: Segments::of_lines(lines), numbers }
    }

    /// Whether a row that labelled an edge within an area of the baseline now lies by another. `motion` lays the
    /// candidate's row on the baseline.
    pub(super) fn has_changed([before, after]: &[Self; 2], [was, is]: [&Row; 2], area: Rect, motion: Affine) -> bool {
        let was_by = before.beside(was, 1.0).filter(|nearest| area.contains(nearest.point));
        // The edge may have moved too, so it is known by the baseline's that is nearest to it.
        let is_by = || before.segments.nearest(motion * after.beside(is, 2.0)?.point);
        let is_another = |was_by: Nearest| {
            is_by().is_some_and(|is_by| area.contains(is_by.point) && !before.are_of_one_edge(was_by.segment, is_by))
        };
        was_by.is_some_and(is_another)
    }

    /// The place on the edge that a row stands by: within so many times the reach of a label, and no more than half as
    /// far as any other edge.
    fn beside(&self, row: &Row, reaches: f64) -> Option<Nearest> {
        let nearest = row.places().into_iter().filter_map(|place| self.segments.nearest(place));
        let nearest = nearest.min_by(|a, b| a.distance.total_cmp(&b.distance))?;
        if nearest.distance > reaches * (REACH.0 + REACH.1 * row.label.size_mm) {
            return None;
        }
        let mut has_a_rival = false;
        for place in row.places() {
            self.segments.within(place, 2.0 * nearest.distance, |segment, _| {
                has_a_rival |= !self.are_of_one_edge(segment, nearest);
            });
        }
        (!has_a_rival).then_some(nearest)
    }

    /// A cut line is of one edge with the seam line beside it.
    fn are_of_one_edge(&self, segment: usize, place: Nearest) -> bool {
        self.numbers[segment] == self.numbers[place.segment]
            || self.segments.lines()[segment].nearest(place.point, 0.0).distance_sq <= REACH.0 * REACH.0
    }
}
