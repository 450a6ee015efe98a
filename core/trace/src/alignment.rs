//! Pairs the events of two traces by what they are about. Lines play no part, and neither does the order of events
//! about different things, so code may move.

use std::collections::{HashMap, HashSet};

use serde_json::Value;

use crate::{Event, Kind, Trace};

/// Something that two traces have otherwise.
pub(crate) struct Mismatch<'t> {
    pub(crate) baseline: Option<&'t Event>,
    pub(crate) candidate: Option<&'t Event>,
    /// How many of the candidate's events come before it.
    pub(crate) after: usize,
    /// It may be no more than a new or renamed variable. If it matters, another mismatch will follow from it.
    pub(crate) is_slight: bool,
    /// Where it comes among the mismatches.
    rank: (usize, Tie, usize),
}

impl<'t> Mismatch<'t> {
    /// As it is now or, if the candidate lacks it, as it was.
    pub(crate) fn event(&self) -> &'t Event {
        self.candidate.or(self.baseline).expect("a mismatch has a side")
    }
}

/// The order of mismatches that lie between the same two paired events.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Tie {
    Nameless,
    Gone,
    Present,
}

pub(crate) type Subject<'t> = (&'t Kind, Option<&'t str>, Option<&'t str>);

#[derive(Clone, Copy)]
struct Entry<'t> {
    event: &'t Event,
    index: usize,
    /// The index in the candidate that follows the last named event before this one.
    place: usize,
}

/// The mismatches, with the likeliest cause of the others first. Of a subject that has gained or lost events, there is
/// only its first.
pub(crate) fn mismatches<'t>(baseline: &'t Trace, candidate: &'t Trace) -> Vec<Mismatch<'t>> {
    let known: HashSet<_> = baseline.events.iter().map(subject).collect();
    let shared: HashSet<_> = candidate.events.iter().map(subject).filter(|it| known.contains(it)).collect();
    // A name that one side lacks may be the other's under a new name, as is a branch whose condition was edited.
    let subject = |event: &'t Event| match subject(event) {
        it @ (kind, _, None) if !shared.contains(&it) => (kind, None, None),
        it => it,
    };
    let entries = |trace: &'t Trace| trace.events.iter().enumerate().filter(|(_, event)| event.kind != Kind::Source);

    let mut sides = HashMap::<_, (Vec<Entry>, Vec<Entry>)>::new();
    let mut place = 0;
    for (index, event) in entries(candidate) {
        sides.entry(subject(event)).or_default().1.push(Entry { event, index, place });
        if !is_nameless(subject(event)) {
            place = index + 1;
        }
    }
    place = 0;
    for (index, event) in entries(baseline) {
        let (old, new) = sides.entry(subject(event)).or_default();
        let counterpart = new.get(old.len()).filter(|_| !is_nameless(subject(event)));
        old.push(Entry { event, index, place });
        place = counterpart.map_or(place, |counterpart| counterpart.index + 1);
    }
    let mut all: Vec<_> = sides.iter().flat_map(|(subject, (old, new))| of_subject(*subject, old, new)).collect();
    all.sort_by_key(|mismatch| (mismatch.is_slight, mismatch.rank));
    all
}

pub(crate) fn subject(event: &Event) -> Subject<'_> {
    (&event.kind, event.name.as_deref(), event.object.as_deref())
}

fn is_nameless((_, name, object): Subject) -> bool {
    name.is_none() && object.is_none()
}

fn of_subject<'t>(about: Subject, old: &[Entry<'t>], new: &[Entry<'t>]) -> Vec<Mismatch<'t>> {
    let first = match first_unpaired(old, new, *about.0 != Kind::Branch) {
        (Some(gone), Some(come)) if old.len() > new.len() && gone.place < come.place => (Some(gone), None),
        (Some(gone), Some(come)) if old.len() < new.len() && come.place < gone.place => (None, Some(come)),
        pair => pair,
    };
    let after_first = first.1.filter(|_| old.len() == new.len()).map_or(usize::MAX, |first| first.index);
    let later = old
        .iter()
        .zip(new)
        .filter(|(old, new)| new.index > after_first && canonical(&old.event.value) != canonical(&new.event.value));
    let pairs = [first].into_iter().chain(later.map(|(&old, &new)| (Some(old), Some(new))));
    pairs.filter_map(|(baseline, candidate)| mismatch(about, baseline, candidate)).collect()
}

fn mismatch<'t>(about: Subject, baseline: Option<Entry<'t>>, candidate: Option<Entry<'t>>) -> Option<Mismatch<'t>> {
    let entry = candidate.or(baseline)?;
    let is_changed = baseline
        .zip(candidate)
        .is_some_and(|(old, new)| *about.0 == Kind::Branch || subject(old.event) == subject(new.event));
    let tie = match candidate {
        _ if is_nameless(about) => Tie::Nameless,
        None => Tie::Gone,
        Some(_) => Tie::Present,
    };
    Some(Mismatch {
        baseline: baseline.map(|entry| entry.event),
        candidate: candidate.map(|entry| entry.event),
        after: candidate.map_or(entry.place, |entry| entry.index),
        is_slight: is_nameless(about) && !is_changed,
        rank: (entry.place, tie, entry.index),
    })
}

/// The first entry of each side that has no equal on the other: in the same turn or, if `in_any_turn`, in any.
fn first_unpaired<'t>(
    old: &[Entry<'t>],
    new: &[Entry<'t>],
    in_any_turn: bool,
) -> (Option<Entry<'t>>, Option<Entry<'t>>) {
    let texts = |side: &[Entry]| side.iter().map(|entry| canonical(&entry.event.value)).collect::<Vec<_>>();
    let (old_texts, new_texts) = (texts(old), texts(new));
    let first = |own: &[String], other: &[String]| {
        let differs = |turn: &usize| own.get(*turn) != other.get(*turn);
        let mut spare = HashMap::<_, usize>::new();
        for turn in (0..other.len()).filter(differs).filter(|_| in_any_turn) {
            *spare.entry(&other[turn]).or_default() += 1;
        }
        // From the end, so that of several equal values it is the earliest that is left over.
        let mut unpaired = None;
        for turn in (0..own.len()).rev().filter(differs) {
            match spare.get_mut(&own[turn]) {
                Some(count @ 1..) => *count -= 1,
                _ => unpaired = Some(turn),
            }
        }
        unpaired
    };
    let (mut gone, mut come) = (first(&old_texts, &new_texts), first(&new_texts, &old_texts));
    if old.len() == new.len() {
        // A changed value may equal one of another turn by chance.
        (gone, come) = (gone.min(come), gone.min(come));
    }
    (gone.map(|turn| old[turn]), come.map(|turn| new[turn]))
}

/// A text that is equal for equal values. Numbers count to 11 digits, past which a sum depends on its order.
pub(crate) fn canonical(value: &Value) -> String {
    match value {
        Value::Number(number) => format!("{:.10e}", number.as_f64().unwrap_or_default() + 0.0),
        Value::Array(items) => format!("[{}]", items.iter().map(canonical).collect::<Vec<_>>().join(",")),
        Value::Object(fields) => {
            let fields: Vec<_> = fields.iter().map(|(key, field)| format!("{key:?}:{}", canonical(field))).collect();
            format!("{{{}}}", fields.join(","))
        }
        other => other.to_string(),
    }
}
