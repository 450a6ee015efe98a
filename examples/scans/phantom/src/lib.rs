//! Scans of invented bodies, as gzipped NIfTI-1 files of bytes.

use std::fs::File;
use std::io::{self, Write};
use std::path::Path;

use flate2::Compression;
use flate2::write::GzEncoder;

/// Columns run towards the patient's left, rows towards the back. `value` is given each voxel's place in millimetres.
pub fn write_nifti(file: &Path, size: [u16; 3], spacing: [f32; 3], value: impl Fn([f32; 3]) -> u8) -> io::Result<()> {
    let mut bytes = vec![0; 352];
    let mut put = |at: usize, field: Vec<u8>| bytes[at..at + field.len()].copy_from_slice(&field);
    let whole = |numbers: &[u16]| numbers.iter().flat_map(|number| number.to_le_bytes()).collect();
    let real = |numbers: &[f32]| numbers.iter().flat_map(|number| number.to_le_bytes()).collect();
    let [across, down, up] = spacing;
    put(0, whole(&[348]));
    put(40, whole(&[3, size[0], size[1], size[2], 1, 1, 1, 1]));
    // Unsigned bytes, of 8 bits.
    put(70, whole(&[2, 8]));
    put(76, real(&[1.0, across, down, up]));
    put(108, real(&[352.0]));
    // The sform, which is in use.
    put(254, whole(&[1]));
    put(280, real(&[-across, 0.0, 0.0, 0.0, 0.0, -down, 0.0, 0.0, 0.0, 0.0, up, 0.0]));
    put(344, b"n+1".to_vec());

    let places = |axis: usize| (0..size[axis]).map(move |index| f32::from(index) * spacing[axis]);
    for (y, z) in places(2).flat_map(|z| places(1).map(move |y| (y, z))) {
        bytes.extend(places(0).map(|x| value([x, y, z])));
    }
    let mut packed = GzEncoder::new(File::create(file)?, Compression::default());
    packed.write_all(&bytes)?;
    packed.finish().map(drop)
}

/// The place in a body that lies at `place` in the scanner, once the body has rolled about `pivot` and then shifted.
pub fn in_body(place: [f32; 3], pivot: [f32; 3], roll_degrees: f32, shift: [f32; 3]) -> [f32; 3] {
    let [x, y, z] = [0, 1, 2].map(|axis| place[axis] - shift[axis] - pivot[axis]);
    let (sin, cos) = roll_degrees.to_radians().sin_cos();
    [pivot[0] + cos * x + sin * y, pivot[1] - sin * x + cos * y, pivot[2] + z]
}
