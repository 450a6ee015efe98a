//! How the commands that judge many cases hand over their results.

use std::path::{Path, PathBuf};

use anyhow::Context;
use clap::{Args, ValueEnum};
use imvar_engine::{Case, Listing, Versions};
use imvar_report::{Report, csv, html, json, junit, markdown, text};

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
        output::print(|out| match self.format {
            ReportFormat::Text => text::report(out, report, self.listing()),
            ReportFormat::Json => json::report(out, report),
            ReportFormat::Csv => csv::report(out, report),
            ReportFormat::Junit => junit::report(out, report),
            ReportFormat::Markdown => markdown::report(out, report),
        })?;
        let mut closing = Vec::from_iter(text::left_out(report));
        if let Some(folder) = &self.html {
            let page = html::write(folder, report, versions).with_context(|| unwritable(folder))?;
            closing.push(format!("Report: {}", text::plain(&page.to_string_lossy())));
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

fn unwritable(folder: &Path) -> String {
    format!("{}: the report cannot be written there", folder.display())
}
