//! What a header or a channel can change while the voxels seem to stay.

use std::io::Read;

use serde_json::json;

use crate::scan_formats::{fixture, replaced};
use crate::support::{assert_any, assert_fields, assert_wording, between, each, measure_file, names, refusal, worded};

#[test]
fn segments_that_swap_names_are_seen_and_not_quoted() {
    let before = fixture("segmentation.dcm");
    let after = replaced(&replaced(&replaced(&before, "liver ", "------"), "lesion", "liver "), "------", "lesion");
    let found = between(("a.dcm", &before), ("b.dcm", &after), &[]);
    assert_fields!(found, [{"metric": "segment_renamed"}, {"metric": "segment_renamed"}]);
    assert!(!json!(found).to_string().contains("liver"));
}

#[test]
fn a_threshold_does_not_empty_a_binary_segment() {
    assert_eq!(
        each(&measure_file("a.dcm", fixture("segmentation.dcm"), &["--set=reader.min=200"]), "pixel_count"),
        [14.0, 3.0]
    );
}

#[test]
fn a_segmentation_of_one_frame_has_a_volume_a_place_and_shares() {
    let (half, before) = (["--set=reader.min=0.5"], fixture("fractional.dcm"));
    let file = measure_file("a.dcm", &before, &half);
    assert_eq!([each(&file, "volume_mm3"), each(&file, "intensity_mean")], [[3.0 * 6.0], [0.8]]);
    assert_eq!(each(&measure_file("a.dcm", &before, &["--set=reader.min=100"]), "pixel_count"), [7.0]);
    assert_wording(&refusal("a.dcm", &before));
    let moved = replaced(&before, "0.0\\0.0\\3.0", "0.0\\0.0\\39.");
    assert_any!(worded(between(("a.dcm", &before), ("b.dcm", moved), &half)), {"metric": "hausdorff_voxels", "value": 6.9});
}

#[test]
fn a_qform_that_parts_from_its_sform_is_seen() {
    let mut before = Vec::new();
    flate2::read::GzDecoder::new(&fixture("itk/plain-nii.nii.gz")[..]).read_to_end(&mut before).unwrap();
    let mut after = before.clone();
    after[268..272].copy_from_slice(&24.5_f32.to_le_bytes());
    assert_any!(between(("a.nii", &before), ("b.nii", &after), &[]), {"metric": "qform_moved_mm", "value": 4});
    assert_fields!(between(("a.nii", &after), ("b.nii", &after), &[]), []);
}

#[test]
fn a_voxel_size_or_a_place_that_changes_in_the_header_alone_is_seen() {
    let before = fixture("imagej.tif");
    let after = replaced(&before, "spacing=3000", "spacing=3010");
    assert_any!(worded(between(("a.tif", &before), ("b.tif", replaced(&before, "=3000", "=4000")), &[])), {"metric": "grids_conflict", "new": "1 × 2 × 4 mm"});
    let overruled = between(("a.tif", &before), ("b.tif", &after), &["--set=reader.spacing={x=1,y=1,z=1}"]);
    assert_fields!(overruled, [{"metric": "grids_conflict", "old": "1 × 2 × 3 mm", "new": "1 × 2 × 3.01 mm"}]);

    let flat = fixture("itk/flat.mha");
    let moved = between(("a.mha", &flat), ("b.mha", replaced(&flat, "Offset = 0 0", "Offset = 36 0")), &[]);
    assert_fields!(worded(moved), [{"metric": "grids_conflict", "kind": "moved"}]);
}

#[test]
fn a_mask_may_be_drawn_in_the_alpha_channel() {
    let picture = |pixels: [[u8; 4]; 3]| {
        let mut bytes = Vec::new();
        let mut encoder = png::Encoder::new(&mut bytes, 3, 1);
        encoder.set_color(png::ColorType::Rgba);
        encoder.write_header().unwrap().write_image_data(pixels.as_flattened()).unwrap();
        bytes
    };
    let labels = |pixels| names(&measure_file("a.png", picture(pixels), &["--profile=medical"])).join(" ");
    assert_eq!(labels([[0, 0, 0, 255], [0; 4], [0; 4]]), "255");
    assert_eq!(labels([[255, 0, 0, 1], [255, 0, 0, 2], [9, 9, 9, 0]]), "1 2");
    assert_eq!(labels([[7, 7, 7, 255], [8, 8, 8, 255], [9, 9, 9, 0]]), "7 8");
    assert_eq!(labels([[7, 7, 7, 0], [0; 4], [0; 4]]), "7");
}

#[test]
fn points_in_time_are_refused_in_each_format() {
    for name in ["itk/film.nrrd", "itk/film.mha", "imagej-film.tif", "film.dcm"] {
        assert_wording(&refusal(name, fixture(name)));
    }
}
