use std::path::PathBuf;

use anyhow::{bail, ensure};
use clap::Args;
use imvar_engine::Catalog;
use imvar_report::text::counted;
use imvar_suite::{Added, OnChange};

use crate::output::{Exit, Format};
use crate::suites::{self, SignatureArgs};

/// Store a case for each model and each row of inputs
#[derive(Debug, Args)]
#[command(after_help = "Examples:\n  imvar add models/*.rhai --inputs bodies.csv\n  \
    imvar add models/shirt.rhai --inputs order.json --baseline delivered.svg --by web-shop")]
pub(super) struct Add {
    /// Models: files of the suite, or names that its generator knows
    #[arg(required = true, value_name = "MODEL")]
    models: Vec<String>,

    /// A CSV or JSON file with a row or an object for each case; - is standard input
    #[arg(long, value_name = "FILE")]
    inputs: PathBuf,

    /// The image that was delivered, as the baseline of one model and one row
    #[arg(long, value_name = "IMAGE")]
    baseline: Option<PathBuf>,

    #[command(flatten)]
    signature: SignatureArgs,

    /// Change the inputs of cases that are stored already; their baselines stay
    #[arg(long)]
    update: bool,

    /// How to print the results
    #[arg(long, value_enum, default_value_t)]
    format: Format,
}

impl Add {
    pub(super) fn run(&self, catalog: &Catalog) -> anyhow::Result<Exit> {
        let suite = suites::current()?;
        let rows = suites::read_rows(&self.inputs, Some(&suite))?;
        let on_change = if self.update { OnChange::Update } else { OnChange::Refuse };
        let counts = match (&self.baseline, &self.models[..], &rows[..]) {
            (None, models, rows) => {
                ensure!(!self.signature.is_given(), "--by and --why say who accepted an image, and need --baseline");
                suite.add(models, rows, on_change)?
            }
            (Some(image), [model], [row]) => {
                let (profile, signature) = (suite.profile(catalog)?, self.signature.signature()?);
                suite.add_delivered((model, row), image, &profile, &signature, on_change)?
            }
            (Some(_), models, rows) => bail!(
                "--baseline is the image of one case, and here are {} and {}",
                counted(models.len(), "model"),
                counted(rows.len(), "row")
            ),
        };
        print_counts(counts, self.format)
    }
}

pub(super) fn print_counts(counts: Added, format: Format) -> anyhow::Result<Exit> {
    format.print(&counts, |out| writeln!(out, "{}. Next: imvar run", summary(counts)))?;
    Ok(Exit::Passed)
}

fn summary(counts: Added) -> String {
    let others = [("updated", counts.updated), ("already had", counts.unchanged)];
    let others =
        others.iter().filter(|(_, count)| *count > 0).map(|(verb, n)| format!("{verb} {}", counted(*n, "case")));
    [format!("Added {}", counted(counts.added, "case"))].into_iter().chain(others).collect::<Vec<_>>().join("; ")
}
