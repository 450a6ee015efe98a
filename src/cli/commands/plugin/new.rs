use std::path::Path;

use clap::Args;
use imvar::scaffold::{self, NewPlugin};
use imvar_engine::Catalog;

use crate::output::{self, Exit};

/// Start a plugin: a crate with a small invariant, a test and a profile
#[derive(Debug, Args)]
#[command(after_help = "Example:\n  imvar plugin new knife")]
pub(crate) struct New {
    /// The name of the plugin, and of its new folder
    name: String,

    /// Depend on imvar-api in this checkout or repository [default: a copy in the new folder]
    #[arg(long, value_name = "PATH-OR-GIT-URL")]
    sdk: Option<String>,
}

impl New {
    pub(super) fn run(&self, catalog: &Catalog) -> anyhow::Result<Exit> {
        let name = &self.name;
        let NewPlugin { library, profile, .. } = scaffold::plugin(catalog, Path::new(""), name, self.sdk.as_deref())?;
        let table = profile.find("[plugins.").map_or(&*profile, |start| &profile[start..]);
        output::print(|out| {
            writeln!(out, "Started a plugin in {name}/src/lib.rs. {name}/profile.toml uses it, with these lines:\n")?;
            writeln!(out, "{table}\nNext: cd {name} && cargo build --release && imvar plugin check {library}")
        })?;
        Ok(Exit::Passed)
    }
}
