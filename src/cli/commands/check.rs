use clap::Args;
use imvar_engine::{Catalog, Listing};
use imvar_report::text;

use crate::images::ImageArgs;
use crate::output::Exit;

/// Find defects that need no baseline
#[derive(Debug, Args)]
#[command(after_help = "Example:\n  imvar check patterns/ --set plugins.soundness.cloth_width_mm.max=1100")]
pub(super) struct Check {
    #[command(flatten)]
    images: ImageArgs,
}

impl Check {
    pub(super) fn run(&self, catalog: &Catalog) -> anyhow::Result<Exit> {
        self.images.examine(catalog, imvar::check, |out, checked| {
            text::passed_over(out, &checked.passed_over, Listing::Differing)?;
            text::checks(out, &checked.files)
        })
    }
}
