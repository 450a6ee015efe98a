//! The changes of maps as a GeoJSON layer, to open in a GIS.

use std::io::{self, Write};

use geozero::GeozeroGeometry;
use geozero::geojson::GeoJsonWriter;
use imvar_engine::{Case, Versions};
use serde_json::{Value, json};

use crate::Report;
use crate::changes::{self, Change};
use crate::geometry::{Geometry, Position};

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
    for flagged in changes::flagged_maps(report, versions) {
        let (case, versions) = flagged?;
        let comparison = versions.comparison();
        let of_all =
            case.findings.iter().filter(|finding| finding.stands() && finding.index.is_none()).map(|finding| {
                (json!({"case": case.name, "status": "modified", "change": "layer", "details": finding.message}), None)
            });
        for (properties, geometry) in
            changes::of(case, &comparison).iter().map(|change| feature(case, change)).chain(of_all)
        {
            // geozero's writer of properties does not escape backslashes or line ends, so serde writes those.
            write!(out, "{separator}\n{{\"type\": \"Feature\", \"properties\": {properties}, \"geometry\": ")?;
            match geometry {
                Some(geometry) => {
                    geometry.process_geom(&mut GeoJsonWriter::new(&mut *out)).map_err(io::Error::other)?;
                }
                None => write!(out, "null")?,
            }
            write!(out, "}}")?;
            separator = ",";
        }
    }
    writeln!(out, "\n]}}")
}

/// Its properties and its geometry.
fn feature(case: &Case, change: &Change) -> (Value, Option<Geometry>) {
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
        let steps = if metric.ends_with("_deg") { 1e7 } else { 1e3 };
        properties[metric] = json!((value * steps).round() / steps);
    }
    (properties, drawn.and_then(|feature| Geometry::of(feature, rounded)))
}

/// To a tenth of a millimetre. JSON has no way to write a height that is not finite.
fn rounded((x, y, height): Position) -> Position {
    let round = |degrees: f64| (degrees * 1e9).round() / 1e9;
    (round(x), round(y), height.filter(|height| height.is_finite()))
}
