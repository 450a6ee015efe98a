//! Matches features by place, shape and attributes, taking the surest evidence first.

use std::hash::BuildHasher;

use foldhash::HashMap;
use foldhash::quality::FixedState;
use imvar_api::feature::{Shared, is_same_value};
use imvar_api::{Object, Value};
use rayon::prelude::*;

use super::drift::Drift;
use super::footprint::Footprint;
use super::sites::{self, Apart, Item};
use super::{Couple, WORTH_A_THREAD};

/// Two features that are this near in place and shape are one, whatever their attributes.
const SAME_PLACE_M: f64 = 1.0;
/// A feature that kept its shape and its attributes is found this far away, even if others have the same.
const MOVED_M: f64 = 50.0;

pub(super) fn pair<'s>(sides: &[Vec<Object<'s>>; 2], shared: &Shared) -> Vec<Couple<'s>> {
    let item = |&feature: &Object<'s>| Item::new(feature, print(feature, shared), Footprint::of(feature));
    let items = sides.each_ref().map(|side| side.par_iter().with_min_len(WORTH_A_THREAD).map(item).collect::<Vec<_>>());
    let mut matching = Matching::in_place(items.clone(), shared);
    if 2 * matching.couples.len() < sides[0].len().min(sides[1].len())
        && let Some(drift) = [uniquely_alike, by_rank]
            .into_iter()
            .find_map(|anchors| Drift::of(&anchors(&items), |couple| couple).filter(|&drift| drift != Drift::Astray))
    {
        let undone = items[1].iter().map(|item| item.moved(|centre| drift.undoing(centre, centre) * centre));
        matching = Matching::in_place([items[0].clone(), undone.collect()], shared);
    }

    let unique: foldhash::HashSet<_> = uniquely_alike(&items).iter().map(|[before, _]| before.index()).collect();
    matching.among_alike(|item, apart| {
        let has_kept_shape = apart.shape <= SAME_PLACE_M && apart.place <= MOVED_M;
        has_kept_shape || apart.place <= apart.size || unique.contains(&item.feature.index())
    });
    matching.among_all(|[before, after], apart| {
        let (differing, all) = differences(before.feature, after.feature, shared);
        apart.place + apart.shape <= SAME_PLACE_M + apart.size / 4.0 && 2 * differing <= all
    });
    matching.couples
}

struct Matching<'s, 'f> {
    free: [Vec<Item<'s>>; 2],
    couples: Vec<Couple<'s>>,
    shared: &'f Shared<'f>,
}

impl<'s, 'f> Matching<'s, 'f> {
    /// Begins with the features that have stayed where they were.
    fn in_place(free: [Vec<Item<'s>>; 2], shared: &'f Shared) -> Self {
        let mut matching = Self { free, couples: Vec::new(), shared };
        matching.among_alike(|_, apart| apart.place + apart.shape <= SAME_PLACE_M);
        matching.among_all(|_, apart| apart.place + apart.shape <= SAME_PLACE_M);
        matching
    }

    /// Matches features that have the same attributes.
    fn among_alike(&mut self, is_one: impl Fn(&Item, Apart) -> bool + Sync) {
        let [mut baseline, mut candidate] = std::mem::take(&mut self.free);
        baseline.sort_by_key(|item| item.print);
        candidate.sort_by_key(|item| item.print);
        let mut rest = &candidate[..];
        for alike in baseline.chunk_by(|a, b| a.print == b.print) {
            let before = rest.iter().take_while(|item| item.print < alike[0].print).count();
            self.free[1].extend(rest.split_off(..before).unwrap_or_default());
            let same = rest.iter().take_while(|item| item.print == alike[0].print).count();
            let sides = [alike, rest.split_off(..same).unwrap_or_default()];
            sites::link(sides, |[item, _], apart| is_one(item, apart), |_| 0, &mut self.couples, &mut self.free);
        }
        self.free[1].extend(rest);
    }

    fn among_all(&mut self, is_one: impl Fn([&Item; 2], Apart) -> bool + Sync) {
        let [baseline, candidate] = std::mem::take(&mut self.free);
        let differing = |[before, after]: [&Item; 2]| differences(before.feature, after.feature, self.shared).0;
        sites::link([&baseline, &candidate], is_one, differing, &mut self.couples, &mut self.free);
    }
}

/// The features whose attributes no other has, in either version.
fn uniquely_alike<'s>(items: &[Vec<Item<'s>>; 2]) -> Vec<Couple<'s>> {
    let mut having: HashMap<u64, [(usize, usize); 2]> = HashMap::default();
    for (side, items) in items.iter().enumerate() {
        for (index, item) in items.iter().enumerate().filter(|(_, item)| item.print != 0) {
            let (count, last) = &mut having.entry(item.print).or_default()[side];
            (*count, *last) = (*count + 1, index);
        }
    }
    let partner = |item: &Item<'s>| match having.get(&item.print)? {
        &[(1, _), (1, index)] => Some([item.feature, items[1][index].feature]),
        _ => None,
    };
    items[0].iter().filter_map(partner).collect()
}

/// Features in their order along a direction that no grid has, which a shift does not change.
fn by_rank<'s>(items: &[Vec<Item<'s>>; 2]) -> Vec<Couple<'s>> {
    let [baseline, candidate] = items.clone().map(|mut items| {
        let rank = |item: &Item| item.footprint.map_or(0.0, |it| it.centre.x + it.centre.y * std::f64::consts::SQRT_2);
        items.sort_by(|a, b| rank(a).total_cmp(&rank(b)));
        items
    });
    baseline.iter().zip(&candidate).map(|(before, after)| [before.feature, after.feature]).collect()
}

/// The same for features whose shared fields have the same values, in any order; 0 if they have none.
fn print(feature: Object, shared: &Shared) -> u64 {
    let hasher = FixedState::default();
    let one = |(field, value): (&str, Value)| match value {
        Value::Text(text) if text.trim().is_empty() => 0,
        Value::Text(text) => hasher.hash_one((field, text.trim())),
        Value::Flag(flag) => hasher.hash_one((field, i64::from(flag))),
        Value::Integer(integer) => hasher.hash_one((field, integer)),
        Value::Number(number) if number.fract() == 0.0 => hasher.hash_one((field, number as i64)),
        // Formats differ in the last digits.
        _ => hasher.hash_one((field, value.as_number().map(|number| (number as f32).to_bits()))),
    };
    feature.attributes().filter(|(field, _)| shared.has(field)).map(one).fold(0, u64::wrapping_add)
}

/// In how many fields two features differ, and in how many either has a value.
fn differences(before: Object, after: Object, shared: &Shared) -> (usize, usize) {
    shared
        .values(before, after)
        .fold((0, 0), |(differing, all), (_, old, new)| (differing + usize::from(!is_same_value(old, new)), all + 1))
}
