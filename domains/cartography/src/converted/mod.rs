//! The formats that GDAL's `ogr2ogr` turns into a GeoPackage.
//!
//! It leaves things out without a word. So each format has a module that accounts for the source: what did not arrive in
//! the GeoPackage, and is not known to be harmless, goes into the [`Header`].

mod geodatabase;
mod ledger;
mod mapinfo;
pub(crate) mod tiles;
mod topojson;
mod xml;

use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use imvar_engine::{Converter, Header, ReadError, Readable, files};

use crate::formats::json_type;
use crate::sidecars;

type Result<T> = std::result::Result<T, Box<dyn std::error::Error>>;

/// Parts of the warnings that tell of no loss.
const HARMLESS_WARNINGS: [&str; 6] = [
    "is inserted into layer",
    "may not be valid for",
    "Several drivers matching",
    "does not seem to natively support",
    "does not natively support",
    "Non closed ring detected",
];

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Foreign {
    Database,
    Geodatabase,
    Parquet,
    Gml,
    Kml,
    Kmz,
    Gpx,
    TopoJson,
    Tab,
    Mif,
    MbTiles,
    PmTiles,
    OpenStreetMap,
}

/// A GeoPackage that is deleted with this, and what its source has beyond it.
pub(crate) struct Converted {
    pub(crate) file: Readable,
    pub(crate) header: Header,
}

impl Foreign {
    pub(crate) fn of(path: &Path) -> Option<Self> {
        let extension = path.extension().unwrap_or_default().to_string_lossy().to_lowercase();
        Some(match extension.as_str() {
            _ if is_database(path) => Self::Database,
            "gdb" => Self::Geodatabase,
            _ if path.is_dir() => return None,
            "zip" if path.to_string_lossy().to_lowercase().ends_with(".gdb.zip") => Self::Geodatabase,
            "parquet" | "geoparquet" => Self::Parquet,
            "gml" => Self::Gml,
            "kml" => Self::Kml,
            "kmz" => Self::Kmz,
            "gpx" => Self::Gpx,
            "topojson" => Self::TopoJson,
            "json" if json_type(path).is_some_and(|kind| kind == "topology") => Self::TopoJson,
            "tab" => Self::Tab,
            "mif" => Self::Mif,
            "mbtiles" if !tiles::are_pictures(path) => Self::MbTiles,
            "pmtiles" => Self::PmTiles,
            "osm" => Self::OpenStreetMap,
            "pbf" if is_osm_pbf(path) => Self::OpenStreetMap,
            _ => return None,
        })
    }

    /// The files beside it that GDAL reads too.
    pub(crate) fn parts(self, path: &Path) -> Vec<PathBuf> {
        let extensions: &[&str] = match self {
            Self::Gml => &["xsd", "gfs"],
            Self::Tab => &["dat", "dbf", "map", "id", "ind"],
            Self::Mif => &["mid"],
            _ => &[],
        };
        extensions.iter().filter_map(|extension| sidecars::in_place_of_extension(path, extension)).collect()
    }

    pub(crate) fn convert(self, path: &Path) -> std::result::Result<Converted, ReadError> {
        let advice = if self == Self::PmTiles { "PMTiles takes GDAL 3.8 or later, and " } else { "" };
        let file = self.ogr2ogr(&[]).convert(path).map_err(|error| ReadError::new(format!("{advice}{error}")))?;
        let header = self.account(path, &file).map_err(|error| ReadError::new(error.to_string()))?;
        Ok(Converted { file, header })
    }

    fn account(self, path: &Path, converted: &Readable) -> Result<Header> {
        self.refuse_further_geometries(path)?;
        let mut header = Header::default();
        match self {
            // They are tables, as a GeoPackage is.
            Self::Database | Self::Parquet => {}
            Self::Geodatabase => geodatabase::account(path, &mut header)?,
            Self::Gml | Self::Kml | Self::Kmz | Self::Gpx => xml::account(self, path, &converted.path, &mut header)?,
            Self::TopoJson => topojson::account(path, &converted.path, &mut header)?,
            Self::Tab | Self::Mif => mapinfo::account(&self.ogrinfo(path, &["-q"])?, &mut header),
            Self::MbTiles => tiles::account(path, &mut header)?,
            // GDAL reads one zoom level of the former, and some of the tags and relations of the latter.
            Self::PmTiles | Self::OpenStreetMap => {
                header.state_hash("the file, of which GDAL converts only a part,", self.hash(path)?);
            }
        }
        let mut warnings =
            converted.log.lines().filter_map(|line| Some(line.strip_prefix("Warning")?.split_once(": ")?.1));
        match warnings.find(|warning| !HARMLESS_WARNINGS.iter().any(|words| warning.contains(words))) {
            Some(warning) if self == Self::Database => return Err(format!("`ogr2ogr` warns of it: {warning}").into()),
            Some(warning) => {
                let words = warning.replace(&*std::path::absolute(path)?.to_string_lossy(), "the file");
                header.state_hash(format!("the file, of which GDAL warns \"{words}\","), self.hash(path)?);
            }
            None => {}
        }
        Ok(header)
    }

