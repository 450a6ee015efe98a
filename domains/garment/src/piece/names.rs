//! What to call each piece: its title, else its label, else its id, else its number.

use std::collections::{HashMap, HashSet};

use kurbo::Vec2;

use super::Piece;
use crate::glossary::Glossary;
use crate::sheet::Label;

pub(super) struct Name {
    pub(super) plain: String,
    /// With the size and a number, where other pieces have the same plain name.
    pub(super) unique: String,
    /// Whether a person sees it on the piece.
    pub(super) is_written: bool,
    /// Which way is up for someone who reads it.
    pub(super) up: Vec2,
}

pub(super) fn unique(pieces: &[Piece], glossary: &Glossary) -> Vec<Name> {
    let is_graded = pieces.iter().any(|piece| piece.size != pieces[0].size);
    let is_common = common_lines(pieces);
    let (mut taken, mut copies) = (HashSet::new(), HashMap::new());
    let mut numbers = HashMap::new();
    let name = |(index, piece): (usize, &Piece)| {
        // All sizes of a piece have one number.
        let next = numbers.len() + 1;
        let number = *numbers.entry(piece.nest.ok_or(index)).or_insert(next);
        let label = name_label(&piece.labels, &is_common, glossary);
        let written = piece.title.as_deref().or(label.map(|(_, name)| name));
        let plain = written.or(piece.id.as_deref()).map_or_else(|| format!("piece {number}"), str::to_owned);
        let sized = piece
            .size
            .as_ref()
            .filter(|_| is_graded)
            .map_or_else(|| plain.clone(), |size| format!("{plain}, size {size}"));
        let mut unique = sized.clone();
        let copy = copies.entry(sized.clone()).or_insert(1);
        while !taken.insert(unique.clone()) {
            *copy += 1;
            unique = format!("{sized} ({copy})");
        }
        Name {
            plain,
            unique,
            is_written: written.is_some(),
            up: label.map_or(Vec2::new(0.0, 1.0), |(label, _)| label.up),
        }
    };
    pieces.iter().enumerate().map(name).collect()
}

/// A test for text that is on most pieces, as the name of the design or the customer is.
fn common_lines(pieces: &[Piece]) -> impl Fn(&Label) -> bool {
    let mut counts: HashMap<&str, usize> = HashMap::new();
    for piece in pieces {
        for line in piece.labels.iter().map(|label| label.text.as_str()).collect::<HashSet<_>>() {
            *counts.entry(line).or_default() += 1;
        }
    }
    move |label| counts[label.text.as_str()] > (pieces.len() / 2).max(2)
}

/// The label that names a piece, and the name in it. Of those that other pieces lack, it is the largest with a word for
/// a piece, unless that is small print; else the largest; and of equal ones the first.
fn name_label<'l>(
    labels: &'l [Label],
    is_common: impl Fn(&Label) -> bool,
    glossary: &Glossary,
) -> Option<(&'l Label, &'l str)> {
    let mut labels: Vec<_> = labels.iter().filter(|label| label.up.length() > 0.0).collect();
    labels.sort_by_cached_key(|label| (is_common(label), std::cmp::Reverse((10.0 * label.up.length()).round() as u64)));
    let names = labels.into_iter().filter_map(|label| Some((label, glossary.name_in(&label.text)?)));
    let mut names = names.peekable();
    let largest = *names.peek()?;
    let is_a_rival = |it: &Label| is_common(it) == is_common(largest.0) && 2.0 * it.up.length() > largest.0.up.length();
    let known = names.take_while(|(label, _)| is_a_rival(label)).find(|&(_, (_, is_known))| is_known);
    let (label, (name, _)) = known.unwrap_or(largest);
    Some((label, name))
}
