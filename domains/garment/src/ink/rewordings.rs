//! Says which label of the baseline became which of the candidate, among those that differ.

use std::collections::{HashMap, VecDeque};

use imvar_api::Cover;
use imvar_drawing::Label;
use imvar_engine::{RestChange, RestEvent, RestWeight};

use super::SIDES;
use super::layout::Layout;
use super::words::{Difference, How, Words};
use crate::words;

/// A change for each label that differs, or for two that seem to be versions of each other, with their numbers.
pub(super) fn of_words(layout: &Layout, words: &Words) -> Vec<(RestChange, [Option<usize>; 2])> {
    type Key<'k> = &'k dyn Fn(usize, &Difference) -> (Option<(usize, usize)>, String);
    let label = |side: usize, difference: &Difference| &layout.inks[side].source.drawing.labels[difference.label];
    let mut waiting = words.differences.each_ref().map(|all| all.iter().collect::<Vec<_>>());
    let mut pairs: Vec<[Option<&Difference>; 2]> = Vec::new();
    let in_place = |side: usize, difference: &Difference| {
        /// Anchors in one square of this side are in one place.
        const PLACE_MM: f64 = 4.0;
        let at = if side == 0 { label(0, difference).at } else { difference.motion * label(1, difference).at };
        (None, format!("{} {}", (at.x / PLACE_MM).round(), (at.y / PLACE_MM).round()))
    };
    let keys: [Key; 4] = [
        &|side, difference| (difference.outline, label(side, difference).text.clone()),
        &|side, difference| (difference.outline, words::undated(&label(side, difference).text)),
        &in_place,
        &|side, difference| {
            (difference.outline, label(side, difference).text.chars().filter(|letter| letter.is_alphabetic()).collect())
        },
    ];
    for key in keys {
        let mut by_key = HashMap::<_, VecDeque<usize>>::new();
        waiting[1]
            .iter()
            .zip(0..)
            .for_each(|(is, index)| by_key.entry((key(1, is), is.how as u8)).or_default().push_back(index));
        let mut free: Vec<_> = waiting[1].drain(..).map(Some).collect();
        waiting[0].retain(|&was| {
            let is = by_key.get_mut(&(key(0, was), was.how as u8)).and_then(|same| free[same.pop_front()?].take());
            pairs.extend(is.map(|is| [Some(was), Some(is)]));
            is.is_none()
        });
        waiting[1].extend(free.into_iter().flatten());
    }
    pairs.extend(waiting[0].iter().map(|&was| [Some(was), None]).chain(waiting[1].iter().map(|&is| [None, Some(is)])));

    let change = |pair: [Option<&Difference>; 2]| {
        let labels: [Option<&Label>; 2] = SIDES.map(|side| pair[side].map(|difference| label(side, difference)));
        let first = pair[0].or(pair[1])?;
        let motion = pair[1].map_or_else(|| first.motion.inverse(), |is| is.motion);
        let places = [labels[0].map(|was| was.at), labels[1].map(|is| motion * is.at)];
        let is_moved = labels[0].zip(labels[1]).is_some_and(|(was, is)| was.text == is.text);
        let mut change =
            RestChange::of_ink(if is_moved { RestEvent::Moved } else { RestEvent::between(&pair) }, "text");
        (change.motion, change.text) = (motion, labels.map(|label| label.map(|label| label.text.clone())));
        change.spot = places[0].or(places[1]).map(Into::into);
        if let ([Some(from), Some(to)], true) = (places, is_moved) {
            (change.amount, change.spot) = (Some((from.distance(to), "mm")), Some((from, to).into()));
        }
        (change.weight, change.cover) = match first.how {
            How::Changed => (RestWeight::Change, if is_moved { Cover::Other } else { Cover::Words }),
            How::Ignored => (RestWeight::Furniture, Cover::Other),
            How::Restamped => (RestWeight::Incidental, Cover::Dates),
            How::Restated => (RestWeight::Excused, Cover::Other),
        };
        if change.weight == RestWeight::Change && !is_moved {
            change.advice = imvar_api::piece::ADVICE_ON_TEXT;
        }
        Some((change, pair.map(|difference| difference.map(|difference| difference.label))))
    };
    pairs.into_iter().filter_map(change).collect()
}
