//! What a PDF costs beside its SVG, and what it takes to trace a sheet of paper: `cargo bench --bench formats`.

#[path = "../tests/cli/printing.rs"]
#[expect(dead_code, clippy::unwrap_used, reason = "it is the tests'")]
mod printing;

use std::fs;
use std::path::Path;
use std::process::{Command, Stdio};

use anyhow::ensure;
use printing::{Lines, Page};
use wait4::Wait4;

const A0_MM: (f64, f64) = (841.0, 1189.0);
const COPIES: usize = 200;

fn main() -> anyhow::Result<()> {
    let (folder, lines) = (tempfile::tempdir()?, sheet());
    let files = [
        ("svg", printing::as_svg(&lines).into_bytes(), COPIES),
        ("pdf", printing::pdf(&[Page::new(A0_MM, printing::stroked(&lines))]), COPIES),
        ("png", printing::raster(&lines, A0_MM, 150.0, true), 1),
        ("300-dpi.png", printing::raster(&lines, A0_MM, 300.0, true), 1),
    ];
    for (extension, bytes, copies) in files {
        let folder = folder.path().join(extension);
        fs::create_dir(&folder)?;
        (0..copies).try_for_each(|copy| fs::write(folder.join(format!("{copy}.{extension}")), &bytes))?;
        let (seconds, mebibytes) = measure(&folder)?;
        println!("{extension}: {:.1} ms a sheet, {mebibytes} MiB", 1000.0 * seconds / copies as f64);
    }
    Ok(())
}

/// Twelve curved pieces, each with an allowance and rows of small strokes for its text.
fn sheet() -> Lines {
    let piece = |place: u32| {
        let (x, y) = (145.0 + 275.0 * f64::from(place % 3), 155.0 + 290.0 * f64::from(place / 3));
        let ring = |radius: f64| {
            let point = |step: u32| {
                let angle = f64::from(step % 120 * 3).to_radians();
                let reach = radius + (5.0 + f64::from(place)) * (3.0 * angle).sin();
                (x + reach * angle.cos(), y + reach * angle.sin())
            };
            (0..=120).map(point).map(|(x, y)| ((x * 100.0).round() / 100.0, (y * 100.0).round() / 100.0)).collect()
        };
        let letter = |index: u32| {
            let (x, y) = (x - 40.0 + 5.0 * f64::from(index % 16), y + 8.0 * f64::from(index / 16));
            vec![(x, y), (x + 1.5, y + 5.0), (x + 3.0, y)]
        };
        [ring(100.0), ring(110.0)].into_iter().chain((0..32).map(letter)).collect::<Lines>()
    };
    (0..12).flat_map(piece).collect()
}

/// The CPU time and the peak memory of `imvar measure`.
fn measure(folder: &Path) -> anyhow::Result<(f64, u64)> {
    let mut imvar = Command::new(env!("CARGO_BIN_EXE_imvar"));
    let used = imvar.args(["measure", "--profile=garment"]).arg(folder).stdout(Stdio::null()).spawn()?.wait4()?;
    ensure!(used.status.success(), "{}: {}", folder.display(), used.status);
    Ok(((used.rusage.utime + used.rusage.stime).as_secs_f64(), used.rusage.maxrss >> 20))
}
