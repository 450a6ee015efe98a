//! Each member of a map's file is changed in turn, and an unknown one is added. Only what is harmless may pass.

use std::io::{Cursor, Write};

use rusqlite::Connection;
use serde_json::{Value, json};

use crate::maps::{changes, geopackage, shapefile};
use crate::support::{Folder, assert_fields, refusal};

/// The names of the cases that pass, of those that `write` puts into a folder as `old/NAME…` and `new/NAME…`.
pub(crate) fn passing<T>(cases: &[(String, T)], write: impl Fn(&Folder, &str, Option<&T>)) -> Vec<String> {
    let folder = Folder::new();
    for (index, (_, change)) in cases.iter().enumerate() {
        for (side, change) in [("old", None), ("new", Some(change))] {
            std::fs::create_dir_all(folder.path(side)).unwrap();
            write(&folder, &format!("{side}/{index:03}"), change);
        }
    }
    // A sample that cannot be read would make every change count.
    assert_eq!(folder.run_alone(&["measure", "old"]).code, 0, "{}", folder.run_alone(&["measure", "old"]).stderr);
    let report: Value =
        serde_json::from_str(&folder.run_alone(&["compare", "old", "new", "--format=json"]).stdout).unwrap();
    let results = report["cases"].as_array().unwrap();
    assert_eq!(results.len(), cases.len(), "a sidecar is a case of its own");
    let both = cases.iter().zip(results).filter(|(_, result)| result["verdict"] == "pass");
    both.map(|((name, _), _)| name.clone()).collect()
}

pub(crate) fn save(folder: &Folder, name: &str, content: impl AsRef<[u8]>) {
    std::fs::write(folder.path(name), content).unwrap();
}

/// The whole, once for each number or text below a pointer with that changed, and for each object with a member more.
fn variations(whole: &Value, pointer: &str) -> Vec<(String, Value)> {
    let with = |value: Value| {
        let mut changed = whole.clone();
        *changed.pointer_mut(pointer).unwrap() = value;
        vec![(pointer.to_owned(), changed)]
    };
    let below = |key: String| variations(whole, &format!("{pointer}/{key}"));
    match whole.pointer(pointer).unwrap() {
        Value::Array(items) => (0..items.len()).flat_map(|index| below(index.to_string())).collect(),
        Value::Object(members) => {
            let more = members.clone().into_iter().chain([("unknown".to_owned(), json!(1))]).collect();
            members.keys().cloned().flat_map(below).chain(with(more)).collect()
        }
        Value::Number(number) => with(json!(number.as_i64().unwrap() + 1)),
        text => with(json!(format!("{}x", text.as_str().unwrap()))),
    }
}

#[test]
fn each_member_of_geojson_counts() {
    let point = json!({"type": "Point", "coordinates": [9, 50, 3, 4, 5], "source": "survey"});
    let sample = json!({
        "type": "FeatureCollection", "name": "wells", "timeStamp": "today", "bbox": [9], "licence": {"name": "open"},
        "properties": {"year": 2020},
        "features": [{
            "type": "Feature", "id": "DEU", "properties": {"id": 1}, "name": "a", "tippecanoe": {"minzoom": 4},
            "geometry": {"type": "GeometryCollection", "geometries": [point], "properties": {"exact": 1}},
        }],
    });
    let write = |folder: &Folder, stem: &str, changed: Option<&Value>| {
        save(folder, &format!("{stem}.geojson"), changed.unwrap_or(&sample).to_string());
    };
    let mut passing = passing(&variations(&sample, ""), write);
    passing.sort();
    assert_eq!(passing, ["/bbox/0", "/name", "/timeStamp"]);
}

#[test]
fn row_numbers_may_change_and_codes_may_not() {
    let well = |id: Value| {
        let feature = json!({"type": "Feature", "id": id, "geometry": {"type": "Point", "coordinates": [9, 50]}});
        json!({"type": "FeatureCollection", "name": "wells", "features": [feature]}).to_string()
    };
    let found = |old, new| changes(&well(old), &well(new), &[]);
    assert_fields!([found(json!(1), json!("2")), found(json!("wells.1"), json!("wells.2"))], [[], []]);
    assert_fields!(found(json!("007"), json!("008")), [{"field": "id", "old": "007", "new": "008"}]);
    assert_fields!(found(json!("AUT"), json!(1)), [{"metric": "field_retyped", "field": "id"}]);
}

