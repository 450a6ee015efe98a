//! The suites that `init` can start from, which are built into the binary.

use std::path::Path;

use clap::ValueEnum;
use include_dir::{Dir, File, include_dir};

/// Where every example keeps its models. What they share is in folders further down, or elsewhere.
const MODELS: &str = "models";

/// Where every example keeps its inputs.
pub(crate) const BODIES: &str = "bodies.csv";

#[derive(Clone, Copy, Debug, ValueEnum)]
pub(crate) enum Example {
    /// A made-to-measure shop, for the built-in drafter
    Shop,
    /// FreeSewing designs; needs Node.js
    Freesewing,
    /// Valentina patterns; needs Valentina and Python
    Valentina,
}

impl Example {
    fn folder(self) -> &'static Dir<'static> {
        static SHOP: Dir = include_dir!("$CARGO_MANIFEST_DIR/examples/shop");
        static FREESEWING: Dir = include_dir!("$CARGO_MANIFEST_DIR/examples/freesewing");
        static VALENTINA: Dir = include_dir!("$CARGO_MANIFEST_DIR/examples/valentina");
        match self {
            Self::Shop => &SHOP,
            Self::Freesewing => &FREESEWING,
            Self::Valentina => &VALENTINA,
        }
    }

    /// Each file's path in the suite, and its content.
    pub(crate) fn files(self) -> Vec<(&'static Path, &'static [u8])> {
        let (mut files, mut folders) = (Vec::new(), vec![self.folder()]);
        while let Some(folder) = folders.pop() {
            files.extend(folder.files().map(|file| (file.path(), file.contents())));
            folders.extend(folder.dirs());
        }
        files
    }

    pub(crate) fn models(self) -> impl Iterator<Item = &'static Path> {
        self.folder().get_dir(MODELS).into_iter().flat_map(Dir::files).map(File::path)
    }

    /// The commands that take a new copy to its first results.
    pub(crate) fn first_commands(self) -> &'static str {
        match self {
            Self::Freesewing => "npm install && imvar run",
            Self::Shop | Self::Valentina => "imvar run",
        }
    }
}
