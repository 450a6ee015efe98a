//! What features had in common and have no longer: an edge, a junction, a network.
//!
//! Each of two neighbours may move less than any limit, and still leave a gap. So this follows the places where the
//! baseline's features touch into the candidate.

mod contacts;
mod edges;
mod junctions;
mod network;
mod version;

use std::collections::BTreeSet;

use imvar_api::feature::ROUNDING_M;
use imvar_api::{Affine, Annotation, Comparison, Harmless, Invariant, Metric, Metrics, Pair, Result, Space};
use imvar_geometry::{Boxes, globe};
use version::{Kind, Version};

const GAP: Metric =
    Metric::new("gap_m", "width of a gap", "m").means("The widest gap between two polygons that shared an edge");
const OVERLAP: Metric = Metric::new("overlap_m", "depth of an overlap", "m")
    .means("How far a polygon reaches into one that it shared an edge with");
const JUNCTION: Metric =
    Metric::new("junction_gap_m", "gap at a junction", "m").means("How far apart lines are that met");
const PARTS: Metric = Metric::new("network_parts_gained", "new parts of a network", "")
    .of_scene()
    .means("How many more parts a network of lines is in");

/// Features touch if they are within this. An edge is read to half of it.
const TOUCHING_M: f64 = 0.01;

/// Finds gaps and overlaps between neighbours, junctions that are pulled apart, and networks that fall into parts.
#[derive(Debug, Default)]
pub(crate) struct Topology;

impl Invariant for Topology {
    const NAME: &str = "topology";
    const ABOUT: &str = "Gaps, overlaps and broken junctions between features that touched";
    const METRICS: &[Metric] = &[GAP, OVERLAP, JUNCTION, PARTS];
    const UNMOVED_BY: &[Harmless] = &[Harmless::Shift, Harmless::Order, Harmless::StartVertex];
    const SPACES: &[Space] = &[Space::GLOBE];
    /// An excerpt of a map has the neighbours of what was edited, and all of a layer whose lines were.
    const IGNORES_UNCHANGED: bool = true;

    fn compare(&self, comparison: &Comparison, out: &mut Metrics) -> Result<()> {
        let versions = [comparison.baseline(), comparison.candidate()].map(Version::new);
        let is_moved: Vec<_> = comparison.pairs().map(has_moved).collect();
        for kind in [Kind::Area, Kind::Line] {
            let neighbours = neighbours(comparison, &is_moved, kind);
            match kind {
                Kind::Area => neighbours.into_iter().for_each(|both| edges::record(both, &versions, out)),
                Kind::Line => junctions::record(&neighbours, &versions, out),
            }
        }
        let moved = comparison.pairs().zip(&is_moved).filter(|(_, is_moved)| **is_moved).map(|(pair, _)| pair.baseline);
        let edited = moved.chain(comparison.removed().map(|it| it.object)).filter(|&it| Kind::Line.is_of(it));
        let mut layers: Vec<_> = edited.map(|feature| feature.layer()).collect();
        layers.sort_unstable();
        layers.dedup();
        layers.into_iter().for_each(|layer| network::record(comparison, layer, out));
        Ok(())
    }
}

fn has_moved(pair: Pair) -> bool {
    let (before, after) = (pair.baseline.paths(), pair.candidate.paths());
    let has_stayed = |(old, new): (imvar_api::Path, imvar_api::Path)| {
        let gap = globe::vertex_by_vertex(old.coordinates(), new.coordinates(), Affine::IDENTITY, ROUNDING_M);
        gap.is_some_and(|gap| gap <= ROUNDING_M)
    };
    before.len() != after.len() || !before.zip(after).all(has_stayed)
}

/// Each two features of a layer that touch in the baseline, and of which one or both have moved.
fn neighbours<'s>(comparison: &Comparison<'s>, is_moved: &[bool], kind: Kind) -> Vec<[Pair<'s>; 2]> {
    let all = || comparison.pairs().enumerate().filter(|(_, it)| kind.is_of(it.baseline) && kind.is_of(it.candidate));
    let moved: Vec<_> = all().filter(|(index, _)| is_moved[*index]).collect();
    if moved.is_empty() {
        return Vec::new();
    }
    let boxes = Boxes::new(moved.iter().map(|(_, pair)| kind.around(pair.baseline, TOUCHING_M)));
    let near: Vec<_> =
        all().filter(|(_, it)| boxes.overlapping(kind.around(it.baseline, 0.0)).next().is_some()).collect();
    let (paths, owners): (Vec<_>, Vec<_>) =
        near.iter().enumerate().flat_map(|(at, (_, it))| kind.paths(it.baseline).map(move |path| (path, at))).unzip();
    let mut found = BTreeSet::new();
    contacts::find(&paths, TOUCHING_M, |contact| {
        let mut both = [contact.path, contact.other].map(|path| owners[path]);
        both.sort_by_key(|&at| (!is_moved[near[at].0], at));
        let [(first, moved), (_, other)] = both.map(|at| near[at]);
        if both[0] != both[1] && is_moved[first] && moved.baseline.layer() == other.baseline.layer() {
            found.insert((both[1], both[0]));
        }
    });
    found.into_iter().map(|(other, moved)| [near[moved].1, near[other].1]).collect()
}

/// Records a fault on the one of two neighbours that moved further there. `moves` are in metres.
fn blame<'m>(
    both: [Pair; 2],
    moves: [f64; 2],
    metric: Metric,
    width: f64,
    out: &'m mut Metrics,
) -> (Annotation<'m>, String) {
    let by_name = both[1].baseline.name() < both[0].baseline.name();
    let is_second = if (moves[0] - moves[1]).abs() < ROUNDING_M { by_name } else { moves[1] > moves[0] };
    let other = both[usize::from(!is_second)].baseline.name();
    let mut annotation = out.record(both[usize::from(is_second)], metric, width);
    annotation.part(other).members([other]);
    ["split_into", "merged_from"].iter().for_each(|cause| _ = annotation.explained_by(cause));
    if both.iter().all(|pair| pair.fit() != pair.motion()) {
        annotation.explained_by("layer_shift_m");
    }
    (annotation, other.to_owned())
}

#[cfg(test)]
mod tests;
