//! Label images of one size, in which the same voxels are shared out among few labels or many.

use std::io;
use std::path::Path;

/// A hundred balls. In the candidate they are all a little larger.
pub(crate) fn balls(file: &Path, labels: usize, is_candidate: bool) -> io::Result<()> {
    const CELL_MM: f32 = 75.0;
    let radius: f32 = if is_candidate { 21.0 } else { 20.0 };
    phantom::write_nifti(file, [512, 512, 200], [0.73, 0.73, 1.5], |place| {
        let [x, y, z] = place.map(|mm| (mm / CELL_MM) as usize);
        let squared: f32 = place.into_iter().map(|mm| (mm % CELL_MM - CELL_MM / 2.0).powi(2)).sum();
        if squared < radius.powi(2) { ((x + 5 * y + 25 * z) % labels + 1) as u8 } else { 0 }
    })
}
