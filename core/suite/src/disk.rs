//! Files that are whole or absent, however the process ends.

use std::fs::{self, File};
use std::io::{self, ErrorKind, Write};
use std::path::{Path, PathBuf};

use serde::Serialize;
use serde::de::DeserializeOwned;
use tempfile::TempPath;

use crate::error::{At, Error, Result};
use crate::format::Stamp;

/// Opens the name of a file that is still being written.
const UNFINISHED: &str = ".unfinished-";

/// What a file must outlive.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Survives {
    /// The end of the process. That is enough for what a run can make again, and costs no wait for the disk.
    Kill,
    /// The end of the machine's power.
    PowerCut,
}

/// A file that is written in full, and not yet in its place. Dropping it leaves no trace.
pub(crate) struct Staged {
    written: TempPath,
    place: PathBuf,
}

impl Staged {
    pub(crate) fn new(
        place: PathBuf,
        survives: Survives,
        write: impl FnOnce(&mut File) -> io::Result<()>,
    ) -> Result<Self> {
        let folder = place.parent().unwrap_or(Path::new("."));
        if !folder.is_dir() {
            fs::create_dir_all(folder).at(folder)?;
        }
        // `create_new` obeys the umask. A temporary file's own mode would lock out the rest of the team.
        let file = tempfile::Builder::new().prefix(UNFINISHED).make_in(folder, |path| File::create_new(path));
        let (mut file, written) = file.at(&place)?.into_parts();
        write(&mut file).at(&place)?;
        if survives == Survives::PowerCut {
            file.sync_data().at(&place)?;
        }
        Ok(Self { written, place })
    }

    pub(crate) fn json(place: PathBuf, survives: Survives, body: &impl Serialize) -> Result<Self> {
        #[derive(Serialize)]
        struct Versioned<T> {
            #[serde(flatten)]
            stamp: Stamp,
            #[serde(flatten)]
            body: T,
        }
        Self::new(place, survives, |file| {
            let mut json = serde_json::to_vec_pretty(&Versioned { stamp: Stamp::CURRENT, body })?;
            json.push(b'\n');
            file.write_all(&json)
        })
    }

    pub(crate) fn commit(self) -> Result<()> {
        self.written.persist(&self.place).map_err(io::Error::from).at(&self.place)
    }
}

/// Reads what [`Staged::json`] wrote; `None` if there is no such file.
pub(crate) fn read_json<T: DeserializeOwned>(path: &Path) -> Result<Option<T>> {
    let Some(json) = if_present(fs::read(path)).at(path)? else { return Ok(None) };
    let damaged = |error| {
        Error::invalid(
            path.display(),
            format!("it is damaged: {error}. Resolve any merge conflict in it, or restore it from git."),
        )
    };
    serde_json::from_slice::<Stamp>(&json).map_err(damaged)?.check(path)?;
    serde_json::from_slice(&json).map(Some).map_err(damaged)
}

/// What a folder holds, in order. One that is not there holds nothing.
pub(crate) fn list(folder: &Path) -> Result<Vec<PathBuf>> {
    let entries = if_present(fs::read_dir(folder)).at(folder)?.into_iter().flatten();
    let mut paths = entries.map(|entry| Ok(entry?.path())).collect::<io::Result<Vec<_>>>().at(folder)?;
    paths.sort();
    Ok(paths)
}

pub(crate) fn remove(file: &Path) -> Result<()> {
    if_present(fs::remove_file(file)).map(drop).at(file)
}

pub(crate) fn remove_folder(folder: &Path) -> Result<()> {
    if_present(fs::remove_dir_all(folder)).map(drop).at(folder)
}

/// Removes what killed processes left half written. The caller must hold the locks that keep writers out.
pub(crate) fn remove_unfinished(folder: &Path) -> Result<()> {
    let is_unfinished =
        |path: &&PathBuf| path.file_name().is_some_and(|name| name.to_string_lossy().starts_with(UNFINISHED));
    list(folder)?.iter().filter(is_unfinished).try_for_each(|path| remove(path))
}

pub(crate) fn if_present<T>(result: io::Result<T>) -> io::Result<Option<T>> {
    match result {
        Err(error) if error.kind() == ErrorKind::NotFound => Ok(None),
        other => other.map(Some),
    }
}
