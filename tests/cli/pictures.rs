//! Pictures: what passes, what is found, and the formats that they come in.

use std::io::Cursor;

use image::imageops::{self, FilterType};
use image::{DynamicImage, ImageFormat, Rgb, RgbImage, Rgba, RgbaImage};
use serde_json::{Value, json};

use crate::support::{Folder, assert_fields, assert_says, between, refusal, shown};

const FIXTURES: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/fixtures/pictures");
const LAND: [u8; 3] = [242, 239, 233];
const WATER: [u8; 3] = [170, 211, 223];
const HOUSE: [u8; 3] = [170, 130, 100];
const PARK: [u8; 3] = [173, 209, 158];

/// Left, top, right and bottom.
pub(crate) type Bounds = [u32; 4];

pub(crate) fn paint(picture: &mut RgbImage, [left, top, right, bottom]: Bounds, colour: [u8; 3]) {
    (top..bottom).for_each(|y| (left..right).for_each(|x| picture.put_pixel(x, y, Rgb(colour))));
}

fn house(number: u32) -> Bounds {
    let (left, top) = (20 + number % 8 * 36 + number * 7 % 5, 20 + number / 8 * 40 + number * 11 % 7);
    [left, top, left + 14, top + 10]
}

/// Two dozen houses but for those that are `lost`, above a lake and two parks.
fn town(lost: &[u32]) -> RgbImage {
    let mut picture = RgbImage::from_pixel(320, 240, Rgb(LAND));
    (0..24).filter(|number| !lost.contains(number)).for_each(|number| paint(&mut picture, house(number), HOUSE));
    paint(&mut picture, [0, 200, 320, 240], WATER);
    paint(&mut picture, [20, 150, 100, 190], PARK);
    paint(&mut picture, [140, 150, 300, 190], PARK);
    picture
}

fn recoloured(mut picture: RgbImage, new: impl Fn([u8; 3]) -> [u8; 3]) -> RgbImage {
    picture.pixels_mut().for_each(|pixel| pixel.0 = new(pixel.0));
    picture
}

pub(crate) fn encoded(picture: impl Into<DynamicImage>, format: ImageFormat) -> Vec<u8> {
    let mut file = Cursor::new(Vec::new());
    picture.into().write_to(&mut file, format).unwrap();
    file.into_inner()
}

pub(crate) fn png(picture: impl Into<DynamicImage>) -> Vec<u8> {
    encoded(picture, ImageFormat::Png)
}

fn case(old: impl Into<DynamicImage>, new: impl Into<DynamicImage>, flags: &[&str]) -> Value {
    let folder = Folder::new().with("a.png", png(old)).with("b.png", png(new));
    folder.json(&[&["compare", "a.png", "b.png"], flags].concat())["cases"][0].take()
}

fn fixture(name: &str) -> Vec<u8> {
    std::fs::read(format!("{FIXTURES}/{name}")).unwrap()
}

fn boxes(case: &Value) -> Vec<Bounds> {
    let mut boxes: Vec<[f64; 4]> =
        shown(case).iter().filter_map(|it| serde_json::from_value(it["box"].clone()).ok()).collect();
    boxes.sort_by(|a, b| a.partial_cmp(b).unwrap());
    boxes.into_iter().map(|edges| edges.map(|edge| edge as u32)).collect()
}

#[test]
fn a_shift_another_resolution_and_compression_pass_and_hide_no_lost_house() {
    let shifted = |picture: &RgbImage| {
        RgbImage::from_fn(320, 240, |x, y| *picture.get_pixel(x.saturating_sub(5), (y + 3).min(239)))
    };
    let copies = |picture: RgbImage| {
        [
            ("shifted.png", png(shifted(&picture))),
            ("larger.png", png(imageops::resize(&picture, 800, 600, FilterType::Triangle))),
            ("smaller.png", png(imageops::thumbnail(&picture, 160, 120))),
            ("soft.png", png(imageops::blur(&picture, 0.6))),
            ("lossy.jpg", encoded(picture, ImageFormat::Jpeg)),
        ]
    };
    for ((name, same), (_, changed)) in copies(town(&[])).into_iter().zip(copies(town(&[9]))) {
        let folder = Folder::new().with("a.png", png(town(&[])));
        let folder = folder.with(&format!("same/{name}"), same).with(&format!("changed/{name}"), changed);
        let case = |kind: &str| folder.json(&["compare", "a.png", &format!("{kind}/{name}")])["cases"][0].take();
        assert_fields!(case("same"), {"name": name, "verdict": "pass", "findings": []});
        let found = boxes(&case("changed"));
        assert!(
            matches!(found[..], [own] if own.iter().zip(house(9)).all(|(a, b)| a.abs_diff(b) <= 3)),
            "{name}: {found:?}"
        );
    }
}

