//! The features that no plugin has anything to say of: the same but for rounding, and far from any edit.

use std::hint::black_box;

use foldhash::HashSet;
use imvar_api::feature::ROUNDING_M;
use imvar_api::{Affine, Object, Path, Point, Role, Scene};
use imvar_geometry::{Ground, Rect, bounds, globe};

use super::{Coupled, Indices, objects};
use crate::areas::{Areas, NEIGHBOURLY_M, SmallBox};

/// The features of a candidate that is in another order lie all over memory, and this many are fetched side by side.
const BATCH: usize = 64;

/// Takes their couples out of the layers.
pub(super) fn take_out(scenes: [&Scene; 2], layers: &mut [Coupled]) -> Vec<Indices> {
    let mut is_alone = scenes.map(|scene| vec![true; scene.objects().len()]);
    // For each couple, its box if nothing about it has changed.
    let mut boxes = Vec::with_capacity(layers.iter().map(|layer| layer.couples.len()).sum());
    let (mut edited, have_same_attributes) = (Vec::new(), scenes[0].attribute_test(scenes[1]));
    for batch in layers.iter().flat_map(|layer| layer.couples.chunks(BATCH)) {
        fetch(batch.iter().map(|&[_, after]| scenes[1].object(after as usize)));
        for &indices in batch {
            let [before, after] = objects(scenes, indices);
            (is_alone[0][before.index()], is_alone[1][after.index()]) = (false, false);
            let has_stayed = have_same_geometry(before, after);
            if !has_stayed {
                edited.extend([before, after]);
            }
            let area = || SmallBox::around(bounds(before.paths().flat_map(|path| path.points())));
            boxes.push((has_stayed && have_same_attributes(before, after)).then(area));
        }
    }
    for (scene, is_alone) in scenes.into_iter().zip(is_alone) {
        edited.extend((0..is_alone.len()).filter(|&index| is_alone[index]).map(|index| scene.object(index)));
    }

    // Whether a network has come apart can only be told from all of it.
    let lines = edited.iter().filter(|feature| feature.paths_of(Role::LINE).next().is_some());
    let networks: HashSet<_> = lines.map(Object::layer).collect();
    let drawn = edited.iter().filter(|feature| feature.paths().len() > 0);
    let areas = Areas::new(drawn.map(|&feature| around(feature)).collect());
    let (mut unchanged, mut boxes) = (Vec::with_capacity(boxes.len()), boxes.into_iter());
    for Coupled { couples, .. } in layers {
        let is_a_network = couples.first().is_some_and(|&first| networks.contains(objects(scenes, first)[0].layer()));
        let is_apart = |area: SmallBox| !is_a_network && !areas.touch(area);
        unchanged.extend(couples.extract_if(.., |_| boxes.next().flatten().is_some_and(is_apart)));
    }
    unchanged
}

fn around(feature: Object) -> Rect {
    Ground::around(feature.paths().map(|path| path.coordinates()), NEIGHBOURLY_M)
}

/// Brings the start of some features into the processor's cache. Each pass reads what the next one is found by.
fn fetch<'s>(features: impl Iterator<Item = Object<'s>> + Clone) {
    const POINTS_PER_CACHE_LINE: usize = 4;
    const CACHE_LINES: usize = 5;
    let points = |feature: Object<'s>| feature.paths().next().map_or(&[][..], |path| path.coordinates());
    let start = |feature| points(feature).iter().step_by(POINTS_PER_CACHE_LINE).take(CACHE_LINES).map(|it| it[0]);
    black_box(features.clone().map(|feature| feature.paths().len()).sum::<usize>());
    black_box(features.clone().map(|feature| points(feature).len()).sum::<usize>());
    black_box(features.clone().flat_map(start).fold(0, |all, x| all | x.to_bits()));
    black_box(features.flat_map(|feature| feature.attributes()).filter_map(|(_, value)| value.as_text()).count());
}

fn have_same_geometry(old: Object, new: Object) -> bool {
    old.paths().len() == new.paths().len() && old.paths().zip(new.paths()).all(|(old, new)| are_same(old, new))
}

/// A flat ring may start anywhere, and run either way.
fn are_same(old: Path, new: Path) -> bool {
    let (before, after) = (old.coordinates(), new.coordinates());
    if (old.role(), before.len(), old.heights(), old.measures())
        != (new.role(), after.len(), new.heights(), new.measures())
    {
        return false;
    }
    if matches!(old.role(), Role::OUTLINE | Role::HOLE) && old.heights().or(old.measures()).is_none() {
        return globe::vertex_by_vertex(before, after, Affine::IDENTITY, ROUNDING_M)
            .is_some_and(|gap| gap <= ROUNDING_M);
    }
    let has_stayed = |(from, to): (Point, Point)| from == to || globe::offset(from, to).length() <= ROUNDING_M;
    old.points().zip(new.points()).all(has_stayed)
}
