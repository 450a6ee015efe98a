//! The `imvar` command.

mod built_in;
mod commands;
mod decisions;
mod examples;
mod images;
mod output;
mod profiles;
mod progress;
mod suites;

fn main() -> std::process::ExitCode {
    commands::run().into()
}
