//! A hash of a suite that is the same in every checkout of it.

use std::fs;

use imvar_engine::Profile;

use crate::error::At;
use crate::{Result, StoredCase, Suite};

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

    let mut files = suite.sources(cases.iter().map(StoredCase::model));
    files.extend(profile.files().iter().filter(|file| file.extension().is_some_and(|it| it == "toml")).cloned());
    for file in files {
        let Ok(inside) = file.strip_prefix(folder) else { continue };
        let parts = inside.iter();
        parts.for_each(|part| _ = hasher.update(part.as_encoded_bytes()).update(b"/"));
        hasher.update(blake3::hash(&fs::read(&file).at(&file)?).as_bytes());
    }
    Ok(hasher.finalize().to_string())
}
