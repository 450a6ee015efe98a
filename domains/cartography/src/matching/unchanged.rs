//! The features that no plugin has anything to say of: the same but for rounding, and far from any edit.

use std::hint::black_box;

use foldhash::HashSet;
use imvar_api::feature::ROUNDING_M;
use imvar_api::{Affine, Comparison, Object, Path, Point, Role};
use imvar_geometry::{Ground, Rect, bounds, globe};

use crate::areas::{Areas, NEIGHBOURLY_M};

/// The features of a candidate that is in another order lie all over memory, and this many are fetched side by side.
const BATCH: usize = 64;

/// The indices of their pairs.
pub(crate) fn unchanged(comparison: &Comparison) -> Vec<usize> {
    if comparison.candidate().raster().is_some() {
        return Vec::new();
    }
    let mut edited: Vec<_> = comparison.removed().chain(comparison.added()).map(|alone| alone.object).collect();
    let mut same = Vec::with_capacity(comparison.matches().len());
    for (batch, matches) in comparison.matches().chunks(BATCH).enumerate() {
        // How much of a layer has shifted can only be told from all of it.
        if matches.iter().any(|pair| pair.fit() != Affine::IDENTITY) {
            return Vec::new();
        }
        fetch(matches.iter().map(|pair| comparison.candidate().object(pair.candidate())));
        for (index, pair) in (batch * BATCH..).zip(matches) {
            let baseline = comparison.baseline().object(pair.baseline());
            let candidate = comparison.candidate().object(pair.candidate());
            if !have_same_geometry(baseline, candidate) {
                edited.extend([baseline, candidate]);
            } else if baseline.has_attributes_of(candidate) {
                same.push(index);
            }
        }
    }
    // Whether a network has come apart can only be told from all of it.
    let lines = edited.iter().filter(|feature| feature.paths_of(Role::LINE).next().is_some());
    let networks: HashSet<_> = lines.map(Object::layer).collect();
    let drawn = edited.iter().filter(|feature| feature.paths().len() > 0);
    let areas = Areas::new(drawn.map(|&feature| around(feature)).collect());
    same.retain(|&index| {
        let feature = comparison.pair(index).baseline;
        !networks.contains(feature.layer()) && !areas.touch(bounds(feature.paths().flat_map(|path| path.points())))
    });
    same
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
