//! What to call each piece: its title, else its label, else its id, else its number.

use std::collections::{HashMap, HashSet};

use kurbo::Vec2;

use super::{Piece, cutting};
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

pub(super) fn unique(pieces: &[Piece]) -> Vec<Name> {
    let is_graded = pieces.iter().any(|piece| piece.size != pieces[0].size);
    let is_common = common_lines(pieces);
    let (mut taken, mut copies) = (HashSet::new(), HashMap::new());
    let name = |(index, piece): (usize, &Piece)| {
        let label =
            name_label(piece.labels.iter().filter(|it| !is_common(it))).or_else(|| name_label(piece.labels.iter()));
        let written = piece.title.as_deref().or(label.map(|label| without_namespace(&label.text)));
        let plain = written.or(piece.id.as_deref()).map_or_else(|| format!("piece {}", index + 1), str::to_owned);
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
        Name { plain, unique, is_written: written.is_some(), up: label.map_or(Vec2::new(0.0, 1.0), |label| label.up) }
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

/// The largest text that could be a name, and of equal ones the first.
fn name_label<'l>(labels: impl Iterator<Item = &'l Label>) -> Option<&'l Label> {
    let mut best: Option<&Label> = None;
    for label in labels {
        let is_larger = label.up.length() > 1.01 * best.map_or(0.0, |best| best.up.length());
        best = if is_larger && could_be_name(&label.text) { Some(label) } else { best };
    }
    best
}

/// Unlike "1a", "A2", "12 cm", "Cut 2", "Size: M", "grainline", a web address, a version or a date.
fn could_be_name(text: &str) -> bool {
    const NO_NAMES: [&str; 9] =
        ["grain", "grainline", "grain line", "fold", "on fold", "place on fold", "cut on fold", "cf", "cb"];
    const LONGEST: usize = 60;
    let lower = text.to_lowercase();
    let mut words = lower.split(|character: char| !character.is_alphabetic());
    let has_a_word =
        words.any(|word| word.chars().count() > usize::from(word.is_ascii()) && !["mm", "cm", "in"].contains(&word));
    let has_a_year =
        lower.split(|character: char| !character.is_ascii_digit()).any(|it| it.len() == 4 && it.starts_with("20"));
    has_a_word
        && !has_a_year
        && !lower.split(' ').any(|word| word.starts_with('v') && word.contains('.') && word.ends_with(char::is_numeric))
        && text.chars().count() <= LONGEST
        && !lower.contains(": ")
        && !["www.", ".com", ".org"].iter().any(|address| lower.contains(address))
        && !lower.starts_with("size ")
        && !NO_NAMES.contains(&lower.as_str())
        && !cutting::is_instruction(text)
}

/// FreeSewing writes `design:key` where it has no translation.
fn without_namespace(text: &str) -> &str {
    text.split_once(':').filter(|(_, key)| !key.is_empty() && !text.contains(' ')).map_or(text, |(_, key)| key)
}
