//! Which feature is which in two versions of a map.

mod drift;
mod footprint;
mod keyless;
mod sites;
mod unchanged;

use std::collections::hash_map::Entry;

use drift::Drift;
use foldhash::HashMap;
use footprint::Footprint;
use imvar_api::feature::{Layer, Shared};
use imvar_api::{Affine, Match, Object, Scene, Value};
use imvar_geometry::globe;
pub(crate) use unchanged::unchanged;

use crate::key::Key;

/// Fewer features take less time than it does to wake a thread for them.
const WORTH_A_THREAD: usize = 2000;

/// A feature of the baseline, and the same one in the candidate.
type Couple<'s> = [Object<'s>; 2];

pub(crate) fn pair(baseline: &Scene, candidate: &Scene) -> Vec<Match> {
    let mut matches = Vec::with_capacity(baseline.objects().len());
    let mut features = [baseline, candidate].map(by_layer);
    let is_whole = !baseline.map().is_excerpt;
    let candidate_layers = Layer::all(candidate);
    for layer in Layer::all(baseline) {
        let Some(other) = candidate_layers.iter().find(|other| other.name == layer.name) else { continue };
        let sides = features.each_mut().map(|side| side.remove(layer.name.as_str()).unwrap_or_default());
        let shared = layer.shared_with(other);
        let is_keyed = !layer.key.is_empty() && layer.key == other.key;
        let couples = if is_keyed { by_key(&sides, &layer.key, &shared) } else { keyless::pair(&sides, &shared) };

        let drift = Drift::of(&couples).filter(|_| is_whole);
        matches.extend(couples.iter().map(|&[before, after]| {
            let fit = drift.and_then(|drift| {
                let (from, to) = (Footprint::of(before)?.centre, Footprint::of(after)?.centre);
                let fit = drift.undoing(from, to);
                // One that is nearer to where it was than to where the others went has no part in their move.
                (globe::offset(from, fit * to).length() < globe::offset(from, to).length()).then_some(fit)
            });
            Match::new(before.index(), after.index()).aligned(Affine::IDENTITY, fit.unwrap_or(Affine::IDENTITY))
        }));
    }
    matches
}

/// A layer's features come one after another, so its end can be sought by halving.
fn by_layer<'s>(scene: &'s Scene) -> HashMap<&'s str, Vec<Object<'s>>> {
    let (mut rest, mut layers) = (scene.objects().collect::<Vec<_>>(), HashMap::default());
    while let Some(layer) = rest.last().map(Object::layer) {
        let start = rest.partition_point(|feature| feature.layer() != layer);
        layers.insert(layer, if start == 0 { std::mem::take(&mut rest) } else { rest.split_off(start) });
    }
    layers
}

/// Features that share their key with another, or have none, are told apart as if there were no keys.
fn by_key<'s>(sides: &[Vec<Object<'s>>; 2], fields: &[String], shared: &Shared) -> Vec<Couple<'s>> {
    let key =
        |feature: &Object<'s>| Key::of(fields.iter().map(|field| feature.attribute(field).unwrap_or(Value::Null)));
    let mut places = HashMap::with_capacity_and_hasher(sides[0].len(), foldhash::fast::RandomState::default());
    let mut holders: Vec<Holders> = Vec::with_capacity(sides[0].len());
    let mut doubtful = [Vec::new(), Vec::new()];
    for (side, features) in sides.iter().enumerate() {
        for (index, feature) in features.iter().enumerate() {
            let Some(key) = key(feature) else {
                doubtful[side].push(*feature);
                continue;
            };
            let holder = match places.entry(key) {
                Entry::Occupied(place) => &mut holders[*place.get() as usize],
                Entry::Vacant(place) => {
                    place.insert(holders.len() as u32);
                    holders.push(Holders::default());
                    holders.last_mut().expect("one was just pushed")
                }
            };
            if holder.first[side].is_some() {
                holder.is_repeated = true;
                doubtful[side].push(*feature);
            }
            holder.first[side].get_or_insert(index as u32);
        }
    }
    let mut couples = Vec::with_capacity(holders.len());
    for Holders { first, is_repeated } in holders {
        match [0, 1].map(|side| first[side].map(|index| sides[side][index as usize])) {
            both if is_repeated => doubtful.iter_mut().zip(both).for_each(|(side, feature)| side.extend(feature)),
            [Some(before), Some(after)] => couples.push([before, after]),
            _ => {}
        }
    }
    couples.extend(keyless::pair(&doubtful, shared));
    couples
}

/// The first feature of each version that has some key.
#[derive(Default)]
struct Holders {
    first: [Option<u32>; 2],
    is_repeated: bool,
}
