use std::fs;
use std::path::PathBuf;

use anyhow::Context;
use clap::Args;
use serde::Deserialize;

use crate::output::Exit;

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
