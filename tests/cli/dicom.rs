//! Writes a CT slice as a DICOM file.

/// A name, an id and a birth date, all invented.
pub(crate) const PATIENT: [&str; 3] = ["Phantom^Zaza", "ZZ-40417", "19310417"];

pub(crate) struct Slice<'a> {
    pub(crate) position: [u16; 3],
    pub(crate) directions: &'a str,
    pub(crate) spacing: &'a str,
    /// Columns and rows.
    pub(crate) size: [u16; 2],
    pub(crate) value: &'a dyn Fn(u16, u16) -> i16,
}

/// In explicit little-endian form.
pub(crate) fn field(group: u16, element: u16, vr: &str, value: impl AsRef<[u8]>) -> Vec<u8> {
    let mut value = value.as_ref().to_vec();
    value.resize(value.len().next_multiple_of(2), if vr == "UI" { 0 } else { b' ' });
    let length = (value.len() as u32).to_le_bytes();
    let length = if ["OW", "SQ"].contains(&vr) { [&[0, 0], &length[..]].concat() } else { length[..2].to_vec() };
    [&group.to_le_bytes(), &element.to_le_bytes(), vr.as_bytes(), &length, &value].concat()
}

pub(crate) fn file(&Slice { position, directions, spacing, size: [columns, rows], value }: &Slice) -> Vec<u8> {
    let meta = [
        field(2, 2, "UI", "1.2.840.10008.5.1.4.1.1.2"),
        field(2, 3, "UI", "1.2"),
        field(2, 0x10, "UI", "1.2.840.10008.1.2.1"),
    ]
    .concat();
    let image = |element, number: u16| field(0x28, element, "US", number.to_le_bytes());
    let pixels =
        (0..rows).flat_map(|row| (0..columns).flat_map(move |column| (value(column, row) + 1024).to_le_bytes()));
    [
        vec![0; 128],
        b"DICM".to_vec(),
        field(2, 0, "UL", (meta.len() as u32).to_le_bytes()),
        meta,
        field(0x10, 0x10, "PN", PATIENT[0]),
        field(0x10, 0x20, "LO", PATIENT[1]),
        field(0x10, 0x30, "DA", PATIENT[2]),
        field(0x20, 0x0e, "UI", "1.3"),
        field(0x20, 0x32, "DS", position.map(|mm| mm.to_string()).join("\\")),
        field(0x20, 0x37, "DS", directions),
        image(0x02, 1),
        image(0x10, rows),
        image(0x11, columns),
        field(0x28, 0x30, "DS", spacing),
        image(0x100, 16),
        field(0x28, 0x1052, "DS", "-1024"),
        field(0x7fe0, 0x10, "OW", pixels.collect::<Vec<_>>()),
    ]
    .concat()
}
