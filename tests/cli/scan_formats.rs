//! One mask in each format and compression. `tests/fixtures/scans/make.py` wrote them.

use crate::dicom::PATIENT;
use crate::support::{Folder, assert_fields, assert_wording, between, each, measure_file, names, refusal};

/// Parts the mask from its background, whether its values were multiplied by ten or blurred by JPEG.
const THRESHOLD: &str = "--set=reader.min=50";
const SPACING: &str = "--set=reader.spacing={x=1,y=2,z=3}";

const COMPRESSED: [&str; 6] = [
    "jpeg-2000-signed.dcm",
    "jpeg-2000-ht.dcm",
    "jpeg-baseline.dcm",
    "jpeg-lossless.dcm",
    "jpeg-ls.dcm",
    "jpeg-2000.dcm",
];

pub(crate) fn fixture(name: &str) -> Vec<u8> {
    std::fs::read(format!("{}/tests/fixtures/scans/{name}", env!("CARGO_MANIFEST_DIR"))).unwrap()
}

/// With the first occurrence replaced.
pub(crate) fn replaced(bytes: &[u8], old: &str, new: &str) -> Vec<u8> {
    let at = bytes.windows(old.len()).position(|it| it == old.as_bytes()).unwrap();
    [&bytes[..at], new.as_bytes(), &bytes[at + old.len()..]].concat()
}

/// The names of the files that SimpleITK wrote.
fn by_itk() -> Vec<String> {
    let files = std::fs::read_dir(format!("{}/tests/fixtures/scans/itk", env!("CARGO_MANIFEST_DIR"))).unwrap();
    files.map(|file| file.unwrap().file_name().into_string().unwrap()).collect()
}

#[test]
fn each_format_that_simple_itk_writes_equals_its_nifti() {
    let mut folder = Folder::new();
    for name in by_itk().iter().filter(|name| !name.starts_with("film") && !name.contains("tif")) {
        let (stem, nifti) = (name.split('.').next().unwrap(), "itk/plain-nii.nii.gz");
        folder = if stem == "flat" {
            folder
                .with(&format!("new/{name}/{name}"), fixture(&format!("itk/{name}")))
                .with(&format!("old/{name}/flat.nii"), fixture("itk/flat.nii"))
        } else {
            folder
                .with(&format!("new/{name}"), fixture(&format!("itk/{name}")))
                .with(&format!("old/{stem}.nii.gz"), fixture(nifti))
        };
    }
    let report = folder.json(&["compare", "old", "new", "--all"]);
    let cases = report["cases"].as_array().unwrap();
    assert_eq!((cases.len(), &report["passed_over"]), (14, &serde_json::json!([])));
    for case in cases {
        assert_eq!((names(case), each(case, "dice")), (vec!["1000", "2000"], vec![1.0; 2]), "{case}");
        assert_eq!((&case["findings"], each(case, "centroid_shift_mm")), (&serde_json::json!([]), vec![0.0; 2]));
    }
    // Its TIFF has no place, and no step between the pages.
    for name in ["itk/plain-tif.tif", "itk/packed-tif.tif"] {
        assert_fields!(between(("a.nii", fixture("nifti-2.nii")), (name, fixture(name)), &[SPACING]), []);
    }
}

#[test]
fn a_header_without_its_voxels_is_an_error_and_analyze_has_a_spacing() {
    for name in ["itk/plain-mhd.mhd", "itk/plain-nhdr.nhdr", "itk/plain-hdr.hdr"] {
        assert_wording(&refusal(name, fixture(name)));
    }
    let folder = Folder::new().with("a.hdr", fixture("analyze.hdr")).with("a.img", fixture("analyze.img"));
    assert_eq!(each(&folder.json(&["measure", "a.hdr"])["files"][0], "volume_mm3"), [14.0 * 6.0, 3.0 * 6.0]);
}

#[test]
fn a_tiff_of_imagej_or_ome_has_its_own_spacing() {
    for name in ["imagej.tif", "ome.tif"] {
        assert_fields!(between(("a.nii.gz", fixture("nifti-1.nii.gz")), (name, fixture(name)), &[]), []);
    }
}

#[test]
fn labels_that_nibabel_scaled_are_whole_again() {
    let file = measure_file("a.nii.gz", fixture("scaled.nii.gz"), &[]);
    assert_eq!(names(&file), (1..30).map(|label| label.to_string()).collect::<Vec<_>>());
}

#[test]
fn overlapping_segments_of_slicer_and_the_structures_of_a_set_are_the_segments_of_that_name() {
    let by_name = "--set=reader.segment_names=true";
    let folder = Folder::new().with("ct.nii", fixture("nifti-2.nii")).with("a.dcm", fixture("segmentation.dcm"));
    let folder = folder.with("b.seg.nrrd", fixture("layers.seg.nrrd")).with("c.dcm", fixture("structures.dcm"));
    for (name, third, size) in [("b.seg.nrrd", "both", 17.0), ("c.dcm", "ring_… …", 20.0)] {
        let case =
            folder.json(&["compare", "a.dcm", name, "--all", by_name, "--set=reader.image=ct.nii"])["cases"][0].take();
        assert_eq!((names(&case), each(&case, "dice")), (vec!["liver", "lesion", third], vec![1.0, 1.0, 0.0]));
        assert_eq!(each(&case, "pixel_count"), [14.0, 3.0, size]);
        assert_eq!(each(&case, "intensity_mean")[..2], [1000.0, 2000.0]);
    }
}

