//! Which region is which in two scans.

use std::collections::HashMap;

use imvar_api::{Match, Object, Scene};

/// By name, and else by label where one of the two has no name but that.
pub(crate) fn pair(baseline: &Scene, candidate: &Scene) -> Vec<Match> {
    let mut by_name: HashMap<_, _> = candidate.objects().map(|region| (region.name(), region)).collect();
    let namesakes: Vec<_> = baseline.objects().map(|region| by_name.remove(region.name())).collect();
    let by_label: HashMap<_, _> = by_name.into_values().map(|region| (label(region), region)).collect();

    let partner = |before: Object| {
        let label = label(before)?;
        let after = *by_label.get(&Some(label))?;
        [before.name(), after.name()].contains(&label.to_string().as_str()).then_some(after)
    };
    let pairs = baseline.objects().zip(namesakes);
    let pairs = pairs.filter_map(|(before, namesake)| Some((before, namesake.or_else(|| partner(before))?)));
    pairs.map(|(before, after)| Match::new(before.index(), after.index())).collect()
}

fn label(region: Object) -> Option<i64> {
    region.region().label.into_option()
}

#[cfg(test)]
mod tests {
    use imvar_api::scan::Region;
    use imvar_api::{SceneBuilder, Space};

    use super::*;

    fn regions(named: [(&str, i64); 3]) -> Scene<'static> {
        let mut scene = SceneBuilder::new(Space::VOXELS, "test");
        named.into_iter().for_each(|(name, label)| {
            _ = scene.object(name).region(Region { label: Some(label).into(), ..Region::default() });
        });
        scene.finish()
    }

    #[test]
    fn a_label_pairs_two_regions_only_if_one_has_no_name() {
        let before = regions([("liver", 1), ("2", 2), ("spleen", 3)]);
        let after = regions([("lesion", 2), ("kidney", 3), ("liver", 4)]);
        assert_eq!(pair(&before, &after), [Match::new(0, 2), Match::new(1, 0)]);
    }
}
