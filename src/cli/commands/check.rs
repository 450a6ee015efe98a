use std::path::Path;

use anyhow::Context;
use clap::Args;
use imvar::BaselineResults;
use imvar_engine::{Catalog, Listing};
use imvar_report::{json, text};
use imvar_suite::{Filter, Suite};

use crate::images::ImageArgs;
use crate::output::{self, Exit, Format};
use crate::{profiles, runs};

/// Find defects that need no baseline: in images or, with no path, in the suite's baselines
#[derive(Debug, Args)]
#[command(after_help = "Examples:\n  imvar check patterns/ --set plugins.soundness.cloth_width_mm.max=1100\n  \
    imvar check --model shirt")]
#[command(mut_arg("paths", |paths| paths.required(false)))]
pub(super) struct Check {
    #[command(flatten)]
    images: ImageArgs,

    /// How to print the results
    #[arg(long, value_enum, default_value_t)]
    format: Format,

    /// Only the baselines of this model of the suite, by its path or its stem
    #[arg(long = "model", value_name = "MODEL", conflicts_with = "paths")]
    models: Vec<String>,
}

impl Check {
    pub(super) fn run(&self, catalog: &Catalog) -> anyhow::Result<Exit> {
        if self.images.paths.is_empty() {
            return self.in_suite(catalog);
        }
        self.images.examine(catalog, imvar::check, |out, checked| match self.format {
            Format::Text => {
                text::passed_over(out, &checked.passed_over, Listing::Differing)?;
                text::checks(out, &checked.files)
            }
            Format::Json => json::files(out, &checked.files, &checked.passed_over),
        })
    }

    fn in_suite(&self, catalog: &Catalog) -> anyhow::Result<Exit> {
        let suite = Suite::find(Path::new("."))?.context("give the images to check, or run this inside a suite")?;
        let suite = self.images.folders.profile.over(suite);
        let filter = Filter { models: self.models.clone(), wildcards: true, ..Filter::default() };
        let BaselineResults { baselines, report, conformity, .. } =
            imvar::check_baselines(&suite, &suite.profile(catalog)?, &filter, &output::counting())?;

        runs::once_each(baselines.iter().filter_map(|it| Some((&it.path, it.error.as_ref()?)))).for_each(output::error);
        profiles::note_conformity(&conformity);
        output::print(|out| match self.format {
            Format::Text => text::report(out, &report, Listing::Differing),
            Format::Json => json::baselines(out, &baselines, report.groups()),
        })?;
        Ok(report.verdict().into())
    }
}
