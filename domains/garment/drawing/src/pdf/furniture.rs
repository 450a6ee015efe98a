//! What only helps to put tiles together, and is no part of the sheet.

use std::collections::HashSet;

use imvar_geometry::Boxes;
use kurbo::{Point, Rect, Vec2};

use super::page::Page;
use super::tiles::{FEWEST_SEGMENTS, Grid, SAME_MM, Tile, are_alike};
use crate::{Drawing, Label, Stroke};

/// Bounds the work where many things share one place.
const MOST_IN_A_PLACE: usize = 4096;

/// Moves into a group the things that come again in the same place on many of a sheet's tiles.
pub(super) fn mark(sheet: &mut Drawing, tiles: &[Tile], grid: &Grid, page: Rect, group: usize) {
    /// Marks to glue by are this near to a tile's edge, and only on the edges that have a neighbour.
    const EDGE_MM: f64 = 30.0;
    /// A page's number is centred, so its start moves with its digits.
    const DIGIT_SIZES: f64 = 1.5;
    let origin = grid.shift([0, 0]);
    let on_tile = |place: Point| {
        let from = place - origin;
        Point::new(from.x.rem_euclid(grid.pitch.x), from.y.rem_euclid(grid.pitch.y))
    };
    let inner = page.with_origin(Point::ZERO).inflate(-EDGE_MM, -EDGE_MM);
    // For each thing, whether enough like it lie a whole number of tiles away.
    let repeated = |places: Vec<Point>, reach: &dyn Fn(usize) -> Vec2, are_alike: &dyn Fn(usize, usize) -> bool| {
        let boxes = Boxes::new(places.iter().map(|&it| Rect::from_origin_size(on_tile(it), (0.0, 0.0))));
        let is_repeated = |own: usize| {
            let at = on_tile(places[own]);
            let around =
                [-1.0, 0.0, 1.0].map(|x| [-1.0, 0.0, 1.0].map(|y| Vec2::new(x * grid.pitch.x, y * grid.pitch.y)));
            let area = |wrap: &Vec2| Rect::from_center_size(at + *wrap, (2.0 * reach(own)).to_size());
            let near = around.as_flattened().iter().flat_map(|wrap| boxes.overlapping(area(wrap)));
            let step = |other: usize| {
                let apart = places[other] - places[own];
                [apart.x / grid.pitch.x, apart.y / grid.pitch.y].map(|steps| steps.round() as i64)
            };
            let cells: HashSet<_> = near.take(MOST_IN_A_PLACE).filter(|&it| are_alike(own, it)).map(step).collect();
            cells.len() >= if inner.contains(at) { tiles.len().div_ceil(2).max(2) } else { 2 }
        };
        (0..places.len()).map(is_repeated).collect::<Vec<_>>()
    };
    let Drawing { strokes, labels, unread, .. } = sheet;
    let same = |_| Vec2::splat(SAME_MM);
    let lines =
        repeated(strokes.iter().map(|it| it.centre).collect(), &same, &|a, b| are_alike(&strokes[a], &strokes[b]));
    let text_reach = |at: usize| Vec2::new(labels[at].up.y.abs(), labels[at].up.x.abs()) * DIGIT_SIZES + same(at);
    let is_set_alike = |a: &Label, b: &Label| (a.up - b.up).length() <= SAME_MM;
    let texts =
        repeated(labels.iter().map(|it| it.at).collect(), &text_reach, &|a, b| is_set_alike(&labels[a], &labels[b]));
    let corners = unread.iter().map(|it| it.frame.first().copied().unwrap_or_default()).collect();
    let pictures = repeated(corners, &same, &|a, b| unread[a].digest == unread[b].digest);

    let groups = strokes.iter_mut().map(|it| &mut it.pen.group).zip(lines);
    let groups = groups.chain(labels.iter_mut().map(|it| &mut it.group).zip(texts));
    let groups = groups.chain(unread.iter_mut().map(|it| &mut it.group).zip(pictures));
    groups.filter(|(_, is_repeated)| *is_repeated).for_each(|(own, _)| *own = group);
}

/// Where a page has a small picture of a sheet, if it has one. It is known by the sheet's own largest lines, shrunk.
pub(super) fn thumbnail(page: &Page, sheet: &[Stroke]) -> Option<Rect> {
    const TRIED: usize = 5;
    let mut largest: Vec<_> = sheet.iter().filter(|stroke| stroke.segments >= FEWEST_SEGMENTS).collect();
    largest.sort_by(|a, b| b.size().total_cmp(&a.size()));
    largest.truncate(TRIED);
    let is_shrunk = |small: &Stroke, large: &Stroke, place: &dyn Fn(Point) -> Point| {
        small.segments == large.segments
            && [
                (small.centre, large.centre),
                (small.start(), large.start()),
                (small.bounds.origin(), large.bounds.origin()),
            ]
            .iter()
            .all(|&(small, large)| small.distance(place(large)) <= 2.0 * SAME_MM)
    };
    let (first, strokes) = (largest.first()?, &page.content.strokes);
    strokes.iter().filter(|small| small.size() < first.size() / 1.2).find_map(|small| {
        let place = |point: Point| small.centre + (point - first.centre) * (small.size() / first.size());
        let has_all = is_shrunk(small, first, &place)
            && largest.iter().all(|large| strokes.iter().any(|small| is_shrunk(small, large, &place)));
        let whole = sheet.iter().fold(first.bounds, |whole, it| whole.union(it.bounds));
        has_all
            .then(|| Rect::from_points(place(whole.origin()), place(Point::new(whole.x1, whole.y1))).inflate(1.0, 1.0))
    })
}
