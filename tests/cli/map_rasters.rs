//! Rasters of classes and of heights. `.ci/maps` has GDAL write them in its other layouts.

use std::io::Cursor;

use tiff::encoder::{TiffEncoder, TiffValue, colortype};
use tiff::tags::Tag;

use serde_json::Value;

use crate::maps::compared;
use crate::support::{Folder, assert_any, assert_fields, assert_wording, refusal, shown, worded};

const SIDE: u32 = 100;

#[derive(Clone, Copy)]
struct Grid {
    west: f64,
    cell: f64,
    nodata: &'static str,
}

const GRID: Grid = Grid { west: 500_000.0, cell: 10.0, nodata: "0" };

fn raster<C: colortype::ColorType>(grid: Grid, value: impl Fn(u32, u32) -> C::Inner) -> Vec<u8>
where
    [C::Inner]: TiffValue,
{
    let mut bytes = Cursor::new(Vec::new());
    let mut file = TiffEncoder::new(&mut bytes).unwrap();
    let mut image = file.new_image::<C>(SIDE, SIDE).unwrap();
    image.rows_per_strip(7).unwrap();
    place(image.encoder(), grid);
    image.write_data(&(0..SIDE * SIDE).map(|at| value(at % SIDE, at / SIDE)).collect::<Vec<_>>()).unwrap();
    bytes.into_inner()
}

fn place<K: tiff::encoder::TiffKind>(tags: &mut tiff::encoder::DirectoryEncoder<&mut Cursor<Vec<u8>>, K>, grid: Grid) {
    tags.write_tag(Tag::ModelPixelScaleTag, &[grid.cell, grid.cell, 0.0][..]).unwrap();
    tags.write_tag(Tag::ModelTiepointTag, &[0.0, 0.0, 0.0, grid.west, 5_540_000.0, 0.0][..]).unwrap();
    tags.write_tag(Tag::GeoKeyDirectoryTag, &[1_u16, 1, 0, 2, 1024, 0, 1, 1, 3072, 0, 1, 25832][..]).unwrap();
    tags.write_tag(Tag::GdalNodata, grid.nodata).unwrap();
}

fn classes(grid: Grid, class: impl Fn(u32, u32) -> u8) -> Vec<u8> {
    raster::<colortype::Gray8>(grid, class)
}

fn heights(height: impl Fn(u32, u32) -> f32) -> Vec<u8> {
    raster::<colortype::Gray32Float>(Grid { nodata: "-9999.9", ..GRID }, height)
}

fn changes(before: Vec<u8>, after: Vec<u8>, flags: &[&str]) -> Vec<Value> {
    shown(&compared(&Folder::new().with("a.tif", before).with("b.tif", after), ["a.tif", "b.tif"], flags))
}

#[test]
fn classes_have_their_patches_their_turns_and_their_areas() {
    let is_ring = |x, y| (10..15).contains(&x) && (5..10).contains(&y) && (x, y) != (12, 7);
    let after = classes(GRID, |x, y| if is_ring(x, y) || (x, y) == (70, 70) { 2 } else { 1 });
    let folder = Folder::new().with("a.tif", classes(GRID, |_, _| 1)).with("b.tif", &after);
    assert_fields!(worded(changes(classes(GRID, |_, _| 1), after, &[])), [
        {"object": "patch 1", "kind": "reclassed", "value": 2400},
        {"object": "patch 2", "kind": "reclassed", "value": 100},
        {"metric": "turned_m2", "value": 2500},
        {"metric": "class_change_m2", "part": "class 1", "value": -2500},
        {"metric": "class_change_m2", "part": "class 2", "value": 2500},
    ]);
    folder.run(&["compare", "a.tif", "b.tif", "--changes", "out.geojson"]);
    let drawn = folder.json(&["measure", "out.geojson"])["files"][0]["objects"][0]["metrics"]["area_m2"].take();
    assert_eq!((drawn.as_f64().unwrap() * 0.9996 * 0.9996).round() as u32, 2400);
}

#[test]
fn heights_have_a_tolerance_a_volume_and_cells_without_data() {
    let slope = |x: u32, _| x as f32;
    let edited = |x, y| match (x, y) {
        (20..30, 40..50) => slope(x, y) + 8.0,
        (0, 0) => -9999.9,
        _ => slope(x, y) + 0.01,
    };
    let found = changes(heights(slope), heights(edited), &[]);
    assert_fields!(worded(found), [{"kind": "heights changed", "value": 10_000}, {"kind": "data lost", "value": 100}]);
    assert_eq!(changes(heights(slope), heights(edited), &["--set=reader.cell_tolerance=9"]).len(), 1);
    // An index between 0 and 1 is no height in metres.
    assert_eq!(changes(heights(|x, _| x as f32 / 100.0), heights(|x, _| x as f32 / 100.0 + 0.04), &[]).len(), 1);
}

#[test]
fn a_grid_that_differs_is_a_finding_however_little() {
    let found = |grid| changes(classes(GRID, |_, _| 1), classes(grid, |_, _| 1), &[]);
    assert_fields!(found(GRID), []);
    assert_any!(worded(found(Grid { west: 505_000.0, ..GRID })), {"object": "extent", "kind": "moved", "value": 5002});
    assert_any!(found(Grid { west: 500_000.2, ..GRID }), {"old": "(500000, 5540000)", "new": "(500000.2, 5540000)"});
    assert_any!(found(Grid { cell: 30.0, ..GRID }), {"field": "cell size", "old": "10 × 10", "new": "30 × 30"});
    assert_any!(worded(found(Grid { nodata: "255", ..GRID })), {"metric": "attribute_changed", "field": "nodata"});
}

#[test]
fn a_raster_that_moved_by_whole_cells_is_compared_where_both_have_cells() {
    let class = |x: u32, y| if (x, y) == (50, 50) { 9 } else { 1 + (x % 5) as u8 };
    let before = classes(GRID, |x, _| class(x, 0));
    for (cells, west) in [(7, 500_070.0), (-7, 499_930.0)] {
        let after = classes(Grid { west, ..GRID }, |x, y| class(x.saturating_add_signed(cells), y));
        let found = changes(before.clone(), after, &[]);
        let patches: Vec<_> = found.iter().filter(|finding| finding["metric"] == "patch_m2").collect();
        assert_fields!(patches, [{"value": 100, "old": 1, "new": 9}]);
        assert_any!(found, {"metric": "grid_changed", "field": "origin"});
    }
}

#[test]
fn a_fill_value_hides_no_change_of_small_values() {
    for (nodata, fill) in [("-1", -9999.0), ("-3.40282e+38", f32::MIN)] {
        let index = |scale: f32| {
            let value = |x: u32, y| if y == 0 { fill } else { x as f32 * scale };
            raster::<colortype::Gray32Float>(Grid { nodata, ..GRID }, value)
        };
        assert_fields!(changes(index(0.0004), index(0.0), &[]), [{"kind": "heights changed"}]);
    }
}

#[test]
fn a_raster_that_is_cut_off_is_an_error() {
    let mut bytes = classes(GRID, |_, _| 1);
    let strips = bytes.windows(8).position(|it| it == [0x11, 1, 4, 0, 15, 0, 0, 0]).unwrap();
    let offsets = u32::from_le_bytes(bytes[strips + 8..strips + 12].try_into().unwrap()) as usize;
    bytes[offsets + 3] = 1;
    assert_wording(&refusal("a.tif", bytes));
}
