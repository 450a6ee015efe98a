//! Finds the files that belong with a map. Their endings may be in lower or in upper case, as GDAL takes them.

use std::path::{Path, PathBuf};

/// `roads.prj` for `roads.shp`.
pub(crate) fn in_place_of_extension(path: &Path, extension: &str) -> Option<PathBuf> {
    after_name(&path.with_extension(""), &format!(".{extension}"))
}

/// `dem.tif.msk` for `dem.tif`.
pub(crate) fn after_name(path: &Path, ending: &str) -> Option<PathBuf> {
    let with = |ending: String| {
        let mut name = path.as_os_str().to_owned();
        name.push(ending);
        PathBuf::from(name)
    };
    [ending.to_owned(), ending.to_ascii_uppercase()].into_iter().map(with).find(|file| file.is_file())
}
