//! Maps, in each format, with and without a key.

use rusqlite::Connection;
use serde_json::{Value, json};
use shapefile::dbase::{FieldValue, Record, TableWriterBuilder};

use crate::support::{Folder, assert_any, assert_fields, assert_wording, defects, refusal, shown, worded};

pub(crate) const KEY: [&str; 2] = ["--set", "reader.key=id"];
const BEFORE: &str = include_str!("../../examples/maps/before.geojson");
const AFTER: &str = include_str!("../../examples/maps/after.geojson");

/// A point so many metres east and north of where the equator meets 10° east.
pub(crate) fn place(east: f64, north: f64) -> [f64; 2] {
    [10.0 + east / 111_319.49, north / 110_574.28]
}

pub(crate) fn points(features: impl IntoIterator<Item = ([f64; 2], Value)>) -> String {
    let feature = |(at, properties)| json!({"type": "Feature", "properties": properties, "geometry": {"type": "Point", "coordinates": at}});
    json!({"type": "FeatureCollection", "features": features.into_iter().map(feature).collect::<Vec<_>>()}).to_string()
}

/// Twenty wells at uneven places, each moved as told.
fn wells(properties: fn(u8) -> Value, moved: impl Fn(u8, [f64; 2]) -> [f64; 2]) -> String {
    points((0..20).map(|n| (moved(n, place(f64::from(n) * 200.0, f64::from(n % 7).powi(2) * 30.0)), properties(n))))
}

pub(crate) fn compared(folder: &Folder, files: [&str; 2], flags: &[&str]) -> Value {
    let case = folder.json(&[&["compare"], &files[..], flags].concat())["cases"][0].take();
    assert!(case["error"].is_null(), "{}", case["error"]);
    case
}

pub(crate) fn changes(before: &str, after: &str, flags: &[&str]) -> Vec<Value> {
    shown(&compared(
        &Folder::new().with("a.geojson", before).with("b.geojson", after),
        ["a.geojson", "b.geojson"],
        flags,
    ))
}

#[test]
fn the_manual_shows_what_the_example_gives_and_the_layer_has_each_change() {
    let folder = Folder::new().with("before.geojson", BEFORE).with("after.geojson", AFTER);
    let words =
        "compare before.geojson after.geojson --set reader.key=parcel_id --html report --changes changes.geojson";
    let output = folder.run(&words.split(' ').collect::<Vec<_>>());
    assert!(
        include_str!("../../docs/maps.md").contains(&output.stdout),
        "the manual does not show:\n{}",
        output.stdout
    );

    let layer: Value = serde_json::from_slice(&std::fs::read(folder.path("changes.geojson")).unwrap()).unwrap();
    let mut kinds: Vec<_> =
        layer["features"].as_array().unwrap().iter().map(|it| it["properties"]["change"].to_string()).collect();
    kinds.sort();
    assert_eq!(kinds.join(" ").replace('"', ""), "attributes changed gap, moved removed reshaped split split");
    assert_eq!(folder.run(&["compare", "before.geojson", "after.geojson", "--changes", "after.geojson"]).code, 2);
}

#[test]
fn without_a_key_the_same_changes_are_found() {
    let folder = Folder::new().with("a.geojson", BEFORE).with("b.geojson", AFTER);
    let counts = |flags: &[&str]| compared(&folder, ["a.geojson", "b.geojson"], flags)["counts"].take();
    assert_eq!(counts(&[]), counts(&["--set", "reader.key=parcel_id"]));
}

#[test]
fn a_shift_of_the_layer_is_said_once_and_hides_no_other_move() {
    let shifted = |n, [x, y]: [f64; 2]| [x, y + place(0.0, if n == 3 { 12.0 } else { 8.0 })[1]];
    let [numbered, bare]: [fn(u8) -> Value; 2] = [|n| json!({"id": n}), |_| json!({})];
    for (properties, flags, name) in [(numbered, &KEY[..], "3"), (numbered, &[], "fid 3"), (bare, &[], "fid 3")] {
        assert_fields!(worded(changes(&wells(properties, |_, at| at), &wells(properties, shifted), flags)), [{"metric": "displacement_m", "object": name, "value": 12}, {"metric": "layer_shift_m", "value": 8}]);
    }
    let swapped = changes(&wells(numbered, |_, at| at), &wells(numbered, |_, [x, y]| [y, x]), &[]);
    assert_fields!(swapped, [{"metric": "layer_shift_m", "kind": "swapped"}]);
}

