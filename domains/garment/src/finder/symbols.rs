//! Small circles with something inside: notches and buttons. They are known by their looks, as their ids may be gone.

use imvar_api::Role;
use imvar_geometry::Boxes;

use super::{Sizes, extract, recognise};
use crate::piece::Sign;
use crate::sheet::{Purpose, Stroke};

/// Of the diameter: how far from the centre a part may reach, and a part that is in the middle may be.
const INSIDE: f64 = 0.48;
const CENTRAL: f64 = 0.05;

/// Takes the symbols whose circle passes a test out of the strokes.
pub(super) fn take(strokes: &mut Vec<Stroke>, sizes: Sizes, is_wanted: impl Fn(&Stroke) -> bool) -> Vec<Sign> {
    let is_small =
        |stroke: &Stroke| stroke.size() <= sizes.symbol && matches!(stroke.pen.claim, None | Some(Purpose::Notch));
    let mut small: Vec<_> = (0..strokes.len()).filter(|&index| is_small(&strokes[index])).collect();
    small.sort_by(|&a, &b| strokes[b].size().total_cmp(&strokes[a].size()));
    let boxes = Boxes::new(small.iter().map(|&index| strokes[index].bounds));

    let mut symbols = Vec::new();
    let mut taken = vec![false; strokes.len()];
    for &index in &small {
        let ring = &strokes[index];
        let Some(diameter) = recognise::circle(ring).filter(|_| !taken[index] && is_wanted(ring)) else { continue };
        let at = ring.centre;
        let is_inside = |part: &Stroke| {
            part.pen.symbol == ring.pen.symbol && part.points.iter().all(|point| point.distance(at) < INSIDE * diameter)
        };
        let near = boxes.overlapping(ring.bounds).map(|place| small[place]);
        let parts: Vec<_> = near.filter(|&part| !taken[part] && is_inside(&strokes[part])).collect();
        if parts.is_empty() {
            continue;
        }
        let is_central = |&part: &usize| strokes[part].centre.distance(at) < CENTRAL * diameter;
        // FreeSewing tells front from back by what the circle holds.
        let (role, kind) = match (parts.iter().all(is_central), parts.iter().all(|&part| strokes[part].is_ring())) {
            (true, true) => (Role::NOTCH, "dot"),
            (true, false) => (Role::NOTCH, "cross"),
            (false, _) if ring.pen.claim.is_some() => (Role::NOTCH, ""),
            (false, _) => (Role::MARK, "button"),
        };
        let all = [index].into_iter().chain(parts).inspect(|&part| taken[part] = true);
        symbols.push(Sign::symbol(role, kind, [at], all.map(|part| strokes[part].clone()).collect()));
    }
    extract(strokes, &taken);
    symbols
}
