//! Hands bytes to a domain's reader, as files. An error is a right answer; a panic, a hang or a runaway allocation is not.

#![expect(clippy::missing_panics_doc, reason = "a panic is how a target fails")]

mod numbers;

use std::fs;
use std::path::Path;

use imvar_api::Settings;
use imvar_engine::Domain;
pub use numbers::mutate_text;

/// The domain of patterns, as the binary has it.
pub const GARMENT: imvar_garment::Garment =
    imvar_garment::Garment { glossary: include_str!("../../configs/glossary/garment.toml") };

/// Reads bytes as a file of this name.
pub fn read_file(domain: &dyn Domain, name: &str, bytes: &[u8]) {
    read_with(domain, name, |path| fs::write(path, bytes).expect("a temporary file can be written"));
}

/// Reads what `write` puts at a path of this name, and pairs that with itself.
pub fn read_with(domain: &dyn Domain, name: &str, write: impl FnOnce(&Path)) {
    let folder = tempfile::tempdir().expect("a temporary folder can be made");
    let path = folder.path().join(name);
    write(&path);

    // Only scans need a setting, and a reader passes over those of another.
    let reader = domain.reader(&Settings::default().with("labels", true)).expect("the settings are valid");
    domain.claims(&path);
    if let Ok(scene) = reader.read(&path) {
        reader.underlay(&path);
        if let Ok([baseline, candidate]) = reader.reconcile([scene.clone(), scene]) {
            reader.pair(&baseline, &candidate);
        }
    }
}
