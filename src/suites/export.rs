//! Writes cases' images as files.

use std::collections::HashSet;
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, ensure};
use imvar_suite::{ImageId, StoredCase, Suite};
use rayon::prelude::*;

/// Marks a folder as one of exports, and keeps the people in it out of git.
const IGNORE: &str = "# Written by imvar export\n*\n";

const SIDES: [&str; 2] = ["baseline", "candidate"];

/// The files that were written for one case.
#[derive(Debug)]
#[non_exhaustive]
pub struct Exported {
    /// `None` if the case has no baseline.
    pub baseline: Option<PathBuf>,
    /// `None` if it has no candidate.
    pub candidate: Option<PathBuf>,
}

/// A file to write or, without an image, to take away: one that an earlier export left would be taken for this one's.
type Wanted<'c> = (PathBuf, Option<&'c ImageId>);

/// Writes a case's images into a folder, as `baseline.EXT` and `candidate.EXT`.
pub fn export(suite: &Suite, case: &StoredCase, folder: &Path) -> anyhow::Result<Exported> {
    let files = files_of(case, |side| folder.join(side));
    let files = files.with_context(|| format!("{}: it has no image yet. Next: imvar run", case.name()))?;
    write(suite, folder, &files)?;
    Ok(exported(files))
}

/// Writes the images of many cases, as `baseline/MODEL/NAME.EXT` and `candidate/MODEL/NAME.EXT`. A case without any is
/// left out.
pub fn export_all(suite: &Suite, cases: &[StoredCase], folder: &Path) -> anyhow::Result<Vec<Exported>> {
    let mut taken = HashSet::new();
    let files = cases.iter().filter_map(|case| {
        let path = path_of(case, &mut taken);
        files_of(case, |side| folder.join(side).join(&path))
    });
    let files: Vec<_> = files.collect();
    ensure!(!files.is_empty(), "none of these cases has an image yet. Next: imvar run");
    write(suite, folder, files.as_flattened())?;
    Ok(files.into_iter().map(exported).collect())
}

/// Writes the image that the decision with this number in a case's history accepted, as `baseline-NUMBER.EXT`.
pub fn export_earlier(suite: &Suite, case: &StoredCase, number: usize, folder: &Path) -> anyhow::Result<PathBuf> {
    let image = case.accepted_in(number)?;
    let path = folder.join(format!("baseline-{number}.{}", image.extension()));
    write(suite, folder, &[(path.clone(), Some(image))]).map(|()| path)
}

fn files_of(case: &StoredCase, stem: impl Fn(&str) -> PathBuf) -> Option<[Wanted<'_>; 2]> {
    let images = [case.baseline().map(|it| &it.image), case.outcome().and_then(|it| it.candidate.as_ref())];
    let either = images[0].or(images[1])?;
    Some([0, 1].map(|side| {
        let mut path = stem(SIDES[side]).into_os_string();
        path.extend([".", images[side].unwrap_or(either).extension()].map(std::ffi::OsStr::new));
        (path.into(), images[side])
    }))
}

fn exported(files: [Wanted; 2]) -> Exported {
    let [baseline, candidate] = files.map(|(path, image)| image.map(|_| path));
    Exported { baseline, candidate }
}

/// `MODEL/NAME`, safe on any system. Where that takes a change or is another case's too, a hash of the name is added.
fn path_of(case: &StoredCase, taken: &mut HashSet<String>) -> PathBuf {
    /// File systems take 255 bytes, and a letter may have four.
    const MOST_LETTERS: usize = 50;
    let safe = |part: &str| {
        let is_safe = |at, letter: char| letter.is_alphanumeric() || (at > 0 && " -_.,+()'&".contains(letter));
        let letters = part.chars().take(MOST_LETTERS).enumerate();
        letters.map(|(at, letter)| if is_safe(at, letter) { letter } else { '_' }).collect::<String>()
    };
    let (model, mut name) = (safe(case.stem()), safe(case.name().split_once('/').unwrap_or_default().1));
    let path = format!("{model}/{name}");
    if path != case.name() || !taken.insert(path.to_lowercase()) {
        name = format!("{name}~{}", &blake3::hash(case.name().as_bytes()).to_hex()[..8]);
    }
    Path::new(&model).join(name)
}

/// Only what an earlier export wrote is written over.
fn write(suite: &Suite, folder: &Path, files: &[Wanted]) -> anyhow::Result<()> {
    let unwritable = |path: &Path| format!("{}: cannot be written. Name another folder with --to", path.display());
    let mark = folder.join(".gitignore");
    fs::create_dir_all(folder).with_context(|| unwritable(folder))?;
    if folder.read_dir().with_context(|| unwritable(folder))?.next().is_none() {
        fs::write(&mark, IGNORE).with_context(|| unwritable(folder))?;
    }
    let is_own = fs::read_to_string(mark).is_ok_and(|text| text == IGNORE);
    for (file, _) in files {
        ensure!(is_own || !file.exists(), "{} is there already. Remove it, or export to a new folder.", file.display());
    }
    files.par_iter().try_for_each(|(path, image)| match image {
        Some(image) => {
            let (unpacked, parent) = (suite.earlier_image(image)?, path.parent().unwrap_or(folder));
            fs::create_dir_all(parent)
                .and_then(|()| fs::copy(unpacked.path(), path))
                .map(drop)
                .with_context(|| unwritable(path))
        }
        None if path.exists() => {
            fs::remove_file(path).with_context(|| format!("{}: cannot be removed", path.display()))
        }
        None => Ok(()),
    })
}
