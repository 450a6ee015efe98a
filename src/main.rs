//! The `imvar` command.

mod built_in;
mod commands;
mod images;
mod output;
mod profiles;

fn main() -> std::process::ExitCode {
    commands::run().into()
}
