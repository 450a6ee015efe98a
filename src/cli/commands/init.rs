use std::path::PathBuf;

use clap::Args;
use imvar::scaffold::{self, Example};
use imvar_report::text::counted;

use crate::output::{self, Exit};
use crate::suites;

/// Start a suite
#[derive(Debug, Args)]
#[command(after_help = "Example:\n  imvar init --example shop my-shop")]
pub(super) struct Init {
    /// The suite's folder; it is made if need be
    #[arg(default_value = ".", value_name = "DIR")]
    folder: PathBuf,

    /// Start from a working suite, with its cases added
    #[arg(long, value_enum)]
    example: Option<Example>,
}

impl Init {
    pub(super) fn run(&self) -> anyhow::Result<Exit> {
        let (started, next) = if let Some(example) = self.example {
            let next = if example == Example::Freesewing { "npm install && imvar run" } else { "imvar run" };
            (format!("a suite of {}", counted(example.start(&self.folder)?, "case")), next)
        } else {
            scaffold::empty_suite(&self.folder)?;
            ("an empty suite".to_owned(), "imvar add MODEL --inputs FILE, once imvar.toml names your [generator]")
        };
        let cd = suites::entering(&self.folder)?;
        output::print(|out| writeln!(out, "Started {started}. Next: {cd}{next}"))?;
        Ok(Exit::Passed)
    }
}
