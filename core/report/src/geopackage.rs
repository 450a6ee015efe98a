//! The changes of maps as a GeoPackage, with old and new shapes and values.

use std::io;
use std::path::Path;

use geozero::{GeozeroGeometry, ToWkb};
use imvar_api::picture::Patch;
use imvar_api::{Scene, json};
use imvar_engine::{Case, Finding, Versions};
use rusqlite::{Connection, OpenFlags, params};

use crate::Report;
use crate::changes::{self, Change};
use crate::geometry::Geometry;

/// The tables of OGC GeoPackage 1.2 that every file has, and the changes' own.
const SCHEMA: &str = r#"
    PRAGMA application_id = 0x47504B47;
    PRAGMA user_version = 10200;
    CREATE TABLE gpkg_spatial_ref_sys (srs_name TEXT NOT NULL, srs_id INTEGER NOT NULL PRIMARY KEY,
        organization TEXT NOT NULL, organization_coordsys_id INTEGER NOT NULL, definition TEXT NOT NULL, description TEXT);
    INSERT INTO gpkg_spatial_ref_sys VALUES
        ('Undefined Cartesian SRS', -1, 'NONE', -1, 'undefined', NULL),
        ('Undefined geographic SRS', 0, 'NONE', 0, 'undefined', NULL),
        ('WGS 84', 4326, 'EPSG', 4326, 'GEOGCS["WGS 84",DATUM["WGS_1984",SPHEROID["WGS 84",6378137,298.257223563]],'
            || 'PRIMEM["Greenwich",0],UNIT["degree",0.0174532925199433],AUTHORITY["EPSG","4326"]]', NULL);
    CREATE TABLE gpkg_contents (table_name TEXT NOT NULL PRIMARY KEY, data_type TEXT NOT NULL, identifier TEXT UNIQUE,
        description TEXT DEFAULT '', last_change DATETIME NOT NULL DEFAULT (strftime('%Y-%m-%dT%H:%M:%fZ','now')),
        min_x DOUBLE, min_y DOUBLE, max_x DOUBLE, max_y DOUBLE, srs_id INTEGER REFERENCES gpkg_spatial_ref_sys(srs_id));
    CREATE TABLE gpkg_geometry_columns (table_name TEXT NOT NULL UNIQUE REFERENCES gpkg_contents(table_name),
        column_name TEXT NOT NULL, geometry_type_name TEXT NOT NULL,
        srs_id INTEGER NOT NULL REFERENCES gpkg_spatial_ref_sys(srs_id), z TINYINT NOT NULL, m TINYINT NOT NULL,
        PRIMARY KEY (table_name, column_name));
    CREATE TABLE imvar_before (fid INTEGER PRIMARY KEY AUTOINCREMENT NOT NULL, geom GEOMETRY, "case" TEXT, layer TEXT,
        feature TEXT, status TEXT, change TEXT, details TEXT, attributes TEXT);
    CREATE TABLE imvar_after (fid INTEGER PRIMARY KEY AUTOINCREMENT NOT NULL, geom GEOMETRY, "case" TEXT, layer TEXT,
        feature TEXT, status TEXT, change TEXT, details TEXT, attributes TEXT);
    CREATE TABLE imvar_findings (fid INTEGER PRIMARY KEY AUTOINCREMENT NOT NULL, geom POINT, "case" TEXT, layer TEXT,
        feature TEXT, severity TEXT, metric TEXT, change TEXT, value DOUBLE, field TEXT, old TEXT, new TEXT, details TEXT);
    INSERT INTO gpkg_contents (table_name, data_type, identifier, srs_id)
        SELECT name, 'features', name, 4326 FROM sqlite_master WHERE type = 'table' AND name LIKE 'imvar%';
    INSERT INTO gpkg_geometry_columns
        SELECT table_name, 'geom', iif(table_name = 'imvar_findings', 'POINT', 'GEOMETRY'), 4326, 2, 0 FROM gpkg_contents;
"#;

