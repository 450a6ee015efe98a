//! GDAL's programs, for the formats and the systems that they know better.

use std::collections::BTreeMap;
use std::io::{BufWriter, ErrorKind, Seek, Write};
use std::path::Path;
use std::process::{Command, Output, Stdio};
use std::sync::{Mutex, OnceLock, PoisonError};

use imvar_engine::{Converter, ReadError};

use crate::formats::json_type;
use crate::table::Table;

pub(crate) const LON_LAT: &str = "OGC:CRS84";

/// `ogr2ogr`, for a map that it reads and imvar does not.
pub(crate) fn converter(path: &Path) -> Option<Converter> {
    let command = "ogr2ogr -f GPKG -lco SPATIAL_INDEX=NO -lco FID=imvar_row {output} {input}".split(' ');
    let converter = Converter::new(command.map(str::to_owned).chain(open_options(path)?), "gpkg");
    let converter = if is_database(path) { converter.taking_a_name() } else { converter };
    Some(converter.failing_on("ERROR").checked_by(refuse_losses))
}

/// Whether it is no path, but names a PostgreSQL database as GDAL does.
fn is_database(image: &Path) -> bool {
    ["PG:", "postgresql://"].iter().any(|opening| image.as_os_str().as_encoded_bytes().starts_with(opening.as_bytes()))
}

/// The arguments with which GDAL is to open such a map.
fn open_options(path: &Path) -> Option<Vec<String>> {
    let extension = path.extension().unwrap_or_default().to_string_lossy().to_lowercase();
    let opening = match extension.as_str() {
        _ if is_database(path) => Vec::new(),
        "gdb" => Vec::new(),
        _ if path.is_dir() => return None,
        "zip" if path.to_string_lossy().to_lowercase().ends_with(".gdb.zip") => Vec::new(),
        "kml" | "kmz" | "tab" | "mif" | "topojson" | "parquet" | "geoparquet" | "gpx" => Vec::new(),
        "json" if json_type(path).is_some_and(|kind| kind == "topology") => Vec::new(),
        // Otherwise it leaves a schema beside the file, and reads the next version by that.
        "gml" => vec!["WRITE_GFS=NO".to_owned(), "DOWNLOAD_SCHEMA=NO".to_owned()],
        "csv" if Table::open(path).is_some() => Table::open_options(false),
        _ => return None,
    };
    Some(as_arguments(opening))
}

fn as_arguments(open_options: Vec<String>) -> Vec<String> {
    open_options.into_iter().flat_map(|option| ["-oo".to_owned(), option]).collect()
}

/// Refuses what `ogr2ogr` would leave out in silence, since a change in that would pass.
fn refuse_losses(path: &Path) -> Result<(), ReadError> {
    refuse_further_geometries(path)?;
    let Some(table) = Table::open(path) else { return Ok(()) };
    table.check_coordinates(path)?;
    table.shape_column().map_or(Ok(()), |column| refuse_unread_shapes(path, column))
}

fn refuse_unread_shapes(csv: &Path, column: &str) -> Result<(), ReadError> {
    let unread = ["-q".to_owned(), "-where".to_owned(), format!("OGR_GEOMETRY IS NULL AND \"{column}\" <> ''")];
    let rows = ogrinfo(csv, unread.into_iter().chain(as_arguments(Table::open_options(true))))?;
    let first = rows.lines().find_map(|line| Some(line.strip_prefix("OGRFeature(")?.rsplit_once(':')?.1));
    first.map_or(Ok(()), |row| Err(ReadError::new(format!("`{column}` of row {row} is no geometry in WKT."))))
}

fn ogrinfo(path: &Path, arguments: impl Iterator<Item = String>) -> Result<String, ReadError> {
    let output = Command::new("ogrinfo").args(["-ro", "-al"]).arg(path).args(arguments).stdin(Stdio::null()).output();
    let output = output.ok().filter(|output| output.status.success());
    let output = output.ok_or_else(|| ReadError::new("GDAL's `ogrinfo` could not list its layers."))?;
    Ok(String::from_utf8_lossy(&output.stdout).into_owned())
}

/// `ogr2ogr` keeps only the first geometry column of a table.
fn refuse_further_geometries(path: &Path) -> Result<(), ReadError> {
    let brief = ["-so", "-nocount", "-noextent"].map(str::to_owned);
    let summary = ogrinfo(path, brief.into_iter().chain(open_options(path).unwrap_or_default()))?;
    match summary.lines().find_map(|line| line.strip_prefix("Geometry Column 2 = ")) {
        Some(column) => Err(ReadError::new(format!(
            "a layer has a second geometry column, `{column}`. Give each its own layer, as with a view or `ogr2ogr -select`."
        ))),
        None => Ok(()),
    }
}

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

/// Whether PROJ knows no way between two systems but to take their datums for one.
pub(crate) fn would_guess(from: &str, to: &str) -> bool {
    let words = ["-s", from, "-t", to, "--summary", "--hide-ballpark", "--spatial-test", "intersects"];
    run("projinfo", &words, Stdio::null()).is_ok_and(|it| it.stdout.starts_with(b"Candidate operations found: 0"))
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
