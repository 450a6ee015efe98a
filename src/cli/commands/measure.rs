use clap::{Args, ValueEnum};
use imvar_engine::{Catalog, Listing};
use imvar_report::{csv, json, text};

use crate::images::ImageArgs;
use crate::output::Exit;

#[derive(Clone, Copy, Debug, Default, ValueEnum)]
enum Format {
    /// For people
    #[default]
    Text,
    /// For programs
    Json,
    /// For spreadsheets: a row for each object
    Csv,
}

/// Print the invariants of images
#[derive(Debug, Args)]
#[command(after_help = "Example:\n  imvar measure shirt.svg")]
pub(super) struct Measure {
    #[command(flatten)]
    images: ImageArgs,

    /// How to print the results
    #[arg(long, value_enum, default_value_t)]
    format: Format,
}

impl Measure {
    pub(super) fn run(&self, catalog: &Catalog) -> anyhow::Result<Exit> {
        self.images.examine(catalog, imvar::measure, |out, measured| match self.format {
            Format::Text => {
                text::measurements(out, &measured.files)?;
                text::passed_over(out, &measured.passed_over, Listing::Differing)
            }
            Format::Json => json::files(out, &measured.files, &measured.passed_over),
            Format::Csv => {
                text::passed_over(&mut anstream::stderr(), &measured.passed_over, Listing::Differing)?;
                csv::measurements(out, &measured.files)
            }
        })
    }
}
