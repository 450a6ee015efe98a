//! CSV files as maps.

use serde_json::{Value, json};

use crate::map_files::{passing, save};
use crate::maps::points;
use crate::support::{Folder, assert_fields, assert_wording, between, refusal};

const WELLS: &str = "id,name,depth,lon,lat\n01,Mühle,2.5,9.1,50\n02,12\" pipe,,9.2,50\n";

fn against_wells(candidate: impl AsRef<[u8]>) -> Vec<Value> {
    between(("a.csv", WELLS), ("b.csv", candidate), &[])
}

#[test]
fn a_table_is_the_same_however_it_is_saved() {
    let latin_1: Vec<_> = WELLS.chars().map(|letter| letter as u8).collect();
    assert_fields!(against_wells(latin_1), []);
    for saved in [
        format!("\u{feff}{},,,,\n\n", WELLS.replace('\n', "\r\n")),
        format!("sep=;\n{}", WELLS.replace(',', ";").replace('.', ",")),
        WELLS.replace(',', "\t").replace("2.5", "2.50").replace("Mühle", "Mühle\0\0"),
        "ID,Name,Depth,WKT\n01,Mühle,2.5,POINT (9.1 50)\n02,\"12\"\" pipe\",,\"{\"\"type\"\":\"\"Point\"\",\"\"coordinates\"\":[9.2,50]}\"".to_owned(),
        WELLS.replace("lon,lat", "geom").replace("9.1,50", "0101000020E610000033333333333322400000000000004940").replace("9.2,50", "SRID=4326;POINT(9.2 50)"),
    ] {
        assert_fields!(against_wells(saved), []);
    }
    let typed =
        [(9.1, json!({"id": "01", "name": "Mühle", "depth": 2.5})), (9.2, json!({"id": "02", "name": "12\" pipe"}))];
    assert_fields!(
        between(("a.csv", WELLS), ("b.geojson", points(typed.map(|(lon, values)| ([lon, 50.0], values)))), &[]),
        []
    );
}

#[test]
fn each_character_of_a_table_counts() {
    let sample = "Wells\nid,part,geom,label,lon,lat\n01,1.9,POINT(9 50),POINT(9 51),9,50\n02,1.10,,,,\n";
    let without = |(index, _): (usize, char)| (index.to_string(), [&sample[..index], &sample[index + 1..]].concat());
    let mut cases: Vec<_> = sample.char_indices().filter(|(_, letter)| letter.is_alphanumeric()).map(without).collect();
    cases.push(("a column".to_owned(), sample.replace("lat\n", "lat,more\n").replace("50\n", "50,1\n")));
    let write = |folder: &Folder, stem: &str, changed: Option<&String>| {
        save(folder, &format!("{stem}.csv"), changed.map_or(sample, String::as_str));
    };
    assert_eq!(passing(&cases, write), [""; 0]);
}

#[test]
fn a_prj_gives_the_crs() {
    let folder =
        Folder::new().with("a.csv", "x,y\n15,0\n").with("b.csv", "x,y\n500000,0\n").with("b.prj", "EPSG:32633");
    assert_eq!(folder.run_alone(&["compare", "a.csv", "b.csv"]).code, 0);
}

#[test]
fn a_row_that_cannot_be_read_is_an_error_at_its_line() {
    for row in ["9,50,tested, not safe\n", "9,50,\"open\n9,51,shut\n", "9,5", "ca. 9,50,a\n", "9,,a\n"] {
        assert_wording(&refusal("a.csv", format!("lon,lat,state\n\n{row}")));
    }
    assert_wording(&refusal("a.csv", "wkt\n\"LINESTRING(9 50,9 5\"\n"));
}
