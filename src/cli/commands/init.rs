use std::path::PathBuf;

use clap::{Args, ValueEnum};
use imvar::scaffold;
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

#[derive(Clone, Copy, Debug, ValueEnum)]
enum Example {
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
    fn suite(self) -> scaffold::Example {
        match self {
            Self::Shop => scaffold::Example::Shop,
            Self::Freesewing => scaffold::Example::Freesewing,
            Self::Valentina => scaffold::Example::Valentina,
            Self::Python => scaffold::Example::Python,
        }
    }

    /// The commands that take a new copy to its first results.
    fn first_commands(self) -> &'static str {
        match self {
            Self::Freesewing => "npm install && imvar run",
            Self::Shop | Self::Valentina | Self::Python => "imvar run",
        }
    }
}

impl Init {
    pub(super) fn run(&self) -> anyhow::Result<Exit> {
        let (started, next) = if let Some(example) = self.example {
            (format!("a suite of {}", counted(example.suite().start(&self.folder)?, "case")), example.first_commands())
        } else {
            scaffold::empty_suite(&self.folder)?;
            ("an empty suite".to_owned(), "imvar add MODEL --inputs FILE, once imvar.toml names your [generator]")
        };
        let cd = suites::entering(&self.folder)?;
        output::print(|out| writeln!(out, "Started {started}. Next: {cd}{next}"))?;
        Ok(Exit::Passed)
    }
}
