//! Files that are whole or absent, however the process ends.

use std::fs::{self, File};
use std::io::{self, ErrorKind, Write};
use std::path::{Path, PathBuf};

use serde::Serialize;
use serde::de::DeserializeOwned;
use tempfile::{PathPersistError, TempPath};

use crate::conflict_markers;
use crate::error::{At, Error, Result};
use crate::stamp::Stamp;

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

/// Where a file is to go.
pub(crate) struct Destination {
    place: PathBuf,
    /// The folder that it is written in first.
    staging: PathBuf,
}

impl Destination {
    /// For a place that git tracks, and where it would therefore pick up what a killed process left half written.
    pub(crate) fn by_way_of(staging: &Path, place: PathBuf) -> Self {
        Self { place, staging: staging.to_owned() }
    }
}

impl From<PathBuf> for Destination {
    fn from(place: PathBuf) -> Self {
        Self { staging: folder_of(&place).to_owned(), place }
    }
}

/// A file that is written in full, and not yet in its place. Dropping it leaves no trace.
pub(crate) struct Staged {
    written: TempPath,
    place: PathBuf,
    survives: Survives,
}

impl Staged {
    pub(crate) fn new(
        destination: impl Into<Destination>,
        survives: Survives,
        write: impl FnOnce(&mut File) -> io::Result<()>,
    ) -> Result<Self> {
        let Destination { place, staging } = destination.into();
        for folder in [&staging, folder_of(&place)].into_iter().filter(|folder| !folder.is_dir()) {
            fs::create_dir_all(folder).at(folder)?;
        }
        // `create_new` obeys the umask. A temporary file's own mode would lock out the rest of the team.
        let file = tempfile::Builder::new().prefix(UNFINISHED).make_in(staging, |path| File::create_new(path));
        let (mut file, written) = file.at(&place)?.into_parts();
        write(&mut file).at(&place)?;
        if survives == Survives::PowerCut {
            file.sync_data().at(&place)?;
        }
        Ok(Self { written, place, survives })
    }

    pub(crate) fn json(destination: impl Into<Destination>, survives: Survives, body: &impl Serialize) -> Result<Self> {
        #[derive(Serialize)]
        struct Versioned<T> {
            #[serde(flatten)]
            stamp: Stamp,
            #[serde(flatten)]
            body: T,
        }
        Self::new(destination, survives, |file| {
            let mut json = serde_json::to_vec_pretty(&Versioned { stamp: Stamp::CURRENT, body })?;
            json.push(b'\n');
            file.write_all(&json)
        })
    }

    pub(crate) fn commit(self) -> Result<()> {
        match self.written.persist(&self.place) {
            // A store may be on a disk of its own.
            Err(PathPersistError { error, path }) if error.kind() == ErrorKind::CrossesDevices => {
                let copy = |file: &mut File| io::copy(&mut File::open(&path)?, file).map(drop);
                let beside = Self::new(self.place.clone(), self.survives, copy)?;
                beside.written.persist(&self.place).map_err(io::Error::from).at(&self.place)
            }
            moved => moved.map_err(io::Error::from).at(&self.place),
        }
    }
}

fn folder_of(file: &Path) -> &Path {
    file.parent().unwrap_or(Path::new("."))
}

/// Reads what [`Staged::json`] wrote; `None` if there is no such file.
pub(crate) fn read_json<T: DeserializeOwned>(path: &Path) -> Result<Option<T>> {
    if_present(fs::read(path)).at(path)?.map(|json| parse_json(&json, path)).transpose()
}

/// The same, of a file's bytes.
pub(crate) fn parse_json<T: DeserializeOwned>(json: &[u8], path: &Path) -> Result<T> {
    let damaged = |error| match conflict_markers::sides(json) {
        Some(_) => Error::Conflict { cases: 1 },
        None => Error::invalid(path.display(), format!("it is damaged: {error}. Restore it from git.")),
    };
    serde_json::from_slice::<Stamp>(json).map_err(damaged)?.check(path)?;
    serde_json::from_slice(json).map_err(damaged)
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
