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
use imvar_engine::Edits;
use imvar_geometry::globe;

/// Fewer features take less time than it does to wake a thread for them.
const WORTH_A_THREAD: usize = 2000;

/// A feature of the baseline, and the same one in the candidate.
type Couple<'s> = [Object<'s>; 2];
/// Their places in the scenes.
type Indices = [u32; 2];

/// The couples of one layer, in the order of the baseline.
struct Coupled {
    couples: Vec<Indices>,
    drift: Option<Drift>,
}

pub(crate) fn pair(baseline: &Scene, candidate: &Scene) -> Vec<Match> {
    let scenes = [baseline, candidate];
    matches(scenes, &couple(scenes))
}

pub(crate) fn pair_edits(baseline: &Scene, candidate: &Scene) -> Edits {
    let scenes = [baseline, candidate];
    let mut layers = couple(scenes);
    // How much of a layer has shifted can only be told from all of it.
    let is_in_place = candidate.raster().is_none() && layers.iter().all(|layer| layer.drift.is_none());
    let unchanged = if is_in_place { unchanged::take_out(scenes, &mut layers) } else { Vec::new() };
    Edits { matches: matches(scenes, &layers), unchanged }
}

fn couple(scenes: [&Scene; 2]) -> Vec<Coupled> {
    let (features, [baseline_layers, candidate_layers]) = (scenes.map(by_layer), scenes.map(Layer::all));
    let of_layer = |layer: &Layer| {
        let other = candidate_layers.iter().find(|other| other.name == layer.name)?;
        let sides = features.each_ref().map(|side| side.get(layer.name.as_str()).cloned().unwrap_or_default());
        let keyed::Joined { mut couples, doubtful } = if !layer.key.is_empty() && layer.key == other.key {
            keyed::join(scenes, &sides, &layer.key)
        } else {
            keyed::Joined { couples: Vec::new(), doubtful: sides.map(Iterator::collect) }
        };
        let doubtful = [0, 1].map(|side| doubtful[side].iter().map(|&index| scenes[side].object(index)).collect());
        let others = keyless::pair(&doubtful, &layer.shared_with(other));
        couples.extend(others.into_iter().map(|couple| couple.map(|feature| feature.index() as u32)));

        let drift = if scenes[0].map().is_excerpt { None } else { Drift::of(&couples, |pair| objects(scenes, pair)) };
        couples.sort_unstable();
        Some(Coupled { couples, drift })
    };
    baseline_layers.iter().filter_map(of_layer).collect()
}

fn matches(scenes: [&Scene; 2], layers: &[Coupled]) -> Vec<Match> {
    let aligned = |indices: Indices, drift: Option<Drift>| {
        let [before, after] = objects(scenes, indices);
        let fit = drift.and_then(|drift| {
            let (from, to) = (Footprint::of(before)?.centre, Footprint::of(after)?.centre);
            let fit = drift.undoing(from, to);
            // One that is nearer to where it was than to where the others went has no part in their move.
            (globe::offset(from, fit * to).length() < globe::offset(from, to).length()).then_some(fit)
        });
        Match::new(before.index(), after.index()).aligned(Affine::IDENTITY, fit.unwrap_or(Affine::IDENTITY))
    };
    layers.iter().flat_map(|layer| layer.couples.iter().map(|&indices| aligned(indices, layer.drift))).collect()
}

fn objects<'s>(scenes: [&'s Scene; 2], indices: Indices) -> Couple<'s> {
    [0, 1].map(|side| scenes[side].object(indices[side] as usize))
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
