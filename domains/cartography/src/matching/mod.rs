//! Which feature is which in two versions of a map.

mod drift;
mod footprint;
mod keyed;
mod keyless;
mod sites;
mod unchanged;

use std::ops::Range;

use drift::Drift;
use foldhash::HashMap;
use footprint::Footprint;
use imvar_api::feature::Layer;
use imvar_api::{Affine, Match, Object, Scene};
use imvar_geometry::globe;
pub(crate) use unchanged::unchanged;

/// Fewer features take less time than it does to wake a thread for them.
const WORTH_A_THREAD: usize = 2000;

/// A feature of the baseline, and the same one in the candidate.
type Couple<'s> = [Object<'s>; 2];
/// Their places in the scenes.
type Indices = [usize; 2];

pub(crate) fn pair(baseline: &Scene, candidate: &Scene) -> Vec<Match> {
    let mut matches = Vec::with_capacity(baseline.objects().len());
    let scenes = [baseline, candidate];
    let features = scenes.map(by_layer);
    let objects = |indices: Indices| [0, 1].map(|side| scenes[side].object(indices[side]));
    let is_whole = !baseline.map().is_excerpt;
    let candidate_layers = Layer::all(candidate);
    for layer in Layer::all(baseline) {
        let Some(other) = candidate_layers.iter().find(|other| other.name == layer.name) else { continue };
        let sides = features.each_ref().map(|side| side.get(layer.name.as_str()).cloned().unwrap_or_default());
        let keyed::Joined { mut couples, doubtful } = if !layer.key.is_empty() && layer.key == other.key {
            keyed::join(scenes, &sides, &layer.key)
        } else {
            keyed::Joined { couples: Vec::new(), doubtful: sides.map(Iterator::collect) }
        };
        let doubtful = [0, 1].map(|side| doubtful[side].iter().map(|&index| scenes[side].object(index)).collect());
        let others = keyless::pair(&doubtful, &layer.shared_with(other));
        couples.extend(others.into_iter().map(|couple| couple.map(|feature| feature.index())));

        let drift = Drift::of(&couples, objects).filter(|_| is_whole);
        matches.extend(couples.into_iter().map(|indices| {
            let fit = drift.and_then(|drift| {
                let [before, after] = objects(indices);
                let (from, to) = (Footprint::of(before)?.centre, Footprint::of(after)?.centre);
                let fit = drift.undoing(from, to);
                // One that is nearer to where it was than to where the others went has no part in their move.
                (globe::offset(from, fit * to).length() < globe::offset(from, to).length()).then_some(fit)
            });
            Match::new(indices[0], indices[1]).aligned(Affine::IDENTITY, fit.unwrap_or(Affine::IDENTITY))
        }));
    }
    matches
}

/// A layer's features come one after another.
fn by_layer<'s>(scene: &'s Scene) -> HashMap<&'s str, Range<usize>> {
    let (mut end, mut layers) = (scene.objects().len(), HashMap::default());
    while end > 0 {
        let layer = scene.object(end - 1).layer();
        let start = (0..end).rfind(|&index| scene.object(index).layer() != layer).map_or(0, |other| other + 1);
        layers.insert(layer, start..end);
        end = start;
    }
    layers
}
