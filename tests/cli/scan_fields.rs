//! Each field of a scan's header is applied, is on the list of harmless ones, or needs review when it changes.

use serde_json::{Value, json};

use crate::dicom::{self, PATIENT, Slice, field};
use crate::scan_formats::{fixture, replaced};
use crate::support::{Folder, assert_any, assert_close, assert_fields, between, measure_file, refusal};

const THRESHOLD: &str = "--set=reader.min=50";

/// The names of the edited files that pass against the original.
fn passing(extension: &str, original: &[u8], edited: Vec<(String, Vec<u8>)>, flags: &[&str]) -> Vec<String> {
    let with_pair = |folder: Folder, (name, bytes)| {
        folder.with(&format!("old/{name}.{extension}"), original).with(&format!("new/{name}.{extension}"), bytes)
    };
    let report = edited.into_iter().fold(Folder::new(), with_pair).json(&[&["compare", "old", "new"], flags].concat());
    let passed = report["cases"].as_array().unwrap().iter().filter(|case| case["verdict"] == "pass");
    passed.map(|case| case["name"].as_str().unwrap().replace(&format!(".{extension}"), "")).collect()
}

fn slice(height: u16, value: i16) -> Vec<u8> {
    let value = |column, row| if (2..6).contains(&column) && row > 2 { value } else { 0 };
    dicom::file(&Slice {
        position: [0, 0, height],
        directions: r"1\0\0\0\1\0",
        spacing: r"1\1",
        size: [8, 8],
        value: &value,
    })
}

/// The reader sorts a file's elements, so these may follow its pixels.
fn slice_with(elements: &[Vec<u8>]) -> Vec<u8> {
    [slice(0, 100), elements.concat()].concat()
}

fn sequence(group: u16, element: u16, item: &[u8]) -> Vec<u8> {
    field(group, element, "SQ", [b"\xfe\xff\0\xe0", &(item.len() as u32).to_le_bytes(), item].concat())
}

#[test]
fn each_dicom_element_counts_unless_it_is_harmless() {
    let elements = [
        ("Modality", 0x08, 0x60, "CS"),
        ("StudyDate", 0x08, 0x20, "DA"),
        ("SOPInstanceUID", 0x08, 0x18, "UI"),
        ("StudyDescription", 0x08, 0x1030, "LO"),
        ("PatientWeight", 0x10, 0x1030, "DS"),
        ("KVP", 0x18, 0x60, "DS"),
        ("SliceThickness", 0x18, 0x50, "DS"),
        ("SoftwareVersions", 0x18, 0x1020, "LO"),
        ("private", 0x19, 0x1001, "DA"),
        ("SeriesNumber", 0x20, 0x11, "IS"),
        ("PatientOrientation", 0x20, 0x20, "CS"),
        ("PhotometricInterpretation", 0x28, 0x04, "CS"),
        ("WindowCenter", 0x28, 0x1050, "DS"),
        ("Units", 0x54, 0x1001, "CS"),
        ("unknown", 0x7a, 0x1234, "LO"),
    ];
    let file = |edited: &str, value: Option<&str>| {
        let each = elements.iter().filter_map(|&(name, group, element, vr)| {
            Some(field(group, element, vr, if name == edited { value? } else { "1" }))
        });
        slice_with(&each.collect::<Vec<_>>())
    };
    let edited = |value| elements.iter().map(|(name, ..)| ((*name).to_owned(), file(name, value))).collect();
    let passes = |value, flags: &[&str]| passing("dcm", &file("", None), edited(value), flags).join(" ");

    assert_eq!(passes(Some("2"), &[]), "SOPInstanceUID SeriesNumber SoftwareVersions StudyDate");
    let under_threshold =
        "PhotometricInterpretation SOPInstanceUID SeriesNumber SoftwareVersions StudyDate WindowCenter";
    assert_eq!(passes(Some("2"), &[THRESHOLD]), under_threshold);
    let left_out = "KVP Modality PatientWeight SOPInstanceUID SeriesNumber SliceThickness SoftwareVersions StudyDate \
        StudyDescription private";
    assert_eq!(passes(None, &[]), left_out);
    let added = |&(name, group, element, vr): &(&str, _, _, _)| {
        (name.to_owned(), slice_with(&[field(group, element, vr, "1")]))
    };
    let added = passing("dcm", &slice_with(&[]), elements.iter().map(added).collect(), &[]);
    assert_eq!(added, ["SOPInstanceUID", "SeriesNumber", "SoftwareVersions", "StudyDate"]);
}

