//! Starts a new suite or a new plugin, and writes over nothing.

mod examples;
mod plugin;

use std::fs;
use std::path::Path;

use anyhow::{Context, ensure};
pub use examples::Example;
use imvar_suite::Suite;
pub use plugin::{NewPlugin, PYTHON, plugin, python_plugin};

/// Starts a suite with no cases, whose settings are all comments.
pub fn empty_suite(folder: &Path) -> anyhow::Result<()> {
    write(folder, &[(Path::new(Suite::FILE), include_bytes!("init.toml"))])
}

/// Writes new files, and over nothing: if one of them is there, it writes none.
fn write(folder: &Path, files: &[(&Path, &[u8])]) -> anyhow::Result<()> {
    let files: Vec<_> = files.iter().map(|(path, content)| (folder.join(path), content)).collect();
    for (path, _) in &files {
        ensure!(!path.exists(), "{} is there already. Start the suite in another folder.", path.display());
    }
    for (path, content) in files {
        let made = path.parent().map_or(Ok(()), fs::create_dir_all);
        made.and_then(|()| fs::write(&path, content))
            .with_context(|| format!("{}: cannot be written", path.display()))?;
    }
    Ok(())
}
