//! Which size a notch belongs to, where its pen does not tell: the one whose edge it is on.

use std::collections::BTreeMap;

use imvar_drawing::TOUCHING_MM;

use crate::finder::candidates::Candidate;
use crate::finder::index::Index;
use crate::finder::scale::Scale;
use crate::sheet::Stroke;

pub(super) fn tell_by_edge(marks: &mut [&mut Stroke], candidates: &[Candidate], scale: Scale) {
    let mut outlines: Vec<_> = candidates.iter().filter_map(|it| Some((it.size()?, it))).collect();
    outlines.sort_by_key(|&(size, _)| size);
    let all = Index::new(0..outlines.len(), |it| outlines[it].1.ring.bounds);

    // By the outlines that they meet.
    let mut notches = BTreeMap::<Vec<usize>, Vec<&mut Stroke>>::new();
    for mark in marks.iter_mut().filter(|it| it.pen.sizes == 0 && it.size() <= scale.notch) {
        // A slit may run across other sizes' edges, but it starts on its own.
        let is_on = |outline: usize, place| outlines[outline].1.edge().is_within(place, TOUCHING_MM / 2.0);
        let on = |place| all.near(place, TOUCHING_MM).filter(|&outline| is_on(outline, place)).collect();
        let places = if mark.is_ring() { [mark.centre; 2] } else { [mark.start(), mark.end()] };
        if let Some(mut met) = places.into_iter().map(on).find(|met: &Vec<usize>| !met.is_empty()) {
            met.sort_unstable();
            notches.entry(met).or_default().push(mark);
        }
    }
    for (met, mut notches) in notches {
        // On an edge that sizes share, one notch for each follows the way in which the piece grows.
        let growth = outlines[met[met.len() - 1]].1.ring.centre - outlines[met[0]].1.ring.centre;
        notches.sort_by(|a, b| a.centre.to_vec2().dot(growth).total_cmp(&b.centre.to_vec2().dot(growth)));
        let is_one_each = notches.len() % met.len() == 0;
        for (place, notch) in notches.into_iter().enumerate() {
            let own = if is_one_each { &met[place % met.len()..][..1] } else { &met[..] };
            notch.pen.sizes = own.iter().fold(0, |sizes, &outline| sizes | 1 << outlines[outline].0);
        }
    }
}
