//! GDAL's programs, for the coordinate systems that they know better.

use std::collections::BTreeMap;
use std::io::{BufWriter, ErrorKind, Seek, Write};
use std::process::{Command, Output, Stdio};
use std::sync::{Mutex, OnceLock, PoisonError};

pub(crate) const LON_LAT: &str = "OGC:CRS84";

/// PROJ is kept from fetching grids, so that a result does not depend on the network.
fn run(program: &str, words: &[&str], input: Stdio) -> std::io::Result<Output> {
    Command::new(program).args(words).env("PROJ_NETWORK", "OFF").stdin(input).output()
}

pub(crate) fn is_installed() -> bool {
    static IS_INSTALLED: OnceLock<bool> = OnceLock::new();
    *IS_INSTALLED.get_or_init(|| which::which("gdaltransform").is_ok())
}

/// Whether GDAL is installed, and can take a CRS to the globe.
pub(crate) fn can_place(crs: &str) -> bool {
    static ANSWERS: Mutex<BTreeMap<String, bool>> = Mutex::new(BTreeMap::new());
    let mut answers = ANSWERS.lock().unwrap_or_else(PoisonError::into_inner);
    *answers.entry(crs.to_owned()).or_insert_with(|| is_installed() && transform(crs, LON_LAT, &mut []).is_ok())
}

/// The WKT 1 of a code, or of the CRS of a raster at a whole path.
pub(crate) fn wkt(of: &str) -> Option<String> {
    let output = run("gdalsrsinfo", &["-o", "wkt1", "--single-line", of], Stdio::null()).ok()?;
    let wkt = String::from_utf8(output.stdout).ok().filter(|wkt| output.status.success() && wkt.contains('['))?;
    Some(wkt.trim().to_owned())
}

/// Whether PROJ knows a way between two systems, other than to take their datums for one. `None` without `projinfo`.
pub(crate) fn knows_a_way(from: &str, to: &str) -> Option<bool> {
    let words = ["-s", from, "-t", to, "--summary", "--hide-ballpark", "--spatial-test", "intersects"];
    let output = run("projinfo", &words, Stdio::null()).ok()?;
    let said = String::from_utf8_lossy(&output.stdout);
    let count = said.lines().find_map(|line| line.strip_prefix("Candidate operations found: ")?.trim().parse().ok());
    Some(count.is_some_and(|count: usize| count > 0))
}

/// Transforms places, with east before north in both systems.
pub(crate) fn transform(from: &str, to: &str, places: &mut [[f64; 2]]) -> Result<(), String> {
    let output = || {
        let mut file = BufWriter::new(tempfile::tempfile()?);
        places.iter().try_for_each(|[x, y]| writeln!(file, "{x} {y}"))?;
        let mut file = file.into_inner()?;
        file.rewind()?;
        run("gdaltransform", &["-s_srs", from, "-t_srs", to, "-output_xy"], file.into())
    };
    let output = output().map_err(|error| match error.kind() {
        ErrorKind::NotFound => "GDAL's `gdaltransform` is not installed".to_owned(),
        _ => format!("`gdaltransform` failed: {error}"),
    })?;
    let [said, complaint] = [&output.stdout, &output.stderr].map(|bytes| String::from_utf8_lossy(bytes));
    if !output.status.success() {
        return Err(format!("GDAL cannot transform it: {}", complaint.lines().next().unwrap_or_default()));
    }
    let mut lines = said.lines();
    for place in places {
        let number = |text: &str| text.parse().ok().filter(|it: &f64| it.is_finite());
        let moved = lines.next().and_then(|line| line.split_once(' ')).and_then(|(x, y)| number(x).zip(number(y)));
        let outside = || format!("({}, {}) is outside what its CRS covers. Is that the right CRS?", place[0], place[1]);
        *place = moved.ok_or_else(outside)?.into();
    }
    Ok(())
}
