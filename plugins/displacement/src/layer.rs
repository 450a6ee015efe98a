//! A shift of a whole layer, said once.

use std::collections::BTreeMap;

use imvar_api::feature::ASTRAY_M;
use imvar_api::{Comparison, Figure, Metrics, Point};
use imvar_geometry::globe;

use crate::{LAYER_SHIFT, compass, gap};

/// Returns the layers that are so far astray that nothing else can be said of their geometry.
pub(crate) fn record_shifts<'s>(comparison: &Comparison<'s>, out: &mut Metrics) -> Vec<&'s str> {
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
        let subject = if layer.is_empty() { "the whole layer".to_owned() } else { format!("the whole layer {layer}") };
        let words = if fit.determinant() < 0.0 {
            format!("{subject} has its longitudes and latitudes swapped")
        } else if metres > ASTRAY_M {
            astray.push(layer);
            format!("{subject} lies {} km to the {way}: a wrong CRS, or swapped axes?", Figure(metres / 1000.0))
        } else {
            format!("{subject} is shifted {} m {way}", Figure(metres))
        };
        out.total(LAYER_SHIFT, metres).part(layer).words(words);
    }
    astray
}
