use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};

use clap::Args;
use imvar_engine::Catalog;
use imvar_hunt::{Plan, Strategy};
use imvar_suite::Suite;

use crate::hunt_results::HuntResults;
use crate::output::{Exit, Format};
use crate::progress::HuntProgress;
use crate::{hunt_results, runs, suites};

/// Search for the bodies and options that break a model
#[derive(Debug, Args)]
#[command(after_help = "Examples:\n  imvar hunt models/shirt.rhai --budget 2000 --keep-going\n  \
    imvar hunt models/shirt.rhai --against ../last-release/imvar.toml\n  imvar hunt models/shirt.rhai --add 1")]
pub(super) struct Hunt {
    /// A file of the suite or its stem, or a name that its generator knows
    model: String,

    /// The most runs of the generator, shrinking included [default: 500]
    #[arg(long, value_name = "N")]
    budget: Option<usize>,

    /// The same seed gives the same hunt [default: 1]
    #[arg(long, value_name = "S")]
    seed: Option<u64>,

    /// How to choose the tests: genetic, random or pairwise [default: genetic]
    #[arg(long)]
    strategy: Option<Strategy>,

    /// Heed no stop rule but the budget
    #[arg(long)]
    keep_going: bool,

    /// Also seek differences from the generator of this suite file
    #[arg(long, value_name = "FILE")]
    against: Option<PathBuf>,

    /// How many tests to run at once [default: one for each core]
    #[arg(long, short, value_name = "N")]
    jobs: Option<NonZeroUsize>,

    /// Go on with the model's latest hunt, with its options unless others are given
    #[arg(long)]
    resume: bool,

    /// Store these faults of the latest hunt as cases, or all of them, and do not hunt
    #[arg(long, value_name = "FAULT", num_args = 0.., value_delimiter = ',')]
    #[arg(conflicts_with_all = ["budget", "seed", "strategy", "keep_going", "against", "resume", "html"])]
    add: Option<Vec<NonZeroUsize>>,

    /// How to print the results
    #[arg(long, value_enum, default_value_t)]
    format: Format,

    /// Where to write the pictures [default: inside .imvar/hunts]
    #[arg(long, value_name = "DIR")]
    html: Option<PathBuf>,
}

impl Hunt {
    pub(super) fn run(&self, catalog: &Catalog) -> anyhow::Result<Exit> {
        let suite = suites::current()?;
        let profile = suite.profile(catalog)?;
        let hunt = imvar_suite::Hunt::new(&suite, &profile, imvar::GENERATOR, &self.model)?;
        if let Some(numbers) = &self.add {
            return super::add::print_counts(hunt.add(numbers)?, self.format);
        }
        self.html.as_deref().map(hunt_results::prepare).transpose()?;
        let (usual, against) = if self.resume { hunt.latest()? } else { (hunt.plan(), None) };
        let plan = self.plan(usual);
        let against = self.against.as_deref().or(against.as_deref()).map(open).transpose()?;

        let pool = rayon::ThreadPoolBuilder::new().num_threads(self.jobs.map_or(0, NonZeroUsize::get)).build()?;
        let (progress, stop) = (HuntProgress::start(plan.budget), runs::stop_on_request()?);
        let on_test = |runs, failed| progress.count(runs, failed);
        let hunted = pool.install(|| hunt.execute((plan, against.as_ref()), self.resume, stop, &on_test))?;
        drop(progress);

        let results = HuntResults { model: &self.model, hunted: &hunted, folder: hunt.folder() };
        results.present(self.format, self.html.as_deref())
    }

    fn plan(&self, usual: Plan) -> Plan {
        Plan {
            budget: self.budget.unwrap_or(usual.budget),
            seed: self.seed.unwrap_or(usual.seed),
            strategy: self.strategy.unwrap_or(usual.strategy),
            keep_going: self.keep_going || usual.keep_going,
            ..usual
        }
    }
}

fn open(file_or_folder: &Path) -> imvar_suite::Result<Suite> {
    if file_or_folder.is_dir() { Suite::open(file_or_folder) } else { Suite::open_file(file_or_folder) }
}
