//! What a header or a channel can change while the voxels seem to stay.

use std::io::Read;

use crate::scan_formats::{fixture, replaced};
use crate::support::{assert_says, between, each, measure_file, names, refusal};

#[test]
fn segments_that_swap_names_are_seen_and_not_quoted() {
    let before = fixture("segmentation.dcm");
    let after = replaced(&replaced(&replaced(&before, "liver ", "------"), "lesion", "liver "), "------", "lesion");
    let said = between(("a.dcm", &before), ("b.dcm", &after), &[]);
    assert!(said.len() == 2 && said.iter().all(|it| it.contains("another name") && !it.contains("liver")), "{said:?}");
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
    assert_says(&refusal("a.dcm", &before), "probabilities");
    let moved = replaced(&before, "0.0\\0.0\\3.0", "0.0\\0.0\\39.");
    assert_says(&between(("a.dcm", &before), ("b.dcm", moved), &half).concat(), "moved by up to 36 mm");
}

#[test]
fn a_qform_that_parts_from_its_sform_is_seen() {
    let mut before = Vec::new();
    flate2::read::GzDecoder::new(&fixture("itk/plain-nii.nii.gz")[..]).read_to_end(&mut before).unwrap();
    let mut after = before.clone();
    after[268..272].copy_from_slice(&24.5_f32.to_le_bytes());
    assert_says(&between(("a.nii", &before), ("b.nii", &after), &[]).concat(), "the qform moved 4 mm");
    assert_eq!(between(("a.nii", &after), ("b.nii", &after), &[]), [""; 0]);
}

#[test]
fn a_voxel_size_or_a_place_that_changes_in_the_header_alone_is_seen() {
    let before = fixture("imagej.tif");
    let after = replaced(&before, "spacing=3000", "spacing=3010");
    assert_says(
        &between(("a.tif", &before), ("b.tif", replaced(&before, "=3000", "=4000")), &[]).concat(),
        "only the header has changed",
    );
    let overruled = between(("a.tif", &before), ("b.tif", &after), &["--set=reader.spacing={x=1,y=1,z=1}"]);
    assert_eq!(overruled, ["sheet: the file's tags give another voxel size, 1 × 2 × 3 mm → 1 × 2 × 3.01 mm"]);

    let flat = fixture("itk/flat.mha");
    let moved = between(("a.mha", &flat), ("b.mha", replaced(&flat, "Offset = 0 0", "Offset = 36 0")), &[]);
    assert_eq!(moved, ["sheet: the slice lies up to 36 mm from where it did"]);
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
        assert_says(&refusal(name, fixture(name)), "points in time");
    }
}
