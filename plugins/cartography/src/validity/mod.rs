//! Geometry that is not valid, with how much of it is wrong.
//!
//! A bare yes or no would fail a hole that touches its outline as soon as reprojection moved either by a hair.

mod touches;

use geo::{Area, BooleanOps, InteriorPoint, MapCoords, MultiPolygon, Polygon, coord, unary_union};
use imvar_api::{Affine, Figure, Harmless, Invariant, Metric, Metrics, Object, Point, Result, Role, Scene, Space};
use imvar_geometry::{Segments, globe, signed_area, tangle};

const LOOP: Metric =
    Metric::new("loop_m2", "area of the loops", "m²").means("The area that a ring turns inside out by crossing itself");
const OVERLAP: Metric = Metric::new("overlap_m2", "area of misplaced rings", "m²")
    .means("The area of holes and parts that overlap or lie outside");
const TOUCH: Metric = Metric::new("invalid_touch", "touch of rings", "")
    .means("1 for a spike, a ring that touches itself, rings that share an edge, or an inside that is cut apart");
const COLLAPSED: Metric = Metric::new("collapsed", "collapse", "").means("Whether a ring or a line has no size");
const EMPTY: Metric = Metric::new("no_geometry", "lack of geometry", "").means("1 if the feature has no geometry");

/// A square millimetre.
const NO_AREA_M2: f64 = 1e-6;
/// `geo` rounds to this share of a shape's size when it overlays rings.
const OVERLAY_ROUNDING: f64 = 4e-9;

/// Finds rings that cross themselves or each other, and parts that have no size.
#[derive(Debug, Default)]
pub(crate) struct Validity;

impl Invariant for Validity {
    const NAME: &str = "validity";
    const ABOUT: &str = "Polygons and lines that are not valid";
    const METRICS: &[Metric] = &[LOOP, OVERLAP, COLLAPSED, EMPTY, TOUCH];
    const UNMOVED_BY: &[Harmless] = Harmless::ALL;
    const SPACES: &[Space] = &[Space::GLOBE];
    const IGNORES_UNCHANGED: bool = true;

    fn measure(&self, scene: &Scene, out: &mut Metrics) -> Result<()> {
        let mut lone_path = Vec::new();
        // The cells of a patch may well meet at a corner.
        for feature in scene.objects().filter(|_| scene.raster().is_none()) {
            let Some(origin) = feature.paths().next().and_then(|path| path.points().next()) else {
                out.record(feature, EMPTY, 1.0).words("it has no geometry");
                continue;
            };
            let to_metres = globe::to_metres(origin, origin.y);
            let rings = feature.paths().filter(|path| matches!(path.role(), Role::OUTLINE | Role::HOLE));
            if let Some(ring) = rings.clone().next().filter(|_| feature.paths().len() == 1) {
                lone_path.clear();
                lone_path.extend(ring.moved(to_metres));
                if touches::is_star(&lone_path) {
                    continue;
                }
            }
            let rings: Vec<_> = rings.map(|path| (path.role(), path.moved(to_metres).collect::<Vec<_>>())).collect();
            let is_sound = record_paths(feature, to_metres, out);
            if is_sound && rings.len() > 1 {
                record_overlap(feature, to_metres, out);
            }
            if let Some((words, at)) = touches::fault(&rings) {
                let mut annotation = out.record(feature, TOUCH, 1.0);
                annotation.words(words).at(to_metres.inverse() * at);
                [LOOP, OVERLAP, COLLAPSED].iter().for_each(|cause| _ = annotation.explained_by(cause.name));
            }
        }
        Ok(())
    }
}

/// Returns whether each path is sound on its own.
fn record_paths(feature: Object, to_metres: Affine, out: &mut Metrics) -> bool {
    let mut is_sound = true;
    for path in feature.paths().filter(|path| path.role() != Role::POINT) {
        let points: Vec<_> = path.moved(to_metres).collect();
        let start = to_metres.inverse() * points[0];
        if path.role() == Role::LINE {
            if points.iter().all(|&point| point == points[0]) {
                out.record(feature, COLLAPSED, 1.0).words("a line has no length").at(start);
            }
        } else if let Some(tangle) = tangle(&Segments::new(points.iter().copied())).filter(|it| it.area > NO_AREA_M2) {
            out.record(feature, LOOP, tangle.area)
                .phrase("a ring crosses itself, in a loop of {} m²", &[&Figure(tangle.area)])
                .at(to_metres.inverse() * tangle.at);
            is_sound = false;
        } else if signed_area(&points).abs() < NO_AREA_M2 {
            out.record(feature, COLLAPSED, 1.0).words("a ring encloses nothing").at(start);
        }
    }
    is_sound
}

