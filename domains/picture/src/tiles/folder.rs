//! Tiles as files that are named `z/x/y.png`.

use std::collections::BTreeMap;
use std::fs::{self, File};
use std::path::{Path, PathBuf};

use imvar_engine::files::has_extension;
use imvar_engine::{Header, is_harmless_file};
use walkdir::WalkDir;

use super::Place;

const EXTENSIONS: [&str; 4] = ["png", "jpg", "jpeg", "webp"];
/// What a tiler writes for a set whose rows count from the south.
const TMS_DESCRIPTION: &str = "tilemapresource.xml";

/// The place that a path from the folder names.
fn place(relative: &Path) -> Option<Place> {
    let stem = has_extension(relative, &EXTENSIONS).then(|| relative.with_extension(""))?;
    let number = |name: &std::ffi::OsStr| {
        let digits = name.to_str()?;
        let digits = digits.strip_suffix("@2x").unwrap_or(digits);
        digits.parse::<u32>().ok().filter(|number| number.to_string() == digits)
    };
    let numbers: [u32; 3] = stem.iter().map(number).collect::<Option<Vec<_>>>()?.try_into().ok()?;
    Place::new(numbers)
}

/// Whether all its subfolders are zoom levels, and the first of its deeper files is a tile.
pub(super) fn is_set(folder: &Path) -> bool {
    let Ok(entries) = fs::read_dir(folder) else { return false };
    let is_level_or_file = |entry: fs::DirEntry| {
        let name = entry.file_name();
        is_harmless_file(&name) || name.to_string_lossy().parse::<u8>().is_ok() || !entry.path().is_dir()
    };
    let mut deeper = files(folder).flatten().filter(|file| file.iter().count() > 1 && !is_note_of_a_gis(file));
    entries.flatten().all(is_level_or_file) && deeper.next().is_some_and(|file| place(&file).is_some())
}

fn is_note_of_a_gis(file: &Path) -> bool {
    file.to_string_lossy().ends_with(".aux.xml")
}

/// By their paths from the folder.
fn files(folder: &Path) -> impl Iterator<Item = walkdir::Result<PathBuf>> {
    let walk = WalkDir::new(folder).min_depth(1).follow_links(true).sort_by_file_name().into_iter();
    let entries = walk.filter_entry(|entry| !is_harmless_file(entry.file_name()));
    let files = entries.filter(|entry| !entry.as_ref().is_ok_and(|entry| entry.file_type().is_dir()));
    files.map(move |entry| entry.map(|entry| entry.path().strip_prefix(folder).unwrap_or(entry.path()).to_owned()))
}

/// The file of each tile. Every other file is stated in the header.
pub(super) fn list(
    folder: &Path,
    counts_from_south: Option<bool>,
    header: &mut Header,
) -> Result<BTreeMap<Place, PathBuf>, String> {
    let counts_from_south = counts_from_south.unwrap_or_else(|| folder.join(TMS_DESCRIPTION).is_file());
    let mut tiles = BTreeMap::new();
    for relative in files(folder) {
        let relative = relative.map_err(|error| format!("cannot be read: {error}"))?;
        let (file, name) = (folder.join(&relative), relative.to_string_lossy().replace('\\', "/"));
        if !file.is_file() {
            return Err(format!("{name} is no regular file."));
        }
        match place(&relative).map(|place| if counts_from_south { place.flipped() } else { place }) {
            Some(place) if !tiles.contains_key(&place) => _ = tiles.insert(place, file),
            _ => {
                let hash = File::open(file).and_then(|file| Ok(blake3::Hasher::new().update_reader(file)?.finalize()));
                header.state_hash(
                    format!("the file {name}"),
                    hash.map_err(|error| format!("{name} cannot be read: {error}"))?,
                );
            }
        }
    }
    // It only repeats where the tiles lie, under the name of their source.
    header.make_incidental(&format!("the file {TMS_DESCRIPTION}"));
    Ok(tiles)
}
