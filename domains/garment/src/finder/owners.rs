//! Which piece a mark belongs to: the one that it lies on, of those that the file's own grouping allows.

use imvar_drawing::{Group, TOUCHING_MM};
use imvar_geometry::{Segments, signed_area, stations};
use kurbo::Point;

use super::index::Index;
use super::nest::{Grade, SizeSet};
use super::parallel::{self, ALLOWANCE_MM};
use super::scale::ON_LINE_MM;
use crate::glossary::Glossary;
use crate::piece::{Piece, cutting};
use crate::sheet::{Label, Sheet, Stroke};

pub(super) struct Owners<'g> {
    groups: &'g [Group],
    /// By group, the pieces whose outlines are in it, in rising order.
    contents: Vec<Vec<usize>>,
    pub(super) all: Vec<Owner>,
    surroundings: Index<usize>,
}

pub(super) struct Owner {
    pub(super) outline: Segments,
    pub(super) grade: Option<Grade>,
    area: f64,
    /// How far outside it anything of its own can be.
    reach: f64,
    group: usize,
}

impl Owner {
    pub(super) fn new(piece: &Piece, grade: Option<Grade>) -> Self {
        let (outline, area) = (piece.outline.edge(), signed_area(&piece.outline.points).abs());
        Self { reach: parallel::widest_allowance(&outline), outline, grade, area, group: piece.outline.pen.group }
    }
}

impl<'g> Owners<'g> {
    pub(super) fn new(all: Vec<Owner>, groups: &'g [Group]) -> Self {
        let mut contents = vec![Vec::new(); groups.len()];
        for (piece, owner) in all.iter().enumerate() {
            Sheet::lineage(groups, owner.group).for_each(|group| contents[group].push(piece));
        }
        let around = |piece: usize| all[piece].outline.bounds().inflate(all[piece].reach, all[piece].reach);
        Self { groups, contents, surroundings: Index::new(0..all.len(), around), all }
    }

    pub(super) fn is_on_an_edge(&self, place: Point) -> bool {
        self.surroundings.near(place, 0.0).any(|piece| self.all[piece].outline.is_within(place, ON_LINE_MM))
    }

    /// A mark on an edge that two pieces share is in both.
    pub(super) fn of_stroke(&self, stroke: &Stroke) -> Vec<usize> {
        let places: Vec<_> = stations(&stroke.points, 3).map(|station| station.point).collect();
        let mut own = self.nearest(stroke.pen.group, if places.is_empty() { &stroke.points } else { &places }).0;
        if own.is_empty() && stroke.pen.said().is_some() {
            own.extend(self.only_piece_with(stroke.pen.group));
        }
        self.in_sizes(own, stroke.pen.sizes)
    }

    pub(super) fn of_symbol(&self, circle: &Stroke) -> Vec<usize> {
        self.in_sizes(self.nearest(circle.pen.group, &[circle.centre]).0, circle.pen.sizes)
    }

    /// Text beside a piece is its own if it has none on it, or if it says how to cut. `sizes` are by group.
    pub(super) fn of_labels(&self, labels: &[Label], sizes: &[SizeSet], pieces: &[Piece]) -> Vec<Vec<usize>> {
        let nearest = |label: &Label| {
            let (owner, is_sure) = self.of_label(label)?;
            Some((self.in_sizes(vec![owner], sizes.get(label.group).copied().unwrap_or_default()), is_sure))
        };
        let nearest: Vec<_> = labels.iter().map(|label| nearest(label).unwrap_or_default()).collect();
        let mut is_written_on: Vec<_> = pieces.iter().map(|piece| !piece.labels.is_empty()).collect();
        nearest.iter().filter(|it| it.1).flat_map(|it| &it.0).for_each(|&owner| is_written_on[owner] = true);
        let own = |(label, (mut owners, is_sure)): (&Label, (Vec<usize>, bool))| {
            owners.retain(|&owner| is_sure || !is_written_on[owner] || cutting::is_instruction(&label.text));
            owners
        };
        labels.iter().zip(nearest).map(own).collect()
    }

