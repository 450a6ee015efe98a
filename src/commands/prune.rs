use clap::Args;
use imvar_report::json;
use imvar_report::text::{counted, plain};
use indicatif::HumanBytes;

use crate::output::{self, Exit, Format};
use crate::suites;

/// Remove the stored images that are no longer any case's baseline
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

impl Prune {
    pub(super) fn run(&self) -> anyhow::Result<Exit> {
        let suite = suites::current()?;
        let images = if self.dry_run { suite.unneeded()? } else { suite.prune()? };
        let bytes = HumanBytes(images.iter().map(|image| image.bytes).sum());
        let total = format!("{} ({bytes})", counted(images.len(), "image"));
        output::print(|out| match self.format {
            Format::Text if self.dry_run => {
                images.iter().try_for_each(|image| writeln!(out, "{}", plain(&image.path.to_string_lossy())))?;
                writeln!(out, "Would remove {total}.")
            }
            Format::Text => writeln!(out, "Removed {total}."),
            Format::Json => json::document(out, &serde_json::json!({ "removed": !self.dry_run, "images": images })),
        })?;
        Ok(Exit::Passed)
    }
}
