//! Which size a notch belongs to, where its pen does not tell: the one whose edge it is on.

use std::collections::BTreeMap;

use imvar_drawing::TOUCHING_MM;
use imvar_geometry::{Boxes, Segments};

use crate::sheet::Stroke;

/// A slit across a wide allowance.
const LARGEST_MM: f64 = 20.3;

/// The sizes of each small stroke that is wanted and that meets an outline, by its index. `sizes` has each size's
/// outlines, smallest size first.
pub(super) fn sizes_of(
    strokes: &[Stroke],
    is_wanted: impl Fn(usize) -> bool,
    sizes: &[&[Stroke]],
) -> BTreeMap<usize, Vec<usize>> {
    let outlines: Vec<_> = (0..).zip(sizes).flat_map(|(size, all)| all.iter().map(move |it| (size, it))).collect();
    let edges: Vec<_> = outlines.iter().map(|(_, it)| Segments::new(it.points.iter().copied())).collect();
    let boxes = Boxes::new(outlines.iter().map(|(_, it)| it.bounds.inflate(TOUCHING_MM, TOUCHING_MM)));

    // By the outlines that they meet.
    let mut notches = BTreeMap::<Vec<usize>, Vec<usize>>::new();
    for (index, stroke) in strokes.iter().enumerate().filter(|&(index, it)| is_wanted(index) && it.size() <= LARGEST_MM)
    {
        // A slit may run across other sizes' edges, but it starts on its own.
        let on = |place| boxes.near(place, 0.0).filter(|&it| edges[it].is_within(place, TOUCHING_MM / 2.0)).collect();
        let places = if stroke.is_ring() { [stroke.centre; 2] } else { [stroke.start(), stroke.end()] };
        if let Some(mut met) = places.into_iter().map(on).find(|met: &Vec<usize>| !met.is_empty()) {
            met.sort_unstable();
            notches.entry(met).or_default().push(index);
        }
    }
    let mut owners = BTreeMap::new();
    for (met, mut notches) in notches {
        let sizes: Vec<usize> = met.iter().map(|&outline| outlines[outline].0).collect();
        // On an edge that sizes share, one notch for each follows the way in which the piece grows.
        let growth = outlines[met[met.len() - 1]].1.centre - outlines[met[0]].1.centre;
        let reach = |notch: &usize| strokes[*notch].centre.to_vec2().dot(growth);
        notches.sort_by(|a, b| reach(a).total_cmp(&reach(b)));
        let is_one_each = notches.len() % sizes.len() == 0;
        for (place, notch) in notches.into_iter().enumerate() {
            owners.insert(notch, if is_one_each { vec![sizes[place % sizes.len()]] } else { sizes.clone() });
        }
    }
    owners
}
