//! Times `imvar compare` on inputs that a careless algorithm would be quadratic in, each at two sizes:
//! `cargo bench --bench growth`.

mod maps;
mod scans;

use std::path::Path;
use std::process::{Command, Stdio};
use std::time::Instant;

use anyhow::ensure;
use tempfile::TempDir;

/// Writes an input of some size: the baseline, or the candidate.
type Writer = fn(&Path, usize, bool) -> std::io::Result<()>;

const INPUTS: &[(&str, &str, Writer, [usize; 2])] = &[
    ("parcels without a key", "geojson", maps::parcels, [20_000, 200_000]),
    ("like points at one place", "geojson", maps::stack, [20_000, 200_000]),
    ("vertices of one polygon", "geojson", maps::coast, [100_000, 1_000_000]),
    ("labels of a scan", "nii.gz", scans::balls, [10, 100]),
];

fn main() -> anyhow::Result<()> {
    let folder = TempDir::new()?;
    for &(what, extension, write, sizes) in INPUTS {
        let files = ["baseline", "candidate"].map(|side| folder.path().join(side).with_extension(extension));
        let mut seconds = Vec::new();
        for size in sizes {
            write(&files[0], size, false)?;
            write(&files[1], size, true)?;
            let started = Instant::now();
            let ended =
                Command::new(env!("CARGO_BIN_EXE_imvar")).arg("compare").args(&files).stdout(Stdio::null()).status()?;
            ensure!(ended.code() == Some(1), "{what}: the change was not found");
            seconds.push(started.elapsed().as_secs_f64());
        }
        let [small, large] = sizes;
        println!(
            "{what}: {small} in {:.2} s, {large} in {:.2} s: {:.1} times",
            seconds[0],
            seconds[1],
            seconds[1] / seconds[0]
        );
    }
    Ok(())
}
