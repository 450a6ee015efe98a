//! Rules for whole layers, which need no baseline: no gaps, no overlaps, no dangles.

use geo::orient::{Direction, Orient};
use geo::{Area, BooleanOps, InteriorPoint, MultiPolygon, Polygon, unary_union};
use imvar_api::feature::Layer;
use imvar_api::{
    Figure, Harmless, Invariant, Metric, Metrics, Object, Point, Result, Role, Scene, Setting, SettingKind, Settings,
    Space,
};
use imvar_geometry::{Boxes, Ground, globe};

const GAP: Metric = Metric::new("layer_gap_m2", "area of a gap", "m²")
    .of_scene()
    .means("The area of each place that a layer's polygons surround and do not cover");
const OVERLAP: Metric = Metric::new("shared_area_m2", "area in two features", "m²")
    .means("The area that a polygon shares with an earlier one of its layer");
const DANGLE: Metric = Metric::new("dangle", "loose end", "").means("1 for each end of a line that meets no line");

const NO_GAPS: Setting = Setting::new("no_gaps", SettingKind::List).means("Layers that must have no gaps; * is all");
const NO_OVERLAPS: Setting =
    Setting::new("no_overlaps", SettingKind::List).means("Layers whose polygons must not overlap; * is all");
const NO_DANGLES: Setting =
    Setting::new("no_dangles", SettingKind::List).means("Layers whose lines must have no loose ends; * is all");
const ALL: &str = "*";

/// Features touch if they are within this, and a sliver that is thinner is rounding. An edge is read to half of it.
const TOUCHING_M: f64 = 0.01;

type Rule = fn(&[Object], &mut Metrics);
const RULES: [(Setting, Rule); 3] =
    [(NO_GAPS, record_gaps), (NO_OVERLAPS, record_overlaps), (NO_DANGLES, record_dangles)];

/// Holds the layers that a profile names to its rules.
#[derive(Debug, Default)]
pub(crate) struct Coverage {
    /// For each rule, in lower case.
    layers: [Vec<String>; 3],
}

impl Invariant for Coverage {
    const NAME: &str = "coverage";
    const ABOUT: &str = "Gaps, overlaps and loose ends in layers that must have none";
    const METRICS: &[Metric] = &[GAP, OVERLAP, DANGLE];
    const UNMOVED_BY: &[Harmless] = &[Harmless::Shift, Harmless::StartVertex];
    const SETTINGS: &[Setting] = &[NO_GAPS, NO_OVERLAPS, NO_DANGLES];
    const SPACES: &[Space] = &[Space::GLOBE];

    fn configure(&mut self, settings: &Settings) -> Result<()> {
        self.layers = RULES.map(|(setting, _)| settings.list(setting).into_iter().map(str::to_lowercase).collect());
        Ok(())
    }

    fn measure(&self, scene: &Scene, out: &mut Metrics) -> Result<()> {
        let own_name = scene.map().own_name.as_str();
        let layers = Layer::all(scene);
        let name = |layer: &Layer| if layer.name.is_empty() { own_name } else { &layer.name }.to_lowercase();
        for ((setting, rule), wanted) in RULES.iter().zip(&self.layers) {
            // A rule that is misspelt would let everything pass.
            if let Some(missing) = wanted.iter().find(|&it| it != ALL && layers.iter().all(|layer| name(layer) != *it))
            {
                let names = layers.iter().map(name).collect::<Vec<_>>().join(", ");
                return Err(
                    format!("there is no layer `{missing}`, which `{}` names. There is {names}", setting.name).into()
                );
            }
            for layer in layers.iter().filter(|layer| wanted.iter().any(|it| it == ALL || *it == name(layer))) {
                rule(&scene.objects().filter(|it| it.layer() == layer.name).collect::<Vec<_>>(), out);
            }
        }
        Ok(())
    }
}

