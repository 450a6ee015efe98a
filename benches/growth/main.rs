//! Times imvar on inputs that a careless algorithm would be quadratic in, each at two sizes:
//! `cargo bench --bench growth`. A word after `--` picks the inputs that have it in their names.

mod maps;
mod patterns;
mod scans;
mod suites;

use std::path::Path;
use std::process::{Command, Stdio};

use anyhow::ensure;
use tempfile::TempDir;
use wait4::Wait4;

/// At ten times the size.
const MOST_GROWTH: f64 = 15.0;

/// Writes an input of some size: the baseline, or the candidate.
type Writer = fn(&Path, usize, bool) -> std::io::Result<()>;

#[derive(Clone, Copy, PartialEq)]
enum Kind {
    Pattern,
    Map,
    KeyedMap,
    Scan,
}

/// Each with its larger size.
const INPUTS: &[(&str, Kind, Writer, usize)] = &[
    ("like pieces that all changed", Kind::Pattern, patterns::like_pieces, 2_000),
    ("a strip of pieces that share edges", Kind::Pattern, patterns::strip, 2_000),
    ("a grid of pieces that share edges", Kind::Pattern, patterns::grid, 2_000),
    ("slanted inner lines", Kind::Pattern, patterns::slanted_lines, 20_000),
    ("near lines that all moved", Kind::Pattern, patterns::near_lines, 20_000),
    ("grainlines on a piece", Kind::Pattern, patterns::grainlines, 10_000),
    ("concentric rings on a piece", Kind::Pattern, patterns::rings, 10_000),
    ("parcels without a key", Kind::Map, maps::parcels, 200_000),
    ("like points at one place", Kind::Map, maps::stack, 200_000),
    ("vertices of one polygon", Kind::Map, maps::coast, 1_000_000),
    ("long lines under new keys", Kind::KeyedMap, maps::long_lines, 20_000),
    ("overlapping polygons under new keys", Kind::KeyedMap, maps::overlapping, 20_000),
    ("fields of a layer", Kind::KeyedMap, maps::fields, 5_000),
    ("labels of a scan", Kind::Scan, scans::balls, 100),
];

fn main() -> anyhow::Result<()> {
    let wanted = std::env::args().skip(1).find(|word| !word.starts_with('-')).unwrap_or_default();
    let mut too_steep = Vec::new();
    let mut grow = |what: &'static str, size: usize, seconds: &dyn Fn(usize) -> anyhow::Result<f64>| {
        if what.contains(&wanted) {
            let (small, large) = (seconds(size / 10)?, seconds(size)?);
            println!("{what}: {} in {small:.3} s, {size} in {large:.3} s: {:.1} times", size / 10, large / small);
            too_steep.extend((large / small > MOST_GROWTH).then_some(what));
        }
        anyhow::Ok(())
    };
    for &(what, kind, write, size) in INPUTS {
        grow(what, size, &|size| compare(kind, write, size))?;
    }
    grow("cases of a suite that one order is added to", 20_000, &suites::add_one_order)?;
    ensure!(too_steep.is_empty(), "these grow more than {MOST_GROWTH} times: {}", too_steep.join(", "));
    Ok(())
}

fn compare(kind: Kind, write: Writer, size: usize) -> anyhow::Result<f64> {
    let extension = match kind {
        Kind::Pattern => "svg",
        Kind::Map | Kind::KeyedMap => "geojson",
        Kind::Scan => "nii.gz",
    };
    let folder = TempDir::new()?;
    let files = ["baseline", "candidate"].map(|side| folder.path().join(side).with_extension(extension));
    write(&files[0], size, false)?;
    write(&files[1], size, true)?;
    let key = (kind == Kind::KeyedMap).then(|| format!("--set=reader.key={}", maps::KEY));
    quickest(|_| seconds(imvar().arg("compare").args(&files).args(&key), 1))
}

fn imvar() -> Command {
    Command::new(env!("CARGO_BIN_EXE_imvar"))
}

/// Of the processor, for a command that must end with this code.
fn seconds(command: &mut Command, code: i32) -> anyhow::Result<f64> {
    let ended = command.stdout(Stdio::null()).spawn()?.wait4()?;
    ensure!(ended.status.code() == Some(code), "{command:?}: {}", ended.status);
    Ok((ended.rusage.utime + ended.rusage.stime).as_secs_f64())
}

/// Other work on the machine only ever adds to a time.
fn quickest(round: impl Fn(usize) -> anyhow::Result<f64>) -> anyhow::Result<f64> {
    const ROUNDS: usize = 3;
    (0..ROUNDS).try_fold(f64::INFINITY, |least, number| Ok(round(number)?.min(least)))
}
