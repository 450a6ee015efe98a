//! The `imvar` command.

mod built_in;
mod causes;
mod commands;
mod decisions;
mod desk;
mod examples;
mod hunt_results;
mod images;
mod last_run;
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
