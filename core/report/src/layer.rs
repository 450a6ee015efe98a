//! The changes of maps as a GeoJSON layer, to open in a GIS.

use std::io::{self, Write};

use imvar_api::{Object, Path, Role, Space};
use imvar_engine::{Case, Verdict, Versions};
use serde_json::{Value, json};

use crate::Report;
use crate::changes::{self, Change};

/// How every such layer starts.
pub const OPENING: &str = r#"{"type": "FeatureCollection", "name": "imvar_changes", "features": ["#;

/// Writes a feature for each one that changed: as it is now or, if it is gone, as it was. `versions` reads a flagged
/// case again.
pub fn report(
    out: &mut dyn Write,
    report: &Report,
    versions: impl Fn(&Case) -> Result<Versions, String>,
) -> io::Result<()> {
    out.write_all(OPENING.as_bytes())?;
    let mut separator = "";
    for case in report.cases.iter().filter(|case| case.verdict == Verdict::Review) {
        let versions = versions(case).map_err(io::Error::other)?;
        let comparison = versions.comparison();
        if comparison.baseline().space() != Space::GLOBE {
            return Err(io::Error::other(format!("{} is no map", case.name)));
        }
        let of_all =
            case.findings.iter().filter(|finding| finding.stands() && finding.index.is_none()).map(|finding| {
                let properties =
                    json!({"case": case.name, "status": "modified", "change": "layer", "details": finding.message});
                json!({"type": "Feature", "properties": properties, "geometry": null})
            });
        for feature in changes::of(case, &comparison).iter().map(|change| feature(case, change)).chain(of_all) {
            write!(out, "{separator}\n{feature}")?;
            separator = ",";
        }
    }
    writeln!(out, "\n]}}")
}

fn feature(case: &Case, change: &Change) -> Value {
    let drawn = change.after.filter(|after| after.paths().len() > 0).or(change.before).or(change.after);
    let details: Vec<_> = change.findings.iter().map(|finding| finding.message.as_str()).collect();
    let key = changes::key(&change.object.name, drawn.map_or("", |feature| feature.layer()));
    let mut properties = json!({
        "case": case.name,
        "layer": drawn.map(|feature| feature.layer()),
        "feature": key,
        "status": change.object.status,
        "change": changes::kinds(&change.findings).join(", "),
        "details": details.join("; "),
    });
    for (metric, value) in change.object.metrics.iter() {
        properties[metric] = json!((value * 1000.0).round() / 1000.0);
    }
    json!({"type": "Feature", "properties": properties, "geometry": drawn.map(geometry)})
}

/// Always of a multiple type, so that a GIS makes one layer of each dimension.
fn geometry(feature: Object) -> Value {
    let (mut polygons, mut lines, mut points) = (Vec::<Vec<_>>::new(), Vec::new(), Vec::new());
    for path in feature.paths() {
        match (path.role(), polygons.last_mut()) {
            (Role::HOLE, Some(rings)) => rings.push(positions(path)),
            (Role::OUTLINE, _) => polygons.push(vec![positions(path)]),
            (Role::POINT, _) => points.extend(positions(path)),
            _ => lines.push(positions(path)),
        }
    }
    let parts = [("MultiPolygon", json!(polygons)), ("MultiLineString", json!(lines)), ("MultiPoint", json!(points))];
    let parts = parts.into_iter().filter(|(_, coordinates)| coordinates[0].is_array());
    let mut parts: Vec<_> =
        parts.map(|(kind, coordinates)| json!({"type": kind, "coordinates": coordinates})).collect();
    if parts.len() > 1 { json!({"type": "GeometryCollection", "geometries": parts}) } else { parts.pop().into() }
}

/// To a tenth of a millimetre.
fn positions(path: Path) -> Vec<Vec<f64>> {
    let position = |(index, place): (usize, &[f64; 2])| {
        let height = path.heights().map(|heights| heights[index]);
        place.iter().map(|degrees| (degrees * 1e9).round() / 1e9).chain(height).collect()
    };
    path.coordinates().iter().enumerate().map(position).collect()
}
