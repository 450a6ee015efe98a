//! One mask in each format and compression. `tests/fixtures/scans/make.py` wrote them.

use crate::support::{Folder, assert_says, each, measure_file, names, refusal};

/// Parts the mask from its background, whether its values were multiplied by ten or blurred by JPEG.
const THRESHOLD: &str = "--set=reader.min=50";
const SPACING: &str = "--set=reader.spacing={x=1,y=2,z=3}";

const COMPRESSED: [&str; 4] = ["jpeg-baseline.dcm", "jpeg-lossless.dcm", "jpeg-ls.dcm", "jpeg-2000.dcm"];

fn fixture(name: &str) -> Vec<u8> {
    std::fs::read(format!("{}/tests/fixtures/scans/{name}", env!("CARGO_MANIFEST_DIR"))).unwrap()
}

#[test]
fn every_format_has_the_same_voxels_in_the_same_place() {
    for name in COMPRESSED.into_iter().chain(["nifti-2.nii", "nifti-2-big.nii.gz", "lzw.tif", "deflate-big.tif"]) {
        let folder = Folder::new().with("a.nii.gz", fixture("nifti-1.nii.gz")).with(name, fixture(name));
        let case = folder.json(&["compare", "a.nii.gz", name, "--all", THRESHOLD, SPACING])["cases"][0].take();
        assert_eq!([each(&case, "dice"), each(&case, "volume_mm3")], [[1.0], [17.0 * 6.0]], "{name}: {case}");
    }
}

#[test]
fn a_lossless_format_keeps_every_value() {
    let wide =
        ["jpeg-lossless.dcm", "jpeg-ls.dcm", "jpeg-2000.dcm", "nifti-2.nii", "nifti-2-big.nii.gz", "deflate-big.tif"];
    for (name, values) in wide.map(|name| (name, ["1000", "2000"])).into_iter().chain([("lzw.tif", ["100", "200"])]) {
        let file = measure_file(name, fixture(name), &[]);
        assert_eq!((names(&file), each(&file, "pixel_count")), (values.to_vec(), vec![14.0, 3.0]), "{name}");
    }
}

#[test]
fn a_segmentation_has_a_region_for_each_segment() {
    let file = measure_file("a.dcm", fixture("segmentation.dcm"), &[]);
    assert_eq!((names(&file), each(&file, "volume_mm3")), (vec!["1", "2"], vec![14.0 * 6.0, 3.0 * 6.0]));
    assert_eq!(each(&file, "component_count"), [1.0, 1.0]);
}

#[test]
fn a_file_that_is_cut_off_is_refused() {
    for name in COMPRESSED.into_iter().chain(["segmentation.dcm", "nifti-2.nii", "lzw.tif"]) {
        let whole = fixture(name);
        assert_says(&refusal(name, &whole[..whole.len() - 20]), "cut off");
    }
}
