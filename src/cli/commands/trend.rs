use std::fs;
use std::path::PathBuf;

use anyhow::{Context, ensure};
use clap::Args;
use imvar::Series;
use imvar_engine::{Catalog, Listing};
use imvar_report::{Trend as Table, text};

use crate::images::FolderArgs;
use crate::output::{self, Exit, Format};

/// Show the size of each object over several dates, as a table and a plot
#[derive(Debug, Args)]
#[command(
    after_help = "Examples:\n  imvar trend visits/ --plot sizes.svg\n  imvar trend 2025-01-10=first.nii 2025-04-02=second.nii"
)]
pub(super) struct Trend {
    /// Images, or folders of them. A date is given as DATE=PATH or is in the path, as 2025-01-10 or 20250110
    #[arg(required = true, value_name = "PATH")]
    paths: Vec<PathBuf>,

    /// The metrics to show
    #[arg(long = "metric", value_name = "NAME", default_values = ["volume_mm3", "area_mm2", "area_m2", "diameter_sum_mm"])]
    metrics: Vec<String>,

    /// Also write a plot
    #[arg(long, value_name = "FILE.svg")]
    plot: Option<PathBuf>,

    #[command(flatten)]
    folders: FolderArgs,

    /// How to print the results
    #[arg(long, value_enum, default_value_t)]
    format: Format,
}

impl Trend {
    pub(super) fn run(&self, catalog: &Catalog) -> anyhow::Result<Exit> {
        let Series { measured, failed, are_dated, passed_over, .. } =
            imvar::measure_series(catalog, &self.paths, &self.folders.options())?;
        // The JSON is the table alone, so this is a message in either format.
        text::passed_over(&mut anstream::stderr(), &passed_over, Listing::Differing)?;
        if !are_dated {
            output::note("not every image has a date, so they are shown evenly, in the order given");
        }
        failed.iter().filter_map(|file| file.error.as_ref()).for_each(output::error);

        let table = Table::new(&measured, &self.metrics);
        ensure!(
            !table.is_empty(),
            "no object has {}. `imvar measure` lists the metrics for --metric.",
            self.metrics.join(" or ")
        );
        self.format.print(&table, |out| table.table(out))?;
        if let Some(plot) = &self.plot {
            fs::write(plot, table.plot()).with_context(|| format!("{}: cannot be written", plot.display()))?;
        }
        Ok(if failed.is_empty() { Exit::Passed } else { Exit::CouldNot })
    }
}
