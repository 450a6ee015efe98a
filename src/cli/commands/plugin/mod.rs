mod check;
mod list;
mod new;

pub(super) use check::Audit;
use clap::Subcommand;
use imvar_engine::Catalog;
pub(super) use list::{Plugins, explain, explain_setting};

use crate::output::Exit;

/// List plugins, start one of your own, and test it
#[derive(Debug, Subcommand)]
#[command(after_help = "Example:\n  imvar plugin new knife")]
pub(super) enum Plugin {
    List(list::List),
    New(new::New),
    Check(check::Check),
}

impl Plugin {
    pub(super) fn run(&self, catalog: &Catalog) -> anyhow::Result<Exit> {
        match self {
            Self::List(command) => command.run(catalog),
            Self::New(command) => command.run(catalog),
            Self::Check(command) => command.run(catalog),
        }
    }
}
