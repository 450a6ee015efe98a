//! Features that were split into several, or merged into one.

mod parts;

use imvar_api::feature::Layer;
use imvar_api::{Affine, Comparison, Harmless, Invariant, Metric, Metrics, Object, Result, Scene, Space, Subject};
use parts::Index;

const SPLIT_INTO: Metric = Metric::new("split_into", "number of parts that it was split into", "")
    .means("How many features of the candidate make up this one");
const MERGED_FROM: Metric = Metric::new("merged_from", "number of features that it was merged from", "")
    .means("How many features of the baseline make up this one");

/// A message names this many parts.
const MOST_NAMED: usize = 5;

/// Finds a feature of one version that several of the other make up.
#[derive(Debug, Default)]
pub(crate) struct Splits;

impl Invariant for Splits {
    const NAME: &str = "splits";
    const ABOUT: &str = "Features that were split or merged";
    const METRICS: &[Metric] = &[SPLIT_INTO, MERGED_FROM];
    const UNMOVED_BY: &[Harmless] = Harmless::ALL;
    const SPACES: &[Space] = &[Space::GLOBE];
    const IGNORES_UNCHANGED: bool = true;

    fn compare(&self, comparison: &Comparison, out: &mut Metrics) -> Result<()> {
        if comparison.candidate().raster().is_some() {
            return Ok(());
        }
        let (removed, added): (Vec<_>, Vec<_>) = (comparison.removed().collect(), comparison.added().collect());
        let (old, new) = (Version::new("old", comparison.baseline()), Version::new("new", comparison.candidate()));
        let split = Story {
            metric: SPLIT_INTO,
            kind: "split",
            of_whole: "split into",
            of_part: "split off",
            versions: [&old, &new],
        };
        let merged = Story {
            metric: MERGED_FROM,
            kind: "merged",
            of_whole: "merged from",
            of_part: "merged into",
            versions: [&new, &old],
        };
        for (story, wholes, parts, is_split) in [(split, &removed, &added, true), (merged, &added, &removed, false)] {
            if parts.is_empty() {
                continue;
            }
            let mut scenes = [comparison.baseline(), comparison.candidate()];
            scenes.rotate_left(usize::from(!is_split));
            let [of_wholes, of_parts] = scenes;
            let index = Index::new(parts.iter().map(|part| part.object), of_parts);
            // In the scene's own order, which is several times quicker to go through than that of the pairs.
            let has_any_near: Vec<_> = of_wholes.objects().map(|whole| index.has_any_near(whole)).collect();
            for pair in comparison.pairs().filter(|pair| pair.fit() == Affine::IDENTITY) {
                let (whole, rest) =
                    if is_split { (pair.baseline, pair.candidate) } else { (pair.candidate, pair.baseline) };
                if !has_any_near[whole.index()] {
                    continue;
                }
                if let Some(found) = index.parts_of(whole, Some(rest)) {
                    story.tell(pair, whole, Some(rest), found.into_iter().map(|part| parts[part]), out);
                }
            }
            for &whole in wholes {
                if let Some(found) = index.parts_of(whole.object, None) {
                    story.tell(whole, whole.object, None, found.into_iter().map(|part| parts[part]), out);
                }
            }
        }
        Ok(())
    }
}

struct Version {
    word: &'static str,
    layers: Vec<Layer>,
}

impl Version {
    fn new(word: &'static str, scene: &Scene) -> Self {
        Self { word, layers: Layer::all(scene) }
    }

    /// Without a key, a feature goes by its row, which in the other version is another feature's.
    fn name_of(&self, feature: Object) -> String {
        let layer = self.layers.iter().find(|layer| layer.name == feature.layer());
        let is_keyless = layer.is_some_and(|layer| layer.key.iter().all(|field| feature.attribute(field).is_none()));
        if is_keyless { format!("{} {}", self.word, feature.name()) } else { feature.name().to_owned() }
    }
}