    /// With whether that is sure, as it is unless the text only stands near.
    fn of_label(&self, label: &Label) -> Option<(usize, bool)> {
        let (pieces, distance) = self.nearest(label.group, &[label.at]);
        if let Some(piece) = self.only_piece_with(label.group).filter(|_| distance > TOUCHING_MM) {
            return Some((piece, true));
        }
        // Midway between two pieces, it is neither's.
        let is_between = distance > TOUCHING_MM && pieces.iter().any(|&it| !self.are_one(it, pieces[0]));
        let smallest = pieces.into_iter().min_by(|&a, &b| self.all[a].area.total_cmp(&self.all[b].area));
        smallest.filter(|_| !is_between).map(|piece| (piece, distance <= ALLOWANCE_MM))
    }

    /// Whether they are one piece, perhaps in two sizes.
    fn are_one(&self, a: usize, b: usize) -> bool {
        a == b || self.all[a].grade.zip(self.all[b].grade).is_some_and(|(a, b)| a.nest == b.nest)
    }

    /// Some pieces in those of their sizes that a mark is for.
    fn in_sizes(&self, mut pieces: Vec<usize>, sizes: SizeSet) -> Vec<usize> {
        if let Some(&nested) = pieces.iter().find(|&&piece| self.all[piece].grade.is_some()) {
            let others = self.surroundings.within(self.all[nested].outline.bounds());
            let others: Vec<_> = others.filter(|it| self.are_one(*it, nested) && !pieces.contains(it)).collect();
            pieces.extend(others);
            let is_for = |&piece: &usize| self.all[piece].grade.is_some_and(|it| sizes & (1 << it.size) != 0);
            if pieces.iter().any(is_for) {
                pieces.retain(is_for);
            }
        }
        pieces
    }

    /// The nearest telling id that is this piece's alone.
    pub(super) fn name_of(&self, piece: usize, glossary: &Glossary) -> Option<&'g str> {
        let around = Sheet::lineage(self.groups, self.all[piece].group);
        let own = around.take_while(|&group| self.contents[group].iter().all(|&other| self.are_one(piece, other)));
        let mut names = own.filter_map(|group| self.groups[group].name.as_deref());
        names.find(|name| self.all[piece].grade.is_none() || glossary.size_in(name).is_none())
    }

    /// The pieces of the nearest group around this one that has any.
    fn pieces_with(&self, group: usize) -> &[usize] {
        let mut around = Sheet::lineage(self.groups, group).map(|it| &self.contents[it][..]);
        around.find(|pieces| !pieces.is_empty()).unwrap_or_default()
    }

    /// A group around the only piece says nothing.
    fn only_piece_with(&self, group: usize) -> Option<usize> {
        if let [piece] = *self.pieces_with(group) { Some(piece).filter(|_| self.all.len() > 1) } else { None }
    }

    /// The pieces that some places are least outside of, and how far that is in all.
    fn nearest(&self, group: usize, places: &[Point]) -> (Vec<usize>, f64) {
        let mut nearby: Vec<_> = places.iter().flat_map(|&place| self.surroundings.near(place, 0.0)).collect();
        nearby.sort_unstable();
        nearby.dedup();
        let distance = |&piece: &usize| {
            let Owner { outline, reach, .. } = &self.all[piece];
            let outside = places.iter().map(|&it| if outline.encloses(it) { 0.0 } else { outline.distance(it) });
            let (sum, least) = outside.fold((0.0, f64::INFINITY), |(sum, least), it| (sum + it, it.min(least)));
            (least <= *reach).then_some((piece, sum))
        };
        let allowed = self.pieces_with(group);
        let mut found: Vec<_> =
            nearby.iter().filter(|it| allowed.binary_search(it).is_ok()).filter_map(distance).collect();
        // A group may be a layer of the drawing, so it does not keep a mark from a piece that it is squarely on.
        if found.is_empty() {
            found.extend(nearby.iter().filter_map(distance).filter(|&(_, sum)| sum <= TOUCHING_MM));
        }
        let least = found.iter().map(|&(_, sum)| sum).fold(f64::INFINITY, f64::min);
        (found.into_iter().filter(|&(_, sum)| sum <= least + TOUCHING_MM).map(|(piece, _)| piece).collect(), least)
    }
}