const TABLES: &str = "
    ALTER TABLE gpkg_contents ADD identifier DEFAULT 'Wells'; ALTER TABLE gpkg_contents ADD description DEFAULT 'All';
    ALTER TABLE gpkg_contents ADD last_change DEFAULT 1;
    CREATE TABLE gpkg_data_columns AS SELECT 'wells' table_name, 'wells' column_name, 'a' name, 'b' title,
        'c' description, 'd' mime_type, 'state' constraint_name;
    CREATE TABLE gpkg_data_column_constraints AS SELECT 'state' constraint_name, 'range' constraint_type, 1 value, 0 min,
        0 min_is_inclusive, 9 max, 0 max_is_inclusive, 'dry' description;
    CREATE TABLE gpkg_metadata AS SELECT 1 id, 'surveyed' metadata;
    CREATE TABLE gpkg_metadata_reference AS SELECT 'wells' table_name, 'wells' column_name, 1 row_id_value, 1 md_file_id,
        1 timestamp;
    CREATE TABLE gpkg_ogr_contents AS SELECT 1 feature_count;
    CREATE TABLE gpkg_tile_matrix AS SELECT 1 pixel_x_size;
    CREATE TABLE layer_styles AS SELECT 'green' styleQML, 1 update_time;
    CREATE TABLE rtree_of_nothing AS SELECT x'00' tile_data;";

#[test]
fn each_table_and_column_of_a_geopackage_counts() {
    let write = |folder: &Folder, stem: &str, edit: Option<&String>| {
        let name = format!("{stem}.gpkg");
        geopackage(folder, &name, &[("wells", "dry")]);
        let script = format!("PRAGMA synchronous = OFF; {TABLES} {}", edit.map_or("", String::as_str));
        Connection::open(folder.path(&name)).unwrap().execute_batch(&script).unwrap();
    };
    let sample = Folder::new();
    write(&sample, "a", None);
    let file = Connection::open(sample.path("a.gpkg")).unwrap();
    let mut columns = file.prepare("SELECT t.name, c.name FROM sqlite_master t, pragma_table_info(t.name) c").unwrap();
    let edits = columns.query_map([], |row| <(String, String)>::try_from(row)).unwrap().map(Result::unwrap);
    let edits = edits.map(|(table, column)| (format!("{table}.{column}"), format!("UPDATE {table} SET {column} = 2")));
    let additions = [
        "CREATE TABLE gpkg_unknown AS SELECT 1 a",
        "CREATE VIEW v AS SELECT 1",
        "ALTER TABLE wells ADD photo BLOB DEFAULT x'00'",
    ];
    let cases: Vec<_> = edits.chain(additions.map(|edit| (edit.to_owned(), edit.to_owned()))).collect();
    let harmless = [
        "gpkg_contents.last_change",
        "wells.fid",
        "gpkg_metadata_reference.timestamp",
        "gpkg_ogr_contents.feature_count",
        "layer_styles.update_time",
    ];
    assert_eq!(passing(&cases, write), harmless);

    let bytes = std::fs::read(sample.path("a.gpkg")).unwrap();
    refusal("a.gpkg", &bytes[..bytes.len() - 9]);
}

#[test]
fn each_member_of_a_zipped_shapefile_counts() {
    let [sample, other] = ["Akaa", "Espoo"].map(|name| {
        let folder = Folder::new();
        shapefile(&folder, "a.shp", name);
        folder
    });
    let read = |folder: &Folder, name| std::fs::read(folder.path(name)).unwrap();
    let mut members: Vec<_> = ["a.shp", "a.shx", "a.dbf"].map(|name| (name.to_owned(), read(&sample, name))).into();
    members.push(("a.prj".to_owned(), b"EPSG:3857".into()));
    members.extend(["a.cpg", "a.qml", "a.qix", "dem.tif", ".DS_Store"].map(|name| (name.to_owned(), b"UTF-8".into())));

    let mut cases: Vec<_> = members.iter().map(|(name, _)| (name.clone(), (name.clone(), b"other".to_vec()))).collect();
    let edits = [("a.dbf", read(&other, "a.dbf")), ("unknown", Vec::new())];
    cases.extend(edits.map(|(name, bytes)| (name.to_owned(), (name.to_owned(), bytes))));
    let write = |folder: &Folder, stem: &str, change: Option<&(String, Vec<u8>)>| {
        let mut zip = zip::ZipWriter::new(Cursor::new(Vec::new()));
        for (name, bytes) in members.iter().filter(|(name, _)| change.is_none_or(|(own, _)| own != name)).chain(change)
        {
            // Each release has a folder of its own.
            zip.start_file(format!("{stem}/{name}"), zip::write::SimpleFileOptions::default()).unwrap();
            zip.write_all(bytes).unwrap();
        }
        save(folder, &format!("{stem}.zip"), zip.finish().unwrap().into_inner());
    };
    assert_eq!(passing(&cases, write), ["a.qix", ".DS_Store"]);
}
