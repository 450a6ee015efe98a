//! The suites that `init` can start from, which are built into the binary.

use std::fs;
use std::path::Path;

use anyhow::{Context, ensure};
use clap::ValueEnum;
use imvar_suite::{OnChange, Suite};
use include_dir::{Dir, File, include_dir};

use crate::suites;

/// Where every example keeps its models. What they share is in folders further down, or elsewhere.
const MODELS: &str = "models";

/// Where every example keeps its inputs.
const BODIES: &str = "bodies.csv";

#[derive(Clone, Copy, Debug, ValueEnum)]
pub(crate) enum Example {
    /// A made-to-measure shop, for the built-in drafter
    Shop,
    /// FreeSewing designs; needs Node.js
    Freesewing,
    /// Valentina patterns; needs Valentina and Python
    Valentina,
    /// A small generator with instruments; needs Python
    Python,
}

impl Example {
    /// Makes a copy in a folder and adds its cases. Returns how many those are.
    pub(crate) fn start(self, folder: &Path) -> anyhow::Result<usize> {
        write(folder, &self.files())?;
        let suite = Suite::open(folder)?;
        let rows = suites::read_rows(&suite.folder().join(BODIES), Some(&suite))?;
        let models: Vec<_> = self.models().map(|model| suite.folder().join(model).display().to_string()).collect();
        Ok(suite.add(&models, &rows, OnChange::Refuse)?.added)
    }

    fn folder(self) -> &'static Dir<'static> {
        static SHOP: Dir = include_dir!("$CARGO_MANIFEST_DIR/examples/shop");
        static FREESEWING: Dir = include_dir!("$CARGO_MANIFEST_DIR/examples/freesewing");
        static VALENTINA: Dir = include_dir!("$CARGO_MANIFEST_DIR/examples/valentina");
        static PYTHON: Dir = include_dir!("$CARGO_MANIFEST_DIR/examples/python");
        match self {
            Self::Shop => &SHOP,
            Self::Freesewing => &FREESEWING,
            Self::Valentina => &VALENTINA,
            Self::Python => &PYTHON,
        }
    }

    /// Each file's path in the suite, and its content.
    fn files(self) -> Vec<(&'static Path, &'static [u8])> {
        let (mut files, mut folders) = (Vec::new(), vec![self.folder()]);
        while let Some(folder) = folders.pop() {
            files.extend(folder.files().map(|file| (file.path(), file.contents())));
            folders.extend(folder.dirs());
        }
        files
    }

    fn models(self) -> impl Iterator<Item = &'static Path> {
        self.folder().get_dir(MODELS).into_iter().flat_map(Dir::files).map(File::path)
    }

    /// The commands that take a new copy to its first results.
    pub(crate) fn first_commands(self) -> &'static str {
        match self {
            Self::Freesewing => "npm install && imvar run",
            Self::Shop | Self::Valentina | Self::Python => "imvar run",
        }
    }
}

/// Writes a new suite's files, and over nothing: if one of them is there, it writes none.
pub(crate) fn write(folder: &Path, files: &[(&Path, &[u8])]) -> anyhow::Result<()> {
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