#[test]
fn a_structure_set_alone_has_a_grid_of_its_own_and_its_points_are_compared() {
    let before = fixture("structures.dcm");
    let file = measure_file("a.dcm", &before, &[]);
    assert_eq!(each(&file, "volume_mm3"), [14.0 * 6.0, 3.0 * 6.0, 20.0 * 6.0]);
    let found = between(("a.dcm", &before), ("b.dcm", replaced(&before, "4.25", "5.25")), &[]);
    assert_fields!(found, [{"part": "point", "kind": "gone"}, {"part": "point", "kind": "new"}]);
}

#[test]
fn a_codec_that_is_not_supported_is_called_that() {
    assert_wording(&refusal("a.dcm", fixture("jpeg-12-bits.dcm")));
    assert_wording(&refusal("a.nrrd", replaced(&fixture("layers.seg.nrrd"), "gzip", "bzip2")));
}

#[test]
fn no_output_holds_the_patient_and_no_damage_ends_the_run() {
    let (mut folder, mut random) = (Folder::new(), fastrand::Rng::with_seed(1));
    let named = [
        "structures.dcm",
        "layers.seg.nrrd",
        "imagej.tif",
        "ome.tif",
        "itk/plain-nrrd.nrrd",
        "itk/plain-mha.mha",
        "itk/plain-hdr.hdr",
    ];
    for name in named.into_iter().chain(["jpeg-2000.dcm", "jpeg-2000-ht.dcm"]) {
        let whole = fixture(name);
        assert!(!named.contains(&name) || String::from_utf8_lossy(&whole).contains(PATIENT[1]));
        folder = folder.with(&format!("old/{name}/a.nii"), fixture("nifti-2.nii"));
        folder = folder.with(&format!("new/{name}/a.{}", name.rsplit('.').next().unwrap()), &whole);
        for number in 0..60 {
            let (mut bytes, at) = (whole.clone(), random.usize(..whole.len()));
            if number % 4 == 0 {
                bytes.truncate(at);
            } else {
                bytes[at] = random.u8(..);
            }
            // With a letter of the name changed, a structure's name no longer has it.
            let is_whole = PATIENT.iter().all(|it| String::from_utf8_lossy(&bytes).contains(it));
            folder =
                if is_whole || name != named[0] { folder.with(&format!("bad/{number}/{name}"), bytes) } else { folder };
        }
    }
    let folder = folder.with("new/itk/plain-hdr.hdr/a.img", fixture("itk/plain-hdr.img"));
    let misplaced = |field: &str| {
        format!("NRRD0004\ntype: uchar\ndimension: 1\nsizes: 1\nencoding: raw\n{field}: {}\n\n0", PATIENT[0])
    };
    let fields = ["type", "sizes", "encoding", "data file", "space directions", "space units"];
    let folder =
        fields.iter().fold(folder, |folder, field| folder.with(&format!("bad/{field}.nrrd"), misplaced(field)));

    let mut written = folder.json(&["measure", "bad", "--profile=medical"]).to_string();
    let flags = ["--all", "--profile=medical-cohort", "--html=report", "--table=report/table.csv", "--format"];
    for format in ["text", "json", "csv", "junit", "markdown"] {
        let output = folder.run(&[&["compare", "old", "new"], &flags[..], &[format]].concat());
        assert_eq!(output.code, 1, "{}", output.stderr);
        written.extend([output.stdout, output.stderr]);
    }
    written.push_str(&folder.run(&["measure", "new", "--profile=medical-cohort", "--format=csv"]).stdout);
    let pages = walkdir::WalkDir::new(folder.path("report")).into_iter().flatten();
    written.extend(pages.filter_map(|page| std::fs::read_to_string(page.path()).ok()));
    assert!(written.contains("ring_") && !written.contains("imvar failed"));
    assert!(["Phantom", "Zaza", "ZZ-", PATIENT[2]].iter().all(|secret| !written.contains(secret)));
}

#[test]
fn every_format_has_the_same_voxels_in_the_same_place() {
    for name in COMPRESSED.into_iter().chain([
        "nifti-2.nii",
        "nifti-2-big.nii.gz",
        "lzw.tif",
        "deflate-big.tif",
        "tiles.tif",
        "palette.tif",
    ]) {
        let folder = Folder::new().with("a.nii.gz", fixture("nifti-1.nii.gz")).with(name, fixture(name));
        let case = folder.json(&["compare", "a.nii.gz", name, "--all", THRESHOLD, SPACING])["cases"][0].take();
        assert_eq!([each(&case, "dice"), each(&case, "volume_mm3")], [[1.0], [17.0 * 6.0]], "{name}: {case}");
    }
}

#[test]
fn a_lossless_format_keeps_every_value() {
    let wide = [
        "jpeg-lossless.dcm",
        "jpeg-ls.dcm",
        "jpeg-2000.dcm",
        "jpeg-2000-signed.dcm",
        "jpeg-2000-ht.dcm",
        "nifti-2.nii",
        "nifti-2-big.nii.gz",
        "deflate-big.tif",
        "tiles.tif",
    ];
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
        assert_wording(&refusal(name, &whole[..whole.len() - 20]));
    }
}
