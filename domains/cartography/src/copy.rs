//! A scene cannot be edited, so a map whose names or places change is written anew.

use imvar_api::feature::Layer;
use imvar_api::{Scene, SceneBuilder};

/// All of a map but its features, with these layers in place of its own.
pub(crate) fn frame<'l>(map: &Scene, layers: impl IntoIterator<Item = &'l Layer>) -> SceneBuilder {
    let mut copy = SceneBuilder::new(map.space(), map.format());
    layers.into_iter().for_each(|layer| layer.describe(&mut copy));
    let others = map.attributes().filter(|(key, _)| !Layer::is_described_by(key));
    others.for_each(|(key, value)| _ = copy.attribute(key, value));
    for leftover in map.leftovers() {
        let mut own =
            if leftover.is_furniture() { copy.furniture(leftover.name()) } else { copy.rest(leftover.name()) };
        leftover.attributes().for_each(|(key, value)| _ = own.attribute(key, value));
    }
    copy
}
