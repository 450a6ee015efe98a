//! What became of the lines of each class, id and layer, for whoever writes a profile.

use std::collections::{BTreeMap, BTreeSet};

use imvar_api::Role;
use imvar_drawing::Group;
use imvar_engine::Handle;

use crate::piece::Piece;
use crate::rest::Rest;
use crate::sheet::{Sheet, Stroke};

pub(crate) fn tally(pieces: &[Piece], rest: &Rest, groups: &[Group]) -> Vec<Handle> {
    let mut counts: BTreeMap<&str, BTreeMap<&'static str, usize>> = BTreeMap::new();
    let mut count = |read_as: &'static str, strokes: &[Stroke]| {
        for stroke in strokes {
            let tags = Sheet::lineage(groups, stroke.pen.group).flat_map(|group| groups[group].tags());
            for tag in tags.collect::<BTreeSet<_>>() {
                *counts.entry(tag).or_default().entry(read_as).or_default() += 1;
            }
        }
    };
    for piece in pieces {
        count(Role::OUTLINE.name(), std::slice::from_ref(&piece.outline));
        count(Role::CUT_LINE.name(), &piece.cut_lines);
        count(Role::INNER_LINE.name(), &piece.inner_lines);
        count(Role::DETAIL.name(), &piece.details);
        piece.signs.iter().for_each(|sign| count(sign.role.name(), &sign.strokes));
    }
    rest.strokes()
        .for_each(|(_, is_furniture, strokes)| count(if is_furniture { "furniture" } else { "rest" }, strokes));
    counts.into_iter().map(|(name, read_as)| Handle::new(name, read_as)).collect()
}
