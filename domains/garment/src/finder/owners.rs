//! Which piece a mark belongs to: the one that it lies on, of those that the file's own grouping allows.

use imvar_drawing::{Group, TOUCHING_MM};
use imvar_geometry::{Boxes, Segments, signed_area, stations};
use kurbo::Point;

use super::nest::{Nest, SizeSet};
use super::parallel::{self, ALLOWANCE_MM};
use super::scale::ON_LINE_MM;
use crate::glossary::Glossary;
use crate::piece::{Piece, Sign, cutting};
use crate::rest::Rest;
use crate::sheet::{Label, Pen, Sheet, Stroke};

pub(super) struct Owners<'g> {
    groups: &'g [Group],
    /// By group, the pieces whose outlines are in it, in rising order.
    contents: Vec<Vec<usize>>,
    outlines: Vec<Segments>,
    areas: Vec<f64>,
    /// How far outside each piece anything of its own can be.
    reaches: Vec<f64>,
    outline_groups: Vec<usize>,
    /// Of each piece, its nest and its size.
    grades: Vec<Option<(usize, usize)>>,
    surroundings: Boxes,
}

impl<'g> Owners<'g> {
    pub(super) fn new(pieces: &[Piece], grades: Vec<Option<(usize, usize)>>, groups: &'g [Group]) -> Self {
        let outline_groups: Vec<_> = pieces.iter().map(|piece| piece.outline.pen.group).collect();
        let mut contents = vec![Vec::new(); groups.len()];
        for (piece, &group) in outline_groups.iter().enumerate() {
            Sheet::lineage(groups, group).for_each(|group| contents[group].push(piece));
        }
        let outlines: Vec<_> = pieces.iter().map(|piece| piece.outline.edge()).collect();
        let areas = pieces.iter().map(|piece| signed_area(&piece.outline.points).abs()).collect();
        let reaches: Vec<_> = outlines.iter().map(parallel::widest_allowance).collect();
        let surroundings =
            Boxes::new(outlines.iter().zip(&reaches).map(|(it, &reach)| it.bounds().inflate(reach, reach)));
        Self { groups, contents, outlines, areas, reaches, outline_groups, grades, surroundings }
    }

    pub(super) fn outline(&self, piece: usize) -> &Segments {
        &self.outlines[piece]
    }

    pub(super) fn grade_of(&self, piece: usize) -> Option<(usize, usize)> {
        self.grades[piece]
    }

    pub(super) fn is_on_an_edge(&self, place: Point) -> bool {
        self.surroundings.near(place, 0.0).any(|piece| self.outlines[piece].is_within(place, ON_LINE_MM))
    }

    /// Gives the pieces their symbols, and returns the strokes of each. One on an edge that two share is in both.
    pub(super) fn share_out(
        &self,
        symbols: Vec<Sign>,
        strokes: Vec<Stroke>,
        pieces: &mut [Piece],
        rest: &mut Rest,
    ) -> Vec<Vec<Stroke>> {
        for symbol in symbols {
            let pen = &symbol.strokes[0].pen;
            match self.in_sizes(self.nearest(pen.group, &symbol.points).0, pen.sizes)[..] {
                [] => rest.add_sign(symbol),
                ref own => own.iter().for_each(|&owner| pieces[owner].signs.push(symbol.clone())),
            }
        }
        let mut strokes_of = vec![Vec::new(); pieces.len()];
        for stroke in strokes {
            let places: Vec<_> = stations(&stroke.points, 3).map(|station| station.point).collect();
            let mut own = self.nearest(stroke.pen.group, if places.is_empty() { &stroke.points } else { &places }).0;
            own.extend(
                self.only_piece_with(stroke.pen.group).filter(|_| own.is_empty() && stroke.pen.said().is_some()),
            );
            let own = self.in_sizes(own, stroke.pen.sizes);
            let Some((&first, others)) = own.split_first() else {
                rest.add_lines([stroke]);
                continue;
            };
            others
                .iter()
                .for_each(|&it| strokes_of[it].push(stroke.clone().map_pen(|pen| Pen { is_a_copy: true, ..pen })));
            strokes_of[first].push(stroke);
        }
        strokes_of
    }

    /// Text beside a piece is its own if it has none on it, or if it says how to cut. Else it is the sheet's.
    pub(super) fn share_out_labels(&self, labels: Vec<Label>, nest: &Nest, pieces: &mut [Piece], rest: &mut Rest) {
        let owners = |label: &Label| {
            let (owner, is_sure) = self.of_label(label)?;
            Some((self.in_sizes(vec![owner], nest.layers.get(label.group).copied().unwrap_or_default()), is_sure))
        };
        let nearest: Vec<_> = labels.iter().map(|label| owners(label).unwrap_or_default()).collect();
        let mut is_written_on: Vec<_> = pieces.iter().map(|piece| !piece.labels.is_empty()).collect();
        nearest.iter().filter(|it| it.1).flat_map(|it| &it.0).for_each(|&owner| is_written_on[owner] = true);
        for (label, (mut owners, is_sure)) in labels.into_iter().zip(nearest) {
            owners.retain(|&owner| is_sure || !is_written_on[owner] || cutting::is_instruction(&label.text));
            match owners.pop() {
                Some(last) => {
                    owners.into_iter().for_each(|owner| pieces[owner].labels.push(label.clone()));
                    pieces[last].labels.push(label);
                }
                None => rest.add_text(label, false),
            }
        }
    }

    /// With whether that is sure, as it is unless the text only stands near.
    fn of_label(&self, label: &Label) -> Option<(usize, bool)> {
        let (pieces, distance) = self.nearest(label.group, &[label.at]);
        if let Some(piece) = self.only_piece_with(label.group).filter(|_| distance > TOUCHING_MM) {
            return Some((piece, true));
        }
        // Midway between two pieces, it is neither's.
        let is_between = distance > TOUCHING_MM && pieces.iter().any(|&it| !self.are_one(it, pieces[0]));
        let smallest = pieces.into_iter().min_by(|&a, &b| self.areas[a].total_cmp(&self.areas[b]));
        smallest.filter(|_| !is_between).map(|piece| (piece, distance <= ALLOWANCE_MM))
    }

    /// Whether they are one piece, perhaps in two sizes.
    fn are_one(&self, a: usize, b: usize) -> bool {
        a == b || self.grades[a].zip(self.grades[b]).is_some_and(|(a, b)| a.0 == b.0)
    }

    /// Some pieces in those of their sizes that a mark is for.
    fn in_sizes(&self, mut pieces: Vec<usize>, sizes: SizeSet) -> Vec<usize> {
        if let Some(&nested) = pieces.iter().find(|&&piece| self.grades[piece].is_some()) {
            let others = self.surroundings.overlapping(self.outlines[nested].bounds());
            let others: Vec<_> = others.filter(|it| self.are_one(*it, nested) && !pieces.contains(it)).collect();
            pieces.extend(others);
            let is_for = |&piece: &usize| self.grades[piece].is_some_and(|(_, size)| sizes & (1 << size) != 0);
            if pieces.iter().any(is_for) {
                pieces.retain(is_for);
            }
        }
        pieces
    }

    /// The nearest telling id that is this piece's alone.
    pub(super) fn name_of(&self, piece: usize, glossary: &Glossary) -> Option<&'g str> {
        let around = Sheet::lineage(self.groups, self.outline_groups[piece]);
        let own = around.take_while(|&group| self.contents[group].iter().all(|&other| self.are_one(piece, other)));
        let mut names = own.filter_map(|group| self.groups[group].name.as_deref());
        names.find(|name| self.grades[piece].is_none() || glossary.size_in(name).is_none())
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