#[test]
fn a_patch_has_its_box_its_area_and_its_colours() {
    let lost = case(town(&[]), town(&[9]), &[]);
    assert_fields!(lost, {"verdict": "review", "counts": {"modified": 1}, "findings": [
        {"metric": "area_px", "value": 140.0, "kind": "gone", "old": "#aa8264", "new": "#f2efe9"}
    ]});
    assert_eq!(boxes(&lost), [house(9)]);
    assert_fields!(case(town(&[9]), town(&[]), &[])["findings"], [{"kind": "new"}]);
    assert_eq!(case(town(&[]), town(&[9]), &["--set=plugins.patches.area_px.max=140"])["verdict"], "pass");
}

#[test]
fn many_changes_do_not_hide_each_other() {
    let most: Vec<_> = (0..22).collect();
    assert_eq!(boxes(&case(town(&[]), town(&most), &[])).len(), 22);
}

#[test]
fn a_small_mark_of_another_shape_is_found() {
    let lettered = |has_bar: bool| {
        let mut picture = town(&[]);
        for stroke in [[110, 165, 111, 173], [114, 165, 115, 173], [110, 165, 115, 166], [110, 172, 115, 173]] {
            paint(&mut picture, stroke, [0; 3]);
        }
        paint(&mut picture, [111, 168, 114, 169], if has_bar { [0; 3] } else { LAND });
        picture
    };
    assert_eq!(boxes(&case(lettered(false), lettered(true), &[])).len(), 1);
}

#[test]
fn a_restyle_is_one_finding_with_a_table_and_a_lost_house_is_found_under_it() {
    let negative = |picture| recoloured(picture, |colour| colour.map(|level| 255 - level));
    assert_fields!(case(town(&[]), negative(town(&[])), &[]), {"verdict": "review", "findings": [{
        "metric": "restyled_pct", "box": null,
        "old": ["#f2efe9", "#aad3df", "#add19e", "#aa8264"], "new": ["#0d1016", "#552c20", "#522e61", "#557d9b"],
    }]});
    let [[left, top, right, bottom]] = boxes(&case(town(&[]), negative(town(&[9])), &[]))[..] else { panic!() };
    assert!([left, top, right, bottom].iter().zip(house(9)).all(|(a, b)| a.abs_diff(b) <= 2));

    let lighter = recoloured(town(&[]), |colour| colour.map(|level| level + 4));
    assert_fields!(case(town(&[]), lighter, &[])["findings"], [{"metric": "restyled_pct"}]);
}

#[test]
fn parks_that_take_the_colour_of_water_are_patches_and_no_restyle() {
    let flooded = case(town(&[]), recoloured(town(&[]), |colour| if colour == PARK { WATER } else { colour }), &[]);
    assert_eq!((shown(&flooded).len(), boxes(&flooded)), (2, vec![[20, 150, 100, 190], [140, 150, 300, 190]]));
}

#[test]
fn a_white_road_over_nothing_is_seen() {
    let overlay = |length: u32, hidden: u8| {
        let is_road = move |x, y| (10..length).contains(&x) && (30..34).contains(&y);
        RgbaImage::from_fn(96, 64, |x, y| Rgba(if is_road(x, y) { [255; 4] } else { [hidden, 0, 0, 0] }))
    };
    assert_fields!(case(overlay(90, 0), overlay(60, 0), &[])["findings"], [{"old": "#ffffff", "new": "transparent"}]);
    assert_eq!(case(overlay(90, 0), overlay(90, 200), &[])["verdict"], "pass");
}