#[test]
fn a_unit_is_quoted_and_a_patient_is_not() {
    let [before, after] = ["BQML", "CNTS"].map(|unit| slice_with(&[field(0x54, 0x1001, "CS", unit)]));
    let after = replaced(&replaced(&after, PATIENT[0], "Phantom^Yoyo"), PATIENT[2], "19320417");
    let found = between(("a.dcm", &before), ("b.dcm", &after), &[]);
    assert_fields!(found, [
        {"metric": "header_changed", "field": "PatientBirthDate", "kind": "changed"},
        {"metric": "header_changed", "field": "PatientName", "kind": "changed"},
        {"metric": "header_changed", "field": "Units", "old": "BQML", "new": "CNTS"},
    ]);
    assert!(["Phantom", "0417"].iter().all(|secret| !json!(found).to_string().contains(secret)));
    let excused = between(("a.dcm", &before), ("b.dcm", &after), &[r#"--set=rest.harmless_fields=["patient*"]"#]);
    assert_fields!(excused, [{"field": "Units"}]);

    let renamed = Folder::new().with("a.dcm", &before).with("b.dcm", replaced(&before, PATIENT[0], "Phantom^Yoyo"));
    let case = renamed.json(&["compare", "a.dcm", "b.dcm", THRESHOLD])["cases"][0].take();
    assert_fields!(case, {"verdict": "pass", "findings": [{"field": "PatientName", "severity": "note"}]});
}

#[test]
fn a_code_belongs_to_its_segment() {
    let coded = |organ| {
        let item = [field(0x62, 0x04, "US", [1, 0]), sequence(0x62, 0x0f, &field(0x08, 0x104, "LO", organ))];
        slice_with(&[sequence(0x62, 0x02, &item.concat())])
    };
    assert_fields!(between(("a.dcm", coded("Liver")), ("b.dcm", coded("Spleen")), &[]), [
        {"field": "SegmentedPropertyTypeCodeSequence.CodeMeaning of segment 1", "old": "Liver", "new": "Spleen"}
    ]);
}

#[test]
fn the_regions_of_an_ultrasound_image_give_its_scale() {
    let units = [0x6024, 0x6026].map(|element| field(0x18, element, "US", [3, 0]));
    let steps = [0x602c, 0x602e].map(|element| field(0x18, element, "FD", 0.02_f64.to_le_bytes()));
    let file = slice_with(&[sequence(0x18, 0x6011, &[units, steps].concat().concat())]);
    let file = replaced(&file, "DS\x04\x001\\1 ", "DS\0\0");
    assert_close(&measure_file("a.dcm", file, &[])["objects"][0]["metrics"]["area_mm2"], 20.0 * 0.2 * 0.2);
}

#[test]
fn each_byte_of_a_nifti_header_counts_unless_it_is_harmless() {
    let mut original = Vec::new();
    std::io::copy(&mut flate2::read::GzDecoder::new(&fixture("itk/plain-nii.nii.gz")[..]), &mut original).unwrap();
    // Each field's offset and length, from nifti1.h.
    let fields = [
        ("unused", 4, 34),
        ("dim_info", 39, 1),
        ("dim", 42, 2),
        ("intent_p1", 56, 4),
        ("intent_p2", 60, 4),
        ("intent_p3", 64, 4),
        ("intent_code", 68, 2),
        ("datatype", 70, 2),
        ("slice_start", 74, 2),
        ("pixdim", 80, 4),
        ("time_step", 92, 4),
        ("scl_slope", 112, 4),
        ("scl_inter", 116, 4),
        ("slice_end", 120, 2),
        ("slice_code", 122, 1),
        ("xyzt_units", 123, 1),
        ("cal_max", 124, 4),
        ("cal_min", 128, 4),
        ("slice_duration", 132, 4),
        ("toffset", 136, 4),
        ("glmax", 140, 8),
        ("descrip", 148, 80),
        ("aux_file", 228, 24),
        ("qform_code", 252, 2),
        ("sform_code", 254, 2),
        ("quatern", 256, 4),
        ("qoffset", 268, 4),
        ("srow", 280, 4),
        ("intent_name", 328, 16),
    ];
    let edited = fields.map(|(name, at, length)| {
        let mut bytes = original.clone();
        bytes[at..at + length].fill(0x41);
        (name.to_owned(), bytes)
    });
    let mut extended = [&original[..348], b"\x01\0\0\0\x10\0\0\0\x06\0\0\x001=spleen", &original[352..]].concat();
    extended[108..112].copy_from_slice(&368_f32.to_le_bytes());
    let edited = edited.into_iter().chain([("extension".to_owned(), extended)]).collect();
    // The original has no window, so a new one is harmless.
    assert_eq!(
        passing("nii", &original, edited, &[]),
        ["cal_max", "cal_min", "descrip", "glmax", "time_step", "toffset", "unused"]
    );
}

#[test]
fn each_line_of_a_text_header_counts_unless_it_is_harmless() {
    let passes = |name: &str, extension, before: &str, lines: &[&str]| {
        let with = |edited: &str| {
            let lines = lines.iter().map(|line| format!("{line}{}\n", if *line == edited { 2 } else { 1 }));
            replaced(&fixture(name), before, &(lines.collect::<String>() + before))
        };
        let key = |line: &str| line.split([':', '=']).next().unwrap().trim().to_owned();
        let added = replaced(&with(""), before, &format!("{}1\n{before}", lines[0].replace("Own", "Added")));
        let edited = lines.iter().map(|line| (key(line), with(line))).chain([("added".to_owned(), added)]);
        passing(extension, &with(""), edited.collect(), &[])
    };
    let nrrd = ["Own:=", "sample units: ", "content: ", "max: ", "ITK_Filter:=", "Segment0_Tags:=", "Segment0_Color:="];
    assert_eq!(passes("layers.seg.nrrd", "seg.nrrd", "encoding", &nrrd), ["ITK_Filter", "max"]);
    let meta_image = ["Own = ", "Modality = ", "Comment = ", "AcquisitionDate = ", "ElementMax = "];
    assert_eq!(passes("itk/flat.mha", "mha", "ElementDataFile", &meta_image), ["AcquisitionDate", "ElementMax"]);
}

#[test]
fn the_colours_and_the_texts_of_a_png_count() {
    let picture = |palette: [u8; 9], keyword: &str, text: &str| {
        let mut bytes = Vec::new();
        let mut encoder = png::Encoder::new(&mut bytes, 2, 1);
        encoder.set_color(png::ColorType::Indexed);
        encoder.set_palette(palette.to_vec());
        encoder.add_text_chunk(keyword.to_owned(), text.to_owned()).unwrap();
        encoder.write_header().unwrap().write_image_data(&[0, 1]).unwrap();
        bytes
    };
    let found =
        |after| between(("a.png", picture([0, 0, 0, 0, 255, 0, 1, 1, 1], "Software", "1")), ("b.png", after), &[]);
    assert_fields!(found(picture([0, 0, 0, 0, 255, 0, 2, 2, 2], "Software", "2")), []);
    assert_fields!(found(picture([0, 0, 0, 0, 0, 255, 1, 1, 1], "Software", "1")), [{"old": "#00ff00", "new": "#0000ff"}]);
    assert_fields!(found(picture([0, 0, 0, 0, 255, 0, 1, 1, 1], "Legend", "1")), [{"field": "chunk tEXt", "kind": "new"}]);
}

#[test]
fn a_world_file_beside_a_mask_is_compared() {
    let mask = fixture("lzw.tif");
    let folder = Folder::new().with("a.tif", &mask).with("b.tif", &mask).with("a.tfw", "0").with("b.TFW", "3000");
    let findings = folder.json(&["compare", "a.tif", "b.tif", "--profile=medical"])["cases"][0]["findings"].take();
    assert_fields!(findings, [{"metric": "header_changed", "kind": "changed"}]);
}

#[test]
fn a_tag_of_a_tiff_counts_unless_it_is_harmless() {
    let with = |number: u16, value: &str| {
        let mut bytes = std::io::Cursor::new(Vec::new());
        let mut file = tiff::encoder::TiffEncoder::new(&mut bytes).unwrap();
        let mut image = file.new_image::<tiff::encoder::colortype::Gray8>(2, 1).unwrap();
        image.encoder().write_tag(tiff::tags::Tag::from_u16_exhaustive(number), value).unwrap();
        image.write_data(&[0, 1]).unwrap();
        bytes.into_inner()
    };
    let edited = [270, 271, 305, 306, 65000].map(|number| (number.to_string(), with(number, "new")));
    assert_eq!(passing("tif", &with(305, "old"), edited.into(), &["--profile=medical"]), ["305", "306"]);
    let [before, after] = ["HU", "mg/ml"].map(|unit| with(270, &format!("ImageJ=1.54\nvunit={unit}\n")));
    assert_fields!(between(("a.tif", before), ("b.tif", after), &["--profile=medical"]), [{"field": "ImageJ's vunit"}]);
}

fn series(folder: Folder, name: &str, heights: &[u16]) -> Folder {
    heights.iter().fold(folder, |folder, &height| folder.with(&format!("{name}/{height}.dcm"), slice(height, 100)))
}

#[test]
fn uneven_slices_are_read_and_a_missing_one_is_not() {
    let folder = series(series(Folder::new(), "uneven", &[0, 4, 8, 12, 14, 16]), "missing", &[0, 2, 4, 8, 10]);
    let measured = |name| -> Value { folder.json(&["measure", name])["files"][0].take() };
    assert_close(&measured("uneven")["objects"][0]["metrics"]["volume_mm3"], 20.0 * 18.0);
    assert!(measured("missing")["error"].is_string());

    let folder = series(folder, "other", &[0, 4, 8, 10, 12, 14, 16]);
    let findings = folder.json(&["compare", "uneven", "other"])["cases"][0]["findings"].take();
    assert_fields!(findings, [{"metric": "header_changed", "old": [4, 4, 4, 2, 2], "new": [4, 4, 2, 2, 2, 2]}]);
}

#[test]
fn a_note_beside_the_slices_of_a_series_is_compared() {
    let folder =
        series(series(Folder::new(), "a", &[0, 2]), "b", &[0, 2]).with("a/dose.txt", "1").with("b/dose.txt", "2");
    let findings = folder.with("b/.DS_Store", "").json(&["compare", "a", "b"])["cases"][0]["findings"].take();
    assert_fields!(findings, [{"metric": "header_changed", "field": "file dose.txt"}]);
}

#[test]
fn a_point_belongs_to_its_structure() {
    let with_points = |names: [&str; 2]| {
        let each = |item: &dyn Fn(usize) -> Vec<u8>| {
            let items = (0..2)
                .map(item)
                .map(|item| [b"\xfe\xff\0\xe0", &(item.len() as u32).to_le_bytes(), &item[..]].concat());
            items.collect::<Vec<_>>().concat()
        };
        let named =
            |at: usize| [field(0x3006, 0x22, "IS", at.to_string()), field(0x3006, 0x26, "LO", names[at])].concat();
        let point = |at: usize| {
            let contour = [field(0x3006, 0x42, "CS", "POINT"), field(0x3006, 0x50, "DS", format!(r"{at}0\0\0"))];
            [sequence(0x3006, 0x40, &contour.concat()), field(0x3006, 0x84, "IS", at.to_string())].concat()
        };
        slice_with(&[field(0x3006, 0x20, "SQ", each(&named)), field(0x3006, 0x39, "SQ", each(&point))])
    };
    let found = between(("a.dcm", with_points(["iso", "mark"])), ("b.dcm", with_points(["mark", "iso"])), &[]);
    assert_any!(found, {"metric": "rest_changed", "part": "point"});
}

#[test]
fn lossy_htj2k_is_refused() {
    let mut file = fixture("jpeg-2000-ht.dcm");
    let coding_style = file.windows(2).position(|marker| marker == b"\xff\x52").unwrap();
    file[coding_style + 13] = 0;
    assert!(!refusal("a.dcm", file).is_empty());
}
