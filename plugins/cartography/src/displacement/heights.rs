//! Changes in height, between each vertex and the other version where it passes there.

use imvar_api::{Affine, Figure, Metrics, Object, Pair, Point};
use imvar_geometry::{Segments, globe};

use super::outline::Outline;
use super::{HEIGHT, KIND};

/// Where a line passes over itself, each pass within this of the nearest might be the one.
const OVERPASS_M: f64 = 0.25;

pub(super) fn record(pair: Pair, out: &mut Metrics) {
    let all = [pair.baseline, pair.candidate];
    // Some writers give every vertex a height of 0 for none.
    let is_raised = |feature: Object| feature.paths().filter_map(|path| path.heights()).flatten().any(|&z| z != 0.0);
    if !all.into_iter().any(is_raised) || all.iter().any(|feature| feature.paths().len() == 0) {
        return;
    }
    let [had, has] = all.map(|feature| feature.paths().any(|path| path.heights().is_some()));
    if had != has {
        let words = if had { "its heights are gone" } else { "it has gained heights" };
        out.record(pair, KIND, 1.0).kind("heights changed").field("has_heights").old_and_new(had, has).words(words);
    } else if let Some((rise, at)) = largest_rise(pair) {
        let way = if rise < 0.0 { "lowered" } else { "raised" };
        let mut annotation = out.record(pair, HEIGHT, rise);
        annotation.kind("heights changed").at(at).phrase("{} by up to {} m", &[&way, &Figure(rise.abs())]);
    }
}

fn largest_rise(pair: Pair) -> Option<(f64, Point)> {
    let before = Outline::new(pair.baseline, Affine::IDENTITY, None)?;
    let after = Outline::new(pair.candidate, pair.fit(), Some(&before))?;
    let back = rises(&after, &before).into_iter().map(|(rise, at)| (-rise, at));
    rises(&before, &after).into_iter().chain(back).max_by(|a, b| a.0.abs().total_cmp(&b.0.abs()))
}

/// How much higher `to` is at each vertex of `from`.
fn rises(from: &Outline, to: &Outline) -> Vec<(f64, Point)> {
    let to_metres = globe::to_metres(from.origin, from.origin.y);
    let targets: Vec<_> = to.targets().collect();
    let segments = Segments::of_lines(targets.iter().map(|edge| to_metres * edge.line).collect());
    let rise = |(vertex, height): (Point, f64)| {
        let (place, mut least) = (to_metres * vertex, f64::INFINITY);
        segments.within(place, segments.distance(place) + OVERPASS_M, |segment, share| {
            let [start, end] = targets[segment].heights;
            // A wall has every height between its ends.
            let is_wall = segments.lines()[segment].length() < OVERPASS_M;
            let there =
                if is_wall { height.clamp(start.min(end), start.max(end)) } else { start + (end - start) * share };
            least = if (there - height).abs() < least.abs() { there - height } else { least };
        });
        (least, vertex)
    };
    from.edges.iter().flat_map(|edge| [edge.line.p0, edge.line.p1].into_iter().zip(edge.heights)).map(rise).collect()
}
