//! Pairs features by their keys, in a sort-merge join. A hash table of a large layer would miss the processor's cache for
//! every feature.

use std::ops::Range;

use foldhash::HashMap;
use imvar_api::{Scene, Value};

use super::Indices;
use crate::key::Key;

/// The features of one layer, by version.
pub(super) struct Joined {
    /// In the order of the baseline.
    pub(super) couples: Vec<Indices>,
    /// Those that have no key, or share it with another of their version.
    pub(super) doubtful: [Vec<usize>; 2],
}

/// A feature with a key.
#[derive(Clone, Copy)]
struct Entry {
    /// See [`Key::rank`].
    rank: u64,
    is_hashed: bool,
    feature: u32,
}

pub(super) fn join(scenes: [&Scene; 2], features: &[Range<usize>; 2], fields: &[String]) -> Joined {
    let key = |side: usize, feature: usize| {
        let feature = scenes[side].object(feature);
        Key::of(fields.iter().map(|field| feature.attribute(field).unwrap_or(Value::Null)))
    };
    let mut doubtful = [Vec::new(), Vec::new()];
    let entries = [0, 1].map(|side| {
        let mut entries = Vec::with_capacity(features[side].len());
        for feature in features[side].clone() {
            match key(side, feature) {
                Some(key) => entries.push(Entry::new(&key, feature)),
                None => doubtful[side].push(feature),
            }
        }
        entries.sort_unstable_by_key(|entry| entry.rank);
        entries
    });

    let mut partners = vec![None; features[0].len()];
    let mut settle = |[before, after]: [&[Entry]; 2]| match (before, after) {
        ([old], [new]) => partners[old.feature as usize - features[0].start] = Some(new.feature),
        ([_], []) | ([], [_]) => {}
        _ => doubtful.iter_mut().zip([before, after]).for_each(|(all, own)| all.extend(own.iter().map(Entry::index))),
    };
    let mut rest = entries.each_ref().map(Vec::as_slice);
    while let Some(rank) = rest.iter().filter_map(|entries| Some(entries.first()?.rank)).min() {
        let alike = rest.each_mut().map(|entries| {
            let count = entries.iter().take_while(|entry| entry.rank == rank).count();
            entries.split_off(..count).unwrap_or_default()
        });
        match alike {
            [[old], [new]] if !(old.is_hashed || new.is_hashed) || key(0, old.index()) == key(1, new.index()) => {
                settle(alike);
            }
            _ => {
                let mut by_key = HashMap::<_, [Vec<Entry>; 2]>::default();
                for (side, entry) in [0, 1].into_iter().flat_map(|side| alike[side].iter().map(move |it| (side, it))) {
                    by_key.entry(key(side, entry.index())).or_default()[side].push(*entry);
                }
                by_key.values().for_each(|same| settle(same.each_ref().map(Vec::as_slice)));
            }
        }
    }
    doubtful.iter_mut().for_each(|features| features.sort_unstable());
    let couples = features[0].clone().zip(partners).filter_map(|(old, new)| Some([old as u32, new?]));
    Joined { couples: couples.collect(), doubtful }
}

impl Entry {
    fn new(key: &Key, feature: usize) -> Self {
        Self { rank: key.rank(), is_hashed: matches!(key, Key::Text(_)), feature: feature as u32 }
    }

    fn index(&self) -> usize {
        self.feature as usize
    }
}

#[cfg(test)]
mod tests {
    use imvar_api::{SceneBuilder, Space};

    use super::*;

    fn joined(keys: [&[Value]; 2]) -> (Vec<Indices>, [Vec<usize>; 2]) {
        let scenes = keys.map(|keys| {
            let mut scene = SceneBuilder::new(Space::GLOBE, "");
            keys.iter().for_each(|&key| _ = scene.object("").attribute("id", key));
            scene.finish()
        });
        let Joined { couples, doubtful } = join(scenes.each_ref(), &keys.map(|keys| 0..keys.len()), &["id".to_owned()]);
        (couples, doubtful)
    }

    #[test]
    fn only_a_key_that_each_version_has_once_makes_a_couple() {
        let [one, two, a, b]: [Value; 4] = [1_i64.into(), 2_i64.into(), "a".into(), "b".into()];
        let found = joined([&[a, two, one, Value::Null, b], &["1".into(), two, a, two, 9_i64.into()]]);
        assert_eq!(found, (vec![[0, 2], [2, 0]], [vec![1, 3], vec![1, 3]]));
    }

    #[test]
    fn a_number_that_is_the_hash_of_a_text_is_another_key() {
        let twin = Entry::new(&Key::Text("a".into()), 0).rank.cast_signed().into();
        assert_eq!(joined([&["a".into()], &[twin]]).0, Vec::<Indices>::new());
        assert_eq!(joined([&["a".into(), twin], &[twin, "a".into()]]).0, [[0, 1], [1, 0]]);
    }
}
