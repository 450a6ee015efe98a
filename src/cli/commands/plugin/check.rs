use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};

use anyhow::Error;
use clap::Args;
use imvar::scaffold::PYTHON;
use imvar_engine::{Audited, Catalog, audit};
use imvar_report::text::plain;
use schemars::JsonSchema;
use serde::Serialize;

use crate::output::{Exit, Format};

/// Test a plugin on ordinary, empty and degenerate scenes, and against what it claims
#[derive(Debug, Args)]
#[command(after_help = "Examples:\n  imvar plugin check target/release/libknife.so\n  \
    imvar plugin check pockets.py --on trousers.svg\n  imvar plugin check node pockets.js")]
pub(crate) struct Check {
    /// The plugin's library or script, the name of a built-in one, or a program that runs it
    #[arg(value_name = "LIBRARY-OR-SCRIPT")]
    plugin: PathBuf,

    /// The arguments of that program
    arguments: Vec<String>,

    /// Also try it on this image; may be repeated
    #[arg(long = "on", value_name = "IMAGE")]
    images: Vec<PathBuf>,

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
        let command = match &self.arguments[..] {
            [] => command_of_script(&self.plugin),
            arguments => Some([&[self.plugin.to_string_lossy().into_owned()], arguments].concat()),
        };
        let audited = match command.as_deref() {
            Some([program, arguments @ ..]) => Audited::Command(program, arguments),
            _ => Audited::Library(&self.plugin),
        };
        let (plugin, checks) = audit(catalog, audited, &self.sets, &self.images).map_err(Error::msg)?;
        self.format.print(&Audit { plugin: &plugin.name, version: &plugin.version, checks: &checks }, |out| {
            writeln!(out, "{}\n  ok      loads", plain(format!("{} {}", plugin.name, plugin.version).trim_end()))?;
            checks.iter().try_for_each(|check| {
                writeln!(out, "  {:7} {}", if check.faults.is_empty() { "ok" } else { "FAILED" }, check.claim)?;
                let mut lines = check.faults.iter().flat_map(|fault| fault.lines());
                lines.try_for_each(|line| writeln!(out, "            {}", plain(line)))
            })
        })?;
        Ok(if checks.iter().all(|check| check.faults.is_empty()) { Exit::Passed } else { Exit::NeedsPerson })
    }
}

/// `None` unless it is Python, or its first line names what runs it.
fn command_of_script(file: &Path) -> Option<Vec<String>> {
    let path = Path::new(".").join(file).to_str()?.to_owned();
    if file.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("py")) {
        return Some(vec![PYTHON.to_owned(), path]);
    }
    let mut start = [0; 2];
    File::open(file).ok()?.read_exact(&mut start).ok()?;
    (start == *b"#!").then(|| vec![path])
}
