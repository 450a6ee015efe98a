use std::fs::File;
use std::io::{BufWriter, Read};
use std::path::{Path, PathBuf};

use anyhow::{Context, ensure};
use clap::Args;
use imvar_engine::Catalog;
use imvar_report::{Cohort, csv, text};

use crate::images::FolderArgs;
use crate::output::{self, Exit};
use crate::profiles;
use crate::results::ResultArgs;

/// Compare two images, or two folders of images matched by relative path
#[derive(Debug, Args)]
#[command(after_help = "Examples:\n  imvar compare accepted/ generated/ --set plugins.shape.deviation_mm.max=1\n  \
    imvar compare old.gpkg new.gpkg --set reader.key=parcel_id --html report\n  \
    imvar compare reference/ predicted/ --table cohort.csv")]
pub(super) struct Compare {
    /// The accepted image, or a folder of them
    baseline: PathBuf,

    /// The image under test, or a folder of them
    candidate: PathBuf,

    #[command(flatten)]
    folders: FolderArgs,

    #[command(flatten)]
    results: ResultArgs,

    /// Also write a row for each case and region of scans, with both volumes, Dice, HD95 and surface Dice
    #[arg(long, value_name = "FILE.csv", value_parser = table_file)]
    table: Option<PathBuf>,
}

impl Compare {
    pub(super) fn run(&self, catalog: &Catalog) -> anyhow::Result<Exit> {
        self.results.check()?;
        let compared = {
            let mut options = self.folders.options();
            options.listing = self.results.listing();
            options.tabulates = self.table.is_some() || self.results.has_pages();
            imvar::compare(catalog, &self.baseline, &self.candidate, &options)?
        };
        self.folders.profile.note_unless_the_suites(catalog);
        profiles::note_idle(&compared.idle);
        compared.report.cases().iter().filter_map(|case| case.error.as_ref()).for_each(output::error);
        let written = self.table.as_deref().map(|file| write_table(file, compared.report.cohort())).transpose();
        let closing = written.as_ref().ok().and_then(Option::as_deref);
        let exit = self.results.present(&compared.report, |case| compared.versions(case), closing)?;
        written.map(|_| exit)
    }
}

/// Refuses now, and not after hours of work, a file that holds something else.
fn table_file(typed: &str) -> Result<PathBuf, &'static str> {
    const OPENING: &[u8] = b"case,region,";
    let (path, mut opening) = (PathBuf::from(typed), Vec::new());
    let is_read = path.is_file()
        && File::open(&path).and_then(|it| it.take(OPENING.len() as u64).read_to_end(&mut opening)).is_ok();
    if path.is_dir() || (is_read && !OPENING.starts_with(&opening)) {
        Err("that is there already, and is no table of a cohort")
    } else {
        Ok(path)
    }
}

/// Returns the line that says so.
fn write_table(file: &Path, cohort: &Cohort) -> anyhow::Result<String> {
    ensure!(
        !cohort.is_empty(),
        "--table is of scans, and none was compared. --format csv lists the findings of any image"
    );
    let created = std::fs::create_dir_all(file.parent().unwrap_or(file)).and_then(|()| File::create(file));
    let written = created.and_then(|file| csv::cohort(&mut BufWriter::new(file), cohort));
    written.with_context(|| format!("{}: cannot be written", file.display()))?;
    Ok(format!("Table: {}", text::plain(&file.to_string_lossy())))
}