struct Story<'v> {
    metric: Metric,
    kind: &'static str,
    of_whole: &'static str,
    of_part: &'static str,
    /// The version that has the whole, and that which has the parts.
    versions: [&'v Version; 2],
}

impl Story<'_> {
    fn tell<'s>(
        &self,
        subject: impl Subject,
        whole: Object,
        rest: Option<Object>,
        parts: impl Iterator<Item = imvar_api::Unpaired<'s>> + Clone,
        out: &mut Metrics,
    ) {
        let all: Vec<_> = rest.into_iter().chain(parts.clone().map(|part| part.object)).collect();
        let count = all.len() as f64;
        let shown = all.iter().take(MOST_NAMED).map(|&part| self.versions[1].name_of(part));
        let shown: Vec<_> = shown.chain(all.get(MOST_NAMED).map(|_| "…".to_owned())).collect();
        let mut annotation = out.record(subject, self.metric, count);
        annotation.kind(self.kind).members(all.iter().map(Object::name));
        annotation.phrase("{} {}: {}", &[&self.of_whole, &count, &shown.join(", ")]);
        let of_whole = self.versions[0].name_of(whole);
        for part in parts {
            let mut annotation = out.record(part, self.metric, count);
            annotation.kind(self.kind).members([whole.name()]).phrase("{} {}", &[&self.of_part, &of_whole]);
        }
    }
}

#[cfg(test)]
mod tests {
    use imvar_api::testing::{compare, rectangle};
    use imvar_api::{Role, SceneBuilder};

    use super::*;

    fn plots(strips: &[(&str, f64, f64)]) -> Scene<'static> {
        let mut map = SceneBuilder::new(Space::GLOBE, "test");
        for &(name, west, width) in strips {
            map.object(name).ring(Role::OUTLINE, rectangle(west, 0.0, width, 1.0));
        }
        map.finish()
    }

    #[test]
    fn a_split_is_a_merger_seen_from_the_other_side() {
        let (whole, parts) = (plots(&[("a", 0.0, 3.0)]), plots(&[("a", 0.0, 1.0), ("b", 1.0, 2.0), ("c", 3.0, 1.0)]));
        for (before, after, metric) in [(&whole, &parts, SPLIT_INTO), (&parts, &whole, MERGED_FROM)] {
            let members =
                compare(&Splits, before, after).unwrap().each(metric, |reading| reading.members().collect::<String>());
            assert_eq!(members, ["ab", "a"]);
        }
    }

    #[test]
    fn a_merger_is_found_though_its_outline_is_drawn_anew() {
        let parts = plots(&[("a", 0.0, 2.0), ("b", 2.0, 1.0), ("c", 3.0, 1.0)]);
        for east in [2.9, 3.2] {
            let recorded = compare(&Splits, &parts, &plots(&[("a", 0.1, east - 0.1)])).unwrap();
            assert_eq!(recorded.each(MERGED_FROM, |reading| reading.members().collect::<String>()), ["ab", "a"]);
        }
    }

    #[test]
    fn a_merger_may_take_in_land_from_a_neighbour_that_lives_on() {
        let before = plots(&[("c", 2.0, 1.5), ("a", 0.0, 1.0), ("b", 1.0, 1.0)]);
        let recorded = compare(&Splits, &before, &plots(&[("c", 3.2, 0.3), ("a", 0.0, 3.2)])).unwrap();
        assert_eq!(recorded.each(MERGED_FROM, |reading| reading.members().collect::<String>()), ["ab", "a"]);
    }

    #[test]
    fn parts_that_leave_a_gap_are_no_split() {
        let recorded =
            compare(&Splits, &plots(&[("a", 0.0, 3.0)]), &plots(&[("a", 0.0, 1.0), ("b", 2.0, 1.0)])).unwrap();
        assert!(recorded.values(SPLIT_INTO).is_empty());
    }
}