fn record_overlap(feature: Object, to_metres: Affine, out: &mut Metrics) {
    let polygons = feature.polygons().map_coords(|place| {
        let Point { x, y } = to_metres * Point::new(place.x, place.y);
        coord! { x: x, y: y }
    });
    let rings = || feature.paths().map(|path| path.moved(to_metres).collect::<Vec<_>>());
    let extent = imvar_geometry::bounds(rings().flatten()).size().max_side();
    let noise = OVERLAY_ROUNDING * extent * rings().map(|ring| imvar_geometry::length(&ring)).sum::<f64>();
    let mut record = |area: f64, what: &str, region: &MultiPolygon| {
        if area > noise.max(NO_AREA_M2) {
            let inside = region.interior_point().map_or(Point::ZERO, |it| Point::new(it.x(), it.y()));
            out.record(feature, OVERLAP, area)
                .phrase("{}, by {} m²", &[&what, &Figure(area)])
                .at(to_metres.inverse() * inside);
        }
    };
    let filled = |ring: &geo::LineString| Polygon::new(ring.clone(), Vec::new());
    for polygon in polygons.iter().filter(|polygon| !polygon.interiors().is_empty()) {
        let holes = MultiPolygon(polygon.interiors().iter().map(filled).collect());
        let (twice, covered) = covered_twice(&holes);
        record(twice, "holes overlap", &holes);
        let outside = covered.difference(&filled(polygon.exterior()));
        record(outside.unsigned_area(), "a hole lies outside its outline", &outside);
    }
    if polygons.0.len() > 1 {
        record(covered_twice(&polygons).0, "parts overlap", &polygons);
    }
}

/// The area that more than one of them covers, and all that they cover.
fn covered_twice(polygons: &MultiPolygon) -> (f64, MultiPolygon) {
    use geo::orient::{Direction, Orient};
    let union = unary_union(&polygons.orient(Direction::Default));
    (polygons.unsigned_area() - union.unsigned_area(), union)
}

#[cfg(test)]
mod tests {
    use imvar_api::testing::{self, measure, rectangle};

    use super::*;

    fn said(metric: Metric, rings: &[(Role, [Point; 4])]) -> Vec<String> {
        let to_degrees = Affine::scale_non_uniform(globe::scale(0.0).x, globe::scale(0.0).y).inverse();
        let map = testing::feature(|feature| {
            for (role, ring) in rings {
                feature.ring(*role, ring.map(|it| to_degrees * it));
            }
        });
        measure(&Validity, &map).unwrap().words(metric).into_iter().map(str::to_owned).collect()
    }

    #[test]
    fn each_fault_is_named_with_its_area() {
        let plot = (Role::OUTLINE, rectangle(0.0, 0.0, 20.0, 10.0));
        let bow_tie = [(0.0, 0.0), (30.0, 15.0), (30.0, -5.0), (0.0, 10.0)].map(Point::from);
        assert_eq!(said(LOOP, &[(Role::OUTLINE, bow_tie)]), ["a ring crosses itself, in a loop of 50 m²"]);
        let hole = (Role::HOLE, rectangle(18.0, 2.0, 5.0, 4.0));
        assert_eq!(said(OVERLAP, &[plot, hole]), ["a hole lies outside its outline, by 12 m²"]);
        assert_eq!(said(OVERLAP, &[plot, (Role::OUTLINE, hole.1)]), ["parts overlap, by 8 m²"]);
        assert_eq!(said(COLLAPSED, &[(Role::OUTLINE, rectangle(0.0, 0.0, 5.0, 0.0))]), ["a ring encloses nothing"]);
    }

    #[test]
    fn an_island_in_a_hole_that_touches_its_outline_is_valid() {
        let lake = (Role::HOLE, [(0.0, 5.0), (9.0, 1.0), (18.0, 5.0), (9.0, 9.0)].map(Point::from));
        let rings =
            [(Role::OUTLINE, rectangle(0.0, 0.0, 20.0, 10.0)), lake, (Role::OUTLINE, rectangle(8.0, 4.0, 2.0, 2.0))];
        assert_eq!([said(OVERLAP, &rings), said(TOUCH, &rings)].concat(), [""; 0]);
    }

    #[test]
    fn rings_may_touch_only_as_simple_features_allow() {
        let plot = (Role::OUTLINE, rectangle(0.0, 0.0, 20.0, 10.0));
        let spike = [(0.0, 0.0), (20.0, 0.0), (20.0, 30.0), (20.0, 10.0)].map(Point::from);
        assert_eq!(said(TOUCH, &[(Role::OUTLINE, spike)]), ["a ring touches itself, or doubles back in a spike"]);
        assert_eq!(said(TOUCH, &[plot, (Role::OUTLINE, rectangle(20.0, 2.0, 5.0, 4.0))]), ["parts share an edge"]);
        assert_eq!(said(TOUCH, &[plot, (Role::OUTLINE, rectangle(20.0, 10.0, 5.0, 4.0))]), [""; 0]);
        let across = [(0.0, 5.0), (9.0, 1.0), (20.0, 5.0), (9.0, 9.0)].map(Point::from);
        assert_eq!(said(TOUCH, &[plot, (Role::HOLE, across)]), ["holes cut the inside apart"]);
    }
}