fn polygons(feature: Object) -> MultiPolygon {
    feature.polygons().orient(Direction::Default)
}

/// Its area and a place in it, unless it is only a sliver.
fn size(polygon: &Polygon) -> Option<(f64, Point)> {
    let inside = polygon.interior_point()?;
    let scale = globe::scale(inside.y());
    let area = polygon.unsigned_area() * scale.x * scale.y;
    let perimeter: f64 = polygon.exterior().lines().map(|it| (it.dx() * scale.x).hypot(it.dy() * scale.y)).sum();
    (2.0 * area > TOUCHING_M * perimeter).then(|| (area, Point::new(inside.x(), inside.y())))
}

fn record_gaps(features: &[Object], out: &mut Metrics) {
    let covered = unary_union(&features.iter().flat_map(|&it| polygons(it)).collect::<Vec<_>>());
    let holes = covered.iter().flat_map(Polygon::interiors).map(|ring| Polygon::new(ring.clone(), Vec::new()));
    // An island in a hole is no part of the gap.
    let gaps = unary_union(&MultiPolygon(holes.collect()).orient(Direction::Default)).difference(&covered);
    for (area, at) in gaps.iter().filter_map(size) {
        let mut annotation = out.total(GAP, area);
        annotation.layer(features[0].layer()).kind("gap").at(at);
        annotation.phrase("a gap of {} m² at {}", &[&Figure(area), &format!("{:.6}, {:.6}", at.x, at.y)]);
    }
}

fn record_overlaps(features: &[Object], out: &mut Metrics) {
    let areas: Vec<_> = features.iter().filter(|it| it.outline().is_some()).map(|&it| (it, polygons(it))).collect();
    let around = |feature: Object| Ground::around(feature.paths().map(|path| path.coordinates()), 0.0);
    let boxes = Boxes::new(areas.iter().map(|&(feature, _)| around(feature)));
    for (index, (feature, own)) in areas.iter().enumerate() {
        let mut earlier: Vec<_> = boxes.overlapping(around(*feature)).filter(|&other| other < index).collect();
        earlier.sort_unstable();
        for (other, others) in earlier.into_iter().map(|other| &areas[other]) {
            let shared = own.intersection(others).iter().filter_map(size).reduce(|a, b| (a.0 + b.0, a.1));
            if let Some((area, at)) = shared {
                let mut annotation = out.record(*feature, OVERLAP, area);
                annotation.part(other.name()).members([other.name()]).kind("overlap").at(at);
                annotation.phrase("overlaps {} by {} m²", &[&other.name(), &Figure(area)]);
            }
        }
    }
}

fn record_dangles(features: &[Object], out: &mut Metrics) {
    let lines: Vec<_> =
        features.iter().flat_map(|&it| it.paths_of(Role::LINE).map(move |path| (it, path.coordinates()))).collect();
    let grounds: Vec<_> = lines.iter().map(|&(_, line)| Ground::new([line].into_iter())).collect();
    let boxes = Boxes::new(lines.iter().map(|&(_, line)| Ground::around([line].into_iter(), TOUCHING_M)));
    for (index, &(feature, line)) in lines.iter().enumerate() {
        // An end may also meet its own line, beyond the edge that it is on.
        let beyond = [line.get(2..).unwrap_or_default(), &line[..line.len().saturating_sub(2)]];
        for ([x, y], rest) in [line[0], line[line.len() - 1]].into_iter().zip(beyond) {
            let end = Point::new(x, y);
            let meets_another = boxes.on_globe(end).any(|it| it != index && grounds[it].distance(end) <= TOUCHING_M);
            if !meets_another && Ground::new([rest].into_iter()).distance(end) > TOUCHING_M {
                let mut annotation = out.record(feature, DANGLE, 1.0);
                annotation.kind("dangle").at(end).phrase("an end meets no line, at {}", &[&format!("{x:.6}, {y:.6}")]);
            }
        }
    }
}
