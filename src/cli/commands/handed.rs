use std::fs;
use std::path::PathBuf;

use anyhow::Context;
use clap::Args;
use imvar_engine::Catalog;
use serde::Deserialize;

use crate::output::{Exit, Format};

/// Copy the image that a test has handed over: the generator of the pytest fixture's suites
#[derive(Debug, Args)]
pub(super) struct Handed {
    inputs: PathBuf,
    output: PathBuf,
}

#[derive(Deserialize)]
struct Inputs {
    image: PathBuf,
}

impl Handed {
    pub(super) fn run(&self) -> anyhow::Result<Exit> {
        let Inputs { image } = serde_json::from_slice(&fs::read(&self.inputs)?)?;
        fs::copy(image, &self.output).context("this suite's images are made by tests, so run pytest instead")?;
        Ok(Exit::Passed)
    }
}

/// Refuse an image that a test is about to hand over, if it is more than one file
#[derive(Debug, Args)]
pub(super) struct CheckHanded {
    image: PathBuf,
    #[arg(long, value_enum, default_value_t)]
    format: Format,
}

impl CheckHanded {
    pub(super) fn run(&self, catalog: &Catalog) -> anyhow::Result<Exit> {
        imvar_suite::ensure_one_file(&self.image, catalog.essential_parts(&self.image))?;
        self.format.print(&serde_json::Map::new(), |_| Ok(())).map(|()| Exit::Passed)
    }
}
