//! Shapefile: a `.shp` with its sidecars, in a folder or a zip file.

mod dbase;
mod shapes;

use std::fs::File;
use std::io;
use std::path::Path;

use dbase::Table;
use shapes::Shapes;
use zip::ZipArchive;

use super::{read_file, read_whole};
use crate::crs::Stated;
use crate::draft::Draft;
use crate::encoding::Encoding;
use crate::map::{Map, SHAPEFILE};
use crate::options::Options;
use crate::shape::Shape;

/// Gives the file of a layer that has this extension, if there is one.
type Sidecars<'a> = dyn FnMut(&str) -> io::Result<Option<Vec<u8>>> + 'a;

pub(super) fn read(path: &Path, options: &Options) -> Result<Draft, String> {
    let name = path.file_stem().unwrap_or_default().to_string_lossy();
    let mut map = Map::new(SHAPEFILE, &[&name], options)?;
    read_layer(&name, &mut map, &mut |extension| {
        let spellings = [extension.to_owned(), extension.to_ascii_uppercase()].map(|it| path.with_extension(it));
        let file =
            if extension == "shp" { Some(path.to_owned()) } else { spellings.into_iter().find(|it| it.exists()) };
        file.as_deref().map(read_file).transpose()
    })?;
    map.finish()
}

pub(super) fn may_be_in_zip(file: File) -> bool {
    ZipArchive::new(file).map_or(true, |zip| !stems(&zip).is_empty())
}

pub(super) fn read_zip(file: File, options: &Options) -> Result<Draft, String> {
    let mut zip = ZipArchive::new(file).map_err(|error| format!("it is cut off, or no zip file ({error})."))?;
    let (entries, stems) = (entries(&zip), stems(&zip));
    let mut names: Vec<_> = stems.iter().map(|stem| stem.rsplit(['/', '\\']).next().unwrap_or(stem)).collect();
    if (1..names.len()).any(|index| names[..index].contains(&names[index])) {
        names = stems.iter().map(String::as_str).collect();
    }
    let mut map = Map::new(SHAPEFILE, &names, options)?;
    for (stem, name) in stems.iter().zip(&names).filter(|(_, name)| names.len() == 1 || options.wants(name)) {
        let mut sidecars = |extension: &str| {
            let wanted = format!("{stem}.{extension}");
            let Some(index) = entries.iter().position(|entry| entry.eq_ignore_ascii_case(&wanted)) else {
                return Ok(None);
            };
            let entry = zip.by_index(index)?;
            let size = entry.size();
            // The checksum is only looked at by a read past the end.
            read_whole(entry, size.saturating_add(1)).map(Some)
        };
        read_layer(name, &mut map, &mut sidecars).map_err(|why| format!("{stem}.shp: {why}"))?;
    }
    map.finish()
}

fn entries(zip: &ZipArchive<File>) -> Vec<String> {
    zip.file_names().map(|name| name.map(String::from).unwrap_or_default()).collect()
}

/// The path of each shapefile in a zip file, without its extension. macOS adds a shadow of every file.
fn stems(zip: &ZipArchive<File>) -> Vec<String> {
    let stem = |entry: &String| {
        let (stem, extension) = entry.rsplit_once('.')?;
        (extension.eq_ignore_ascii_case("shp") && !entry.starts_with("__MACOSX")).then(|| stem.to_owned())
    };
    let mut stems: Vec<_> = entries(zip).iter().filter_map(stem).collect();
    stems.sort();
    stems
}

fn read_layer(name: &str, map: &mut Map, sidecars: &mut Sidecars) -> Result<(), String> {
    let mut optional =
        |extension| sidecars(extension).map_err(|error| format!("its .{extension} cannot be read: {error}"));
    let text = |bytes: Vec<u8>| imvar_engine::text::decode(&bytes).into_owned();
    let crs = optional("prj")?.map_or(Stated::NoPrj, |prj| Stated::Text(text(prj)));
    let stated = optional("cpg")?.and_then(|cpg| Encoding::named(&text(cpg)));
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
