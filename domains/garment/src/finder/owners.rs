//! Which piece a mark belongs to: the one that it lies on, of those that the file's own grouping allows.

use imvar_drawing::{Group, TOUCHING_MM};
use imvar_geometry::{Boxes, Segments, signed_area, stations};
use kurbo::Point;

use super::parallel;
use crate::piece::{Piece, Sign};
use crate::sheet::{Label, Sheet, Stroke};

pub(super) struct Owners<'g> {
    groups: &'g [Group],
    /// By group, the pieces whose outlines are in it, in rising order.
    contents: Vec<Vec<usize>>,
    outlines: Vec<Segments>,
    areas: Vec<f64>,
    /// How far outside each piece anything of its own can be.
    reaches: Vec<f64>,
    outline_groups: Vec<usize>,
    surroundings: Boxes,
}

impl<'g> Owners<'g> {
    pub(super) fn new(pieces: &[Piece], groups: &'g [Group]) -> Self {
        let outline_groups: Vec<_> = pieces.iter().map(|piece| piece.outline.pen.group).collect();
        let mut contents = vec![Vec::new(); groups.len()];
        for (piece, &group) in outline_groups.iter().enumerate() {
            Sheet::lineage(groups, group).for_each(|group| contents[group].push(piece));
        }
        let outlines: Vec<_> = pieces.iter().map(|piece| Segments::new(piece.outline.points.iter().copied())).collect();
        let areas = pieces.iter().map(|piece| signed_area(&piece.outline.points).abs()).collect();
        let reaches: Vec<_> = outlines.iter().map(parallel::widest_allowance).collect();
        let surroundings =
            Boxes::new(outlines.iter().zip(&reaches).map(|(it, &reach)| it.bounds().inflate(reach, reach)));
        Self { groups, contents, outlines, areas, reaches, outline_groups, surroundings }
    }

    pub(super) fn outline(&self, piece: usize) -> &Segments {
        &self.outlines[piece]
    }

    /// Several if it lies on an edge that they share, or where they overlap.
    pub(super) fn of_stroke(&self, stroke: &Stroke) -> Vec<usize> {
        const SAMPLES: usize = 3;
        let places = stations(&stroke.points, SAMPLES).map(|station| station.point);
        let places: Vec<_> = if stroke.points.len() > 1 { places.collect() } else { stroke.points.clone() };
        let (nearest, _) = self.nearest(stroke.pen.group, &places);
        match self.only_piece_with(stroke.pen.group) {
            Some(piece) if nearest.is_empty() && stroke.pen.said().is_some() => vec![piece],
            _ => nearest,
        }
    }

    pub(super) fn of_symbol(&self, symbol: &Sign) -> Vec<usize> {
        self.nearest(symbol.strokes[0].pen.group, &symbol.points).0
    }

    /// With whether that is sure, as it is unless the text only stands near.
    pub(super) fn of_label(&self, label: &Label) -> Option<(usize, bool)> {
        /// A caption on an ordinary allowance.
        const ON_PIECE_MM: f64 = 20.3;
        let by_place = || {
            let (pieces, distance) = self.nearest(label.group, &[label.at]);
            // Midway between two pieces, it is neither's.
            let pieces = if pieces.len() > 1 && distance > TOUCHING_MM { Vec::new() } else { pieces };
            let smallest = pieces.into_iter().min_by(|&a, &b| self.areas[a].total_cmp(&self.areas[b]));
            smallest.map(|piece| (piece, distance <= ON_PIECE_MM))
        };
        self.only_piece_with(label.group).map(|piece| (piece, true)).or_else(by_place)
    }

    /// The nearest telling id that is this piece's alone.
    pub(super) fn name_of(&self, piece: usize) -> Option<&'g str> {
        let mut own =
            Sheet::lineage(self.groups, self.outline_groups[piece]).take_while(|&it| self.contents[it] == [piece]);
        own.find_map(|group| self.groups[group].name.as_deref())
    }

    /// The pieces of the nearest group around this one that has any.
    fn pieces_with(&self, group: usize) -> &[usize] {
        Sheet::lineage(self.groups, group)
            .map(|it| &self.contents[it][..])
            .find(|it| !it.is_empty())
            .unwrap_or_default()
    }

    /// A group around the only piece says nothing.
    fn only_piece_with(&self, group: usize) -> Option<usize> {
        if let [piece] = *self.pieces_with(group) { Some(piece).filter(|_| self.outlines.len() > 1) } else { None }
    }

    /// The pieces that some places are least outside of, and how far that is in all.
    fn nearest(&self, group: usize, places: &[Point]) -> (Vec<usize>, f64) {
        let allowed = self.pieces_with(group);
        let mut nearby: Vec<_> = places.iter().flat_map(|&place| self.surroundings.near(place, 0.0)).collect();
        nearby.sort_unstable();
        nearby.dedup();
        let distance = |piece: usize| {
            let outline = &self.outlines[piece];
            let outside = places.iter().map(|&it| if outline.encloses(it) { 0.0 } else { outline.distance(it) });
            let (sum, least) = outside.fold((0.0, f64::INFINITY), |(sum, least), it| (sum + it, it.min(least)));
            (least <= self.reaches[piece]).then_some((piece, sum))
        };
        let (own, others): (Vec<_>, Vec<_>) =
            nearby.into_iter().partition(|piece| allowed.binary_search(piece).is_ok());
        let mut distances: Vec<_> = own.into_iter().filter_map(distance).collect();
        // A group may be a layer of the drawing, so it does not keep a mark from a piece that it is squarely on.
        if distances.is_empty() {
            distances.extend(others.into_iter().filter_map(distance).filter(|&(_, sum)| sum <= TOUCHING_MM));
        }
        let least = distances.iter().map(|&(_, sum)| sum).fold(f64::INFINITY, f64::min);
        (distances.into_iter().filter(|&(_, sum)| sum <= least + TOUCHING_MM).map(|(piece, _)| piece).collect(), least)
    }
}
