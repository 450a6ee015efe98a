//! Hashes of a suite that are the same in every checkout of it.

use std::collections::BTreeSet;
use std::fs;

use imvar_engine::Profile;

use crate::error::At;
use crate::profiles::values_digest;
use crate::{Result, StoredCase, Suite};

pub(super) struct State {
    /// Of imvar's version, the cases with their baselines, and the files in the suite's folder that draw and judge them.
    /// Installed programs and plugin libraries are left out, since they differ from machine to machine.
    pub(super) suite: String,
    /// Of what each model's profile says.
    pub(super) profiles: String,
}

impl State {
    pub(super) fn of(suite: &Suite, profile: &Profile) -> Result<Self> {
        let cases = suite.cases()?.stored;
        let mut profiles = blake3::Hasher::new();
        for stem in cases.iter().map(StoredCase::stem).collect::<BTreeSet<_>>() {
            profiles.update(values_digest(profile.variant(stem)).as_bytes());
        }
        Ok(Self { suite: digest(suite, profile, &cases)?, profiles: profiles.finalize().to_string() })
    }
}

fn digest(suite: &Suite, profile: &Profile, cases: &[StoredCase]) -> Result<String> {
    let folder = suite.folder();
    let mut hasher = blake3::Hasher::new();
    hasher.update(env!("CARGO_PKG_VERSION").as_bytes());
    for case in cases {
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
