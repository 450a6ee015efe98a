use std::io::{self, Write};

use clap::{Args, Subcommand};
use imvar_engine::{Catalog, Entry, Profile as Resolved, Section};
use imvar_report::text::{counted, plain};
use schemars::JsonSchema;
use serde::Serialize;

use super::plugin::{explain, explain_setting};
use crate::output::{Exit, Format};

/// List, show and check profiles
#[derive(Debug, Subcommand)]
#[command(after_help = "Example:\n  imvar profile show garment")]
pub(super) enum Profile {
    /// List the built-in profiles
    #[command(after_help = "Example:\n  imvar profile list")]
    List {
        /// How to write the result
        #[arg(long, value_enum, default_value_t)]
        format: Format,
    },
    /// Print a profile with all that it extends, and where each value came from
    #[command(after_help = "Example:\n  imvar profile show profile.toml --set plugins.shape.deviation_mm.max=1")]
    Show(Chosen),
    /// Find mistakes in a profile, and load its plugins
    #[command(after_help = "Example:\n  imvar profile check profile.toml")]
    Check(Chosen),
}

#[derive(Debug, Args)]
pub(super) struct Chosen {
    /// A built-in profile's name, or a TOML file
    #[arg(value_name = "NAME-OR-FILE")]
    profile: String,

    /// Set a dotted key of the profile; the value is TOML, else a string
    #[arg(long = "set", value_name = "KEY=VALUE")]
    sets: Vec<String>,

    /// How to write the result
    #[arg(long, value_enum, default_value_t)]
    format: Format,
}

#[derive(Serialize, JsonSchema)]
pub(super) struct Profiles {
    profiles: Vec<BuiltIn>,
}

#[derive(Serialize, JsonSchema)]
struct BuiltIn {
    name: &'static str,
    about: String,
}

#[derive(Serialize, JsonSchema)]
pub(super) struct Tables<'a> {
    tables: &'a [Section],
}

#[derive(Serialize, JsonSchema)]
pub(super) struct Valid<'a> {
    plugins: Vec<&'a str>,
    /// The plugins that only measure.
    without_limits: Vec<&'a str>,
}

impl Profile {
    pub(super) fn run(&self, catalog: &Catalog) -> anyhow::Result<Exit> {
        match self {
            Self::List { format } => list(catalog, *format)?,
            Self::Show(Chosen { profile, sets, format }) => {
                let profile = Resolved::resolve(catalog, profile, sets)?;
                let tables = profile.sections();
                format
                    .print(&Tables { tables }, |out| tables.iter().try_for_each(|table| show(out, &profile, table)))?;
            }
            Self::Check(chosen) => summarise(chosen, &Resolved::resolve(catalog, &chosen.profile, &chosen.sets)?)?,
        }
        Ok(Exit::Passed)
    }
}

fn list(catalog: &Catalog, format: Format) -> anyhow::Result<()> {
    let profiles = catalog.profiles().iter().map(|&(name, toml)| BuiltIn { name, about: purpose(toml) });
    let all = Profiles { profiles: profiles.collect() };
    let width = all.profiles.iter().map(|profile| profile.name.len()).max().unwrap_or_default();
    format.print(&all, |out| {
        all.profiles.iter().try_for_each(|BuiltIn { name, about }| writeln!(out, "{name:width$}  {about}"))
    })
}

/// A built-in profile says what it is for in its first sentence.
fn purpose(toml: &str) -> String {
    let comment = toml.lines().map_while(|line| line.strip_prefix("# ")).collect::<Vec<_>>().join(" ");
    comment.split_inclusive(". ").next().unwrap_or_default().trim_end().to_owned()
}

fn summarise(chosen: &Chosen, profile: &Resolved) -> anyhow::Result<()> {
    let plugins = profile.plugins().map(|(name, _)| name).collect();
    let valid = Valid { plugins, without_limits: profile.unjudged().collect() };
    chosen.format.print(&valid, |out| {
        writeln!(out, "{} is valid, with {}.", plain(&chosen.profile), counted(valid.plugins.len(), "plugin"))?;
        if !valid.without_limits.is_empty() {
            writeln!(out, "With no limit, these only measure: {}.", plain(&valid.without_limits.join(", ")))?;
        }
        Ok(())
    })
}

/// As TOML, with the rest in comments.
fn show(out: &mut dyn Write, profile: &Resolved, section: &Section) -> io::Result<()> {
    if !section.header.is_empty() {
        writeln!(out, "\n[{}]", section.header)?;
    }
    for setting in profile.reader_settings().iter().filter(|_| section.header == "reader") {
        writeln!(out, "# {}", explain_setting(setting.name, setting.kind, setting.meaning))?;
    }
    let plugin = profile.plugins().find(|(name, _)| section.plugin.as_deref() == Some(name));
    for line in plugin.into_iter().flat_map(|(_, description)| explain(description)) {
        writeln!(out, "# {line}")?;
    }
    section.entries.iter().try_for_each(|Entry { key, value, origin, .. }| {
        writeln!(out, "{:40} # {}", format!("{key} = {value}"), plain(origin))
    })
}
