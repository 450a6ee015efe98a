use clap::Args;
use imvar_engine::{Catalog, Listing};
use imvar_report::text;

use crate::images::ImageArgs;
use crate::output::Exit;

/// Print the invariants of images
#[derive(Debug, Args)]
#[command(after_help = "Example:\n  imvar measure shirt.svg")]
pub(super) struct Measure {
    #[command(flatten)]
    images: ImageArgs,
}

impl Measure {
    pub(super) fn run(&self, catalog: &Catalog) -> anyhow::Result<Exit> {
        self.images.examine(catalog, imvar::measure, |out, measured| {
            text::measurements(out, &measured.files)?;
            text::passed_over(out, &measured.passed_over, Listing::Differing)
        })
    }
}
