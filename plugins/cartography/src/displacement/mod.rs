//! How far a feature's geometry moved on the ground, and in height.

mod extent;
mod gap;
mod heights;
mod layer;
mod measures;
mod outline;

use imvar_api::feature::ROUNDING_M;
use imvar_api::{
    Affine, Annotation, Comparison, Figure, Harmless, Invariant, Metric, Metrics, Object, Pair, Result, Role, Space,
    Vec2,
};
use imvar_geometry::globe;
use outline::Outline;

const DISPLACEMENT: Metric =
    Metric::new("displacement_m", "displacement", "m").means("The largest distance between the two versions' edges");
const HEIGHT: Metric =
    Metric::new("height_change_m", "change in height", "m").means("The largest change in the feature's heights");
const KIND: Metric = Metric::new("geometry_kind_changed", "change in the kind of geometry", "")
    .means("1 if the geometry is lost, gained or of another kind");
const REVERSED: Metric = Metric::new("line_reversed", "reversal", "").means("1 if a line runs the other way");
const MEASURE: Metric = Metric::new("measure_change", "change in the measures", "")
    .means("The largest change in the feature's measures (M)");
const INSIDE: Metric = Metric::new("inside_change_m2", "change of the inside", "m²")
    .means("A change of area that the edges do not account for, as when a hole becomes a part");
const RETRACED: Metric = Metric::new("retraced_m", "retraced length", "m")
    .means("A change of length that the edges do not account for, as when a line is traced again");
const LAYER_SHIFT: Metric =
    Metric::new("layer_shift_m", "shift of the layer", "m").of_scene().means("How far a layer has moved as a whole");

/// As fine as long edges are read.
const ACCURACY_M: f64 = 0.005;
/// A smaller displacement is not worth the second measurement that tells a move from a change of shape.
const WORTH_WORDS_M: f64 = 0.1;
/// A feature that is further than this from where the shift of its layer would put it has a finding of its own.
const OWN_MOVE_M: f64 = 0.5;

/// The largest distance between the two versions of a feature, wherever on an edge it falls.
#[derive(Debug, Default)]
pub(crate) struct Displacement;

impl Invariant for Displacement {
    const NAME: &str = "displacement";
    const ABOUT: &str = "How far a feature's geometry moved on the ground";
    const METRICS: &[Metric] = &[DISPLACEMENT, HEIGHT, KIND, REVERSED, LAYER_SHIFT, MEASURE, INSIDE, RETRACED];
    const UNMOVED_BY: &[Harmless] = &[Harmless::Shift, Harmless::Order, Harmless::StartVertex];
    const SPACES: &[Space] = &[Space::GLOBE];
    const IGNORES_UNCHANGED: bool = true;

    fn compare(&self, comparison: &Comparison, out: &mut Metrics) -> Result<()> {
        let astray = layer::record_shifts(comparison, out);
        let doubt_m = layer::datum_doubt_m(comparison);
        for pair in comparison.pairs() {
            let [before, after] = [pair.baseline, pair.candidate].map(kind);
            if before != after {
                let [old, new] = [before, after].map(words);
                let mut annotation = out.record(pair, KIND, 1.0);
                annotation.kind("reshaped").field("geometry").old_and_new(old.as_str(), new.as_str());
                annotation.phrase("{} → {}", &[&old, &new]);
            }
            let is_shifted = pair.fit() != pair.motion();
            let is_astray = is_shifted && astray.contains(&pair.baseline.layer());
            let own_m = (is_shifted && !is_astray).then(|| distance(pair, pair.fit())).flatten();
            let bound = |motion| gap::vertex_by_vertex(pair, motion).filter(|&bound| bound <= ACCURACY_M);
            let as_it_lies = bound(pair.motion());
            let Some((moved_m, mut annotation)) = displacement(pair, as_it_lies, doubt_m, out) else { continue };
            match own_m.filter(|&own_m| own_m > OWN_MOVE_M) {
                Some(own_m) => _ = annotation.aside(&format!(", {} m of it apart from its layer", Figure(own_m))),
                None if is_shifted => _ = annotation.explained_by(LAYER_SHIFT.name),
                None => {}
            }
            if !is_astray {
                heights::record(pair, out);
                measures::record(pair, out);
                extent::record_reversal(pair, out);
                let as_it_fits = if is_shifted { bound(pair.fit()) } else { as_it_lies };
                if as_it_fits.is_none() {
                    extent::record(pair, own_m.unwrap_or(moved_m), out);
                }
            }
        }
        Ok(())
    }
}

