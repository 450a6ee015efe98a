//! The few pieces of the candidate that one of the baseline could be, found without looking at them all.

use std::collections::HashMap;

use imvar_geometry::{Boxes, Rect};

use super::silhouette::Silhouette;
use super::{IN_PLACE_MM, ROUNDING_MM};

/// To each side of the most alike in a row. A sheet with no more pieces than this has them all on each list.
const REACH: usize = 32;

/// For each piece of the baseline: those that lie where it did, and the nearest in girth among all and among its namesakes.
/// `size_of` is the size that its partner must have.
pub(super) fn all<'p>(
    before: &[&'p Silhouette],
    after: &[&'p Silhouette],
    unscale: f64,
    size_of: impl Fn(&'p Silhouette) -> Option<&'p str>,
) -> Vec<Vec<usize>> {
    let mut rows: HashMap<_, Vec<_>> = HashMap::new();
    for (girth, index) in by_girth(after, unscale) {
        for size in [None, Some(after[index].object.layer())] {
            names(after[index]).for_each(|name| rows.entry((size, name)).or_default().push((girth, index)));
        }
    }
    let places = Boxes::new(after.iter().map(|piece| Rect::from_origin_size(piece.contour.centre(), (0.0, 0.0))));
    let (mut lists, mut turns) = (vec![Vec::new(); before.len()], HashMap::new());
    for (girth, index) in by_girth(before, 1.0) {
        let (piece, list) = (before[index], &mut lists[index]);
        let is_of_size = |&other: &usize| size_of(piece).is_none_or(|size| size == after[other].object.layer());
        list.extend(places.near(piece.contour.centre(), IN_PLACE_MM).take(REACH).filter(is_of_size));
        for key in names(piece).map(|name| (size_of(piece), name)) {
            list.extend(around(rows.get(&key).map_or(&[][..], Vec::as_slice), girth, turns.entry(key).or_default()));
        }
    }
    lists
}

fn names<'p>(piece: &'p Silhouette) -> impl Iterator<Item = Option<&'p str>> {
    piece.name.as_deref().map(Some).into_iter().chain([None])
}

fn by_girth(pieces: &[&Silhouette], scale: f64) -> Vec<(f64, usize)> {
    let mut girths: Vec<_> = pieces.iter().map(|piece| piece.girth() * scale).zip(0..).collect();
    girths.sort_by(|a, b| a.0.total_cmp(&b.0));
    girths
}

/// From the most alike outward. Among equals each piece starts with another, or more twins than tries would be left over.
fn around(row: &[(f64, usize)], girth: f64, turn: &mut usize) -> impl Iterator<Item = usize> {
    let next = row.partition_point(|it| it.0 < girth);
    let beside = row[next.saturating_sub(1)..row.len().min(next + 1)].iter().map(|it| it.0);
    let nearest = beside.min_by(|a, b| (a - girth).abs().total_cmp(&(b - girth).abs())).unwrap_or_default();
    let [first, end] = [-ROUNDING_MM, ROUNDING_MM].map(|slack| row.partition_point(|it| it.0 < nearest + slack));
    let start = first + *turn % (end - first).max(1);
    *turn += 1;
    let places = (0..=2 * REACH)
        .map(move |step| if step % 2 == 0 { start.wrapping_sub(step / 2) } else { start + step / 2 + 1 });
    places.filter_map(|place| Some(row.get(place)?.1))
}
