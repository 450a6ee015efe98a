//! Coordinate systems, on a machine without GDAL. `.ci/systems` holds them against PROJ.

use serde_json::{Value, json};

use crate::maps::points;
use crate::support::{Folder, Output, assert_any, assert_fields, assert_wording, shown, worded};

fn well(crs: &str, place: &[f64]) -> String {
    let mut map: serde_json::Value = serde_json::from_str(&points([([0.0; 2], json!({"id": 1}))])).unwrap();
    map["features"][0]["geometry"]["coordinates"] = json!(place);
    map["crs"] = json!({"properties": {"name": crs}});
    map.to_string()
}

fn compare(before: &str, after: &str, flags: &[&str]) -> Output {
    let folder = Folder::new().with("a.geojson", before).with("b.geojson", after);
    folder.run_alone(&[&["compare", "a.geojson", "b.geojson", "--set=reader.key=id"], flags].concat())
}

fn findings(before: &str, after: &str, flags: &[&str]) -> Vec<Value> {
    let report: Value =
        serde_json::from_str(&compare(before, after, &[flags, &["--format=json"]].concat()).stdout).unwrap();
    shown(&report["cases"][0])
}

#[test]
fn one_system_is_compared_in_itself_whether_or_not_it_is_known() {
    let site = r#"LOCAL_CS["Mine",UNIT["foot",0.3048]]"#;
    for (crs, step, metres) in [("EPSG:26718", 2.0, 2.0), ("EPSG:27200", 2.0, 2.0), (site, 100.0, 30.5)] {
        let [x, y] = if crs == "EPSG:27200" { [2.6e6, 6.1e6] } else { [6e5, 4.5e6] };
        assert_any!(findings(&well(crs, &[x, y]), &well(crs, &[x + step, y]), &[]), {"kind": "moved", "value": metres});
        assert_eq!(compare(&well(crs, &[x, y]), &well(crs, &[x, y]), &[]).code, 0);
    }
}

#[test]
fn degrees_of_an_unknown_code_are_not_taken_for_metres() {
    assert_eq!(compare(&well("EPSG:99999", &[24.0, 60.0]), &well("EPSG:99999", &[24.001, 60.0]), &[]).code, 1);
}

#[test]
fn two_spellings_of_one_system_get_no_datum_shift() {
    let esri = r#"PROJCS["SAD_1969_UTM_Zone_23S",GEOGCS["GCS_South_American_1969",DATUM["D_South_American_1969",
        SPHEROID["GRS_1967_Truncated",6378160.0,298.25]],PRIMEM["Greenwich",0.0],UNIT["Degree",0.0174532925199433]],
        PROJECTION["Transverse_Mercator"],PARAMETER["False_Easting",500000.0],PARAMETER["False_Northing",10000000.0],
        PARAMETER["Central_Meridian",-45.0],PARAMETER["Scale_Factor",0.9996],UNIT["Meter",1.0]]"#;
    assert_fields!(findings(&well(esri, &[4e5, 7.4e6]), &well("EPSG:29193", &[4e5, 7.4e6]), &[]), []);
}

#[test]
fn a_datum_is_never_guessed_and_a_given_shift_wins() {
    let relabelled = compare(&well("EPSG:28355", &[3.2e5, 5.81e6]), &well("EPSG:7855", &[3.2e5, 5.81e6]), &[]);
    assert_eq!(relabelled.code, 2);
    assert_wording(&(relabelled.stdout + &relabelled.stderr));

    // On the equator, a shift along the earth's axis is one to the north.
    let (greek, world) = (well("EPSG:4121", &[24.0, 0.0]), well("EPSG:4326", &[24.0, 0.0]));
    assert_any!(worded(findings(&world, &greek, &["--set=reader.towgs84='0,0,30'"])), {"kind": "moved", "value": 30});
}

#[test]
fn another_system_is_said_even_if_nothing_moved() {
    let folder = Folder::new()
        .with("a.geojson", well("EPSG:4326", &[15.0, 0.0]))
        .with("b.geojson", well("EPSG:32633", &[5e5, 0.0]));
    let case = folder.json(&["compare", "a.geojson", "b.geojson"])["cases"][0].take();
    let finding = &case["findings"][0];
    assert_eq!(
        [&case["verdict"], &finding["metric"], &finding["new"]],
        ["pass", "crs_changed", "WGS 84 / UTM zone 33N"]
    );
}

#[test]
fn heights_have_their_unit_and_their_datum() {
    let at = |datum: &str, unit: f64, height| {
        let flat = r#"PROJCS["x",AUTHORITY["EPSG","2263"]]"#;
        well(
            &format!(r#"COMPD_CS["x",{flat},VERT_CS["h",VERT_DATUM["{datum}",2005],UNIT["u",{unit}]]]"#),
            &[1e6, 2e5, height],
        )
    };
    let feet = at("NAVD88", 0.3048, 100.0);
    assert_any!(worded(findings(&feet, &at("NAVD88", 1.0, 100.0), &[])), {"value": 69.5});
    assert_eq!(compare(&feet, &at("NAVD88", 1.0, 30.48), &[]).code, 0);
    assert_any!(findings(&feet, &at("NGVD29", 0.3048, 100.0), &[]), {"old": "NAVD88", "new": "NGVD29"});
}
