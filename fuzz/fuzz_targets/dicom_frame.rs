//! The input is a compressed frame of 32 × 32 pixels in a sound DICOM file. Its first byte chooses the compression, and
//! the width of a sample.

#![no_main]

/// RLE, JPEG, JPEG-LS and JPEG 2000, each padded to one length.
const SYNTAXES: [&[u8; 22]; 4] =
    [b"1.2.840.10008.1.2.5\0\0\0", b"1.2.840.10008.1.2.4.70", b"1.2.840.10008.1.2.4.80", b"1.2.840.10008.1.2.4.90"];

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let Some((&choice, frame)) = bytes.split_first() else { return };
    let file = [
        &b"DICM\x02\0\x10\0UI\x16\0"[..],
        SYNTAXES[usize::from(choice & 3)],
        b"\x28\0\x10\0US\x02\0\x20\0\x28\0\x11\0US\x02\0\x20\0\x28\0\0\x01US\x02\0",
        if choice & 4 == 0 { b"\x08\0" } else { b"\x10\0" },
        b"\xe0\x7f\x10\0OB\0\0\xff\xff\xff\xff\xfe\xff\0\xe0\0\0\0\0\xfe\xff\0\xe0",
        &(frame.len() as u64).to_le_bytes()[..4],
        frame,
        b"\xfe\xff\xdd\xe0\0\0\0\0",
    ];
    imvar_fuzz::read_file(&imvar_medical::Medical, "a.dcm", &file.concat());
});