#[test]
fn one_column_of_a_grid_that_moved_is_no_shift_of_the_layer() {
    let grid = |moved: f64| {
        let east = |column: u32| f64::from(column) * 50.0 + if column == 0 { moved } else { 0.0 };
        points((0..2000).map(|n| (place(east(n % 4), f64::from(n / 4) * 50.0), json!({"id": n}))))
    };
    let folder = Folder::new().with("a.geojson", grid(0.0)).with("b.geojson", grid(5.0));
    assert_eq!(compared(&folder, ["a.geojson", "b.geojson"], &KEY)["counts"]["modified"], 500);
}

#[test]
fn a_small_shift_between_two_datums_is_put_down_to_them() {
    let on = |shift: &str, count: u8| {
        let wells = points((0..count).map(|n| (place(f64::from(n) * 200.0, 0.0), json!({"id": n}))));
        let crs = format!(r#"{{"crs":{{"properties":{{"name":"+proj=longlat +ellps=WGS84 +towgs84={shift}"}}}},"#);
        wells.replacen('{', &crs, 1)
    };
    let found = |shift, count| worded(changes(&on("0,0,0", count), &on(shift, count), &KEY));
    assert_any!(found("0,0,8", 9), {"metric": "layer_shift_m", "value": 8});
    assert_any!(found("0,0,8", 1), {"metric": "displacement_m", "value": 8});
    assert_any!(found("0,0,80", 9), {"metric": "layer_shift_m", "value": 80});
}

#[test]
fn features_that_share_a_key_or_a_place_are_still_told_apart() {
    let twins =
        [(place(0.0, 0.0), json!({"id": 1})), (place(90.0, 0.0), json!({"id": 1})), (place(9.0, 9.0), json!({}))];
    let noted = changes(&points(twins.clone()), &points(twins.into_iter().rev()), &KEY);
    assert_fields!(noted.last().unwrap(), {"metric": "missing_key", "object": "fid 2", "severity": "note"});

    let flats = |count| points((0..count).map(|_| (place(0.0, 0.0), json!({"use": "flat"}))));
    assert_fields!(changes(&flats(300), &flats(299), &[]), [{"metric": "removed", "object": "fid 299"}]);
}

#[test]
fn an_emptied_layer_is_a_change() {
    let found = changes(&points([(place(0.0, 0.0), json!({"id": 7}))]), &points([]), &KEY);
    assert_fields!(found, [{"metric": "removed", "object": "7"}]);
}

/// Each layer has one point, with a text in a field of the same name as the layer.
pub(crate) fn geopackage(folder: &Folder, file: &str, layers: &[(&str, &str)]) {
    let file = Connection::open(folder.path(file)).unwrap();
    file.execute_batch(
        "PRAGMA journal_mode = WAL;
         CREATE TABLE gpkg_contents (table_name, data_type);
         CREATE TABLE gpkg_geometry_columns (table_name, column_name, srs_id);
         CREATE TABLE gpkg_spatial_ref_sys AS SELECT 1 srs_id, 'epsg' organization, 4326 organization_coordsys_id, '' definition;",
    )
    .unwrap();
    let point = [&b"GP\0\x01\x01\0\0\0\0\0\0\0\x01"[..], &10_f64.to_be_bytes(), &0_f64.to_be_bytes()].concat();
    for (layer, text) in layers {
        let name = layer.replace('"', "\"\"");
        file.execute(&format!(r#"CREATE TABLE "{name}" (fid INTEGER PRIMARY KEY, geom POINT, "{name}" TEXT)"#), [])
            .unwrap();
        file.execute(&format!(r#"INSERT INTO "{name}" VALUES (1, ?1, ?2)"#), (&point, text)).unwrap();
        file.execute("INSERT INTO gpkg_contents VALUES (?1, 'features')", [layer]).unwrap();
        file.execute("INSERT INTO gpkg_geometry_columns VALUES (?1, 'geom', 1)", [layer]).unwrap();
    }
}

#[test]
fn layers_are_matched_by_name_which_stays_text_and_nothing_is_left_beside_the_file() {
    let (folder, odd) = (Folder::new(), r#"a"; DROP TABLE x; --"#);
    geopackage(&folder, "a #1?.gpkg", &[("Wells", "dry"), (odd, "same"), ("old", "")]);
    geopackage(&folder, "b.gpkg", &[(odd, "same"), ("wells", "wet")]);
    assert_fields!(shown(&compared(&folder, ["a #1?.gpkg", "b.gpkg"], &[])), [
        {"object": "Wells/fid 1", "field": "Wells", "old": "dry", "new": "wet"},
        {"metric": "layer_added_or_dropped", "layer": "old", "kind": "gone"},
        {"metric": "removed", "object": "old/fid 1"},
    ]);
    assert_eq!(std::fs::read_dir(folder.path("")).unwrap().count(), 2);

    let bytes = std::fs::read(folder.path("b.gpkg")).unwrap();
    assert_wording(&refusal("a.gpkg", &bytes[..bytes.len() / 2]));
}

#[test]
fn a_view_is_a_layer_unless_it_never_ends() {
    let measured = |view: &str| {
        let folder = Folder::new();
        geopackage(&folder, "a.gpkg", &[("wells", "dry")]);
        let script = format!("CREATE VIEW v AS {view}; INSERT INTO gpkg_contents VALUES ('v', 'attributes')");
        Connection::open(folder.path("a.gpkg")).unwrap().execute_batch(&script).unwrap();
        folder.json(&["measure", "a.gpkg"])["files"][0].take()
    };
    assert_eq!(measured("SELECT wells FROM wells")["metrics"]["feature_count"], 2.0);
    let endless = measured("WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i FROM n) SELECT i FROM n WHERE i = 0");
    assert_wording(endless["error"].as_str().unwrap());
}

/// A hundred squares of 10 m that touch, with a bow tie among them, and a road of ten sections beside them.
fn town(edit: impl Fn(&mut Vec<Value>)) -> String {
    let feature = |id: u8, kind: &str, coordinates: Value| json!({"type": "Feature", "properties": {"id": id}, "geometry": {"type": kind, "coordinates": coordinates}});
    let plot = |id: u8| {
        let corners = if id == 99 { [0, 2, 1, 3, 0] } else { [0, 1, 2, 3, 0] };
        let corners = corners.map(|corner| [(0, 0), (1, 0), (1, 1), (0, 1)][corner]);
        let ring = corners.map(|(x, y)| place(10.0 * f64::from(id % 10 + x), 10.0 * f64::from(id / 10 + y)));
        feature(id, "Polygon", json!([ring]))
    };
    let section = |n: u8| feature(100 + n, "LineString", json!([n, n + 1].map(|it| place(10.0 * f64::from(it), -9.0))));
    let mut features = (0..100).map(plot).chain((0..10).map(section)).collect();
    edit(&mut features);
    json!({"type": "FeatureCollection", "features": features}).to_string()
}

#[test]
fn leaving_out_the_unchanged_features_changes_no_finding_and_no_total() {
    fn line(feature: &mut Value) -> &mut Vec<Value> {
        feature["geometry"]["coordinates"].as_array_mut().unwrap()
    }
    type Edit = fn(&mut Vec<Value>);
    let edits: [(Edit, &str); 5] = [
        (|all| all[44]["geometry"]["coordinates"][0][2] = json!(place(49.7, 49.7)), "gap_m"),
        (|all| all[44]["properties"]["use"] = json!("school"), "field_added"),
        (|all| _ = all.remove(104), "network_parts_gained"),
        (|all| line(&mut all[104]).reverse(), "line_reversed"),
        (|all| all.reverse(), "loop_m2"),
    ];
    for ((edit, metric), key) in edits.into_iter().flat_map(|edit| [(edit, &KEY[..]), (edit, &[])]) {
        let folder = Folder::new().with("a.geojson", town(|_| {})).with("b.geojson", town(edit));
        let [quick, full] =
            [&[][..], &["--all"]].map(|flags| compared(&folder, ["a.geojson", "b.geojson"], &[key, flags].concat()));
        assert!(quick["findings"].as_array().unwrap().iter().any(|it| it["metric"] == metric), "{metric}: {quick}");
        ["findings", "counts", "metrics"].iter().for_each(|&part| assert_eq!(quick[part], full[part], "{metric}"));
    }
}

#[test]
fn a_file_with_few_edits_gives_what_a_full_reading_does() {
    let folder = Folder::new();
    let more = "WITH RECURSIVE n(i) AS (SELECT 2 UNION SELECT i + 1 FROM n WHERE i < 50)
        INSERT INTO id SELECT i, geom, 'k' || i, i FROM n, id WHERE fid = 1;";
    let edits = [("a", ""), ("b", "DELETE FROM id WHERE fid = 9; UPDATE id SET depth = 0 WHERE fid = 30;"), ("c", "")];
    for ((file, edit), key) in edits.into_iter().zip(["NULL", "'new'", "'k7'"]) {
        geopackage(&folder, &format!("{file}.gpkg"), &[("id", "k1")]);
        let added = format!("INSERT INTO id SELECT 99, geom, {key}, 0 FROM id WHERE fid = 1 AND {key} NOT NULL;");
        let script = format!("ALTER TABLE id ADD depth INT; {more} {edit} {added}");
        Connection::open(folder.path(&format!("{file}.gpkg"))).unwrap().execute_batch(&script).unwrap();
    }
    // As an export leaves it: in another order, and a tenth of a millimetre away.
    std::fs::copy(folder.path("b.gpkg"), folder.path("d.gpkg")).unwrap();
    let export = "UPDATE id SET fid = 1000 - fid, geom = CAST(substr(geom, 1, 21) || ?1 AS BLOB)";
    Connection::open(folder.path("d.gpkg")).unwrap().execute(export, [&1e-9_f64.to_be_bytes()]).unwrap();
    for (candidate, count) in [("b.gpkg", 3), ("c.gpkg", 2), ("d.gpkg", 3)] {
        let [quick, full] =
            [&KEY[..], &[KEY[0], KEY[1], "--all"]].map(|flags| compared(&folder, ["a.gpkg", candidate], flags));
        assert_eq!(
            (&quick["findings"], &quick["counts"], shown(&quick).len()),
            (&full["findings"], &full["counts"], count)
        );
        assert_eq!(quick["metrics"].is_null(), candidate != "c.gpkg");
    }
}

/// Two files with a table of fifty rows whose ids are even. `columns` follow the id and the key in each.
fn tables_edited_in_place(columns: [&str; 2], edit: &str) -> Folder {
    let folder = Folder::new();
    for ((file, columns), edit) in ["a.gpkg", "b.gpkg"].into_iter().zip(columns).zip(["", edit]) {
        let script = format!(
            "CREATE TABLE gpkg_contents (table_name, data_type); INSERT INTO gpkg_contents VALUES ('t', 'attributes');
            CREATE TABLE t (lot INTEGER, id TEXT, {columns});
            WITH RECURSIVE n(i) AS (SELECT 1 UNION SELECT i + 1 FROM n WHERE i < 50)
            INSERT INTO t SELECT 2 * i, 'k' || i, iif(i = 7, 7, 'oak') FROM n; {edit}"
        );
        Connection::open(folder.path(file)).unwrap().execute_batch(&script).unwrap();
    }
    folder
}

#[test]
fn no_edit_in_place_hides_behind_a_collation_a_type_or_a_gap_in_the_ids() {
    let (plain, loose) = ("kind TEXT, PRIMARY KEY (lot)", "kind TEXT COLLATE NOCASE, PRIMARY KEY (lot)");
    let types = ["kind NUMERIC, PRIMARY KEY (lot)", "kind VARCHAR, PRIMARY KEY (lot)"];
    let edits = [
        ([loose; 2], "UPDATE t SET kind = 'Oak' WHERE lot = 8", [0, 0, 1]),
        ([plain; 2], "UPDATE t SET kind = NULL WHERE lot = 100", [0, 0, 1]),
        (types, "UPDATE t SET kind = '007' WHERE lot = 14", [0, 0, 1]),
        ([plain; 2], "INSERT INTO t VALUES (-5, 'a', 'elm'), (9, 'b', 'ash'), (101, 'c', 'yew')", [3, 0, 0]),
        ([plain; 2], "DELETE FROM t WHERE lot IN (2, 50, 100)", [0, 3, 0]),
    ];
    for (columns, edit, [added, removed, modified]) in edits {
        let case = compared(&tables_edited_in_place(columns, edit), ["a.gpkg", "b.gpkg"], &KEY);
        let unchanged = 50 - removed - modified;
        let counts = json!({"added": added, "removed": removed, "modified": modified, "unchanged": unchanged});
        assert_eq!((&case["counts"], case["metrics"].is_null()), (&counts, true), "{edit}");
    }
}

#[test]
fn a_number_that_is_only_a_part_of_the_primary_key_is_compared() {
    let folder = tables_edited_in_place(["kind TEXT, PRIMARY KEY (lot, id)"; 2], "UPDATE t SET lot = 3 WHERE lot = 4");
    assert_eq!(compared(&folder, ["a.gpkg", "b.gpkg"], &KEY)["counts"]["modified"], 1);
}

pub(crate) fn shapefile(folder: &Folder, file: &str, description: &str) {
    let field = |table: TableWriterBuilder, name: &str| table.add_character_field(name.try_into().unwrap(), 20);
    let table = ["DESCRIPTIO", "note"].into_iter().fold(TableWriterBuilder::new(), field);
    let mut record = Record::default();
    record.insert("DESCRIPTIO".to_owned(), FieldValue::Character(Some(description.to_owned())));
    record.insert("note".to_owned(), FieldValue::Character(None));
    let writer = shapefile::Writer::from_path(folder.path(file), table).unwrap();
    writer.write_shapes_and_records([(&shapefile::Point::new(1_113_194.9, 0.0), &record)]).unwrap();
}

#[test]
fn a_field_that_a_shapefile_has_cut_is_ignored_by_its_full_name() {
    let folder = Folder::new();
    shapefile(&folder, "a.shp", "Akaa");
    shapefile(&folder, "b.shp", "Espoo");
    let verdict = |field| {
        let ignore = format!("--set=plugins.attributes.ignore={field}");
        compared(&folder, ["a.shp", "b.shp"], &["--set=reader.crs=EPSG:3857", &ignore])["verdict"].take()
    };
    assert_eq!(["described", "description"].map(verdict), ["review", "pass"]);
}

#[test]
fn a_shapefile_equals_its_source_and_says_which_sidecar_it_lacks() {
    let folder =
        Folder::new().with("a.geojson", points([(place(0.0, 0.0), json!({"Description": "Ähtäri", "note": ""}))]));
    shapefile(&folder, "b.shp", "Ähtäri");

    assert_wording(&folder.run(&["measure", "b.shp"]).stderr);
    let folder = folder.with("b.CPG", "utf8\r\n");
    assert_eq!(compared(&folder, ["a.geojson", "b.shp"], &["--set", "reader.crs=EPSG:3857"])["verdict"], "pass");
    std::fs::remove_file(folder.path("b.dbf")).unwrap();
    assert_wording(&folder.run(&["measure", "b.shp"]).stderr);
}

#[test]
fn bad_input_is_refused_with_its_cause() {
    assert_wording(&refusal("a.geojson", &BEFORE[..500]));
    assert_wording(&refusal("a.geojson", points([([35.0, 139.0], json!({}))])));
    assert_wording(&refusal("a.geojson", points([([385_000.0, 6_672_000.0], json!({}))])));
    assert_wording(&refusal("a.fgb", b"fgb\x03fgb\0\xff\xff\xff\xff"));
    assert_wording(&refusal("a.zip", "PK"));
    let output = Folder::new().with("a.geojson", BEFORE).run(&[&["measure", "a.geojson"], &KEY[..]].concat());
    assert_wording(&output.stderr);
}

#[test]
fn check_finds_a_ring_that_crosses_itself() {
    let ring = [(0.0, 0.0), (30.0, 15.0), (30.0, -5.0), (0.0, 10.0)].map(|(east, north)| place(east, north));
    let folder = Folder::new().with("a.geojson", json!({"type": "Polygon", "coordinates": [ring]}).to_string());
    assert_any!(defects(&folder, &["a.geojson"]), {"metric": "loop_m2", "value": 50});
}

#[test]
fn a_misspelt_layer_is_not_left_out_in_silence() {
    let folder = Folder::new();
    geopackage(&folder, "a.gpkg", &[("parcels", ""), ("roads", "")]);
    let measure = |layers| folder.run(&["measure", "a.gpkg", "--set", layers]);
    assert_wording(&measure("reader.layers=['parcels', 'raods']").stderr);
    assert_wording(&measure("reader.keys.raods=fid").stderr);
    assert_eq!(measure("reader.layers=['parcels', 'rivers']").code, 0);
}

#[test]
fn a_change_to_every_feature_does_not_crowd_a_rare_one_out_of_the_text() {
    let map = |day: &str, count: u32| {
        points((0..count).map(|id| (place(f64::from(id) * 10.0, 0.0), json!({"id": id, "edited": day}))))
    };
    let folder = Folder::new().with("a.geojson", map("Monday", 100)).with("b.geojson", map("Friday", 99));
    let printed = folder.run(&[&["compare", "a.geojson", "b.geojson"], &KEY[..]].concat()).stdout;
    assert_wording(&printed);
}
