//! Makes the scans and masks beside this crate, of an invented body with a liver and lesions:
//! `cargo run -p phantom --example scans`.

use std::path::Path;

/// A centre and three radii, in millimetres.
struct Ellipsoid([f32; 3], [f32; 3]);

const EXTENT_MM: [f32; 3] = [300.0, 225.0, 120.0];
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
    visits(&folder)?;
    cohort(&folder)
}

fn label(liver: &Ellipsoid, lesions: &[Ellipsoid], place: [f32; 3]) -> u8 {
    if lesions.iter().any(|it| it.holds(place)) { 2 } else { u8::from(liver.holds(place)) }
}

fn shade(label: u8, place: [f32; 3]) -> u8 {
    match label {
        2 => 95,
        1 => 150,
        _ if SPINE.holds(place) => 250,
        _ => 70 * u8::from(BODY.holds(place)),
    }
}

fn write(file: &Path, spacing: [f32; 3], value: impl Fn([f32; 3]) -> u8) -> std::io::Result<()> {
    std::fs::create_dir_all(file.with_file_name(""))?;
    phantom::write_nifti(file, [0, 1, 2].map(|axis| (EXTENT_MM[axis] / spacing[axis]) as u16), spacing, value)
}

/// Reference masks, a segmenter's with a fault in some of them, and the scans.
fn cohort(folder: &Path) -> std::io::Result<()> {
    const SPACING: [f32; 3] = [2.5, 2.5, 4.0];
    // How much larger the predicted liver is, how far its lesion is off if it is found, and its grid.
    let predictions = [
        (1.01, Some(1.0), SPACING),
        (0.98, Some(2.0), SPACING),
        (1.01, None, SPACING),
        (1.0, Some(0.0), [2.0; 3]),
        (1.02, Some(9.0), SPACING),
        (0.99, Some(1.5), SPACING),
    ];
    for ((scale, shift, spacing), number) in predictions.into_iter().zip(1_u8..) {
        let file = |kind| folder.join(format!("{kind}/p{number}.nii.gz"));
        let liver = |scale: f32| Ellipsoid(LIVER.0, LIVER.1.map(|radius| (radius - f32::from(number)) * scale));
        let lesion = |shift: f32| Ellipsoid::ball([80.0 + shift, 85.0, 60.0], 10.0 + f32::from(number));
        let reference = |place| label(&liver(1.0), &[lesion(0.0)], place);
        write(&file("reference"), SPACING, reference)?;
        write(&file("images"), SPACING, |place| shade(reference(place), place))?;
        write(&file("predicted"), spacing, |place| label(&liver(scale), shift.map(lesion).as_slice(), place))?;
    }
    // A new reconstruction of the first scan, with a streak.
    let streak = Ellipsoid([150.0, 140.0, 60.0], [40.0, 3.0, 6.0]);
    let (liver, lesion) = (Ellipsoid(LIVER.0, LIVER.1.map(|it| it - 1.0)), [Ellipsoid::ball([80.0, 85.0, 60.0], 11.0)]);
    let value = |place| shade(label(&liver, &lesion, place), place) + if streak.holds(place) { 40 } else { 2 };
    write(&folder.join("new-software/p1.nii.gz"), SPACING, value)
}

/// Three visits, at each of which the patient lies otherwise. One lesion grows, one goes, and one comes.
fn visits(folder: &Path) -> std::io::Result<()> {
    let growing = |radius| Ellipsoid::ball([80.0, 85.0, 60.0], radius);
    let going = |radius| Ellipsoid::ball([120.0, 120.0, 51.0], radius);
    let coming = Ellipsoid::ball([122.0, 76.0, 60.0], 6.0);
    let speck = Ellipsoid::ball([120.0, 95.0, 77.0], 3.0);
    // The name, the step between slices, the turn in degrees, the shift, and the lesions.
    let visits = [
        ("visits/2025-01-10", 3.0, 0.0, [0.0; 3], vec![growing(20.0), going(8.0)]),
        ("visits/2025-04-14", 3.0, -4.0, [6.0, 2.0, -5.0], vec![growing(19.0), going(7.0)]),
        ("visits/2025-10-06", 2.5, 9.0, [-4.0, 3.0, 7.0], vec![growing(26.0), coming]),
        ("new-software/2025-01-10", 3.0, 0.0, [0.0; 3], vec![growing(20.0), going(8.0), speck]),
    ];
    for (name, step, degrees, shift, lesions) in visits {
        let in_body = |place| phantom::in_body(place, BODY.0, degrees, shift);
        let (spacing, mask) = ([1.5, 1.5, step], |place| label(&LIVER, &lesions, in_body(place)));
        write(&folder.join(format!("{name}.nii.gz")), spacing, mask)?;
        if let Some(date) = name.strip_prefix("visits/") {
            write(&folder.join(format!("images/{date}.nii.gz")), spacing, |place| shade(mask(place), in_body(place)))?;
        }
    }
    Ok(())
}
