use std::path::PathBuf;

use anyhow::Error;
use clap::Args;
use imvar_engine::{Catalog, audit};
use imvar_report::json;
use imvar_report::text::plain;
use schemars::JsonSchema;
use serde::Serialize;

use crate::output::{self, Exit, Format};

/// Test a plugin on ordinary, empty and degenerate scenes, and against what it claims
#[derive(Debug, Args)]
#[command(after_help = "Example:\n  imvar plugin check target/release/libknife.so")]
pub(crate) struct Check {
    /// The plugin's library, or the name of a built-in one
    library: PathBuf,

    /// Give the plugin a setting; the value is TOML, else a string
    #[arg(long = "set", value_name = "KEY=VALUE")]
    sets: Vec<String>,

    /// How to write the result
    #[arg(long, value_enum, default_value_t)]
    format: Format,
}

#[derive(Serialize, JsonSchema)]
pub(crate) struct Audit<'a> {
    plugin: &'a str,
    version: &'a str,
    checks: &'a [imvar_engine::Check],
}

impl Check {
    pub(super) fn run(&self, catalog: &Catalog) -> anyhow::Result<Exit> {
        let (plugin, checks) = audit(catalog, &self.library, &self.sets).map_err(Error::msg)?;
        output::print(|out| {
            if self.format == Format::Json {
                return json::document(out, &Audit { plugin: &plugin.name, version: &plugin.version, checks: &checks });
            }
            writeln!(out, "{}\n  ok      loads", plain(format!("{} {}", plugin.name, plugin.version).trim_end()))?;
            checks.iter().try_for_each(|check| {
                writeln!(out, "  {:7} {}", if check.faults.is_empty() { "ok" } else { "FAILED" }, check.claim)?;
                check.faults.iter().try_for_each(|fault| writeln!(out, "            {}", plain(fault)))
            })
        })?;
        Ok(if checks.iter().all(|check| check.faults.is_empty()) { Exit::Passed } else { Exit::NeedsPerson })
    }
}
