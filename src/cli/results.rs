//! How the commands that judge many cases hand over their results.

use std::fs::File;
use std::io::{self, BufWriter, Read, Write};
use std::path::{Path, PathBuf};

use anyhow::Context;
use clap::{Args, ValueEnum};
use imvar_engine::files::has_extension;
use imvar_engine::{Case, Listing, Versions};
use imvar_report::{Report, csv, html, json, junit, layer, markdown, text};

use crate::output::{self, Exit};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, ValueEnum)]
enum ReportFormat {
    /// For people
    #[default]
    Text,
    /// For programs
    Json,
    /// For spreadsheets
    Csv,
    /// For the test tab of a CI service
    Junit,
    /// For a pull request's comment
    Markdown,
}

#[derive(Debug, Default, Args)]
pub(crate) struct ResultArgs {
    /// List what did not change, too
    #[arg(long)]
    all: bool,

    /// How to print the results
    #[arg(long, value_enum, default_value_t)]
    format: ReportFormat,

    /// Also write a report with pictures, which opens as DIR/index.html
    #[arg(long, value_name = "DIR")]
    html: Option<PathBuf>,

    /// Also write the changed features of maps as FILE.gpkg or FILE.geojson, to open in a GIS
    #[arg(long, value_name = "FILE", value_parser = changes_file)]
    changes: Option<PathBuf>,
}

impl ResultArgs {
    /// Text, and a report in this folder.
    #[cfg(feature = "garment")]
    pub(crate) fn with_pages(folder: PathBuf) -> Self {
        Self { html: Some(folder), ..Self::default() }
    }

    pub(crate) fn listing(&self) -> Listing {
        if self.all { Listing::All } else { Listing::Differing }
    }

    pub(crate) fn has_pages(&self) -> bool {
        self.html.is_some()
    }

    /// Refuses a folder that cannot take the report now, and not after hours of work.
    pub(crate) fn check(&self) -> anyhow::Result<()> {
        self.html.as_deref().map_or(Ok(()), |folder| html::prepare(folder).with_context(|| unwritable(folder)))
    }

    /// Prints the results, writes the pages if they were asked for, and closes with the `next` step.
    pub(crate) fn present(
        &self,
        report: &Report,
        versions: impl Fn(&Case) -> Result<Versions, String> + Sync,
        next: Option<&str>,
    ) -> anyhow::Result<Exit> {
        match self.format {
            ReportFormat::Text => output::print(|out| text::report(out, report, self.listing())),
            ReportFormat::Json => output::print_plain(|out| json::report(out, report)),
            ReportFormat::Csv => output::print(|out| csv::report(out, report)),
            ReportFormat::Junit => output::print(|out| junit::report(out, report)),
            ReportFormat::Markdown => output::print(|out| markdown::report(out, report)),
        }?;
        let mut closing: Vec<_> = text::left_out(report).into_iter().chain(text::breaking_baselines(report)).collect();
        if let Some(folder) = &self.html {
            let page = html::write(folder, report, &versions).with_context(|| unwritable(folder))?;
            closing.push(format!("Report: {}", text::plain(&page.to_string_lossy())));
        }
        if let Some(file) = &self.changes {
            write_layer(file, report, versions).with_context(|| format!("{}: cannot be written", file.display()))?;
            closing.push(format!("Changes: {}", text::plain(&file.to_string_lossy())));
        }
        closing.extend(next.map(str::to_owned));
        if self.format == ReportFormat::Text {
            output::print(|out| closing.iter().try_for_each(|line| writeln!(out, "{line}")))?;
        } else {
            closing.iter().for_each(output::note);
        }
        Ok(report.verdict().into())
    }
}

/// It refuses a file that is there and is no earlier layer of changes, which may be one of the maps.
fn changes_file(typed: &str) -> Result<PathBuf, &'static str> {
    const TAKEN: &str = "that file is there already, and is no layer of changes";
    let path = PathBuf::from(typed);
    #[cfg(feature = "cartography")]
    if has_extension(&path, &["gpkg"]) {
        return if path.exists() && !imvar_report::geopackage::is_report(&path) { Err(TAKEN) } else { Ok(path) };
    }
    let mut opening = Vec::new();
    let read = File::open(&path).and_then(|file| file.take(layer::OPENING.len() as u64).read_to_end(&mut opening));
    if !has_extension(&path, &["geojson"]) {
        Err("its name must end in .gpkg or .geojson")
    } else if read.is_ok() && !layer::OPENING.as_bytes().starts_with(&opening) {
        Err(TAKEN)
    } else {
        Ok(path)
    }
}

fn write_layer(file: &Path, report: &Report, versions: impl Fn(&Case) -> Result<Versions, String>) -> io::Result<()> {
    #[cfg(feature = "cartography")]
    if has_extension(file, &["gpkg"]) {
        File::create(file)?;
        return imvar_report::geopackage::report(file, report, versions);
    }
    let mut out = BufWriter::new(File::create(file)?);
    layer::report(&mut out, report, versions)?;
    out.flush()
}

fn unwritable(folder: &Path) -> String {
    format!("{}: the report cannot be written there", folder.display())
}
