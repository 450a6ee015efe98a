use std::path::{Path, PathBuf};

use clap::Args;
use imvar_report::text::counted;
use imvar_suite::Suite;

use crate::examples::{self, Example};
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
            (format!("a suite of {}", counted(example.start(&self.folder)?, "case")), example.first_commands())
        } else {
            examples::write(&self.folder, &[(Path::new(Suite::FILE), include_bytes!("init.toml"))])?;
            ("an empty suite".to_owned(), "imvar add MODEL --inputs FILE, once imvar.toml names your [generator]")
        };
        let cd = suites::entering(&self.folder)?;
        output::print(|out| writeln!(out, "Started {started}. Next: {cd}{next}"))?;
        Ok(Exit::Passed)
    }
}
