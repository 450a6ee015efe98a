//! The suite file.

use std::fs;
use std::path::{Path, PathBuf};

use serde::Deserialize;

use crate::error::{At, Error, Result};
use crate::generator::Program;
use crate::image::Extension;
use crate::inputs::{Columns, DecimalMark};

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Settings {
    pub(crate) profile: Option<String>,
    #[serde(default = "default_store")]
    pub(crate) store: PathBuf,
    pub(crate) generator: Option<Program>,
    #[serde(default)]
    pub(crate) columns: Columns,
    pub(crate) decimal_mark: Option<DecimalMark>,
}

fn default_store() -> PathBuf {
    "baselines".into()
}

impl Settings {
    pub(crate) fn read(path: &Path) -> Result<Self> {
        let toml = fs::read_to_string(path).at(path)?;
        toml::from_str(&toml).map_err(|error| {
            let start = error.span().map_or(0, |span| span.start);
            let line = toml.bytes().take(start).filter(|&byte| byte == b'\n').count() + 1;
            Error::invalid(format_args!("{}, line {line}", path.display()), error.message())
        })
    }

    /// Of the images that the suite's generator writes.
    pub(crate) fn extension(&self) -> Extension {
        self.generator.as_ref().map(|program| program.extension.clone()).unwrap_or_default()
    }
}
