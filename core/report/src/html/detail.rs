//! The data of one case: its findings, and its two scenes as paths with roles.

use std::collections::HashSet;

use geo::{LineString, Simplify};
use imvar_api::{Object, Path, Scene};
use imvar_engine::{Case, Finding, Verdict, Versions};
use serde::Serialize;

use super::{Key, call};

/// How far a drawn line may be from the true one, as a share of the object's size: for a changed object, which is
/// looked at closely, and for the others, which show only on the whole sheet.
const FINE: f64 = 3e-5;
const COARSE: f64 = 1e-3;

#[derive(Serialize)]
struct Detail<'c> {
    key: &'c Key,
    findings: &'c [Finding],
    error: Option<String>,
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

/// A case that cannot be drawn still shows its findings, with the reason.
pub(super) fn script(key: &Key, case: &Case, versions: impl FnOnce() -> Result<Versions, String>) -> String {
    let versions =
        if case.verdict == Verdict::Error { Err(case.error.clone().unwrap_or_default()) } else { versions() };
    let (baseline, candidate, pairs) = Default::default();
    let mut detail =
        Detail { key, findings: &case.findings, error: versions.as_ref().err().cloned(), baseline, candidate, pairs };
    if let Ok(versions) = &versions {
        let comparison = versions.comparison();
        let named: HashSet<_> = case.findings.iter().filter_map(|finding| finding.object.as_deref()).collect();
        let changed = comparison.pairs().filter(|pair| named.contains(pair.baseline.name()));
        let partners: HashSet<_> = changed.map(|pair| pair.candidate.index()).collect();
        detail.baseline = figures(comparison.baseline(), |object| named.contains(object.name()));
        detail.candidate =
            figures(comparison.candidate(), |it| named.contains(it.name()) || partners.contains(&it.index()));
        detail.pairs.extend(comparison.pairs().map(|pair| Link {
            baseline: pair.baseline.index(),
            candidate: pair.candidate.index(),
            motion: pair.motion().as_coeffs(),
            fit: pair.fit().as_coeffs(),
        }));
    }
    call("showDetail", &detail)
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
