//! Two plane scenes as paths with roles.

use std::collections::{BTreeMap, HashSet};

use geo::{LineString, Simplify};
use imvar_api::{Comparison, Object, Path, Point, Role, Scene};
use imvar_engine::{Case, RestChange};
use serde::Serialize;

/// How far a drawn line may be from the true one, as a share of the object's size: for a changed object, which is
/// looked at closely, and for the others, which show only on the whole sheet.
const FINE: f64 = 3e-5;
const COARSE: f64 = 1e-3;
/// For what belongs to no object: a tenth of the least change that is reported.
const FINE_MM: f64 = 0.05;

#[derive(Default, Serialize)]
pub(super) struct Sheet<'c> {
    baseline: Vec<Figure<'c>>,
    candidate: Vec<Figure<'c>>,
    pairs: Vec<Link>,
    /// The lines that belong to no object, in the baseline and in the candidate.
    leftovers: [Vec<Line<'c>>; 2],
    /// The changed ink that has a finding of its own, by the number that the finding gives it.
    rest: BTreeMap<usize, RestView>,
}

#[derive(Serialize)]
struct RestView {
    /// Its lines in each version, both as they lie on the baseline.
    lines: [Vec<Vec<f64>>; 2],
    /// `None` for what has no place, such as a style rule.
    #[serde(rename = "box")]
    area: Option<[f64; 4]>,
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
    pub(super) fn new(case: &Case, comparison: &Comparison<'c>, rest: &[RestChange]) -> Self {
        let named: HashSet<_> = case.findings.iter().filter_map(|finding| finding.object.as_deref()).collect();
        let changed = comparison.pairs().filter(|pair| named.contains(pair.baseline.name()));
        let partners: HashSet<_> = changed.map(|pair| pair.candidate.index()).collect();
        let pairs = comparison.pairs().map(|pair| Link {
            baseline: pair.baseline.index(),
            candidate: pair.candidate.index(),
            motion: pair.motion().as_coeffs(),
            fit: pair.fit().as_coeffs(),
        });
        let numbers = case.findings.iter().filter_map(|finding| finding.leftover);
        Self {
            baseline: figures(comparison.baseline(), |object| named.contains(object.name())),
            candidate: figures(comparison.candidate(), |it| {
                named.contains(it.name()) || partners.contains(&it.index())
            }),
            pairs: pairs.collect(),
            leftovers: [comparison.baseline(), comparison.candidate()].map(leftovers),
            rest: numbers.filter_map(|number| Some((number, RestView::new(rest.get(number)?)))).collect(),
        }
    }
}

impl RestView {
    fn new(change: &RestChange) -> Self {
        let spots = change.spot.iter().flat_map(|spot| [spot.from, spot.to]).map(|[x, y, _]| [x, y]);
        let points = change.lines.iter().flatten().flatten().map(|point| [point.x, point.y]).chain(spots);
        let area = points
            .map(|[x, y]| [x, y, x, y])
            .reduce(|a, b| [a[0].min(b[0]), a[1].min(b[1]), a[2].max(b[2]), a[3].max(b[3])]);
        let flat = |line: &Vec<Point>| simplified(line.iter().map(|point| [point.x, point.y]).collect(), FINE_MM);
        Self { lines: change.lines.each_ref().map(|lines| lines.iter().map(flat).collect()), area }
    }
}

fn leftovers<'s>(scene: &'s Scene) -> Vec<Line<'s>> {
    let lines = scene.leftovers().flat_map(|leftover| {
        let role = if leftover.is_furniture() { "furniture" } else { "rest" };
        leftover.paths().map(move |path| Line { role, ..line(path, FINE_MM) })
    });
    lines.collect()
}

fn figures<'s>(scene: &'s Scene, is_changed: impl Fn(Object) -> bool) -> Vec<Figure<'s>> {
    let figure = |object: Object<'s>| {
        let extent = |axis: usize| {
            let values = object.paths().flat_map(|path| path.coordinates()).map(|point| point[axis]);
            values.clone().fold(f64::MIN, f64::max) - values.fold(f64::MAX, f64::min)
        };
        let tolerance = extent(0).max(extent(1)).max(0.0) * if is_changed(object) { FINE } else { COARSE };
        // Seams repeat the outline, and are there only to write findings along. Details are too small to see from afar.
        let drawn =
            object.paths().filter(|path| is_changed(object) || ![Role::SEAM, Role::DETAIL].contains(&path.role()));
        Figure { name: object.name(), paths: drawn.map(|path| line(path, tolerance)).collect() }
    };
    scene.objects().map(figure).collect()
}

fn line(path: Path<'_>, tolerance: f64) -> Line<'_> {
    Line { role: path.role().name(), label: path.label(), points: simplified(path.coordinates().to_vec(), tolerance) }
}

/// x and y in turn, with no more points and digits than a tolerance calls for.
fn simplified(points: Vec<[f64; 2]>, tolerance: f64) -> Vec<f64> {
    let digits = 10_f64.powf((-tolerance.log10()).ceil().clamp(0.0, 9.0));
    let simple = LineString::from(points).simplify(tolerance);
    simple.0.iter().flat_map(|point| [point.x, point.y]).map(|value| (value * digits).round() / digits).collect()
}
