//! Changes in the measures (M) along a feature, such as the kilometres of a route.

use imvar_api::{Affine, Figure, Metrics, Object, Pair, Point};
use imvar_geometry::{Segments, globe};

use super::{ACCURACY_M, KIND, MEASURE};

struct Measured {
    /// In metres.
    segments: Segments,
    /// At the ends of each segment.
    measures: Vec<[f64; 2]>,
}

pub(super) fn record(pair: Pair, out: &mut Metrics) {
    // Some writers give every vertex a measure of 0 for none.
    let is_measured =
        |feature: Object| feature.paths().filter_map(|path| path.measures()).flatten().any(|&measure| measure != 0.0);
    let all = [pair.baseline, pair.candidate];
    let Some(origin) = pair.baseline.paths().next().and_then(|path| path.points().next()) else { return };
    if !all.into_iter().any(is_measured) || pair.candidate.paths().len() == 0 {
        return;
    }
    let [had, has] = all.map(|feature| feature.paths().any(|path| path.measures().is_some()));
    if had != has {
        let words = if had { "its measures are gone" } else { "it has gained measures" };
        out.record(pair, KIND, 1.0).kind("measures changed").field("has_measures").old_and_new(had, has).words(words);
        return;
    }
    let to_metres = globe::to_metres(origin, origin.y);
    let (old, new) = (Measured::new(pair.baseline, to_metres), Measured::new(pair.candidate, to_metres * pair.fit()));
    let back = new.changes_to(&old).map(|(at, new, old)| (at, old, new));
    let size = |&(_, old, new): &(Point, f64, f64)| (new - old).abs();
    if let Some((at, old, new)) = old.changes_to(&new).chain(back).max_by(|a, b| size(a).total_cmp(&size(b))) {
        let mut annotation = out.record(pair, MEASURE, (new - old).abs());
        annotation.kind("measures changed").at(to_metres.inverse() * at);
        annotation.phrase("its measures changed by up to {}", &[&Figure((new - old).abs())]);
    }
}

impl Measured {
    fn new(feature: Object, to_metres: Affine) -> Self {
        let (mut lines, mut all) = (Vec::new(), Vec::new());
        for path in feature.paths() {
            let own = path.measures().unwrap_or(&[0.0]);
            for (index, edge) in globe::edges(path.coordinates()).enumerate() {
                lines.push(to_metres * edge);
                all.push([index, index + 1].map(|at| own[at.min(own.len() - 1)]));
            }
        }
        Self { segments: Segments::of_lines(lines), measures: all }
    }

    /// Each vertex, with its measure and the nearest that the other version has there. Measures have no known unit,
    /// so all that the other takes within the vertex's own move count as being there.
    fn changes_to(&self, other: &Self) -> impl Iterator<Item = (Point, f64, f64)> {
        let ends = self.segments.lines().iter().zip(&self.measures).flat_map(|(it, m)| [(it.p0, m[0]), (it.p1, m[1])]);
        ends.map(|(vertex, own)| {
            let (reach, mut nearest) = (other.segments.distance(vertex) + ACCURACY_M, f64::MAX);
            other.segments.within(vertex, reach, |segment, share| {
                let (line, [start, end]) = (other.segments.lines()[segment], other.measures[segment]);
                let slack = 2.0 * reach / line.length();
                let [a, b] = [share - slack, share + slack].map(|it| start + (end - start) * it.clamp(0.0, 1.0));
                let there = own.max(a.min(b)).min(a.max(b));
                nearest = if (there - own).abs() < (nearest - own).abs() { there } else { nearest };
            });
            (vertex, own, nearest)
        })
    }
}
