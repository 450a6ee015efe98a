//! Which line of text became which.

use std::collections::{HashMap, VecDeque};
use std::hash::Hash;

use imvar_api::Object;
use imvar_api::piece::TextChange;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Line<'s> {
    pub(super) text: &'s str,
    gist: Option<&'s str>,
    is_restamped: bool,
}

impl<'s> Line<'s> {
    pub(super) fn changed_on(object: Object<'s>) -> impl Iterator<Item = Self> {
        let changed = object.piece().texts.iter().filter(|text| text.change != TextChange::Same);
        changed.map(|text| Self {
            text: &text.words,
            gist: text.gist(),
            is_restamped: text.change == TextChange::Restamped,
        })
    }

    /// Its letters and commas, if it has numbers too.
    fn skeleton(self) -> Option<String> {
        let letters = self.text.chars().filter(|it| it.is_alphabetic() || *it == ',').flat_map(char::to_lowercase);
        self.text.contains(char::is_numeric).then(|| letters.collect())
    }
}

/// A line that changed, came or went.
pub(super) struct Edit<'s> {
    pub(super) was: Option<Line<'s>>,
    pub(super) is: Option<Line<'s>>,
}

impl Edit<'_> {
    pub(super) fn is_a_date(&self) -> bool {
        self.was.into_iter().chain(self.is).all(|line| line.is_restamped)
    }

    pub(super) fn matters(&self) -> bool {
        self.was.and_then(|line| line.gist) != self.is.and_then(|line| line.gist)
    }
}

pub(super) fn edits<'s>(before: Vec<Line<'s>>, after: Vec<Line<'s>>) -> Vec<Edit<'s>> {
    let mut left = [before, after].map(|mut lines| {
        lines.sort_unstable();
        lines
    });
    pair_by(&mut left, |line| Some(line.text));
    let mut pairs = pair_by(&mut left, |line| line.is_restamped.then_some(line.gist));
    pairs.extend(pair_by(&mut left, |line| Some((line.skeleton()?, line.gist))));
    // Before the gists alone, or two lines could swap their numbers.
    pairs.extend(pair_by(&mut left, Line::skeleton));
    pairs.extend(pair_by(&mut left, |line| Some((line.gist, line.is_restamped))));
    pairs.extend(pair_by(&mut left, |line| Some(line.is_restamped)));
    let [gone, new] = left;
    let changed = pairs.into_iter().map(|(was, is)| Edit { was: Some(was), is: Some(is) });
    let gone = gone.into_iter().map(|was| Edit { was: Some(was), is: None });
    changed.chain(gone).chain(new.into_iter().map(|is| Edit { was: None, is: Some(is) })).collect()
}

/// Takes out the lines that have the same key in both versions.
fn pair_by<'s, K: Hash + Eq>(
    [before, after]: &mut [Vec<Line<'s>>; 2],
    key: impl Fn(Line<'s>) -> Option<K>,
) -> Vec<(Line<'s>, Line<'s>)> {
    let mut waiting: HashMap<K, VecDeque<usize>> = HashMap::new();
    for (index, key) in after.iter().enumerate().filter_map(|(index, &line)| Some((index, key(line)?))) {
        waiting.entry(key).or_default().push_back(index);
    }
    let (mut free, mut pairs): (Vec<_>, Vec<_>) = (after.drain(..).map(Some).collect(), Vec::new());
    before.retain(|&was| {
        let partner = key(was).and_then(|key| free[waiting.get_mut(&key)?.pop_front()?].take());
        pairs.extend(partner.map(|is| (was, is)));
        partner.is_none()
    });
    after.extend(free.into_iter().flatten());
    pairs
}
