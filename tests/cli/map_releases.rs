//! What a team asks before it signs a release off: values, topology, and all that a file holds.

use rusqlite::Connection;
use serde_json::{Value, json};

use crate::maps::{KEY, changes, compared, geopackage, place, points};
use crate::support::{Folder, assert_fields, assert_wording, shown, worded};

fn map(kind: &str, paths: &[&[(f64, f64)]]) -> String {
    let feature = |(path, id): (&&[(f64, f64)], u32)| {
        let path: Vec<_> = path.iter().map(|&(east, north)| place(east, north)).collect();
        let coordinates = if kind == "Polygon" { json!([path]) } else { json!(path) };
        json!({"type": "Feature", "properties": {"id": id}, "geometry": {"type": kind, "coordinates": coordinates}})
    };
    json!({"type": "FeatureCollection", "features": paths.iter().zip(1..).map(feature).collect::<Vec<_>>()}).to_string()
}

fn plot(west: f64, south: f64, east: f64, north: f64) -> [(f64, f64); 5] {
    [(west, south), (east, south), (east, north), (west, north), (west, south)]
}

fn well(properties: &str) -> String {
    points([(place(0.0, 0.0), json!("?"))]).replace("\"?\"", properties)
}

#[test]
fn a_long_id_keeps_its_digits_and_json_may_be_spaced_anyhow() {
    let differ = |old, new| !changes(&well(old), &well(new), &[]).is_empty();
    assert!(differ(r#"{"cell": 1234567890123456}"#, r#"{"cell": 1234567890123460.0}"#));
    assert!(differ(r#"{"cell": 18446744073709551611}"#, r#"{"cell": 18446744073709551612}"#));
    assert!(!differ(r#"{"tags": {"b":1,"a":[2]}}"#, r#"{"tags": "{ \"a\": [ 2 ], \"b\": 1 }"}"#));
    assert!(!differ(r#"{"depth": NaN}"#, r#"{"depth": null}"#));
}

#[test]
fn a_computed_number_may_differ_in_its_twelfth_digit_and_money_may_not() {
    let differ = |old: f64, new: f64| {
        let [old, new] = [old, new].map(|number| well(&json!({"number": number}).to_string()));
        !changes(&old, &new, &[]).is_empty()
    };
    assert!(!differ(1_200.185_714_285_7, 1_200.185_714_289_3));
    assert!(differ(1_200.185_714, 1_200.185_715) && differ(1_234_567_890.12, 1_234_567_890.13));
}

#[test]
fn a_line_that_runs_the_other_way_needs_review() {
    let [there, back] = [[(0.0, 0.0), (50.0, 0.0)], [(50.0, 0.0), (0.0, 0.0)]].map(|line| map("LineString", &[&line]));
    assert_fields!(changes(&there, &back, &[]), [{"metric": "line_reversed", "severity": "review"}]);
}

#[test]
fn json_is_a_map_wherever_its_type_stands() {
    let zones = |east| {
        let long = json!({"note": "x".repeat(9000)});
        format!(
            r#"{{"properties": {long}, "geometry": {{"coordinates": [{east}, 0], "type": "Point"}}, "type": "Feature"}}"#
        )
    };
    let folder =
        Folder::new().with("old/a.json", zones(1)).with("new/a.json", zones(2)).with("new/b.json", "{\"type\": 1}");
    let cases = folder.with("old/b.json", "{\"type\": 1}").json(&["compare", "old", "new"])["cases"].take();
    assert_eq!((cases.as_array().unwrap().len(), &cases[0]["verdict"]), (1, &json!("review")));
}

#[test]
fn features_that_stayed_are_not_blamed_for_a_shift_of_the_others() {
    let wells = |shift: f64| {
        points((0..20).map(|n| (place(f64::from(n) * 50.0 + if n < 5 { 0.0 } else { shift }, 0.0), json!({"id": n}))))
    };
    assert_fields!(worded(changes(&wells(0.0), &wells(3.0), &KEY)), [{"metric": "layer_shift_m", "value": 3}]);
}

#[test]
fn a_renamed_field_is_compared_and_a_new_key_is_said_as_that() {
    let (before, after) = (well(r#"{"id": 1, "owner": "Aho"}"#), well(r#"{"id": 1, "holder": "Oja"}"#));
    assert_fields!(changes(&before, &after, &["--set=reader.renamed.owner=holder"]), [{"field": "holder", "old": "Aho", "new": "Oja"}]);
    let found = changes(&before, &well(r#"{"id": 7, "owner": "Aho"}"#), &KEY);
    assert_fields!(found, [{"metric": "key_changed", "object": "1"}, {"metric": "key_changed", "object": "7"}]);
}

#[test]
fn geometry_that_is_newly_invalid_needs_review() {
    let square = plot(0.0, 0.0, 50.0, 50.0);
    let spiked = [&square[..2], &[(50.3, 0.0), square[1]], &square[2..]].concat();
    let [square, spiked] = [&square[..], &spiked].map(|ring| map("Polygon", &[ring]));
    let verdict = |before: &str| {
        compared(&Folder::new().with("a.json", before).with("b.json", &spiked), ["a.json", "b.json"], &[])["verdict"]
            .take()
    };
    assert_eq!([verdict(&square), verdict(&spiked)], ["review", "pass"]);
}

#[test]
fn a_profile_asks_for_no_gaps_no_overlaps_and_no_dangles() {
    let around = [plot(0., 0., 30., 10.), plot(0., 10., 10., 20.), plot(12., 10., 30., 20.), plot(0., 19., 30., 30.)];
    let roads: [&[_]; 2] = [&plot(0.0, 0.0, 50.0, 50.0), &[(25.0, 0.0), (25.0, 49.0)]];
    let folder = Folder::new().with("plots.geojson", map("Polygon", &around.each_ref().map(|it| &it[..])));
    let folder = folder.with("roads.geojson", map("LineString", &roads));
    let found = |file, rule: &str| {
        let checked = folder.json(&["check", file, &format!("--set=plugins.coverage.{rule}")]);
        checked["files"][0]["findings"]
            .as_array()
            .unwrap()
            .iter()
            .map(|it| it["value"].as_f64().unwrap().round())
            .collect::<Vec<_>>()
    };
    assert_eq!(found("plots.geojson", "no_gaps=plots"), [18.0]);
    assert_eq!(found("plots.geojson", "no_overlaps=*"), [10.0, 18.0]);
    assert_eq!(found("roads.geojson", "no_dangles=*"), [1.0]);
    assert_eq!(folder.run(&["check", "plots.geojson", "roads.geojson"]).code, 0);
    assert_wording(&folder.run(&["check", "plots.geojson", "--set=plugins.coverage.no_gaps=plot"]).stderr);
}

#[test]
fn a_rule_for_a_layer_holds_in_a_comparison_unless_the_baseline_breaks_it_too() {
    let plots = |west: f64| map("Polygon", &[&plot(0., 0., 10., 10.), &plot(west, 0., west + 10., 10.)]);
    let folder = Folder::new().with("apart.geojson", plots(20.0)).with("over.geojson", plots(5.0));
    let severity = |baseline: &str, settings: &[&str]| {
        let case = compared(&folder, [baseline, "over.geojson"], settings);
        let mut findings = case["findings"].as_array().unwrap().iter();
        findings.find(|finding| finding["metric"] == "shared_area_m2").map(|finding| finding["severity"].clone())
    };
    let (rule, only_check) = ("--set=plugins.coverage.no_overlaps=*", "--set=plugins.coverage.compare=false");
    assert_eq!(severity("apart.geojson", &[rule]), Some("review".into()));
    assert_eq!(severity("over.geojson", &[rule]), Some("note".into()));
    assert_eq!([severity("apart.geojson", &[]), severity("apart.geojson", &[rule, only_check])], [None, None]);
}

fn polygon_blob(ring: &[(f64, f64)]) -> Vec<u8> {
    let numbers = ring.iter().flat_map(|&(east, north)| place(east, north)).flat_map(f64::to_le_bytes);
    b"GP\0\x01\x01\0\0\0\x01\x03\0\0\0\x01\0\0\0\x05\0\0\0".iter().copied().chain(numbers).collect()
}

#[test]
fn a_gap_towards_a_row_that_was_not_edited_is_found_by_the_quick_reading() {
    let folder = Folder::new();
    for (file, gap) in [("a.gpkg", 0.0), ("b.gpkg", 0.4)] {
        geopackage(&folder, file, &[("id", "well")]);
        let file = Connection::open(folder.path(file)).unwrap();
        for n in 2..40 {
            let west = f64::from(n) * 20.0;
            let ring = plot(west + if n == 9 { gap } else { 0.0 }, 0.0, west + 20.0, 20.0);
            file.execute("INSERT INTO id VALUES (?1, ?2, ?1)", (n, polygon_blob(&ring))).unwrap();
        }
    }
    let [quick, full] =
        [&KEY[..], &[KEY[0], KEY[1], "--all"]].map(|flags| compared(&folder, ["a.gpkg", "b.gpkg"], flags));
    assert_fields!(shown(&quick), [{"metric": "gap_m", "object": "9", "part": "8", "value": 0.4}]);
    assert_eq!(
        (&quick["findings"], &quick["counts"], &quick["metrics"]),
        (&full["findings"], &full["counts"], &Value::Null)
    );
}

#[test]
fn the_changes_as_a_geopackage_have_both_shapes_and_values_and_replace_no_map() {
    let before = map("Polygon", &[&plot(0.0, 0.0, 10.0, 10.0)]).replace("\"id\":1", "\"id\":1,\"use\":\"farm\"");
    let after = map("Polygon", &[&plot(0.0, 0.0, 20.0, 10.0)]).replace("\"id\":1", "\"id\":1,\"use\":\"school\"");
    let folder = Folder::new().with("a.geojson", before).with("b.geojson", after);
    geopackage(&folder, "map.gpkg", &[("wells", "dry")]);
    let write = |file| folder.run(&["compare", "a.geojson", "b.geojson", KEY[0], KEY[1], "--changes", file]).code;
    assert_eq!(["out.gpkg", "out.gpkg", "map.gpkg"].map(write), [1, 1, 2]);

    let area = |layer: &str| {
        folder.json(&["measure", "out.gpkg", &format!("--set=reader.layers={layer}")])["files"][0]["metrics"]["area_m2"]
            .as_f64()
            .unwrap()
            .round()
    };
    assert_eq!([area("imvar_before"), area("imvar_after")].map(|it| it as u32), [100, 200]);
    let query = "SELECT old || ' ' || new FROM imvar_findings WHERE field = 'use'";
    let values: String =
        Connection::open(folder.path("out.gpkg")).unwrap().query_row(query, [], |row| row.get(0)).unwrap();
    assert_eq!(values, "farm school");
}
