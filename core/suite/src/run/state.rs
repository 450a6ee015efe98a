//! A hash of a suite that is the same in every checkout of it.

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};

use imvar_engine::Profile;
use walkdir::WalkDir;

use crate::error::At;
use crate::{Result, Suite};

/// Of imvar's version, the cases with their baselines, and the files in the suite's folder that draw and judge them.
/// Installed programs and plugin libraries are left out, since they differ from machine to machine.
pub(super) fn of(suite: &Suite, profile: &Profile) -> Result<String> {
    let (folder, cases) = (suite.folder(), suite.cases()?.stored);
    let mut hasher = blake3::Hasher::new();
    hasher.update(env!("CARGO_PKG_VERSION").as_bytes());
    for case in &cases {
        let baseline = case.record.baseline().map(ToString::to_string).unwrap_or_default();
        hasher.update(format!("{}\0{}{baseline}\0", case.name(), case.record.fingerprint()).as_bytes());
    }

    let models: BTreeSet<_> = cases.iter().map(|case| folder.join(case.model())).collect();
    let profiles = profile.files().iter().filter(|file| file.extension().is_some_and(|it| it == "toml")).cloned();
    let mut named: Vec<_> = models.iter().cloned().chain(profiles).chain([suite.file()]).collect();
    if let Some(program) = &suite.settings.generator {
        named.extend(program.own_files(folder));
    } else {
        // A script may import any other.
        let kinds: BTreeSet<_> = models.iter().filter_map(|model| model.extension()).collect();
        named.extend(files_under(folder).filter(|file| file.extension().is_some_and(|it| kinds.contains(it))));
    }
    let files: BTreeSet<_> =
        named.iter().filter(|path| path.starts_with(folder)).flat_map(|path| files_under(path)).collect();
    for file in files {
        let parts = file.strip_prefix(folder).unwrap_or(&file).iter();
        parts.for_each(|part| _ = hasher.update(part.as_encoded_bytes()).update(b"/"));
        hasher.update(blake3::hash(&fs::read(&file).at(&file)?).as_bytes());
    }
    Ok(hasher.finalize().to_string())
}

/// Hidden files and Python's caches come and go with use.
fn files_under(path: &Path) -> impl Iterator<Item = PathBuf> {
    let is_own = |name: &[u8]| !name.starts_with(b".") && name != b"__pycache__";
    let entries = WalkDir::new(path)
        .into_iter()
        .filter_entry(move |it| it.depth() == 0 || is_own(it.file_name().as_encoded_bytes()));
    entries.flatten().map(walkdir::DirEntry::into_path).filter(|path| path.is_file())
}
