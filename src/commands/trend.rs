use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, ensure};
use clap::Args;
use imvar_engine::{Catalog, Measured};
use imvar_report::{Trend as Table, json};
use jiff::civil::Date;
use rayon::prelude::*;

use crate::images;
use crate::output::{self, Exit, Format};
use crate::profiles::{ProfileArgs, Profiles};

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
    profile: ProfileArgs,

    /// How to print the results
    #[arg(long, value_enum, default_value_t)]
    format: Format,
}

impl Trend {
    pub(super) fn run(&self, catalog: &Catalog) -> anyhow::Result<Exit> {
        let mut profiles = Profiles::new(catalog, &self.profile)?;
        let mut images = self.images(&profiles);
        profiles.prepare(images.iter().map(|(_, image)| image))?;
        let are_dated = images.iter().all(|(date, _)| date.is_some());
        if are_dated {
            images.sort();
        } else {
            output::note("not every image has a date, so they are shown evenly, in the order given");
        }
        let measure = |(turn, (date, image)): (usize, &(Option<Date>, PathBuf))| {
            let measured =
                profiles.of(image).map_or_else(|error| Measured::failed("", error), |profile| profile.measure(image));
            match date.filter(|_| are_dated) {
                Some(date) => (date.to_string(), date.duration_since(Date::ZERO).as_secs_f64(), measured),
                None => (image.display().to_string(), turn as f64, measured),
            }
        };
        let (dated, failed): (Vec<_>, Vec<_>) =
            images.par_iter().enumerate().map(measure).partition(|it| it.2.error.is_none());
        failed.iter().filter_map(|it| it.2.error.as_ref()).for_each(output::error);

        let table = Table::new(&dated, &self.metrics);
        ensure!(
            !table.is_empty(),
            "no object has {}. `imvar measure` lists the metrics for --metric.",
            self.metrics.join(" or ")
        );
        output::print(|out| match self.format {
            Format::Text => table.table(out),
            Format::Json => json::document(out, &table),
        })?;
        if let Some(plot) = &self.plot {
            fs::write(plot, table.plot()).with_context(|| format!("{}: cannot be written", plot.display()))?;
        }
        Ok(if failed.is_empty() { Exit::Passed } else { Exit::CouldNot })
    }

    fn images(&self, profiles: &Profiles) -> Vec<(Option<Date>, PathBuf)> {
        let of_path = |path: &PathBuf| {
            let given = path.to_str().and_then(|typed| typed.split_once('=')).filter(|_| !path.exists());
            match given.and_then(|(date, image)| Some((date.parse().ok()?, image))) {
                Some((date, image)) => vec![(Some(date), image.into())],
                None if images::is_collection(path, profiles) => {
                    images::under(path, profiles).into_iter().map(|image| (date_in(&image), path.join(image))).collect()
                }
                None => vec![(date_in(path), path.clone())],
            }
        };
        self.paths.iter().flat_map(of_path).collect()
    }
}

/// The last, since a folder above may be named for another day.
fn date_in(path: &Path) -> Option<Date> {
    let path = path.to_string_lossy();
    let numbers: Vec<_> = path.split(|letter: char| !letter.is_ascii_digit()).collect();
    let date = |at: usize| match &numbers[at..] {
        [year, month, day, ..] if [year, month, day].map(|it| it.len()) == [4, 2, 2] => {
            format!("{year}-{month}-{day}").parse().ok()
        }
        [whole, ..] if whole.len() == 8 => whole.parse().ok(),
        _ => None,
    };
    (0..numbers.len()).rev().filter_map(date).find(|date: &Date| (1900..2200).contains(&date.year()))
}
