//! Two plane scenes as paths with roles.

use std::collections::HashSet;

use geo::{LineString, Simplify};
use imvar_api::{Comparison, Object, Path, Scene};
use imvar_engine::Case;
use serde::Serialize;

/// How far a drawn line may be from the true one, as a share of the object's size: for a changed object, which is
/// looked at closely, and for the others, which show only on the whole sheet.
const FINE: f64 = 3e-5;
const COARSE: f64 = 1e-3;

#[derive(Default, Serialize)]
pub(super) struct Sheet<'c> {
    baseline: Vec<Figure<'c>>,
    candidate: Vec<Figure<'c>>,
    pairs: Vec<Link>,
}

#[derive(Serialize)]
struct Figure<'s> {
    name: &'s str,
    paths: Vec<Line<'s>>,
}

#[derive(Serialize)]
struct Line<'s> {
    role: &'static str,
    #[serde(skip_serializing_if = "str::is_empty")]
    label: &'s str,
    /// x and y in turn.
    points: Vec<f64>,
}

#[derive(Serialize)]
struct Link {
    baseline: usize,
    candidate: usize,
    motion: [f64; 6],
    fit: [f64; 6],
}

impl<'c> Sheet<'c> {
    pub(super) fn new(case: &Case, comparison: &Comparison<'c>) -> Self {
        let named: HashSet<_> = case.findings.iter().filter_map(|finding| finding.object.as_deref()).collect();
        let changed = comparison.pairs().filter(|pair| named.contains(pair.baseline.name()));
        let partners: HashSet<_> = changed.map(|pair| pair.candidate.index()).collect();
        let pairs = comparison.pairs().map(|pair| Link {
            baseline: pair.baseline.index(),
            candidate: pair.candidate.index(),
            motion: pair.motion().as_coeffs(),
            fit: pair.fit().as_coeffs(),
        });
        Self {
            baseline: figures(comparison.baseline(), |object| named.contains(object.name())),
            candidate: figures(comparison.candidate(), |it| {
                named.contains(it.name()) || partners.contains(&it.index())
            }),
            pairs: pairs.collect(),
        }
    }
}

fn figures<'s>(scene: &'s Scene, is_changed: impl Fn(Object) -> bool) -> Vec<Figure<'s>> {
    let figure = |object: Object<'s>| {
        let extent = |axis: usize| {
            let values = object.paths().flat_map(|path| path.coordinates()).map(|point| point[axis]);
            values.clone().fold(f64::MIN, f64::max) - values.fold(f64::MAX, f64::min)
        };
        let tolerance = extent(0).max(extent(1)).max(0.0) * if is_changed(object) { FINE } else { COARSE };
        // Seams repeat the outline, and are there only to write findings along.
        let drawn = object.paths().filter(|path| is_changed(object) || path.role() != imvar_api::Role::SEAM);
        Figure { name: object.name(), paths: drawn.map(|path| line(path, tolerance)).collect() }
    };
    scene.objects().map(figure).collect()
}

fn line(path: Path<'_>, tolerance: f64) -> Line<'_> {
    let digits = 10_f64.powf((-tolerance.log10()).ceil().clamp(0.0, 9.0));
    let simple = LineString::from(path.coordinates().to_vec()).simplify(tolerance);
    let points = simple.0.iter().flat_map(|point| [point.x, point.y]).map(|value| (value * digits).round() / digits);
    Line { role: path.role().name(), label: path.label(), points: points.collect() }
}
