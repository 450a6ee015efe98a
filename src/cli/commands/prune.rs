use clap::Args;
use imvar_report::text::{counted, plain};
use imvar_suite::Unneeded;
use indicatif::HumanBytes;
use schemars::JsonSchema;
use serde::Serialize;

use crate::output::{Exit, Format};
use crate::suites;

/// Remove the stored images that are no longer any case's baseline, and their traces
#[derive(Debug, Args)]
#[command(after_help = "Example:\n  imvar prune --dry-run")]
pub(super) struct Prune {
    /// List them, and remove nothing
    #[arg(long)]
    dry_run: bool,

    /// How to print the results
    #[arg(long, value_enum, default_value_t)]
    format: Format,
}

#[derive(Serialize, JsonSchema)]
pub(super) struct Pruned<'a> {
    /// False after `--dry-run`.
    removed: bool,
    images: Vec<&'a Unneeded>,
    traces: Vec<&'a Unneeded>,
}

impl Prune {
    pub(super) fn run(&self) -> anyhow::Result<Exit> {
        let suite = suites::current()?;
        let files = if self.dry_run { suite.unneeded()? } else { suite.prune()? };
        let bytes = HumanBytes(files.iter().map(|file| file.bytes).sum());
        let (traces, images): (Vec<_>, Vec<_>) = files.iter().partition(|file| file.is_trace);
        let total = format!("{} and {} ({bytes})", counted(images.len(), "image"), counted(traces.len(), "trace"));
        self.format.print(&Pruned { removed: !self.dry_run, images, traces }, |out| {
            let mut listed = files.iter().filter(|_| self.dry_run);
            listed.try_for_each(|file| writeln!(out, "{}", plain(&file.path.to_string_lossy())))?;
            writeln!(out, "{} {total}.", if self.dry_run { "Would remove" } else { "Removed" })
        })?;
        Ok(Exit::Passed)
    }
}
