//! The number of features, and whether their keys tell them apart.

mod rekeyed;

use std::hash::BuildHasher;

use foldhash::fast::RandomState;
use foldhash::{HashMap, HashSet};
use imvar_api::feature::{Layer, has_key};
use imvar_api::{Comparison, Harmless, Invariant, Metric, Metrics, Result, Scene, Space};

const COUNT: Metric =
    Metric::new("feature_count", "number of features", "").of_scene().means("How many features there are");
const DUPLICATE: Metric =
    Metric::new("duplicate_key", "repetition of a key", "").means("Whether another feature has the same key");
const MISSING: Metric =
    Metric::new("missing_key", "lack of a key", "").means("Whether the feature has no value in its key");
const REKEYED: Metric =
    Metric::new("key_changed", "change of the key", "").means("1 if a feature is the same under a new key");

/// Counts features, those without geometry too, and finds the ones that a key cannot match.
#[derive(Debug, Default)]
pub(crate) struct Features;

impl Invariant for Features {
    const NAME: &str = "features";
    const ABOUT: &str = "The number of features, and the soundness of their keys";
    const METRICS: &[Metric] = &[COUNT, DUPLICATE, MISSING, REKEYED];
    const UNMOVED_BY: &[Harmless] = Harmless::ALL;
    const SPACES: &[Space] = &[Space::GLOBE];
    const IGNORES_UNCHANGED: bool = true;

    fn measure(&self, scene: &Scene, out: &mut Metrics) -> Result<()> {
        out.total(COUNT, scene.objects().len() as f64);
        let keys: HashMap<_, _> = Layer::all(scene).into_iter().map(|layer| (layer.name, layer.key)).collect();
        let mut is_a_repeat = repeats(scene);
        // A layer's features come one after another, so its key is looked up once.
        let mut latest = None;
        for feature in scene.objects() {
            latest = latest.filter(|&(layer, _)| layer == feature.layer());
            let (_, key) = *latest.get_or_insert_with(|| (feature.layer(), keys.get(feature.layer())));
            let Some(key) = key.filter(|key| !key.is_empty()) else { continue };
            if !has_key(feature, key) {
                out.record(feature, MISSING, 1.0).words(format!("it has no {}", key.join(" or ")));
            } else if is_a_repeat(feature.name()) {
                out.record(feature, DUPLICATE, 1.0)
                    .words(format!("an earlier feature has the same {}", key.join(" and ")));
            }
        }
        Ok(())
    }

    fn compare(&self, comparison: &Comparison, out: &mut Metrics) -> Result<()> {
        rekeyed::record(comparison, out);
        Ok(())
    }
}

/// Tells whether it has been given a feature's name before. A set of all the names would miss the processor's cache for
/// each, so it keeps only those whose hash the scene has twice.
fn repeats<'s>(scene: &'s Scene) -> impl FnMut(&'s str) -> bool {
    let state = RandomState::default();
    let mut hashes: Vec<_> = scene.objects().map(|feature| state.hash_one(feature.name())).collect();
    hashes.sort_unstable();
    let shared: HashSet<_> = hashes.windows(2).filter(|pair| pair[0] == pair[1]).map(|pair| pair[0]).collect();
    let mut seen = HashSet::default();
    move |name| !shared.is_empty() && shared.contains(&state.hash_one(name)) && !seen.insert(name)
}

#[cfg(test)]
mod tests {
    use imvar_api::SceneBuilder;
    use imvar_api::testing::measure;

    use super::*;

    #[test]
    fn a_repeated_and_a_missing_key_are_named() {
        let (mut map, mut layer) = (SceneBuilder::new(Space::GLOBE, "test"), Layer::new("", Vec::new()));
        layer.key.push("id".to_owned());
        layer.describe(&mut map);
        for id in ["a", "b", "a", " "] {
            map.object(id).attribute("id", id);
        }
        let recorded = measure(&Features, &map.finish()).unwrap();
        assert_eq!(recorded.values(COUNT), [4.0]);
        assert_eq!(recorded.each(DUPLICATE, |reading| reading.subject()), [Some(2)]);
        assert_eq!(recorded.each(MISSING, |reading| reading.subject()), [Some(3)]);
    }
}