#[test]
fn an_ignored_box_hides_only_what_is_in_it() {
    let ignore = format!("--set=reader.ignore=[{:?}]", house(9));
    assert_eq!(boxes(&case(town(&[]), town(&[9, 10]), &[&ignore])), [house(10)]);
    let folder = Folder::new().with("a.png", png(town(&[])));
    for wrong in ["ignore=[[9, 0, 1, 5]]", "ignore=[0, 0, 1, 5]", "shift_px=-1", "scheme=up", "crs=nowhere"] {
        assert_eq!(folder.run(&["measure", "a.png", &format!("--set=reader.{wrong}")]).code, 2, "{wrong}");
    }
}

#[test]
fn another_frame_is_a_finding_and_what_both_show_is_compared() {
    let cropped = imageops::crop_imm(&town(&[9]), 0, 0, 320, 220).to_image();
    let cropped = case(town(&[]), cropped, &[]);
    assert_eq!(boxes(&cropped), [house(9)]);
    assert!(shown(&cropped).iter().any(|it| it["metric"] == "frame_change_px" && it["value"] == json!(20.0)));
    let dot = case(town(&[]), RgbImage::from_pixel(4, 3, Rgb(LAND)), &[]);
    assert_eq!(dot["verdict"], "review");
}

#[test]
fn every_coding_shows_the_same_picture() {
    let names = std::fs::read_dir(FIXTURES).unwrap().map(|entry| entry.unwrap().file_name().into_string().unwrap());
    let mut count = 0;
    for name in names {
        let original = format!("{}.png", name.split(['-', '.']).next().unwrap());
        let found = between((&original, fixture(&original)), (&name, fixture(&name)), &["--profile=picture"]);
        assert!(found.iter().all(|finding| finding["severity"] == "note"), "{name}: {found:?}");
        count += 1;
    }
    assert_eq!(count, 20);
    assert_ne!(between(("a.png", fixture("colours.png")), ("b.tif", fixture("masked.tif")), &[]), [0; 0]);
}

#[test]
fn a_picture_that_is_cut_off_or_too_large_is_an_error() {
    for name in ["colours.png", "colours-progressive.jpg", "colours-turned.jpg", "colours-lossy.webp", "masked.tif"] {
        let whole = fixture(name);
        for length in [0, 30, whole.len() / 2, whole.len() - 9] {
            assert_says(&refusal(name, &whole[..length]), name);
        }
    }
    let mut file = Vec::new();
    let mut encoder = png::Encoder::new(&mut file, 12_000, 12_000);
    encoder.set_color(png::ColorType::Rgb);
    encoder.write_header().unwrap().write_chunk(png::chunk::IDAT, &[0x78, 1]).unwrap();
    assert_says(&refusal("large.png", file), "limit of 100 million pixels");
}

#[test]
fn a_grey_picture_is_read_as_a_mask_and_the_result_names_the_profile() {
    let grey = |lost| DynamicImage::from(imageops::blur(&town(lost), 2.0)).into_luma8();
    let has_advice = |case: &Value| shown(case).iter().any(|it| it["metric"] == "looks_like_a_picture");
    assert!(has_advice(&case(grey(&[]), grey(&[9]), &[])));
    assert_eq!(boxes(&case(grey(&[]), grey(&[9]), &["--profile=picture"])).len(), 1);
    let mask = |lost| DynamicImage::from(town(lost)).into_luma8();
    assert!(!has_advice(&case(mask(&[]), mask(&[9]), &[])));
}

#[test]
fn like_changes_are_one_group_and_two_styles_are_two() {
    let with_water = |water: [u8; 3]| recoloured(town(&[]), |colour| if colour == WATER { water } else { colour });
    let [navy, teal] = [[20, 40, 120], [20, 140, 140]];
    let candidates = [town(&[1]), town(&[4, 12, 20]), with_water(navy), with_water(navy), with_water(teal)];
    let folder = candidates.into_iter().zip(0..).fold(Folder::new(), |folder, (new, name)| {
        folder.with(&format!("old/{name}.png"), png(town(&[]))).with(&format!("new/{name}.png"), png(new))
    });
    let report = folder.json(&["compare", "old", "new"]);
    let mut groups: Vec<Vec<String>> = report["groups"]
        .as_array()
        .unwrap()
        .iter()
        .map(|it| serde_json::from_value(it["cases"].clone()).unwrap())
        .collect();
    groups.iter_mut().for_each(|group| group.sort());
    groups.sort();
    assert_eq!(json!(groups), json!([["0.png", "1.png"], ["2.png", "3.png"], ["4.png"]]));
}
