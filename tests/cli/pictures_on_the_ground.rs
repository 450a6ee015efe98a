//! Pictures that have a place: by a world file, or as tiles.

use image::{Rgb, RgbImage, imageops};
use rusqlite::Connection;
use serde_json::Value;

use crate::pictures::{Bounds, paint, png};
use crate::support::{Folder, assert_fields, assert_says, shown};

/// It lies across the corner at which four tiles meet.
const POND: Bounds = [246, 251, 266, 261];
const ZOOM: u32 = 14;
/// The first of those tiles, which ends at the equator and at Greenwich.
const FIRST: u32 = (1 << (ZOOM - 1)) - 1;

fn fields(has_pond: bool) -> RgbImage {
    let mut picture =
        RgbImage::from_fn(512, 512, |x, y| Rgb([if (x / 50 + y / 70) % 2 == 0 { 200 } else { 170 }, 220, 150]));
    paint(&mut picture, if has_pond { POND } else { [0; 4] }, [40, 80, 200]);
    picture
}

/// Each with its column and its row from the north.
fn tiles(has_pond: bool) -> [(u32, u32, Vec<u8>); 4] {
    let whole = fields(has_pond);
    let tile = |x, y| png(imageops::crop_imm(&whole, 256 * x, 256 * y, 256, 256).to_image());
    [(0, 0), (1, 0), (0, 1), (1, 1)].map(|(x, y)| (FIRST + x, FIRST + y, tile(x, y)))
}

fn with_tiles(folder: Folder, name: &str, has_pond: bool) -> Folder {
    tiles(has_pond)
        .into_iter()
        .fold(folder, |folder, (x, y, file)| folder.with(&format!("{name}/{ZOOM}/{x}/{y}.png"), file))
}

fn assert_near(measured: &Value, exact: f64, tolerance: f64) {
    assert!((measured.as_f64().unwrap() - exact).abs() <= tolerance, "{measured} is not {exact}");
}

#[test]
fn a_world_file_gives_a_patch_its_place_and_its_square_metres() {
    // The middle of the pond lies on the central meridian of UTM zone 32, at the equator.
    let world = |west: f64| format!("2\n0\n0\n-2\n{}\n511\n", west + 1.0);
    let folder = Folder::new().with("a.png", png(fields(true))).with("b.png", png(fields(false)));
    let folder = folder.with("a.pgw", world(499_488.0)).with("b.pgw", world(499_488.0));
    let words = ["compare", "a.png", "b.png", "--set=reader.crs=EPSG:32632"];
    let metrics =
        folder.json(&[&words[..], &["--changes=changes.geojson"]].concat())["cases"][0]["objects"][0]["metrics"].take();
    assert_near(&metrics["area_m2"], 800.0 / 0.9996_f64.powi(2), 0.5);
    assert_near(&metrics["longitude_deg"], 9.0, 1e-6);
    assert_near(&metrics["latitude_deg"], 0.0, 1e-6);
    let layer: Value = serde_json::from_slice(&std::fs::read(folder.path("changes.geojson")).unwrap()).unwrap();
    let ring = layer["features"][0]["geometry"]["coordinates"][0][0].as_array().unwrap();
    ring.iter()
        .for_each(|corner| assert_near(&corner[0].as_f64().map(|x| (x - 9.0).abs()).into(), 20.0 / 111_275.0, 1e-7));

    let without_crs = folder.json(&words[..3])["cases"][0]["objects"][0]["metrics"].take();
    assert_fields!(without_crs, {"area_m2": 800.0, "longitude_deg": null});
    let ignored = folder.json(&[&words[..], &["--set=reader.ignore_ground=[[8.9, -0.1, 9.1, 0.1]]"]].concat());
    assert_eq!(ignored["verdict"], "pass");

    let folder = folder.with("b.png", png(fields(true))).with("b.pgw", world(499_494.0));
    assert_fields!(folder.json(&words)["cases"][0]["findings"], [{"metric": "frame_change_px", "value": 3.0}]);
    std::fs::remove_file(folder.path("b.pgw")).unwrap();
    assert_fields!(folder.json(&words)["cases"][0]["findings"], [{"metric": "header_changed", "kind": "gone"}]);
}

#[test]
fn a_patch_is_one_across_the_edges_of_tiles_in_a_folder_and_in_mbtiles() {
    let folder = with_tiles(with_tiles(Folder::new(), "old", true), "new", false);
    let file = Connection::open(folder.path("new.mbtiles")).unwrap();
    let tables = "CREATE TABLE metadata (name, value); INSERT INTO metadata VALUES ('format', 'png');
        CREATE TABLE tiles (zoom_level, tile_column, tile_row, tile_data)";
    file.execute_batch(tables).unwrap();
    for (x, y, tile) in tiles(false) {
        file.execute("INSERT INTO tiles VALUES (?, ?, ?, ?)", (ZOOM, x, (1 << ZOOM) - 1 - y, tile)).unwrap();
    }
    drop(file);

    for candidate in ["new", "new.mbtiles"] {
        let case = folder.json(&["compare", "old", candidate, "--changes=changes.gpkg"])["cases"][0].take();
        let bounds = POND.map(|edge| f64::from(256 * FIRST + edge));
        assert_fields!(case["findings"][0], {"metric": "area_px", "value": 200.0, "layer": "zoom 14", "box": bounds});
        assert_eq!(case["counts"]["modified"], 1);
        // A pixel is square in Mercator, and a degree of latitude is shorter than one of longitude at the equator.
        let pixel_m = 40_075_016.7 / f64::from(256 << ZOOM);
        assert_near(&case["objects"][0]["metrics"]["area_m2"], 200.0 * pixel_m * pixel_m * 0.993_306, 20.0);
        assert_near(&case["objects"][0]["metrics"]["latitude_deg"], 0.0, 1e-9);
        let changes = Connection::open(folder.path("changes.gpkg")).unwrap();
        assert_eq!(changes.query_one("SELECT count(geom) FROM imvar_after", [], |row| row.get(0)), Ok(1));
    }
    assert_eq!(folder.json(&["compare", "new", "new.mbtiles"])["verdict"], "pass");
}

#[test]
fn a_tile_that_is_missing_or_cut_off_and_another_file_are_noticed() {
    let folder = with_tiles(with_tiles(Folder::new(), "old", true), "new", true);
    let case = |folder: &Folder| folder.json(&["compare", "old", "new"])["cases"][0].take();
    assert_eq!(case(&folder)["verdict"], "pass");

    let (x, y, file) = &tiles(true)[3];
    let name = format!("new/{ZOOM}/{x}/{y}.png");
    let folder = folder.with(&name, &file[..file.len() / 2]);
    assert_says(case(&folder)["error"].as_str().unwrap(), &format!("{y}.png"));

    std::fs::remove_file(folder.path(&name)).unwrap();
    let found = shown(&case(&folder.with("new/metadata.json", "{}")));
    let has = |metric: &str, kind: &str, value: f64| {
        found.iter().any(|it| it["metric"] == metric && it["kind"] == kind && it["value"] == value)
    };
    assert!(found.len() == 2 && has("area_px", "gone", 65_536.0) && has("header_changed", "new", 1.0), "{found:?}");
}
