//! Gaps and overlaps between parcels, which should cover their land exactly once.

use std::collections::BTreeMap;

use geo::{
    BooleanOps, BoundingRect, GeodesicArea, InteriorPoint, MultiPolygon, Orient, Polygon, orient::Direction,
    unary_union,
};
use imvar_api::{
    Annotation, Harmless, Invariant, Metric, Metrics, Object, Point, Result, Scene, Setting, SettingKind, Settings,
    Space,
};
use rstar::primitives::{GeomWithData, Rectangle};
use rstar::{RTree, RTreeObject};

const OVERLAP: Metric = Metric::new("parcel_overlap_m2", "overlap with other parcels", "m²")
    .means("The area that a parcel shares with others of its layer");
const GAP: Metric = Metric::new("parcel_gap_m2", "largest gap between parcels", "m²")
    .of_scene()
    .means("The largest piece of land that parcels enclose and do not cover");

const LARGEST_GAP: Setting =
    Setting::new("largest_gap_m2", SettingKind::Number).means("Larger gaps are meant, as lakes are; 100 unless set");

/// Gaps and overlaps within each layer.
#[derive(Debug, Default)]
pub struct Parcels {
    largest_gap_m2: f64,
}

impl Invariant for Parcels {
    const NAME: &str = env!("CARGO_PKG_NAME");
    const VERSION: &str = env!("CARGO_PKG_VERSION");
    const ABOUT: &str = env!("CARGO_PKG_DESCRIPTION");
    const METRICS: &[Metric] = &[OVERLAP, GAP];
    const SETTINGS: &[Setting] = &[LARGEST_GAP];
    const SPACES: &[Space] = &[Space::GLOBE];
    const UNMOVED_BY: &[Harmless] = Harmless::ALL;

    fn configure(&mut self, settings: &Settings) -> Result<()> {
        self.largest_gap_m2 = settings.number(LARGEST_GAP).unwrap_or(100.0);
        Ok(())
    }

    fn measure(&self, scene: &Scene, out: &mut Metrics) -> Result<()> {
        let mut layers: BTreeMap<_, Vec<_>> = BTreeMap::new();
        for parcel in scene.objects() {
            layers.entry(parcel.layer()).or_default().push((parcel, parcel.polygons().orient(Direction::Default)));
        }
        let mut gaps = Vec::new();
        for parcels in layers.values() {
            record_overlaps(parcels, out);
            let covered = unary_union(parcels.iter().map(|(_, land)| land));
            gaps.extend(covered.iter().flat_map(Polygon::interiors).map(|hole| Polygon::new(hole.clone(), Vec::new())));
        }
        gaps.retain(|gap| area_m2(gap) <= self.largest_gap_m2);
        let largest = largest(&gaps);
        point_out(out.total(GAP, largest.map_or(0.0, area_m2)), largest);
        Ok(())
    }
}

fn record_overlaps(parcels: &[(Object, MultiPolygon)], out: &mut Metrics) {
    let boxes = parcels.iter().enumerate().filter_map(|(index, (_, land))| {
        let bounds = land.bounding_rect()?;
        Some(GeomWithData::new(Rectangle::from_corners(bounds.min().x_y(), bounds.max().x_y()), index))
    });
    let boxes: Vec<_> = boxes.collect();
    let tree = RTree::bulk_load(boxes.clone());
    for own in boxes {
        let (parcel, land) = &parcels[own.data];
        let neighbours = tree.locate_in_envelope_intersecting(own.envelope()).filter(|other| other.data != own.data);
        let shared: Vec<_> = neighbours.flat_map(|other| land.intersection(&parcels[other.data].1)).collect();
        point_out(out.record(*parcel, OVERLAP, shared.iter().map(area_m2).sum()), largest(&shared));
    }
}

/// On the globe, a ring that runs the wrong way encloses the rest of the world.
fn area_m2(land: &Polygon) -> f64 {
    land.geodesic_area_signed().abs()
}

fn largest(lands: &[Polygon]) -> Option<&Polygon> {
    lands.iter().max_by(|a, b| area_m2(a).total_cmp(&area_m2(b)))
}

fn point_out(mut annotation: Annotation, land: Option<&Polygon>) {
    if let Some(inside) = land.and_then(Polygon::interior_point) {
        annotation.at(Point::from(inside.x_y()));
    }
}

imvar_api::export!(Parcels);

#[cfg(test)]
mod tests {
    use imvar_api::testing::{configured, map, measure, rectangle};

    use super::*;

    /// A hundred-thousandth of a degree squared, at the equator.
    const CELL_M2: f64 = 1.113_195 * 1.105_743;

    #[test]
    fn a_gap_and_an_overlap_have_their_size_and_place() -> Result<()> {
        // Four around a gap of 2 by 3 cells. The last reaches 1 cell into the first.
        let cells = [[0, 0, 9, 3], [0, 6, 9, 3], [0, 3, 3, 3], [5, 2, 4, 4]].map(|it| it.map(|n| f64::from(n) * 1e-5));
        let map = map(cells.map(|[x, y, width, height]| rectangle(x, y, width, height)));
        let recorded = measure(&configured::<Parcels>(&Settings::default())?, &map)?;
        let in_cells = |metric| {
            recorded.values(metric).iter().map(|m2| (m2 / CELL_M2 * 100.0).round() / 100.0).collect::<Vec<_>>()
        };
        assert_eq!((in_cells(GAP), in_cells(OVERLAP)), (vec![6.0], vec![4.0, 0.0, 0.0, 4.0]));
        let spot = recorded.readings(GAP).find_map(|gap| gap.spot()).ok_or("the gap has no place")?;
        assert!((3e-5..5e-5).contains(&spot.from[0]));
        Ok(())
    }
}
