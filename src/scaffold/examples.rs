//! The suites that a new one can start from.

use std::fs;
use std::path::Path;

use anyhow::Context;
use imvar_suite::{OnChange, Row, Suite};
use include_dir::{Dir, File, include_dir};

use super::write;

/// Where every example keeps its models. What they share is in folders further down, or elsewhere.
const MODELS: &str = "models";

/// Where every example keeps its inputs.
const BODIES: &str = "bodies.csv";

/// A link to the Python package's module. A checkout on Windows may hold only the link's text.
const TRACE_MODULE: &str = "imvar_trace.py";

/// A working suite.
#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
#[non_exhaustive]
pub enum Example {
    /// A made-to-measure shop, for the built-in drafter.
    Shop,
    /// FreeSewing designs; needs Node.js.
    Freesewing,
    /// Valentina patterns; needs Valentina and Python.
    Valentina,
    /// A small generator with instruments; needs Python.
    Python,
}

impl Example {
    /// Makes a copy in a folder and adds its cases. Returns how many those are.
    pub fn start(self, folder: &Path) -> anyhow::Result<usize> {
        write(folder, &self.files())?;
        let suite = Suite::open(folder)?;
        let bodies = suite.folder().join(BODIES);
        let file = fs::File::open(&bodies).with_context(|| format!("{}: cannot be read", bodies.display()))?;
        let rows = Row::read_all(file, &bodies, Some(&suite))?.rows;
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
        for (_, content) in files.iter_mut().filter(|(path, _)| *path == Path::new(TRACE_MODULE)) {
            *content = include_bytes!("../../python/imvar/trace.py");
        }
        files
    }

    fn models(self) -> impl Iterator<Item = &'static Path> {
        self.folder().get_dir(MODELS).into_iter().flat_map(Dir::files).map(File::path)
    }
}
