use std::fs;
use std::path::PathBuf;

use anyhow::{Context, bail};
use clap::Args;
use imvar_report::text::counted;
use imvar_suite::Row;

use crate::output::{self, Exit};
use crate::suites;

/// Draw one pattern with the built-in drafter, and store nothing
#[derive(Debug, Args)]
#[command(after_help = "Example:\n  imvar draft models/shirt.rhai --inputs bodies.csv --case Aaron -o shirt.svg")]
pub(super) struct Draft {
    /// The model's script
    model: PathBuf,

    /// A CSV or JSON file of inputs; - is standard input
    #[arg(long, value_name = "FILE")]
    inputs: PathBuf,

    /// Which row to draft, by its name, if the file has several
    #[arg(long, value_name = "NAME")]
    case: Option<String>,

    /// The SVG file to write [default: standard output]
    #[arg(long, short, value_name = "FILE")]
    output: Option<PathBuf>,
}

impl Draft {
    pub(super) fn run(&self) -> anyhow::Result<Exit> {
        let svg = imvar::draft(&self.model, |suite| {
            Ok(self.pick(&suites::read_rows(&self.inputs, suite)?)?.inputs().clone())
        })?;
        match &self.output {
            Some(path) => fs::write(path, svg).with_context(|| format!("{}: cannot be written", path.display()))?,
            None => output::print(|out| out.write_all(svg.as_bytes()))?,
        }
        Ok(Exit::Passed)
    }

    fn pick<'r>(&self, rows: &'r [Row]) -> anyhow::Result<&'r Row> {
        let (file, first) = (self.inputs.display(), rows.first().map_or("", Row::name));
        match (&self.case, rows) {
            (None, [only]) => Ok(only),
            (None, _) => bail!("{file} has {}. Pick one, as in --case '{first}'.", counted(rows.len(), "row")),
            (Some(name), _) => {
                // `run` calls a case MODEL-STEM/NAME, and that is what a modeller will paste.
                let stem = self.model.file_stem().unwrap_or_default().to_string_lossy();
                let named = |row: &&Row| row.name() == name || format!("{stem}/{}", row.name()) == *name;
                rows.iter().find(named).with_context(|| format!("{file} has no row `{name}`. Its first is `{first}`."))
            }
        }
    }
}
