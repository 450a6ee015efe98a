//! Shapefile: a `.shp` with its sidecars, in a folder or a zip file.

mod dbase;
mod shapes;

use std::fs::File;
use std::io;
use std::path::Path;

use dbase::Table;
use shapes::Shapes;

use super::read_file;
use crate::archive::Archive;
use crate::crs::Stated;
use crate::draft::Draft;
use crate::encoding::Encoding;
use crate::map::{Map, SHAPEFILE};
use crate::options::Options;
use crate::shape::Shape;
use crate::sidecars;

/// The files that are read with a `.shp`.
pub(super) const SIDECARS: [&str; 4] = ["shx", "dbf", "prj", "cpg"];

/// Gives the file of a layer that has this extension, if there is one.
type Sidecars<'a> = dyn FnMut(&str) -> io::Result<Option<Vec<u8>>> + 'a;

pub(super) fn read(path: &Path, options: &Options) -> Result<Draft, String> {
    let name = path.file_stem().unwrap_or_default().to_string_lossy();
    let mut map = Map::new(SHAPEFILE, &[&name], options)?;
    read_layer(&name, &mut map, &mut |extension| {
        let file =
            if extension == "shp" { Some(path.to_owned()) } else { sidecars::in_place_of_extension(path, extension) };
        file.as_deref().map(read_file).transpose()
    })?;
    map.finish()
}

pub(super) fn may_be_in_zip(file: File) -> bool {
    Archive::open(file).map_or(true, |archive| !stems(&archive).is_empty())
}

pub(super) fn read_zip(file: File, options: &Options) -> Result<Draft, String> {
    let mut archive = Archive::open(file)?;
    let stems = stems(&archive);
    let mut names: Vec<_> = stems.iter().map(|stem| stem.rsplit('/').next().unwrap_or(stem)).collect();
    if (1..names.len()).any(|index| names[..index].contains(&names[index])) {
        names = stems.iter().map(String::as_str).collect();
    }
    let mut map = Map::new(SHAPEFILE, &names, options)?;
    for (stem, name) in stems.iter().zip(&names) {
        if names.len() == 1 || options.wants(name) {
            let mut sidecars = |extension: &str| archive.take(&format!("{stem}.{extension}"));
            read_layer(name, &mut map, &mut sidecars).map_err(|why| format!("{stem}.shp: {why}"))?;
        } else {
            SIDECARS.iter().chain(&["shp"]).for_each(|extension| _ = archive.pass_over(&format!("{stem}.{extension}")));
        }
    }
    // The folder that the layers are in, and the name of a lone layer, may be those of a release.
    let folder = stems.first().and_then(|stem| stem.rfind('/').map(|end| &stem[..=end])).unwrap_or_default();
    archive.state_rest(&mut map.header, |member| match (&stems[..], member.strip_prefix(&stems[0])) {
        ([_], Some(ending)) if ending.starts_with('.') => format!("*{ending}"),
        _ => member.strip_prefix(folder).unwrap_or(member).to_owned(),
    })?;
    map.finish()
}

/// The path of each shapefile in a zip file, without its extension.
fn stems(archive: &Archive) -> Vec<String> {
    let stem = |member: &str| {
        let (stem, extension) = member.rsplit_once('.')?;
        extension.eq_ignore_ascii_case("shp").then(|| stem.to_owned())
    };
    let mut stems: Vec<_> = archive.names().filter_map(stem).collect();
    stems.sort();
    stems
}

fn read_layer(name: &str, map: &mut Map, sidecars: &mut Sidecars) -> Result<(), String> {
    let mut optional =
        |extension| sidecars(extension).map_err(|error| format!("its .{extension} cannot be read: {error}"));
    let text = |bytes: Vec<u8>| imvar_engine::text::decode(&bytes).into_owned();
    let crs = optional("prj")?.map_or(Stated::NoPrj, |prj| Stated::Text(text(prj)));
    let cpg = optional("cpg")?.map(text).filter(|name| !name.trim().is_empty());
    let stated = cpg.as_deref().and_then(Encoding::named);
    if let (Some(unknown), None) = (&cpg, stated) {
        map.header.state("the encoding in a .cpg", unknown.trim());
    }
    let mut needed = |extension| {
        optional(extension)?.ok_or_else(|| {
            format!("its .{extension} is missing. Keep a shapefile's files together, or in one .shp.zip.")
        })
    };
    let (shp, shx, dbf) = (needed("shp")?, needed("shx")?, needed("dbf")?);

    let in_dbf = |why| format!("its .dbf cannot be used: {why}.");
    let table = Table::new(&dbf, stated, map.options.encoding).map_err(in_dbf)?;
    let mut shapes = Shapes::new(&shp, &shx)?;
    let count = shapes.len();
    if count != table.len() {
        return Err(format!("it has {count} shapes and {} rows in its .dbf. Are they of one export?", table.len()));
    }
    let (mut features, mut shape) = (map.layer(name, Some(crs), table.fields.clone())?, Shape::default());
    for (row, id) in (0..count).zip(0..) {
        let Some(cells) = table.row(row).map_err(in_dbf)? else { continue };
        shape.clear();
        shapes.draw(row, &mut shape).map_err(|why| format!("the shape of fid {row} cannot be read: {why}."))?;
        features.add(id, &cells, &shape)?;
    }
    Ok(())
}
