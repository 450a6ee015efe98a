//! A shift of a whole layer, said once.

use std::collections::BTreeMap;

use imvar_api::feature::ASTRAY_M;
use imvar_api::{Comparison, Figure, Metrics, Point};
use imvar_geometry::globe;

use super::{LAYER_SHIFT, compass, gap};

/// The published shifts for one old datum differ by up to this.
const DATUM_DOUBT_M: f64 = 20.0;

/// How far features may seem to have moved, only because another program took them from one datum to the other.
pub(super) fn datum_doubt_m(comparison: &Comparison) -> f64 {
    let [before, after] = [comparison.baseline(), comparison.candidate()].map(|scene| &scene.map().datum_shifts);
    if before == after { 0.0 } else { DATUM_DOUBT_M }
}

/// Returns the layers that are so far astray that nothing else can be said of their geometry.
pub(super) fn record_shifts<'s>(comparison: &Comparison<'s>, out: &mut Metrics) -> Vec<&'s str> {
    let mut shifts: BTreeMap<_, Vec<_>> = BTreeMap::new();
    for pair in comparison.pairs().filter(|pair| pair.fit() != pair.motion()) {
        let place = pair.candidate.paths().next().and_then(|path| path.points().next());
        shifts.entry(pair.baseline.layer()).or_default().extend(place.map(|to| (pair.fit(), to)));
    }
    let mut astray = Vec::new();
    for (layer, shifts) in shifts {
        let Some(&(fit, to)) = shifts.get(shifts.len() / 2) else { continue };
        let from: Point = fit * to;
        let (metres, way) = (gap::distance(from, to), compass(globe::offset(from, to)));
        let drawn = comparison.pairs().filter(|it| it.baseline.layer() == layer && it.candidate.paths().len() > 0);
        let share = if shifts.len() == drawn.count() { "the whole" } else { "most of the" };
        let subject = format!("{share} layer {layer}").trim_end().to_owned();
        let mut annotation = out.total(LAYER_SHIFT, metres);
        annotation.part(layer).layer(layer);
        if fit.determinant() < 0.0 {
            annotation.kind("swapped").phrase("{} has its longitudes and latitudes swapped", &[&subject]);
        } else if metres > ASTRAY_M {
            astray.push(layer);
            let form = "{} lies {} km to the {}: a wrong CRS, or swapped axes?";
            annotation.kind("astray").phrase(form, &[&subject, &Figure(metres / 1000.0), &way]);
        } else {
            annotation.kind("moved").phrase("{} is shifted {} m {}", &[&subject, &Figure(metres), &way]);
            if metres < datum_doubt_m(comparison) {
                annotation.aside(
                    ", but the files are on different datums, and programs differ that much in converting them. \
                     Export both in one CRS",
                );
            }
        }
    }
    astray
}
