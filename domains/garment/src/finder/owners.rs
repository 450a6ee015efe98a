//! Which piece a mark belongs to: by the file's own grouping where that says, else by where it lies.

use imvar_geometry::Segments;
use kurbo::Point;

use super::{Boxes, parallel};
use crate::drawing::Group;
use crate::piece::Piece;

pub(super) struct Owners<'g> {
    groups: &'g [Group],
    contents: Vec<Content>,
    outlines: Vec<Segments>,
    outline_groups: Vec<Option<usize>>,
    /// Around each piece, as far out as anything of its own can be.
    surroundings: Boxes,
}

/// The outlines that are in a group.
#[derive(Clone, Copy, PartialEq)]
enum Content {
    None,
    One(usize),
    Several,
}

impl<'g> Owners<'g> {
    pub(super) fn new(pieces: &[Piece], groups: &'g [Group]) -> Self {
        let outline_groups: Vec<_> = pieces.iter().map(|piece| piece.outline.pen.group).collect();
        let mut contents = vec![Content::None; groups.len()];
        for (piece, &group) in outline_groups.iter().enumerate() {
            for group in lineage(groups, group) {
                contents[group] = if contents[group] == Content::None { Content::One(piece) } else { Content::Several };
            }
        }
        let outlines: Vec<_> = pieces.iter().map(|piece| Segments::new(piece.outline.points.iter().copied())).collect();
        let surroundings = Boxes::new(outlines.iter().map(|outline| {
            let reach = parallel::widest_allowance(outline);
            outline.bounds().inflate(reach, reach)
        }));
        Self { groups, contents, outlines, outline_groups, surroundings }
    }

    pub(super) fn outline(&self, piece: usize) -> &Segments {
        &self.outlines[piece]
    }

    /// The piece of something in a group that passes through these places. `None` if it is near no piece.
    pub(super) fn of(&self, group: Option<usize>, places: &[Point]) -> Option<usize> {
        let mut nearby: Vec<_> = places.iter().flat_map(|&place| self.surroundings.near(place, 0.0)).collect();
        // The outermost group is the sheet, which says nothing. Neither does any group around the only piece.
        let mut own_groups = lineage(self.groups, group).filter(|&group| self.groups[group].parent.is_some());
        if let Some(Content::One(piece)) =
            own_groups.find_map(|it| Some(self.contents[it]).filter(|it| *it != Content::None))
            && (self.outlines.len() > 1 || nearby.contains(&piece))
        {
            return Some(piece);
        }
        nearby.sort_unstable();
        nearby.dedup();
        let distances = nearby.into_iter().map(|piece| {
            let outline = &self.outlines[piece];
            let outside =
                places.iter().map(|&place| if outline.encloses(place) { 0.0 } else { outline.distance(place) });
            let (sum, least) = outside.fold((0.0, f64::INFINITY), |(sum, least), it| (sum + it, it.min(least)));
            (sum, least <= parallel::widest_allowance(outline), piece)
        });
        distances.filter(|&(_, is_near, _)| is_near).min_by(|a, b| a.0.total_cmp(&b.0)).map(|(.., piece)| piece)
    }

    /// The nearest telling id that is this piece's alone.
    pub(super) fn name_of(&self, piece: usize) -> Option<&'g str> {
        let own =
            lineage(self.groups, self.outline_groups[piece]).take_while(|&it| self.contents[it] == Content::One(piece));
        own.into_iter().find_map(|group| self.groups[group].name.as_deref())
    }
}

fn lineage(groups: &[Group], group: Option<usize>) -> impl Iterator<Item = usize> {
    std::iter::successors(group, |&group| groups[group].parent)
}
