//! The `imvar` command: it parses arguments, calls the library, and prints.

mod commands;
mod decisions;
mod hunt_results;
mod images;
mod output;
mod profiles;
mod progress;
mod results;
mod runs;
mod selection;
mod suites;

fn main() -> std::process::ExitCode {
    commands::run().into()
}
