//! Draws the pieces that the norms expect: an order's own, with each corner and each seam moved back by its excess.

use std::collections::HashMap;

use imvar_api::{Match, ObjectBuilder, Role, Scene, SceneBuilder, Space};
use imvar_geometry::{bounds, stations};
use kurbo::Vec2;

use super::dimensions::{BOWS, Bearing};
use super::figure::Kind;
use super::template::{Placed, Template};

/// A seam is drawn through so many points.
const POINTS: usize = 60;
/// From the order's pieces to those that it lacks, and between those.
const APART_MM: f64 = 50.0;

/// `excesses` are those of the pieces' numbers, one piece after the other.
pub(super) fn scene(
    templates: &[Template],
    pieces: &[Option<Placed>],
    mut excesses: &[f64],
) -> (Scene<'static>, Vec<Match>) {
    let (mut scene, mut matches) = (SceneBuilder::new(Space::PLANE, ""), Vec::new());
    for piece in pieces.iter().flatten() {
        let bearings: Vec<_> = piece.numbers().into_iter().map(|(bearing, _)| bearing).collect();
        let own = excesses.split_off(..bearings.len()).unwrap_or_default();
        draw(piece, &bearings.into_iter().zip(own.iter().copied()).collect(), &mut scene.object(&piece.template.name));
        matches.push(Match::new(matches.len(), piece.figure.object.index()));
    }
    let sheet = bounds(pieces.iter().flatten().flat_map(|piece| piece.figure.ring.iter().copied()));
    let mut right = if matches.is_empty() { 0.0 } else { sheet.x1 };
    for lacking in
        templates.iter().filter(|template| !pieces.iter().flatten().any(|piece| piece.template.name == template.name))
    {
        let own = bounds(lacking.ring.iter().copied());
        let shift = Vec2::new(right + APART_MM - own.x0, 0.0);
        scene.object(&lacking.name).path(Role::OUTLINE, lacking.ring.iter().map(|&point| point + shift));
        right += APART_MM + own.width();
    }
    (scene.finish(), matches)
}

fn draw(piece: &Placed, excesses: &HashMap<Bearing, f64>, object: &mut ObjectBuilder) {
    let excess = |bearing| excesses.get(&bearing).copied().unwrap_or_default();
    let expected = |landmark: usize| {
        let [x, y] = [0, 1].map(|axis| excess(Bearing::Position(landmark, axis)));
        piece.turn.inverse() * (piece.upright(landmark) - Vec2::new(x, y))
    };
    let mut ring = Vec::new();
    for ends in piece.stretches(|_| true) {
        let seam = piece.figure.between(ends[0], ends[1]);
        let shifts = ends.map(|end| expected(end) - piece.figure.landmarks[end].at);
        let outward = (seam[seam.len() - 1] - seam[0]).normalize().turn_90();
        ring.push(expected(ends[0]));
        ring.extend(stations(&seam, POINTS).enumerate().map(|(index, station)| {
            let share = (index as f64 + 0.5) / POINTS as f64;
            station.point + shifts[0].lerp(shifts[1], share)
                - outward * bow_at(share, |bow| excess(Bearing::Bow(ends, bow)))
        }));
    }
    ring.retain(|point| point.is_finite());
    object.ring(Role::OUTLINE, if ring.is_empty() { piece.figure.ring.clone() } else { ring });
    for (landmark, _) in piece.known().filter(|&(landmark, _)| piece.figure.landmarks[landmark].kind == Kind::Notch) {
        object.path(Role::NOTCH, [expected(landmark)]);
    }
}

/// Interpolates between the places of the bows, and to 0 at the ends.
fn bow_at(share: f64, bow: impl Fn(usize) -> f64) -> f64 {
    let bows = (0..BOWS.len()).map(|index| ((index as f64 + 0.5) / BOWS.len() as f64, bow(index)));
    let knots: Vec<_> = [(0.0, 0.0)].into_iter().chain(bows).chain([(1.0, 0.0)]).collect();
    let after = knots.partition_point(|&(place, _)| place < share).max(1);
    let ((from, low), (to, high)) = (knots[after - 1], knots[after]);
    low + (high - low) * (share - from) / (to - from)
}
