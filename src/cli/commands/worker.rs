use std::path::PathBuf;
use std::process::Command;
use std::{env, io};

use anyhow::Context;
use clap::Args;

use crate::output::Exit;

pub(super) const NAME: &str = "plugin-worker";

/// Run a plugin for the imvar that started this process
#[derive(Debug, Args)]
pub(super) struct Worker {
    library: PathBuf,
}

impl Worker {
    pub(super) fn run(&self) -> anyhow::Result<Exit> {
        imvar_engine::serve(&self.library)
            .context("only imvar starts workers. To try a library, use `imvar plugin check`")?;
        Ok(Exit::Passed)
    }
}

pub(super) fn launch() -> io::Result<Command> {
    let mut command = Command::new(env::current_exe()?);
    command.arg(NAME);
    Ok(command)
}