/// Whether a file is one that [`report`] wrote, and holds nothing else.
pub fn is_report(file: &Path) -> bool {
    let query = "SELECT count(*) = 3 AND min(table_name LIKE 'imvar%') FROM gpkg_contents";
    let file = Connection::open_with_flags(file, OpenFlags::SQLITE_OPEN_READ_ONLY);
    file.and_then(|file| file.query_row(query, [], |row| row.get(0))).unwrap_or(false)
}

/// Writes each feature that changed as it was and as it is, and each finding at its spot, into an empty file.
/// `versions` reads a flagged case again.
pub fn report(file: &Path, report: &Report, versions: impl Fn(&Case) -> Result<Versions, String>) -> io::Result<()> {
    let mut file = Connection::open(file).map_err(io::Error::other)?;
    file.execute_batch(SCHEMA).map_err(io::Error::other)?;
    let file = file.transaction().map_err(io::Error::other)?;
    for flagged in changes::flagged_maps(report, versions) {
        let (case, versions) = flagged?;
        let comparison = versions.comparison();
        let features = changes::of(case, &comparison).iter().try_for_each(|change| add_feature(&file, case, change));
        let mut findings = case.findings.iter().filter(|finding| finding.explained_by.is_none());
        features
            .and_then(|()| findings.try_for_each(|it| add_finding(&file, case, it, comparison.baseline())))
            .map_err(io::Error::other)?;
    }
    file.commit().map_err(io::Error::other)
}

fn add_feature(file: &Connection, case: &Case, change: &Change) -> rusqlite::Result<()> {
    let details: Vec<_> = change.findings.iter().map(|finding| finding.message.as_str()).collect();
    let (status, kinds) = (text(&serde_json::json!(change.object.status)), changes::kinds(&change.findings).join(", "));
    for (table, feature) in [("imvar_before", change.before), ("imvar_after", change.after)] {
        let Some(feature) = feature else { continue };
        let values: serde_json::Value = feature.attributes().map(|(field, value)| (field, json(value))).collect();
        let key = changes::key(&change.object.name, feature.layer());
        let row = params![
            Geometry::of(feature, |position| position).map(|geometry| blob(&geometry)).transpose()?,
            case.name,
            feature.layer(),
            key,
            status,
            kinds,
            details.join("; "),
            values.to_string()
        ];
        file.execute(&format!("INSERT INTO {table} VALUES (NULL, ?, ?, ?, ?, ?, ?, ?, ?)"), row)?;
    }
    Ok(())
}

fn add_finding(file: &Connection, case: &Case, finding: &Finding, baseline: &Scene) -> rusqlite::Result<()> {
    let Finding { layer, metric, kind, value, field, message, .. } = finding;
    // The spot on a picture is in pixels.
    let patch = finding.bounds.and(finding.index).and_then(|index| Patch::of(baseline.objects().nth(index)?));
    let spot = patch.map_or(finding.spot.map(|spot| (spot.from[0], spot.from[1])), |patch| patch.place.map(Into::into));
    let spot = spot.map(|spot| blob(&geo::Geometry::from(geo::Point::from(spot)))).transpose()?;
    let key = finding.object.as_deref().map(|name| changes::key(name, layer.as_deref().unwrap_or_default()));
    let [old, new] = [&finding.old, &finding.new].map(|value| value.as_ref().and_then(text));
    let severity = text(&serde_json::json!(finding.severity));
    let row = params![spot, case.name, layer, key, severity, metric, kind, value, field, old, new, message];
    file.execute("INSERT INTO imvar_findings VALUES (NULL, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)", row).map(drop)
}

fn text(value: &serde_json::Value) -> Option<String> {
    (!value.is_null()).then(|| value.as_str().map_or_else(|| value.to_string(), str::to_owned))
}

fn blob(geometry: &impl GeozeroGeometry) -> rusqlite::Result<Vec<u8>> {
    const WGS_84: i32 = 4326;
    let blob = geometry.to_gpkg_wkb(geometry.dims(), Some(WGS_84), Vec::new());
    blob.map_err(|error| rusqlite::Error::ToSqlConversionFailure(error.into()))
}
