//! The command line: one file for each command.

mod check;
mod compare;
mod measure;

use clap::Parser;

use crate::built_in;
use crate::output::{self, Exit};

/// Regression tests for generated images: which really changed, where, and by how much
#[derive(Debug, Parser)]
#[command(name = "imvar", version, after_help = EXIT_CODES)]
enum Command {
    Measure(measure::Measure),
    Check(check::Check),
    Compare(compare::Compare),
}

const EXIT_CODES: &str = "Exit codes: 0 all passed; 1 something needs a person; 2 something could not be done.";

pub(crate) fn run() -> Exit {
    let catalog = built_in::catalog();
    let ended = match Command::parse() {
        Command::Measure(command) => command.run(&catalog),
        Command::Check(command) => command.run(&catalog),
        Command::Compare(command) => command.run(&catalog),
    };
    ended.unwrap_or_else(|error| {
        output::error(format_args!("{error:#}"));
        Exit::CouldNot
    })
}
