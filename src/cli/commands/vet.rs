use std::path::PathBuf;

use clap::Args;
use imvar::Orders;
use imvar_engine::{Catalog, Verdict};
use imvar_report::text::counted;
use imvar_suite::Rows;

use crate::output::{self, Exit};
use crate::profiles::ProfileArgs;
use crate::results::ResultArgs;
use crate::suites::SignatureArgs;
use crate::{runs, suites};

/// Judge new orders, which have no baseline, by the accepted cases of their model
#[derive(Debug, Args)]
#[command(after_help = "Examples:\n  imvar vet shirt --inputs orders.csv --html report\n  \
    imvar vet shirt --inputs orders.csv --images patterns\n  imvar vet shirt --inputs orders.csv --accept anna")]
pub(super) struct Vet {
    /// The model, by its path or its stem
    model: String,

    /// A CSV or JSON file with a row or an object for each order; - is standard input
    #[arg(long, value_name = "FILE")]
    inputs: PathBuf,

    /// Take each order's image from DIR/NAME.EXT, and do not generate it
    #[arg(long, value_name = "DIR")]
    images: Option<PathBuf>,

    /// Make cases of the orders that pass or, if any are named, of those
    #[arg(long, value_name = "NAME", num_args = 0..)]
    accept: Option<Vec<String>>,

    #[command(flatten)]
    signature: SignatureArgs,

    #[command(flatten)]
    profile: ProfileArgs,

    #[command(flatten)]
    results: ResultArgs,
}

impl Vet {
    pub(super) fn run(&self, catalog: &Catalog) -> anyhow::Result<Exit> {
        anyhow::ensure!(
            self.accept.is_some() || !self.signature.is_given(),
            "--by and --why say who accepts an order, and need --accept"
        );
        let suite = self.profile.over(suites::current()?);
        let profile = suite.profile(catalog)?;
        self.results.check()?;
        let Rows { rows, faults, .. } = suites::read_each_row(&self.inputs, Some(&suite))?;
        let orders = Orders {
            model: &self.model,
            rows,
            faults,
            images: self.images.as_deref(),
            listing: self.results.listing(),
            stop: runs::stop_on_request()?,
            on_progress: &output::counting(),
        };
        let vetted = imvar::vet(&suite, &profile, orders)?;
        for (case, why) in &vetted.unreadable {
            output::note(format!("{case} is left out of the norms: {why}"));
        }
        let errors = vetted.report.cases().iter().filter_map(|case| Some((&case.name, case.error.as_ref()?)));
        runs::once_each(errors).for_each(output::error);

        let is_any_flagged = vetted.report.cases().iter().any(|case| case.verdict == Verdict::Review);
        let next = match &self.accept {
            Some(names) => {
                let counts = vetted.accept(&suite, names, &self.signature.signature()?)?;
                Some(format!("Accepted {}.", counted(counts.added + counts.updated, "order")))
            }
            None => is_any_flagged.then(|| {
                let look = if self.results.has_pages() { "open the report" } else { "look with --html DIR" };
                format!("Next: {look}. If an order is sound, add --accept NAME")
            }),
        };
        self.results.present(&vetted.report, |case| vetted.versions(case), next.as_deref())
    }
}
