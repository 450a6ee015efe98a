//! The features that no plugin has anything to say of: the same but for rounding, and far from any edit.

use foldhash::HashSet;
use imvar_api::feature::ROUNDING_M;
use imvar_api::{Affine, Comparison, Object, Pair, Path, Point, Role};
use imvar_geometry::{Ground, Rect, globe};

use crate::areas::{Areas, NEIGHBOURLY_M};

/// The indices of their pairs.
pub(crate) fn unchanged(comparison: &Comparison) -> Vec<usize> {
    // How much of a layer has shifted can only be told from all of it.
    let has_shifted = comparison.matches().iter().any(|pair| pair.fit() != Affine::IDENTITY);
    if has_shifted || comparison.candidate().raster().is_some() {
        return Vec::new();
    }
    let mut edited: Vec<_> = comparison.removed().chain(comparison.added()).map(|alone| alone.object).collect();
    let mut same = Vec::with_capacity(comparison.matches().len());
    for (index, Pair { baseline, candidate, .. }) in comparison.pairs().enumerate() {
        if !have_same_geometry(baseline, candidate) {
            edited.extend([baseline, candidate]);
        } else if baseline.attributes().eq(candidate.attributes()) {
            same.push(index);
        }
    }
    // So can whether a network has come apart.
    let lines = edited.iter().filter(|feature| feature.paths_of(Role::LINE).next().is_some());
    let networks: HashSet<_> = lines.map(Object::layer).collect();
    let drawn = edited.iter().filter(|feature| feature.paths().len() > 0);
    let areas = Areas::new(drawn.map(|&feature| around(feature, NEIGHBOURLY_M)).collect());
    same.retain(|&index| {
        let feature = comparison.pair(index).baseline;
        !networks.contains(feature.layer()) && !areas.touch(around(feature, 0.0))
    });
    same
}

fn around(feature: Object, margin_m: f64) -> Rect {
    Ground::around(feature.paths().map(|path| path.coordinates()), margin_m)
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
