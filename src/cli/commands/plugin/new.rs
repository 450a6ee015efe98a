use std::path::Path;

use anyhow::ensure;
use clap::{Args, ValueEnum};
use imvar::scaffold::{self, NewPlugin};
use imvar_engine::Catalog;

use crate::output::{self, Exit};

/// Start a plugin: a folder with a small invariant, a test and a profile
#[derive(Debug, Args)]
#[command(after_help = "Examples:\n  imvar plugin new knife --lang python\n  imvar plugin new knife")]
pub(crate) struct New {
    /// The name of the plugin, and of its new folder
    name: String,

    /// The language to write it in
    #[arg(long, value_enum, default_value_t)]
    lang: Language,

    /// For Rust: depend on imvar-api in this checkout or repository [default: a copy in the new folder]
    #[arg(long, value_name = "PATH-OR-GIT-URL")]
    sdk: Option<String>,
}

#[derive(Clone, Copy, Debug, Default, ValueEnum)]
enum Language {
    #[default]
    Rust,
    Python,
}

impl New {
    pub(super) fn run(&self, catalog: &Catalog) -> anyhow::Result<Exit> {
        let name = &self.name;
        let (NewPlugin { source, library, profile, .. }, build) = match self.lang {
            Language::Rust => {
                (scaffold::plugin(catalog, Path::new(""), name, self.sdk.as_deref())?, "cargo build --release && ")
            }
            Language::Python => {
                ensure!(self.sdk.is_none(), "--sdk is for Rust. A plugin in Python imports the installed package.");
                (scaffold::python_plugin(catalog, Path::new(""), name)?, "")
            }
        };
        let table = profile.find("[plugins.").map_or(&*profile, |start| &profile[start..]);
        output::print(|out| {
            writeln!(out, "Started a plugin in {name}/{source}. {name}/profile.toml uses it, with these lines:\n")?;
            writeln!(out, "{table}\nNext: cd {name} && {build}imvar plugin check {library}")
        })?;
        Ok(Exit::Passed)
    }
}
