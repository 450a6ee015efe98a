//! Lines that were connected, and are now in several parts.

use std::cell::OnceCell;
use std::collections::{BTreeMap, HashMap};

use imvar_api::{Comparison, Metrics, Path, Point, Scene};
use imvar_geometry::{Ground, Sets};

use super::contacts::{self, Contact};
use super::junctions::is_joined;
use super::version::Kind;
use super::{PARTS, TOUCHING_M};

/// Rounding to a decimetre can leave an end this far from the line that it lay on.
const STILL_JOINED_M: f64 = 0.15;

struct Network<'s> {
    /// Each with the part that it is in, which is the index of one of that part's lines.
    lines: Vec<(Path<'s>, usize)>,
    /// The lines of each feature, by its index.
    of_feature: HashMap<usize, Vec<usize>>,
}

pub(super) fn record(comparison: &Comparison, layer: &str, out: &mut Metrics) {
    if comparison.pairs().all(|pair| pair.baseline.layer() != layer) {
        return;
    }
    let old = Network::new(comparison.baseline(), layer, TOUCHING_M);
    let new = Network::new(comparison.candidate(), layer, STILL_JOINED_M);
    let lines = |pair: imvar_api::Pair| {
        old.of_feature.get(&pair.baseline.index()).zip(new.of_feature.get(&pair.candidate.index()))
    };

    // Which of a feature's lines is which is not known, so the parts that one feature is in are counted together.
    let mut groups = Sets::new(old.lines.len());
    for (before, _) in comparison.pairs().filter_map(lines) {
        before.iter().for_each(|&line| _ = groups.join(old.lines[line].1, old.lines[before[0]].1));
    }
    let mut parts = BTreeMap::<_, [BTreeMap<usize, Vec<usize>>; 2]>::new();
    for (before, after) in comparison.pairs().filter_map(lines) {
        let group = parts.entry(groups.root(old.lines[before[0]].1)).or_default();
        for ((parts, network), lines) in group.iter_mut().zip([&old, &new]).zip([before, after]) {
            lines.iter().for_each(|&line| parts.entry(network.lines[line].1).or_default().push(line));
        }
    }
    for [before, after] in parts.into_values().filter(|[before, after]| after.len() > before.len()) {
        let subject = if layer.is_empty() { "a network".to_owned() } else { format!("a network of {layer}") };
        let mut annotation = out.total(PARTS, (after.len() - before.len()) as f64);
        annotation
            .layer(layer)
            .kind("disconnected")
            .field("parts")
            .old_and_new(i64::from(before.len() as u32), i64::from(after.len() as u32));
        annotation.phrase("{} is in {} parts, and was in {}", &[&subject, &after.len(), &before.len()]);
        annotation.at(new.break_between(after.into_values().collect()));
    }
}

impl<'s> Network<'s> {
    fn new(scene: &'s Scene, layer: &str, reach_m: f64) -> Self {
        let (mut paths, mut of_feature) = (Vec::new(), HashMap::<_, Vec<_>>::new());
        for feature in scene.objects().filter(|feature| feature.layer() == layer) {
            for path in Kind::Line.paths(feature) {
                of_feature.entry(feature.index()).or_default().push(paths.len());
                paths.push(path);
            }
        }
        let grounds: Vec<_> = paths.iter().map(|_| OnceCell::new()).collect();
        let ground =
            |line: usize| grounds[line].get_or_init(|| Box::new(Ground::new([paths[line].coordinates()].into_iter())));
        let mut sets = Sets::new(paths.len());
        contacts::find(&paths, reach_m, |Contact { path, vertex, other, is_shared }| {
            let vertices = paths[path].coordinates();
            // With the candidate's wider reach, a vertex counts wherever it lies on the other line.
            let is_end = vertex == 0 || vertex + 1 == vertices.len() || reach_m > TOUCHING_M;
            let [x, y] = vertices[vertex];
            if sets.root(path) != sets.root(other)
                && (is_shared || is_joined(Point::new(x, y), is_end, ground(other), reach_m))
            {
                sets.join(path, other);
            }
        });
        Self { lines: paths.into_iter().enumerate().map(|(line, path)| (path, sets.root(line))).collect(), of_feature }
    }

    /// From an end in the smallest part to the nearest place in another.
    fn break_between(&self, mut parts: Vec<Vec<usize>>) -> (Point, Point) {
        /// Enough to find the break in any part that is worth the search.
        const MOST_ENDS: usize = 2000;
        parts.sort_by_key(Vec::len);
        let others = Ground::new(parts[1..].iter().flatten().map(|&line| self.lines[line].0.coordinates()));
        let ends = parts[0]
            .iter()
            .flat_map(|&line| [self.lines[line].0.points().next(), self.lines[line].0.points().next_back()]);
        let gaps = ends.flatten().take(MOST_ENDS).map(|end| (end, others.nearest(end)));
        gaps.min_by(|a, b| a.1.1.total_cmp(&b.1.1)).map_or_else(Default::default, |(end, (place, _))| (end, place))
    }
}