    /// Of all its files.
    fn hash(self, path: &Path) -> std::io::Result<blake3::Hash> {
        let within = || files::find(path, |_| false).other_files.iter().map(|file| path.join(file)).collect();
        let own: Vec<_> = if path.is_dir() { within() } else { vec![path.to_owned()] };
        let mut hasher = blake3::Hasher::new();
        for file in own.into_iter().chain(self.parts(path)) {
            hasher.update_reader(File::open(file)?)?;
        }
        Ok(hasher.finalize())
    }

    /// For some of its layers or, if none is named, for all.
    fn ogr2ogr(self, layers: &[&str]) -> Converter {
        let command = "ogr2ogr -f GPKG -lco SPATIAL_INDEX=NO -lco FID=imvar_row {output} {input}".split(' ');
        // The others' metadata is accounted for at the source, without what GDAL adds to it.
        let is_tables = matches!(self, Self::Database | Self::Geodatabase | Self::Parquet);
        let words =
            command.chain(layers.iter().chain(self.open_options()).copied()).chain((!is_tables).then_some("-nomd"));
        let converter = Converter::new(words, "gpkg").failing_on("ERROR");
        if self == Self::Database { converter.taking_a_name() } else { converter }
    }

    fn open_options(self) -> &'static [&'static str] {
        match self {
            // Otherwise it leaves a schema beside the file, and reads the next version by that.
            Self::Gml => {
                &["-oo", "WRITE_GFS=NO", "-oo", "DOWNLOAD_SCHEMA=NO", "-oo", "GML_ATTRIBUTES_TO_OGR_FIELDS=YES"]
            }
            _ => &[],
        }
    }

    fn ogrinfo(self, path: &Path, flags: &[&str]) -> Result<Vec<u8>> {
        // No whole path looks like an option.
        let name = if self == Self::Database { path.to_owned() } else { std::path::absolute(path)? };
        let mut command = Command::new("ogrinfo");
        command.args(["-ro", "-al"]).args(flags).arg(name).args(self.open_options()).stdin(Stdio::null());
        let output = command.output().ok().filter(|output| output.status.success());
        Ok(output.ok_or("GDAL's `ogrinfo` could not list its layers.")?.stdout)
    }

    /// `ogr2ogr` keeps only the first geometry column of a table.
    fn refuse_further_geometries(self, path: &Path) -> Result<()> {
        if !matches!(self, Self::Database | Self::Parquet) {
            return Ok(());
        }
        let summary = self.ogrinfo(path, &["-so", "-nocount", "-noextent"])?;
        match String::from_utf8_lossy(&summary).lines().find_map(|line| line.strip_prefix("Geometry Column 2 = ")) {
            Some(column) => Err(format!(
                "a layer has a second geometry column, `{column}`. Give each its own layer, as with a view or `ogr2ogr -select`."
            )
            .into()),
            None => Ok(()),
        }
    }
}

/// A map tile and a font may be named `.pbf` too.
fn is_osm_pbf(path: &Path) -> bool {
    const FIRST_BLOCK: &[u8] = b"\x0a\x09OSMHeader";
    let mut start = [0; size_of::<u32>() + FIRST_BLOCK.len()];
    path.to_string_lossy().to_lowercase().ends_with(".osm.pbf")
        || (File::open(path).and_then(|mut file| file.read_exact(&mut start)).is_ok() && start.ends_with(FIRST_BLOCK))
}

/// Whether it is no path, but names a PostgreSQL database as GDAL does.
fn is_database(image: &Path) -> bool {
    ["PG:", "postgresql://"].iter().any(|opening| image.as_os_str().as_encoded_bytes().starts_with(opening.as_bytes()))
}
