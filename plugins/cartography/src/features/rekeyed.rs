//! Features that are the same under new keys.

use imvar_api::feature::{Layer, is_same_value};
use imvar_api::{Comparison, Metrics, Object, Unpaired};
use imvar_geometry::{Boxes, Ground};

use super::REKEYED;

/// An export moves no vertex further.
const IN_PLACE_M: f64 = 0.1;
/// Of features in one place, no more are tried.
const MOST_TRIED: usize = 64;

pub(super) fn record(comparison: &Comparison, out: &mut Metrics) {
    let others = Layer::all(comparison.candidate());
    for layer in Layer::all(comparison.baseline()).iter().filter(|layer| !layer.key.is_empty()) {
        let Some(other) = others.iter().find(|other| other.name == layer.name) else { continue };
        let shared = layer.shared_with(other);
        let is_here = |it: &Unpaired| it.object.layer() == layer.name && it.object.paths().len() > 0;
        let mut added: Vec<_> = comparison.added().filter(is_here).map(Some).collect();
        let mut boxes = Boxes::new(added.iter().flatten().map(|it| corner(it.object, 0.0)));
        for old in comparison.removed().filter(is_here) {
            let is_it = |new: Unpaired| {
                let mut values = shared.values(old.object, new.object);
                values.all(|(field, old, new)| layer.key.iter().any(|it| it == field) || is_same_value(old, new))
                    && lies_on(old.object, new.object)
                    && lies_on(new.object, old.object)
            };
            let near = boxes.overlapping(corner(old.object, IN_PLACE_M)).take(MOST_TRIED);
            let Some((at, new)) =
                near.filter(|&at| added[at].is_some_and(is_it)).min().and_then(|at| Some((at, added[at].take()?)))
            else {
                continue;
            };
            boxes.remove(at, corner(new.object, 0.0));
            let names = [old, new].map(|it| it.object.name());
            for (subject, form, other) in
                [(old, "is the same under the new key {}", names[1]), (new, "is {} under a new key", names[0])]
            {
                let mut annotation = out.record(subject, REKEYED, 1.0);
                annotation
                    .kind("rekeyed")
                    .field("key")
                    .old_and_new(names[0], names[1])
                    .members([other])
                    .phrase(form, &[&other]);
            }
        }
    }
}

/// Around the south-west corner of its box.
fn corner(feature: Object, margin_m: f64) -> imvar_geometry::Rect {
    let area = Ground::around(feature.paths().map(|path| path.coordinates()), 0.0);
    Ground::around([&[[area.x0, area.y0]][..]].into_iter(), margin_m)
}

fn lies_on(feature: Object, other: Object) -> bool {
    let other = Ground::new(other.paths().map(|path| path.coordinates()));
    let edges = feature.paths().flat_map(|path| imvar_geometry::globe::edges(path.coordinates()));
    edges.flat_map(|edge| [edge.p0, edge.midpoint(), edge.p1]).all(|place| other.distance(place) <= IN_PLACE_M)
}
