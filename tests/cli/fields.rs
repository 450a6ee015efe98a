//! What a finding says as data, so that no program has to read its message.

use serde_json::{Value, json};

use crate::support::{Folder, compare};

const PANEL: &str = "<g id='panel'><path d='M0 0H300L340 500H0Z'/><text x='90' y='200'>Cut 2 from fabric</text></g>";

/// These keys of the first finding of a metric. One that is left out reads as "absent", to tell it from null.
fn facts(case: &Value, metric: &str, keys: &[&str]) -> Value {
    let finding = case["findings"].as_array().unwrap().iter().find(|it| it["metric"] == metric);
    let finding = finding.unwrap_or_else(|| panic!("no {metric} in {case}"));
    keys.iter().map(|key| finding.get(key).cloned().unwrap_or("absent".into())).collect()
}

fn change(case: &Value, metric: &str) -> Value {
    facts(case, metric, &["field", "old", "new"])
}

/// Rectangles side by side, from one thousandth of a degree to another.
fn parcels(features: &[(u8, u8, Value)]) -> String {
    let feature = |(from, to, properties): &(u8, u8, Value)| {
        let [west, east] = [from, to].map(|step| 10.0 + f64::from(*step) / 1000.0);
        let ring = [[west, 0.0], [east, 0.0], [east, 0.001], [west, 0.001], [west, 0.0]];
        json!({"type": "Feature", "properties": properties, "geometry": {"type": "Polygon", "coordinates": [ring]}})
    };
    json!({"type": "FeatureCollection", "features": features.iter().map(feature).collect::<Vec<_>>()}).to_string()
}

fn compare_maps(before: &[(u8, u8, Value)], after: &[(u8, u8, Value)]) -> Value {
    let folder = Folder::new().with("a.geojson", parcels(before)).with("b.geojson", parcels(after));
    folder.json(&["compare", "a.geojson", "b.geojson", "--set", "reader.key=id"])["cases"][0].take()
}

#[test]
fn a_value_of_a_map_is_whole_and_keeps_its_type() {
    let long = "a long remark, ".repeat(20);
    for (old, new) in [
        (json!(long), json!(format!("{long}and more"))),
        (json!(9_007_199_254_740_993_i64), json!(7)),
        (json!(0.25), Value::Null),
        (Value::Null, json!(true)),
    ] {
        let [before, after] = [&old, &new].map(|value| {
            [
                (0, 1, json!({"id": 17, "it": value})),
                (2, 3, json!({"id": 18, "it": if old.is_null() { &new } else { &old }})),
            ]
        });
        let case = compare_maps(&before, &after);
        assert_eq!(facts(&case, "attribute_changed", &["key", "field", "old", "new"]), json!([17, "it", old, new]));
    }
    let case = compare_maps(&[(0, 1, json!({"id": 1, "use": "farm"}))], &[(0, 1, json!({"id": 1}))]);
    assert_eq!(change(&case, "field_dropped"), json!(["use", "text", null]));
}

#[test]
fn a_split_names_every_part_and_each_part_its_whole() {
    let parts: Vec<_> = (0..8).map(|n| (n, n + 1, json!({"id": format!("p{n}")}))).collect();
    let case = compare_maps(&[(0, 8, json!({"id": "whole"}))], &parts);
    let members = |key: &str| {
        let mut findings = case["findings"].as_array().unwrap().iter();
        findings.find(|it| it["key"] == key && it["metric"] == "split_into").unwrap()["members"].clone()
    };
    assert_eq!(members("whole"), parts.iter().map(|part| part.2["id"].clone()).collect::<Value>());
    assert_eq!(members("p7"), json!(["whole"]));
}

#[test]
fn a_pattern_gives_its_values_and_the_way_that_a_line_moved() {
    let edited = |from, to| compare(PANEL, &PANEL.replace(from, to), &[]);
    assert_eq!(change(&edited("fabric", "lining"), "cutting_changed"), json!(["material", "fabric", "lining"]));
    assert_eq!(change(&edited("Cut 2", "Cut 1"), "cut_quantity_change"), json!(["cut_quantity", 2.0, 1.0]));
    for (outline, direction) in [("500H200L190 497L180 500H0", "in"), ("500H200L190 503L180 500H0", "out")] {
        assert_eq!(facts(&edited("500H0", outline), "deviation_mm", &["direction"]), json!([direction]));
    }
}

#[test]
fn a_text_of_no_piece_gives_both_versions() {
    let [before, after] = ["80", "95"].map(|it| format!("{PANEL}<text x='1500' y='1500'>Elastic {it} cm</text>"));
    assert_eq!(
        change(&compare(&before, &after, &[]), "rest_changed"),
        json!(["text", "Elastic 80 cm", "Elastic 95 cm"])
    );
}

#[test]
fn a_defect_that_the_baseline_has_gives_both_amounts() {
    let case = compare(PANEL, &PANEL.replace("340", "350"), &["--set=plugins.area.area_mm2.max=1000"]);
    assert_eq!(change(&case, "area_mm2"), json!(["area_mm2", 160_000.0, 162_500.0]));
}
