//! Small circles with something inside: notches, eyelets and buttons. Their ids may be gone, so their looks decide.

use imvar_api::Role;

use super::index::Index;
use super::owners::Owners;
use super::scale::{ASKEW, ROUNDING, Scale};
use super::{extract, recognise};
use crate::piece::Sign;
use crate::sheet::{Purpose, Stroke};

/// Takes the symbols whose circle passes a test out of the strokes.
pub(super) fn take(strokes: &mut Vec<Stroke>, scale: Scale, is_wanted: impl Fn(&Stroke) -> bool) -> Vec<Sign> {
    let is_small =
        |stroke: &Stroke| stroke.size() <= scale.symbol && matches!(stroke.pen.claim, None | Some(Purpose::Notch));
    let mut small: Vec<_> = (0..strokes.len()).filter(|&index| is_small(&strokes[index])).collect();
    small.sort_by(|&a, &b| strokes[b].size().total_cmp(&strokes[a].size()));
    let all = Index::new(small.iter().copied(), |index| strokes[index].bounds);

    let (mut symbols, mut taken) = (Vec::new(), vec![false; strokes.len()]);
    for &index in &small {
        let ring = &strokes[index];
        let Some(diameter) = recognise::circle(ring).filter(|_| !taken[index] && is_wanted(ring)) else { continue };
        let at = ring.centre;
        let is_inside = |part: &Stroke| {
            part.pen.symbol == ring.pen.symbol
                && part.points.iter().all(|point| point.distance(at) < (0.5 - 2.0 * ROUNDING) * diameter)
        };
        let parts: Vec<_> = all.within(ring.bounds).filter(|&part| !taken[part] && is_inside(&strokes[part])).collect();
        if parts.is_empty() {
            continue;
        }
        let is_central = |&part: &usize| strokes[part].centre.distance(at) < ASKEW * diameter;
        // FreeSewing tells front from back by what the circle holds.
        let (role, kind) = match (parts.iter().all(is_central), parts.iter().all(|&part| strokes[part].is_ring())) {
            (true, true) => (Role::NOTCH, "dot"),
            (true, false) => (Role::NOTCH, "cross"),
            (false, _) if ring.pen.claim.is_some() => (Role::NOTCH, ""),
            (false, _) => (Role::MARK, "button"),
        };
        let own = [index].into_iter().chain(parts).inspect(|&part| taken[part] = true);
        symbols.push(Sign::symbol(role, kind, [at], own.map(|part| strokes[part].clone()).collect()));
    }
    extract(strokes, &taken);
    symbols
}

/// Two bare circles are an eyelet, unless the sheet has such on an edge. Returns whether any symbol is still a notch.
pub(super) fn tell_eyelets(symbols: &mut [Sign], owners: &Owners) -> bool {
    let is_bare = |it: &Stroke| it.is_ring() && !it.pen.is_filled && it.pen.said() != Some(Purpose::Notch);
    let rings = symbols.iter_mut().filter(|it| it.role == Role::NOTCH && it.strokes.iter().all(is_bare));
    let rings: Vec<_> = rings.collect();
    if !rings.iter().any(|it| owners.is_on_an_edge(it.points[0])) {
        rings.into_iter().for_each(|it| (it.role, it.kind) = (Role::MARK, "eyelet"));
    }
    symbols.iter().any(|it| it.role == Role::NOTCH)
}
