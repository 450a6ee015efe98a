//! The suite file.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

use imvar_hunt::{Coupling, Declared, Tuning};
use serde::Deserialize;
use toml::Spanned;

use crate::error::{At, Error, Result};
use crate::generator::Program;
use crate::image::Extension;
use crate::inputs::{Columns, DecimalMark};
use crate::run::Cluster;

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
    #[serde(default)]
    pub(crate) inputs: BTreeMap<String, Declared>,
    #[serde(default)]
    coupling: Vec<Spanned<Coupling>>,
    #[serde(default)]
    pub(crate) hunt: Tuning,
    #[serde(default)]
    pub(crate) slurm: Cluster,
    /// The file as it was read.
    #[serde(skip)]
    pub(crate) text: String,
}

fn default_store() -> PathBuf {
    "baselines".into()
}

impl Settings {
    pub(crate) fn read(path: &Path) -> Result<Self> {
        let text = fs::read_to_string(path).at(path)?;
        match toml::from_str(&text) {
            Ok(settings) => Ok(Self { text, ..settings }),
            Err(error) => {
                Err(Error::invalid(place(path, &text, error.span().map_or(0, |span| span.start)), error.message()))
            }
        }
    }

    /// Each coupling with its place. Whether its inputs exist shows only once they are learned.
    pub(crate) fn couplings(&self, path: &Path) -> impl Iterator<Item = (&Coupling, String)> {
        self.coupling.iter().map(move |coupling| (coupling.get_ref(), place(path, &self.text, coupling.span().start)))
    }

    /// Of the images that the suite's generator writes.
    pub(crate) fn extension(&self) -> Extension {
        self.generator.as_ref().map(|program| program.extension.clone()).unwrap_or_default()
    }
}

fn place(path: &Path, text: &str, offset: usize) -> String {
    let line = text.bytes().take(offset).filter(|&byte| byte == b'\n').count() + 1;
    format!("{}, line {line}", path.display())
}
