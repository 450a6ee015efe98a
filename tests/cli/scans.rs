//! Scans and masks.

use std::path::Path;

use crate::dicom::{self, PATIENT, Slice};
use crate::support::{Folder, assert_wording, each, measure_file, names, refusal, shown};

const BONE: [&str; 2] = ["--set", "reader.min=200"];

fn example() -> Folder {
    let examples = Path::new(env!("CARGO_MANIFEST_DIR")).join("examples/scans");
    let files = walkdir::WalkDir::new(&examples).into_iter().flatten().filter(|entry| entry.file_type().is_file());
    files.fold(Folder::new(), |folder, file| {
        folder.with(file.path().strip_prefix(&examples).unwrap().to_str().unwrap(), std::fs::read(file.path()).unwrap())
    })
}

#[test]
fn each_command_of_the_manual_prints_what_it_shows() {
    let (folder, manual) = (example(), include_str!("../../docs/scans.md"));
    let blocks = |language| manual.split("```").filter_map(move |block| block.strip_prefix(language));
    let commands: Vec<_> = blocks("sh\n").flat_map(str::lines).filter_map(|it| it.strip_prefix("imvar ")).collect();
    let run = |command: &&str| folder.run(&command.split(' ').collect::<Vec<_>>());
    let (codes, printed): (Vec<_>, Vec<_>) = commands.iter().map(run).map(|it| (it.code, it.stdout)).unzip();
    // The first block shows the folders.
    assert_eq!(printed, blocks("text\n").skip(1).collect::<Vec<_>>());
    let table = std::fs::read_to_string(folder.path("cohort.csv")).unwrap();
    blocks("csv\n").flat_map(str::lines).for_each(|row| assert!(table.contains(&format!("{row},")), "{row}"));
    assert!(blocks("toml\n").eq([include_str!("../../examples/scans/cohort.toml")]));
    assert_eq!(codes, [1, 1, 1, 1, 0, 1]);
    let plot = std::fs::read_to_string(folder.path("sizes.svg")).unwrap();
    assert_eq!(
        roxmltree::Document::parse(&plot).unwrap().descendants().filter(|it| it.has_tag_name("circle")).count(),
        16
    );
}

/// Bone lies in a corner of a block of 4 × 3 × 5 voxels, each 1 × 2 × 3 mm.
fn value([column, row, slice]: [u16; 3]) -> i16 {
    if column < 3 && row == 0 && slice < 2 { 400 } else { -1000 }
}

fn axial(folder: Folder, name: &str, slices: &[u16]) -> Folder {
    slices.iter().enumerate().fold(folder, |folder, (number, &slice)| {
        let image = Slice {
            position: [0, 0, 3 * slice],
            directions: "1\\0\\0\\0\\1\\0",
            spacing: "2\\1",
            size: [4, 3],
            value: &|column, row| value([column, row, slice]),
        };
        folder.with(&format!("{name}/IM{number}"), dicom::file(&image))
    })
}

#[test]
fn a_series_is_one_volume_whatever_the_order_of_its_files_and_axes() {
    let folder = (0..4).fold(axial(Folder::new(), "axial", &[3, 0, 4, 1, 2]), |folder, column| {
        let image = Slice {
            position: [column, 0, 12],
            directions: "0\\1\\0\\0\\0\\-1",
            spacing: "3\\2",
            size: [3, 5],
            value: &|across, down| value([column, across, 4 - down]),
        };
        folder.with(&format!("sagittal/{column}.dcm"), dicom::file(&image))
    });
    let folder = folder.with("axial/README.txt", "notes").with("sagittal/README.txt", "notes");
    assert_eq!(each(&folder.json(&[&["measure", "axial"], &BONE[..]].concat())["files"][0], "volume_mm3"), [36.0]);
    let case = folder.json(&[&["compare", "axial", "sagittal", "--all"], &BONE[..]].concat())["cases"][0].take();
    assert_eq!((each(&case, "dice"), shown(&case)), (vec![1.0], vec![]));
}

#[test]
fn a_series_is_told_by_its_headers_however_long_they_are() {
    let folder = axial(Folder::new(), "ct", &[0, 1]);
    let [first, second] = ["ct/IM0", "ct/IM1"].map(|name| std::fs::read(folder.path(name)).unwrap());
    let at = first.windows(4).position(|tag| tag == b"\x20\0\x0e\0").unwrap();
    let private = [&b"\x19\0\x10\x10OB\0\0\0\0\x01\0"[..], &vec![0; 1 << 16]].concat();
    let folder = folder.with("ct/IM0", [&first[..at], &private, &first[at..]].concat());
    assert_eq!(each(&folder.json(&[&["measure", "ct"], &BONE[..]].concat())["files"][0], "volume_mm3"), [36.0]);

    // With a slice that is cut off it is still one series, and so one error.
    let files = folder.with("ct/IM1", &second[..second.len() - 2]).json(&["measure", "ct"])["files"].take();
    assert_wording(files[0]["error"].as_str().unwrap());
}

