//! The report of a structure set, whose many regions share one large grid.

#![cfg(all(target_os = "linux", feature = "medical"))]

use assert_cmd::Command;

use crate::support::Folder;

const STRUCTURE_SET: &[u8] = b"1.2.840.10008.5.1.4.1.1.481.3\0";

/// In implicit VR. An item of a sequence is written alike.
fn element(group: u16, number: u16, value: impl AsRef<[u8]>) -> Vec<u8> {
    let mut value = value.as_ref().to_vec();
    value.resize(value.len().next_multiple_of(2), b' ');
    [&group.to_le_bytes()[..], &number.to_le_bytes(), &(value.len() as u32).to_le_bytes(), &value].concat()
}

/// 20 boxes of 40 slices, spread over 400 mm.
fn structure_set(shift: u32) -> Vec<u8> {
    let item = |fields: &[(u16, &[u8])]| {
        element(
            0xFFFE,
            0xE000,
            fields.iter().flat_map(|(number, value)| element(0x3006, *number, value)).collect::<Vec<_>>(),
        )
    };
    let (mut names, mut regions) = (Vec::new(), Vec::new());
    for region in 0..20 {
        let (x, y, number) = (region % 5 * 90 + shift, region / 5 * 120, (region + 1).to_string());
        let contour = |slice: u32| {
            let corners =
                [(x, y), (x + 9, y), (x + 9, y + 9), (x, y + 9)].map(|(x, y)| format!("{x}\\{y}\\{}", slice * 3));
            item(&[(0x42, b"CLOSED_PLANAR"), (0x46, b"4"), (0x50, corners.join("\\").as_bytes())])
        };
        names.extend(item(&[(0x22, number.as_bytes()), (0x24, b"2.25.2"), (0x26, number.as_bytes())]));
        regions.extend(item(&[(0x40, &(0..40).flat_map(contour).collect::<Vec<_>>()), (0x84, number.as_bytes())]));
    }
    let meta = |number: u8, uid: &[u8]| [&[2, 0, number, 0, b'U', b'I', uid.len() as u8, 0], uid].concat();
    let meta = [meta(2, STRUCTURE_SET), meta(3, b"2.25.1"), meta(0x10, b"1.2.840.10008.1.2\0")].concat();
    let head = [&[0; 128][..], b"DICM\x02\0\0\0UL\x04\0", &(meta.len() as u32).to_le_bytes(), &meta].concat();
    let kind = [element(8, 0x16, STRUCTURE_SET), element(8, 0x18, "2.25.1"), element(8, 0x60, "RTSTRUCT")].concat();
    [head, kind, element(0x3006, 0x20, names), element(0x3006, 0x39, regions)].concat()
}

#[test]
fn its_report_takes_no_whole_image_for_each_structure() {
    let folder = Folder::new().with("a.dcm", structure_set(0)).with("b.dcm", structure_set(3));
    let mut within_a_gib = Command::new("sh");
    within_a_gib.args(["-c", r#"ulimit -v 1048576; exec "$0" compare a.dcm b.dcm --html report"#]);
    within_a_gib
        .arg(env!("CARGO_BIN_EXE_imvar"))
        .current_dir(folder.path(""))
        .env("RAYON_NUM_THREADS", "1")
        .assert()
        .code(1);
    assert!(folder.path("report/index.html").is_file());
}