/// Whether it has polygons, lines and points.
fn kind(feature: Object) -> [bool; 3] {
    [Role::OUTLINE, Role::LINE, Role::POINT].map(|role| feature.paths_of(role).next().is_some())
}

fn words(kind: [bool; 3]) -> String {
    let names: Vec<_> = ["polygon", "line", "point"].into_iter().zip(kind).filter(|it| it.1).map(|it| it.0).collect();
    if names.is_empty() { "no geometry".to_owned() } else { names.join(" and ") }
}

fn distance(pair: Pair, motion: Affine) -> Option<f64> {
    gap::vertex_by_vertex(pair, motion).filter(|&bound| bound <= ACCURACY_M).or_else(|| {
        let before = Outline::new(pair.baseline, Affine::IDENTITY, None)?;
        Some(gap::widest(&before, &Outline::new(pair.candidate, motion, Some(&before))?, ACCURACY_M)?.distance)
    })
}

/// Records how far a feature is from where it was, whatever its layer did. `bound` is that, if all its vertices stayed.
fn displacement<'m>(
    pair: Pair,
    bound: Option<f64>,
    doubt_m: f64,
    out: &'m mut Metrics,
) -> Option<(f64, Annotation<'m>)> {
    let motion = pair.motion();
    if let Some(bound) = bound {
        return Some((bound, out.record(pair, DISPLACEMENT, if bound <= ROUNDING_M { 0.0 } else { bound })));
    }
    let before = Outline::new(pair.baseline, Affine::IDENTITY, None)?;
    let after = Outline::new(pair.candidate, motion, Some(&before))?;
    let gap = gap::widest(&before, &after, ACCURACY_M)?;
    let mut annotation = out.record(pair, DISPLACEMENT, gap.distance);
    if gap.distance < WORTH_WORDS_M {
        return Some((gap.distance, annotation));
    }
    let (from, to) = (before.bounds().center(), after.bounds().center());
    let back = Outline::new(pair.candidate, Affine::translate(from - to) * motion, Some(&before))?;
    // Of the features that a GIS moves, the shape is kept to the centimetre.
    let has_kept_shape = gap::widest(&before, &back, ACCURACY_M)?.distance
        <= WORTH_WORDS_M.max(gap.distance / 50.0).min(gap.distance / 2.0);
    if has_kept_shape {
        let (metres, way) = (gap::distance(from, to), compass(globe::offset(from, to)));
        let doubt = if metres < doubt_m { ", perhaps only as the files are on different datums" } else { "" };
        annotation.kind("moved").phrase("moved {} m {}", &[&Figure(metres), &way]).aside(doubt);
    } else {
        annotation.kind("reshaped").phrase("reshaped by up to {} m", &[&Figure(gap.distance)]).aside(&parts(pair));
    }
    annotation.at((gap.from, gap.to)).explained_by("split_into").explained_by("merged_from");
    Some((gap.distance, annotation))
}

/// How the numbers of parts and holes changed, if they did.
fn parts(pair: Pair) -> String {
    let change = |(role, noun): (Role, &str)| {
        let [before, after] = [pair.baseline, pair.candidate].map(|feature| feature.paths_of(role).count());
        (before != after).then(|| format!("; {noun} {before} → {after}"))
    };
    [(Role::OUTLINE, "parts"), (Role::HOLE, "holes"), (Role::LINE, "lines")].into_iter().filter_map(change).collect()
}

fn compass(offset: Vec2) -> &'static str {
    const WAYS: [&str; 8] = ["east", "north-east", "north", "north-west", "west", "south-west", "south", "south-east"];
    WAYS[(offset.atan2().to_degrees() / 45.0).round().rem_euclid(8.0) as usize]
}

#[cfg(test)]
mod tests;
