//! Makes the scans and masks beside this crate, of an invented body with a liver and lesions:
//! `cargo run -p phantom --example scans`.

use std::path::Path;

/// A centre and three radii, in millimetres.
struct Ellipsoid([f32; 3], [f32; 3]);

const BODY: Ellipsoid = Ellipsoid([150.0, 110.0, 60.0], [140.0, 100.0, 400.0]);
const SPINE: Ellipsoid = Ellipsoid([150.0, 175.0, 60.0], [18.0, 18.0, 400.0]);
const LIVER: Ellipsoid = Ellipsoid([95.0, 95.0, 60.0], [65.0, 55.0, 48.0]);

impl Ellipsoid {
    fn ball(centre: [f32; 3], radius: f32) -> Self {
        Self(centre, [radius; 3])
    }

    fn holds(&self, place: [f32; 3]) -> bool {
        (0..3).map(|axis| ((place[axis] - self.0[axis]) / self.1[axis]).powi(2)).sum::<f32>() <= 1.0
    }
}

fn main() -> std::io::Result<()> {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("..");
    let lesion = |radius| Ellipsoid::ball([80.0, 85.0, 60.0], radius);
    let visits = [
        ("visits/2025-01-10", 3.0, vec![lesion(20.0)]),
        ("visits/2025-04-14", 3.0, vec![lesion(21.0)]),
        ("visits/2025-10-06", 2.5, vec![lesion(26.0)]),
        ("new-software/2025-01-10", 3.0, vec![lesion(20.0), Ellipsoid::ball([120.0, 115.0, 72.0], 3.0)]),
    ];
    for (name, step, lesions) in visits {
        let label = |place| if lesions.iter().any(|it| it.holds(place)) { 2 } else { u8::from(LIVER.holds(place)) };
        let shade = |place| match label(place) {
            2 => 95,
            1 => 150,
            _ if SPINE.holds(place) => 250,
            _ => 70 * u8::from(BODY.holds(place)),
        };
        let (size, spacing) = ([200, 150, (120.0 / step) as u16], [1.5, 1.5, step]);
        let mask = folder.join(format!("{name}.nii.gz"));
        std::fs::create_dir_all(mask.with_file_name(""))?;
        phantom::write_nifti(&mask, size, spacing, label)?;
        if let Some(date) = name.strip_prefix("visits/") {
            std::fs::create_dir_all(folder.join("images"))?;
            phantom::write_nifti(&folder.join(format!("images/{date}.nii.gz")), size, spacing, shade)?;
        }
    }
    Ok(())
}