#[test]
fn a_mask_in_the_folder_of_a_series_is_refused_and_can_be_read_on_that_series() {
    let structures = crate::scan_formats::fixture("structures.dcm");
    for (name, content) in [("mask.nrrd", &b"NRRD"[..]), ("mask.npy", b"?"), ("RS", &structures)] {
        let folder = axial(Folder::new(), "ct", &[0, 1]).with(&format!("ct/{name}"), content);
        assert_wording(&folder.run(&["measure", "ct"]).stderr);
    }
    let folder = axial(Folder::new(), "ct", &[0, 1]).with("ct/RS", structures);
    assert_eq!(
        each(&folder.json(&["measure", "ct/RS", "--set=reader.image=."])["files"][0], "pixel_count"),
        [14.0, 3.0, 20.0]
    );
}

#[test]
fn a_missing_slice_is_refused() {
    let output = axial(Folder::new(), "ct", &[0, 1, 3, 4]).run(&["measure", "ct"]);
    assert_eq!((output.code, output.stdout.as_str()), (2, ""));
    assert_wording(&output.stderr);
}

#[test]
fn no_output_holds_the_patient() {
    let folder = axial(axial(Folder::new(), "a/ct", &[0, 1, 2]), "b/ct", &[1, 2, 3]);
    let whole = std::fs::read(folder.path("a/ct/IM0")).unwrap();
    // Cut at every length, and with the name where a number belongs.
    let folder = (130..whole.len()).fold(folder, |folder, end| folder.with(&format!("bad/{end}/x.dcm"), &whole[..end]));
    let named = Slice { position: [0; 3], directions: PATIENT[0], spacing: PATIENT[1], size: [1, 1], value: &|_, _| 0 };
    let folder = folder.with("bad/named.dcm", dicom::file(&named));

    let refused = folder.json(&["measure", "bad"]);
    assert!(refused["files"].as_array().unwrap().iter().all(|file| file["error"].is_string()));
    let mut written = refused.to_string();
    for format in ["text", "json", "csv", "junit", "markdown"] {
        let output =
            folder.run(&[&["compare", "a", "b", "--all", "--html", "report", "--format", format], &BONE[..]].concat());
        assert_eq!(output.code, 1, "{}", output.stderr);
        written.extend([output.stdout, output.stderr]);
    }
    let pages = walkdir::WalkDir::new(folder.path("report")).into_iter().flatten();
    written.extend(pages.filter_map(|page| std::fs::read_to_string(page.path()).ok()));
    assert!(written.contains("\"scan\":") && PATIENT.iter().all(|secret| !written.contains(secret)));
}

#[test]
fn a_header_that_claims_too_much_is_refused() {
    let mut header = vec![0; 400];
    let packed = include_bytes!("../../examples/scans/visits/2025-01-10.nii.gz");
    std::io::Read::read_exact(&mut flate2::read::GzDecoder::new(&packed[..]), &mut header).unwrap();
    assert_wording(&refusal("a.nii", &header));
    header[42..48].fill(0x70);
    assert_wording(&refusal("a.nii", &header));
    assert_wording(&refusal("a.nii.gz", &packed[..packed.len() - 6]));
}

fn mask(pixels: [u8; 8]) -> Vec<u8> {
    let mut bytes = Vec::new();
    let mut encoder = png::Encoder::new(&mut bytes, 4, 2);
    encoder.set_color(png::ColorType::Indexed);
    encoder.set_palette(vec![200; 24]);
    encoder.write_header().unwrap().write_image_data(&pixels).unwrap();
    bytes
}

#[test]
fn a_picture_has_labels_by_index_and_its_spacing_from_the_profile() {
    let flags = ["--set", "reader.spacing={x=0.5,y=2}", "--set", "reader.min_size=2", "--set", "reader.names.5='gone'"];
    let file = measure_file("a.png", mask([7, 0, 0, 7, 0, 7, 0, 0]), &flags);
    assert_eq!((names(&file), each(&file, "area_mm2")), (vec!["gone", "7"], vec![0.0, 2.0]));
    assert_eq!(names(&measure_file("a.png", mask([0; 8]), &[])), [""; 0]);
}
