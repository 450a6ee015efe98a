//! The ways in which the rest may have moved without changing: not at all, or along with a piece.

use std::f64::consts::FRAC_PI_2;

use imvar_api::{Affine, Comparison, Object, Pair, Point, Role};
use imvar_geometry::{Rect, Segments, bounds, centre, hausdorff};

use super::figure::{ACCURACY_MM, SAME_MM};

/// A mark is not further from its piece than this many others are.
const MOST_NEIGHBOURS: usize = 8;

pub(super) struct Motions<'s> {
    /// Each pair, with the box around it in the baseline.
    pairs: Vec<(Pair<'s>, Rect)>,
    /// What brings the candidate to the baseline's scale.
    pub(super) scale: f64,
    /// Whether the pieces lie to each other as they did.
    pub(super) is_layout_kept: bool,
}

impl<'s> Motions<'s> {
    pub(super) fn new(comparison: &Comparison<'s>) -> Self {
        let pairs: Vec<_> = comparison.pairs().map(|pair| (pair, extent(pair.baseline))).collect();
        let first = pairs.first().map_or(Affine::IDENTITY, |(pair, _)| pair.fit());
        let is_layout_kept = pairs.iter().all(|(pair, area)| agree(first, pair.fit(), *area));
        Self { pairs, scale: first.determinant().abs().sqrt(), is_layout_kept }
    }

    /// Those of all the pieces, then none at all, then the other ways in which a symmetric piece may lie.
    pub(super) fn all(&self) -> impl Iterator<Item = Affine> {
        let fits = self.pairs.iter().map(|(pair, area)| (pair.fit(), *area));
        let turned = self.pairs.iter().flat_map(|(pair, area)| {
            let ring: Vec<_> = pair.baseline.outline().into_iter().flat_map(|outline| outline.points()).collect();
            let turns =
                [2.0, 1.0, 3.0].map(|quarters| pair.fit().then_rotate_about(quarters * FRAC_PI_2, centre([&ring[..]])));
            turns
                .into_iter()
                .filter(|&motion| carries(motion, pair.baseline, pair.candidate))
                .map(|motion| (motion, *area))
        });
        let in_place = (Affine::IDENTITY, self.pairs.first().map_or(Rect::ZERO, |(_, area)| *area));
        let mut known: Vec<Affine> = Vec::new();
        fits.chain([in_place]).chain(turned).filter_map(move |(motion, area)| {
            let is_new = !known.iter().any(|&it| agree(it, motion, area));
            is_new.then_some(motion).inspect(|&motion| known.push(motion))
        })
    }

    /// The motions from the candidate that are worth trying for a place in the baseline, the likeliest first.
    pub(super) fn near(&self, place: Point) -> Vec<Affine> {
        self.ranked(place, |(_, area)| *area)
    }

    /// Likewise for a place in the candidate.
    pub(super) fn near_candidate(&self, place: Point) -> Vec<Affine> {
        self.ranked(place, |(pair, area)| pair.fit().inverse().transform_rect_bbox(*area))
    }

    /// The pieces that are small parts of an area of the baseline, with their boxes.
    pub(super) fn within(&self, area: Rect) -> impl Iterator<Item = (Pair<'s>, Rect)> {
        /// What a dart or a pocket covers of its piece, at most.
        const SMALL: f64 = 0.2;
        let inside =
            self.pairs.iter().filter(move |(_, own)| area.contains_rect(*own) && own.area() <= SMALL * area.area());
        inside.copied()
    }

    /// The pair whose piece in one version is nearest to some places, and how far outside of it the nearest is.
    pub(super) fn host(&self, places: &[Point], side: fn(&Pair<'s>) -> Object<'s>) -> Option<(Pair<'s>, f64)> {
        let mut near: Vec<_> =
            self.pairs.iter().map(|(pair, _)| (*pair, distance(extent(side(pair)), places[0]))).collect();
        near.sort_by(|a, b| a.1.total_cmp(&b.1));
        let outside = |(pair, _): (Pair<'s>, f64)| {
            let outline = outline(side(&pair), Affine::IDENTITY);
            let distances = places.iter().map(|&it| if outline.encloses(it) { 0.0 } else { outline.distance(it) });
            (pair, distances.fold(f64::INFINITY, f64::min))
        };
        near.into_iter().take(MOST_NEIGHBOURS).map(outside).min_by(|a, b| a.1.total_cmp(&b.1))
    }

    fn ranked(&self, place: Point, area: impl Fn(&(Pair, Rect)) -> Rect) -> Vec<Affine> {
        let mut ranked: Vec<_> = self.pairs.iter().map(|it| (distance(area(it), place), it.0.fit(), it.1)).collect();
        ranked.sort_by(|a, b| a.0.total_cmp(&b.0));
        let mut motions: Vec<Affine> = Vec::new();
        let in_place = (0.0, Affine::IDENTITY, Rect::from_points(place, place));
        for (_, motion, area) in ranked.into_iter().take(MOST_NEIGHBOURS).chain([in_place]) {
            if !motions.iter().any(|&known| agree(known, motion, area.union_pt(place))) {
                motions.push(motion);
            }
        }
        motions
    }
}

/// Whether a motion lays one piece on another. A symmetric piece has several that do, and pairing chose only one.
pub(super) fn carries(motion: Affine, before: Object, after: Object) -> bool {
    hausdorff(&outline(before, Affine::IDENTITY), &outline(after, motion), ACCURACY_MM)
        .is_some_and(|it| it.distance <= SAME_MM)
}

/// Whether two motions bring the same things to an area.
pub(super) fn agree(a: Affine, b: Affine, Rect { x0, y0, x1, y1 }: Rect) -> bool {
    let round_trip = a * b.inverse();
    [(x0, y0), (x1, y0), (x0, y1), (x1, y1)]
        .map(Point::from)
        .iter()
        .all(|&it| it.distance(round_trip * it) <= SAME_MM / 2.0)
}

pub(super) fn extent(piece: Object) -> Rect {
    bounds(piece.paths_of(Role::OUTLINE).flat_map(|outline| outline.points()))
}

fn outline(piece: Object, motion: Affine) -> Segments {
    Segments::of_all(piece.paths_of(Role::OUTLINE).map(|outline| outline.moved(motion)))
}

fn distance(area: Rect, place: Point) -> f64 {
    place.distance(Point::new(place.x.max(area.x0).min(area.x1), place.y.max(area.y0).min(area.y1)))
}
